"""Feedback pages, the class report, tables and uploads, all made from the gradebook."""
