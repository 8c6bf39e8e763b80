# SHIM
from autograder.sheets import Sheet, parse_sheet, read_sheet

__all__ = ["Sheet", "parse_sheet", "read_sheet"]
