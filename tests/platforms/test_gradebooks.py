"""Finding the grade column in each platform's export. All names are made up."""

import pytest

from autograder.platforms import read_roster
from autograder.reports.upload import find_column
from autograder.sheets import parse_sheet


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("Student,ID,Section,Sorting (77)\nPoints Possible,,,25\nAna Li,4821,A,", 3),
        ("Student,ID,Sorting (77)\nPoints Possible,,25\nAna Li,4821,", 2),  # No longer recognised as Canvas's.
        ("Identifier,Full name,Grade,Maximum Grade\nParticipant 5512,Ana Li,,25.00", 2),
        ("Kennung;Voller Name;Status;Bewertung;Bestwertung\nTeilnehmer/in5512;Ana Li;-;;25,00", 3),
        ("Username,Sorting [Total Pts: up to 25 Score] |48213\nali,", 1),
        ("OrgDefinedId,Sorting Points Grade <Numeric MaxPoints:25>,End-of-Line Indicator\n#700,,#", 1),
    ],
)
def test_the_column_is_found_with_its_maximum(text, index):
    sheet = parse_sheet("a.csv", text.encode())
    column = find_column(sheet, read_roster(sheet), "Sorting", None, None)
    assert column.index == index
    assert column.out_of == 25
