"""Names at the top of a notebook. All examples are made up."""

import json
from pathlib import Path

import pytest

from autograder.notebooks.cells import Cell
from autograder.roster.names import Names, read_names, split_names

MIRA, BEN, BOTH = "Mira Okafor", "Ben Ito", "Mira Okafor, Ben Ito"
TEAM = "**Team** (up to three people; double-click here and write one full name on each line)"


def text(source, **fields):
    return Cell(source, "markdown", **fields)


def without_a_roster(cell):
    names = read_names([cell])
    return names.given + names.possible


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        (text(f"{TEAM}\n\n1. Mira Okafor\n2.Ito, Ben\n3.", id="bu-team"), [MIRA, "Ito, Ben"]),
        (text(f"{TEAM} Mira Okafor\n\n1.\n2.", id="bu-team"), [MIRA]),
        (text("mira\n\nana bull\njust the two of us\ns1003", id="bu-team"), ["mira", "ana bull", "s1003"]),
        (text("# Bulls and Cows\nby Mira Okafor and Ben Ito\n\nThe computer thinks of a code."), [BOTH]),
        (
            text("# Homework 2\n## by:\n### Mira Okafor 20626307\n### Ben Ito\n\n# Monte Carlo"),
            [f"{MIRA} 20626307", BEN],
        ),
        (text("### Team Name: Blue Herons\n### Group members\n\n- Mira Okafor\n- **Ben Ito**\n\nRules"), [MIRA, BEN]),
        (text("**Name:** Mira Okafor <br>\n**Student ID:** 0015062 <br>\nDate: May 31"), [f"{MIRA} 0015062"]),
        (text("Name: Mira Okafor   NetID: mo42   Section: B"), [f"{MIRA} mo42"]),
        (text("Names: Mira Okafor <mo@x.edu> & Ben Ito (s1002, CSE)"), [f"{MIRA} mo@x.edu, {BEN} s1002"]),
        (text("Members:\n* Mira Okafor - Student ID: 249116\n* Ben Ito, 242891"), [f"{MIRA} 249116", f"{BEN}, 242891"]),
        (text("<h3>Authors: José Núñez; zoë o’brien-lê</h3>"), ["José Núñez, zoë o'brien-lê"]),
        (text("Name： 林小雨\n\nPartner: मीरा शर्मा"), ["林小雨", "मीरा शर्मा"]),
        (text("| ID | Name |\n|---|:-:|\n| s1001 | Mira Okafor |\n| | Ben Ito |"), [f"{MIRA} s1001", BEN]),
        (text("| Field | Value |\n|--|--|\n| **Student name** | Mira Okafor |\n| Instructor | Ada Quill |"), [MIRA]),
        (text("Instructor: Ada Quill\nEmail: aq@x.edu\nStudent 1: Mira Okafor\nStudent 2: Ben Ito"), [MIRA, BEN]),
        (text("Name: Mira I. Okafor 3/6/26, Section B\nPartner: Tuan Ta"), ["Mira I. Okafor", "Tuan Ta"]),
        (text("Names: Li Na, Will Test"), ["Li Na, Will Test"]),
        (text("Team: Ben Ito and s1003"), ["Ben Ito, s1003"]),
        (text("I worked with Ben Ito on this homework."), [BEN]),
        (Cell("# Name: mira okafor\n# Lab partner: Ben Ito\n# Import Libraries\nimport os"), ["mira okafor", BEN]),
        (Cell("# Group 4: Mira Okafor / Ben Ito"), [BOTH]),
        (Cell('"""\nHomework 10\nAuthors:\n    Mira Okafor\n    Ben Ito\n\nMonte Carlo\n"""'), [MIRA, BEN]),
        (Cell('NAME = "Mira Okafor"\nCOLLABORATORS = "Ben Ito"'), [MIRA]),
        (Cell("team_members = [\n  'Mira Okafor',\n  \"Sam O'Neil\",\n]"), [MIRA, "Sam O'Neil"]),
    ],
)
def test_names_that_are_marked_as_such(cell, lines):
    names = read_names([cell])
    assert names.given == lines


