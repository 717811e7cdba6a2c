"""All that an impact can ask of a Markov model: V and Q, smoothed, and each state's swing."""

from dataclasses import dataclass, replace

import numpy as np

from touchline.core.arrays import Floats, Integers, find_sorted
from touchline.core.vocabulary import Restart
from touchline.models.markov import zones
from touchline.models.markov.encoding import (
    MatchStatus,
    StateTeam,
    decode_pair,
    decode_state,
    encode_pair,
    encode_state,
    is_absorbing,
)
from touchline.models.markov.settings import REWARDS, ModelSettings
from touchline.models.markov.value_iteration import Transitions, Values, value_iteration
from touchline.models.markov.values import ValueFunction

_ANY_ACTION = 0  # V(s) is smoothed as if it were the Q of this action


@dataclass(frozen=True)
class Solution:
    """What value iteration found, and the same after smoothing, which is what ratings use."""

    exact: Values
    smoothed: ValueFunction


def solve(counts: Transitions, settings: ModelSettings) -> Solution:
    """The values, in goals, of the model with these `settings` and these counted transitions."""
    rewards = {int(end): REWARDS.get(end, 0) for end in settings.ends}
    exact = value_iteration(counts, rewards)

    state_keys = encode_pair(exact.states, _ANY_ACTION)
    counted_states = encode_pair(counts.from_state, _ANY_ACTION)
    value = _Smoother(state_keys, exact.value, counted_states, counts.occurrences, settings)

    pair_keys = encode_pair(exact.pair_states, exact.pair_actions)
    counted_pairs = encode_pair(counts.from_state, counts.action)
    q_value = _Smoother(pair_keys, exact.q_value, counted_pairs, counts.occurrences, settings)

    has_swing = settings.is_shared
    smoothed = ValueFunction(
        states=exact.states,
        reward=exact.reward,
        value=value.at(state_keys),
        swing=_swing(exact.states, value, settings) if has_swing else np.zeros(len(state_keys)),
        pairs=pair_keys,
        q_value=q_value.at(pair_keys),
    )
    return Solution(exact, smoothed)


class _Smoother:
    """Draws each value towards those of the zones alike, the more the rarer it is."""

    def __init__(
        self,
        keys: Integers,
        values: Floats,
        counted_keys: Integers,
        occurrences: Integers,
        settings: ModelSettings,
    ) -> None:
        """`keys` are in rising order. `counted_keys` has the key of each counted transition."""
        self.keys, self.values, self.settings = keys, values, settings
        self.seen = np.bincount(np.searchsorted(keys, counted_keys), occurrences, len(keys))

    def at(self, keys: Integers) -> Floats:
        """(n x own value + b x the neighbours' mean) / (n + b), for each key.

        n is how often the key was seen, and b is the model's `smoothing`, or how often its
        neighbours were seen if that is less. So one that was never seen takes their mean, or 0.
        """
        seen, value = self._find(keys)
        if not self.settings.smoothing:
            return value
        state_ids, actions = decode_pair(keys)
        is_alike = zones.alike(self.settings.zones)[decode_state(state_ids).zone]
        row, near_zone = np.nonzero(is_alike)
        near_states = encode_state(replace(decode_state(state_ids[row]), zone=near_zone))
        near_seen, near_value = self._find(encode_pair(near_states, actions[row]))

        seen_around = np.bincount(row, near_seen, len(keys))
        mean_around = np.bincount(row, near_seen * near_value, len(keys)) / seen_around.clip(1)
        borrowed = seen_around.clip(max=self.settings.smoothing)
        return value + (mean_around - value) * borrowed / np.where(borrowed, seen + borrowed, 1)

    def _find(self, keys: Integers) -> tuple[Floats, Floats]:
        """How often each was seen, and its exact value. Both are 0 if it never was."""
        place = find_sorted(self.keys, keys)
        return np.append(self.seen, 0)[place], np.append(self.values, 0)[place]


def _swing(state_ids: Integers, value: _Smoother, settings: ModelSettings) -> Floats:
    """What hangs on who has the ball on each state's spot, in goals.

    It is V if the actor's team has the ball there in open play, plus the opponents' V if they do.
    """
    state, turned = decode_state(state_ids), zones.turned(settings.zones)
    # A state's zone is as the team on the ball sees it.
    own_zone = np.where(state.team == StateTeam.OPPONENT, turned[state.zone], state.zone)
    their_status = MatchStatus.BEHIND + MatchStatus.AHEAD - state.match_status

    # A variable that the model leaves out is 0, and must stay so.
    team = np.where(state.team, StateTeam.OWN, 0)
    their_status = np.where(state.match_status, their_status, 0)
    ours = replace(state, team=team, zone=own_zone, detail=Restart.OPEN_PLAY)
    theirs = replace(ours, match_status=their_status, zone=turned[own_zone])

    our_value = value.at(encode_pair(encode_state(ours), _ANY_ACTION))
    their_value = value.at(encode_pair(encode_state(theirs), _ANY_ACTION))
    return np.where(is_absorbing(state_ids), 0, (our_value + their_value).clip(0))
