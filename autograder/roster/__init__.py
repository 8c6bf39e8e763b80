"""Whose each submission is, who is on its team, and how late it is."""
