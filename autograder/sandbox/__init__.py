"""Runs student code in a confined subprocess. It knows no test."""
