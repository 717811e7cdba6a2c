"""Q for home, away and neither, from an LSTM over the possession, by temporal differences."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
import torch
from torch import nn

from touchline.core.progress import Progress
from touchline.systems.hockey.models.events import AWAY, HOME, NEITHER, Array, Events, features
from touchline.systems.shared import networks
from touchline.systems.shared.networks import array, tensor

HIDDEN = 64
PASSES, MAX_STEPS = 30, 12_000  # more passes would learn a few games by heart
SWEEPS = 40  # the targets are worked out afresh for each
BATCH = 512  # possessions
LAMBDA = 0.7  # TD(0) would need a sweep for each event of an episode to carry a goal back


class QNetwork(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, HIDDEN)
        layers = nn.Linear(HIDDEN + inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU()
        self.dense = nn.Sequential(*layers, nn.Linear(HIDDEN, 3))

    def forward(self, traces: nn.utils.rnn.PackedSequence) -> torch.Tensor:
        """Logits for the team with the puck, the other, and neither."""
        return self.dense(torch.cat([self.lstm(traces)[0].data, traces.data], dim=1))


class Traces:
    """Each event is seen with all of its possession so far, and nothing after it."""

    def __init__(self, events: Events) -> None:
        self.events = events
        self.inputs = tensor(features(events))
        self.starts = np.flatnonzero(events.begins(events.possession))
        self.lengths = np.diff(self.starts, append=len(events))
        self.order = np.where(
            events.is_home_puck[:, None], [HOME, AWAY, NEITHER], [AWAY, HOME, NEITHER]
        )

    def logits(self, network: QNetwork, possessions: Array) -> tuple[Array, torch.Tensor]:
        """The events of these possessions, and their logits for home, away and neither."""
        possessions = possessions[np.argsort(-self.lengths[possessions], kind="stable")]
        lengths = self.lengths[possessions]
        sizes = np.searchsorted(-lengths, -np.arange(lengths[0]))
        rows = np.concatenate([self.starts[possessions[:n]] + step for step, n in enumerate(sizes)])
        packed = nn.utils.rnn.PackedSequence(self.inputs[tensor(rows)], torch.as_tensor(sizes))
        return rows, network(packed).gather(1, tensor(self.order[rows]))

    def q(self, network: QNetwork) -> Array:
        q = np.empty((len(self.events), 3))
        with torch.no_grad():
            for part in np.array_split(np.arange(len(self.starts)), len(self.starts) // 4096 + 1):
                rows, logits = self.logits(network, part)
                q[rows] = array(logits.softmax(dim=1))
        q[self.events.is_goal] = np.eye(3)[self.events.next_goal[self.events.is_goal]]
        return q


def train(events: Events, progress: Progress, seed: int, steps: int | None = None) -> bytes:
    traces = Traces(events)
    network, random = networks.seeded(partial(QNetwork, traces.inputs.shape[1]), seed)
    steps = steps or int(np.clip(PASSES * len(traces.starts) / BATCH, SWEEPS, MAX_STEPS))
    is_open = tensor(~events.is_goal)

    def losses() -> Iterator[torch.Tensor]:
        batches = networks.batches(random, len(traces.starts), BATCH)
        # The first sweep learns from outcomes alone, so that the rest start near the truth.
        targets = tensor(np.eye(3)[events.next_goal])
        while True:
            for possessions in islice(batches, -(-steps // SWEEPS)):
                rows, logits = traces.logits(network, possessions)
                each = nn.functional.cross_entropy(logits, targets[tensor(rows)], reduction="none")
                yield (each * is_open[tensor(rows)]).mean()
            targets = tensor(lambda_returns(events, traces.q(network)))

    networks.descend(network, losses(), steps, partial(progress, "Training GIM"), decay=0.1)
    return networks.weights_of(network)


def q_values(weights: bytes | None, events: Events) -> Array:
    traces = Traces(events)
    return traces.q(networks.with_weights(QNetwork(traces.inputs.shape[1]), weights))


def lambda_returns(events: Events, q: Array) -> Array:
    """Sarsa's target is the next event's Q. This one blends in those after it, undiscounted."""
    returns = np.eye(3)[events.next_goal]
    rows = np.flatnonzero(events.is_last)
    while len(rows := rows[(rows > 0) & ~events.is_last[rows - 1]] - 1):
        returns[rows] = (1 - LAMBDA) * q[rows + 1] + LAMBDA * returns[rows + 1]
    return returns
