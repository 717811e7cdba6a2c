"""The data dictionary, read back from the comments in the database."""

from itertools import groupby

import sqlalchemy as sa

from touchline.sql.catalogue import Glossary

_INTRODUCTION = """# Data dictionary

Generated from the database's own comments by `touchline db dictionary`.

Query the views. The tables behind them, in the schema `store`, are listed last and may change
between releases.
"""
_COLUMNS = sa.text("""
    select
        name as relation,
        obj_description(attrelid, 'pg_class') as meaning,
        attname,
        format_type(atttypid, atttypmod) as type,
        col_description(attrelid, attnum) as description
    from unnest(cast(:names as text[])) with ordinality as wanted (name, place)
    join pg_attribute on attrelid = cast(name as regclass)
    where attnum > 0 and not attisdropped
    order by place, attnum
""")


def data_dictionary(connection: sa.Connection, glossary: Glossary) -> str:
    """Markdown that describes the `glossary`'s relations, in its order."""
    lines = [_INTRODUCTION]
    columns = connection.execute(_COLUMNS, {"names": list(glossary.views)})
    for (view, meaning), rows in groupby(columns, lambda row: (row.relation, row.meaning)):
        lines += [f"## {view}", "", meaning, "", "| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{row.attname}` | {row.type} | {row.description} |" for row in rows]
        lines.append("")
    lines += ["## The schema `store`", "", "| Relation | Meaning |", "|---|---|"]
    columns = connection.execute(_COLUMNS, {"names": [f"store.{name}" for name in glossary.store]})
    lines += dict.fromkeys(f"| `{row.relation}` | {row.meaning} |" for row in columns)
    return "\n".join(lines)
