"""Bhostgusters: five two-layer LSTMs, one for each defensive role, that imitate the league."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial

import numpy as np
import torch
from torch import nn

from touchline.core.progress import Progress
from touchline.systems.basketball.models import marking
from touchline.systems.basketball.models.possession import Array, Possession
from touchline.systems.basketball.vocabulary import DEFENCE, RATE
from touchline.systems.shared import networks
from touchline.systems.shared.learning import HeldOutScore, Trained
from touchline.systems.shared.networks import array, tensor

ROLES, CELLS, INPUTS = 5, 64, 62
KNOWN = 2  # frames of the real defence that a roll-out starts from
BATCH, PASSES, MAX_STEPS = 96, 60, 6000
SCORED_SECONDS = 2, 5
# Each role sees the others in turn, beginning with its own.
_FROM_OWN = tensor((np.arange(ROLES)[:, None] + np.arange(ROLES)) % ROLES)


class Stage(Enum):
    """Its share of the training, and the frames that it rolls out."""

    ONE_STEP = 0.15, 8  # from where everyone really was
    SEVERAL_STEPS = 0.25, 12  # from where the ghost itself went, beside real teammates
    JOINT = 0.6, 30  # beside the other ghosts


class Linears(nn.Module):
    """A linear layer for each role, all applied in one call."""

    def __init__(self, inputs: int, outputs: int, scale: float = 1) -> None:
        super().__init__()
        self.weight = nn.Parameter(
            torch.randn(1, inputs, outputs).repeat(ROLES, 1, 1) * scale / inputs**0.5
        )
        self.bias = nn.Parameter(torch.zeros(ROLES, 1, outputs))

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return torch.baddbmm(self.bias, torch.cat(inputs, dim=2), self.weight)


class Network(nn.Module):
    """The cells are written out, since five nn.LSTMs would take five times the calls in a frame."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Linears(size + CELLS, 4 * CELLS) for size in (INPUTS, CELLS))
        self.push = Linears(2 * CELLS + INPUTS, 2, 0.05)

    def forward(self, at: torch.Tensor, context: torch.Tensor, stage: Stage) -> torch.Tensor:
        """`at` is by frame, slot, case and axis. Gives the defence in the frames after KNOWN."""
        real, attack = at[:, DEFENCE], at[:, : DEFENCE.start]
        runs = attack[1:] - attack[:-1]
        ghost, run = real[1], real[1] - real[0]
        states = [(at.new_zeros(ROLES, at.shape[2], CELLS),) * 2 for _ in self.layers]
        path = []
        for frame in range(KNOWN, len(at)):
            if stage == Stage.ONE_STEP:
                ghost, run = real[frame - 1], real[frame - 1] - real[frame - 2]
            team = ghost if stage == Stage.JOINT else real[frame - 1]
            seen = [_view(ghost, run, team, attack[frame], runs[frame - 1], context[frame])]
            for number, layer in enumerate(self.layers):
                output, memory = states[number]
                gates, news = layer(seen[-1], output).split([3 * CELLS, CELLS], dim=2)
                admit, forget, emit = gates.sigmoid().chunk(3, dim=2)
                memory = forget * memory + admit * news.tanh()
                seen.append(emit * memory.tanh())
                states[number] = seen[-1], memory
            run = 0.7 * run + self.push(*seen)
            ghost = ghost + run
            path.append(ghost)
        return torch.stack(path)


@dataclass
class Ghosts:
    roles: Array
    network: Network

    @classmethod
    def of(cls, stored: Trained) -> "Ghosts":
        roles = np.array(stored.learned["roles"]) @ [1, 1j]
        return cls(roles, networks.with_weights(Network(), stored.weights))

    def roll_out(self, spells: Sequence[tuple[Possession, int, int]]) -> list[Array]:
        """The defence by frame, real in the first KNOWN. A spell has a first frame and an end."""
        found = []
        for first in range(0, len(spells), 512):
            part = spells[first : first + 512]
            at, context, orders = _cases(
                part, self.roles, max(end - start for _, start, end in part)
            )
            with torch.no_grad():
                path = torch.cat([at[:KNOWN, DEFENCE], self.network(at, context, Stage.JOINT)])
            for case, (_, start, end) in enumerate(part):
                points = array(path[: end - start, :, case]) @ np.array([1, 1j])
                found.append(points[:, np.argsort(orders[case][DEFENCE])])
        return found

    def scores(self, possessions: Sequence[Possession]) -> list[HeldOutScore]:
        """In feet from the real defender, rolled out from each possession's first frames."""
        scores = []
        for seconds in SCORED_SECONDS:
            frames = KNOWN + seconds * RATE
            if spells := [(p, 0, frames) for p in possessions if len(p) >= frames]:
                real = np.array([p.at[:frames] for p, _, _ in spells])
                rivals = {"ghosts": self.roll_out(spells)}
                for rival in (marking.constant_velocity, marking.man_marking):
                    rivals[rival.__name__] = list(map(rival, real))
                for name, paths in rivals.items():
                    errors = abs(np.array(paths) - real[:, :, DEFENCE])[:, KNOWN:]
                    scores.append(
                        HeldOutScore(name, f"feet_over_{seconds}s", float(errors.mean()), len(real))
                    )
                    scores.append(
                        HeldOutScore(
                            name, f"feet_at_{seconds}s", float(errors[:, -1].mean()), len(real)
                        )
                    )
        return scores


