"""A roster's people, and how to read them from a table. The output folder stores `Roster` and `HandIn` as JSON."""

import re
from dataclasses import dataclass, field
from typing import Self

from autograder.errors import UserError
from autograder.sheets import Sheet

NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
# In English, German, French, Spanish, Portuguese, Italian, Dutch and Swedish, as `heading_key` spells them.
_HEADINGS = {
    "name": "name fullname student studentname names students displayname vollständigername nomcomplet nombrecompleto"
    " nomecompleto volledigenaam naam fullständigtnamn namn",
    "first": "firstname first givenname forename vorname prénom nombre nome voornaam förnamn",
    "last": "lastname last surname familyname nachname nom nomdefamille apellido apellidos sobrenome apelido cognome"
    " achternaam efternamn",
    "email": "email emailaddress mail emailadresse adressedecourriel adressecourriel courriel direccióndecorreo"
    " correoelectrónico endereçodeemail indirizzoemail emailadres epostadress",
    "group": "group gruppe groupe grupo gruppo groep grupp",
    "id": "id studentid userid username user login identifier idnumber studentnumber studentno number githubusername"
    " github netid idnummer matrikelnummer anmeldename numérodidentification nomdutilisateur númerodeid"
    " nombredeusuario númerodeidentificação codiceidentificativo matricola gebruikersnaam användarnamn",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}


@dataclass
class HandIn:
    """What a grading worksheet says of one student's submission. `times` are those of all worksheets, in order."""

    submitted_at: str = ""
    is_draft: bool = False
    is_late: bool = False
    times: list[str] = field(default_factory=list)
    extension: str = ""  # The student's own due date, in the same form as `submitted_at`.
    has_status: bool = True  # False if the worksheet has lost the column that would show an extension.


@dataclass
class Person:
    """One student on a roster. `platform_id` is the number that the roster's platform also puts in file names."""

    row: int
    name: str
    ids: list[str] = field(default_factory=list)
    platform_id: str = ""
    group: str = ""
    hand_in: HandIn | None = None

    @property
    def reference(self) -> str:
        """The id, or else the name, by which a decision refers to this person."""
        return self.ids[0] if self.ids else self.name

    @property
    def label(self) -> str:
        return f"{self.name} ({self.ids[0]})" if self.name and self.ids else self.name or self.ids[0]


@dataclass
class Roster:
    """A class. `platform` is a `Platform.name`, and `header` the row of headings, or -1 for a bare list."""

    platform: str
    header: int
    people: list[Person]


@dataclass
class RosterTable:
    """A sheet with its row of headings, or -1, and its columns by role: name, first, last, email, group and id."""

    sheet: Sheet
    header: int
    columns: dict[str, list[int]]

    @classmethod
    def with_headings(cls, sheet: Sheet, id_headings: list[str]) -> Self:
        """Takes the row with the most known headings for the header. With none, the table has no columns."""
        roles = _ROLES | dict.fromkeys(id_headings, "id")
        counts = [sum(heading_key(cell) in roles for cell in row) for row in sheet.rows[:30]]
        table = cls(sheet, counts.index(max(counts)) if any(counts) else -1, {})
        for column, key in enumerate(table.keys):
            if key in roles:
                table.columns.setdefault(roles[key], []).append(column)
        return table

    @classmethod
    def bare(cls, sheet: Sheet) -> Self:
        """Reads a list without headings. "Okafor, Mira" was split at its comma, so two columns make one name."""
        rows = [number for number, row in enumerate(sheet.rows) if any(row)]
        columns = list(range(max((len(sheet.rows[row]) for row in rows), default=0)))
        if len(columns) > 3:
            raise UserError(
                f"{sheet.name} has no heading that names the students, such as Name, ID, Username or Email."
            )
        words = [column for column in columns if not any(re.search(r"[\d@:]", sheet.cell(row, column)) for row in rows)]
        return cls(sheet, -1, {"id": columns, "first": words[:1], "last": words[1:2]})

    @property
    def keys(self) -> list[str]:
        return list(map(heading_key, self.sheet.rows[self.header])) if self.header >= 0 else []

    def people(self) -> list[Person]:
        """Returns a person for each row with a name or an id. Rows that repeat the headings are skipped."""
        rows = self.sheet.rows
        headings = rows[self.header] if self.header >= 0 else None
        people = [self._person(row) for row in range(self.header + 1, len(rows)) if rows[row] != headings]
        return [person for person in people if heading_key(person.name) or person.ids]

    def _person(self, row: int) -> Person:
        cells = {role: [self.sheet.cell(row, column) for column in found] for role, found in self.columns.items()}
        ids = [clean_id(id) for id in cells.get("id", []) + cells.get("email", []) if heading_key(id)]
        ids += [cell for cell in self.sheet.rows[row] if re.fullmatch(r"\S+@\S+\.\w+", cell) and cell not in ids]
        roles = ["first", "last"] if {"first", "last"} <= cells.keys() else ["name", "first", "last"]
        name = " ".join(cell for role in roles for cell in cells.get(role, [])[:1] if cell)
        return Person(row, name, ids, group="".join(cells.get("group", [])[:1]))


def heading_key(heading: str) -> str:
    """Returns a heading in lower case without spaces or punctuation, such as "studentid"."""
    return re.sub(r"[\W_]", "", heading.casefold())


def clean_id(cell: str) -> str:
    """Returns an id without a leading #, or the decimals that a spreadsheet may add."""
    return re.sub(r"^#|(?<=\d)[.,]0+$", "", cell)
