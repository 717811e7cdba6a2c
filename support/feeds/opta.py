"""Opta files written from scratch. Home players are 101 and up, away players 201 and up."""

import json
from datetime import UTC, datetime

from lxml import etree

from touchline.core.vocabulary import Ending, Possession, Type
from touchline.etl.documents import Document
from touchline.etl.feed import MatchEvents, SeparateSheet
from touchline.etl.loading.recognising import recognise
from touchline.etl.match.building import build_match
from touchline.etl.match.columns import EventColumns
from touchline.etl.providers import PROVIDERS

HOME, AWAY = 1, 2
# Where each of the home side acts. His right is at y of 0.
SPOTS_IN_A_433 = {
    101: (8, 50), 102: (47, 10), 103: (47, 90), 104: (45, 50), 105: (32, 33), 106: (32, 67),
    107: (55, 37), 108: (55, 63), 109: (76, 50), 110: (69, 18), 111: (69, 82),
}  # fmt: skip


def event(player, type, x=50, y=50, *, to=None, ok=1, q=None, at=None, period=None, team=None):
    """`at` is "mm:ss"; without it, an event comes two seconds after the one before."""
    qualifiers = dict.fromkeys(q) if isinstance(q, list) else dict(q or {})
    if to:
        qualifiers |= {140: to[0], 141: to[1]}
    return {
        "player_id": player, "team_id": team or player // 100, "type_id": type, "outcome": ok,
        "x": x, "y": y, "at": at, "period_id": period, "qualifiers": qualifiers,
    }  # fmt: skip


def set_up(team, formation=2, players=14):
    lists = {
        30: [100 * team + number for number in range(1, players + 1)],
        131: [number if number <= 11 else 0 for number in range(1, players + 1)],
        44: [1, 2, 2, 3, 2, 2, 3, 3, 4, 4, 3, 5, 5, 5][:players],
    }
    qualifiers = {id: ", ".join(map(str, items)) for id, items in lists.items()}
    return event(None, 34, 0, 0, q=qualifiers | {130: formation}, at="0:00", period=16, team=team)


def whistle(period, at):
    return event(None, 30, 0, 0, at=at, period=period, team=HOME)


FULL_TIME = [
    whistle(1, "45:00"),
    whistle(2, "90:00"),
    event(None, 37, at="0:00", period=14, team=HOME),
]


