"""Google Classroom's grade export. All names are made up."""

import pytest

from autograder.platforms import read_roster
from autograder.reports.upload import find_column
from autograder.sheets import parse_sheet

STUDENTS = "Okafor,Mira,mira@example.org,7,\nSukarno,,s@example.org,,\n"
EXPORTS = {
    "English": 'Last Name,First Name,Email Address,Quiz,Sorting\nDate,,,,"Sep 14, 2026"\nPoints,,,10,100\n',
    "Spanish": "Apellidos,Nombre,Dirección de correo electrónico,Quiz,Sorting\nFecha,,,,14 sept 2026\nPuntos,,,,100\n",
    "Japanese": "姓,名,メールアドレス,Quiz,Sorting\n日付,,,2026/09/01,2026/09/14\n点数,,,10,100\n",
}


def sheet_of(text):
    return parse_sheet("grades.csv", text.encode())


@pytest.mark.parametrize("language", EXPORTS)
def test_the_date_and_points_rows_are_not_students(language):
    roster = read_roster(sheet_of(EXPORTS[language] + STUDENTS))
    assert [person.label for person in roster.people] == ["Mira Okafor (mira@example.org)", "Sukarno (s@example.org)"]


@pytest.mark.parametrize("language", EXPORTS)
def test_the_points_row_gives_the_columns_maximum(language):
    sheet = sheet_of(EXPORTS[language] + STUDENTS)
    column = find_column(sheet, read_roster(sheet), "Sorting", None, None)
    assert column.index == 4
    assert column.out_of == 100


@pytest.mark.parametrize("cells", [",", "7,8", "A,B"])
def test_students_with_one_name_and_no_address_stay_on_a_plain_roster(cells):
    text = f"Last Name,First Name,Email,Quiz,Sorting\nSuharto,,,{cells}\nWiranto,,,{cells}\n{STUDENTS}"
    roster = read_roster(sheet_of(text))
    assert len(roster.people) == 4
