"""How long work tells whoever is watching."""

from collections.abc import Callable

# What is being done, how much of it is, and how much there is.
Progress = Callable[[str, int, int], None]
