"""A match's events and sheets in; everything that we store about it out. No database here."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.etl import checks
from touchline.etl.appearances import admit_unlisted, to_appearances
from touchline.etl.columns import EventColumns
from touchline.etl.damage import find_damage
from touchline.etl.feed import FeedError, Sheet
from touchline.etl.interpreters import INTERPRETERS
from touchline.etl.involvements import Involvements, goals_for_home, to_involvements
from touchline.etl.repeats import find_repeats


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

    @property
    def damage(self) -> str | None:
        """Why the match is not fit to be rated, in words, if it is not."""
        return "; ".join(finding.detail for finding in self.findings if finding.is_damage) or None


def build_match(
    provider: str, events: EventColumns, sheet: Sheet, official: checks.Score | None
) -> BuiltMatch:
    """Interpret and check a match. An event that is an exact repeat counts once."""
    if not (repeats := find_repeats(events)):
        return _build(provider, events, sheet, official)
    kept = np.delete(np.arange(len(events)), list(repeats))
    once = EventColumns([events.rows[seq] for seq in kept.tolist()])
    built = _build(provider, once, sheet, official)
    built.involvements["event_seq"] = kept[built.involvements["event_seq"]]
    # Sound feeds repeat the odd deleted event, which changes nothing and is not worth a word.
    if count := int(np.isin(list(repeats.values()), built.involvements["event_seq"]).sum()):
        detail = f"exact repeats of a play, which were left out: {count}"
        built.findings.append(checks.Finding("warning", "repeated_event", detail, count))
    return built


def _build(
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
        findings += find_damage(meaning)
        findings += checks.check_score(official, event_goals)
        findings += checks.check_lineups(meaning.lineups, played)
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
