"""DeepHoops (Sicilia, Pelechrinis and Goldsberry, 2019): how a possession is about to end.

A window of frames is labelled with the terminal action if that follows just after a short blind
spot. Any other window is null.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from touchline.core.arrays import Array
from touchline.core.progress import Progress
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, FRAME_RATE, OFFENCE, Terminal
from touchline.systems.shared import networks
from touchline.systems.shared.networks import to_array, to_tensor
from touchline.systems.shared.training import HeldOutScore, TrainedModel

# In frames. The paper's window of 128 and blind spot of 16 are at 25 a second.
WINDOW, BLIND_SPOT = 26, 3
HORIZON = 3  # windows before the blind spot that bear the terminal action's label
NULLS = 2  # null windows drawn for each that has a terminal action
CELLS, LAYERS, EMBEDDING, DENSE = 32, 3, 8, 128
MIN_POSSESSIONS = 20  # for a player to have an embedding of his own
BATCH, EPOCHS, MAX_STEPS = 64, 30, 10_000
PREDICTION_BATCH = 1024
PLAYER_DROPOUT = 0.2  # hiding players teaches it what to expect of one whom it has never seen
NOISE = 0.3  # on the inputs in training, or a few hundred possessions are learned by heart
HALF_TRUSTED = 50  # examples of an action, with which its forecast is half its usual share
UNKNOWN = -1  # a window's label, in the blind spot or just before the data ends


class Network(nn.Module):
    """An LSTM over a window, and a dense layer that also sees the players' embeddings.

    A frame has `inputs` features. Players are numbered from 1 to `players`, and 0 is unknown.
    """

    def __init__(self, inputs: int, players: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, CELLS, LAYERS, batch_first=True, dropout=0.1)
        self.embedding = nn.Embedding(players + 1, EMBEDDING, padding_idx=0)
        nn.init.zeros_(self.embedding.weight)  # so that nearness is learned, and never chance
        layers = nn.Linear(CELLS + inputs + 3 * EMBEDDING, DENSE), nn.ReLU(), nn.Dropout(0.3)
        self.dense = nn.Sequential(*layers, nn.Linear(DENSE, len(Terminal)))

    def forward(self, windows: torch.Tensor, players: torch.Tensor) -> torch.Tensor:
        """Logits as (batch, terminals), from `windows` as (batch, WINDOW, inputs).

        `players` is (batch, SLOTS), with the man on the ball in the ball's slot.
        """
        embedded = self.embedding(players)
        holder = embedded[:, BALL]
        offence = embedded[:, OFFENCE].mean(dim=1)
        defence = embedded[:, DEFENCE].mean(dim=1)
        outputs, _ = self.lstm(windows)
        inputs = outputs[:, -1], windows[:, -1], holder, offence, defence
        return self.dense(torch.cat(inputs, dim=1))


class Windows:
    """The window that ends at each frame of each possession, and its label.

    `players` lists the ids of those who have an embedding.
    """

    def __init__(self, possessions: Sequence[Possession], players: Sequence[str]) -> None:
        lengths = [len(possession) for possession in possessions]
        self.features = to_tensor(np.vstack([_features(p) for p in possessions]))
        self.labels = np.concatenate([_labels(p) for p in possessions])
        self.possession_start = np.repeat(np.cumsum(lengths) - lengths, lengths)
        numbers = {player: number for number, player in enumerate(players, 1)}
        parts = []
        for possession in possessions:
            by_slot = np.array([0, *(numbers.get(player, 0) for player in possession.players)])
            by_frame = np.tile(by_slot, (len(possession), 1))
            by_frame[:, BALL] = by_slot[possession.last_holders]
            parts.append(by_frame)
        self.players = to_tensor(np.vstack(parts))

    def inputs(self, ends: Array) -> tuple[torch.Tensor, torch.Tensor]:
        """The network's arguments for the windows that end at these frames.

        A window that would begin before its possession repeats the first frame.
        """
        frames = ends[:, None] + np.arange(1 - WINDOW, 1)
        frames = np.maximum(frames, self.possession_start[ends, None])
        return self.features[to_tensor(frames)], self.players[to_tensor(ends)]


@dataclass
class DeepHoops:
    """A trained network, and the parameters that turn its outputs into chances and points."""

    learned: dict[str, Any]  # as `train` describes them
    network: Network

    @classmethod
    def from_stored(cls, stored: TrainedModel) -> "DeepHoops":
        """The model with these parameters and weights, ready to predict."""
        network = Network(stored.learned["inputs"], len(stored.learned["players"]))
        return cls(stored.learned, networks.load_weights(network, stored.weights))

    def chances(self, windows: Windows, is_corrected: bool = True) -> Array:
        """The chance of each label, as (windows, terminals), with null first.

        Training draws far fewer nulls than play has. `is_corrected` makes up for that.
        """
        ends = np.arange(len(windows.labels))
        with torch.no_grad():
            batches = np.array_split(ends, len(ends) // PREDICTION_BATCH + 1)
            logits = torch.cat([self.network(*windows.inputs(batch)) for batch in batches])
        if is_corrected:
            logits[:, Terminal.NULL] += self.learned["null_log_odds"]
        forecast = to_array(logits.softmax(dim=1))[:, 1:]
        # The forecast of an ending that was rare in training is shrunk towards its base rate.
        trust = np.array(self.learned["trust"])
        endings = trust * forecast + (1 - trust) * self.base_rates(is_corrected)[1:]
        endings /= np.maximum(endings.sum(axis=1, keepdims=True), 1)
        null = (1 - endings.sum(axis=1)).clip(0)
        return np.column_stack([null, endings])

    def base_rates(self, is_corrected: bool) -> Array:
        """Each label's share of the windows: in play if `is_corrected`, else as training drew."""
        shares = np.array(self.learned["shares"])
        if is_corrected:
            return shares
        return np.append(NULLS, shares[1:] / shares[1:].sum()) / (NULLS + 1)

    def expected_points(self, possessions: Sequence[Possession]) -> list[Array]:
        """For each possession, its expected points in each frame.

        Each label's chance is weighed by the points that usually follow it. While nothing is about
        to end, a possession is worth an average one.
        """
        windows = Windows(possessions, self.learned["players"])
        points = self.chances(windows) @ self.learned["points"]
        ends = np.cumsum([len(possession) for possession in possessions])
        found = []
        for own in np.split(points, ends[:-1]):
            # The network never trained on the blind spot, so those frames keep the value before it.
            last_seen = len(own) - 1 - BLIND_SPOT
            found.append(own[np.minimum(np.arange(len(own)), last_seen)])
        return found

    def scores(self, possessions: Sequence[Possession]) -> list[HeldOutScore]:
        """Brier skill over the base rates, on every window and on a sample like the paper's.

        The sample has each possession's last labelled window, and NULLS null ones for each.
        """
        windows = Windows(possessions, self.learned["players"])
        labels = windows.labels
        last_seen = np.cumsum([len(possession) for possession in possessions]) - 1 - BLIND_SPOT
        endings = last_seen[labels[last_seen] > Terminal.NULL]
        nulls = np.flatnonzero(labels == Terminal.NULL)
        if not (len(endings) and len(nulls)):
            return []
        sample = np.append(endings, np.random.default_rng(0).choice(nulls, NULLS * len(endings)))
        every = np.flatnonzero(labels != UNKNOWN)
        return [
            *self._brier_skill("brier_skill", windows, every, is_corrected=True),
            *self._brier_skill("sampled_brier_skill", windows, sample, is_corrected=False),
        ]

    def _brier_skill(
        self, measure: str, windows: Windows, rows: Array, is_corrected: bool
    ) -> Iterator[HeldOutScore]:
        """1 - squared error / the base rates' squared error: in all, then for each label seen."""
        truth = np.eye(len(Terminal))[windows.labels[rows]]
        error = ((self.chances(windows, is_corrected)[rows] - truth) ** 2).sum(axis=0)
        base_error = ((self.base_rates(is_corrected) - truth) ** 2).sum(axis=0)
        yield HeldOutScore("all", measure, float(1 - error.sum() / base_error.sum()), len(rows))
        for terminal in Terminal:
            if count := int(truth[:, terminal].sum()):
                skill = float(1 - error[terminal] / base_error[terminal])
                yield HeldOutScore(terminal.name.lower(), measure, skill, count)


