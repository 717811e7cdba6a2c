"""Finding files, handing them to workers, and storing each match whole."""
