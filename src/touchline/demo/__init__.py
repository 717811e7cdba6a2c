"""A simulated league with planted skills, written as Opta files."""
