"""Real Opta matches with their formations shown and hidden, to learn and to judge positions by."""

from collections import Counter

import numpy as np
import pandas as pd
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from support.real_data import matches_in
from touchline.core.positions import DetailedPosition
from touchline.etl.match.building import build_match
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.formations import FORMATIONS
from touchline.etl.match.plays import mirror
from touchline.etl.match.positions import MIDFIELD, POSITIONS, side_habits
from touchline.etl.providers.opta.ids import Qualifier as Q

# How much a formation's being common counts, beside how well it fits.
FORMATION_WEIGHT = 0.7


def mirrored(position):
    return DetailedPosition({"L": "R", "R": "L"}.get(position[0], position[0]) + position[1:])


def learn_positions(*paths):
    """What positions.json holds. Each side is also seen in a mirror, so no flank is favoured."""
    features, labels, elevens = [], [], Counter()
    for interpret, events, sheet in matches_in(*paths):
        built = build_match(interpret, EventColumns(events), sheet, None)
        if built.damage or not built.is_finished:
            continue
        played = interpret(EventColumns(events), sheet).lineups.played()
        in_mirror = built.involvements | {"y": mirror(built.involvements["y"])}
        for is_home in (True, False):
            side = {id: member for id, member in played.items() if member.is_home == is_home}
            is_starter = [member.is_starter for member in side.values()]
            truth = [member.main_position for member in side.values() if member.is_starter]
            elevens[tuple(sorted(truth))] += 1
            for rows, seen in ((built.involvements, truth), (in_mirror, map(mirrored, truth))):
                features.append(pd.DataFrame(side_habits(side, rows, built.actor_ids))[is_starter])
                labels += map(POSITIONS.index, seen)

    table, scaler = pd.concat(features), StandardScaler()
    fit = LogisticRegression(C=0.3, max_iter=2000).fit(scaler.fit_transform(table), labels)
    weights = fit.coef_ / scaler.scale_
    return {
        "constants": (fit.intercept_ - weights @ scaler.mean_).round(3).tolist(),
        "weights": dict(zip(table, weights.T.round(4).tolist(), strict=True)),
        "midfield": midfield_offsets(fit.decision_function(scaler.transform(table)), labels),
        "formations": {
            shape: round(FORMATION_WEIGHT * float(np.log1p(elevens[tuple(sorted(eleven))])), 2)
            for shape, eleven in FORMATIONS.items()
        },
    }


def midfield_offsets(scores, labels):
    """What to add to the scores of DM, CM and AM, so that each is chosen as often as it occurs."""
    labels = np.array(labels)
    scores, offsets = scores[np.isin(labels, MIDFIELD)][:, MIDFIELD], np.zeros(len(MIDFIELD))
    for _ in range(50):
        chosen = np.bincount((scores + offsets).argmax(axis=1), minlength=len(MIDFIELD))
        offsets += 0.3 * np.log(np.bincount(labels)[MIDFIELD] / chosen)
    return offsets.round(2).tolist()


def without_formation(event):
    """The event without the formation's id, so that no slot can be read as a position."""
    if Q.FORMATION not in event.qualifiers:
        return event
    return replace(event, qualifiers=event.qualifiers | {Q.FORMATION.value: None})


def shown_and_hidden(*paths):
    """A row for each appearance, with its positions from the formation and from Touchline."""
    tables = []
    for interpret, events, sheet in matches_in(*paths):
        shown, hidden = (
            build_match(interpret, EventColumns(seen), sheet, None)
            for seen in (events, list(map(without_formation, events)))
        )
        if shown.is_finished and not shown.damage:
            names = ("position", "detailed_position")
            columns = {name: shown.appearances[name] for name in ("is_starter", *names)}
            columns |= {f"inferred_{name}": hidden.appearances[name] for name in names}
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
