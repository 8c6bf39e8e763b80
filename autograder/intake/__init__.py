"""Downloads, archives and links to submissions."""
