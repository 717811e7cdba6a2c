"""Everything that we store about a match, worked out from its events without the database."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.core.arrays import is_any
from touchline.etl.feed import PERIOD_STARTS, FeedError, MatchSheet
from touchline.etl.match import checks
from touchline.etl.match.appearances import admit_unlisted, to_appearances
from touchline.etl.match.columns import NOBODY, EventColumns
from touchline.etl.match.damage import find_damage
from touchline.etl.match.interpretation import Cards, Interpreter
from touchline.etl.match.involvements import Involvements, goals_for_home, to_involvements
from touchline.etl.match.repeats import find_repeats


@dataclass
class BuiltMatch:
    """A match that has been interpreted and checked, and is ready to be stored."""

    goals: checks.Scoreline  # the official score, or else that of the events
    event_goals: checks.Scoreline
    has_official_score: bool
    minutes: float  # with added time
    is_finished: bool
    involvements: Involvements
    player_ids: list[str]  # one for each appearance
    appearances: dict[str, Any]  # the columns of store.appearances, without the ids
    cards: list[dict[str, Any]]  # the rows of store.cards, without match_id
    findings: list[checks.Finding]

    @property
    def damage(self) -> str | None:
        """Why the match is not fit to be rated, in words, if it is not."""
        return "; ".join(finding.detail for finding in self.findings if finding.is_damage) or None


def build_match(
    interpret: Interpreter,
    events: EventColumns,
    sheet: MatchSheet,
    official: checks.Scoreline | None,
) -> BuiltMatch:
    """Interpret and check a match. An event that is an exact repeat counts once.

    `official` is the final score, home goals first, if any sheet gives it. Flaws become findings.
    Only events that cannot be interpreted at all raise FeedError.
    """
    if not (repeats := find_repeats(events)):
        return _build(interpret, events, sheet, official)
    kept = np.delete(np.arange(len(events)), list(repeats))
    distinct = EventColumns([events.rows[seq] for seq in kept.tolist()])
    built = _build(interpret, distinct, sheet, official)
    built.involvements["event_seq"] = kept[built.involvements["event_seq"]]
    # Sound feeds repeat the odd deleted event, which changes nothing and is not worth a word.
    repeats_a_play = np.isin(list(repeats.values()), built.involvements["event_seq"])
    if count := int(repeats_a_play.sum()):
        detail = f"exact repeats of a play, which were left out: {count}"
        built.findings.append(checks.Finding("warning", "repeated_event", detail, count))
    return built


def _build(
    interpret: Interpreter,
    events: EventColumns,
    sheet: MatchSheet,
    official: checks.Scoreline | None,
) -> BuiltMatch:
    if sheet.home.team_id == sheet.away.team_id:
        raise FeedError("the home and away teams are the same")
    interpretation = interpret(events, sheet)
    involvements = to_involvements(interpretation.plays)
    lacks_location = np.zeros(len(events), bool)
    lacks_location[involvements["event_seq"]] = np.isnan(involvements["x"] + involvements["y"])
    events.refuse(lacks_location, "its x or y is missing")

    lineups = interpretation.lineups
    admit_unlisted(lineups, involvements, events.player_ids)
    played = lineups.played()
    scored = goals_for_home(involvements)
    event_goals = int((scored > 0).sum()), int((scored < 0).sum())

    findings = list(checks.check_feed(events, interpretation))
    if interpretation.is_finished:
        findings += find_damage(interpretation)
        findings += checks.check_score(official, event_goals)
        findings += checks.check_lineups(lineups, played)
    else:
        official = None
        findings.append(
            checks.Finding("warning", "unfinished", "held back from ratings until it is finished")
        )
    return BuiltMatch(
        goals=official or event_goals,
        event_goals=event_goals,
        has_official_score=official is not None,
        minutes=lineups.time.total / 60,
        is_finished=interpretation.is_finished,
        involvements=involvements,
        player_ids=list(played),
        appearances=to_appearances(played, involvements, events.player_ids),
        cards=_card_rows(events, sheet, interpretation.cards),
        findings=findings,
    )


def _card_rows(events: EventColumns, sheet: MatchSheet, cards: Cards) -> list[dict[str, Any]]:
    """The cards shown to players during play. A coach's is left out, and so is one in a break."""
    is_kept = cards.is_card & is_any(events.period, *PERIOD_STARTS) & (events.player != NOBODY)
    return [
        {
            "period": event.period,
            "clock_seconds": event.clock_seconds,
            "provider_player_id": event.provider_player_id,
            "is_dismissal": bool(is_dismissal),
            "is_home": event.provider_team_id == sheet.home.team_id,
        }
        for event, is_dismissal in zip(
            events.where(is_kept), cards.is_dismissal[is_kept], strict=True
        )
    ]
