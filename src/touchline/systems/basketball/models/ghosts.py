"""Bhostgusters (Seidl and others, 2018): ghosts that defend as the league does.

There are five two-layer LSTMs, one for each defensive role. In each frame, each moves its ghost
in answer to the ball and the attackers. Distances are in feet, and velocities in feet a frame.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from touchline.core.arrays import Array, Mask
from touchline.core.progress import Progress
from touchline.systems.basketball.models import marking
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import DEFENCE, FRAME_RATE, SLOTS, TEAM_SIZE
from touchline.systems.shared import networks
from touchline.systems.shared.networks import to_array, to_tensor
from touchline.systems.shared.training import HeldOutScore, TrainedModel

ROLES = TEAM_SIZE
CELLS = 64
INPUTS = 62  # that `_features` gives each ghost
CONTEXT = 5  # of those: the shot clock, the game clock, the lead, and his fouls and minutes
CONTEXT_DROPOUT = 0.2  # sketches, and many files, have no context
KNOWN_FRAMES = 2  # of the real defence, which a roll-out starts from
MOMENTUM = 0.7  # the share of its velocity that a ghost keeps from one frame to the next
BATCH, EPOCHS, MAX_STEPS = 96, 60, 6000
PREDICTION_BATCH = 512
ROLE_SAMPLE = 2000  # frames from which the roles are found
SCORED_SECONDS = 2, 5
# For each role, all the roles in turn, beginning with its own.
_FROM_OWN = to_tensor((np.arange(ROLES)[:, None] + np.arange(ROLES)) % ROLES)


class Span(NamedTuple):
    """The frames of a possession from `start` up to, but without, `end`."""

    possession: Possession
    start: int
    end: int


class Stage(Enum):
    """A stage of training, with its share of the steps and the frames that it rolls out."""

    ONE_STEP = 0.15, 8  # from where everyone really was
    SEVERAL_STEPS = 0.25, 12  # from where the ghost itself went, beside real teammates
    JOINT = 0.6, 30  # beside the other ghosts

    def __init__(self, share: float, frames: int) -> None:
        self.share = share
        self.frames = frames


class LinearByRole(nn.Module):
    """A linear layer for each role, all applied in one call. They start out the same."""

    def __init__(self, inputs: int, outputs: int, scale: float = 1) -> None:
        super().__init__()
        weight = torch.randn(1, inputs, outputs).repeat(ROLES, 1, 1)
        self.weight = nn.Parameter(weight * scale / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(ROLES, 1, outputs))

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        """(ROLES, batch, outputs), from `inputs` that are joined along their last axis."""
        return torch.baddbmm(self.bias, torch.cat(inputs, dim=2), self.weight)


class Network(nn.Module):
    """The five LSTMs. Their cells are written out, since nn.LSTM would take a call for each."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            LinearByRole(size + CELLS, 4 * CELLS) for size in (INPUTS, CELLS)
        )
        self.push = LinearByRole(2 * CELLS + INPUTS, 2, scale=0.05)  # a ghost's acceleration

    def forward(self, positions: torch.Tensor, context: torch.Tensor, stage: Stage) -> torch.Tensor:
        """The ghosts' positions after the KNOWN_FRAMES, as (frames, ROLES, batch, 2).

        `positions` and `context` are as `_batch` gives them.
        """
        real = positions[:, DEFENCE]
        attack = positions[:, : DEFENCE.start]  # the ball and the attackers
        attack_velocities = attack[1:] - attack[:-1]
        ghost = real[1]
        velocity = real[1] - real[0]
        zeros = positions.new_zeros(ROLES, positions.shape[2], CELLS)
        states = [(zeros, zeros) for _ in self.layers]
        path = []
        for frame in range(KNOWN_FRAMES, len(positions)):
            if stage == Stage.ONE_STEP:
                ghost = real[frame - 1]
                velocity = real[frame - 1] - real[frame - 2]
            team = ghost if stage == Stage.JOINT else real[frame - 1]
            features = _features(
                ghost, velocity, team, attack[frame], attack_velocities[frame - 1], context[frame]
            )
            activations = [features]
            for number, layer in enumerate(self.layers):
                hidden, cell = states[number]
                gates, update = layer(activations[-1], hidden).split([3 * CELLS, CELLS], dim=2)
                input_gate, forget_gate, output_gate = gates.sigmoid().chunk(3, dim=2)
                cell = forget_gate * cell + input_gate * update.tanh()
                hidden = output_gate * cell.tanh()
                states[number] = hidden, cell
                activations.append(hidden)
            velocity = MOMENTUM * velocity + self.push(*activations)
            ghost = ghost + velocity
            path.append(ghost)
        return torch.stack(path)


