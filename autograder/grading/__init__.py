"""Steps and a runner to results, by the grading rules."""
