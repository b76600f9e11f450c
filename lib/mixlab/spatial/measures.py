"""What a partition says: the proportion of clustered points, and the clusters' sizes and radii."""

from typing import Any

import numpy as np
import pandas as pd

from mixlab._validation import (
    Floats,
    Integers,
    as_cluster_labels,
    as_vector,
    matched,
    one_of,
)
from mixlab.spatial._pattern import as_points

QUANTITIES = ["proportion", "mean_size", "mean_radius"]
RADIUS_RULES = ("pairwise", "diameter")
SMALLEST_CLUSTER = 3


def cluster_table(points: Any, labels: Any, *, radius: str = "pairwise") -> pd.DataFrame:
    """The centre, size and radius of each cluster.

    Parameters
    ----------
    labels
        A whole number for each point; -1 is a singleton.
    radius
        ``"pairwise"`` is the mean distance between two of the cluster's points times
        45 pi / 128, which is unbiased for points uniform in a disc. ``"diameter"`` is half the
        largest distance, which runs low. Above 100 points, the first uses a sample of the pairs
        (standard error under 1%) and the second is within 0.1%.

    Examples
    --------
    >>> table = cluster_table([[0, 0], [3, 0], [0, 4], [9, 9]], [0, 0, 0, -1])
    >>> table.loc[0].round(3).to_dict()
    {'x': 1.0, 'y': 1.333, 'size': 3.0, 'radius': 4.418}
    """
    coordinates, values = as_points(points), as_labels(labels, points)
    names, numbers = np.unique(values[values >= 0], return_inverse=True)
    members = coordinates[values >= 0]
    x, y = cluster_centres(members, numbers).T
    radii = cluster_radii(members, numbers, one_of(radius, "radius", RADIUS_RULES))
    columns = {"x": x, "y": y, "size": np.bincount(numbers), "radius": radii}
    return pd.DataFrame(columns, index=pd.Index(names, name="cluster"))


def as_labels(labels: Any, points: Any) -> Integers:
    """Return one cluster label for each point, in the points' order."""
    values = as_vector(matched(labels, "labels", to=points, to_name="points"), "labels")
    return as_cluster_labels(values, "labels")


def number_clusters(groups: Integers) -> Integers:
    """Number the groups that are large enough 0, 1, 2 ...; all other points get -1."""
    sizes = np.bincount(groups + 1, minlength=1)
    sizes[0] = 0
    return cluster_numbers(sizes)[groups + 1]


def cluster_numbers(sizes: np.ndarray) -> Integers:
    """The label of each group, given the groups' sizes."""
    kept, numbers = (sizes >= SMALLEST_CLUSTER).nonzero()[0], np.full(len(sizes), -1)
    numbers[kept] = np.arange(len(kept))
    return numbers


def measure(points: Floats, labels: Integers, radius: str = "pairwise") -> Floats:
    """The proportion, mean size and mean radius. Without clusters, the last two are NaN."""
    clustered = np.count_nonzero(labels >= 0)
    if not clustered:
        return np.array([0, np.nan, np.nan])
    radii = cluster_radii(points, labels, radius)
    return np.array([clustered / len(labels), clustered / len(radii), radii.sum() / len(radii)])


def cluster_centres(points: Floats, labels: Integers) -> Floats:
    sums = [np.bincount(labels + 1, coordinate, minlength=1)[1:] for coordinate in points.T]
    return np.column_stack(sums) / np.bincount(labels[labels >= 0])[:, None]


def cluster_radii(points: Floats, labels: Integers, rule: str = "pairwise") -> Floats:
    from mixlab.spatial._geometry_loops import measure_gaps

    ends = np.cumsum(np.bincount(labels + 1, minlength=1)[1:])
    gaps = np.empty(len(ends))
    if len(ends):
        measure_gaps(np.array(points, order="C"), labels, ends, rule == "diameter", gaps)
    return gaps / 2 if rule == "diameter" else gaps * (45 * np.pi / 128)


def radius_noise(sizes: Integers) -> Floats:
    """The variance of the pairwise radius of so many points in a disc, over its square."""
    return (0.088 * (sizes - 2) + 0.440) / (sizes * (sizes - 1))
