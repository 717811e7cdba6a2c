"""Python and SQL read and write the same numbers."""

from hypothesis import given
from hypothesis import strategies as st

from touchline.core.vocabulary import Type
from touchline.models.markov import encoding
from touchline.models.markov.encoding import Action, Direction, State

STATES = st.fixed_dictionaries(
    {name: st.integers(0, digits.size - 1) for name, digits in encoding.STATE_LAYOUT.items()}
)
STEPS = st.fixed_dictionaries(
    {
        name: st.integers(0, bits.mask)
        for name, bits in (encoding.MOVE_LAYOUT | encoding.ACTOR_LAYOUT).items()
    }
)


def encoded_by_sql(db, word, fields):
    """The number, and what SQL's own decoders make of it."""
    arguments = ", ".join(f"{name} => {value}" for name, value in fields.items())
    decoders = ", ".join(f"store.{word}_{name}(number)" for name in fields)
    [(number, *decoded)] = db.rows(
        f"select number, {decoders} from store.encode_{word}({arguments}) as number"
    )
    assert decoded == list(fields.values())
    return number


def test_the_stored_layout_of_a_state():
    assert encoding.encode_state(State(1, 2, 3, 17, 1)) == 120_301_701


@given(STATES)
def test_a_state_comes_back_from_its_id(rated, fields):
    state_id = encoding.encode_state(State(**fields))
    assert encoding.decode_state(state_id) == State(**fields)
    assert encoded_by_sql(rated, "state", fields) == state_id


@given(STEPS)
def test_python_unpacks_the_step_that_sql_packed(rated, fields):
    move = encoded_by_sql(rated, "move", {name: fields[name] for name in encoding.MOVE_LAYOUT})
    actor = encoded_by_sql(rated, "actor", {name: fields[name] for name in encoding.ACTOR_LAYOUT})
    assert encoding.decode_step(move, actor) == fields


def test_every_action_comes_back_from_its_id(rated):
    kinds = [(type, 0) for type in Type]
    kinds += [(type, way) for type in (Type.PASS, Type.LONG_PASS) for way in Direction]
    actions = [Action(*kind, is_shared) for kind in kinds for is_shared in (False, True)]
    ids = [encoding.encode_action(action) for action in actions]
    assert [encoding.decode_action(id) for id in ids] == actions
    decoders = "store.action_type_id(id), store.action_direction(id), store.is_shared(id)"
    assert rated.rows(f"select {decoders} from unnest(%(ids)s) as id", ids=ids) == actions
