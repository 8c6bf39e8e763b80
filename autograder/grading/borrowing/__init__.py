"""Finds checked lines by borrowing from right answers. None of this ships to students."""
