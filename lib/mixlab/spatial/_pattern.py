"""Checked coordinates, with the traces of rounding and of repeated rows taken out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mixlab._labels import labelled
from mixlab._units import power_of_two
from mixlab._validation import Floats, Integers, as_table, number, row_labels, within_limit
from mixlab.spatial._linking import links
from mixlab.spatial._strips import Strips
from mixlab.spatial.window import Window, as_window, convex_hull, require_ordinary_scale

FEWEST_POINTS = 30
MOST_POINTS = 1_000_000
_FINEST = 2.0**-40  # of the pattern's extent


@dataclass(frozen=True)
class Pattern:
    """Distinct points, in the unit in which the window's area is their number.

    Neighbours in space are stored close together, which makes searches among them faster.
    """

    points: Floats
    window: Window
    unit: float  # one length here, in the caller's unit
    coordinates: Floats  # the caller's rows
    rows: Integers  # the point that stands for each of them
    index: pd.Index | None
    resolution: float  # the rounding step that was undone, in the caller's unit

    @cached_property
    def strips(self) -> Strips:
        return Strips(self.points, stable=True)

    def by_row(self, values: np.ndarray, name: str) -> Any:
        return labelled(values[self.rows], self.index, name=name)

    def radius_in_callers_unit(self, radii: Floats) -> Floats:
        """Rounding and jitter each add step^2 / 12 to a coordinate's variance, r^2 / 4."""
        return np.sqrt(np.maximum((radii * self.unit) ** 2 - 2 / 3 * self.resolution**2, 0))


def as_points(points: Any, *, at_least: int = 1) -> Floats:
    """Return x and y: the columns with those names, or the only two."""
    if isinstance(points, pd.DataFrame) and {"x", "y"} <= set(points.columns):
        points = points[["x", "y"]]
    coordinates = as_table(points, "points", at_least=at_least)[0]
    if coordinates.shape[1] != 2:
        raise ValueError(
            f"points has shape {coordinates.shape}. Put one point in each row, "
            "with two columns, or with columns named 'x' and 'y'."
        )
    within_limit(len(coordinates), MOST_POINTS, "points", "Analyse one region at a time.")
    require_ordinary_scale(coordinates, "points")
    return coordinates


def require_spread(points: Floats) -> None:
    """Refuse points whose cloud is a hundred times as long as it is wide."""
    along, across = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    if across <= along / 100:
        raise ValueError(
            "The points lie on one line, or nearly, and these methods need them spread over an "
            "area. Check that the columns are two different coordinates in the same unit."
        )


def prepare(points: Any, window: Any, resolution: Any, rng: np.random.Generator) -> Pattern:
    """Spread rounded points over their grid cells, merge repeated rows, and rescale."""
    coordinates = as_points(points, at_least=FEWEST_POINTS)
    origin = coordinates.mean(axis=0)
    centred = coordinates - origin
    # Rows that differ only in their last bits are repeats too, and rescaling could make them equal.
    grain = _FINEST * power_of_two(np.abs(centred).max())
    snapped = np.round(centred / grain) * grain
    _, first, rows, copies = np.unique(
        snapped @ [1, 1j], return_index=True, return_inverse=True, return_counts=True
    )
    if len(first) < FEWEST_POINTS:
        raise ValueError(
            f"points has only {len(first)} distinct position(s), and this needs at least "
            f"{FEWEST_POINTS}. Supply more data, or export the coordinates with more digits."
        )
    positions = snapped[first]
    require_spread(positions)
    strips = Strips(positions, stable=True)
    side = _rounding(strips, copies, resolution)
    step = float(np.hypot(*side))
    if step:
        cell = np.array([side, [-side[1], side[0]]])
        positions = positions[rows] + rng.uniform(-0.5, 0.5, (len(rows), 2)) @ cell
        rows, strips = np.arange(len(rows)), Strips(positions, stable=True)
    if window is None:
        region = convex_hull(positions)
    else:
        region = Window(as_window(window).corners - origin)
        region.require_inside(centred, slack=step)
    unit = float(np.sqrt(region.area / len(positions)))
    return Pattern(
        points=positions.take(strips.rows, axis=0) / unit,
        window=region.in_units_of(unit),
        unit=unit,
        coordinates=coordinates,
        rows=np.argsort(strips.rows)[rows],
        index=row_labels(points),
        resolution=step,
    )


def _rounding(strips: Strips, copies: Integers, resolution: Any) -> Floats:
    """One side of the grid cell to which the points were rounded; zero if there is none.

    On a grid, even a turned one, many pairs are exactly the least distance apart. A cell has four
    adjacent cells, so rounding gives about one tied pair for every four adjacent pairs. Many
    more ties than that are repeated rows.
    """
    positions = strips.points
    if resolution is not None:
        extent = np.ptp(positions, axis=0).min()
        return np.array([number(resolution, "resolution", low=0, high=extent), 0.0])
    distances, neighbours = (found[:, 1] for found in strips.nearest(2))
    closest = int(distances.argmin())
    step = float(distances[closest])
    i, j = links(strips, 1.01 * step)[0].T
    if len(i) < 3:
        return np.zeros(2)
    expected_ties = copies[i] @ copies[j] / 4
    if (copies * (copies - 1) / 2).sum() <= 2.5 * expected_ties + 2 * np.sqrt(expected_ties):
        return positions[neighbours[closest]] - positions[closest]
    if step < np.median(distances) / 20:
        return np.zeros(2)
    raise ValueError(
        f"The coordinates are rounded to steps of {step:.3g}, and more points coincide than that "
        "explains: either rows are repeated, or clusters are smaller than a step. Remove the "
        "repeated records, or export the coordinates with more digits."
    )


def second_neighbour_distances(points: Any) -> Any:
    """The distance from each point to its second nearest neighbour.

    Examples
    --------
    >>> second_neighbour_distances([[0, 0], [3, 0], [0, 4]]).tolist()
    [4.0, 5.0, 5.0]
    """
    distances = Strips(as_points(points, at_least=3)).second_neighbours
    return labelled(distances, row_labels(points), name="distance")