@dataclass
class Ghosts:
    """A trained network, and the attackers' roles by which its ghosts pick up their men."""

    roles: Array  # from `marking.fit_roles`
    network: Network

    @classmethod
    def from_stored(cls, stored: TrainedModel) -> "Ghosts":
        """The ghosts with these roles and weights, ready to predict."""
        roles = np.array(stored.learned["roles"]) @ [1, 1j]
        return cls(roles, networks.load_weights(Network(), stored.weights))

    @property
    def learned(self) -> dict[str, Any]:
        """The roles as JSON, to store beside the weights."""
        return {"roles": [[role.real, role.imag] for role in self.roles.tolist()]}

    def roll_out(self, spans: Sequence[Span]) -> list[Array]:
        """For each span, the ghosts' positions as (frames, 5), in the real defenders' order.

        The first KNOWN_FRAMES are the real defence's. After those the ghosts see none of it.
        """
        paths = []
        for first in range(0, len(spans), PREDICTION_BATCH):
            batch = spans[first : first + PREDICTION_BATCH]
            longest = max(end - start for _, start, end in batch)
            positions, context, orders = _batch(batch, self.roles, longest)
            with torch.no_grad():
                rolled = self.network(positions, context, Stage.JOINT)
            defence = torch.cat([positions[:KNOWN_FRAMES, DEFENCE], rolled])
            for case, (_, start, end) in enumerate(batch):
                by_role = to_array(defence[: end - start, :, case]) @ np.array([1, 1j])
                paths.append(by_role[:, np.argsort(orders[case][DEFENCE])])
        return paths

    def scores(self, possessions: Sequence[Possession]) -> list[HeldOutScore]:
        """The mean feet from the real defender, for the ghosts and for two baselines.

        Each is rolled out from a possession's start, and measured over and at SCORED_SECONDS.
        """
        scores = []
        for seconds in SCORED_SECONDS:
            frames = KNOWN_FRAMES + seconds * FRAME_RATE
            spans = [Span(p, 0, frames) for p in possessions if len(p) >= frames]
            if not spans:
                continue
            real = np.array([span.possession.positions[:frames] for span in spans])
            forecasts = {
                "ghosts": self.roll_out(spans),
                "constant_velocity": [marking.constant_velocity(play) for play in real],
                "man_marking": [marking.man_marking(play) for play in real],
            }
            for candidate, paths in forecasts.items():
                feet = abs(np.array(paths) - real[:, :, DEFENCE])[:, KNOWN_FRAMES:]
                over, at_end = float(feet.mean()), float(feet[:, -1].mean())
                scores.append(HeldOutScore(candidate, f"feet_over_{seconds}s", over, len(spans)))
                scores.append(HeldOutScore(candidate, f"feet_at_{seconds}s", at_end, len(spans)))
        return scores


