"""A Poisson regression whose coefficients follow a random walk, fitted by NumPyro's ADVI.

It runs as a program of its own. JAX leaves threads behind, and a later load must fork.
"""

import io
import subprocess
import sys
from typing import Any

import numpy as np

from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError

STEPS = 1500
# Prior standard deviations. The first knot may be far from 0, and each later one only a little
# from the last.
FIRST_KNOT, LATER_KNOTS = 0.3, 0.05


def fit_knots(x: Floats, basis: Floats, exposure: Floats, counts: Floats, weight: float) -> Floats:
    """The posterior mean of the coefficients, as (knots, features).

    Row i's count is Poisson, with the mean exposure[i] * exp(basis[i] @ coefficients @ x[i]). `x`
    is (rows, features), and `basis` is (rows, knots). Each row's likelihood counts `weight` times.
    """
    arrays = io.BytesIO()
    np.savez(arrays, x, basis, exposure, counts, weight)
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__], input=arrays.getvalue(), capture_output=True
    )
    if done.returncode:
        raise TouchlineError(f"ADVI failed: {done.stderr.decode()[-500:]}")
    return np.load(io.BytesIO(done.stdout))


def _fit(x: Floats, basis: Floats, exposure: Floats, counts: Floats, weight: Floats) -> Floats:
    import jax
    import numpyro
    from numpyro import distributions, infer

    prior_scales = np.full((basis.shape[1], x.shape[1]), LATER_KNOTS)
    prior_scales[0] = FIRST_KNOT

    def model(x: Any, basis: Any, exposure: Any, counts: Any) -> None:
        steps = numpyro.sample("steps", distributions.Normal(0, prior_scales).to_event(2))
        coefficients = basis @ steps.cumsum(axis=0)
        rate = exposure * jax.numpy.exp((coefficients * x).sum(axis=1))
        with numpyro.handlers.scale(scale=float(weight)):
            numpyro.sample("counts", distributions.Poisson(rate).to_event(1), obs=counts)

    start = infer.init_to_value(values={"steps": np.zeros_like(prior_scales)})
    guide = infer.autoguide.AutoNormal(model, init_loc_fn=start, init_scale=0.01)
    optimiser = numpyro.optim.Adam(lambda step: 0.01 * 0.01 ** (step / STEPS))
    search = infer.SVI(model, guide, optimiser, infer.Trace_ELBO())
    found = search.run(jax.random.key(2019), STEPS, x, basis, exposure, counts, progress_bar=False)
    return np.asarray(guide.median(found.params)["steps"], float).cumsum(axis=0)


if __name__ == "__main__":
    arguments = np.load(io.BytesIO(sys.stdin.buffer.read()))
    knots = io.BytesIO()
    np.save(knots, _fit(*arguments.values()))
    sys.stdout.buffer.write(knots.getvalue())
