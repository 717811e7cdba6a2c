"""The user's alias file, which has the last word on who is who."""

from pathlib import Path

from touchline.etl.providers import PROVIDERS
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables
from touchline.etl.tabular.table import InputTable

COLUMNS = ("kind", "alias", "same_as")
KINDS = ("player", "team", "competition")
_FORMAT = TableFormat(
    "an alias file", {name: [name] for name in COLUMNS}, COLUMNS, is_typed_by_hand=True
)


def read_aliases(path: Path) -> list[dict[str, str]]:
    """The file's rows of kind, alias and same_as, checked, with each alias once.

    `alias` is a provider:id. For a player or a team, `same_as` is another one, or is empty to keep
    the record apart from all others. For a competition it is a name.
    """
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for table in read_tables(path, _FORMAT):
        columns = [table.texts(name) for name in COLUMNS]
        for line, (kind, alias, same_as) in enumerate(zip(*columns, strict=True)):
            kind = kind.lower()
            if kind not in KINDS:
                raise table.error(line, f"kind cannot be {kind!r}; use {', '.join(KINDS)}")
            if kind == "competition" and not same_as:
                raise table.error(line, "same_as is missing")
            if kind != "competition" and same_as:
                same_as = _provider_id(same_as, table, line, "same_as")
            alias = _provider_id(alias, table, line, "alias")
            row = {"kind": kind, "alias": alias, "same_as": same_as}
            if rows.setdefault((kind, alias), row) != row:
                raise table.error(line, f"alias {alias} is given twice, differently")
    return list(rows.values())


def _provider_id(text: str, table: InputTable, line: int, field: str) -> str:
    provider, _, id = (part.strip() for part in text.partition(":"))
    if provider.lower() not in PROVIDERS or not id:
        raise table.error(
            line,
            f"{field} cannot be {text!r}; write provider:id, with one of {', '.join(PROVIDERS)}",
        )
    return f"{provider.lower()}:{id}"
