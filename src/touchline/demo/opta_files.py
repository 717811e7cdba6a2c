"""A simulated league, written as F24, F7 and F40 files."""

from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from lxml import etree

from touchline.demo.league import COMPETITION, COMPETITION_ID, Club, Fixture
from touchline.demo.record import ROLES, MatchRecord
from touchline.etl.syntax.xml_syntax import Element

_LONDON = ZoneInfo("Europe/London")
_COMPETITION = {"competition_id": COMPETITION_ID, "competition_name": COMPETITION}
_ISSUED_AFTER = timedelta(hours=3)


def write_f24(record: MatchRecord, folder: Path) -> None:
    """Write the match's events, under the file name that Opta would give them."""
    fixture = record.fixture
    games = _add(None, "Games", timestamp=_local(fixture.kickoff_at + _ISSUED_AFTER))
    game = _add(
        games,
        "Game",
        id=fixture.id,
        game_date=_local(fixture.kickoff_at),
        matchday=fixture.matchday,
        **_COMPETITION,
        **_season(fixture),
    )
    for name, side in (("home", record.home), ("away", record.away)):
        game.set(f"{name}_team_id", str(side.club.id))
        game.set(f"{name}_team_name", side.club.name)
    for number, event in enumerate(record.events, 1):
        half_time = 900 * (event.period == 2)
        time = _local(fixture.kickoff_at + timedelta(seconds=event.clock + half_time))
        element = _add(
            game,
            "Event",
            id=fixture.id * 10_000 + number,
            event_id=event.counter,
            type_id=int(event.type),
            period_id=event.period,
            min=event.clock // 60,
            sec=event.clock % 60,
            player_id=event.player and event.player.id,
            team_id=event.club.id,
            outcome=event.outcome,
            x=f"{event.x:.1f}",
            y=f"{event.y:.1f}",
            timestamp=f"{time}.0",
            last_modified=time,
        )
        for place, (qualifier, value) in enumerate(event.qualifiers.items()):
            _add(element, "Q", id=number * 100 + place, qualifier_id=qualifier, value=value)
    _save(games, folder / f"f24-{COMPETITION_ID}-{fixture.season}-{fixture.id}-eventdetails.xml")


def write_f7(record: MatchRecord, folder: Path) -> None:
    """Write the match's result and line-ups."""
    fixture = record.fixture
    feed = _add(None, "SoccerFeed", TimeStamp=_compact(fixture.kickoff_at + _ISSUED_AFTER))
    document = _add(feed, "SoccerDocument", Type="Result", uID=f"f{fixture.id}")
    competition = _add(document, "Competition", uID=f"c{COMPETITION_ID}")
    _add(competition, "Name", COMPETITION)
    _add_stats(competition, **_season(fixture), matchday=fixture.matchday)
    data = _add(document, "MatchData")
    info = _add(data, "MatchInfo", MatchType="Regular", Period="FullTime")
    _add(info, "Date", _compact(fixture.kickoff_at))
    for name, side in (("Home", record.home), ("Away", record.away)):
        result = _add(
            data, "TeamData", Side=name, TeamRef=f"t{side.club.id}", Score=side.goals, Formation=433
        )
        line_up = _add(result, "PlayerLineUp")
        team = _add(document, "Team", uID=f"t{side.club.id}")
        _add(team, "Name", side.club.name)
        for slot, player in [*side.starters.items(), *((0, player) for player in side.bench)]:
            role = ROLES[player.position][1].replace("Forward", "Striker") if slot else "Substitute"
            _add(
                line_up,
                "MatchPlayer",
                PlayerRef=f"p{player.id}",
                Position=role,
                ShirtNumber=player.shirt_number,
                Status="Start" if slot else "Sub",
                Formation_Place=slot,
            )
            person = _add(_add(team, "Player", Position=role, uID=f"p{player.id}"), "PersonName")
            _add(person, "First", player.first_name)
            _add(person, "Last", player.last_name)
    _save(feed, folder / f"srml-{COMPETITION_ID}-{fixture.season}-f{fixture.id}-matchresults.xml")


def write_f40(clubs: list[Club], fixture: Fixture, folder: Path) -> None:
    """Write the clubs' squads, as of the season's first `fixture`."""
    feed = _add(None, "SoccerFeed", timestamp=_compact(fixture.kickoff_at))
    document = _add(
        feed, "SoccerDocument", Type="SQUADS Latest", **_COMPETITION, **_season(fixture)
    )
    for club in clubs:
        team = _add(document, "Team", uID=f"t{club.id}")
        _add(team, "Name", club.name)
        for player in club.squad:
            element = _add(team, "Player", uID=f"p{player.id}")
            _add(element, "Name", player.name)
            _add(element, "Position", ROLES[player.position][1])
            _add_stats(
                element,
                first_name=player.first_name,
                last_name=player.last_name,
                birth_date=player.born,
                jersey_num=player.shirt_number,
                **player.physique,
            )
    _save(feed, folder / f"srml-{COMPETITION_ID}-{fixture.season}-squads.xml")


def _season(fixture: Fixture) -> dict[str, object]:
    year = fixture.season
    return {"season_id": year, "season_name": f"Season {year}/{year + 1}"}


def _add(parent: Element | None, tag: str, text: object = None, /, **attributes: object) -> Element:
    given = {name: str(value) for name, value in attributes.items() if value is not None}
    element = etree.Element(tag, given) if parent is None else etree.SubElement(parent, tag, given)
    if text is not None:
        element.text = str(text)
    return element


def _add_stats(parent: Element, **stats: object) -> None:
    for name, value in stats.items():
        _add(parent, "Stat", value, Type=name)


def _local(time: datetime) -> str:
    return time.astimezone(_LONDON).isoformat()[:19]


def _compact(time: datetime) -> str:
    return f"{time.astimezone(_LONDON):%Y%m%dT%H%M%S%z}"


def _save(root: Element, file: Path) -> None:
    root.addprevious(etree.Comment(" Simulated by Touchline. No real match, club or person. "))
    file.write_bytes(
        etree.tostring(
            root.getroottree(), encoding="UTF-8", xml_declaration=True, pretty_print=True
        )
    )
