"""Makes up calls that are like a function's examples. It runs no code, and gives the same calls on every run."""
