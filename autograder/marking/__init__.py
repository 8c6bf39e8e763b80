"""The marking site."""
