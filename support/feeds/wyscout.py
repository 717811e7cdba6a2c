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


def v3_event(player, primary, *secondary, at=(50, 50), **parts):
    """`parts` are the event's objects, such as shot={...}. `to` is the end of a completed pass."""
    if to := parts.pop("to", None):
        parts["pass"] = {"accurate": True, "endLocation": {"x": to[0], "y": to[1]}}
    return {
        "type": {"primary": primary, "secondary": secondary},
        "location": {"x": at[0], "y": at[1]},
        "team": {"id": player // 100},
        "player": {"id": player, "position": "RCB3" if player % 100 == 4 else "CF"},
    } | parts


def api_file(events):
    """A match with its sheet, teams and players, as the API wraps the events of either version."""
    [player] = json.loads(players_file({104: "DF"}))
    return json.dumps(
        {
            "events": events,
            "match": json.loads(matches_file())[0],
            "teams": {"1": {"team": {"wyId": 1, "name": "Hosts", "gender": "female"}}},
            "players": {"1": [{"player": player}, None]},
        },
        indent=1,
    ).encode()


def v3_file(*events):
    """The events are numbered from 1, two seconds apart. Each half ends at 45 minutes."""
    timed = [
        given | {"matchPeriod": "1H", "matchTimestamp": f"00:00:{2 * number:02}.000"}
        for number, given in enumerate(events, 1)
    ]
    for period, clock in (("1H", "00:45:00.000"), ("2H", "01:30:00.000")):
        whistle = v3_event(101, "game_interruption")
        timed.append(whistle | {"matchPeriod": period, "matchTimestamp": clock})
    return api_file([{"id": n, "matchId": 5} | given for n, given in enumerate(timed, 1)])
