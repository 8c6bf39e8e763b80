"""Moodle's worksheet and gradebook export, in several languages. All names are made up."""

import pytest

from autograder.gradebook.folder import OutputFolder
from autograder.platforms import read_roster
from autograder.reports.upload import find_column
from autograder.sheets import parse_sheet


def roster(text):
    return read_roster(parse_sheet("a.csv", text.encode()))


@pytest.mark.parametrize(
    "status",
    [
        "Submitted for grading - Extension granted until: Friday, 18 September 2026, 2:10 PM",
        "No submission - Overdue by: 2 days - Extension granted until: Friday, 18 September 2026, 2:10 PM - ",
        "Submitted for grading\nExtension granted until: Friday, 18 September 2026, 2:10 PM\n",
        "Zur Bewertung abgegeben - Erweiterung der Abgabe möglich bis: Freitag, 18. September 2026, 14:10",
        "Remis pour évaluation - Prolongation accordée jusqu'au&nbsp;: vendredi 18 septembre 2026, 14:10",
        "Enviado para calificar - Plazo ampliado hasta: viernes, 18 de septiembre de 2026, 14:10",
        "Enviado para avaliação - Prorrogação concedida até: sexta-feira, 18 set. 2026, 14:10",
    ],
)
def test_an_extension_is_read_from_the_status(status):
    (person,) = roster(f'Identifier,Full name,Status,Grade\nParticipant 1,Ana Li,"{status}",').people
    assert person.hand_in.extension == "2026-09-18T14:10:00"


def worksheet(extension, submitted=14, classmate=14, status="Status"):
    def time(day):
        return f"{day} September 2026, 2:10 PM"

    granted = f"Extension granted until: {time(extension)}" if extension else "Submitted - 2 days late"
    return roster(
        f"Identifier,Full name,{status},Grade,Last modified (submission)\n"
        f'Participant 1,Ana Li,"{granted}",,"{time(submitted)}"\nParticipant 2,Bo Chen,,,"{time(classmate)}"'
    )


@pytest.mark.parametrize(
    ("second", "day"),
    [
        ({"extension": 20}, "20"),
        ({"extension": 16}, "16"),
        ({"extension": None}, ""),
        ({"extension": 16, "submitted": 12}, "18"),
        ({"extension": None, "classmate": 12}, "18"),
        ({"extension": None, "status": "Notes"}, "18"),
    ],
    ids=["longer", "shorter", "revoked", "older", "older for a classmate", "no status"],
)
def test_the_latest_worksheet_decides_the_extension(tmp_path, second, day):
    folder = OutputFolder(tmp_path, "hw")
    folder.remember(tmp_path, worksheet(18))
    folder.remember(tmp_path, worksheet(**second))
    assert folder.hand_ins()["1"].extension[8:10] == day


@pytest.mark.parametrize(
    "headings",
    [
        "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung",
        "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale",
        "Identificador,Nombre completo,Estado,Grupo,Calificación,Calificación máxima",
    ],
)
def test_a_worksheets_group_is_read(headings):
    (person,) = roster(f"{headings}\nTeilnehmer/in5512,Ana Li,-,Team Teal,,25").people
    assert (person.platform_id, person.name, person.group) == ("5512", "Ana Li", "Team Teal")


EXPORTS = [
    "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Test: Sorting (Punkte),Aufgabe: Sorting (Punkte)",
    "Prénom,Nom,Numéro d’identification,Adresse de courriel,Test : Sorting (Brut),Devoir : Sorting (Brut)",
    "Nombre,Apellido(s),Número de ID,Dirección de correo,Cuestionario:Sorting (Real),Tarea:Sorting (Real)",
    "Nome,Sobrenome,Número de identificação,Endereço de email,Total (Real),Tarefa: Sorting (Real)",
    "Nome,Cognome,Codice identificativo,Indirizzo email,Quiz: Sorting (Reale),Compito: Sorting (Reale)",
    "Voornaam,Achternaam,ID-nummer,E-mailadres,Test: Sorting (Echt),Opdracht: Sorting (Echt)",
]


@pytest.mark.parametrize("headings", EXPORTS)
def test_a_gradebook_export_names_its_students(headings):
    (person,) = roster(f"{headings}\nAna,Li,1001,ali@example.org,-,-").people
    assert (person.name, person.ids) == ("Ana Li", ["1001", "ali@example.org"])


@pytest.mark.parametrize("headings", EXPORTS)
def test_a_gradebook_export_has_the_assignments_column(headings):
    sheet = parse_sheet("a.csv", f"{headings}\nAna,Li,1001,ali@example.org,-,-".encode())
    column = find_column(sheet, read_roster(sheet), "Sorting", None, 25)
    assert column.index == 5
