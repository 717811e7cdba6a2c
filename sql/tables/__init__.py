"""Table definitions. `glossary.toml` says what each table and column means."""

from touchline.sql.tables import fits, ledger, matches, ratings, records
from touchline.sql.tables.base import SCHEMA, metadata

__all__ = ["SCHEMA", "fits", "ledger", "matches", "metadata", "ratings", "records"]
