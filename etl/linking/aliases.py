"""The user's alias file, which has the last word on who is who."""

import csv
import re
from pathlib import Path

from touchline.sql.errors import TouchlineError
from touchline.sql.vocabulary import PROVIDERS

COLUMNS = ("kind", "alias", "same_as")
KINDS = ("player", "team", "competition")
MAX_BYTES = 10 << 20


def read_aliases(path: Path) -> list[dict[str, str]]:
    if path.stat().st_size > MAX_BYTES:
        raise TouchlineError(f"{path}: is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise TouchlineError(f"{path}: is not UTF-8; save it as CSV UTF-8") from None
    start, delimiter, header = _find_header(path, lines)
    reader = csv.DictReader(lines[start:], header, delimiter=delimiter, skipinitialspace=True)
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for cells in reader:
        kind, alias, same_as = ((cells[name] or "").strip() for name in COLUMNS)
        if not (kind or alias or same_as):
            continue
        place = f"{path}, line {start + reader.line_num}"
        if (kind := kind.lower()) not in KINDS:
            raise TouchlineError(f"{place}: kind cannot be {kind!r}; use {', '.join(KINDS)}")
        if kind == "competition" and not same_as:
            raise TouchlineError(f"{place}: same_as is missing")
        if kind != "competition" and same_as:
            same_as = _provider_id(same_as, f"{place}: same_as")
        row = {"kind": kind, "alias": _provider_id(alias, f"{place}: alias"), "same_as": same_as}
        if rows.setdefault((kind, row["alias"]), row) != row:
            raise TouchlineError(f"{place}: alias {alias} is given twice, differently")
    return list(rows.values())


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its names. A title may stand above it."""
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
            if set(COLUMNS) <= set(names):
                return number, delimiter, names
    raise TouchlineError(f"{path}: no row has the headings {', '.join(COLUMNS)}")


def _provider_id(text: str, place: str) -> str:
    provider, _, id = (part.strip() for part in text.partition(":"))
    if provider.lower() not in PROVIDERS or not id:
        raise TouchlineError(
            f"{place} cannot be {text!r}; write provider:id, with one of {', '.join(PROVIDERS)}"
        )
    return f"{provider.lower()}:{id}"
