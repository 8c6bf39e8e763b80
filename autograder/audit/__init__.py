"""Answers "can I hand this out?" for an assignment."""
