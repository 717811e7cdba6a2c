"""Everything that we store about a match, worked out from its events without the database."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from touchline.core.vocabulary import Recorded
from touchline.etl.feed import FeedError, MatchSheet
from touchline.etl.match import checks, details
from touchline.etl.match.appearances import admit_unlisted, to_appearances
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.damage import find_damage
from touchline.etl.match.interpretation import Interpreter
from touchline.etl.match.involvements import Involvements, goals_for_home, to_involvements
from touchline.etl.match.positions import place_players
from touchline.etl.match.possessions import Possessions
from touchline.etl.match.repeats import find_repeats


@dataclass
class BuiltMatch:
    """A match that has been interpreted and checked, and is ready to be stored."""

    goals: checks.Scoreline  # the official score, or else that of the events
    event_goals: checks.Scoreline
    has_official_score: bool
    minutes: float  # with added time
    is_finished: bool
    recorded: Recorded
    involvements: Involvements
    actor_ids: list[str]  # the provider's ids that its columns of players index
    player_ids: list[str]  # one for each appearance
    # Each has the columns of the table of its name, without the database's own ids.
    appearances: dict[str, Any]
    possessions: dict[str, Any]
    shots: dict[str, Any]
    keeper_actions: dict[str, Any]
    cards: list[dict[str, Any]]  # as rows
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
    """Interpret and check a match, without its exact repeats and its impossible events.

    `official` is the final score, home goals first, if any sheet gives it. Flaws become findings.
    Only events that cannot be interpreted at all raise FeedError.
    """
    repeats = find_repeats(events)
    impossible = checks.find_impossible(events)
    is_kept = ~np.logical_or.reduce(list(impossible.values()))
    if not is_kept.any():
        cause = max(impossible, key=lambda cause: impossible[cause].sum())
        raise FeedError(f"has no event that can be used: they are events {cause}")
    is_kept[list(repeats)] = False
    sound = events if is_kept.all() else EventColumns(events.where(is_kept))
    built = _build(interpret, sound, sheet, official)
    for columns in (built.involvements, built.keeper_actions):
        columns["event_seq"] = np.flatnonzero(is_kept)[columns["event_seq"]]

    left_out = {cause: events.where(is_odd) for cause, is_odd in impossible.items()}
    built.findings += checks.check_odd_events(left_out | sound.left_out, len(events))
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
    possessions = Possessions(involvements)
    involvements["possession_id"] = possessions.ids
    shots = details.shot_columns(involvements, interpretation.shots)
    involvements["traits"] = details.trait_column(involvements, interpretation.traits, shots)

    lineups = interpretation.lineups
    admit_unlisted(lineups, involvements, events.player_ids)
    played = lineups.played()
    place_players(played, involvements, events.player_ids)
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
        recorded=details.what_is_recorded(interpretation, shots),
        involvements=involvements,
        actor_ids=events.player_ids,
        player_ids=list(played),
        appearances=to_appearances(played, involvements, lineups.time)
        | possessions.minutes_of(played.values(), lineups.time),
        possessions=possessions.columns(),
        shots=shots,
        keeper_actions=details.keeper_columns(involvements, interpretation.keeping, events, sheet),
        cards=details.card_rows(involvements, interpretation.cards, events, sheet),
        findings=findings,
    )
