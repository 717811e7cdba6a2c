import pytest

from support.feeds.opta import (
    AWAY,
    FULL_TIME,
    HOME,
    SPOTS_IN_A_433,
    build,
    event,
    f24,
    set_up,
    whistle,
)
from touchline.etl.match.formations import FORMATIONS

ADDED_TIME = [whistle(1, "48:00"), whistle(2, "94:00"), FULL_TIME[-1]]


def change(off, on, at, period=2, **qualifiers):
    q = {int(id[1:]): value for id, value in qualifiers.items()}
    return event(on, 19, at=at, period=period, q=q), event(off, 18, at=at, period=period)


def reshape(team, players, formation, at):
    q = {30: ", ".join(map(str, players)), 131: ", ".join(map(str, range(1, 12))), 130: formation}
    return event(None, 40, q=q, at=at, period=2, team=team)


@pytest.mark.parametrize(
    "later",
    [[event(107, 21, at="23:00")], change(107, 112, "23:00", 1), [event(112, 19, at="23:00")]],
)
def test_a_player_retires_and_then_returns_or_is_replaced(later):
    match = build(f24(event(107, 20, at="20:00", period=1), *later))
    assert sum(minutes for id, minutes in match.minutes_of.items() if id < 200) == 987
    assert "minutes" not in match.checks


def test_minutes_follow_real_periods_substitutions_and_cards():
    match = build(
        f24(
            *change(102, 112, "45:00"),  # at half-time
            *change(112, 113, "80:00"),  # the substitute goes off too
            *change(202, 212, "46:30", period=1),
            event(104, 17, q=[33], at="60:00", period=2),
            event(102, 17, q=[33], at="70:00"),  # already off
            event(None, 17, q=[33, 283], team=HOME, at="71:00"),  # the coach
            event(204, 17, q=[32], at="0:00", period=10),  # in the tunnel
            event(205, 17, q=[31], at="50:00", period=2),
            event(206, 65, q=[33], at="51:00"),  # a review, not a card
            event(207, 20, at="90:00"),
            event(208, 17, q=[33], at="93:12", period=1),  # after the whistle
            end=ADDED_TIME,
        )
    )
    expected = {101: 97, 102: 48, 112: 35, 113: 14, 104: 63, 202: 46.5, 212: 50.5}
    expected |= {204: 48, 205: 97, 206: 97, 207: 93, 208: 48}
    assert {id: match.minutes_of[id] for id in expected} == expected
    assert 114 not in match.minutes_of
    assert sum(match.appearances["is_starter"]) == 22
    assert not match.checks & {"minutes", "starters"}


def test_extra_time_counts_and_the_shoot_out_does_not():
    end = [*FULL_TIME, whistle(3, "106:00"), whistle(4, "122:00"), whistle(5, "131:00")]
    match = build(f24(*change(109, 112, "105:00", period=4), end=end))
    assert [match.minutes_of[id] for id in (101, 109, 112)] == [123, 106, 17]


def test_positions_come_from_the_slot_held_longest():
    swapped = [101, 102, 103, 104, 105, 106, 107, 108, 111, 110, 109]
    match = build(
        f24(
            *change(107, 112, "50:00"),
            *change(104, 113, "50:30", q145=2),
            reshape(HOME, swapped, 4, "85:00"),
        )
    )
    assert [match.position_of[200 + slot] for slot in range(1, 12)] == [
        "GK",
        "FB",
        "FB",
        "CM",
        "CD",
        "CD",
        "W",
        "CM",
        "ST",
        "ST",
        "W",
    ]
    assert [match.position_of[id] for id in (109, 112, 113)] == ["ST", "W", "FB"]

    early = build(f24(reshape(HOME, swapped, 4, "45:00"), end=ADDED_TIME))
    assert (early.position_of[109], early.position_of[111]) == ("W", "ST")


def test_a_formation_change_brings_nobody_on_and_may_be_under_the_wrong_team():
    match = build(
        f24(reshape(HOME, range(201, 212), 13, "46:00"), reshape(HOME, [112], 2, "50:00"))
    )
    assert list(match.minutes_of.values()) == [90] * 22
    assert sum(match.appearances["is_home"]) == 11


def test_an_unknown_formation_is_counted_and_leaves_positions_to_location(db, tmp_path):
    events = [event(player, 61, *spot) for player, spot in SPOTS_IN_A_433.items()] * 20
    (tmp_path / "f24").write_bytes(f24(*events, start=[set_up(HOME, formation=99), set_up(AWAY)]))
    db.ingest(tmp_path)
    found = dict(db.rows("select right(player, 3), detailed_position from appearances"))
    assert [found[id] for id in ("101", "102", "105", "109", "111")] == [
        "GK",
        "RB",
        "CD",
        "ST",
        "LW",
    ]
    assert db.column("select detail from findings where check_name = 'unknown_id'") == [
        "formation 99"
    ]


def test_without_a_line_up_those_who_played_and_never_came_on_started():
    match = build(f24(event(104, 1), *change(104, 112, "60:00"), event(112, 1), start=[]))
    assert match.minutes_of == {104: 60, 112: 30}
    assert "starters" in match.checks


@pytest.mark.parametrize("formation", FORMATIONS)
def test_every_formation_has_eleven_slots_and_one_keeper(formation):
    positions = FORMATIONS[formation]
    assert len(positions) == 11 and positions.count("GK") == 1
    assert positions.count("CD") in (2, 3) and positions.count("ST") in (1, 2)
