"""The routes taken for speed give the answers of the plain ones."""

import numpy as np
import pytest
from scipy import optimize, special, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from mixlab.clustering import _climb, _em, _groups, fit_multivariate_mixture, hierarchical
from mixlab.clustering._mixture_search import _rounding_variances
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
@pytest.mark.parametrize(
    ("columns", "apart"), [(1, 0), (2, 0), (4, 0), (5, 0), (11, 0), (17, 0), (17, 1.5), (24, 3)]
)
def test_a_compiled_step_is_the_textbooks(columns, apart, rough, error):
    rng = np.random.default_rng(columns)
    points, counts = rng.normal(size=(701, columns)), rng.uniform(1, 9, 701)
    factors = np.tril(rng.normal(0, 0.2, (3, columns, columns)), -1) + np.eye(columns)
    start = _em.pack(rng.uniform(1, 2, 3), rng.normal(0, 0.3, (3, columns)), factors)
    # Where groups are apart, each component's sums skip the other groups' rows.
    centres = rng.normal(0, apart, (3, columns))
    points += centres[rng.integers(3, size=701)]
    start[:, 1:, 0] += centres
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


def three_groups(rng, noise, gap=12):
    labels = rng.integers(3, size=len(noise))
    return noise + gap * np.eye(noise.shape[1])[labels], labels


@pytest.mark.parametrize(("columns", "gap"), [(3, 4), (3, 12), (20, 12)])
def test_plain_groups_get_the_fit_of_the_full_search(columns, gap, monkeypatch):
    rng = np.random.default_rng(5)
    points, labels = three_groups(rng, rng.normal(size=(3000, columns)), gap)
    assert _groups.plain_centres(points, np.ones(3000), [labels], 3) is not None
    quick = fit_multivariate_mixture(points, 3, rng=0)
    monkeypatch.setattr(_groups, "plain_centres", lambda *_: None)
    full = fit_multivariate_mixture(points, 3, rng=0)
    assert quick.converged
    assert quick.log_likelihood == pytest.approx(full.log_likelihood, abs=1e-4)
    np.testing.assert_allclose(quick.covariances, full.covariances, atol=1e-3)


@pytest.mark.parametrize("doubt", ["overlap", "tails", "joined", "cut", "needles"])
def test_groups_that_leave_a_doubt_are_searched(doubt):
    rng = np.random.default_rng(6)
    noise = rng.standard_t(4, (3000, 5)) if doubt == "tails" else rng.normal(size=(3000, 5))
    if doubt == "needles":
        # Each group is two thin sheets, which lie across no column and no long axis.
        noise[:, 4] = 0.05 * noise[:, 4] + rng.choice([-0.3, 0.3], 3000)
        noise = noise @ stats.special_ortho_group.rvs(5, random_state=rng)
    points, labels = three_groups(rng, noise, 2 if doubt == "overlap" else 12)
    if doubt == "joined":
        labels = labels.clip(max=1)
    if doubt == "cut":
        labels[(labels == 0) & (noise[:, 3] > 0)] = 3
    assert _groups.plain_centres(points, np.ones(3000), [labels], labels.max() + 1) is None


def test_a_long_table_has_its_rounding_found_and_none_invented():
    rng = np.random.default_rng(7)
    values = rng.normal(size=50_000)
    mostly_even = np.where(np.arange(50_000) == 3, 1.0, 2 * np.round(values))
    floors = _rounding_variances(np.column_stack([values.round(3), mostly_even, values]))
    assert floors[:2] == pytest.approx([1e-6 / 12, 1 / 12])
    assert floors[2] < 1e-15


@pytest.mark.parametrize("seed", range(6))
def test_a_stray_row_beside_a_needle_point_of_a_group_breaks_nothing(seed):
    rng = np.random.default_rng(seed)
    points = np.vstack([rng.normal(0, 1e-11, (20_000, 3)), rng.normal(6, 1, (20_000, 3))])
    points[7] = rng.normal(2.5, 0.1, 3)
    fit = fit_multivariate_mixture(points, 2, rng=0)
    assert np.bincount(fit.labels).tolist() == [19_999, 20_001]
