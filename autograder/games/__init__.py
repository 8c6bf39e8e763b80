"""The games' rules, solver and boards, and helpers for the checks of assignments about them."""
