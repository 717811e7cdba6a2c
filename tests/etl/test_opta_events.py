import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.feeds.opta import build, event, f24


def play(*events):
    return build(f24(*events))


@pytest.mark.parametrize(
    ("given_event", "expected"),
    [
        (event(104, 1, 50, 50, to=(80, 50), q=[1]), "pass"),  # 31.5 m, whatever the label
        (event(104, 1, 50, 50, to=(81, 50)), "long_pass"),
        (event(104, 1, 80, 5, to=(90, 60), q=[2]), "cross"),
        (event(104, 1, 99, 1, to=(90, 50), q=[2, 6]), "corner"),
        (event(104, 1, 70, 5, to=(90, 50), q={2: "0", 5: ""}), "free_kick_pass"),
        (event(104, 1, 50, 0, to=(90, 20), q=[107]), "throw_in"),
        (event(104, 1), "pass"),  # without an end
        (event(104, 2, to=(60, 50)), "pass"),
        (event(104, 3), "take_on"),
        (event(104, 7), "tackle"),
        (event(104, 8), "interception"),
        (event(104, 74), "interception"),
        (event(104, 12), "clearance"),
        (event(101, 41), "clearance"),
        (event(104, 13, 90), "shot"),
        (event(104, 14, 90, q=[15]), "headed_shot"),
        (event(104, 10, q=[94]), "shot_blocked"),
        (event(104, 44), "aerial_duel"),
        (event(104, 49), "ball_recovery"),
        (event(104, 61), "ball_touch"),
        (event(104, 4, ok=0), "foul_committed"),
    ],
)
def test_types(given_event, expected):
    assert play(given_event).types == [expected]


@pytest.mark.parametrize("type", [5, 6, 10, 17, 43, 50, 52, 60, 84, 777])
def test_events_that_are_no_involvement(type):
    assert play(event(104, type)).types == []


@pytest.mark.parametrize(("x", "carried"), [(67.1, False), (67.2, True)])
def test_a_carry_needs_seven_and_a_half_metres(x, carried):
    match = play(event(104, 1, to=(60, 50)), event(109, 13, x, 50))
    assert match.types == ["pass", "ball_received", *["ball_carry"] * carried, "shot"]
    assert match.players == [104, *[109] * (2 + carried)]
    assert list(match.involvements["is_inferred"]) == [False, *[True] * (1 + carried), False]
    assert list(match.involvements["event_seq"]) == [0, 0, *[1] * carried, 1]


def test_nothing_is_inferred_before_an_aerial_duel_whose_winner_goes_last():
    match = play(event(104, 1, to=(60, 50)), event(109, 44, 75, 50), event(205, 44, 25, 50, ok=0))
    assert list(zip(match.types, match.players, match.holders, strict=True)) == [
        ("pass", 104, "own"), ("aerial_duel", 205, "none"), ("aerial_duel", 109, "none"),
    ]  # fmt: skip


def test_nothing_is_inferred_after_a_failed_pass_or_across_half_time():
    match = play(
        event(104, 2, to=(80, 50)),
        event(109, 1, 20, 50, to=(30, 50)),
        event(110, 1, period=2, at="45:00"),
    )
    assert match.types == ["pass"] * 3
    assert match.endings == ["play_on", "period_end", "period_end"]


def test_a_dispossessed_player_received_and_carried_the_ball_first():
    match = play(event(104, 1, to=(60, 50)), event(205, 7, 30, 50), event(109, 50, 70, 50))
    assert match.types == ["pass", "ball_received", "ball_carry", "tackle"]
    assert match.players == [104, 109, 109, 205]
    assert match.holders[-1] == "opponent"


def test_a_block_listed_before_its_shot_follows_it_by_the_link():
    match = play(
        event(205, 10, 5, q={94: None, 233: 3}), event(206, 61, 6), event(109, 15, 90, q={233: 1})
    )
    assert match.types == ["ball_touch", "shot", "shot_blocked"]


def test_the_foul_follows_the_fouled_and_starts_from_his_ball():
    match = play(event(104, 1, to=(60, 40)), event(205, 4, 38, 60, ok=0), event(109, 4, 62, 40))
    assert match.types == ["pass", "ball_received", "fouled", "foul_committed"]
    assert match.holders[-1] == "opponent"
    assert (match.involvements["ball_x"][-1], match.involvements["ball_y"][-1]) == (40, 60)


def test_deleted_events_leave_no_trace_and_late_ones_find_their_place():
    match = play(
        event(109, 13, 61, 50, at="1:10"),
        event(104, 1, to=(60, 50), at="1:05"),
        event(205, 43, q={144: 8}, at="1:06"),
        event(209, 84, q={436: 16}, at="1:07"),
    )
    assert match.types == ["pass", "ball_received", "shot"]
    assert match.goals == (0, 0)


def test_endings():
    match = play(
        event(104, 1, to=(95, 50), ok=0), event(201, 52, 5),
        event(201, 1, 5, to=(20, 0), ok=0),
        event(102, 1, 80, 100, to=(85, 90), q=[107], ok=0),
        event(205, 12, 10),
        event(107, 1, 99, 99, q=[6], ok=0),
        event(201, 1, 5, q=[124], ok=0),
        event(109, 16, 90),
    )  # fmt: skip
    assert match.endings == [
        "keeper_control",
        "ball_out",
        "play_on",
        "play_on",
        "goal_kick",
        "play_on",
        "goal",
    ]


def test_own_goals_and_extra_time_count_and_the_shoot_out_does_not():
    match = play(
        event(105, 16, 3, q=[28]),
        event(109, 16, 90, period=3, at="95:00"),
        event(110, 16, 90, period=4, at="110:00"),
        event(209, 16, 88.5, q=[9], period=5, at="121:00"),
    )
    assert match.goals == (2, 1)
    assert match.types == ["ball_touch", "shot", "shot"]
    assert list(match.involvements["home_lead"]) == [0, -1, 0]


coordinates = st.floats(-2, 102).map(lambda value: round(value, 1))
any_event = st.builds(
    event,
    st.sampled_from([101, 104, 109, 201, 204, 209]),
    st.sampled_from([1, 1, 1, 2, 3, 4, 4, 7, 8, 10, 12, 13, 16, 43, 44, 49, 50, 52, 61]),
    coordinates,
    coordinates,
    to=st.none() | st.tuples(coordinates, coordinates),
    ok=st.sampled_from([0, 1, 1]),
    q=st.lists(st.sampled_from([2, 5, 28, 94, 107, 124]), max_size=1),
    period=st.sampled_from([None, None, None, 1, 2]),
)


@given(st.lists(any_event, max_size=25))
def test_any_events_give_involvements_that_the_models_can_use(events):
    match = play(*events)
    rows = match.involvements
    assert sum(match.goals) == sum(given["type_id"] == 16 for given in events)
    assert all(
        ((rows[name] >= 0) & (rows[name] <= 100)).all() for name in ("x", "y", "ball_x", "ball_y")
    )
    assert (np.diff(rows["period"]) >= 0).all()
    for index, (type, ending) in enumerate(zip(match.types, match.endings, strict=True)):
        if type in ("ball_received", "fouled"):
            assert ending == "play_on"
        if index + 1 == len(match.types) or rows["period"][index + 1] != rows["period"][index]:
            assert ending in ("period_end", "goal", "own_goal")
    assert set(match.players) - {None} <= set(match.minutes_of)
