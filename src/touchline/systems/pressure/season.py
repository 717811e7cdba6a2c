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
from touchline.core.arrays import Array, Floats
from touchline.core.errors import TouchlineError
from touchline.models.metrics import trainer_of
from touchline.sql.actions import read_actions
from touchline.systems.pressure import pregame, ratings
from touchline.systems.pressure.frames import FRAME_MINUTES, FrameIndex, Timeline
from touchline.systems.pressure.models import game_ranker, options, win_probability
from touchline.systems.pressure.vocabulary import LEVELS

METRIC = "vaep"
MIN_MATCHES, MIN_PAIRS = 20, 30
LEVEL_EDGES = (0.2, 0.8)  # quantiles of the pressure on all actions, between the three LEVELS
_OTHER = "other"  # the type of an action that is none of the options

log = logging.getLogger(__name__)


@dataclass
class SeasonActions:
    """What the study keeps of a season's actions, which it reads only once."""

    timeline: Timeline
    index: FrameIndex  # of each row of `actions`
    actions: pd.DataFrame  # match_id, record_id, option and contribution
    choices: options.Choices  # for the actions that have an option


def chosen_matches(connection: sa.Connection, within: scope.Scope) -> pd.DataFrame:
    """The rated matches of the latest season `within` the scope, which must be of leagues."""
    matches = scope.latest_season(within.narrow(scope.rated_matches(connection)))
    if not matches.is_league.all():
        raise TouchlineError("pressure is measured against a league table, and this is a cup")
    if len(matches) < MIN_MATCHES:
        raise TouchlineError(f"pressure needs {MIN_MATCHES} matches, and there are {len(matches)}")
    return matches


def read_season(connection: sa.Connection, matches: pd.DataFrame) -> SeasonActions:
    """Read these matches' actions. Each one's contribution is its value by the stored VAEP."""
    query = (
        "select learned from store.trained_fits join fits using (fit_id) "
        "where (pool, model) = (:pool, :model)"
    )
    learned = connection.scalar(sa.text(query), {"pool": matches.pool.iloc[0], "model": METRIC})
    timeline = Timeline(connection, matches.match_id.tolist())
    indexes, rows, choices = [], [], []
    for actions in read_actions(connection, matches.match_id.tolist()):
        before, after = trainer_of(METRIC).rate(learned, actions)[METRIC]
        contribution = after - before
        timeline.add(actions)
        indexes.append(timeline.index_of(actions))
        choices.append(options.Choices.from_actions(actions, contribution))
        columns = {
            "match_id": actions.match_id,
            "record_id": actions.player_record_id,
            "option": options.option_of(actions),
            "contribution": contribution,
        }
        rows.append(pd.DataFrame(columns))
    index = FrameIndex(*map(np.concatenate, zip(*indexes, strict=True)))
    all_rows = pd.concat(rows, ignore_index=True)
    return SeasonActions(timeline, index, all_rows, options.Choices.concatenate(choices))


def pressure(
    connection: sa.Connection,
    within: scope.Scope,
    pairs: Callable[[pd.DataFrame], Array] | None = None,
) -> Answer:
    """The study's four tables, for the latest season `within` the scope.

    `pairs`, if given, finds a user's ranked pairs among the games, as `read_pairs` does.
    """
    matches = chosen_matches(connection, within)
    games = _with_pregame_pressure(pregame.games(connection, matches), pairs)
    season = read_season(connection, matches)
    states = season.timeline.states(games.elo_lead.to_numpy().reshape(-1, 2))
    model = win_probability.fit(states, season.timeline.final_goals)
    in_game = model.pressure(states)
    # In standard deviations, since a ranker's scores have no scale of their own.
    stakes = ((games.pressure - games.pressure.mean()) / games.pressure.std()).fillna(0)
    multiplier = (1 + stakes / 4).clip(0.5, 2)
    total = in_game * multiplier.to_numpy().reshape(-1, 2, 1)  # by match, side and frame
    level = np.digitize(total, np.quantile(total[season.index], LEVEL_EDGES))

    levels = _rate_players(connection, matches, season, level)
    frames = pd.MultiIndex.from_product(
        [matches.match_id, range(total.shape[-1])], names=["match_id", "frame"]
    )
    chances = model.chances(states).reshape(-1, len(OUTCOMES)).round(4)
    by_frame = pd.DataFrame(chances, index=frames, columns=OUTCOMES).reset_index()
    by_frame = by_frame.assign(
        minute=(by_frame.frame * FRAME_MINUTES).round(1),
        home_pressure=in_game[:, 0].ravel().round(4),
        away_pressure=in_game[:, 1].ravel().round(4),
    )
    who = levels[[*KEY, "player", "team"]].drop_duplicates()
    tables = {
        "pressure_differences": ratings.differences(levels).merge(who),
        "pressure_ratings": levels.drop(columns=["total", "squares", "spread", "exposure"]),
        "game_pressure": games.assign(played_on=games.pop("day").dt.date),
        "win_probabilities": by_frame.merge(matches[["match_id", *scope.SEASON]]),
    }
    about = {"pool": matches.pool.iloc[0], "metric": METRIC}
    return Answer({view: rows.assign(**about) for view, rows in tables.items()}, scope.SEASON)


