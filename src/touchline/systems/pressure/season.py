"""The whole study of one season: pressure before and during each match, and who bears it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.scouting.profiles import KEY, Profiles
from touchline.analytics.studies import Answer
from touchline.analytics.validation.ordinal import OUTCOMES
from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError
from touchline.models.metrics import trainer_of
from touchline.sql.actions import read_actions
from touchline.systems.pressure import pregame, ratings
from touchline.systems.pressure.frames import FRAME_MINUTES, Place, Timeline
from touchline.systems.pressure.models import game_ranker, options, win_probability

METRIC = "vaep"
FEWEST_MATCHES, FEWEST_PAIRS = 20, 30
LEVEL_EDGES = (0.2, 0.8)
_OTHER = "other"

log = logging.getLogger(__name__)


@dataclass
class Gathered:
    """One pass over a season's actions."""

    timeline: Timeline
    place: Place
    actions: pd.DataFrame  # match_id, record_id, option and contribution
    choices: options.Choices


def chosen_matches(connection: sa.Connection, within: scope.Scope) -> pd.DataFrame:
    matches = scope.latest_season(within.narrow(scope.rated_matches(connection)))
    if not matches.is_league.all():
        raise TouchlineError("pressure is measured against a league table, and this is a cup")
    if len(matches) < FEWEST_MATCHES:
        raise TouchlineError(
            f"pressure needs {FEWEST_MATCHES} matches, and there are {len(matches)}"
        )
    return matches


def gather(connection: sa.Connection, matches: pd.DataFrame) -> Gathered:
    trained = (
        "select learned from store.trained_fits join fits using (fit_id) "
        "where (pool, model) = (:pool, :model)"
    )
    learned = connection.scalar(sa.text(trained), {"pool": matches.pool.iloc[0], "model": METRIC})
    timeline = Timeline(connection, matches.match_id.tolist())
    places, rows, choices = [], [], []
    for actions in read_actions(connection, matches.match_id.tolist()):
        before, after = trainer_of(METRIC).rate(learned, actions)[METRIC]
        timeline.add(actions)
        places.append(timeline.place(actions))
        choices.append(options.Choices.of(actions, after - before))
        columns = {"match_id": actions.match_id, "record_id": actions.player_record_id}
        rows.append(
            pd.DataFrame(columns).assign(
                option=options.option_of(actions), contribution=after - before
            )
        )
    place = Place(*map(np.concatenate, zip(*places, strict=True)))
    return Gathered(
        timeline, place, pd.concat(rows, ignore_index=True), options.Choices.joined(choices)
    )


def pressure(
    connection: sa.Connection,
    within: scope.Scope,
    pairs: Callable[[pd.DataFrame], np.ndarray] | None = None,
) -> Answer:
    """`pairs` finds a user's ranked pairs among the games."""
    matches = chosen_matches(connection, within)
    games = _before_the_match(pregame.games(connection, matches), pairs)
    season = gather(connection, matches)
    states = season.timeline.states(games.elo_lead.to_numpy().reshape(-1, 2))
    model = win_probability.fit(states, season.timeline.final_goals)
    in_game = model.pressure(states)
    # In standard deviations, since a ranker's scores have no scale of their own.
    stakes = ((games.pressure - games.pressure.mean()) / games.pressure.std()).fillna(0)
    total = in_game * (1 + stakes / 4).clip(0.5, 2).to_numpy().reshape(-1, 2, 1)
    level = np.digitize(total, np.quantile(total[season.place], LEVEL_EDGES))

    levels = _rate_players(connection, matches, season, level)
    frames = pd.MultiIndex.from_product(
        [matches.match_id, range(total.shape[-1])], names=["match_id", "frame"]
    )
    outlook = pd.DataFrame(
        model.chances(states).reshape(-1, 3).round(4), frames, OUTCOMES
    ).reset_index()
    outlook = outlook.assign(
        minute=(outlook.frame * FRAME_MINUTES).round(1),
        home_pressure=in_game[:, 0].ravel().round(4),
        away_pressure=in_game[:, 1].ravel().round(4),
    )
    who = levels[[*KEY, "player", "team"]].drop_duplicates()
    tables = {
        "pressure_differences": ratings.differences(levels).merge(who),
        "pressure_ratings": levels.drop(columns=["total", "squares", "spread", "exposure"]),
        "game_pressure": games.assign(played_on=games.pop("day").dt.date),
        "win_probabilities": outlook.merge(matches[["match_id", *scope.SEASON]]),
    }
    about = {"pool": matches.pool.iloc[0], "metric": METRIC}
    return Answer({view: rows.assign(**about) for view, rows in tables.items()}, scope.SEASON)


def _before_the_match(
    games: pd.DataFrame, find_pairs: Callable[[pd.DataFrame], np.ndarray] | None
) -> pd.DataFrame:
    if find_pairs is None:
        log.info("No ranked pairs were given, so pressure before a match is by the formula.")
        return games.assign(pressure=pregame.by_formula(games), method="formula")
    features, pairs = games[pregame.FEATURES].to_numpy(float), find_pairs(games)
    if len(pairs) < FEWEST_PAIRS:
        raise TouchlineError(f"the ranker needs {FEWEST_PAIRS} pairs, and there are {len(pairs)}")
    more, less = pregame.by_formula(games).to_numpy()[pairs.T]
    log.info(
        "Pressure before a match is by a ranker learned from %d pairs. It agrees with %.0f%% of "
        "those held out, and the formula with %.0f%%.",
        len(pairs),
        100 * game_ranker.held_out_agreement(features, pairs),
        100 * (more > less).mean(),
    )
    return games.assign(pressure=game_ranker.scores(features, pairs), method="ranker")


def _rate_players(
    connection: sa.Connection, matches: pd.DataFrame, season: Gathered, level: np.ndarray
) -> pd.DataFrame:
    played = scope.appearances(connection, METRIC, matches)
    own = level[
        season.timeline.match_ids.get_indexer(pd.Index(played.match_id)),
        1 - played.is_home.to_numpy(int),
    ]
    on_pitch = season.timeline.minutes_on(played)
    minutes = pd.DataFrame(
        {name: (on_pitch * (own == n)).sum(axis=1) for n, name in enumerate(ratings.LEVELS)}
    )
    minutes = minutes.groupby([played[key] for key in KEY]).sum().reset_index()

    actions, is_choice = season.actions, season.actions.option >= 0
    chance, decision = _judged(season.choices, season.place.match[is_choice])
    actions.loc[is_choice, "decision"] = decision
    actions.loc[is_choice, "execution"] = season.choices.is_successful - chance
    actions = actions.assign(
        player_id=actions.record_id.map(scope.linked_players(connection) | {0: 0}),
        level=np.array(ratings.LEVELS)[level[season.place]],
        type=np.array([*options.OPTIONS, _OTHER])[actions.option],
    ).merge(played[["match_id", *KEY]])

    profiles = Profiles(connection, METRIC, matches)
    regulars = profiles.players.loc[profiles.regulars(None), [*KEY, "player", "team", "position"]]
    return ratings.by_level(actions, minutes.melt(KEY, None, "level", "minutes"), regulars)


def _judged(choices: options.Choices, match: np.ndarray) -> Floats:
    """Each half of the matches by models that learned from the other."""
    found = np.zeros((2, len(match)))
    for is_judged in (match % 2 == 0, match % 2 == 1):
        found[:, is_judged] = options.learn(choices.where(~is_judged)).judge(
            choices.where(is_judged)
        )
    return found