def train(
    possessions: Sequence[Possession], progress: Progress, seed: int, steps: int | None = None
) -> DeepHoops:
    """Train for `steps` batches: by default, enough to draw each possession EPOCHS times."""
    appearances = Counter(player for possession in possessions for player in possession.players)
    players = sorted(player for player, count in appearances.items() if count >= MIN_POSSESSIONS)
    windows = Windows(possessions, players)
    endings = np.flatnonzero(windows.labels > Terminal.NULL)
    nulls = np.flatnonzero(windows.labels == Terminal.NULL)
    inputs = windows.features.shape[1]
    network, random = networks.build_seeded(partial(Network, inputs, len(players)), seed)
    labels = to_tensor(windows.labels)

    def losses() -> Iterator[torch.Tensor]:
        while True:
            ends = np.append(random.choice(endings, BATCH), random.choice(nulls, NULLS * BATCH))
            features, numbers = windows.inputs(ends)
            noisy = features + NOISE * torch.randn_like(features)
            is_shown = torch.rand_like(numbers, dtype=torch.float) > PLAYER_DROPOUT
            logits = network(noisy, numbers * is_shown)
            yield nn.functional.cross_entropy(logits, labels[to_tensor(ends)])

    steps = steps or min(EPOCHS * len(possessions) // BATCH, MAX_STEPS)
    report = partial(progress, "Training DeepHoops")
    networks.optimise(network, losses(), steps, report, weight_decay=0.1)
    counts = np.bincount(windows.labels[windows.labels != UNKNOWN], minlength=len(Terminal))
    learned = {
        "inputs": inputs,  # features in a frame
        "players": players,
        "embeddings": to_array(network.embedding.weight)[1:].tolist(),  # by player
        "shares": (counts / counts.sum()).tolist(),  # of the windows, by label
        "trust": (counts / (counts + HORIZON * HALF_TRUSTED))[1:].tolist(),  # by label but null
        "null_log_odds": float(np.log(len(nulls) / len(endings) / NULLS)),  # undoes the sampling
        "points": _mean_points(possessions),  # by label
    }
    return DeepHoops(learned, network)


def _mean_points(possessions: Sequence[Possession]) -> list[float]:
    """The mean points after each terminal action. Null, or one never seen, has the overall mean."""
    known = [possession for possession in possessions if possession.has_outcome]
    overall = float(np.mean([possession.points for possession in known]))
    means = []
    for terminal in Terminal:
        points = [possession.points for possession in known if possession.terminal == terminal]
        means.append(float(np.mean(points)) if points else overall)
    return means


def _labels(possession: Possession) -> Array:
    """The label of the window that ends at each frame: a Terminal, or UNKNOWN."""
    frames_left = np.arange(len(possession))[::-1]
    labels = np.full(len(possession), int(Terminal.NULL))
    labels[frames_left < BLIND_SPOT + HORIZON] = possession.terminal or UNKNOWN
    labels[frames_left < BLIND_SPOT] = UNKNOWN
    return labels


def _features(possession: Possession) -> Array:
    """The network's inputs, as (frames, inputs), each scaled to lie roughly within 2 of 0.

    Each side is sorted by nearness to the ball, so that a column means one thing. A stored network
    relies on the order of the columns and on their scales.
    """
    to_ball = abs(possession.positions - possession.positions[:, [BALL]])
    order = np.full(to_ball.shape, BALL)
    for side in (OFFENCE, DEFENCE):
        order[:, side] = np.argsort(to_ball[:, side]) + side.start
    positions = np.take_along_axis(possession.positions, order, axis=1)
    velocity = np.take_along_axis(possession.velocity, order, axis=1)
    to_ball = np.take_along_axis(to_ball, order, axis=1)

    speed_to_hoop = -(velocity * np.exp(-1j * np.angle(positions))).real
    to_guard = abs(positions[:, OFFENCE, None] - positions[:, None, DEFENCE]).min(axis=2)
    height = np.nan_to_num(possession.heights, nan=4)
    seconds_played = np.arange(len(possession)) / FRAME_RATE
    columns = [
        np.log1p(abs(positions)) - 3,
        abs(np.angle(-positions)) - 0.7,
        np.tanh(abs(velocity) / 12),
        np.tanh(speed_to_hoop / 12),
        np.exp(-to_ball[:, 1:] / 5) * 2,
        np.exp(-to_guard / 5) * 2,
        np.exp(-abs(positions[:, BALL]) / 8) * 3,
        height / 3 - 1.3,
        np.diff(height, prepend=height[:1]) / 2,
        np.nan_to_num(possession.shot_clocks / 8 - 1.5),
        np.nan_to_num(np.exp(-possession.shot_clocks / 3)),
        np.minimum(seconds_played, 24) / 8 - 1,
    ]
    return np.column_stack(columns).astype(np.float32)
