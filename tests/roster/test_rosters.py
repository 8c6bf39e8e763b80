import io

import openpyxl
import pytest

from autograder.errors import UserError
from autograder.platforms import read_roster
from autograder.platforms.base import Origin
from autograder.roster.matcher import Directory
from autograder.sheets import parse_sheet
from autograder.words import Vocabulary

TABLE = 'Name,Student ID,Score\n"Ñúñez, José",1001,"8,5"\nBen Ito,1002,\n'


def workbook():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Class list"], [], ["Name", "Student ID"], ["Ñúñez, José", 1001], ["Ben Ito", 1002.0]):
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def roster(data):
    return read_roster(parse_sheet("class.csv", data))


@pytest.mark.parametrize(
    "data",
    [
        *(TABLE.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        (
            "sep=;\r\nClass list, autumn;;\r\n\r\n NAME "
            ";student_id;Score\r\nÑúñez, José;1001;8,5\r\n;;\r\nBen  Ito;1002\r\n"
        ).encode(),
        "Name\tID\rÑúñez, José\t1001\rBen Ito\t1002".encode(),
        workbook(),
    ],
    ids=range(6),
)
def test_a_roster_is_read_as_people_save_it(data):
    people = roster(data).people
    assert [(person.name, person.ids) for person in people] == [("Ñúñez, José", ["1001"]), ("Ben Ito", ["1002"])]


@pytest.mark.parametrize("text", ["José Ñúñez\nBen Ito\n", "Ñúñez, José\nIto, Ben", "1001,José Ñúñez\n1002,Ben Ito"])
def test_a_bare_list_will_do(text):
    found = Directory(roster(text.encode()), Vocabulary([])).find(Origin("hw-jose-nunez"))
    assert [person.row for person in found] == [0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "lists no students"),
        (b"a,b,c,d\n1,2,3,4", "no heading"),
        (b'Name,ID\n"Ben,1', "row 2"),
        (b"PK\x03\x04", "Excel"),
    ],
)
def test_what_is_no_roster_is_refused_with_the_cause(data, cause):
    with pytest.raises(UserError, match=f"class.csv.*{cause}"):
        roster(data)


@pytest.mark.parametrize(("name", "rows"), [("Ben Ito", [1, 2]), ("Pepe Nunez", [1])])
def test_an_id_and_a_name_are_a_tie_only_if_they_conflict(name, rows):
    found = Directory(roster(TABLE.encode()), Vocabulary([])).find(Origin("x", name, "blackboard", ["1001"]))
    assert [person.row for person in found] == rows
