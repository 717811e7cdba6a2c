"""The user's alias file, which has the last word on who is who."""

from pathlib import Path

from touchline.etl.sheets import Sheet, read_sheets
from touchline.sql.vocabulary import PROVIDERS

COLUMNS = ("kind", "alias", "same_as")
KINDS = ("player", "team", "competition")


def read_aliases(path: Path) -> list[dict[str, str]]:
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for sheet in read_sheets(path, {name: [name] for name in COLUMNS}, [[c] for c in COLUMNS]):
        for line, (kind, alias, same_as) in enumerate(zip(*map(sheet.texts, COLUMNS), strict=True)):
            if (kind := kind.lower()) not in KINDS:
                raise sheet.error(line, f"kind cannot be {kind!r}; use {', '.join(KINDS)}")
            if kind == "competition" and not same_as:
                raise sheet.error(line, "same_as is missing")
            if kind != "competition" and same_as:
                same_as = _provider_id(same_as, sheet, line, "same_as")
            alias = _provider_id(alias, sheet, line, "alias")
            row = {"kind": kind, "alias": alias, "same_as": same_as}
            if rows.setdefault((kind, alias), row) != row:
                raise sheet.error(line, f"alias {alias} is given twice, differently")
    return list(rows.values())


def _provider_id(text: str, sheet: Sheet, line: int, field: str) -> str:
    provider, _, id = (part.strip() for part in text.partition(":"))
    if provider.lower() not in PROVIDERS or not id:
        raise sheet.error(
            line,
            f"{field} cannot be {text!r}; write provider:id, with one of {', '.join(PROVIDERS)}",
        )
    return f"{provider.lower()}:{id}"
