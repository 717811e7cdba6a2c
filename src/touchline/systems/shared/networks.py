"""What hockey's and basketball's neural networks share: seeding, optimisation and storage."""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np
import torch

from touchline.core.arrays import Array
from touchline.core.errors import TouchlineError

Network = TypeVar("Network", bound=torch.nn.Module)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP_SPEED = 20  # the learning rate peaks after about one in so many of the steps


def to_tensor(values: Array) -> torch.Tensor:
    """The array on DEVICE: as int64 if it holds integers, and otherwise as float32."""
    is_whole = values.dtype.kind in "iu"
    return torch.as_tensor(np.asarray(values, np.int64 if is_whole else np.float32), device=DEVICE)


def to_array(values: torch.Tensor) -> Array:
    """The tensor as a NumPy array, without its gradient."""
    return values.detach().cpu().numpy()


def build_seeded(build: Callable[[], Network], seed: int) -> tuple[Network, np.random.Generator]:
    """A new network from `build`, and a generator to draw its training data with.

    On one kind of processor, the same seed gives the same network.
    """
    torch.manual_seed(seed)
    return build().to(DEVICE), np.random.default_rng(seed)


def batches(random: np.random.Generator, cases: int, size: int) -> Iterator[Array]:
    """Endless batches of about `size` row numbers below `cases`, shuffled anew for each epoch."""
    while True:
        yield from np.array_split(random.permutation(cases), max(cases // size, 1))


def optimise(
    network: torch.nn.Module,
    losses: Iterator[torch.Tensor],
    steps: int,
    progress: Callable[[int, int], None],
    learning_rate: float = 3e-3,
    weight_decay: float = 0.01,
) -> None:
    """Train `network` in place with AdamW, taking one of `losses` for each of the `steps`.

    The learning rate warms up to nearly `learning_rate`, and then falls in a straight line to 0.
    `progress` is told the steps done and their total.
    """
    optimiser = torch.optim.AdamW(
        network.parameters(), learning_rate, weight_decay=weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(WARM_UP_SPEED * (step + 1) / steps, 1 - step / steps)
    )
    network.train()
    for step, loss in enumerate(islice(losses, steps)):
        if not loss.isfinite():
            raise TouchlineError("training diverged; try another --seed")
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1, foreach=True)
        optimiser.step()
        schedule.step()
        progress(step + 1, steps)
    network.eval()


def dump_weights(network: torch.nn.Module) -> bytes:
    """The weights as an .npz file. A pickle would let whoever writes to the database run code."""
    arrays = {name: to_array(part) for name, part in network.state_dict().items()}
    file = io.BytesIO()
    np.savez(file, **arrays)  # type: ignore[arg-type]
    return file.getvalue()


def load_weights(network: Network, weights: bytes | None) -> Network:
    """Give `network` the weights from `dump_weights`, and return it ready to predict."""
    arrays = np.load(io.BytesIO(weights or b""))
    network.load_state_dict({name: torch.as_tensor(arrays[name]) for name in arrays})
    return network.to(DEVICE).eval()
