"""Wyscout files written from scratch. Home players are 101 and up, away players 201 and up."""

import json


def event(
    player, sub_type, start=(50, 50), end=(60, 50), tags=(), *, at=None, period="1H", team=None
):
    return {
        "eventId": 6 if sub_type == "" else sub_type // 10,
        "subEventId": sub_type,
        "playerId": player,
        "teamId": team or player // 100,
        "matchPeriod": period,
        "eventSec": at,
        "positions": [{"x": x, "y": y} for x, y in (start, end)],
        "tags": [{"id": tag} for tag in tags],
    }


def events_file(*events, match_id=5):
    """Each half ends at 45 minutes."""
    ends = [event(0, 51, at=2700, period=period, team=1) for period in ("1H", "2H")]
    rows = [
        given | {"id": number, "matchId": match_id, "eventSec": given["eventSec"] or 2.0 * number}
        for number, given in enumerate([*events, *ends], 1)
    ]
    return json.dumps(
        sorted(rows, key=lambda row: (row["matchPeriod"][0].isalpha(), row["matchPeriod"]))
    ).encode()


def matches_file(score=(0, 0), substitutions="null", match_id=5, **home):
    teams = {
        str(team): {
            "teamId": team,
            "side": side,
            "score": goals,
            "scoreET": 0,
            "formation": {
                "lineup": [{"playerId": 100 * team + n, "redCards": "0"} for n in range(1, 12)],
                "bench": [],
                "substitutions": substitutions if team == 1 else "null",
            },
        }
        | (home if team == 1 else {})
        for team, side, goals in ((2, "away", score[1]), (1, "home", score[0]))
    }
    match = {
        "wyId": match_id, "competitionId": 364, "seasonId": 181150, "status": "Played",
        "dateutc": "2018-01-01 15:00:00", "label": "Hosts - Guests, 0 - 0", "teamsData": teams,
    }  # fmt: skip
    return json.dumps([match]).encode()


def players_file(roles):
    players = [
        {
            "wyId": id,
            "shortName": f"P. Num\\u00e9ro{id}",
            "role": {"code2": role},
            "height": 0,
            "foot": "null",
        }
        for id, role in roles.items()
    ]
    return json.dumps(players).encode()
