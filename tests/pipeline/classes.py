"""Made-up students."""

from tests.support import filled

ROSTER = "Name,ID,Bulls and Cows\nMira Okafor,s1001,\nBen Ito,s1002,\nAna Li,s1003,\nAna Li,s1004,\nDee Ray,s1005,\n"
ZONE = 'time_zone = "America/New_York"\n[late]\ngrace_minutes = 10\npercent_per_day = 10'


def with_team(*names):
    notebook = filled()
    cell = next(cell for cell in notebook["cells"] if cell["id"].endswith("team"))
    cell["source"] = cell["source"][0] + "".join(f"\n{number}. {name}" for number, name in enumerate(names, 1))
    return notebook


def attempt(user, time):
    return f"Lab_{user}_attempt_{time}_a.ipynb"


WRITTEN = {"testing": 3, "types-1": 1, "types-2": 1, "reflection": 3}
WRONG = filled(edit={"count_cows": [" - ", " + "]})
