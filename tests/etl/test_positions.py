"""Positions for a feed that gives none, and the codes that users choose them by."""

import pytest

from support.positions import shown_and_hidden
from touchline.core.errors import OptionError
from touchline.core.positions import chosen_positions


def test_with_formations_hidden_the_simulated_sides_are_still_placed(league):
    rows = shown_and_hidden(*league[0].iterdir())
    starts = rows[rows.is_starter]
    assert ((starts.position == "GK") == (starts.inferred_position == "GK")).all()
    assert (starts.position == starts.inferred_position).mean() > 0.75
    on_a_flank = starts[starts.detailed_position.str.match("[LR]")]
    inferred_flanks = on_a_flank.inferred_detailed_position.str[0]
    assert not (
        inferred_flanks == on_a_flank.detailed_position.str[0].map(dict(["LR", "RL"]))
    ).any()


@pytest.mark.parametrize(
    ("wanted", "broad", "detailed"),
    [
        ("cm", ["CM"], []),
        ("CM, W", ["CM", "W"], []),
        ("DM,CM,AM", [], ["DM", "CM", "AM"]),
        (["8", "st"], ["ST"], ["CM"]),
        ("6,LW", [], ["DM", "LW"]),
    ],
)
def test_either_set_of_codes_may_be_used(wanted, broad, detailed):
    assert chosen_positions(wanted)[1:] == (broad, detailed)


@pytest.mark.parametrize("wanted", ["", ",", "W,wing"])
def test_an_unknown_code_is_refused(wanted):
    with pytest.raises(OptionError, match="use GK"):
        chosen_positions(wanted)


def test_top_gives_a_list_for_each_position_asked_for(scouted):
    rows = scouted.top("RW,DM,ST", limit=2)
    assert list(rows.detailed_position) == ["RW", "RW", "DM", "DM", "ST", "ST"]
    assert list(rows["rank"]) == [1, 2] * 3


def test_minutes_by_position_add_up_to_a_players_minutes(rated):
    sums = "select sum(minutes) from {} where minutes > 0 group by player_id order by player_id"
    by_position, whole = (
        rated.column(sums.format(view)) for view in ("player_season_positions", "appearances")
    )
    assert by_position == pytest.approx(whole, rel=1e-5)
