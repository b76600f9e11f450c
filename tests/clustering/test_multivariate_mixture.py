"""Multivariate normal mixtures against mclust, closed forms and simulated truth."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from mixlab.clustering import adjusted_rand_index, fit_multivariate_mixture
from tests.truth import case, recorded

GEYSER = case("faithful")
R = recorded("clustering")["faithful_mixture"]


@pytest.mark.parametrize(
    ("units", "origins"),
    [([1, 1], 0), ([1e-5, 1e5], 0), ([1e-120, 1e140], 0), ([1, 1], [-1e6, 1e12])],
)
def test_agrees_with_mclust_in_any_units(units, origins):
    fit = fit_multivariate_mixture(GEYSER * units + origins, 2, rng=0)
    order, shift = np.argsort(R["means"], axis=0)[:, 0], len(GEYSER) * np.log(units).sum()
    assert fit.converged
    assert fit.log_likelihood + shift == pytest.approx(R["log_likelihood"], abs=1e-5)
    assert fit.bic - 2 * shift == pytest.approx(R["bic"], abs=1e-4)
    assert_allclose(fit.weights, np.array(R["weights"])[order], rtol=1e-4)
    assert_allclose((fit.means - origins) / units, np.array(R["means"])[order], rtol=1e-4)
    assert_allclose(
        fit.covariances / np.outer(units, units), np.array(R["covariances"])[order], rtol=1e-3
    )


def test_one_component_is_the_sample_mean_and_covariance():
    fit = fit_multivariate_mixture(GEYSER, 1, rng=0)
    assert_allclose(fit.means.iloc[0], GEYSER.mean())
    assert_allclose(fit.covariances[0], GEYSER.cov(ddof=0))


def test_density_and_posterior_follow_the_formula_and_the_trace_never_falls():
    fit = fit_multivariate_mixture(GEYSER, 3, rng=0)
    parts = zip(fit.weights, fit.means.to_numpy(), fit.covariances, strict=True)
    joint = np.column_stack([w * multivariate_normal(m, c).pdf(GEYSER) for w, m, c in parts])
    assert_allclose(fit.posterior(GEYSER.iloc[:, ::-1]), joint / joint.sum(1)[:, None], atol=1e-10)
    assert_allclose(fit.logpdf(GEYSER), np.log(joint.sum(1)))
    assert fit.log_likelihood == pytest.approx(np.log(joint.sum(1)).sum(), abs=1e-8)
    assert (np.diff(fit.trace) > -1e-9).all()
    assert_allclose(fit.posterior([[1e4, -1e4], [-1e9, 0]]).sum(axis=1), 1)


def test_recovers_the_model_that_it_simulates_from():
    truth = fit_multivariate_mixture(GEYSER, 2, rng=0)
    fit = fit_multivariate_mixture(truth.rvs(30_000, rng=1), 2, rng=2)
    assert_allclose(fit.weights, truth.weights, atol=0.01)
    assert_allclose(fit.covariances, truth.covariances, rtol=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_separates_parallel_needles(seed):
    rng, truth = np.random.default_rng(seed), np.arange(600) % 2
    points = (rng.normal(size=(600, 2)) * [20, 1] + np.outer(truth, [0, 9])) @ [[1, 1], [-1, 1]]
    assert adjusted_rand_index(fit_multivariate_mixture(points, 2, rng=seed).labels, truth) == 1


@pytest.mark.parametrize(("count", "sd", "far"), [(200, 1, 1e4), (8, 0.05, 30), (200, 1e-4, 5)])
def test_narrow_and_small_groups_keep_their_own_covariance(count, sd, far):
    rng = np.random.default_rng(0)
    group = far + rng.normal(0, sd, (count, 2))
    fit = fit_multivariate_mixture(np.vstack([rng.normal(size=(3_000, 2)), group]), 2, rng=0)
    assert_allclose(fit.covariances[1], np.cov(group.T, ddof=0), rtol=1e-4)


def awkward_tables(rng):
    cloud = rng.normal(size=(150, 2))
    yield np.vstack([cloud, [[40, 40]]])
    yield np.vstack([cloud, np.full((25, 2), 0.5)])
    yield np.round(1.5 * cloud)
    yield np.maximum(cloud, -0.5)
    yield cloud[:25]


@pytest.mark.parametrize("seed", range(3))
def test_never_returns_a_collapsed_component(seed):
    fitted = 0
    for table in awkward_tables(np.random.default_rng(seed)):
        try:
            fit = fit_multivariate_mixture(table, 2, rng=seed)
        except ValueError as refusal:
            assert "collapsed" in str(refusal)
        else:
            fitted += 1
            assert fit.weights.min() * len(table) > 2.5
            assert np.linalg.eigvalsh(fit.covariances).min() > 1e-3
    assert fitted


@pytest.mark.parametrize(
    ("table", "k", "cause"),
    [
        (GEYSER.assign(constant=1), 2, "'constant' is constant"),
        (GEYSER.assign(total=GEYSER.sum(axis=1)), 2, "only 2 direction"),
        (GEYSER.head(5), 2, "at least 6 rows"),
        ([1, 1, 1, 2, 2, 2], 3, "only 2 row"),
        ([1, 1, 1, 2, 2, 2], 2, "collapsed"),
        (GEYSER * 1e300, 2, "Change the units"),
        (GEYSER * 1e-300, 2, "Change the units"),
        (GEYSER.where(GEYSER < 90), 2, "missing"),
        (GEYSER, 0, "whole number"),
        (np.zeros((3, 201)), 1, "limit of 200"),
    ],
)
def test_refusals(table, k, cause):
    with pytest.raises(ValueError, match=cause):
        fit_multivariate_mixture(table, k, rng=0)


def test_ellipses_lie_at_the_radius_that_holds_95_percent():
    fit = fit_multivariate_mixture(GEYSER, 2, rng=0)
    offsets = fit.plot().lines[2].get_xydata() - fit.means.to_numpy()[0]
    squared = np.sum(offsets @ np.linalg.inv(fit.covariances[0]) * offsets, axis=1)
    assert_allclose(squared, 5.9915, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_forty_groups_fit_at_least_as_well_as_the_true_partition(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(40, size=4000)
    points = rng.normal(0, 7, (40, 5))[labels] + rng.normal(size=(4000, 5))
    groups = (points[labels == group] for group in range(40))
    density = sum(
        len(rows) / 4000 * multivariate_normal(rows.mean(0), np.cov(rows.T)).pdf(points)
        for rows in groups
    )
    assert fit_multivariate_mixture(points, 40, rng=0).log_likelihood >= np.log(density).sum()
