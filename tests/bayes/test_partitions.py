import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from mixlab.bayes import binder_loss, binder_partition, posterior_similarity
from mixlab.bayes.partitions import _disagreements, polished

tables = arrays(
    np.int8, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(-1, 3)
)


def together(labels):
    return (labels[:, None] == labels) & (labels >= 0) | np.eye(len(labels), dtype=bool)


@given(tables)
def test_all_three_match_brute_force(draws):
    joined = np.array([together(labels) for labels in draws])
    losses = [(one != joined).sum() / 2 / len(draws) for one in joined]
    assert posterior_similarity(draws) == pytest.approx(joined.mean(axis=0))
    assert posterior_similarity(draws, sparse=True).toarray() == pytest.approx(joined.mean(axis=0))
    assert [binder_loss(labels, draws) for labels in draws] == pytest.approx(losses)
    assert binder_partition(draws).tolist() == draws[np.argmin(losses)].tolist()


@pytest.mark.parametrize("clusters", [2, 25])
def test_points_that_are_never_parted_count_in_full(clusters):
    rng = np.random.default_rng(1)
    draws = rng.integers(-1, clusters, (8, 40)).repeat(rng.integers(1, 5, 40), axis=1)
    joined = np.array([together(labels) for labels in draws])
    losses = [(one != joined).sum() / 2 / len(draws) for one in joined]
    assert [binder_loss(labels, draws) for labels in draws] == pytest.approx(losses)
    assert _disagreements(draws, draws) / len(draws) == pytest.approx(losses)


def test_the_names_of_clusters_do_not_matter():
    rng = np.random.default_rng(0)
    draws = rng.integers(-1, 4, (20, 30))
    renamed = np.array([np.append(rng.permutation(4) * 10**9, -1)[labels] for labels in draws])
    assert np.array_equal(together(binder_partition(renamed)), together(binder_partition(draws)))


@pytest.mark.parametrize("giant", [0, 60_000])
def test_binder_finds_the_truth_among_100_000_points(giant):
    rng = np.random.default_rng(0)
    truth = np.maximum(np.arange(100_000), giant) // 10
    draws = np.where(rng.random((50, 100_000)) < 0.2, -1, truth)
    draws[31] = truth
    assert np.array_equal(binder_partition(draws), truth)


def test_polishing_recovers_what_no_draw_has():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], 40)
    draws = np.where(rng.random((60, 120)) < 0.2, rng.integers(0, 3, (60, 120)), truth)
    assert (binder_partition(draws) != truth).any()
    assert np.array_equal(polished(binder_partition(draws), draws), truth)


def test_labels_are_kept_and_matched():
    draws = pd.DataFrame([[0, 0, 1], [0, 0, 1], [0, 1, 1]], columns=list("abc"))
    assert posterior_similarity(draws).loc["a", "b"] == pytest.approx(2 / 3)
    best = binder_partition(draws)
    assert best.to_dict() == {"a": 0, "b": 0, "c": 1}
    assert binder_loss(best[::-1], draws) == pytest.approx(2 / 3)


@pytest.mark.parametrize("call", [posterior_similarity, binder_partition])
@pytest.mark.parametrize(
    "draws", [[], [[]], [0, 1], [[0.5, 1]], [[-2, 0]], [[np.nan, 0]], [[1e300, 0]], [["a", "b"]]]
)
def test_what_are_not_partitions_is_refused(call, draws):
    with pytest.raises(ValueError, match=r"^partitions "):
        call(draws)


def test_matrices_that_would_not_fit_are_refused():
    with pytest.raises(ValueError, match="sparse=True"):
        posterior_similarity(np.zeros((1, 10_001)))
    with pytest.raises(ValueError, match="binder_partition"):
        posterior_similarity(np.zeros((1, 100_000)), sparse=True)
    with pytest.raises(ValueError, match="one for each"):
        binder_loss([0, 1], [[0, 1, 1]])
