"""The comments on every relation and column, and so the data dictionary: a file for each system.

A column's meaning is looked for under its relation, then in its file, then in football's.
"""

import tomllib
from importlib.resources import files
from typing import Any

SYSTEMS = ("football", "passes", "hockey", "basketball")


def glossary() -> dict[str, Any]:
    """The meanings of `views` and of `store`'s relations, and by relation those of `columns`."""
    books = [
        tomllib.loads((files(__name__) / f"{name}.toml").read_text("utf-8")) for name in SYSTEMS
    ]
    words: dict[str, Any] = {"views": {}, "store": {}, "columns": {}}
    for book in books:
        columns = books[0]["columns"] | book["columns"]
        common = {name: text for name, text in columns.items() if isinstance(text, str)}
        for kind in ("views", "store"):
            words[kind] |= book[kind]
            for relation in book[kind]:
                words["columns"][relation] = common | columns.get(f"of_{relation}", {})
    return words
