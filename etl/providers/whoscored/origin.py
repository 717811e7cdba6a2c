"""Which match, competition and season a WhoScored file is of. Its matchCentreData does not say."""

import html
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from touchline.core.names import words
from touchline.etl.documents import Document


class Competition(NamedTuple):
    """A competition. Its id is WhoScored's if we know that, and otherwise its name."""

    id: str
    name: str
    country: str | None = None


# By soccerdata's name, so that a page and a folder of one league agree.
_LEAGUES = {
    "ENG-Premier League": Competition("2", "Premier League", "England"),
    "ESP-La Liga": Competition("4", "La Liga", "Spain"),
    "FRA-Ligue 1": Competition("22", "Ligue 1", "France"),
    "GER-Bundesliga": Competition("3", "Bundesliga", "Germany"),
    "ITA-Serie A": Competition("5", "Serie A", "Italy"),
}
LEAGUES_BY_ID = {league.id: league for league in _LEAGUES.values()}
_LEAGUES_BY_NAME = {"".join(words(league.name)): league for league in _LEAGUES.values()}

_FOLDER = re.compile(r"(?P<league>[A-Z]{3}-(?P<name>.+))_(?P<season>\d{4})")
_NAME_AND_SEASON = r"\s*(?P<name>[^<>]{1,100}?)[\s-]+(?P<season>\d{4}(/\d{4})?)\b"
_BREADCRUMB = re.compile(r"/tournaments/(?P<id>\d+)/seasons/[^>]{0,300}>" + _NAME_AND_SEASON, re.I)
_TITLE = re.compile(r"<title>[^<]{1,200} - " + _NAME_AND_SEASON)
_BREADCRUMB_LETTERS = 2000


class Origin(NamedTuple):
    """What one source says of a file. Each part is None if it does not say."""

    match_id: str | None = None
    competition: Competition | None = None
    season: str | None = None

    def or_else(self, other: "Origin") -> "Origin":
        """This, with what it does not say taken from `other`."""
        return Origin(
            self.match_id or other.match_id,
            self.competition or other.competition,
            self.season or other.season,
        )


def from_page(text: str) -> Origin:
    """What a match page says outside its data: in its breadcrumb, or else in its title."""
    ids = re.findall(r"matchId[\"']?\s*:\s*(\d+)", text[-200:])
    match_id = ids[-1] if ids else None
    breadcrumb = text.partition('id="breadcrumb-nav"')[2][:_BREADCRUMB_LETTERS]
    if found := _BREADCRUMB.search(breadcrumb):
        own = Competition(found["id"], html.unescape(found["name"]))
        return Origin(match_id, LEAGUES_BY_ID.get(own.id, own), found["season"])
    if found := _TITLE.search(text):
        return Origin(match_id, _named(html.unescape(found["name"])), found["season"])
    return Origin(match_id)


def from_path(document: Document, year: int) -> Origin:
    """What a path such as ENG-Premier League_2223/1640674.json says of a match played in `year`."""
    found = _FOLDER.fullmatch(PurePosixPath(document.path).parent.name)
    # A short number is somebody's own count of files, and would recur in another folder.
    is_id = re.fullmatch(r"[0-9]+" if found else r"[0-9]{5,7}", document.stem)
    match_id = document.stem if is_id else None
    if not found:
        return Origin(match_id)
    competition = _LEAGUES.get(found["league"]) or Competition(found["league"], found["name"])
    return Origin(match_id, competition, season_of(found["season"], year))


def from_options(document: Document) -> Origin:
    """What the user said with --competition and --season."""
    competition = _named(document.competition) if document.competition else None
    return Origin(None, competition, document.season)


def season_of(code: str, year: int) -> str:
    """The season that soccerdata calls 2223 or 2018, for a match played in `year`.

    2021 is 2020/2021, as two years in a row always are.
    """
    for first in (year - 1, year):
        if code == f"{first % 100:02}{(first + 1) % 100:02}":
            return f"{first}/{first + 1}"
    return code


def _named(name: str) -> Competition:
    key = "".join(words(name))
    return _LEAGUES_BY_NAME.get(key) or Competition(key, name)