def train(
    possessions: Sequence[Possession], progress: Progress, seed: int, steps: int | None = None
) -> Ghosts:
    """Find the roles, and train the ghosts to keep near the real defenders, one Stage at a time.

    `steps` is the batches in all: by default, enough to draw each possession EPOCHS times.
    """
    network, random = networks.build_seeded(Network, seed)
    sampled = random.choice(len(possessions), ROLE_SAMPLE)
    roles = marking.fit_roles(np.array([random.choice(possessions[n].positions) for n in sampled]))
    lengths = np.array([len(possession) for possession in possessions])

    def losses(stage: Stage) -> Iterator[torch.Tensor]:
        frames = KNOWN_FRAMES + stage.frames
        while True:
            chosen = random.choice(len(possessions), BATCH, p=lengths / lengths.sum())
            ends = lengths[chosen]
            # A negative draw becomes frame 0, so that a possession's start is drawn more often.
            starts = random.integers(-FRAME_RATE, np.maximum(ends - frames // 2, 1)).clip(0)
            spans = [
                Span(possessions[n], start, end)
                for n, start, end in zip(chosen, starts, ends, strict=True)
            ]
            is_mirrored = random.random(BATCH) < 0.5
            positions, context, _ = _batch(spans, roles, frames, is_mirrored)
            has_context = torch.rand_like(context[:1, :1, :, :1]) > CONTEXT_DROPOUT
            path = network(positions, context * has_context, stage)
            feet = _length(path - positions[KNOWN_FRAMES:, DEFENCE]).squeeze(3)
            is_in_span = np.arange(KNOWN_FRAMES, frames)[:, None, None] < ends - starts
            yield (feet * to_tensor(is_in_span)).mean()

    steps = steps or min(EPOCHS * len(possessions) // BATCH, MAX_STEPS)
    for stage in Stage:
        report = partial(progress, f"Training ghosts ({stage.name.lower().replace('_', ' ')})")
        networks.optimise(network, losses(stage), int(stage.share * steps) + 1, report)
    return Ghosts(roles, network)


def _batch(
    spans: Sequence[Span], roles: Array, frames: int, is_mirrored: Mask | None = None
) -> tuple[torch.Tensor, torch.Tensor, list[Array]]:
    """The network's arguments for these spans, and the order into which each one's slots were put.

    Positions are (frames, SLOTS, spans, 2), and the context is (frames, ROLES, spans, CONTEXT).
    Players are put in order of role as they stand in the last known frame. A short span repeats
    its last frame. One that `is_mirrored` has its left and right swapped.
    """
    positions = np.empty((frames, SLOTS, len(spans)), complex)
    context = np.empty((frames, ROLES, len(spans), CONTEXT))
    orders = []
    for case, (possession, start, end) in enumerate(spans):
        rows = np.minimum(np.arange(start, start + frames), end - 1)
        points = possession.positions[rows]
        if is_mirrored is not None and is_mirrored[case]:
            points = points.conj()
        order = marking.role_order(points[KNOWN_FRAMES - 1], roles)
        orders.append(order)
        positions[:, :, case] = points[:, order]
        defenders = order[DEFENCE] - 1  # among the players, who are without the ball's slot
        context[:, :, case, 0] = possession.shot_clocks[rows, None] / 12 - 1
        context[:, :, case, 1] = possession.game_clock / 360 - 1
        context[:, :, case, 2] = possession.lead / 15
        context[:, :, case, 3] = possession.fouls[defenders] / 2 - 0.75
        context[:, :, case, 4] = possession.minutes_played[defenders] / 15 - 1
    xy = np.stack([positions.real, positions.imag], axis=3)
    return to_tensor(xy), to_tensor(np.nan_to_num(context)), orders


def _features(
    ghost: torch.Tensor,
    velocity: torch.Tensor,
    team: torch.Tensor,
    attack: torch.Tensor,
    attack_velocity: torch.Tensor,
    context: torch.Tensor,
) -> torch.Tensor:
    """What each ghost sees in one frame from where it stands, as (ROLES, batch, INPUTS).

    `ghost`, its `velocity` and the `team` beside it are (ROLES, batch, 2). `attack` and its
    velocity have the ball first, and so one row more. A stored network relies on the order of the
    columns and on their scales.
    """
    # Each ghost sees the ball, then its own man, the other attackers, and its four teammates.
    attack_order = torch.cat([torch.zeros_like(_FROM_OWN[:, :1]), _FROM_OWN + 1], dim=1)
    offsets = torch.cat([attack[attack_order], team[_FROM_OWN[:, 1:]]], dim=1) - ghost[:, None]
    feet = _length(offsets)
    ball, man = attack[:1], attack[1:]
    to_usual_spot = marking.MAN_WEIGHT * man + marking.BALL_WEIGHT * ball - ghost
    direction_and_nearness = torch.cat([offsets * 2 / (feet + 10), 6 / (feet + 3)], dim=3)
    columns = (
        direction_and_nearness.transpose(1, 2).flatten(2),
        (attack_velocity[attack_order] / 3).tanh().transpose(1, 2).flatten(2) * 2,
        ghost / 25,
        velocity / 1.5,
        (to_usual_spot / 10).tanh() * 2,
        man / 25,
        ball.expand_as(ghost) / 25,
        ((man - ball).norm(dim=2, keepdim=True) / -4).exp(),
        offsets[:, 0] / 15,  # to the ball
        offsets[:, 1] / 15,  # to its man
        context,
    )
    return torch.cat(columns, dim=2)


def _length(offsets: torch.Tensor) -> torch.Tensor:
    """The length along the last axis, which is kept. It is never 0, where it has no gradient."""
    return (offsets.square().sum(dim=-1, keepdim=True) + 0.01).sqrt()
