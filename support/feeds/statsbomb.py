"""StatsBomb's files, written from scratch."""

import json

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
