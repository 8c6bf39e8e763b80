"""Hides the debugger, which every kernel imports if it can."""

raise ImportError("hidden by the tests")
