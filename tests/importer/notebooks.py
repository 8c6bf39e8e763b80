"""Small notebooks of model answers, written as text in which a line of dashes starts each cell."""

import json
import re

from autograder.course.discovery import course_to_add_to, find_course
from autograder.importer.importer import import_notebook
from autograder.notebooks.cells import Cell
from autograder.notebooks.documents import notebook_json

WEATHER = "city,month,temp_c\nAustin,Jan,11\nAustin,Jul,30\nBoston,Jan,-1\nBoston,Jul,23.5\nCairo,Jan,14\n"
HOMEWORK = """
-- text
# Homework 3 (solutions)
-- text
## Q1 (2 points)
Write `running_total(numbers)`, a new list of the running totals. `running_total([1, 2, 3])` gives `[1, 3, 6]`.
-- code
def running_total(numbers):
    totals, so_far = [], 0
    for number in numbers:
        so_far += number
        totals.append(so_far)
    return totals
-- text
## Q2 (2 points)
Write `shout(name)`, which makes the first and the fourth letter capitals. `shout('macdonald')` gives `'MacDonald'`.
-- code
def shout(name):
    if len(name) > 3:
        return name[:3].capitalize() + name[3:].capitalize()
    return 'Name is too short!'
-- text
## Q3 (3 points)
Write a program that asks for prices until the user types `done`, and then prints the total.
-- code
total = 0
while (text := input('Price: ')) != 'done':
    total += float(text)
print('Total:', total)
-- text
## Q4 (3 points)
Read `weather.csv` into `df`. Make `mean_temp`, a Series of each city's mean temperature.
-- code
import pandas as pd
df = pd.read_csv('weather.csv')
mean_temp = df.groupby('city')['temp_c'].mean()
-- text
## Q5 (2 points)
Draw a bar chart of `mean_temp`, with a label on the y axis.
-- code
ax = mean_temp.plot.bar()
ax.set_ylabel('Mean temperature (C)')
-- text
## Q6 (4 points)
Why could the mean of only January and July mislead?
-- text
Those are the extremes.
"""


def cells_in(text):
    parts = re.split(r"(?m)^-- (text|code)\n", text)[1:]
    kinds = {"text": "markdown", "code": "code"}
    return [Cell(source.rstrip(), kinds[kind]) for kind, source in zip(parts[::2], parts[1::2], strict=True)]


def write(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook_json(cells_in(cells) if isinstance(cells, str) else cells, {})), "utf-8")
    return path


def imported(root, cells):
    """Imports a notebook as `hw` into a new course, and returns the table's rows by name and the assignment."""
    result = import_notebook(course_to_add_to(root), "hw", write(root / "mine/model.ipynb", cells))
    return {each.spec.name: each for each in result.drafts if each.spec}, find_course(root).assignment("hw")
