# SHIM
from autograder.notebooks.cells import Cell
from autograder.roster.names import read_names, split_names

__all__ = ["partner_lines", "possible_names", "split_names", "team_lines"]


def team_lines(cells: list[Cell]) -> list[str]:
    return read_names(cells).given


def possible_names(cells: list[Cell]) -> list[str]:
    return read_names(cells).possible


def partner_lines(cells: list[Cell]) -> list[str]:
    return read_names(cells).partners
