"""The methods with which Schäfer compared GAMMICS. The H-function radius is in `ripley`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gammaln

from mixlab._labels import labelled
from mixlab._progress import progress
from mixlab._validation import (
    Floats,
    Integers,
    Seed,
    as_generator,
    number,
    row_labels,
    whole_number,
)
from mixlab.bayes import binder_partition, metropolis_step
from mixlab.spatial._linking import connected, links
from mixlab.spatial._pattern import Pattern, as_points, prepare
from mixlab.spatial._strips import Strips
from mixlab.spatial._visits import evenly
from mixlab.spatial.measures import measure, number_clusters
from mixlab.spatial.partition_model import SHAPE, VARIANCE, Laws, Partition
from mixlab.spatial.results import Clusters, SampledClusters, as_draws, sampled_fields

_BURN_IN, _KEPT, _THINNING = 200, 50, 2
_NEIGHBOURS = 12


def dbscan(points: Any, eps: float, *, min_points: int = 3) -> Clusters:
    """Link the points that have enough neighbours within ``eps``.

    A core point has at least ``min_points`` points within ``eps``, itself included. Core points
    within ``eps`` of each other share a cluster. Any other point joins its nearest core point if
    that is within ``eps``, whatever the order of the rows, and is otherwise a singleton.

    Examples
    --------
    >>> dbscan([[0, 0], [1, 0], [2, 0], [9, 0]], 1.5).labels.tolist()
    [0, 0, 0, -1]
    """
    coordinates = as_points(points)
    eps = number(eps, "eps", low=0, high=1e100, strict=True)
    min_points = whole_number(min_points, "min_points")
    tree, labels = _quick_tree(coordinates), np.full(len(coordinates), -1)
    # Searches are faster when one point follows another that is close to it.
    rows, reach = tree.indices, max(eps * (1 + 1e-12), 1e-150)
    ranks = [2, min(min_points, len(rows) + 1)]
    nearest, last = tree.query(coordinates[rows], k=ranks, distance_upper_bound=reach)[0].T
    core, doubtful = rows[last <= eps], rows[(last > eps) & (nearest <= eps)]
    if len(core):
        cores = Strips(coordinates[core])
        labels[core] = groups = connected(len(core), links(cores, eps)[0])
        gaps, closest = _quick_tree(cores.points).query(
            coordinates[doubtful], distance_upper_bound=reach
        )
        labels[doubtful[gaps <= eps]] = groups[closest[gaps <= eps]]
    named = labelled(labels, row_labels(points), name="cluster")
    return Clusters("DBSCAN", coordinates, named, *measure(coordinates, labels).tolist())


def _quick_tree(points: Floats) -> KDTree:
    """Built in a third of the usual time. Unlike `Strips`, it gives a kth neighbour alone."""
    return KDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)


def dirichlet_process_clusters(
    points: Any, *, window: Any = None, rng: Seed = None
) -> SampledClusters:
    """Fit a Dirichlet process mixture of round normals; components of three or more are clusters.

    A block of m points has the weight alpha (m - 1)! M / area, with M as in `refine_clusters`.
    The model has no background and no guard, so it finds clusters in noise too.

    Examples
    --------
    >>> from mixlab.spatial import double_matern
    >>> pattern = double_matern((0, 1500, 0, 1500), rng=0)
    >>> dirichlet_process_clusters(pattern.points, rng=0).proportion > pattern.proportion
    True
    """
    rng = as_generator(rng)
    pattern = prepare(points, window, None, rng)
    return _fit("Dirichlet process mixture", pattern, lambda partition, _: partition.labels, rng)


def bayesian_dbscan(
    points: Any, *, window: Any = None, divergence: float = 4.0, rng: Seed = None
) -> SampledClusters:
    """In each draw of a Dirichlet process mixture, link the components that are alike.

    Two normals with variances V1 and V2, and centres a distance d apart, are linked if their
    symmetrised Kullback-Leibler divergence is at most ``divergence``::

        V1 / V2 + V2 / V1 - 2 + d^2 (1 / V1 + 1 / V2) / 2

    Examples
    --------
    >>> from mixlab.spatial import double_matern
    >>> pattern = double_matern((0, 1500, 0, 1500), rng=0)
    >>> bayesian_dbscan(pattern.points, rng=0).proportion > pattern.proportion
    True
    """
    limit, rng = number(divergence, "divergence", low=0, high=100), as_generator(rng)

    def link_components(partition: Partition, laws: Laws) -> Integers:
        sizes, squares = partition.stats[:, 0], partition.stats[:, 3]
        shape, scale = laws.shape_and_scale
        variances = (scale + squares / 2) / rng.gamma(shape + sizes - 1)
        centres = rng.normal(partition.stats[:, 1:3], np.sqrt(variances / sizes)[:, None])
        groups = connected(len(sizes), _alike(centres, variances, limit))
        return number_clusters(groups[partition.block])

    return _fit("Bayesian DBSCAN", prepare(points, window, None, rng), link_components, rng)


def _alike(centres: Floats, variances: Floats, limit: float) -> Integers:
    """The pairs within the limit. They are at most sqrt(2 limit V) apart, for either V."""
    near = KDTree(centres).query_ball_point(centres, np.sqrt(2 * limit * variances))
    i, j = np.repeat(np.arange(len(near)), list(map(len, near))), np.concatenate(near)
    ratio, apart = variances[i] / variances[j], ((centres[i] - centres[j]) ** 2).sum(axis=1)
    divergences = ratio + 1 / ratio - 2 + apart * (1 / variances[i] + 1 / variances[j]) / 2
    return np.column_stack([i, j])[divergences <= limit]


def _fit(
    method: str,
    pattern: Pattern,
    clusters_of: Callable[[Partition, Laws], Integers],
    rng: np.random.Generator,
) -> SampledClusters:
    n = len(pattern.points)
    partition = Partition(pattern.strips, np.full(n, -1), _NEIGHBOURS)
    laws, log_rate = Laws(0.01, free=[VARIANCE, SHAPE]), 0.0

    def log_posterior(log_rate: float) -> float:
        """Of the log of alpha / n, whose prior is N(0, 2^2)."""
        alpha = n * math.exp(log_rate)
        ways = len(partition.stats) * log_rate + math.lgamma(alpha) - math.lgamma(alpha + n)
        return ways - log_rate**2 / 8

    def log_prior(sizes: Floats) -> Floats:
        return log_rate + gammaln(sizes)

    kept = []
    for sweep in progress(range(-_BURN_IN, _KEPT * _THINNING), method):
        sizes, squares = partition.groups
        laws.update(sizes, squares, rng)
        step = 3 / math.sqrt(len(partition.stats))
        log_rate = metropolis_step(log_rate, log_posterior, step=step, rng=rng)[0]
        weights = laws.weights(log_prior, np.full(n, math.exp(log_rate)), sizes)
        partition.sweep(weights, evenly(partition, rng), rng)
        if sweep >= 0 and sweep % _THINNING == 0:
            kept.append(clusters_of(partition, laws))
    draws = as_draws(np.array([measure(pattern.points, labels) for labels in kept]))
    probabilities = (np.array(kept) >= 0).mean(axis=0)
    fields = sampled_fields(pattern, draws, binder_partition(kept), probabilities)
    return SampledClusters(method, **fields)
