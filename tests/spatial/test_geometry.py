"""Windows, the simulator, Ripley's functions, radii and linking, against closed forms and peers."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from mixlab import spatial
from mixlab.spatial._linking import connected
from mixlab.spatial._pairs import pairs_within
from mixlab.spatial._strips import Strips
from mixlab.spatial.window import as_window

SQUARE = (0, 3000, 0, 3000)
ELL = np.array([(0, 0), (4, 0), (4, 1), (1, 1), (1, 3), (0, 3)], float)
TURN = np.array([[0.8, 0.6], [-0.6, 0.8]])


@pytest.mark.parametrize("corners", [ELL, ELL[::-1], ELL @ TURN + 1e6, np.vstack([ELL, ELL[:1]])])
def test_a_polygon_knows_its_area_and_its_inside(corners):
    window = as_window(corners)
    spots = np.random.default_rng(0).uniform(window.low, window.high, (2000, 2))
    assert window.area == pytest.approx(6)
    assert (window.contains(spots) == Path(corners).contains_points(spots)).all()


def test_uniform_points_fill_each_part_of_a_polygon_equally():
    points = spatial.uniform_points(60_000, ELL, rng=0)
    counts = np.histogram2d(*points.T, [8, 6], [(0, 4), (0, 3)])[0]
    assert (counts > 0).sum() == 24
    assert counts[counts > 0] == pytest.approx(2500, abs=200)


def test_k_of_two_points_has_its_closed_form_in_a_turned_window_too():
    points, square = np.array([[1, 1], [4, 5]]), np.array([(0, 0), (10, 0), (10, 10), (0, 10)])
    assert spatial.ripley(points, [4.9, 5], window=square).k == pytest.approx([0, 1e4 / 42])
    turned = spatial.ripley(points @ TURN / 2, [2.4, 2.6], window=square @ TURN)
    assert turned.k == pytest.approx([0, 1e4 / (8.5 * 8)], rel=0.01)


def test_k_is_the_sum_over_pairs_however_they_are_batched(monkeypatch):
    monkeypatch.setattr("mixlab.spatial._strips._PAIRS_AT_ONCE", 500)
    points, t = spatial.uniform_points(150, (0, 4, 0, 2), rng=1), np.array([0, 0.1, 0.5, 1])
    inside = pdist(points) <= t[:, None]
    overlap = (4 - pdist(points[:, :1])) * (2 - pdist(points[:, 1:])) / 8
    for corrected, weights in ((True, 1 / overlap), (False, np.ones(len(overlap)))):
        curves = spatial.ripley(points, t, window=(0, 4, 0, 2), edge_correction=corrected)
        assert curves.k == pytest.approx(8 * 2 * (inside @ weights) / (150 * 149))
    assert curves.h == pytest.approx(np.sqrt(curves.k / np.pi) - t)


def test_the_edge_correction_removes_the_bias_in_a_polygon():
    points, options = spatial.uniform_points(200, ELL, rng=2), {"simulations": 60, "rng": 2}
    corrected = spatial.ripley(points, [0.8], window=ELL, **options)
    plain = spatial.ripley(points, [0.8], window=ELL, edge_correction=False, **options)
    assert corrected.simulated_k.mean() == pytest.approx(np.pi * 0.64, rel=0.02)
    assert plain.simulated_k.mean() < 0.7 * np.pi * 0.64


def test_the_h_radius_is_nan_without_a_peak():
    points = spatial.double_matern(rng=0).points
    assert 20 < spatial.ripley(points, np.arange(1, 200)).radius < 40
    assert np.isnan(spatial.ripley(points, np.arange(1, 10)).radius)


def test_the_simulator_has_the_k_of_its_theory():
    pattern = spatial.double_matern((0, 3e4, 0, 3e4), proportion=0.6, mean_size=6, rng=3)
    k = spatial.ripley(pattern.points, [45], window=(0, 3e4, 0, 3e4)).k[0]
    assert k == pytest.approx(np.pi * 45**2 + 0.6 * (36 - 3) / (125e-6 * 6), rel=0.03)


def test_the_simulator_keeps_its_settings_with_metaclusters_and_unequal_radii():
    pattern = spatial.double_matern((0, 4e4, 0, 4e4), meta_share=0.5, radius_cv=0.5, rng=4)
    table = spatial.cluster_table(pattern.points, pattern.labels)
    assert len(pattern.points) == pytest.approx(200_000, rel=0.04)
    assert pattern.summary()["truth"].tolist() == pytest.approx([0.4, 10, 20], rel=0.03)
    assert pattern.radii.std() == pytest.approx(10, rel=0.06)
    assert table["size"].min() == 3
    assert (table["radius"] / pattern.radii).mean() == pytest.approx(1, abs=0.01)
    singletons = pattern.points[(pattern.labels < 0) & (pattern.points < 1.5e4).all(axis=1)]
    k = spatial.ripley(singletons, [500]).k[0]
    assert k - np.pi * 500**2 == pytest.approx(0.5**2 / 1.5e-6, rel=0.25)


def test_radii_of_the_3_4_5_triangle():
    triangle = [[0, 0], [3, 0], [0, 4]]
    for rule, radius in (("pairwise", 4 * 45 * np.pi / 128), ("diameter", 2.5)):
        table = spatial.cluster_table(triangle, [7, 7, 7], radius=rule)
        assert table.loc[7, "radius"] == pytest.approx(radius)


def test_radii_of_a_large_cluster_are_close_to_those_from_all_pairs():
    points, labels = np.random.default_rng(5).normal(size=(900, 2)) * [3, 1], np.zeros(900)
    pairwise = spatial.cluster_table(points, labels)["radius"][0]
    diameter = spatial.cluster_table(points, labels, radius="diameter")["radius"][0]
    assert pairwise == pytest.approx(pdist(points).mean() * 45 * np.pi / 128, rel=0.03)
    assert diameter == pytest.approx(pdist(points).max() / 2, rel=0.001)


def test_labels_are_matched_by_index():
    points = pd.DataFrame({"x": [0, 3, 0, 9], "y": [0, 0, 4, 9]}, index=list("abcd"))
    labels = pd.Series([-1, 0, 0, 0], index=list("dcba"))
    assert spatial.cluster_table(points, labels).loc[0, "x"] == pytest.approx(1)


@pytest.mark.parametrize("seed", range(12))
def test_dbscan_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    points = spatial.double_matern(
        (0, 1500, 0, 1500), mean_size=rng.choice([5, 40]), rng=rng
    ).points
    points = [points, np.round(points / 8) * 8, points * [1, 0]][seed % 3]
    eps, least = rng.choice([5.1, 20.1, 90.1, 200.1]), rng.integers(1, 7)
    ours = spatial.dbscan(points, eps, min_points=least).labels
    theirs = DBSCAN(eps=eps, min_samples=least).fit(points)
    core = theirs.core_sample_indices_
    assert ((ours < 0) == (theirs.labels_ < 0)).all()
    assert adjusted_rand_score(ours[core], theirs.labels_[core]) == 1


def test_dbscan_joins_dense_clumps_that_no_near_neighbour_links():
    clump = np.random.default_rng(6).uniform(0, 0.01, (40, 2))
    points = np.vstack([clump, clump + np.array([1, 0]), np.full((40, 2), 5.0)])
    assert spatial.dbscan(points, 1.0).n_clusters == 2


@pytest.mark.parametrize("link", ["core", "all"])
def test_gammics_links_as_dbscan_does_at_the_cutoff(link):
    points = spatial.double_matern(mean_size=20, meta_share=0.5, rng=7).points
    fit = spatial.gammics(points, link=link, split=False, guard=False, intervals=False, rng=7)
    peer = DBSCAN(eps=fit.cutoff, min_samples=3).fit(points)
    expected = pd.Series(peer.labels_)
    if link == "core":
        expected = expected.where(expected.index.isin(peer.core_sample_indices_), -1)
        expected = expected.where(expected.map(expected.value_counts()) >= 3, -1)
    assert adjusted_rand_score(fit.labels, expected) == 1


@pytest.mark.parametrize("seed", range(12))
def test_pairs_are_counted_as_by_brute_force_with_ties_strays_and_any_reach(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, [40, 1 + 10 * (seed % 4)], (300, 2)).astype(float)
    points[0] *= 10.0 ** (seed % 3 * 6)
    distances = np.unique(rng.integers(0, 1 + 3 * seed, 8)).astype(float)
    expected = 2 * (pdist(points) <= distances[:, None]).sum(axis=1)
    assert pairs_within(points[None], distances).tolist() == [expected.tolist()]


def test_patterns_that_are_counted_together_do_not_see_each_other():
    patterns, distances = np.random.default_rng(0).normal(size=(7, 80, 2)), np.array([0.2, 1, 9])
    expected = [2 * (pdist(points) <= distances[:, None]).sum(axis=1) for points in patterns]
    assert np.array_equal(pairs_within(patterns, distances), expected)


def awkward_points(seed):
    """Clumps of very different densities, a lattice with ties, a level line or an upright one."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(5, 600))
    clumps = rng.normal(size=(n, 2)) * 10.0 ** rng.integers(-4, 4, (n, 1))
    return [clumps, rng.integers(0, 12, (n, 2)) * 1.0, clumps * [1, 0], clumps * [0, 1]][seed % 4]


