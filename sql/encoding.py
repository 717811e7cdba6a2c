"""SQL's side of the numbers that Python names: ids in .sql files, and functions that pack them.

Nothing here spells out a digit or a bit. The layouts are in `models/markov/encoding.py`.
"""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from importlib.resources.abc import Traversable

from touchline.core.vocabulary import Ending, Possession, Restart, Result, Type
from touchline.models.markov.encoding import (
    ACTOR_LAYOUT,
    DIRECTION_UNIT,
    MOVE_LAYOUT,
    SHARED_UNIT,
    STATE_LAYOUT,
    Absorbing,
    Bits,
    Direction,
    MatchStatus,
    StateTeam,
)
from touchline.sql.stat_columns import FRAGMENTS

_ENUMS = (Type, Restart, Ending, Possession, Result, Absorbing, StateTeam, MatchStatus, Direction)
_IDS = {f"{enum.__name__}.{word.name}": str(word.value) for enum in _ENUMS for word in enum}


def read_sql(file: Traversable) -> str:
    """The file's text, with the id in place of each name such as ${Type.PASS}.

    A list of statistics, such as ${player.names}, is written out too.
    """
    texts = _IDS | FRAGMENTS
    return re.sub(r"\$\{([\w.]+)\}", lambda name: texts[name[1]], file.read_text("utf-8"))


def name_function(words: type[IntEnum]) -> str:
    """The statement that makes a function such as store.type_name(1), which gives 'pass'."""
    names = ", ".join(f"'{word.name.lower()}'" for word in words)
    body = f"(array[{names}])[id + {1 - min(words)}]"
    return _function(f"{words.__name__.lower()}_name(id integer)", "text", body)


def packing_functions() -> Iterator[str]:
    """The statements that make SQL's encoders and decoders. PostgreSQL inlines every call."""
    yield from _state_functions()
    yield from _action_functions()
    yield from _bit_functions("move", MOVE_LAYOUT)
    yield from _bit_functions("actor", ACTOR_LAYOUT)


def _state_functions() -> Iterator[str]:
    """store.encode_state(team => 1, ...), and a decoder such as store.state_zone(state_id)."""
    parameters = ", ".join(f"{name} integer" for name in STATE_LAYOUT)
    total = " + ".join(f"{name} * {digits.unit}" for name, digits in STATE_LAYOUT.items())
    yield _function(f"encode_state({parameters})", "integer", total)
    for name, digits in STATE_LAYOUT.items():
        value = f"state_id / {digits.unit} % {digits.size}"
        yield _function(f"state_{name}(state_id integer)", "integer", value)
    yield _function("is_absorbing(state_id integer)", "boolean", f"state_id <= {max(Absorbing):d}")


def _action_functions() -> Iterator[str]:
    total = f"type_id + direction * {DIRECTION_UNIT}"
    yield _function("encode_action(type_id integer, direction integer)", "integer", total)
    yield _function("shared(id integer)", "integer", f"id + {SHARED_UNIT}")
    yield _function("unshared(id integer)", "integer", f"id % {SHARED_UNIT}")
    yield _function("is_shared(id integer)", "boolean", f"id >= {SHARED_UNIT}")
    own = "store.unshared(id)"
    yield _function("action_type_id(id integer)", "integer", f"{own} % {DIRECTION_UNIT}")
    yield _function("action_direction(id integer)", "integer", f"{own} / {DIRECTION_UNIT}")


def _bit_functions(word: str, layout: Mapping[str, Bits]) -> Iterator[str]:
    """store.encode_actor(seq => 1, ...), and a decoder such as store.actor_seq(actor)."""
    parameters = ", ".join(f"{name} integer" for name in layout)
    total = " | ".join(
        f"(cast({name} as bigint) << {bits.lowest})" for name, bits in layout.items()
    )
    yield _function(f"encode_{word}({parameters})", "bigint", total)
    for name, bits in layout.items():
        value = f"cast(({word} >> {bits.lowest}) & {bits.mask} as integer)"
        yield _function(f"{word}_{name}({word} bigint)", "integer", value)


def _function(signature: str, returns: str, body: str) -> str:
    return (
        f"create or replace function store.{signature} returns {returns} "
        f"immutable parallel safe return {body}"
    )
