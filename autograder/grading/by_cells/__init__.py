"""Grades as nbgrader does: a real IPython shell runs the notebook, and nbgrader's rules give the scores."""
