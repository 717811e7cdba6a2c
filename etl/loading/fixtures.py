"""The fixtures of matches whose files have only clues to them. The home side is never guessed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace

from touchline.etl.feed import Clues, MatchSheet, Side
from touchline.etl.linking.spelling import team_key

SAME_DAY = timedelta(hours=36)  # one of the two may be only a date, and in another time zone
UNNAMED = "Unnamed competition"
FIRST_MONTH = 7  # of a season that nobody has named

Name = frozenset[str]  # a team's name, as it is compared


def find_fixtures(
    matches: Mapping[int, Clues], sheets: Mapping[str, MatchSheet], team_names: Mapping[str, str]
) -> dict[int, MatchSheet | None]:
    """A sheet for each of `matches`, or None where its date or its home side is in doubt.

    `sheets` are the provider's separate ones by their match's id, the most trusted first.
    `team_names` are the names that are already known, by team id.
    """
    own_sheets = {key: _own_sheet(clues, sheets) for key, clues in matches.items()}
    matches = {key: _with_sheet(clues, own_sheets[key]) for key, clues in matches.items()}
    names = _names_in_common(matches.values())
    for team_id, name in team_names.items():
        names[team_id].add(team_key(name))

    fixtures: dict[int, MatchSheet | None] = dict.fromkeys(matches)
    # Each match that is settled names two teams, which can settle more.
    is_growing = True
    while is_growing:
        is_growing = False
        for key, clues in matches.items():
            if not fixtures[key] and (fixture := _fixture(clues, own_sheets[key], names)):
                fixtures[key], is_growing = fixture, True
                for side in (fixture.home, fixture.away):
                    names[side.team_id].add(team_key(side.name))
    return fixtures


def _own_sheet(clues: Clues, sheets: Mapping[str, MatchSheet]) -> MatchSheet | None:
    """The sheet with the file's name as its id, or else the first of these teams on this day."""
    if clues.file_name in sheets:
        return sheets[clues.file_name]
    for sheet in sheets.values():
        if clues.kickoff_at and abs(sheet.kickoff_at - clues.kickoff_at) <= SAME_DAY:
            ids = {sheet.home.team_id, sheet.away.team_id} - {""}
            names = {team_key(sheet.home.name), team_key(sheet.away.name)}
            has_ids = bool(ids & {*clues.team_ids}) and len({*ids, *clues.team_ids}) <= 2
            if has_ids or (not ids and names == set(map(team_key, clues.team_names))):
                return sheet
    return None


def _with_sheet(clues: Clues, sheet: MatchSheet | None) -> Clues:
    """The clues, with what the match's sheet adds to them or corrects."""
    if sheet is None:
        return clues
    home, away = sheet.home, sheet.away
    team_ids = sorted({*clues.team_ids, home.team_id, away.team_id} - {""})
    return replace(
        clues,
        team_ids=team_ids,
        kickoff_at=clues.kickoff_at or sheet.kickoff_at,
        team_names=[home.name, away.name] if home.name and away.name else clues.team_names,
        home_id=home.team_id or (_other(team_ids, away.team_id) if away.team_id else clues.home_id),
        competition=sheet.competition or clues.competition,
        season=sheet.season or clues.season,
    )


def _names_in_common(matches: Iterable[Clues]) -> defaultdict[str, set[Name]]:
    """For each team id, the one name that comes with all its matches, if only one does."""
    common: dict[str, set[Name]] = {}
    for clues in matches:
        if names := set(map(team_key, clues.team_names)):
            for team_id in clues.team_ids:
                common[team_id] = common.get(team_id, names) & names
    return defaultdict(set, {id: names for id, names in common.items() if len(names) == 1})


def _fixture(
    clues: Clues, sheet: MatchSheet | None, names: defaultdict[str, set[Name]]
) -> MatchSheet | None:
    named_home = _home_by_names(clues, names)
    home_id = clues.home_id or named_home
    if not (home_id and clues.kickoff_at):
        return None
    home_name, away_name = clues.team_names or (None, None)
    if named_home and named_home != home_id:  # this file's name has the away side first
        home_name, away_name = away_name, home_name
    home_goals, away_goals = clues.score or (None, None)
    competition = clues.competition or UNNAMED
    return MatchSheet(
        sheet.competition_id if sheet and sheet.competition_id else competition,
        competition,
        clues.season or _season_of(clues.kickoff_at),
        clues.kickoff_at,
        Side(home_id, home_name, home_goals),
        Side(_other(clues.team_ids, home_id), away_name, away_goals),
        sheet.matchday if sheet else None,
    )


def _home_by_names(clues: Clues, names: defaultdict[str, set[Name]]) -> str | None:
    """The id of the team that is named first, if what is known of the two ids agrees on it."""
    if not clues.team_names:
        return None
    first, second = map(team_key, clues.team_names)
    answers = {id for id in clues.team_ids if first in names[id]}
    answers |= {_other(clues.team_ids, id) for id in clues.team_ids if second in names[id]}
    return answers.pop() if len(answers) == 1 else None


def _other(team_ids: list[str], team_id: str) -> str:
    """The id of the team's opponent. One that has no event has no id, and gets a stand-in."""
    return next((id for id in team_ids if id != team_id), f"opponent-of-{team_id}")


def _season_of(kickoff_at: datetime) -> str:
    year = kickoff_at.year - (kickoff_at.month < FIRST_MONTH)
    return f"{year}/{year + 1}"
