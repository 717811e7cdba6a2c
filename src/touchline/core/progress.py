"""How long work tells whoever is watching."""

from collections.abc import Callable

# Takes what is being done, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def no_progress(label: str, done: int, total: int | None) -> None:
    """The Progress for when nobody is watching."""
