"""Notebooks as cells: reading a submitted file, and lining it up with the assignment."""
