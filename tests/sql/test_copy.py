import numpy as np
import pytest
import sqlalchemy as sa
from hypothesis import example, given
from hypothesis import strategies as st
from sqlalchemy.dialects.postgresql import JSONB

from touchline.sql.copy import copy_columns

TABLE = sa.Table(
    "copied",
    sa.MetaData(),
    sa.Column("seq", sa.Integer, nullable=False),
    sa.Column("small", sa.SmallInteger),
    sa.Column("text", sa.Text),
    sa.Column("number", sa.Double),
    sa.Column("object", JSONB, nullable=False),
    sa.Column("flag", sa.Boolean, nullable=False),
)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
any_row = st.tuples(
    st.none() | st.integers(-(2**15), 2**15 - 1),
    st.none() | texts,
    st.none() | st.floats(allow_nan=False),
    st.dictionaries(texts, st.none() | texts, max_size=3),
)


@pytest.fixture(scope="module")
def engine(new_database):
    engine = new_database().engine
    TABLE.create(engine)
    return engine


@given(rows=st.lists(any_row, min_size=1))
@example(rows=[(1, "", 0.0, {})] * 500 + [(None, "é" * 100_000, None, {"long": "x" * 100_000})])
def test_any_rows_come_back_as_they_went(engine, rows):
    small, text, number, objects = zip(*rows, strict=True)
    columns = {"small": np.array(small, float), "number": np.array(number, float), "text": text}
    with engine.connect() as connection:
        copy_columns(
            connection, TABLE, columns | {"seq": range(len(rows)), "object": objects, "flag": True}
        )
        stored = connection.execute(TABLE.select().order_by("seq")).all()
        connection.rollback()
    assert stored == [(seq, *row, True) for seq, row in enumerate(rows)]
