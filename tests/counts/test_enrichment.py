"""Enriched bins, against simulated truth and published peaks."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from mixlab import datasets
from mixlab.counts import CountDistribution, call_enriched
from mixlab.counts._log_normal import PoissonLogNormal


def experiment(mu, size, share, rng, n=6000):
    bound = rng.random(n) < share
    reads = CountDistribution(mu, size, 0.25).rvs(n, rng=rng)
    return reads + bound * rng.poisson(max(mu, 1) * rng.gamma(3, 3, n)), bound


@pytest.mark.parametrize(("mu", "size", "share"), [(0.4, 2, 0.02), (6, 3, 0.05), (6, np.inf, 0.2)])
def test_false_discovery_rate_and_power(mu, size, share):
    rng = np.random.default_rng(1)
    false, found = [], []
    for _ in range(10):
        reads, bound = experiment(mu, size, share, rng)
        called = call_enriched(reads).enriched.to_numpy()
        false.append(np.mean(~bound[called]))
        found.append(np.mean(called[bound]))
    assert np.mean(false) <= 0.05
    assert np.mean(found) > 0.5


def test_experiments_without_signal_seldom_give_a_call():
    rng = np.random.default_rng(2)
    samples = [experiment(mu, 2, 0, rng, n=2000)[0] for mu in [0.4, 3, 40] * 20]
    assert sum(call_enriched(reads).enriched.any() for reads in samples) <= 3


def log_normal(rng):
    return rng.lognormal(3, 0.5, 20_000)


def amplified(rng):
    rates, start = rng.gamma(5, 4, 20_000), rng.integers(19_000)
    rates[start : start + 1000] *= 4
    return rates


@pytest.mark.parametrize("draw_rates", [log_normal, amplified])
def test_backgrounds_that_are_not_gamma_keep_the_promised_rate(draw_rates):
    rng = np.random.default_rng(5)
    false, found = [], []
    for _ in range(5):
        bound = rng.random(20_000) < 0.03
        called = call_enriched(rng.poisson(draw_rates(rng) + 200 * bound)).enriched.to_numpy()
        false.append(np.mean(~bound[called]))
        found.append(np.mean(called[bound]))
    assert np.mean(false) <= 0.05
    assert np.mean(found) > 0.9
    assert sum(call_enriched(rng.poisson(draw_rates(rng))).enriched.any() for _ in range(8)) <= 1


def test_a_peak_in_a_raised_stretch_is_called_whatever_the_order_of_the_rows():
    rng = np.random.default_rng(6)
    rates = rng.gamma(5, 1, 8000)
    rates[3000:4000] *= 5
    reads = pd.Series(rng.poisson(rates), index=200 * np.arange(8000))
    reads.iloc[[1000, 3500]] = 60, 400
    calls = call_enriched(reads)
    assert np.flatnonzero(calls.enriched).tolist() == [1000, 3500]
    assert calls.raised.iloc[3000:4000].mean() > 0.99
    assert not calls.raised.iloc[:2500].any()
    shuffled = call_enriched(reads.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(shuffled.table.sort_index(), calls.table, check_index_type=False)


@pytest.mark.parametrize(("centre", "spread"), [(-2, 1), (1.5, 0.05), (1.5, 0.5), (4, 0.2), (0, 2)])
def test_log_normal_tail_equals_direct_integration(centre, spread):
    normal = np.linspace(-12, 12, 20_001)
    k = np.array([0, 1, 3, 10, 20, 60, 200])
    tails = stats.poisson.sf(k[:, None], np.exp(centre + spread * normal))
    expected = np.trapezoid(tails * stats.norm.pdf(normal), normal)
    assert PoissonLogNormal(centre, spread).sf(k) == pytest.approx(expected, rel=1e-3, abs=1e-15)


def test_empty_bins_change_nothing():
    reads, _ = experiment(3, 3, 0.03, np.random.default_rng(3))
    padded = call_enriched(np.append(reads, np.zeros(50_000))).table
    pd.testing.assert_frame_equal(padded[: len(reads)], call_enriched(reads).table)


def test_a_control_tells_a_bound_stretch_from_an_amplified_one_and_is_matched_by_label():
    rng = np.random.default_rng(4)
    rate = rng.gamma(5, 1, 10_000)
    rate[:200] *= 8
    reads, control = pd.Series(rng.poisson(rate)), pd.Series(rng.poisson(rate / 2))
    reads[200:300] += 80
    assert not call_enriched(reads).enriched[:300].any()
    called = call_enriched(reads, control=control.sample(frac=1, random_state=0)).enriched
    assert not called[:200].any()
    assert called[200:300].all()


def test_h3k4me3_calls_agree_with_the_published_peaks():
    bins = datasets.load("h3k4me3_chr22_bins200")
    peaks = datasets.load("h3k4me3_chr22_peaks").query("cell_line == 'h1'")
    called = call_enriched(bins["h1"]).enriched.to_numpy()
    inside = [called[p.start // 200 : (p.end - 1) // 200 + 1].sum() for p in peaks.itertuples()]
    assert sum(inside) / called.sum() > 0.95
    assert np.mean(np.array(inside) > 0) > 0.85


def test_regions_join_neighbours_whatever_the_order_of_the_rows():
    reads = pd.Series(np.tile([1, 1, 1, 2, 2, 3, 0, 1], 100))
    reads[[10, 11, 13, 799]] = 90, 95, 80, 70
    starts = pd.Series(50 * np.arange(800))
    calls = call_enriched(reads.sample(frac=1, random_state=1))
    assert calls.regions(starts, width=50).to_numpy().tolist() == [
        [500, 600, 2, 95],
        [650, 700, 1, 80],
        [39950, 40000, 1, 70],
    ]
    assert calls.regions(starts, width=200).iloc[0].tolist() == [500, 850, 3, 95]
    assert calls.summary()["reads"].sum() == reads.sum()
    with pytest.raises(ValueError, match="several chromosomes"):
        calls.regions(starts % 1000, width=50)


@pytest.mark.parametrize("value", [1, 2, 7, 10**6, 10**15])
def test_equal_bins_give_no_call(value):
    calls = call_enriched([value] * 2000)
    assert calls.threshold is None
    assert list(calls.regions(range(2000), width=1).columns) == [
        "start",
        "end",
        "bins",
        "max_count",
    ]
    assert repr(calls).startswith("0 of 2,000")


@settings(max_examples=15)
@given(st.lists(st.integers(1, 9) | st.integers(1, 10**9), min_size=1, max_size=6))
@example([1, 1, 2, 3, 43, 38052])
def test_evenly_mixed_counts_give_p_values_that_fall_as_the_count_rises(values):
    p = call_enriched(np.tile(values, 1000)).table.sort_values("count")["p"]
    assert p.between(0, 1).all()
    assert p.is_monotonic_decreasing


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([0] * 500 + [3] * 20, {}, "Only 20"),
        ([1.5] * 200, {}, "not whole"),
        ([1] * 200, {"fdr": 5}, "below 1"),
        ([1] * 200, {"control": [1] * 199}, "one for each"),
        ([1] * 200, {"control": [0] * 200}, "no reads"),
        ([1] * 200, {"control": [-1] * 200}, "negative"),
    ],
)
def test_refusals(counts, options, message):
    with pytest.raises(ValueError, match=message):
        call_enriched(counts, **options)


@settings(max_examples=10)
@given(st.lists(st.integers(1, 9) | st.integers(1, 10**15), min_size=2, max_size=4))
def test_level_stretches_of_any_height_give_valid_p_values(values):
    assert call_enriched(np.repeat(values, 1000)).table["p"].between(0, 1).all()
