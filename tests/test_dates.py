"""Times as learning platforms print them."""

import time

import pytest

from autograder.dates import read_time


@pytest.mark.parametrize(
    "text",
    [
        "Nov 3, 2026 210 PM",
        "Nov 3, 2026 2_10 PM",
        "Nov 3, 2026 1410 PM",
        "nov 3, 2026 1410",
        "3 nov. 2026 14h10",
        "3-Nov-2026 14:10:33",
        "Tuesday, 3 November 2026, 2:10\u202fPM",
        "Dienstag, 3. November 2026, 14:10",
        "martes, 3 de noviembre de 2026, 2:10 p. m.",
        "tirsdag d. 3. november 2026, 14:10",
        "tiistaina 3. marraskuuta 2026, 14.10",
        "terça-feira, 3 de novembro de 2026 às 14:10",
        "tisdag, 3 november 2026, kl. 14:10",
        "вторник, 3 ноября 2026, 14:10",
    ],
)
def test_a_time_is_read_in_the_users_language(text):
    found = read_time(text)
    assert found == "2026-11-03T14:10:00"


@pytest.mark.parametrize(
    ("clock", "expected"), [("905 PM", "21:05"), ("1205 AM", "00:05"), ("1205 PM", "12:05"), ("1200 AM", "00:00")]
)
def test_brightspaces_time_needs_no_colon(clock, expected):
    found = read_time(f"Sep 14, 2026 {clock}")
    assert found == f"2026-09-14T{expected}:00"


@pytest.mark.parametrize(
    "text",
    ["", "-", "yesterday 14:10", "2 October 2026", "2 October, 14:10", "01/02/2026 14:10", "31 Feb 2026 1410"],
)
def test_a_relative_partial_ambiguous_or_impossible_time_is_not_guessed(text):
    found = read_time(text)
    assert found == ""


def test_a_column_of_dashes_is_read_quickly():
    read_time("-")
    start = time.process_time()
    for _ in range(1000):
        read_time("-")
    seconds = time.process_time() - start
    assert seconds < 0.5
