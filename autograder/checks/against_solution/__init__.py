"""Checks that an instructor states in a question cell, and whose expected values all come from the solution."""
