"""DeepHoops: from a window of frames, how the possession will end just after a blind spot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from touchline.core.progress import Progress
from touchline.systems.basketball.models.possession import Array, Possession
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, OFFENCE, RATE, Terminal
from touchline.systems.shared import networks
from touchline.systems.shared.learning import HeldOutScore, Trained
from touchline.systems.shared.networks import array, tensor

# In frames. The paper's window of 128 and blind spot of 16 are at 25 a second.
WINDOW, BLIND_SPOT = 26, 3
HORIZON = 3  # windows before the blind spot that bear the terminal action's label
NULLS = 2  # drawn for each labelled window
CELLS, LAYERS, EMBEDDING, DENSE = 32, 3, 8, 128
FEWEST_POSSESSIONS = 20  # for a player to have an embedding of his own
BATCH, PASSES, MAX_STEPS = 64, 30, 10_000
NOISE = 0.3  # on the inputs in training, or a few hundred possessions are learned by heart
HALF_TRUSTED = 50  # examples of an action, with which its forecast is half its usual share
UNKNOWN = -1  # a window's label, in the blind spot or just before the data ends


class Network(nn.Module):
    def __init__(self, inputs: int, players: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, CELLS, LAYERS, batch_first=True, dropout=0.1)
        self.embedding = nn.Embedding(players + 1, EMBEDDING, padding_idx=0)
        nn.init.zeros_(self.embedding.weight)  # so that nearness is learned, and never chance
        layers = nn.Linear(CELLS + inputs + 3 * EMBEDDING, DENSE), nn.ReLU(), nn.Dropout(0.3)
        self.dense = nn.Sequential(*layers, nn.Linear(DENSE, len(Terminal)))

    def forward(self, windows: torch.Tensor, players: torch.Tensor) -> torch.Tensor:
        """`players` has the man on the ball, the offence and the defence."""
        who = self.embedding(players)
        sides = who[:, BALL], who[:, OFFENCE].mean(dim=1), who[:, DEFENCE].mean(dim=1)
        return self.dense(torch.cat([self.lstm(windows)[0][:, -1], windows[:, -1], *sides], dim=1))


class Windows:
    """One for each frame of each possession. An early one repeats the first frame."""

    def __init__(self, possessions: Sequence[Possession], players: Sequence[str]) -> None:
        numbers = {player: number for number, player in enumerate(players, 1)}
        lengths = list(map(len, possessions))
        self.moments = tensor(np.vstack(list(map(_moments, possessions))))
        self.first = np.repeat(np.cumsum(lengths) - lengths, lengths)
        self.labels = np.concatenate(list(map(_labels, possessions)))
        parts = []
        for possession in possessions:
            ten = np.array([0, *(numbers.get(player, 0) for player in possession.players)])
            parts.append(
                np.column_stack(
                    [ten[possession.last_holders], np.tile(ten[1:], (len(possession), 1))]
                )
            )
        self.players = tensor(np.vstack(parts))

    def __call__(self, ends: Array) -> tuple[torch.Tensor, torch.Tensor]:
        frames = np.maximum(ends[:, None] + np.arange(1 - WINDOW, 1), self.first[ends, None])
        return self.moments[tensor(frames)], self.players[tensor(ends)]


@dataclass
class DeepHoops:
    learned: dict[str, Any]
    network: Network

    @classmethod
    def of(cls, stored: Trained) -> "DeepHoops":
        network = Network(stored.learned["inputs"], len(stored.learned["players"]))
        return cls(stored.learned, networks.with_weights(network, stored.weights))

    def chances(self, windows: Windows, is_corrected: bool = True) -> Array:
        """Corrected, nulls are as likely as in play rather than as in training."""
        ends = np.arange(len(windows.labels))
        with torch.no_grad():
            parts = np.array_split(ends, len(ends) // 1024 + 1)
            logits = torch.cat([self.network(*windows(part)) for part in parts])
        logits[:, Terminal.NULL] += is_corrected * self.learned["null_log_odds"]
        chances, trust = array(logits.softmax(dim=1))[:, 1:], np.array(self.learned["trust"])
        endings = trust * chances + (1 - trust) * self.shares(is_corrected)[1:]
        endings /= np.maximum(endings.sum(axis=1, keepdims=True), 1)
        return np.column_stack([(1 - endings.sum(axis=1)).clip(0), endings])

    def shares(self, is_corrected: bool) -> Array:
        shares = np.array(self.learned["shares"])
        sampled = np.append(NULLS, shares[1:] / shares[1:].sum()) / (NULLS + 1)
        return shares if is_corrected else sampled

    def expected_points(self, possessions: Sequence[Possession]) -> list[Array]:
        """While nothing is about to end, a possession is worth an average one."""
        points = (
            self.chances(Windows(possessions, self.learned["players"])) @ self.learned["points"]
        )
        each = np.split(points, np.cumsum(list(map(len, possessions)))[:-1])
        # The network has never looked into the blind spot.
        return [own[np.minimum(np.arange(len(own)), len(own) - 1 - BLIND_SPOT)] for own in each]

    def scores(self, possessions: Sequence[Possession]) -> list[HeldOutScore]:
        """Brier skill over the usual shares: on every window, and on the paper's sample."""
        windows = Windows(possessions, self.learned["players"])
        labels = windows.labels
        ends = np.cumsum(list(map(len, possessions))) - 1 - BLIND_SPOT
        ends, nulls = ends[labels[ends] > 0], np.flatnonzero(labels == Terminal.NULL)
        if not (len(ends) and len(nulls)):
            return []
        sample = np.append(ends, np.random.default_rng(0).choice(nulls, NULLS * len(ends)))
        every = np.flatnonzero(labels != UNKNOWN)
        scores = []
        for measure, rows in (("brier_skill", every), ("sampled_brier_skill", sample)):
            chances, usual = self.chances(windows, rows is every), self.shares(rows is every)
            truth = np.eye(len(Terminal))[labels[rows]]
            ours, theirs = (
                ((forecast - truth) ** 2).sum(axis=0) for forecast in (chances[rows], usual)
            )
            scores.append(
                HeldOutScore("all", measure, float(1 - ours.sum() / theirs.sum()), len(rows))
            )
            scores += [
                HeldOutScore(
                    it.name.lower(),
                    measure,
                    float(1 - ours[it] / theirs[it]),
                    int(truth[:, it].sum()),
                )
                for it in Terminal
                if truth[:, it].any()
            ]
        return scores


