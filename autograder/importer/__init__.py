"""Makes a tutored assignment of an ordinary notebook with model answers."""
