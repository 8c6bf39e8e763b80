"""Runs student code in a confined process. It knows no test."""
