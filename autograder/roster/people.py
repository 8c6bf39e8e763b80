# SHIM
from autograder.platforms import read_roster
from autograder.platforms.people import Person, Roster

__all__ = ["Person", "Roster", "read_roster"]
