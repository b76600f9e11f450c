"""Cutting linked groups that hold two clusters."""

import numpy as np
import pytest

from mixlab import spatial
from mixlab.spatial._splitting import split_long_groups
from mixlab.spatial._strips import Strips
from mixlab.spatial.gamma_clusters import DistanceMixture, Variant
from mixlab.spatial.measures import measure


def clouds(count, size, spread=(1, 1)):
    points = np.random.default_rng(size).normal(0, spread, (count * size, 2))
    return points, np.repeat(np.arange(count), size)


@pytest.mark.parametrize("angle", [0, 0.7, np.pi / 2, 2.5])
def test_two_clouds_in_one_group_come_apart_at_any_angle(angle):
    points, truth = clouds(2, 20)
    points += 10 * truth[:, None] * [np.cos(angle), np.sin(angle)]
    labels = split_long_groups(points, np.zeros(40, int))
    assert (labels == truth).all() or (labels == 1 - truth).all()


def test_one_round_cloud_in_a_hundred_is_cut():
    points, labels = clouds(20_000, 15)
    cuts = split_long_groups(points, labels).max() - labels.max()
    assert cuts / 20_000 == pytest.approx(0.01, abs=0.002)


def test_large_ovals_and_short_lines_stay_whole():
    for points, labels in (clouds(20, 500, (1.4, 1)), clouds(20, 5, (1, 0))):
        assert (split_long_groups(points, labels) == labels).all()


def test_splitting_brings_the_size_of_crowded_clusters_closer_and_moves_no_singleton():
    truth = spatial.double_matern((0, 8000, 0, 8000), proportion=0.8, radius=30, rng=0)
    cut, whole = (
        spatial.gammics(truth.points, split=split, guard=False, intervals=False, rng=0)
        for split in (True, False)
    )
    assert abs(cut.mean_size - truth.mean_size) < abs(whole.mean_size - truth.mean_size)
    assert cut.proportion == whole.proportion
    assert ((cut.labels < 0) == (whole.labels < 0)).all()
    assert np.bincount(cut.labels[cut.labels >= 0]).min() >= 3


@pytest.mark.parametrize("seed", range(4))
def test_measuring_unchanged_groups_once_equals_measuring_every_partition(seed):
    rng = np.random.default_rng(seed)
    points = spatial.double_matern(meta_share=0.5, rng=rng).points
    model = DistanceMixture(Strips(points), Variant(split=True, core_only=seed < 2), None, rng)
    pairs = model._links(60)[0]
    counts = np.sort(rng.integers(len(pairs) * (seed % 2) // 2, len(pairs), 12))
    expected = [measure(points, model._partition(points, pairs[:count])) for count in counts]
    np.testing.assert_allclose(model._measure_as_links_grow(pairs, counts), expected, rtol=1e-12)
