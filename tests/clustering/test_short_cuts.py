"""The routes taken for speed give the answers of the plain ones."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from mixlab.clustering import _climb, _em, hierarchical
from mixlab.clustering._neighbour_chain import linkage_table


@pytest.mark.parametrize("linkage", ["average", "complete", "ward"])
@pytest.mark.parametrize("tied", [False, True])
def test_the_chain_of_neighbours_builds_scipys_tree(linkage, tied):
    rng = np.random.default_rng(3)
    for size in (2, 3, 40, 600):
        points = rng.normal(size=(size, 6))
        pairs = pdist(points > 0, "hamming") * 6 if tied else pdist(points)
        found = linkage_table(squareform(pairs), 1.0, linkage)
        expected = hierarchy.linkage(pairs, linkage)
        # Some compilers fuse SciPy's products and sums, which can break a tie the other way.
        if tied and linkage != "complete":
            assert hierarchy.is_valid_linkage(found)
            assert found[:, 2].sum() == pytest.approx(expected[:, 2].sum(), rel=0.02)
        else:
            np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_a_large_tree_reads_only_the_upper_half_and_keeps_its_unit():
    rng = np.random.default_rng(4)
    pairs = pdist(rng.normal(size=(2_500, 3))) * 1e200
    matrix = squareform(pairs) * (1 + 1e-8 * np.tri(2_500))
    expected = hierarchy.linkage(pairs / 1e200, "ward") * [1, 1, 1e200, 1]
    np.testing.assert_allclose(hierarchical(matrix, linkage="ward").to_scipy(), expected, rtol=1e-9)


def log_joint(packed, points):
    weights, means, factors = _em.unpack(packed)
    normals = map(stats.multivariate_normal, means, factors @ factors.mT)
    return np.log(weights)[:, None] + [each.logpdf(points) for each in normals]


@pytest.mark.parametrize(("rough", "error"), [(False, 1e-9), (True, 1e-3)])
@pytest.mark.parametrize("columns", [1, 2, 4, 5, 11])
def test_a_compiled_step_is_the_textbooks(columns, rough, error):
    rng = np.random.default_rng(columns)
    points, counts = rng.normal(size=(701, columns)), rng.uniform(1, 9, 701)
    factors = np.tril(rng.normal(0, 0.2, (3, columns, columns)), -1) + np.eye(columns)
    start = _em.pack(rng.uniform(1, 2, 3), rng.normal(0, 0.3, (3, columns)), factors)
    found = _em.Sample(points, counts, np.zeros(columns), 3).survey(start, rough)

    def height(packed):
        return special.logsumexp(log_joint(packed, points), axis=0) @ counts

    members = special.softmax(log_joint(start, points), axis=0) * counts
    weights, means, factors = _em.unpack(start + found.step.reshape(start.shape))
    covariances = [np.cov(points.T, aweights=each, bias=True) for each in members]
    assert found.height == pytest.approx(height(start), rel=error / 100)
    assert weights == pytest.approx(members.sum(axis=1) / counts.sum(), abs=error)
    assert means == pytest.approx(members @ points / members.sum(axis=1)[:, None], abs=error)
    assert (factors @ factors.mT).ravel() == pytest.approx(np.ravel(covariances), abs=error)
    nudge = np.tril(rng.normal(0, 1e-6, start.shape))
    change = (height(start + nudge) - height(start - nudge)) / 2
    assert found.slope @ nudge.ravel() == pytest.approx(change, rel=max(error, 1e-6))


def test_strides_end_a_climb_that_plain_em_would_crawl():
    rng = np.random.default_rng(3)
    points = rng.normal(size=(4000, 2)) + np.outer(rng.random(4000) < 0.4, [1.5, 0.5])
    sample = _em.Sample(points, np.ones(4000), np.full(2, 1e-12), 2)
    plain = _em.pack(np.ones(2), np.array([[-1.0, 0], [1, 1]]), np.eye(2))
    climb = _climb.climb(plain, sample, _climb.PRECISE, 1000)
    for _ in range(200):
        _, height, step, _ = sample.survey(plain, rough=False)
        plain = plain + step.reshape(plain.shape)

    def loss(p):
        factors = [np.array([[a, 0], [b, c]]) for a, b, c in p[5:].reshape(2, 3)]
        normals = map(stats.multivariate_normal, p[1:5].reshape(2, 2), [f @ f.T for f in factors])
        return -np.log([p[0], 1 - p[0]] @ np.array([each.pdf(points) for each in normals])).sum()

    bounds = [(0.01, 0.99)] + [(None, None)] * 10
    guess = [0.6, 0, 0, 1.5, 0.5, 1, 0, 1, 1, 0, 1]
    best = optimize.minimize(loss, guess, bounds=bounds, jac="3-point", tol=1e-13)
    assert climb.converged
    assert len(climb.trace) < 45  # passes over the rows
    assert height < climb.trace[-1] - 1e-3
    assert climb.trace[-1] == pytest.approx(-best.fun, abs=1e-5)
