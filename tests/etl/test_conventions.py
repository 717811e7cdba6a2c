"""The same thing on the pitch gives the same involvements in every feed."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.feeds import opta, statsbomb, wyscout
from support.feeds.opta import build
from tests.etl.test_opta_events import any_event
from touchline.core.vocabulary import KeeperAction, Result, ShotOutcome, Type
from touchline.models.markov.impacts import contribution

o, w, v3 = opta.event, wyscout.event, wyscout.v3_event
WON, NEUTRAL, LOST, ACCURATE = 703, 702, 701, 1801


def s(player, type, location=None, name=None, /, **detail):
    """A StatsBomb event whose own object is `name`. A bare number in it is an id."""
    detail = {key: {"id": v} if v.__class__ is int else v for key, v in detail.items()}
    return statsbomb.event(player, type, location, **({name: detail} if name else {}))


FEEDS = {
    "opta": lambda events: build(opta.f24(*events)),
    "statsbomb": lambda events: build(
        statsbomb.events_file(*events), json.dumps(statsbomb.MATCHES).encode(), name="7"
    ),
    "wyscout": lambda events: build(wyscout.events_file(*events), wyscout.matches_file()),
    "v3": lambda events: build(wyscout.v3_file(*events)),
}
SCENES = {
    "109 take_on, 204 tackle failed": {
        "opta": [o(204, 83, 30, ok=0), o(109, 3, 70)],
        "statsbomb": [s(204, 39, [36, 40]), s(109, 14, [84, 40], "dribble", outcome=8)],
        "wyscout": [w(204, 12, (30, 50), tags=[504, LOST]), w(109, 11, (70, 50), tags=[503, WON])],
        "v3": [
            v3(204, "duel", "defensive_duel", at=(30, 50), groundDuel={"relatedDuelId": 2}),
            v3(109, "duel", "offensive_duel", at=(70, 50),
               groundDuel={"duelType": "dribble", "progressedWithBall": True}),
        ],
    },
    # He took the ball off his man, though the opponents picked it up.
    "204 tackle": {
        "opta": [o(204, 7, ok=0)],
        "statsbomb": [s(204, 4, [60, 40], "duel", type=11, outcome=13)],
    },
    "204 interception failed, 109 ball_recovery": {
        "opta": [o(204, 8), o(109, 49)],
        "statsbomb": [s(204, 6, [60, 40]), s(109, 2, [60, 40])],
        "wyscout": [w(204, 72, tags=[1401]), w(109, 13, tags=[WON])],
        "v3": [v3(204, "interception"), v3(109, "duel", "loose_ball_duel", "recovery")],
    },
    "109 pass failed, 204 ball_recovery, 204 pass": {
        "opta": [o(109, 1, ok=0), o(204, 49), o(204, 1)],
        "statsbomb": [
            s(109, 30, [60, 40], "pass", outcome=9),
            s(204, 30, [60, 40], "pass", type=66),
        ],
        "wyscout": [w(109, 85), w(204, 85, tags=[ACCURATE])],
        "v3": [v3(109, "pass"), v3(204, "pass", to=(60, 50))],
    },
    # A teammate was in the way.
    "109 shot failed": {
        "opta": [o(109, 15, 90, q=[82]), o(110, 10, 95, q=[94])],
        "statsbomb": [s(109, 16, [108, 40], "shot", outcome=96), s(110, 6, [114, 40])],
        "wyscout": [w(109, 100, (90, 50), tags=[2101]), w(110, 72, (95, 50), tags=[1401])],
    },
    # A defender turns the ball into his own net.
    "204 ball_touch failed": {
        "opta": [o(204, 10, 3, q=[94]), o(204, 16, 3, q=[28])],
        "statsbomb": [s(204, 6, [3, 40]), s(204, 20, [3, 40])],
        "wyscout": [w(204, 72, (3, 50), tags=[102, 1401])],
        "v3": [v3(204, "own_goal", at=(3, 50))],
    },
    "107 pass, 109 ball_received, 109 shot failed": {
        "opta": [o(107, 1, 70, to=(75, 50), ok=0), o(204, 61, 25), o(109, 13, 85)],
        "statsbomb": [
            s(107, 30, [84, 40], "pass", end_location=[102, 40]),
            s(204, 6, [30, 40], "block", deflection=True),
            s(109, 42, [102, 40]),
            s(109, 16, [102, 40], "shot", outcome=98),
        ],
        "wyscout": [w(107, 85, (70, 50), (75, 50)), w(204, 72, (25, 50)), w(109, 100, (85, 50))],
    },
    "109 ball_recovery, 109 headed_shot failed": {
        "opta": [o(109, 49, 80), o(109, 13, 92, q=[15])],
        "statsbomb": [
            s(109, 2, [96, 40]),
            s(109, 43, [96, 40], "carry", end_location=[110, 40]),
            s(109, 16, [110, 40], "shot", outcome=98, body_part=37),
        ],
        "wyscout": [w(109, 13, (80, 50), tags=[WON]), w(109, 100, (92, 50), tags=[403])],
    },
    # Fair play, and duels that nobody won.
    "": {
        "opta": [o(109, 12, q=[238])],
        "statsbomb": [s(109, 30, [60, 40], "pass", outcome=74, type=66)],
        "wyscout": [
            w(109, 85, tags=[1001, 1401]),
            w(109, 10, tags=[NEUTRAL]),
            w(204, 12, tags=[NEUTRAL, 1601]),
        ],
        "v3": [v3(109, "fairplay"), v3(204, "duel", "aerial_duel", aerialDuel={})],
    },
}  # fmt: skip


def in_words(match):
    rows = zip(match.players, match.types, match.involvements["is_successful"], strict=True)
    return ", ".join(f"{player} {type}{'' if ok else ' failed'}" for player, type, ok in rows)


@pytest.mark.parametrize(("scene", "feed"), [(s, feed) for s in SCENES for feed in SCENES[s]])
def test_a_scene_reads_alike(scene, feed):
    assert in_words(FEEDS[feed](SCENES[scene][feed])) == scene


def test_a_lost_interception_earns_less_than_a_won_one_and_being_beaten_costs():
    def weight(type, result):
        return contribution(type, result).swing_weight

    won, lost = (weight(Type.INTERCEPTION, result) for result in (Result.SUCCEEDED, Result.FAILED))
    assert won > lost > 0 > weight(Type.TACKLE, Result.FAILED)


def test_a_beaten_defender_does_not_hide_who_received_the_pass():
    match = FEEDS["opta"]([o(107, 1, to=(60, 50)), o(204, 83, 40, ok=0), o(109, 13, 75)])
    assert in_words(match) == (
        "107 pass, 109 ball_received, 109 ball_carry, 204 tackle failed, 109 shot failed"
    )


SAVED_SHOTS = {
    "opta": [
        o(107, 1, 70, to=(88, 50)),
        o(109, 15, 88, q={55: 1, 102: 53.2, 103: 31.7}),
        o(201, 10, 2),
    ],
    "statsbomb": [
        s(107, 30, [84, 40], "pass", end_location=[106, 40]),
        s(109, 16, [106, 40], "shot", outcome=100, end_location=[116.5, 38, 2.22],
          key_pass_id="id-2"),
        s(201, 23, [3, 40], "goalkeeper", type=33),
    ],
    "wyscout": [
        w(107, 85, (70, 50), (88, 50), [ACCURATE]),
        w(109, 100, (88, 50), tags=[1208]),
        w(201, 91),
    ],
    "v3": [
        v3(107, "pass", at=(70, 50), to=(88, 50)),
        v3(109, "shot", at=(88, 50), shot={"goalZone": "gtl"}),
        v3(201, "shot_against", "save"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("feed", SAVED_SHOTS)
def test_a_shot_to_the_top_left_has_its_place_its_assist_and_its_save(feed):
    match = FEEDS[feed](SAVED_SHOTS[feed])
    shots, saves = match.shots, match.keeper_actions
    assert match.actor_ids[match.involvements["receiver"][0]] == "109"
    assert (list(shots["outcome_id"]), list(shots["assist_seq"])) == ([ShotOutcome.SAVED], [1])
    assert (shots["goal_y"][0], shots["goal_z"][0]) == pytest.approx((2.44, 2.03), abs=0.02)
    assert list(saves["action_id"]) == [KeeperAction.SAVE]
    assert list(saves["shot_seq"]) == list(shots["seq"])


def test_claims_punches_and_sweeps():
    keeper = FEEDS["opta"](
        [o(201, 11, 3), o(201, 53, 0, 0), o(201, 41, 5), o(201, 59, 20)]
    ).keeper_actions
    assert [KeeperAction(id).name for id in keeper["action_id"]] == [
        "CLAIM",
        "CLAIM",
        "PUNCH",
        "SWEEP",
    ]
    assert list(keeper["is_successful"]) == [True, False, True, True]
    assert list(np.isnan(keeper["x"])) == [False, True, False, False]


def test_a_card_for_dissent_is_tied_to_no_foul():
    match = FEEDS["opta"]([o(204, 4, ok=0), o(204, 17, q=[31, 184])])
    assert [card["seq"] for card in match.cards] == [None]


def test_a_possession_outlasts_a_clearance_and_a_restart_but_not_a_goal():
    match = FEEDS["opta"]([
        o(107, 1, ok=0, at="1:00"), o(204, 12, at="1:03"),
        o(107, 1, q=[6], at="1:40", ok=0), o(201, 52, at="1:42"),
        o(201, 1, at="1:50", ok=0), o(109, 16, at="1:55"),
        o(109, 1, at="3:00"),
    ])  # fmt: skip
    assert list(match.involvements["possession_id"]) == [1, 1, 1, 2, 3, 4]
    assert list(match.possessions["seconds"]) == [3, 15, 0, 0]


@given(st.lists(any_event, max_size=25))
def test_a_whole_matchs_player_has_every_second_of_its_possessions(events):
    match = FEEDS["opta"](events)
    own, theirs = (match.appearances[f"minutes_{s}_possession"] for s in ("in", "out_of"))
    is_homes, seconds = match.possessions["is_home"], match.possessions["seconds"]
    assert list(np.unique(match.involvements["possession_id"])) == list(range(1, len(seconds) + 1))
    if set(match.involvements["period"]) == {1}:  # the others' clocks lie outside their periods
        assert 60 * own[0] == pytest.approx(seconds[is_homes].sum())
        assert 60 * theirs[0] == pytest.approx(seconds[~is_homes].sum())


@pytest.mark.parametrize(
    ("odd", "cause"),
    [
        (o(105, 49, at="32767:00"), "at an impossible time"),
        (o(105, 49, 4150), "whose x is far off the pitch"),
        (o(105, 49, "nan"), "without a location"),
        (o(105, 49, ""), "without a location"),
        (o(305, 49), "by neither the home nor the away team"),
    ],
)
def test_an_odd_event_is_left_out_with_a_note_and_many_are_damage(odd, cause):
    def findings(match):
        return [finding for finding in match.findings if finding.check_name == "odd_event"]

    match = FEEDS["opta"]([odd, o(109, 13, 90, at="2:00"), o(201, 10, 2)])
    assert in_words(match) == "109 shot failed"
    assert (list(match.involvements["event_seq"]), list(match.keeper_actions["event_seq"])) == (
        [1],
        [2],
    )
    [note] = findings(match)
    assert (note.severity, note.is_damage) == ("note", False) and cause in note.detail
    many = FEEDS["opta"]([odd | {"y": y} for y in range(6)])
    assert findings(many)[0].is_damage
