"""The E-step that the mixtures share. Compiled climbs have its twin, in `_block_sums`."""

import numpy as np

from mixlab._validation import Floats


def e_step(log_joint: Floats, *, axis: int = -1) -> tuple[Floats, Floats]:
    """Apply Bayes' rule in log space.

    ``log_joint`` holds log(weight * density), with the components along ``axis``. Returns the
    posterior probabilities, in the same shape, and the log of the mixture density, without that
    axis. NumPy is several times faster here when the observations are on the last axis.
    """
    # With the largest term scaled to 1, densities that would all underflow still give a ratio.
    largest = log_joint.max(axis=axis, keepdims=True)
    posterior = log_joint - largest
    np.exp(posterior, out=posterior)
    total = posterior.sum(axis=axis, keepdims=True)
    posterior /= total
    return posterior, np.squeeze(largest + np.log(total), axis=axis)
