"""What is kept in the output folder: submissions, results, marks, grades, and the copy for nbgrader."""
