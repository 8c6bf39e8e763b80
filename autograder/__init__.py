"""A Jupyter course on guessing games, and its autograder."""

__version__ = "1.0.0"
