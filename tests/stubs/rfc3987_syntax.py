"""Hides an optional package of jsonschema's, which builds a grammar when it is imported."""

raise ImportError("hidden by the tests")
