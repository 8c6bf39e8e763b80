"""Results to feedback pages, the class report, the gradebook and exports."""
