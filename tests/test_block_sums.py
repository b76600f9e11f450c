"""The compiled E-step and sums, against SciPy and NumPy."""

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from mixlab._block_sums import add_products, e_step


@pytest.mark.parametrize("spread", [0.01, 3, 30, 1e4, 1e150])
def test_the_compiled_e_step_is_bayes_rule_however_far_apart_the_scores(spread):
    rng = np.random.default_rng(0)
    scores, weights = -spread * rng.exponential(size=(6, 128)), rng.uniform(1, 9, 128)
    found = scores.copy()
    height = e_step(found, 4, weights, 101, np.empty((2, 128)))
    assert height == pytest.approx(logsumexp(scores[:4, :101], 0) @ weights[:101], rel=1e-12)
    assert found[:4, :101] == pytest.approx(softmax(scores[:4, :101], 0), abs=1e-13)
    assert (found[4:] == scores[4:]).all()


@pytest.mark.parametrize("count", range(1, 10))
def test_products_are_added_to_the_lower_triangle(count):
    rng = np.random.default_rng(count)
    rows, weights, sums = rng.normal(size=(count, 64)), rng.random(64), np.ones((count, count))
    add_products(rows, weights, 37, sums)
    assert sums == pytest.approx(1 + np.tril(rows[:, :37] * weights[:37] @ rows[:, :37].T))
