"""One answer from many sampled partitions: posterior similarity and Binder's loss."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse as scipy_sparse

from mixlab._progress import progress
from mixlab._validation import (
    Floats,
    Integers,
    as_cluster_labels,
    as_generator,
    matched,
    true_or_false,
    within_limit,
)

_MOST_DENSE_POINTS = 10_000
_MOST_PAIRS = 50_000_000


def posterior_similarity(partitions: Any, *, sparse: bool = False) -> Any:
    """The share of draws in which each pair of points is in one cluster.

    Parameters
    ----------
    partitions
        Cluster labels, with draws in rows and points in columns. Labels need not mean the same
        in different draws. Label -1 is a singleton, which shares a cluster with no other point.
    sparse
        Return a SciPy sparse array, which stores only the pairs that ever meet.

    Returns
    -------
    matrix
        Points by points, with 1 on the diagonal; labelled if ``partitions`` is a DataFrame.

    Examples
    --------
    >>> posterior_similarity([[0, 0, -1, -1], [7, 7, 7, -1]]).tolist()
    [[1.0, 1.0, 0.5, 0.0], [1.0, 1.0, 0.5, 0.0], [0.5, 0.5, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]]
    """
    draws = _as_partitions(partitions)
    n = draws.shape[1]
    if not true_or_false(sparse, "sparse"):
        within_limit(n, _MOST_DENSE_POINTS, "points", "Pass sparse=True.")
    membership = _membership(draws)
    if n > _MOST_DENSE_POINTS:
        cure = "Choose fewer points, or call binder_partition, which needs no matrix."
        within_limit(_most_pairs(membership), 4 * _MOST_PAIRS, "pairs that may meet", cure)
    meetings = _meetings(membership)
    similarity = (meetings + meetings.T) / len(draws) + scipy_sparse.eye_array(n)
    if sparse:
        return similarity.tocsr()
    if isinstance(partitions, pd.DataFrame):
        return pd.DataFrame(similarity.toarray(), partitions.columns, partitions.columns)
    return similarity.toarray()


def binder_loss(partition: Any, partitions: Any) -> float:
    """The number of pairs on which ``partition`` disagrees with a draw, averaged over the draws.

    A pair is a disagreement if it is together in one and apart in the other. With posterior
    similarity s, the loss is the sum of 1 - s over the pairs that ``partition`` joins, plus the
    sum of s over those it separates.

    Parameters
    ----------
    partition
        One label for each point.
    partitions
        Draws in rows and points in columns, as for `posterior_similarity`.

    Examples
    --------
    >>> draws = [[0, 0, 0, -1], [0, 0, 0, -1], [0, 0, 1, 1]]
    >>> binder_loss([0, 0, 0, -1], draws), binder_loss([0, 0, 1, 1], draws)
    (1.0, 2.0)
    """
    draws = _as_partitions(partitions)
    points = partitions.iloc[0] if isinstance(partitions, pd.DataFrame) else draws[0]
    candidate = as_cluster_labels(
        matched(partition, "partition", to=points, to_name="a draw"), "partition"
    )
    if candidate.ndim != 1:
        raise ValueError(
            f"partition has shape {candidate.shape}. Give one label for each point, "
            "and the table of draws as the second argument."
        )
    return float(_disagreements(candidate[None], draws)[0] / len(draws))


def binder_partition(partitions: Any) -> Any:
    """The draw with the least `binder_loss`; the first, if several tie.

    No points-by-points matrix is made, so this works for very many points.

    Parameters
    ----------
    partitions
        Draws in rows and points in columns, as for `posterior_similarity`.

    Returns
    -------
    labels
        That draw's labels, unchanged; a Series if ``partitions`` is a DataFrame.

    Examples
    --------
    >>> binder_partition([[0, 0, 1, 1], [0, 0, 0, -1], [0, 0, 0, -1]]).tolist()
    [0, 0, 0, -1]
    """
    draws = _as_partitions(partitions)
    best = draws[np.argmin(_disagreements(draws, draws))].copy()
    if isinstance(partitions, pd.DataFrame):
        return pd.Series(best, index=partitions.columns, name="cluster")
    return best


def polished(labels: Integers, draws: Integers) -> Integers:
    """Move points between the few clusters of ``labels`` for as long as Binder's loss falls.

    Even the best draw has placed each doubtful point by the toss of a coin. A point that
    fits no cluster becomes a singleton. ``draws`` must have no label -1.
    """
    membership = _membership(draws)
    loss = _disagreements(labels[None], draws)[0]
    while True:
        clusters = (labels[:, None] == np.arange(draws.max() + 1)).astype(float)
        # Twice the summed similarity to a cluster's other members, minus their number.
        gain = 2 * (membership @ (membership.T @ clusters)) / len(draws) - clusters.sum(axis=0)
        gain -= clusters
        moved = np.where(gain.max(axis=1) > 0, gain.argmax(axis=1), -1)
        new_loss = _disagreements(moved[None], draws)[0]
        if new_loss >= loss:
            return np.where(np.bincount(labels + 1)[labels + 1] > 1, labels, -1)
        labels, loss = moved, new_loss


def _as_partitions(partitions: Any) -> Integers:
    draws = as_cluster_labels(partitions, "partitions")
    if draws.ndim != 2 or draws.size == 0:
        raise ValueError(
            f"partitions has shape {draws.shape}. "
            "Put one draw in each row and one point in each column."
        )
    return draws


def _with_small_labels(draws: Integers) -> Integers:
    """The same partitions, in labels that can serve as places in an array."""
    if draws.max() < draws.shape[1]:
        return draws
    return np.where(draws < 0, -1, [pd.factorize(labels)[0] for labels in draws])


def _membership(draws: Integers) -> Any:
    """A sparse 0/1 table of points by clusters, with the clusters of all draws side by side."""
    labels = _with_small_labels(draws).T
    clustered, widths = labels >= 0, labels.max(axis=0) + 1
    columns = (labels + (np.cumsum(widths) - widths))[clustered]
    starts = np.append(0, np.cumsum(clustered.sum(axis=1)))
    shape = (len(labels), widths.sum())
    return scipy_sparse.csr_array((np.ones(len(columns), np.int64), columns, starts), shape=shape)


def _pairs(sizes: np.ndarray) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _most_pairs(membership: Any) -> int:
    """A bound on the number of pairs that ever share a cluster."""
    n = membership.shape[0]
    return min(_pairs(membership.sum(axis=0)), n * (n - 1) // 2)


def _meetings(membership: Any) -> Any:
    """For each pair i < j, the number of draws in which it shares a cluster."""
    return scipy_sparse.triu(membership @ membership.T, k=1, format="coo")


def _inseparable(partitions: Integers) -> tuple[Integers, Integers]:
    """One of each set of points whose labels agree in every partition, and the sets' sizes."""
    factors = as_generator(0).integers(2**63, size=len(partitions))
    sets = pd.factorize(np.einsum("d,dp->p", factors, _with_small_labels(partitions)))[0]
    sizes = np.bincount(sets)
    chosen = np.empty(len(sizes), np.int64)
    chosen[sets] = np.arange(len(sets))
    return chosen, sizes


