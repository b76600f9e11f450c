"""Probabilities and random draws, against R, SciPy and direct sums."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from mixlab.counts import CountDistribution, simulate_gamma_poisson, to_mu_size, to_r_p
from tests.truth import recorded

K = np.arange(3000)
EVERY_KIND = [
    CountDistribution(*parameters)
    for parameters in itertools.product([0.2, 7], [0.3, 5, np.inf], [0, 0.4], [False, True])
]


def test_log_probabilities_agree_with_r_over_eighteen_orders_of_magnitude():
    for row in pd.DataFrame(recorded("counts")["log_pmf"]).astype(float).itertuples():
        ours = CountDistribution(row.mu, row.size).logpmf(row.k)
        assert ours == pytest.approx(row.log_p, rel=1e-9), row


@pytest.mark.parametrize("size", [1e12, 1e30, 1e300])
def test_a_large_size_is_the_poisson(size):
    near = CountDistribution(5, size)
    assert near.pmf(K[:40]) == pytest.approx(stats.poisson.pmf(K[:40], 5), rel=1e-8, abs=0)
    assert near.sf(K[:40]) == pytest.approx(stats.poisson.sf(K[:40], 5), rel=1e-7, abs=0)


@pytest.mark.parametrize("model", EVERY_KIND, ids=repr)
def test_moments_tails_and_draws_follow_from_the_pmf(model):
    p = model.pmf(K)
    assert p.sum() == pytest.approx(1)
    assert model.mean == pytest.approx(p @ K)
    assert model.variance == pytest.approx(p @ (K - model.mean) ** 2)
    assert model.cdf(K) == pytest.approx(p.cumsum())
    drawn = np.bincount(model.rvs(40_000, rng=1), minlength=len(K)).cumsum() / 40_000
    assert np.abs(drawn - p.cumsum()).max() < 0.01  # Kolmogorov's bound at a level of 0.001


def test_draws_behind_a_hurdle_even_when_nearly_all_mass_is_at_zero():
    drawn = CountDistribution(9e-8, 1e-8, hurdle=True).rvs(40_000, rng=2)
    assert np.bincount(drawn)[:4] / 40_000 == pytest.approx(stats.logser.pmf(K[:4], 0.9), abs=0.01)


def test_probability_structural_is_the_share_among_simulated_zeros():
    rng = np.random.default_rng(3)
    structural = rng.random(200_000) < 0.2
    zero = structural | (rng.negative_binomial(2, 0.5, 200_000) == 0)
    found = CountDistribution(2, 2, 0.2).probability_structural
    assert found == pytest.approx(structural[zero].mean(), abs=0.005)
    with pytest.raises(ValueError, match="one kind of zero"):
        _ = CountDistribution(2, 2, 0.2, hurdle=True).probability_structural


def test_impossible_counts_labels_and_shapes():
    model = CountDistribution(2, 3)
    assert model.pmf([-1e300, -1, 0.5, 1e-300, 1e300]).tolist() == [0] * 5
    assert model.sf([-1e300, -0.5, 1e300]).tolist() == [1, 1, 0]
    assert model.cdf(pd.Series([1, 2], index=["a", "b"])).index.tolist() == ["a", "b"]
    assert model.pmf([]).shape == (0,)
    assert isinstance(model.pmf(1), float)


@given(st.floats(-30, 15), st.floats(-15, 300), st.floats(0, 1), st.booleans())
@example(-5, -5, 0, False)
def test_any_parameters_give_probabilities(log_mu, log_size, zero_weight, hurdle):
    model = CountDistribution(10**log_mu, 10**log_size, zero_weight, hurdle)
    k = [0, 1, 7, round(model.mu), 1e15, 1e300]
    for values in (model.pmf(k), model.sf(k)):
        assert ((values >= 0) & (values <= 1)).all()
    assert model.pmf(0) + model.sf(0) == pytest.approx(1)


def test_gamma_poisson_is_scipys_negative_binomial():
    draws = simulate_gamma_poisson(6, 1.5, 40_000, rng=4)
    drawn = np.bincount(draws["count"], minlength=len(K)).cumsum() / 40_000
    assert np.abs(drawn - stats.nbinom.cdf(K, *to_r_p(6, 1.5))).max() < 0.01
    assert (draws["count"] - draws["rate"]).var() == pytest.approx(6, rel=0.05)
    assert to_mu_size(*to_r_p(6, 1.5)) == pytest.approx((6, 1.5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CountDistribution(0), "mu"),
        (lambda: CountDistribution(1e300), "mu"),
        (lambda: CountDistribution(1, np.nan), "size"),
        (lambda: CountDistribution(1, 1e-300), "size"),
        (lambda: CountDistribution(1, 1, 1.5), "zero_weight"),
        (lambda: CountDistribution(1).pmf(np.nan), "missing"),
        (lambda: CountDistribution(1).rvs(-1), "whole number"),
        (lambda: simulate_gamma_poisson(1, 1, 10**12), "limit"),
        (lambda: to_r_p(3, np.inf), "Poisson"),
        (lambda: to_mu_size(3, 1), "below 1"),
        (lambda: to_mu_size(1e300, 1e-300), "finite"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