def f24(*events, id=1, issued="2020-01-02T10:00:00", start=None, end=FULL_TIME, **game):
    start = [set_up(HOME), set_up(AWAY)] if start is None else start
    root = etree.Element("Games", timestamp=issued)
    game = {
        "id": id, "competition_id": 1, "competition_name": "Test League", "season_id": 2019,
        "season_name": "Season 2019/2020", "game_date": "2020-01-01T15:00:00",
        "home_team_id": HOME, "home_team_name": "Hosts", "away_team_id": AWAY,
        "away_team_name": "Guests",
    } | game  # fmt: skip
    parent = add_element(root, "Game", game)
    period, clock = 1, 60
    for number, given in enumerate([*events, *start, *end], 1):
        attributes = dict(given)
        at, qualifiers = attributes.pop("at"), attributes.pop("qualifiers")
        clock = sum(map(int.__mul__, map(int, at.split(":")), (60, 1))) if at else clock + 2
        period = attributes["period_id"] or period
        place = {"id": 1000 + number, "event_id": number, "period_id": period}
        element = add_element(
            parent, "Event", attributes | place | {"min": clock // 60, "sec": clock % 60}
        )
        for qualifier, value in qualifiers.items():
            add_element(element, "Q", {"id": 1, "qualifier_id": qualifier, "value": value})
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def add_element(parent, tag, attributes):
    return etree.SubElement(
        parent, tag, {k: str(v) for k, v in attributes.items() if v is not None}
    )


def read(data, name="feed", **told):
    format, parts = recognise(Document(name, data, datetime.now(UTC), **told))
    return [content for part in parts for content in format.read(part)]


def build(*files, name="feed"):
    """One match of any provider, interpreted without a database."""
    contents = [content for data in files for content in read(data, name)]
    [match] = [content for content in contents if isinstance(content, MatchEvents)]
    sheet = match.header or next(c.sheet for c in contents if isinstance(c, SeparateSheet))
    score = None if sheet.home.goals is None else (sheet.home.goals, sheet.away.goals)
    events = EventColumns(match.events)
    built = build_match(PROVIDERS[match.provider].interpret, events, sheet, score)
    rows = built.involvements
    built.types = [Type(id).name.lower() for id in rows["type_id"]]
    built.endings = [Ending(id).name.lower() for id in rows["ending_id"]]
    built.holders = [Possession(id).name.lower() for id in rows["holder_id"]]
    built.players = [None if n < 0 else int(built.actor_ids[n]) for n in rows["player"]]
    built.minutes_of = dict(
        zip(map(int, built.player_ids), built.appearances["minutes"], strict=True)
    )
    built.position_of = dict(zip(built.minutes_of, built.appearances["position"], strict=True))
    built.detailed_position_of = dict(
        zip(built.minutes_of, built.appearances["detailed_position"], strict=True)
    )
    built.checks = {finding.check_name for finding in built.findings}
    return built


def as_ma3(f24_file, names=None):
    """The same match as Stats Perform would send it: other ids, and names only on events."""
    game = etree.parse(f24_file).getroot()[0]

    def opaque(id):
        return id and f"x{int(id):x}z"

    def convert(event):
        qualifiers = [
            {"qualifierId": int(q.get("qualifier_id")), "value": q.get("value")} for q in event
        ]
        for qualifier in qualifiers:
            if qualifier["qualifierId"] == 30:
                qualifier["value"] = ", ".join(map(opaque, qualifier["value"].split(", ")))
        numbers = {"id": "id", "eventId": "event_id", "typeId": "type_id", "periodId": "period_id"}
        numbers |= {"timeMin": "min", "timeSec": "sec", "outcome": "outcome"}
        return {new: int(event.get(old)) for new, old in numbers.items()} | {
            "contestantId": opaque(event.get("team_id")),
            "playerId": opaque(event.get("player_id")),
            "playerName": (names or {}).get(event.get("player_id")),
            "x": float(event.get("x")),
            "y": float(event.get("y")),
            "qualifier": qualifiers,
        }

    info = {
        "id": opaque(game.get("id")),
        "date": game.get("game_date")[:10] + "Z",
        "time": "14:00:00Z",
        "competition": {"id": "c", "name": game.get("competition_name")},
        "tournamentCalendar": {"name": game.get("season_name").removeprefix("Season ")},
        "contestant": [
            {
                "id": opaque(game.get(f"{side}_team_id")),
                "name": game.get(f"{side}_team_name") + " FC",
                "position": side,
            }
            for side in ("away", "home")
        ],
    }
    live = {"matchDetails": {"matchStatus": "Played"}, "event": list(map(convert, game))}
    return json.dumps({"matchInfo": info, "liveData": live}, ensure_ascii=False).encode()


def as_bare_ma3(f24_file, scores=None):
    """As `as_ma3`, saved without its matchInfo. `scores` are by "ht" and "total", home first."""
    live = json.loads(as_ma3(f24_file))["liveData"]
    live["matchDetails"]["scores"] = {
        stage: {"home": home, "away": away} for stage, (home, away) in (scores or {}).items()
    }
    return json.dumps(live, indent=1).encode()


def as_ma1(f24_file):
    """The match's MA1, with one player in its line-up."""
    match = json.loads(as_ma3(f24_file))
    player = {
        "playerId": "x65z",
        "firstName": "Ann Mary",
        "lastName": "Ash",
        "shortFirstName": "Ann",
    }
    match["liveData"] = {
        "matchDetails": {"matchStatus": "Played"},
        "lineUp": [{"player": [player]}],
    }
    return json.dumps(match, indent=1).encode()


def as_packed(xml):
    """Any Opta XML, as its JSON form has it."""

    def pack(element):
        if not len(element) and not element.attrib:
            return element.text
        node = {"@attributes": dict(element.attrib)}
        if (element.text or "").strip():
            node["@value"] = element.text
        for tag in dict.fromkeys(child.tag for child in element):
            children = [pack(child) for child in element.findall(tag)]
            node[tag] = children if len(children) > 1 else children[0]
        return node

    root = etree.fromstring(xml)
    return json.dumps({root.tag: pack(root)}, ensure_ascii=False, indent=1).encode()


F1 = b"""<SoccerFeed timestamp="20200103T120000+0000">
  <SoccerDocument competition_id="1" competition_name="Test League" season_id="2019">
    <MatchData uID="g1">
      <MatchInfo MatchDay="4" Period="FullTime"><Date>2020-01-01 15:00:00</Date></MatchInfo>
      <TeamData Side="Home" TeamRef="t1" Score="2"/><TeamData Side="Away" TeamRef="t2" Score="0"/>
    </MatchData>
    <MatchData uID="g2"><MatchInfo Period="PreMatch"/></MatchData>
    <Team uID="t1"><Name>Hosts</Name></Team>
  </SoccerDocument>
</SoccerFeed>"""


# Section 4.4 of the thesis. Players 204 to 209 are away, and 105 and 108 at home.
WORKED_EXAMPLE = [
    event(204, 49, 45.3, 27.8),
    event(204, 1, 54.4, 33.3, to=(65.4, 66.4)),
    event(207, 1, 69.3, 64.4, to=(86.7, 42.5)),
    event(208, 1, 85.5, 42.7, to=(87.5, 37.6)),
    event(209, 15, 87.8, 37.6, q=[82]),
    event(105, 10, 13.3, 56.0, q=[94]),
    event(108, 49, 27.4, 47.7),
    event(108, 1, 27.4, 47.7, to=(27.9, 80.8)),
    event(103, 1, 27.9, 80.8, to=(40, 80), ok=0),
]
