"""The short cuts that spend effort where it counts must not change the answers."""

import itertools

import numpy as np
import pytest
from scipy.signal import lfilter
from scipy.special import expit, logit
from scipy.stats import gamma

from mixlab import spatial
from mixlab.spatial import _bootstrap, refinement
from mixlab.spatial._partition_chain import Chain
from mixlab.spatial._pattern import prepare
from mixlab.spatial._visits import _turns
from mixlab.spatial.refinement import _slow_to_mix


def prepared(truth):
    pattern = prepare(truth.points, None, None, np.random.default_rng(0))
    labels = np.empty_like(truth.labels)
    labels[pattern.rows] = truth.labels
    return pattern, labels


@pytest.mark.parametrize("window", [(0, 8000, 0, 8000), (0, 40_000, 0, 1500), (0, 1500, 0, 40_000)])
def test_tiles_are_compact_and_share_the_clusters_equally(window):
    pattern, labels = prepared(spatial.double_matern(window, rng=0))
    tiling = _bootstrap._tiling(pattern.window, labels)
    look_alikes = _bootstrap._look_alikes(pattern, labels, tiling, np.random.default_rng(1))
    tiles = list(itertools.islice(look_alikes, len(tiling)))
    assert len(tiles) == min(len(labels) // 700, (labels.max() + 1) // 40) >= 6
    assert sum(len(tile.points) for tile in tiles) == pytest.approx(len(labels), rel=0.01)
    assert np.ptp([len(tile.radii) for tile in tiles]) <= 2
    sides = np.array([np.ptp(tile.points, axis=0) for tile in tiles])
    assert (sides.max(axis=1) < 6 * sides.min(axis=1)).all()


@pytest.mark.parametrize("proportion", [0.5, 1])
def test_tiles_give_about_the_intervals_that_whole_patterns_do(proportion, monkeypatch):
    points = spatial.double_matern((0, 6000, 0, 6000), proportion=proportion, rng=2).points

    def widths():
        fits = [spatial.gammics(points, rng=seed).intervals for seed in range(20)]
        return np.mean([np.log(limits["high"] / limits["low"]) for limits in fits], axis=0)

    from_tiles = widths()
    monkeypatch.setattr(_bootstrap, "_POINTS_IN_A_TILE", 10**9)
    assert from_tiles == pytest.approx(widths(), rel=0.4)


@pytest.mark.parametrize("radius", [2, 25])
def test_interpolated_probabilities_are_those_of_bayes_rule(radius):
    fit = spatial.gammics(spatial.double_matern(radius=radius, rng=7).points, rng=0)
    draws, squares = fit.draws, fit.distances[:, None] ** 2
    clustered, alone = (
        gamma.logpdf(squares, draws[f"shape_{kind}"], scale=1 / draws[f"rate_{kind}"])
        for kind in ("clustered", "singleton")
    )
    exact = expit(clustered - alone + logit(draws["weight"].to_numpy())).mean(axis=1)
    assert fit.probabilities == pytest.approx(exact, abs=5e-4)


def test_each_point_has_its_share_of_turns_and_none_has_none():
    turns = _turns(np.array([0, 0.25, 0.7, 5]), np.random.default_rng(3))
    counts = np.bincount(np.concatenate(list(itertools.islice(turns, 100))))
    assert counts == pytest.approx([4, 25, 70, 100], abs=1)


def test_a_short_burn_in_mends_a_start_with_clusters_lost_and_joined():
    pattern, labels = prepared(spatial.double_matern(proportion=0.6, radius=10, rng=4))
    start = np.where(labels % 5 == 0, -1, labels)
    start[start == 2] = 1
    chain = Chain(pattern.strips, start, np.random.default_rng(5))
    found = next(chain.draws(1))
    assert np.mean((found < 0) != (labels < 0)) < 0.02
    assert found.max() == pytest.approx(labels.max(), abs=2)


def test_slow_chains_are_told_from_quick_ones():
    noise = np.random.default_rng(6).normal(size=(200, 50, 1))

    def alarms(chains):
        return np.mean([_slow_to_mix(draws) for draws in chains])

    assert alarms(noise) < 0.02
    assert alarms(lfilter([1], [1, -0.95], noise, axis=1)) > 0.9
    assert alarms(noise + 2 * (np.arange(50) >= 25)[:, None]) > 0.9
    assert not _slow_to_mix(np.array([[0.0, np.nan, 5]] * 50))


@pytest.mark.parametrize(("alarms", "sweeps"), [(0, 50), (2, 200), (9, 800)])
def test_a_slow_chain_doubles_and_keeps_fifty_evenly_spaced_draws(alarms, sweeps, monkeypatch):
    class Counting(Chain):
        def draws(self, thinning):
            while True:
                self.done += thinning
                yield np.full(len(labels), self.done)

    pattern, labels = prepared(spatial.double_matern((0, 1000, 0, 1000), rng=8))
    chain, answers = Counting(pattern.strips, labels, np.random.default_rng(9)), iter(range(9))
    chain.done = 0
    monkeypatch.setattr(refinement, "measure", lambda *_: 0)
    monkeypatch.setattr(refinement, "_slow_to_mix", lambda _: next(answers) < alarms)
    assert refinement._sample(chain)[0][:, 0].tolist() == [sweeps // 50 * i for i in range(1, 51)]
