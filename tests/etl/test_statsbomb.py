import json

import pytest

from support.feeds.opta import build, read
from support.feeds.statsbomb import MATCHES, event, events_file
from touchline.etl.feed import FeedError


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
