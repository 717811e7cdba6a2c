"""What hockey's and basketball's neural networks share: seeding, descent and storage."""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from touchline.core.errors import TouchlineError

Network = TypeVar("Network", bound=torch.nn.Module)
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensor(values: NDArray[Any]) -> torch.Tensor:
    is_whole = values.dtype.kind in "iu"
    return torch.as_tensor(np.asarray(values, np.int64 if is_whole else np.float32), device=DEVICE)


def array(values: torch.Tensor) -> NDArray[Any]:
    return values.detach().cpu().numpy()


def seeded(build: Callable[[], Network], seed: int) -> tuple[Network, np.random.Generator]:
    """On one kind of processor, one seed gives one network."""
    torch.manual_seed(seed)
    return build().to(DEVICE), np.random.default_rng(seed)


def batches(random: np.random.Generator, cases: int, size: int) -> Iterator[NDArray[Any]]:
    """Without end, each pass in a new order."""
    while True:
        yield from np.array_split(random.permutation(cases), max(cases // size, 1))


def descend(
    network: torch.nn.Module,
    losses: Iterator[torch.Tensor],
    steps: int,
    progress: Callable[[int, int], None],
    rate: float = 3e-3,
    decay: float = 0.01,
) -> None:
    """AdamW, with a rate that warms up and then falls to nothing."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(20 * (step + 1) / steps, 1 - step / steps)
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


def weights_of(network: torch.nn.Module) -> bytes:
    """As plain arrays: unpickling what a database holds could run anything."""
    file, arrays = io.BytesIO(), {name: array(part) for name, part in network.state_dict().items()}
    np.savez(file, **arrays)  # type: ignore[arg-type]
    return file.getvalue()


def with_weights(network: Network, weights: bytes | None) -> Network:
    arrays = np.load(io.BytesIO(weights or b""))
    network.load_state_dict({name: torch.as_tensor(arrays[name]) for name in arrays})
    return network.to(DEVICE).eval()
