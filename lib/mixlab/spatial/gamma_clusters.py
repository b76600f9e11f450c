"""GAMMICS: the proportion, size and radius of clusters, from second-neighbour distances."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mixlab._progress import progress
from mixlab._validation import Floats, Integers, Seed, as_generator, one_of, true_or_false
from mixlab.spatial import two_gammas
from mixlab.spatial._bootstrap import bootstrap_intervals
from mixlab.spatial._linking import connected, links
from mixlab.spatial._pattern import prepare
from mixlab.spatial._splitting import split_long_groups
from mixlab.spatial._strips import Strips
from mixlab.spatial.guard import guard as run_guard
from mixlab.spatial.guard import probe_distances, refuse_chance_clusters
from mixlab.spatial.measures import (
    RADIUS_RULES,
    cluster_radii,
    measure,
    number_clusters,
)
from mixlab.spatial.results import (
    Draws,
    GammicsFit,
    as_draws,
    median_estimates,
    sampled_fields,
    unclustered_fields,
)
from mixlab.spatial.window import Window

_STARTING_WEIGHTS = (0.25, 0.75)
_BURN_IN, _KEPT, _THINNING = 400, 50, 10
_BATCH = 100_000  # points and links


def gammics(
    points: Any,
    *,
    window: Any = None,
    cutoff: str = "unweighted",
    radius: str = "pairwise",
    link: str = "core",
    split: bool = True,
    shapes: str = "free",
    guard: bool = True,
    intervals: bool = True,
    resolution: float | None = None,
    rng: Seed = None,
) -> GammicsFit:
    """Estimate the proportion of clustered points, and the clusters' mean size and radius.

    Schäfer's method, reconstructed. With d the distance to a point's second nearest neighbour::

        d^2 ~ w Gamma(a0, b0) + (1 - w) Gamma(a1, b1)

    The first gamma is the clustered points', and w is their proportion. In each posterior draw,
    points are linked within the distance at which the two densities cross, and linked groups
    of three or more are measured. The estimates are medians over the draws.

    Parameters
    ----------
    points
        At least 30 rows of x and y. Other columns are ignored if two are named so.
    window
        ``(xmin, xmax, ymin, ymax)`` or the corners of a polygon; by default the convex hull.
        Empty space that is not part of the cell looks like clustering, so leave it out.
    cutoff
        Cross the ``"unweighted"`` densities, or those ``"weighted"`` by w and 1 - w.
    radius
        ``"pairwise"`` or ``"diameter"``, as in `cluster_table`.
    link
        Link only ``"core"`` points, whose own d is within the cutoff, or ``"all"``.
    split
        Cut in two each linked group that is too long to be one round cluster, since linking
        joins clusters that touch. This step is ours; ``False`` gives the thesis' estimates.
    shapes
        ``"free"``, or ``"fixed"`` at 2, the shape for random points.
    guard
        Run `clustering_test` first. If it finds no clustering, the proportion is 0. If it finds
        no background, random spots in the window stand in for the missing singletons. A fit is
        refused if most of the points within its cutoff would be there by chance.
    intervals
        Run the bootstrap that gives ``.intervals``.
    resolution
        The step to which the coordinates were rounded; by default read from the data. Points are
        spread at random within a step. With 0, or no sign of rounding, equal rows are merged.

    Examples
    --------
    >>> from mixlab.spatial import double_matern
    >>> pattern = double_matern(proportion=0.6, mean_size=10, radius=20, rng=0)
    >>> fit = gammics(pattern.points, rng=0)
    >>> abs(fit.proportion - pattern.proportion) < 0.03, round(fit.mean_radius, -1)
    (True, 20.0)
    """
    variant = Variant(
        weighted=one_of(cutoff, "cutoff", ("unweighted", "weighted")) == "weighted",
        radius=one_of(radius, "radius", RADIUS_RULES),
        core_only=one_of(link, "link", ("core", "all")) == "core",
        split=true_or_false(split, "split"),
        fixed_shapes=one_of(shapes, "shapes", ("free", "fixed")) == "fixed",
    )
    guard, intervals = true_or_false(guard, "guard"), true_or_false(intervals, "intervals")
    rng = as_generator(rng)
    pattern = prepare(points, window, resolution, rng)
    distances = pattern.by_row(pattern.strips.second_neighbours * pattern.unit, "distance")
    test = run_guard(pattern, rng) if guard else None
    if test is not None and test.verdict == "unclustered":
        return GammicsFit("GAMMICS", distances=distances, **unclustered_fields(pattern, test))

    no_background = test is not None and test.verdict == "no background"
    probed = pattern.window if no_background else None
    model = DistanceMixture(pattern.strips, variant, probed, rng)
    states = model.sample()
    draws, labels = model.measure(states)
    if test is not None and not no_background:
        refuse_chance_clusters(pattern, float(np.median(draws["cutoff"])))

    typical = np.median(states, axis=0)

    def refit(points: Floats, outline: Window | None) -> Floats:
        return DistanceMixture(Strips(points), variant, outline, rng).quick_estimates(typical)

    limits = None
    if intervals:
        estimates = median_estimates(draws)
        limits = bootstrap_intervals(pattern, labels, estimates, refit, probed, rng)
    draws["cutoff"] *= pattern.unit
    for rate in ("rate_clustered", "rate_singleton"):
        draws[rate] /= model.scale * pattern.unit**2
    probabilities, chains = model.probabilities(states), len(_STARTING_WEIGHTS)
    fields = sampled_fields(pattern, draws, labels, probabilities, test, limits, chains)
    return GammicsFit("GAMMICS", distances=distances, **fields)


@dataclass(frozen=True)
class Variant:
    weighted: bool = False
    radius: str = "pairwise"
    core_only: bool = True
    split: bool = False
    fixed_shapes: bool = False


class DistanceMixture:
    """The steps of GAMMICS on one pattern. If ``probed`` is a window, spots in it are added."""

    def __init__(
        self, strips: Strips, variant: Variant, probed: Window | None, rng: np.random.Generator
    ) -> None:
        self.strips, self.points, self.variant, self.rng = strips, strips.points, variant, rng
        squares = strips.second_neighbours**2
        # Dividing by the median makes the priors mean the same in every unit.
        self.scale = float(np.median(squares))
        if probed is not None:
            squares = np.append(squares, probe_distances(strips, probed, len(squares), rng) ** 2)
        # Left as it is, one stray point far from the cell would take a gamma for itself.
        cap = 4 * np.quantile(squares, 0.99, method="lower")
        self.y = np.clip(np.minimum(squares, cap) / self.scale, 1e-12, None)

    def sample(self) -> Floats:
        """The kept states of two chains, started from too few and too many clustered points.

        With free shapes, one gamma can stretch over both the clusters and the metaclusters, and
        trap a chain. If the two disagree, both start again from a fit with fixed shapes.
        """
        starts = [two_gammas.starting_state(self.y, weight) for weight in _STARTING_WEIGHTS]
        chains = [self._kept(start) for start in starts]
        if not self.variant.fixed_shapes and np.ptp(np.median(chains, axis=1)[:, 0]) > 0.2:
            settled = two_gammas.sample_two_gammas(self.y, starts[0], _BURN_IN, True, self.rng)[-1]
            chains = [self._kept(settled) for _ in starts]
        return np.vstack(chains)

    def measure(self, states: Floats) -> tuple[Draws, Integers]:
        """The three quantities in each state, and the partition at the median cutoff."""
        cutoffs, crossed = np.array([self.cutoff(state) for state in states.tolist()]).T
        pairs, lengths = self._links(cutoffs.max())
        # Many cutoffs fall between the same two links, and give the same partition.
        counts, which = np.unique(np.searchsorted(lengths, cutoffs, "right"), return_inverse=True)
        draws = as_draws(self._measure_as_links_grow(pairs, counts)[which])
        draws |= zip(two_gammas.PARAMETERS, states.T.copy(), strict=True)
        if not self._has_probes:
            draws["proportion"] = draws["weight"]
        labels = self._partition(self.points, pairs[lengths <= np.median(cutoffs)])
        return draws | {"cutoff": cutoffs, "crossed": crossed.astype(bool)}, labels

    def quick_estimates(self, start: Floats) -> Floats:
        """The three quantities at the median of a short chain that starts near its target."""
        state = np.median(self._chain(start, 120)[40:], axis=0)
        estimates = measure(self.points, self.labels(self.cutoff(state)[0]), self.variant.radius)
        return estimates if self._has_probes else np.append(state[0], estimates[1:])

    def quick_state(self) -> Floats:
        """The median of one short chain, which will do as a start for another method."""
        return np.median(self._chain(two_gammas.starting_state(self.y, 0.5), 300)[200:], axis=0)

    def cutoff(self, state: Floats) -> tuple[float, bool]:
        """The distance at which the densities cross, and whether they do."""
        w, a0, b0, a1, b1 = state
        y = two_gammas.crossing(w if self.variant.weighted else 0.5, a0, b0, a1, b1)
        crossed = not math.isnan(y)
        return math.sqrt(self.scale * (y if crossed else math.sqrt(a0 / b0 * a1 / b1))), crossed

    def labels(self, cutoff: float) -> Integers:
        return self._partition(self.points, self._links(cutoff)[0])

    def probabilities(self, states: Floats) -> Floats:
        return two_gammas.clustered_probability(self.y[: len(self.points)], states)

    @property
    def _has_probes(self) -> bool:
        """With probes the gammas' weight is not the proportion, which is then counted."""
        return len(self.y) > len(self.points)

    def _kept(self, start: Floats) -> Floats:
        return self._chain(start, _BURN_IN + _KEPT * _THINNING)[_BURN_IN::_THINNING]

    def _chain(self, start: Floats, iterations: int) -> Floats:
        fixed = self.variant.fixed_shapes
        return two_gammas.sample_two_gammas(self.y, start, iterations, fixed, self.rng)

    def _links(self, longest: float) -> tuple[Integers, Floats]:
        """Pairs in the order in which a growing cutoff links them, and the cutoff that does."""
        pairs, lengths = links(self.strips, longest)
        if self.variant.core_only:
            lengths = np.maximum(lengths, np.maximum(*self.strips.second_neighbours[pairs.T]))
        order = np.argsort(lengths)[: (lengths <= longest).sum()]
        return pairs[order], lengths[order]

    def _partition(self, points: Floats, pairs: Integers) -> Integers:
        labels = number_clusters(connected(len(points), pairs))
        return split_long_groups(points, labels) if self.variant.split else labels

    def _measure_as_links_grow(self, pairs: Integers, counts: Integers) -> Floats:
        """The three quantities with each of the rising ``counts`` of the first pairs linked.

        Most groups are the same at every count, and are measured only once.
        """
        n = len(self.points)
        first, last = (connected(n, pairs[:count]) for count in counts[[0, -1]])
        changes = np.bincount(first)[first] < np.bincount(last)[last]

        sums = self._totals(~changes, pairs, counts[:1]) + self._totals(changes, pairs, counts)
        clustered, clusters, radii = sums
        clusters[clusters == 0] = np.nan
        return np.column_stack([clustered / n, clustered / clusters, radii / clusters])

    def _totals(self, chosen: np.ndarray, pairs: Integers, counts: Integers) -> Floats:
        """Among the chosen points: clustered points, clusters and summed radii, for each count.

        Many counts are measured at once, each on its own copy of the points.
        """
        inside, points = np.flatnonzero(chosen[pairs[:, 0]]), self.points[chosen]
        renumbered, m = (np.cumsum(chosen) - 1)[pairs[inside]], len(points)
        batches = min(len(counts), 1 + len(counts) * (m + len(inside)) // _BATCH)
        totals = []
        for batch in progress(np.array_split(inside.searchsorted(counts), batches), "Linking"):
            copies = np.tile(points, (len(batch), 1))
            linked = np.vstack([renumbered[:count] + m * i for i, count in enumerate(batch)])
            labels = self._partition(copies, linked)
            radii, members = cluster_radii(copies, labels, self.variant.radius), labels >= 0
            owners = np.empty(len(radii), dtype=int)
            owners[labels[members]] = np.repeat(np.arange(len(batch)), m)[members]
            amounts = np.bincount(labels[members]), np.ones(len(radii)), radii
            totals.append([np.bincount(owners, amount, len(batch)) for amount in amounts])
        return np.hstack(totals, dtype=float)
