"""What an MA3 without its matchInfo still shows of its fixture."""

import re
from datetime import UTC, datetime
from pathlib import PurePosixPath

from touchline.etl.documents import Document
from touchline.etl.feed import PERIOD_STARTS, Clues, Event, FeedError
from touchline.etl.providers.opta.ids import EventType, Qualifier

_ENDINGS = re.compile(r"( \(\d+\))?(\.(json|gz|xz|bz2))*$", re.I)  # "(1)" marks a second download
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d)(?!\d)")
_VERSUS = re.compile(r" (?:-|\N{EN DASH}|vs?\.?) ", re.I)


def gather_clues(
    document: Document,
    events: list[Event],
    kickoff_at: datetime | None,
    scores: dict[str, dict[str, int]],
) -> Clues:
    """The clues in the file's name, such as `2026-02-21_Home - Away.json`, and in its content.

    `scores` are the feed's, by "ht" or "total" and then by "home" or "away".
    """
    file_name = _ENDINGS.sub("", PurePosixPath(document.path).name)
    team_ids = sorted({event.provider_team_id for event in events if event.provider_team_id})
    if len(team_ids) > 2:
        raise FeedError(f"has events of {len(team_ids)} teams, and no matchInfo")
    names = _VERSUS.split(_DATE.sub("", file_name).replace("_", " ").strip(" -"))
    total = scores.get("total", {})
    return Clues(
        file_name,
        team_ids,
        kickoff_at or _date_in(file_name),
        [name.strip() for name in names] if len(names) == 2 else [],
        _home_by_score(team_ids, events, scores),
        (total["home"], total["away"]) if total.keys() >= {"home", "away"} else None,
        document.competition,
        document.season,
    )


def match_id_of(clues: Clues) -> str:
    """An id of our own making, which every delivery of the match will get."""
    when = f"{clues.kickoff_at:%Y-%m-%d}" if clues.kickoff_at else clues.file_name
    return "-".join([when, *clues.team_ids])


def _date_in(file_name: str) -> datetime | None:
    if not (found := _DATE.search(file_name)):
        return None
    try:
        return datetime(int(found[1]), int(found[2]), int(found[3]), tzinfo=UTC)
    except ValueError:
        raise FeedError(f"the date in its name cannot be {found[0]}") from None


def _home_by_score(
    team_ids: list[str], events: list[Event], scores: dict[str, dict[str, int]]
) -> str | None:
    """The one team that can be at home, if its goals are to give the half-time and final scores."""
    goals = [event for event in events if event.provider_type_id == EventType.GOAL]

    def fits(team_id: str, score: dict[str, int], periods: list[int]) -> bool:
        are_for_team = [
            (goal.provider_team_id == team_id) != (Qualifier.OWN_GOAL in goal.qualifiers)
            for goal in goals
            if goal.period in periods
        ]
        return score == {"home": are_for_team.count(True), "away": are_for_team.count(False)}

    stages = {"ht": [1], "total": list(PERIOD_STARTS)}
    possible = [
        team_id
        for team_id in team_ids
        if all(fits(team_id, scores[s], periods) for s, periods in stages.items() if s in scores)
    ]
    return possible[0] if len(possible) == 1 and len(team_ids) == 2 else None
