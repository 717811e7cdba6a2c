"""What a reader asks of a table, and finding that among its headings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from touchline.core.names import words
from touchline.etl.feed import FeedError

_MOST_NAMED = 11  # required headings, in one message


@dataclass(frozen=True)
class TableFormat:
    """The fields of one kind of table, and the headings under which they may come.

    A table that `is_typed_by_hand` is short, and is read leniently. It may be empty, have notes
    beside it and rows that stop early, and hold amounts such as €5m. In a table that a program
    wrote, those are signs of damage.
    """

    name: str
    headings: Mapping[str, Sequence[str]]  # those that each field may have, the likeliest first
    required: Sequence[str | Sequence[str]]  # each is a field, or several of which one will do
    is_typed_by_hand: bool = False
    keeps_other_columns: bool = False  # each as a field named by its heading in capitals

    def find_fields(self, header: Sequence[object]) -> dict[str, int]:
        """Each field's column in this header, or an empty dict if a required one is missing."""
        keys = [heading_key(str(heading or "")) for heading in header]
        fields = {}
        for field, names in self.headings.items():
            present = (key for key in map(heading_key, names) if key in keys)
            if key := next(present, None):
                fields[field] = keys.index(key)
        if not all(fields.keys() & set(group) for group in self._groups()):
            return {}
        for column in fields.values():
            if keys.count(keys[column]) > 1:
                raise FeedError(f"two columns have the heading {header[column]}")
        return fields

    def describe(self) -> str:
        """The format's name and required headings, as in "a price list (player; value or wage)"."""
        groups = [" or ".join(self.headings[f][0] for f in group) for group in self._groups()]
        return f"{self.name} ({'; '.join(groups[:_MOST_NAMED])})"

    def _groups(self) -> list[Sequence[str]]:
        return [[group] if isinstance(group, str) else group for group in self.required]


@lru_cache(4096)
def heading_key(heading: str) -> str:
    """The form in which headings are compared. "Market value (€)" and "market_value" are equal."""
    return "".join(words(heading.partition("(")[0]))