def train(
    possessions: Sequence[Possession], progress: Progress, seed: int, steps: int | None = None
) -> Ghosts:
    network, random = networks.seeded(Network, seed)
    some = random.choice(len(possessions), 2000)
    roles = marking.learn_roles(np.array([random.choice(possessions[n].at) for n in some]))
    lengths = np.array(list(map(len, possessions)))

    def losses(stage: Stage) -> Iterator[torch.Tensor]:
        frames = KNOWN + stage.value[1]
        while True:
            chosen = random.choice(len(possessions), BATCH, p=lengths / lengths.sum())
            starts = random.integers(-RATE, np.maximum(lengths[chosen] - frames // 2, 1)).clip(0)
            spells = [
                (possessions[n], start, lengths[n]) for n, start in zip(chosen, starts, strict=True)
            ]
            at, context, _ = _cases(spells, roles, frames, random.random(BATCH) < 0.5)
            # Sketches, and many files, have no context.
            path = network(at, context * (torch.rand_like(context[:1, :1, :, :1]) > 0.2), stage)
            is_real = tensor(np.arange(KNOWN, frames)[:, None, None] < lengths[chosen] - starts)
            errors = ((path - at[KNOWN:, DEFENCE]).square().sum(dim=3) + 0.01).sqrt()
            yield (errors * is_real).mean()

    steps = steps or min(PASSES * len(possessions) // BATCH, MAX_STEPS)
    for stage in Stage:
        label = f"Training ghosts ({stage.name.lower().replace('_', ' ')})"
        networks.descend(
            network, losses(stage), int(stage.value[0] * steps) + 1, partial(progress, label)
        )
    return Ghosts(roles, network)


def _cases(
    spells: Sequence[tuple[Possession, int, int]],
    roles: Array,
    frames: int,
    is_mirrored: Array | None = None,
) -> tuple[torch.Tensor, torch.Tensor, list[Array]]:
    """Roles are settled in the last known frame. A short spell repeats its last."""
    at, context = (
        np.empty((frames, 11, len(spells)), complex),
        np.empty((frames, ROLES, len(spells), 5)),
    )
    orders = []
    for case, (possession, start, end) in enumerate(spells):
        rows = np.minimum(np.arange(start, start + frames), end - 1)
        points = possession.at[rows]
        points = points.conj() if is_mirrored is not None and is_mirrored[case] else points
        orders.append(marking.aligned(points[KNOWN - 1], roles))
        at[:, :, case], men = points[:, orders[-1]], orders[-1][DEFENCE] - 1
        context[:, :, case, 0] = possession.shot_clocks[rows, None] / 12 - 1
        context[:, :, case, 1:3] = possession.game_clock / 360 - 1, possession.lead / 15
        context[:, :, case, 3] = possession.fouls[men] / 2 - 0.75
        context[:, :, case, 4] = possession.minutes_played[men] / 15 - 1
    return tensor(np.stack([at.real, at.imag], axis=3)), tensor(np.nan_to_num(context)), orders


def _view(
    ghost: torch.Tensor,
    run: torch.Tensor,
    team: torch.Tensor,
    attack: torch.Tensor,
    runs: torch.Tensor,
    context: torch.Tensor,
) -> torch.Tensor:
    """What each ghost sees, from where it stands."""
    seen = torch.cat([0 * _FROM_OWN[:, :1], _FROM_OWN + 1], dim=1)
    others = torch.cat([attack[seen], team[_FROM_OWN[:, 1:]]], dim=1) - ghost[:, None]
    feet = (others.square().sum(dim=3, keepdim=True) + 0.01).sqrt()
    spot = marking.MAN * attack[1:] + marking.TOWARDS_BALL * attack[:1] - ghost
    around = torch.cat([others * 2 / (feet + 10), 6 / (feet + 3)], dim=3)
    columns = (
        *(
            around.transpose(1, 2).flatten(2),
            (runs[seen] / 3).tanh().transpose(1, 2).flatten(2) * 2,
        ),
        *(
            ghost / 25,
            run / 1.5,
            (spot / 10).tanh() * 2,
            attack[1:] / 25,
            attack[:1].expand_as(ghost) / 25,
        ),
        *(
            ((attack[1:] - attack[:1]).norm(dim=2, keepdim=True) / -4).exp(),
            (others[:, 0] / 15),
            (others[:, 1] / 15),
            context,
        ),
    )
    return torch.cat(columns, dim=2)
