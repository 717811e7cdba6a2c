"""Summing by player, and the definitions that look at more than one action."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.test_trained import actions
from touchline.core.vocabulary import Restart, Trait
from touchline.models.stats.play import Play
from touchline.models.stats.tally import Tally


def play_of(rows):
    return Play(rows, np.zeros(len(rows)), np.zeros(len(rows)), None, None)


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 3), st.integers(0, 2)), min_size=1),
    st.integers(0, 30),
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=6, max_size=6),
)
def test_sums_by_going_through_the_actions_one_at_a_time(rows, in_first_match, spells):
    is_home, player, worth = map(np.array, zip(*rows, strict=True))
    match_id, seq = 1 + (np.arange(len(rows)) >= in_first_match), np.arange(len(rows))
    play = play_of(actions(len(rows), match_id=match_id, is_home=is_home, player_record_id=player))
    matches, who = np.repeat([1, 2], 3), np.tile([1, 2, 3], 2)
    by = Tally(play, matches, who, who < 3, *np.transpose(spells))
    for row, (first, last) in enumerate(spells):
        in_match = match_id == matches[row]
        is_on, is_his_side = in_match & (first <= seq) & (seq <= last), is_home == (who[row] < 3)
        assert by.own(worth)[row] == worth[in_match & (player == who[row])].sum()
        assert by.side(worth)[row] == worth[is_on & is_his_side].sum()
        assert by.opponents(worth)[row] == worth[is_on & ~is_his_side].sum()


@pytest.mark.parametrize(
    ("passes", "others", "expected"),
    [
        ([(45, 54), (54, 60)], {}, [True, False]),  # ten yards is 8.7 of x
        ([(30, 60)], {}, [False]),
        ([(50, 70), (70, 50), (50, 72)], {}, [True, False, False]),  # the ball has been there
        ([(50, 70), (50, 72)], {"possession_id": [1, 2]}, [True, True]),
        ([(82, 85)], {"traits": Trait.ENDS_IN_BOX}, [True]),
        ([(50, 90)], {"restart_id": Restart.FREE_KICK}, [False]),
        ([(50, 90)], {"is_successful": False}, [False]),
    ],
)
def test_progressive_passes(passes, others, expected):
    x, end_x = np.transpose(passes).astype(float)
    rows = actions(len(x), **{"x": x, "end_x": end_x, "is_successful": True} | others)
    assert play_of(rows).is_progressive_pass.tolist() == expected
