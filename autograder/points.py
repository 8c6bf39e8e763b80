"""Points as people type them."""

import re

from autograder.errors import UserError


def read_points(text: str, most: float) -> float:
    """Points from 0 to `most`. A decimal comma is as good as a point."""
    if not re.fullmatch(r"[0-9]+([.,][0-9]*)?|[.,][0-9]+", text.strip()):
        raise UserError(f"'{text}' is not a number of points. Write it as 2 or 2.5.")
    points = float(text.replace(",", "."))
    if points > most:
        raise UserError(f"{points:g} is more than the {most:g} points that can be had.")
    return points