@pytest.mark.parametrize(
    ("cell", "lines"),
    [
        (text("Mira Okafor"), [MIRA]),
        (text("Date: today\nMira Okafor - Ben Ito"), [MIRA, BEN]),
        (text("- Mira Okafor\n- Ludo van der Berg"), [MIRA, "Ludo van der Berg"]),
        (text("# Bulls and Cows\n## Mira Okafor and Ben Ito\n\nThe computer thinks of a code."), [BOTH]),
        (text("# Bulls and Cows - Mira Okafor"), [MIRA]),
        (text("# Homework 10 (Mira Okafor, Ben Ito)"), [BOTH]),
        (text("# Guessing Game by Mira Okafor & Ben Ito"), [BOTH]),
        (text("CS 101\nProf. Ada Quill\nMarch 3, 2026\nÉlodie Dubois 1801212"), ["Élodie Dubois 1801212"]),
        (Cell("# mira okafor, ben ito\n# hw10\nimport random"), ["mira okafor, ben ito"]),
        (Cell("# Mira Okafor (3/6/26)\n# Count Bulls\ndef f():\n    pass\n# Ada Quill"), [MIRA]),
        (Cell("'''Mira Okafor\nmo@x.edu'''"), [MIRA, "mo@x.edu"]),
    ],
)
def test_names_without_a_heading_are_only_possible(cell, lines):
    names = read_names([cell])
    assert names.given == []
    assert names.possible == lines


NO_NAMES = """
Bulls and Cows|Homework 10|Guessing Game|Warmer or Colder|Import Libraries|Count Bulls|Helper Functions|main loop
Fall 2026|March 3, 2026|2026-03-03|CS101|COMP1511|Intro to Programming|Data Science|Linear Algebra|Final Project
Instructor: Ada Quill|Prof. Ada Quill|Dr Ada Quill|TA: Bo Lind|Instructor - Ada Quill|Course: Modern Poetry
Collaborators: Ben Ito|Adapted from a lesson by Ada Quill|Submitted to: Ada Quill|Worked with Tutor Bo Lind
Name: ________|Name: YOUR NAME HERE|Name: [type it]|Name: First Last|Name: Jane Doe|Partner: none|Partner: N/A
Team: Teal|Team: The Herons|Group 4|Group by month|By default|by hand|Sort by surname|name: the player's name
Worked with numpy arrays|File name: game.py|YOUR CODE HERE|Pick four colours|Step 1: Getting Started|Name Mangling
-*- coding: utf-8 -*-|Write your name and your partner's below|Exploratory Data Analysis|Setup
worked with pygame|Topic: Monte Carlo|ask again|Partner: I had no partner|TA Bo Lind
"""


@pytest.mark.parametrize("line", NO_NAMES.strip().replace("\n", "|").split("|"))
def test_other_lines_give_nothing(line):
    for cell in (text(line), text(f"# {line}"), Cell(f"# {line}\nx = 1")):
        assert without_a_roster(cell) == []


@pytest.mark.parametrize(
    "cell",
    [
        text(f"{TEAM}\n\n1.\n2.\n3. ", id="bu-team"),
        text("Instructors:\n- Ada Quill\n- Bo Lind"),
        text("| Name | Score |\n|--|--|\n| Ada Quill | 3 |"),
        text("```\nName: Ada Quill\n```"),
        text("Author: Ada Quill\n\nok", released="Author: Ada Quill"),
        text("Ada Quill", label={"solution": True}),
        Cell('NAME = ""\nCOLLABORATORS = "Ben Ito"'),
        Cell('name = "Ada Quill"'),
        Cell('def greet(name):\n    """\n    name: Ada Quill\n    """'),
    ],
)
def test_other_cells_give_nothing(cell):
    assert without_a_roster(cell) == []


def test_our_own_lessons_name_nobody():
    for path in (Path(__file__).parents[2] / "assignments").glob("*/*.ipynb"):
        for fields in json.loads(path.read_bytes())["cells"]:
            cell = Cell("".join(fields["source"]), fields["cell_type"], fields["id"])
            assert without_a_roster(cell) == [], cell.id


def test_a_partner_is_told_from_the_writer():
    names = read_names([Cell("# Mira Okafor\n# Worked with Ben Ito")])
    assert names == Names(given=[BEN], possible=[MIRA], partners=[BEN], candidates=[MIRA])


def test_only_the_team_cell_counts_far_down():
    cells = [Cell("x = 1")] * 12 + [text("Author: Ada Quill"), text("Bo Lind"), text(MIRA, id="bu-team")]
    names = read_names(cells)
    assert names == Names(given=[MIRA])


def test_a_line_is_split_into_people():
    assert split_names("Sandy Anand AND Ben Ito, & s1003") == ["Sandy Anand", BEN, "s1003"]


@pytest.mark.parametrize("line", ["Name: Xiaoming", "Name: Qingming Xiaoling", "Mira Fleming", "Marko Petrovics"])
def test_no_ending_makes_a_name_a_title(line):
    names = read_names([Cell(line, "markdown")])
    assert names.given + names.possible == [line.removeprefix("Name: ")]


@pytest.mark.parametrize("line", ["# Linear Regression", "# Neural Networks", "# Compute Average", "Partner: no"])
def test_a_title_or_a_refusal_is_no_name(line):
    names = read_names([Cell(line, "markdown")])
    assert names.given + names.possible == []
