"""A match's events and sheets in; everything that we store about it out. No database here."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.etl import checks
from touchline.etl.appearances import admit_unlisted, to_appearances
from touchline.etl.columns import EventColumns
from touchline.etl.feed import FeedError, Sheet
from touchline.etl.interpreters import INTERPRETERS
from touchline.etl.involvements import Involvements, goals_for_home, to_involvements


@dataclass
class BuiltMatch:
    goals: checks.Score
    event_goals: checks.Score
    has_official_score: bool
    minutes: float
    is_finished: bool
    involvements: Involvements
    player_ids: list[str]  # one for each appearance
    appearances: dict[str, Any]
    findings: list[checks.Finding]


def build_match(
    provider: str, events: EventColumns, sheet: Sheet, official: checks.Score | None
) -> BuiltMatch:
    if sheet.home.team_id == sheet.away.team_id:
        raise FeedError("the home and away teams are the same")
    meaning = INTERPRETERS[provider](events, sheet)
    involvements = to_involvements(meaning.plays)
    is_nowhere = np.zeros(len(events), bool)
    is_nowhere[involvements["event_seq"]] = np.isnan(involvements["x"] + involvements["y"])
    events.refuse(is_nowhere, "its x or y is missing")

    admit_unlisted(meaning.lineups, involvements, events.player_ids)
    played = meaning.lineups.played()
    scored = goals_for_home(involvements)
    event_goals = int((scored > 0).sum()), int((scored < 0).sum())
    minutes = meaning.lineups.time.total / 60

    findings = [*checks.check_feed(events, meaning)]
    if meaning.is_finished:
        findings += checks.check_score(official, event_goals)
        findings += checks.check_lineups(meaning.lineups, played)
        findings += checks.check_coverage(involvements, minutes)
        findings += checks.check_shots(involvements)
    else:
        official = None
        findings.append(
            checks.Finding("warning", "unfinished", "held back from ratings until it is finished")
        )
    return BuiltMatch(
        official or event_goals,
        event_goals,
        official is not None,
        minutes,
        meaning.is_finished,
        involvements,
        list(played),
        to_appearances(played, involvements, events.player_ids),
        findings,
    )
