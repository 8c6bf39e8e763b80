"""Source notebooks to the notebooks that students get."""
