"""Finds pairs of submissions whose own code is unusually alike. Only the instructor sees them."""
