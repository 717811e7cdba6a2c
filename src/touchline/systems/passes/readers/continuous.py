"""Continuous tracking and its events, cut down to the freeze-frame table."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from touchline.etl.documents import Rejection, open_documents
from touchline.etl.feed import FeedError
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_table
from touchline.etl.tabular.table import InputTable
from touchline.systems.passes.readers import alignment, freeze_frames, providers
from touchline.systems.passes.readers.freeze_frames import ACTIONS, PASS
from touchline.systems.passes.vocabulary import TEAM_SIZE
from touchline.systems.shared.storing import Game

MIN_SHARE_FOUND = 0.6  # of the passes; by chance alone, about a tenth are

_FIELDS = ["period", "seconds", "action", "actor", "is_completed", "is_header", "target"]
_ACTIONS = TableFormat(
    "a table of actions", {f: freeze_frames.TABLE.headings[f] for f in _FIELDS}, _FIELDS[:5]
)

log = logging.getLogger(__name__)


def read_match(
    provider: str,
    files: Sequence[Path],
    events: Sequence[Path],
    event_provider: str | None,
    labels: Mapping[str, str | None],
) -> Game:
    """One match from a provider's tracking `files` and its `events`, as freeze frames.

    The events are an `event_provider`'s files, or else tables of actions. `labels` may give the
    match, the competition and the season.
    """
    tracking = providers.load_tracking(provider, files)
    if not (match := labels.get("match") or tracking.match_id):
        raise FeedError("the files do not name the match; give --match")
    if event_provider:
        actions = providers.load_events(event_provider, events, tracking.players)
    else:
        actions = pd.concat([_read_actions(file, tracking.players) for file in events])
    actions = actions.reset_index(drop=True)
    actions = actions.assign(event=actions.index + 1)
    actions = actions.assign(column=pd.Index(tracking.players.player).get_indexer(actions.actor))
    passes = (actions.action == "pass").sum()
    actions = actions[actions.column >= 0]

    frames = [
        _frames(period, actions[actions.period == number], tracking.players)
        for number, period in tracking.periods.items()
    ]
    rows = pd.concat(frames) if frames else actions.assign(x=np.nan, player="")
    found = ((rows.action == "pass") & (rows.player == rows.actor) & rows.x.notna()).sum()
    if found <= MIN_SHARE_FOUND * passes:
        raise FeedError(
            f"only {found} of {passes} passes can be seen in the tracking; "
            "are these the same match, players and clock?"
        )
    log.info("Found %d of %d passes in the tracking.", found, passes)
    rows = rows.assign(**{**labels, "match": match}, provider=provider.partition("-")[0])
    cells = {str(field): column.to_numpy() for field, column in rows.items()}
    return freeze_frames.build(InputTable(freeze_frames.TABLE, {}, cells, cells["event"], "action"))


def _frames(period: alignment.Period, actions: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """Rows of the freeze-frame table for one period: each player seen at each action."""
    actor = actions.column.to_numpy()
    is_kick = (actions.action != "other").to_numpy()
    frame = alignment.find_kicks(period, actions.seconds.to_numpy(), actor, is_kick)
    is_found = frame >= 0
    end = np.where(is_found, alignment.flight_ends(period, frame), np.nan)
    # One that was not found keeps its place among its neighbours, and has no frame.
    drift = pd.Series(np.where(is_found, period.seconds[frame] - actions.seconds, np.nan))
    drift = drift.fillna(drift.median()).fillna(0)
    actions = actions.assign(
        seconds=actions.seconds.to_numpy() + drift.to_numpy(),
        end_x=end.real,
        end_y=end.imag,
        is_first_time=alignment.is_first_time(period, frame, actor),
    )
    positions = np.where(is_found[:, None], period.players[frame], np.nan)
    # As a substitute comes on, a tracker sees twelve. Whoever is nearest a touchline is dropped.
    for team in players.team.unique():
        is_ours = (players.team == team).to_numpy()
        width = np.where(is_ours & ~np.isnan(positions), abs(positions.imag), np.inf)
        rank = width.argsort(axis=1).argsort(axis=1)
        positions[is_ours & (rank >= TEAM_SIZE)] = np.nan
    is_actor = np.arange(len(players)) == actor[:, None]
    action, player = np.nonzero(~np.isnan(positions) | is_actor)
    position = positions[action, player]
    velocity = period.velocities(frame)[action, player]
    rows = actions.iloc[action].reset_index(drop=True)
    rows = rows.join(players.iloc[player].reset_index(drop=True))
    return rows.assign(x=position.real, y=position.imag, vx=velocity.real, vy=velocity.imag)


def _read_actions(file: Path, players: pd.DataFrame) -> pd.DataFrame:
    document = next(open_documents(file), None)
    try:
        if document is None or isinstance(document, Rejection):
            raise document.error if document else FeedError("is empty")
        table = read_table(document, [_ACTIONS])
        action = table.choices("action", ACTIONS, True)
        actor = table.texts("actor", True)
        table.refuse("actor", ~np.isin(actor, players.player), "is not a player in the tracking")
        return pd.DataFrame(
            {
                "period": table.counts("period", 4, 1),
                "seconds": table.numbers("seconds", True),
                "action": pd.Series(action).map({id: name for name, id in ACTIONS.items()}),
                "actor": actor,
                "target": table.texts("target"),
                "is_completed": table.flags("is_completed", action == PASS) == 1,
                "is_header": table.flags("is_header") == 1,
            }
        )
    except FeedError as error:
        raise FeedError(error.cause, ", ".join(filter(None, [file.name, error.place]))) from None
