import json

import pytest

from tests.feeds.opta import build, read
from touchline.etl.feed import FeedError

MATCHES = [
    {
        "match_id": 7, "match_date": "2016-01-02", "home_score": 1, "away_score": 1,
        "competition": {"competition_id": 1, "competition_name": "Test League"},
        "season": {"season_name": "2015/2016"},
        "home_team": {"home_team_id": 1, "home_team_name": "Hosts"},
        "away_team": {"away_team_id": 2, "away_team_name": "Guests"},
        "last_updated": "2020-07-29T05:00",
    }
]  # fmt: skip


def event(player, type, location=None, minute=1, period=1, **objects):
    team = {"id": player // 100}
    return objects | {
        "type": {"id": type}, "team": team, "possession_team": team, "play_pattern": {"id": 1},
        "player": {"id": player, "name": f"Player {player}"}, "period": period,
        "timestamp": f"00:{minute:02}:00.000", "location": location or [],
    }  # fmt: skip


def starting_xi(team):
    positions = [1, 2, 3, 5, 6, 9, 11, 17, 19, 21, 23]
    lineup = [
        {"player": {"id": 100 * team + n}, "position": {"id": id}}
        for n, id in enumerate(positions, 1)
    ]
    return event(100 * team, 35, minute=0, tactics={"lineup": lineup}) | {"player": None}


def events_file(*events):
    ends = [event(101, 34, minute=45, period=period) for period in (1, 2)]
    rows = [starting_xi(1), starting_xi(2), *events, *ends]
    return json.dumps(
        [row | {"id": f"id-{n}", "index": n} for n, row in enumerate(rows)][::-1]
    ).encode()


def test_a_match():
    data = events_file(
        event(106, 30, [60, 20], **{"pass": {"end_location": [84, 20]}}),
        event(111, 42, [84, 20]),
        event(111, 43, [84, 20], carry={"end_location": [85, 20]}),
        event(111, 43, [85, 20], carry={"end_location": [108, 40]}),
        event(203, 17, [12, 40]),
        event(111, 16, [108, 40], shot={"outcome": {"id": 97}, "end_location": [120, 40, 1]}),
        event(103, 4, [12, 40], duel={"type": {"id": 10}}),
        event(211, 16, [108, 40], shot={"aerial_won": True, "body_part": {"id": 37}}),
        event(104, 20, [2, 40]),
        event(211, 25),
        event(111, 19, minute=15, period=2, substitution={"replacement": {"id": 112}}),
        event(202, 24, minute=30, period=2, bad_behaviour={"card": {"id": 5}}),
    )
    match = build(data, json.dumps(MATCHES).encode(), name="events/7.json")
    assert match.types == [
        "pass",
        "ball_received",
        "ball_carry",
        "shot",
        "aerial_duel",
        "aerial_duel",
        "headed_shot",
        "ball_touch",
    ]
    assert (match.involvements["x"][0], match.involvements["y"][0]) == (50, 75)
    assert match.event_goals == (1, 1) and match.checks == {"gap"}
    assert [match.minutes_of[id] for id in (101, 111, 112, 202)] == [90, 60, 30, 75]
    assert [match.position_of[id] for id in (101, 102, 103, 106, 108, 112)] == [
        "GK",
        "FB",
        "CD",
        "CM",
        "W",
        "ST",
    ]


@pytest.mark.parametrize(
    "later",
    [
        event(107, 26, minute=23),
        event(107, 19, minute=23, substitution={"replacement": {"id": 112}}),
    ],
)
def test_a_player_who_is_off_for_good_and_yet_returns_or_is_replaced(later):
    data = events_file(event(107, 27, minute=20, player_off={"permanent": True}), later)
    match = build(data, json.dumps(MATCHES).encode(), name="events/7.json")
    assert sum(match.minutes_of.values()) == 22 * 90 - 3 and "minutes" not in match.checks


def test_only_the_file_name_gives_the_match():
    with pytest.raises(FeedError, match="named by its match id"):
        read(events_file(), name="events/renamed.json")