def _with_pregame_pressure(
    games: pd.DataFrame, find_pairs: Callable[[pd.DataFrame], Array] | None
) -> pd.DataFrame:
    """The games with their `pressure` before kick-off, and the `method` that gave it."""
    if find_pairs is None:
        log.info("No ranked pairs were given, so pressure before a match is by the formula.")
        return games.assign(pressure=pregame.by_formula(games), method="formula")
    features, pairs = games[pregame.FEATURES].to_numpy(float), find_pairs(games)
    if len(pairs) < MIN_PAIRS:
        raise TouchlineError(f"the ranker needs {MIN_PAIRS} pairs, and there are {len(pairs)}")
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
    connection: sa.Connection, matches: pd.DataFrame, season: SeasonActions, level: Array
) -> pd.DataFrame:
    """The regulars' ratings. `level` is an index into LEVELS, by match, side and frame."""
    played = scope.appearances(connection, METRIC, matches)
    minutes = _minutes_by_level(played, season.timeline, level)

    actions = season.actions
    is_choice = actions.option >= 0
    chance, decision = _cross_predict(season.choices, season.index.match[is_choice])
    actions.loc[is_choice, "decision"] = decision
    actions.loc[is_choice, "execution"] = season.choices.is_successful - chance
    actions = actions.assign(
        player_id=actions.record_id.map(scope.linked_players(connection) | {0: 0}),
        level=np.array(LEVELS)[level[season.index]],
        type=np.array([*options.OPTIONS, _OTHER])[actions.option],  # -1 is the last
    ).merge(played[["match_id", *KEY]])

    profiles = Profiles(connection, METRIC, matches)
    regulars = profiles.players.loc[profiles.regulars(None), [*KEY, "player", "team", "position"]]
    return ratings.by_level(actions, minutes, regulars)


def _minutes_by_level(played: pd.DataFrame, timeline: Timeline, level: Array) -> pd.DataFrame:
    """A row for each player and level, with the minutes that he played at it."""
    match = timeline.match_ids.get_indexer(pd.Index(played.match_id))
    side = 1 - played.is_home.to_numpy(int)
    own_level = level[match, side]  # by appearance and frame
    on_pitch = timeline.minutes_on(played)
    minutes = pd.DataFrame(
        {name: (on_pitch * (own_level == index)).sum(axis=1) for index, name in enumerate(LEVELS)}
    )
    by_player = minutes.groupby([played[key] for key in KEY]).sum().reset_index()
    return by_player.melt(KEY, var_name="level", value_name="minutes")


def _cross_predict(choices: options.Choices, match: Array) -> tuple[Floats, Floats]:
    """As `OptionModels.predict`, for each half of the matches by models trained on the other."""
    chance, decision = np.zeros((2, len(match)))
    for is_held_out in (match % 2 == 0, match % 2 == 1):
        models = options.train(choices.where(~is_held_out))
        chance[is_held_out], decision[is_held_out] = models.predict(choices.where(is_held_out))
    return chance, decision
