"""Finds a line on which a small change makes a failing function pass. It never changes a mark."""