def _disagreements(candidates: Integers, draws: Integers) -> Floats:
    """For each candidate, the pairs joined by it or by a draw but not both, over all draws.

    The core of a cluster is never parted, so one point stands for it, with a weight.
    """
    chosen, weights = _inseparable(draws if candidates is draws else np.vstack([candidates, draws]))
    membership = _membership(draws.take(chosen, axis=1))
    weighted = membership.copy()
    weighted.data = weights.repeat(memberships := np.diff(membership.indptr))
    joined_in_draws = _pairs(weighted.sum(axis=0))
    # Small clusters have few pairs to list. Large ones are cheaper to cross-tabulate.
    list_pairs = (
        _pairs(membership.sum(axis=0)) < len(candidates) * membership.nnz
        and _most_pairs(membership) <= _MOST_PAIRS
    )
    meetings = _meetings(weighted) if list_pairs else None
    within_cores, totals = memberships * (weights * (weights - 1) // 2), []
    for labels in progress(_with_small_labels(candidates.take(chosen, axis=1)), "Binder's loss"):
        if meetings is not None:
            first = labels.take(meetings.row)
            joined_in_both = meetings.data @ ((first == labels.take(meetings.col)) & (first >= 0))
            joined_in_both += within_cores @ (labels >= 0)
        else:
            joined_in_both = _pairs((_membership(labels[None]).T.tocsr() @ weighted).data)
        joined = _pairs(np.bincount(labels + 1, weights)[1:])
        totals.append(len(draws) * joined + joined_in_draws - 2 * joined_in_both)
    return np.array(totals, dtype=float)
