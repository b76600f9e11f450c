"""Ripley's K function, its L and H forms, and their envelopes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mixlab._progress import progress
from mixlab._result import Result
from mixlab._validation import (
    Floats,
    Seed,
    as_generator,
    as_vector,
    one_of,
    true_or_false,
    whole_number,
    within_limit,
)
from mixlab.spatial._pairs import pairs_within
from mixlab.spatial._pattern import as_points, require_spread
from mixlab.spatial.window import Window, as_window, convex_hull

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class RipleyFunctions(Result):
    """K at each of ``distances``, and in each row of ``simulated_k`` that of a uniform pattern."""

    distances: Floats
    k: Floats
    simulated_k: Floats

    @property
    def l(self) -> Floats:  # noqa: E743
        """sqrt(K / pi), which for random points is the distance itself."""
        return np.sqrt(self.k / np.pi)

    @property
    def h(self) -> Floats:
        """L minus the distance: near 0 for random points, above it for clustered ones."""
        return self.l - self.distances

    @property
    def simulated_h(self) -> Floats:
        return np.sqrt(self.simulated_k / np.pi) - self.distances

    @property
    def radius(self) -> float:
        """The H-function radius: where H is highest. NaN if H has no positive peak in range."""
        peak = int(self.h.argmax())
        found = self.h[peak] > 0 and peak < len(self.distances) - 1
        return float(self.distances[peak]) if found else np.nan

    def summary(self) -> pd.DataFrame:
        """K, L and H by distance, and the range of H in the simulations."""
        columns = {"K": self.k, "L": self.l, "H": self.h}
        if len(self.simulated_k):
            columns |= {"lowest H": self.simulated_h.min(0), "highest H": self.simulated_h.max(0)}
        return pd.DataFrame(columns, index=pd.Index(self.distances, name="distance"))

    def plot(self, ax: "Axes | None" = None, *, function: str = "H") -> "Axes":
        """Draw ``"K"``, ``"L"`` or ``"H"`` beside what random points give."""
        from mixlab.spatial.plots import plot_ripley

        return plot_ripley(self, ax, one_of(function, "function", ("K", "L", "H")))

    def _headline(self) -> str:
        peak = "no peak" if np.isnan(self.radius) else f"its peak at {self.radius:.3g}"
        return f"Ripley's functions at {len(self.distances):,} distances: H has {peak}"


def ripley(
    points: Any,
    distances: Any = None,
    *,
    window: Any = None,
    edge_correction: bool = True,
    simulations: int = 0,
    rng: Seed = None,
) -> RipleyFunctions:
    """Count the neighbours within each distance t, relative to the intensity.

    For n points in a window of area A::

        K(t) = A / (n (n - 1)) * sum of 1 / w_ij over ordered pairs with d_ij <= t

    The translation correction w_ij is the share of the window that overlaps itself when shifted
    from point i to point j. Random points have K(t) = pi t^2.

    Parameters
    ----------
    distances
        Rising values of t, up to half the window's width. By default 100, up to ten times the
        spacing sqrt(A / n) or a quarter of the width, whichever is less.
    window
        ``(xmin, xmax, ymin, ymax)`` or the corners of a polygon; by default the convex hull.
    simulations
        The number of uniform patterns behind the envelope. An envelope is a picture, not a
        test: for that, see `clustering_test`.

    Examples
    --------
    >>> ripley([[1, 1], [4, 5]], [4.9, 5], window=(0, 10, 0, 10)).k.round(1).tolist()
    [0.0, 238.1]
    """
    coordinates = as_points(points, at_least=2)
    edge_correction = true_or_false(edge_correction, "edge_correction")
    simulations = whole_number(simulations, "simulations", at_least=0)
    within_limit(simulations, 10_000, "simulations", "99 or 999 are usual.")
    if window is None:
        require_spread(coordinates)
        region = convex_hull(coordinates)
    else:
        region = as_window(window)
        region.require_inside(coordinates)
    n, rng = len(coordinates), as_generator(rng)
    if distances is None:
        distances = np.linspace(0.01, 1, 100) * min(10 * np.sqrt(region.area / n), region.width / 4)
    t = as_vector(distances, "distances")
    if t[0] < 0 or t[-1] > region.width / 2 or (t[1:] <= t[:-1]).any():
        raise ValueError(
            f"distances must rise, from 0 or more to at most {region.width / 2:.4g}, half the "
            "window's width. Beyond that, the window hides too many pairs."
        )
    observed = _k(coordinates, t, region, edge_correction)
    simulated = [
        _k(region.sample(n, rng), t, region, edge_correction)
        for _ in progress(range(simulations), "Envelope")
    ]
    return RipleyFunctions(t, observed, np.reshape(simulated, (simulations, len(t))))


def _k(points: Floats, t: Floats, window: Window, edge_correction: bool) -> Floats:
    n, overlap = len(points), window.overlap if edge_correction else None
    return window.area * pairs_within(points[None], t, overlap)[0] / (n * (n - 1))
