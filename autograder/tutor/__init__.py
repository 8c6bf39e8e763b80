"""What a student is told: verdicts, diagnoses, check() and hint(). Standard library only, since it ships."""
