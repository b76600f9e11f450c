"""Call the bins of a ChIP-seq experiment that hold more reads than its background explains."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import special

from mixlab._result import Result
from mixlab._validation import Floats, Integers, matched, number, row_labels, whole_number
from mixlab.counts._frequencies import frequency_table
from mixlab.counts._stretches import RaisedStretches
from mixlab.counts._tally import Tally, as_counts
from mixlab.counts.background import Background, fit_background
from mixlab.multiple_testing import adjust_pvalues

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEWEST_BINS_WITH_READS = 100
_PEAK_FDR = 0.05  # fixed, so that the p-values do not depend on the rate asked for
_FLANK = 5  # bins with reads on each side of a call


@dataclass(frozen=True, eq=False, repr=False)
class EnrichedBins(Result):
    """Which bins are enriched. Made by `call_enriched`.

    Attributes
    ----------
    background : Background
        The null model, and the range of counts that it was fitted to.
    fdr : float
        The false discovery rate asked for.
    """

    background: Background
    fdr: float
    _counts: Floats
    _p: Floats
    _adjusted: Floats
    _raised: Any
    _labels: pd.Index | None

    @property
    def enriched(self) -> pd.Series:
        """True for each enriched bin."""
        return pd.Series(self._adjusted <= self.fdr, index=self._labels, name="enriched")

    @property
    def raised(self) -> pd.Series:
        """True for each bin with reads that was judged against a raised, local background."""
        return pd.Series(self._raised, index=self._labels, name="raised", copy=True)

    @property
    def table(self) -> pd.DataFrame:
        """One row a bin: ``count``, ``p``, ``adjusted_p``, ``enriched``. Empty bins have p = 1."""
        columns = {
            "count": self._counts.astype(np.int64),
            "p": self._p,
            "adjusted_p": self._adjusted,
            "enriched": self._adjusted <= self.fdr,
        }
        return pd.DataFrame(columns, index=self._labels)

    @property
    def threshold(self) -> int | None:
        """The lowest count of an enriched bin; ``None`` if there is none."""
        called = self._counts[self._adjusted <= self.fdr]
        return int(called.min()) if len(called) else None

    def regions(self, starts: Any, *, width: int) -> pd.DataFrame:
        """Join enriched bins that touch or overlap, on one chromosome.

        ``starts`` gives the position of every bin, and ``width`` their length. The result has the
        columns ``start, end, bins, max_count``. The false discovery rate is one of bins: among
        regions it is higher, because true bins join up and false ones stay single.
        """
        width, enriched = whole_number(width, "width"), self.enriched
        target = enriched.to_numpy() if self._labels is None else enriched
        positions = as_counts(matched(starts, "starts", to=target, to_name="counts"), "starts")
        if pd.Index(positions).has_duplicates:
            raise ValueError(
                "Some bins have the same start, as if they came from several chromosomes. "
                "Call one chromosome at a time, or group the rows of .table yourself."
            )
        bins = pd.DataFrame({"start": positions, "count": self._counts}).astype(np.int64)
        bins = bins[enriched.to_numpy()].sort_values("start")
        regions = bins.groupby((bins["start"].diff() > width).cumsum()).agg(
            start=("start", "min"),
            end=("start", "max"),
            bins=("count", "size"),
            max_count=("count", "max"),
        )
        return regions.assign(end=regions["end"] + width).reset_index(drop=True)

    def plot(self, ax: "Axes | None" = None, *, max_count: int | None = None) -> "Axes":
        """Draw how many bins have each count, beside what the background expects.

        Raised stretches have backgrounds of their own, and are left out.
        """
        from mixlab.counts.plots import plot_background

        tally = Tally.of(self._counts[~self._raised])
        first, last = self.background.first, self.background.last
        null = self.background.distribution
        if max_count is None:
            max_count = 3 * max(self.threshold or 0, last)
        table = frequency_table(tally, null, max_count)
        # Only the bins in the window are taken to be background, so they set the curve's height.
        in_window = tally.n * (null.sf(first - 1) - null.sf(last))
        table["expected"] *= tally.between(first, last).n / max(in_window, 1e-250)
        return plot_background(table[table["low"] > 0], first, last, self.threshold, ax)

    def summary(self) -> pd.DataFrame:
        """The number of bins and of reads among the empty, background and enriched bins."""
        called = self._adjusted <= self.fdr
        empty = self._counts == 0
        groups = {"empty": empty, "not enriched": ~empty & ~called, "enriched": called}
        rows = {name: (kept.sum(), int(self._counts[kept].sum())) for name, kept in groups.items()}
        return pd.DataFrame.from_dict(rows, orient="index", columns=["bins", "reads"])

    def _headline(self) -> str:
        lowest = f"; the lowest holds {self.threshold:,} reads" if self.threshold else ""
        return (
            f"{self.enriched.sum():,} of {len(self._counts):,} bins enriched "
            f"at a false discovery rate of {self.fdr * 100:g}%{lowest}"
        )


def call_enriched(counts: Any, *, control: Any = None, fdr: float = 0.05) -> EnrichedBins:
    """Find the bins with more reads than the background explains.

    1. Without a control, set aside the long stretches in which most bins are high.
    2. Fit Poisson counts with log-normal rates to the other low, positive counts, erring on the
       long side. In a raised stretch, scale the rates up to match the local median.
    3. Give each bin with k > 0 reads the p-value P(X >= k | X > 0). Empty bins are not tested.
    4. With a control, a bin must also hold more than its share of the two samples' reads there,
       by a binomial test. It keeps the larger of its two p-values.
    5. Adjust the p-values by the method of Benjamini and Hochberg.
    6. Repeat once, leaving the calls and their neighbours out of the fit.

    Parameters
    ----------
    counts : array_like
        The raw number of reads in each bin. The bins are equally wide, and most of those with
        reads are background. They are in their order along the genome, or in a Series whose index
        gives that order as distinct whole numbers.
    control : array_like, optional
        The reads of an input or mock sample in the same bins, at any depth. Without one, a short
        amplified stretch is taken for a peak, and a long bound one for background.
    fdr : float
        The expected share of false calls among the calls.

    Examples
    --------
    >>> from mixlab.counts import CountDistribution
    >>> reads = CountDistribution(mu=2, size=5, zero_weight=0.3).rvs(5000, rng=1)
    >>> reads[100:103] = 40, 55, 38
    >>> call_enriched(reads).regions(200 * np.arange(5000), width=200)
       start    end  bins  max_count
    0  20000  20600     3         55
    """
    fdr = number(fdr, "fdr", low=0, high=1, strict=True)
    reads = as_counts(counts, "counts")
    labels = row_labels(counts)
    tested = _in_genome_order(reads, labels)
    if len(tested) < FEWEST_BINS_WITH_READS:
        raise ValueError(
            f"Only {len(tested)} bin(s) hold reads, and learning the background takes at least "
            f"{FEWEST_BINS_WITH_READS}. Pass the bins of a whole chromosome."
        )
    positive = reads[tested]
    if control is None:
        stretches, floor = RaisedStretches.find(positive), np.zeros(len(tested))
    else:
        control = as_counts(matched(control, "control", to=counts, to_name="counts"), "control")
        stretches, floor = RaisedStretches(positive, ()), _p_against_control(reads, control, tested)

    p, adjusted, raised = np.ones(len(reads)), np.ones(len(reads)), np.zeros(len(reads), dtype=bool)
    raised[tested] = stretches.covered
    distinct = Tally.of(positive).values
    places = np.searchsorted(distinct, positive)

    def test_against(fitted: Any) -> Background:
        background = fit_background(Tally.of(positive[fitted]))
        local = stretches.p_values(background.distribution)
        # Where the tail is flat, rounding could give a higher count the larger p-value.
        falling = np.minimum.accumulate(background.p_values(distinct))
        p[tested] = np.maximum(falling[places], np.maximum(local, floor))
        adjusted[tested] = adjust_pvalues(p[tested], "bh")
        return background

    ordinary = ~raised[tested]
    background = test_against(ordinary)
    # The flanks of peaks hold low counts that are signal, and lengthen the fitted tail.
    clear = ordinary & (
        np.convolve(adjusted[tested] <= _PEAK_FDR, np.ones(2 * _FLANK + 1), "same") == 0
    )
    if ordinary.sum() / 2 < clear.sum() < ordinary.sum():
        background = test_against(clear)
    return EnrichedBins(background, fdr, reads, p, adjusted, raised, labels)


def _in_genome_order(reads: Floats, labels: pd.Index | None) -> Integers:
    """The rows that hold reads. An index of distinct whole numbers is taken for positions."""
    rows = np.flatnonzero(reads)
    if labels is not None and pd.api.types.is_integer_dtype(labels) and labels.is_unique:
        return rows[labels[rows].argsort()]
    return rows


def _p_against_control(reads: Floats, control: Floats, tested: Integers) -> Floats:
    """P(at least this many of a bin's reads are ChIP reads), if each falls as all reads do."""
    if not control.any():
        raise ValueError("control holds no reads. Check the column, or leave the control out.")
    share = reads.sum() / (reads.sum() + control.sum())
    return special.betainc(reads[tested], control[tested] + 1, share)
