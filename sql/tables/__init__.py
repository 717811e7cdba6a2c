"""Table definitions. `sql/glossary` says what each table and column means."""

from touchline.sql.tables import (
    basketball,
    fits,
    games,
    hockey,
    ledger,
    matches,
    outside,
    passes,
    ratings,
    records,
    studies,
)
from touchline.sql.tables.base import SCHEMA, metadata

__all__ = [
    "SCHEMA",
    "basketball",
    "fits",
    "games",
    "hockey",
    "ledger",
    "matches",
    "metadata",
    "outside",
    "passes",
    "ratings",
    "records",
    "studies",
]
