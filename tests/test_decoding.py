"""Files in the encodings that people save them in. All names are made up."""

import codecs

import pytest

from autograder.errors import UserError
from autograder.files import decode_text
from autograder.sheets import parse_sheet

ROSTERS = [
    ("cp1251", ["Иван Петров", "Мария Смирнова", "Олег Кузнецов"]),
    *(("cp1252", ["Tom Baker", name]) for name in ("José García", "Zoë Li", "Jörg Weiß", "Seán O’Brien", "Åsa Öberg")),
    ("cp1252", ["José Brown", "Zoë Lee"]),
    ("cp1252", ["Siobhán Ní Bhriain", "Þórður Ýr", "Päivi Määttä"]),
    *((encoding, ["Zoë Li", "Иван Петров", "王伟"]) for encoding in ("utf-8", "utf-16-le", "utf-16-be")),
]
CASES = [
    (encoding, names, mark)
    for encoding, names in ROSTERS
    for mark in ["", "\ufeff"][: 2 if encoding.startswith("utf") else 1]
]


def table(names, grade=""):
    return "Name,Grade\r\n" + "".join(f"{name},{grade}\r\n" for name in names)


@pytest.mark.parametrize(("encoding", "names", "mark"), CASES)
def test_a_rosters_names_are_read(encoding, names, mark):
    sheet = parse_sheet("class.csv", (mark + table(names)).encode(encoding))
    assert [row[0] for row in sheet.rows if row[0]] == ["Name", *names]


@pytest.mark.parametrize(("encoding", "names", "mark"), CASES)
def test_writing_grades_keeps_every_other_byte(encoding, names, mark):
    sheet = parse_sheet("class.csv", (mark + table(names)).encode(encoding))
    written = sheet.with_column(1, dict.fromkeys(range(1, len(names) + 1), "8.5"))
    assert written == (mark + table(names, "8.5")).encode(encoding)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (table(["Zoë Li"]).encode("utf-16")[:-1], "cut off"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "not a text table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "not a text table"),
    ],
    ids=["cut", "pdf", "xls"],
)
def test_a_table_that_cannot_be_decoded_is_refused(data, cause):
    with pytest.raises(UserError, match=cause):
        parse_sheet("class.csv", data)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("lines", [0, 100_000])
def test_code_is_read_however_late_its_only_accent_comes(encoding, lines):
    code = "x = 1\n" * lines + 'print("¿")\n'
    text = decode_text(code.encode(encoding))
    assert text[-20:] == code[-20:]


@pytest.mark.parametrize("start", ["# coding: cp1252\n", '<meta charset="windows-1252">', "\x1b[31m", "OTTO"])
def test_valid_utf_8_is_read_as_utf_8_whatever_it_starts_with(start):
    text = decode_text(f"{start} Zoë".encode())
    assert text == f"{start} Zoë"


def test_a_stray_byte_does_not_turn_the_byte_order_mark_into_text():
    text = decode_text(codecs.BOM_UTF8 + b'{"name": "Zo\xeb"}')
    assert text == '{"name": "Zoë"}'