def train(
    possessions: Sequence[Possession], progress: Progress, seed: int, steps: int | None = None
) -> DeepHoops:
    seen = Counter(player for possession in possessions for player in possession.players)
    players = sorted(player for player, count in seen.items() if count >= FEWEST_POSSESSIONS)
    windows = Windows(possessions, players)
    ending, nulls = (
        np.flatnonzero(windows.labels > 0),
        np.flatnonzero(windows.labels == Terminal.NULL),
    )
    inputs = windows.moments.shape[1]
    network, random = networks.seeded(partial(Network, inputs, len(players)), seed)
    labels = tensor(windows.labels)

    def losses() -> Iterator[torch.Tensor]:
        while True:
            ends = np.append(random.choice(ending, BATCH), random.choice(nulls, NULLS * BATCH))
            moments, who = windows(ends)
            moments = moments + NOISE * torch.randn_like(moments)
            # Hiding players teaches it what to expect of one whom it has never seen.
            logits = network(moments, who * (torch.rand_like(who, dtype=torch.float) > 0.2))
            yield nn.functional.cross_entropy(logits, labels[tensor(ends)])

    steps = steps or min(PASSES * len(possessions) // BATCH, MAX_STEPS)
    networks.descend(network, losses(), steps, partial(progress, "Training DeepHoops"), decay=0.1)
    counts = np.bincount(windows.labels[windows.labels != UNKNOWN], minlength=len(Terminal))
    learned = {
        "inputs": inputs,
        "players": players,
        "embeddings": array(network.embedding.weight)[1:].tolist(),
        "shares": (counts / counts.sum()).tolist(),
        "trust": (counts / (counts + HORIZON * HALF_TRUSTED))[1:].tolist(),
        "null_log_odds": float(np.log(len(nulls) / len(ending) / NULLS)),
        "points": _points(possessions),
    }
    return DeepHoops(learned, network)


def _points(possessions: Sequence[Possession]) -> list[float]:
    """What follows each terminal action on average. Null has the mean of them all."""
    known = [p for p in possessions if p.terminal and not np.isnan(p.points)]
    usual = float(np.mean([p.points for p in known]))
    return [
        float(np.mean([p.points for p in known if p.terminal == it] or [usual])) for it in Terminal
    ]


def _labels(possession: Possession) -> Array:
    left = np.arange(len(possession))[::-1]
    last = possession.terminal or UNKNOWN
    return np.select(
        [left < BLIND_SPOT, left < BLIND_SPOT + HORIZON], [UNKNOWN, last], Terminal.NULL
    )


def _moments(possession: Possession) -> Array:
    """Players stand in order of nearness to the ball, so that a column means one thing."""
    at, velocity = possession.at, possession.velocity
    gaps = abs(at - at[:, [BALL]])
    order = np.hstack(
        [0 * gaps[:, :1], *(np.argsort(gaps[:, s]) + s.start for s in (OFFENCE, DEFENCE))]
    )
    at, velocity, gaps = (np.take_along_axis(x, order.astype(int), 1) for x in (at, velocity, gaps))
    inwards = -(velocity * np.exp(-1j * np.angle(at))).real
    marking = abs(at[:, OFFENCE, None] - at[:, None, DEFENCE]).min(axis=2)
    height = np.nan_to_num(possession.heights, nan=4)
    columns = [
        *(
            np.log1p(abs(at)) - 3,
            abs(np.angle(-at)) - 0.7,
            np.tanh(abs(velocity) / 12),
            np.tanh(inwards / 12),
        ),
        *(
            np.exp(-gaps[:, 1:] / 5) * 2,
            np.exp(-marking / 5) * 2,
            np.exp(-abs(at[:, BALL]) / 8) * 3,
        ),
        *(height / 3 - 1.3, np.diff(height, prepend=height[:1]) / 2),
        *(
            np.nan_to_num(possession.shot_clocks / 8 - 1.5),
            np.nan_to_num(np.exp(-possession.shot_clocks / 3)),
        ),
        np.minimum(np.arange(len(at)) / RATE, 24) / 8 - 1,
    ]
    return np.column_stack(columns).astype(np.float32)
