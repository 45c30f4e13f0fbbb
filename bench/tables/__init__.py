"""A file for each table. Its docstring is the title, and `measure` gives a matrix's row."""