@pytest.mark.parametrize("seed", range(16))
def test_strips_find_the_neighbours_that_brute_force_does(seed):
    points, spots, k = awkward_points(seed), awkward_points(seed + 101), 1 + seed % 5
    for asked, apart in ((None, cdist(points, points)), (Strips(spots), cdist(spots, points))):
        distances, rows = Strips(points).nearest(k, asked)
        np.testing.assert_allclose(distances, np.sort(apart)[:, :k], rtol=1e-12)
        np.testing.assert_allclose(distances, np.take_along_axis(apart, rows, 1), rtol=1e-12)
        assert (np.diff(np.sort(rows)) > 0).all()
        nearby = Strips(points).nearest(k, asked, within=1.5)[0]
        np.testing.assert_allclose(nearby, np.minimum(distances, 1.5), rtol=1e-12)


@pytest.mark.parametrize("seed", range(8))
def test_links_are_joined_as_scipy_joins_them(seed):
    rng = np.random.default_rng(seed)
    pairs = rng.integers(300, size=(50 * seed, 2))
    graph = coo_array((np.ones(len(pairs)), pairs.T), shape=(300, 300))
    assert (connected(300, pairs) == connected_components(graph, directed=False)[1]).all()


@pytest.mark.parametrize("size", [101, 900, 12_000])
@pytest.mark.parametrize("in_order", [False, True])
def test_the_radius_of_a_large_disc_does_not_depend_on_the_order_of_its_points(size, in_order):
    rng = np.random.default_rng(size)
    disc = np.sqrt(rng.random(size)) * np.exp(2j * np.pi * rng.random(size))
    points = (np.sort(disc) if in_order else disc).view(float).reshape(-1, 2)
    exact = cdist(points[:: 1 + size // 1000], points).mean() * size / (size - 1)
    radius = spatial.cluster_table(points, np.zeros(size))["radius"][0]
    assert radius == pytest.approx(exact * 45 * np.pi / 128, rel=0.02)


def test_strips_can_be_asked_about_no_spots():
    distances, rows = Strips(awkward_points(0)).nearest(3, Strips(np.empty((0, 2))))
    assert distances.shape == rows.shape == (0, 3)
