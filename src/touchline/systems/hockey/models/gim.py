"""Q, the chance that the home side, the away side or neither scores next.

An LSTM reads the possession so far. It is trained by temporal differences.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch import nn

from touchline.core.arrays import Array
from touchline.core.progress import Progress
from touchline.systems.hockey.models.events import AWAY, HOME, NEITHER, OUTCOMES, Events, features
from touchline.systems.shared import networks
from touchline.systems.shared.networks import to_array, to_tensor

HIDDEN = 64
EPOCHS = 30  # more would overfit a few games
MAX_STEPS = 12_000
SWEEPS = 40  # the targets are worked out afresh for each
BATCH, PREDICTION_BATCH = 512, 4096  # possessions
LAMBDA = 0.7  # TD(0) would need a sweep for each event of an episode to carry a goal back


class QNetwork(nn.Module):
    """An LSTM, and dense layers that see both its output and the event's own `inputs` features."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, HIDDEN)
        layers = nn.Linear(HIDDEN + inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()
        self.dense = nn.Sequential(*layers, nn.Linear(HIDDEN, OUTCOMES))

    def forward(self, traces: nn.utils.rnn.PackedSequence) -> torch.Tensor:
        """Logits as (events, 3), in packed order: the team with the puck, the other, neither."""
        outputs, _ = self.lstm(traces)
        return self.dense(torch.cat([outputs.data, traces.data], dim=1))


class Traces:
    """Events as the network reads them: each with its possession so far, and nothing after it."""

    def __init__(self, events: Events) -> None:
        self.events = events
        self.inputs = to_tensor(features(events))
        self.starts = np.flatnonzero(events.changes(events.possession))
        self.lengths = np.diff(self.starts, append=len(events))
        # For each event, which of the network's outputs are home, away and neither.
        self.order = np.where(
            events.is_home_puck[:, None], [HOME, AWAY, NEITHER], [AWAY, HOME, NEITHER]
        )

    def logits(self, network: QNetwork, possessions: Array) -> tuple[Array, torch.Tensor]:
        """The row numbers of these possessions' events, and their logits as (rows, OUTCOMES)."""
        # PyTorch packs the first event of each possession, longest first, then each second event...
        possessions = possessions[np.argsort(-self.lengths[possessions], kind="stable")]
        lengths = self.lengths[possessions]
        still_running = np.searchsorted(-lengths, -np.arange(lengths[0]))
        starts = self.starts[possessions]
        rows = np.concatenate([starts[:count] + step for step, count in enumerate(still_running)])
        inputs = self.inputs[to_tensor(rows)]
        packed = nn.utils.rnn.PackedSequence(inputs, torch.as_tensor(still_running))
        return rows, network(packed).gather(1, to_tensor(self.order[rows]))

    def q(self, network: QNetwork) -> Array:
        """Q at every event, as (events, OUTCOMES). At a goal it is 1 for the side that scored."""
        q = np.empty((len(self.events), OUTCOMES))
        possessions = np.arange(len(self.starts))
        with torch.no_grad():
            for batch in np.array_split(possessions, len(possessions) // PREDICTION_BATCH + 1):
                rows, logits = self.logits(network, batch)
                q[rows] = to_array(logits.softmax(dim=1))
        is_goal = self.events.is_goal
        q[is_goal] = _outcomes(self.events)[is_goal]
        return q


def train(events: Events, progress: Progress, seed: int, steps: int | None = None) -> bytes:
    """Train a network for `steps` batches, by default about EPOCHS epochs. Returns its weights."""
    traces = Traces(events)
    network, random = networks.build_seeded(partial(QNetwork, traces.inputs.shape[1]), seed)
    steps = steps or int(np.clip(EPOCHS * len(traces.starts) / BATCH, SWEEPS, MAX_STEPS))
    steps_per_sweep = math.ceil(steps / SWEEPS)
    is_before_goal = to_tensor(~events.is_goal)

    def losses() -> Iterator[torch.Tensor]:
        batches = networks.batches(random, len(traces.starts), BATCH)
        # The first sweep learns from outcomes alone, so that the rest start near the truth.
        targets = to_tensor(_outcomes(events))
        while True:
            for possessions in islice(batches, steps_per_sweep):
                rows, logits = traces.logits(network, possessions)
                index = to_tensor(rows)
                loss = nn.functional.cross_entropy(logits, targets[index], reduction="none")
                yield (loss * is_before_goal[index]).mean()
            targets = to_tensor(lambda_returns(events, traces.q(network)))

    networks.optimise(network, losses(), steps, partial(progress, "Training GIM"), weight_decay=0.1)
    return networks.dump_weights(network)


def q_values(weights: bytes | None, events: Events) -> Array:
    """Q as (events, OUTCOMES), by the network whose `weights` came from `train`."""
    traces = Traces(events)
    return traces.q(networks.load_weights(QNetwork(traces.inputs.shape[1]), weights))


def lambda_returns(events: Events, q: Array) -> Array:
    """The TD(λ) target of each event, as (events, OUTCOMES), given the current estimate `q`.

    G[t] = (1 - λ) Q[t + 1] + λ G[t + 1], with no discount. At an episode's last event, G is the
    outcome. With λ = 0 this is Sarsa's target.
    """
    returns = _outcomes(events)
    rows = np.flatnonzero(events.is_last)
    while len(rows):  # one step back in every episode at once
        has_earlier = (rows > 0) & ~events.is_last[rows - 1]
        rows = rows[has_earlier] - 1
        returns[rows] = (1 - LAMBDA) * q[rows + 1] + LAMBDA * returns[rows + 1]
    return returns


def _outcomes(events: Events) -> Array:
    """Who did score next, one-hot, as (events, OUTCOMES)."""
    return np.eye(OUTCOMES)[events.next_goal]
