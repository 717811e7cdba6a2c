"""An Opta match as WhoScored would have it."""

import json

from lxml import etree

PAGE = """<!DOCTYPE html>
<html><head><title>Hosts 1-0 Guests - Copa Teste 2019/2020 Ao vivo</title></head><body>
{breadcrumb}
<script>var args = {{ matchId:{match_id},
matchCentreData: {data},
matchCentreEventTypeJson: {{"goal": 1}} }};</script></body></html>
"""
BREADCRUMB = """<div id="breadcrumb-nav"><span>Inglaterra</span>
<a href="/Regions/252/Tournaments/2/Seasons/1/x"> Premier League - 2019/2020 </a></div>"""


def match_centre(f24, **changes):
    """The matchCentreData of an F24. A player's rating is the last two digits of his id, over 2."""
    game = etree.fromstring(f24)[0]

    def convert(event):
        given = {
            "id": float(event.get("id")),
            "eventId": int(event.get("event_id")),
            "minute": int(event.get("min")),
            "second": int(event.get("sec")),
            "teamId": int(event.get("team_id")),
            "x": float(event.get("x")),
            "y": float(event.get("y")),
            "period": {"value": int(event.get("period_id"))},
            "type": {"value": int(event.get("type_id")), "displayName": "Misleading"},
            "outcomeType": {"value": int(event.get("outcome"))},
            "qualifiers": [
                {"type": {"value": int(q.get("qualifier_id"))}, "value": q.get("value")}
                for q in event
            ],
        }
        return given | ({"playerId": int(id)} if (id := event.get("player_id")) else {})

    def team(side):
        id = game.get(f"{side}_team_id")
        listed = game.find(f"Event[@team_id='{id}']/Q[@qualifier_id='30']").get("value")
        players = [
            {"playerId": n, "name": f"Zoë {n}", "stats": {"ratings": {"90": n % 100 / 2, "9": 6}}}
            for n in map(int, listed.split(", "))
        ]
        return {"teamId": int(id), "name": game.get(f"{side}_team_name"), "players": players}

    return {
        "playerIdNameDictionary": {},
        "startTime": game.get("game_date"),
        "elapsed": "FT",
        "score": f"{game.get('home_score', '')} : {game.get('away_score', '')}",
        "home": team("home"),
        "away": team("away"),
        "events": [convert(event) for event in game if event.get("type_id") != "37"],
    } | changes


def as_json(f24, **changes):
    return json.dumps(match_centre(f24, **changes), ensure_ascii=False, indent=1).encode()


def as_page(f24, match_id=1234567, breadcrumb=BREADCRUMB, **changes):
    data = json.dumps(match_centre(f24, **changes), ensure_ascii=False)
    return PAGE.format(match_id=match_id, breadcrumb=breadcrumb, data=data).encode()
