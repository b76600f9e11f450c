"""The window: the region in which points could have been seen."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull

from mixlab._validation import Floats, as_floats, within_limit

_MOST_CORNERS = 10_000
_PIXELS = 256


class Overlap(NamedTuple):
    """The share of a window that it still covers after a shift, to be interpolated linearly.

    ``shift @ to_pixels`` counts from the middle of ``shares``. ``least`` is a floor for them.
    """

    to_pixels: Floats
    shares: Floats
    least: float


class Window:
    """A polygon, given by its corners in order. A rectangle is one with four."""

    def __init__(self, corners: Floats, triangles: Floats | None = None) -> None:
        self.corners = corners
        self.low, self.high = corners.min(axis=0), corners.max(axis=0)
        self._triangles = _triangles(corners - self.low) if triangles is None else triangles
        sides = self._triangles[:, 1:] - self._triangles[:, :1]
        self._areas = np.abs(_cross(sides[:, 0], sides[:, 1])) / 2
        self.area = float(self._areas.sum())

    @property
    def is_rectangle(self) -> bool:
        return bool(self.area >= np.prod(self.high - self.low) * (1 - 1e-12))

    @property
    def width(self) -> float:
        """The shorter side of a rectangle, or of a box laid along a polygon's long axis."""
        return float(np.ptp(self.corners @ self._axes, axis=0).min())

    def in_units_of(self, unit: float) -> "Window":
        return Window(self.corners / unit, self._triangles / unit)

    def sample(self, n: int, rng: np.random.Generator, patterns: int = 1) -> Floats:
        """Scatter ``n`` independent, uniform points for each pattern, one pattern after another."""
        counts = rng.multinomial(n, self._areas / self.area, patterns).ravel()
        start, side, base = np.tile(self._paths, patterns).repeat(counts, axis=1)
        outwards, across = np.sqrt(rng.random(n * patterns)), rng.random(n * patterns)
        return (start + outwards * (side + across * base)).view(float).reshape(-1, 2)

    def contains(self, points: Floats) -> NDArray[np.bool_]:
        """A point is inside if a ray from it crosses the boundary an odd number of times."""
        from mixlab.spatial._geometry_loops import flip_at_edges

        upwards, inside = points[:, 1].argsort(), np.zeros(len(points), bool)
        levels = points[:, 1].searchsorted(self.corners[:, 1], sorter=upwards)
        flip_at_edges(self.corners.copy(), points.copy(), upwards, levels, inside)
        return inside

    def require_inside(self, points: Floats, slack: float = 0.0) -> None:
        """Refuse points that lie more than ``slack`` beyond the boundary."""
        strays = points[~self.contains(points)]
        slack += 1e-6 * float((self.high - self.low).max())
        for start, end in zip(self.corners, np.roll(self.corners, -1, 0), strict=True):
            if (side := end - start).any():
                along = ((strays - start) @ side / (side @ side)).clip(0, 1)
                strays = strays[np.hypot(*(strays - start - along[:, None] * side).T) > slack]
        if len(strays):
            raise ValueError(
                f"{len(strays):,} point(s) lie outside the window. Check its order, "
                "(xmin, xmax, ymin, ymax), and its unit, or drop those points."
            )

    @cached_property
    def _paths(self) -> np.ndarray:
        """Each triangle's first corner and two sides. NumPy is slow on rows of two, so complex."""
        first, second, third = self._triangles.view(complex)[..., 0].T
        return np.array([complex(*self.low) + first, second - first, third - second])

    @cached_property
    def _axes(self) -> Floats:
        return np.eye(2) if self.is_rectangle else np.linalg.eigh(np.cov(self.corners.T))[1]

    @cached_property
    def overlap(self) -> Overlap:
        """The autocorrelation of an image of the window. One pixel is exact for a rectangle."""
        if self.is_rectangle:
            return Overlap(np.diag(1 / (self.high - self.low)), np.pad([[1.0]], 2), 0.0)
        turned = self.corners @ self._axes
        pixel = np.ptp(turned, axis=0) / _PIXELS
        centres = (
            turned.min(axis=0) + (np.indices((_PIXELS, _PIXELS)).reshape(2, -1).T + 0.5) * pixel
        )
        image = self.contains(centres @ self._axes.T).reshape(_PIXELS, _PIXELS)
        spectrum = np.fft.rfft2(image, (2 * _PIXELS, 2 * _PIXELS))
        counts = np.fft.fftshift(np.fft.irfft2(np.abs(spectrum) ** 2)).round()
        shares = np.ascontiguousarray(counts / max(image.sum(), 1))
        return Overlap(np.ascontiguousarray(self._axes / pixel), shares, _PIXELS**-2.0)


def as_window(window: Any) -> Window:
    """Read ``(xmin, xmax, ymin, ymax)`` or a table of corners."""
    corners = as_floats(window, "window")
    if corners.shape == (4,) and corners[0] < corners[1] and corners[2] < corners[3]:
        corners = corners[[[0, 2], [1, 2], [1, 3], [0, 3]]]
    if corners.ndim != 2 or corners.shape[1] != 2 or len(corners) < 3:
        raise ValueError(
            "window must be (xmin, xmax, ymin, ymax), each minimum below its maximum, "
            "or a polygon with one corner (x, y) in each of at least three rows."
        )
    within_limit(len(corners), _MOST_CORNERS, "corners of the window", "Simplify the outline.")
    require_ordinary_scale(corners, "window")
    region = Window(corners)
    if region.area <= 1e-9 * np.prod(region.high - region.low):
        raise ValueError("window has no area: its corners lie on a line. Give the cell's outline.")
    return region


def convex_hull(points: Floats) -> Window:
    """The smallest convex polygon around points that do not lie on a line."""
    corners = points[ConvexHull(points - points[0]).vertices]
    fan = np.stack(np.broadcast_arrays(corners[0], corners[1:-1], corners[2:]), axis=1)
    return Window(corners, fan - corners.min(axis=0))


def require_ordinary_scale(coordinates: Floats, name: str) -> None:
    """Refuse lengths whose squares and fourth powers a float cannot hold."""
    if np.abs(coordinates).max() > 1e50 or 0 < np.ptp(coordinates, axis=0).max() < 1e-50:
        raise ValueError(
            f"The coordinates of {name} are beyond 1e50 or span less than 1e-50. "
            "Convert them to a unit such as nanometres."
        )


def _cross(first: Floats, second: Floats) -> Floats:
    return first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]


def _triangles(corners: Floats) -> Floats:
    """Cut a polygon level with each corner. That leaves trapezia, each of two triangles."""
    (x0, y0), (x1, y1) = corners.T, np.roll(corners, -1, axis=0).T
    levels, pieces = np.unique(y0), [np.empty((0, 3, 2))]
    tolerance = 1e-9 * np.ptp(x0)
    for heights in np.column_stack([levels[:-1], levels[1:]]):
        crossing = (np.minimum(y0, y1) <= heights[0]) & (np.maximum(y0, y1) >= heights[1])
        along = (heights - y0[crossing, None]) / (y1 - y0)[crossing, None]
        x = x0[crossing, None] + along * (x1 - x0)[crossing, None]
        x = x[np.argsort(x.sum(axis=1))]
        if (np.diff(x, axis=0) < -tolerance).any():
            raise ValueError("The outline of window crosses itself. List its corners in order.")
        trapezia = np.stack([x, np.broadcast_to(heights, x.shape)], axis=-1).reshape(-1, 4, 2)
        pieces += [trapezia[:, :3], trapezia[:, 1:]]
    return np.concatenate(pieces)
