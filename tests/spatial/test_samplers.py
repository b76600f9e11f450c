"""Each sampler against a posterior that is small enough to write down in full."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import betaln, gammaln, softmax

from mixlab import spatial
from mixlab.spatial import _gamma_sweeps, _partition_moves, two_gammas
from mixlab.spatial._strips import Strips
from mixlab.spatial._visits import by_doubt, evenly
from mixlab.spatial.partition_model import Laws, Partition, Visits

Y = np.array([0.05, 0.11, 0.2, 0.45, 1.3, 2.9, 4.1, 7.5])
POINTS = np.array([[0, 0], [0.3, 0.1], [0.1, 0.4], [0.8, 0.6], [1.1, 0.5], [0.9, 1.0]])
ALONE = [0.5, 0.9, 0.4, 0.7, 1.2, 0.5]
EVERY_PARAMETER = [0, 1, 2, 3]


def gamma_group(values, log_shapes):
    """The marginal likelihood of one group, and the posterior mean of its log shape."""
    a, m = np.exp(log_shapes), len(values)
    given_shape = (
        (a - 1) * np.log(values).sum()
        - m * gammaln(a)
        + gammaln(0.5 + m * a)
        - (0.5 + m * a) * np.log(0.01 + values.sum())
    )
    joint = np.exp(given_shape) * stats.norm.pdf(log_shapes, np.log(2), 0.5)
    return joint.sum(), joint @ log_shapes / joint.sum()


@pytest.mark.parametrize("fixed", [True, False])
def test_two_gammas_match_all_256_allocations(fixed, monkeypatch):
    # A wide prior, so that eight values can move the shapes.
    monkeypatch.setattr(two_gammas, "LOG_SHAPE_SD", 0.5)
    log_shapes = np.log([2.0]) if fixed else np.linspace(-3, 4, 200)
    weights, values = [], []
    for allocation in map(np.array, itertools.product([True, False], repeat=len(Y))):
        m, k = allocation.sum(), (~allocation).sum()
        first, second = (gamma_group(Y[side], log_shapes) for side in (allocation, ~allocation))
        weights.append(np.exp(betaln(1 + m, 1 + k)) * first[0] * second[0])
        values.append([(m + 1) * (k + 1) / (10 * 11), first[1] + second[1]])
    exact = np.average(values, axis=0, weights=weights)

    start = two_gammas.starting_state(Y, 0.5)
    draws = two_gammas.sample_two_gammas(Y, start, 20_000, fixed, np.random.default_rng(0))
    p, a1, b1, a2, b2 = draws.T
    assert np.mean(p * (1 - p)) == pytest.approx(exact[0], abs=0.005)
    assert np.mean(np.log(a1 * a2)) == pytest.approx(exact[1], abs=0.04)
    assert (a1 / b1 <= a2 / b2).all()


def test_pooling_close_values_leaves_the_posterior_as_it_is(monkeypatch):
    rng = np.random.default_rng(1)
    y = np.append(rng.gamma(2, 0.1, 400), rng.gamma(2, 1.5, 600))
    start = two_gammas.starting_state(y, 0.4)
    pooled = two_gammas.sample_two_gammas(y, start, 2500, True, rng)
    monkeypatch.setattr(two_gammas, "_BIN_WIDTH", 1e-9)
    single = two_gammas.sample_two_gammas(y, start, 2500, True, rng)
    assert pooled.mean(axis=0) == pytest.approx(single.mean(axis=0), rel=0.015)


def partitions_of(items):
    if not items:
        yield []
        return
    for rest in partitions_of(items[1:]):
        yield [(items[0],), *rest]
        for place, block in enumerate(rest):
            yield [*rest[:place], (items[0], *block), *rest[place + 1 :]]


def cloud_likelihood(points, shape, variance):
    """The centre integrated out by hand and the variance by quadrature."""
    m, squares = len(points), ((points - points.mean(axis=0)) ** 2).sum()
    scale = shape * variance

    def integrand(v):
        prior = scale**shape / math.gamma(shape) * v ** (-shape - 1) * math.exp(-scale / v)
        return prior * math.exp(-squares / (2 * v)) / (m * (2 * math.pi * v) ** (m - 1))

    return integrate.quad(integrand, 1e-4, 30, points=[variance, 1])[0]


def refinement_prior(m):
    return np.log(0.3) + gammaln(m + 1) + stats.nbinom.logpmf(m - 2, 20, 20 / 21)


def dirichlet_prior(m):
    return np.log(0.8) + gammaln(m)


def exact_posterior(prior, alone):
    """The chance of each partition, which is named by the first member of each point's block."""

    def weight(block):
        if len(block) == 1:
            return alone[block[0]]
        return np.exp(prior(len(block))) * cloud_likelihood(POINTS[list(block)], 10, 0.06)

    blocks = {b: weight(b) for m in range(1, 7) for b in itertools.combinations(range(6), m)}
    exact = {}
    for partition in partitions_of(list(range(6))):
        leaders = tuple(min(b) for point in range(6) for b in partition if point in b)
        exact[leaders] = math.prod(blocks[block] for block in partition)
    assert len(exact) == 203
    return {leaders: value / sum(exact.values()) for leaders, value in exact.items()}


def distance_from(exact, partitions):
    visits = Counter(tuple(map(names.index, names)) for names in partitions)
    return sum(abs(visits[key] / len(partitions) - value) for key, value in exact.items()) / 2


def only(move):
    def plan(state, rng):
        while True:
            visits = evenly(state, rng)
            yield Visits(*(v if name == move else v[:0] for name, v in visits._asdict().items()))

    return plan


def both_moves(state, rng):
    while True:
        yield evenly(state, rng)


def uneven_doubt(state, rng):
    # This leaves each point two of its three neighbours.
    state.look_within(0.6)
    return by_doubt(state, np.array([[0.5, 0, 0.01, 0.2, 0, 0.003], [0, 0, 0.4, 0.1, 0, 0]]), rng)


@pytest.mark.parametrize(
    ("plan", "prior", "alone"),
    [
        (only("pairs"), refinement_prior, ALONE),
        (only("reassigned"), refinement_prior, ALONE),
        (uneven_doubt, refinement_prior, ALONE),
        (both_moves, dirichlet_prior, [0.8] * 6),
    ],
)
def test_partition_moves_match_all_203_partitions(plan, prior, alone):
    rng, drawn = np.random.default_rng(2), []
    state = Partition(Strips(POINTS), np.array([0, 0, 0, 1, 1, 1]), neighbours=3)
    weights = Laws(0.06, EVERY_PARAMETER).weights(prior, np.array(alone), state.groups[0])
    for visits in itertools.islice(plan(state, rng), 25_000):
        state.sweep(weights, visits, rng)
        drawn.append(state.block.tolist())
    assert distance_from(exact_posterior(prior, alone), drawn) < 0.04


@pytest.mark.parametrize(("neighbours", "within"), [(3, np.inf), (5, np.inf), (5, 0.75)])
def test_gathering_leaves_the_posterior_as_it_is(neighbours, within):
    # Alone, it cannot reach every partition. So it moves many copies, each drawn from the truth.
    exact, rng, copies = exact_posterior(refinement_prior, ALONE), np.random.default_rng(6), 30_000
    places = 10 * np.column_stack(np.divmod(np.arange(copies), 170))
    start = rng.choice(list(exact), copies, p=list(exact.values()))
    labels = (start + 6 * np.arange(copies)[:, None]).ravel()
    state = Partition(Strips((places[:, None] + POINTS).reshape(-1, 2)), labels, neighbours)
    state.look_within(within)
    laws, before, everyone = (
        Laws(0.06, EVERY_PARAMETER),
        state.stats[state.block, 0],
        np.arange(6 * copies),
    )
    weights = laws.weights(refinement_prior, np.tile(ALONE, copies), state.groups[0])
    for _ in range(3):
        state.sweep(weights, Visits(everyone[:0], everyone, np.empty((0, 2), int)), rng)
    assert np.mean(state.stats[state.block, 0] != before) > 0.3
    assert distance_from(exact, state.block.reshape(copies, 6).tolist()) < 0.025


def test_the_size_law_is_the_prior_that_was_enumerated():
    laws, sizes = Laws(0.06, EVERY_PARAMETER, mean=1), np.arange(2.0, 7)
    assert np.log(0.3) + laws.log_size_weights(sizes) == pytest.approx(refinement_prior(sizes))


def test_running_sums_survive_points_joining_and_leaving():
    table = np.zeros((1, 4))
    for sign, points in ((1.0, POINTS + 300), (-1.0, POINTS[:2] + 300)):
        for x, y in points:
            _partition_moves._add(table, 0, x, y, sign)
    rest = POINTS[2:] + 300
    assert table[0] == pytest.approx([4, *rest.mean(axis=0), 4 * rest.var(axis=0).sum()])


def test_the_parameters_of_the_blocks_match_a_grid():
    sizes, squares = np.array([3.0, 5, 9, 4]), np.array([0.2, 1.1, 0.9, 0.1])
    u, w = (axis.reshape(-1, 1) for axis in np.meshgrid(*[np.linspace(-4.5, 4.5, 60)] * 2))
    prior = -(u**2 + w**2)[:, 0] / 2
    variance, shape, mean, dispersion = (
        0.05 * np.exp(u),
        10 * np.exp(w),
        6 * np.exp(u),
        20 * np.exp(w),
    )
    # With the variance integrated out, S / (2 (m - 1) v) has an F distribution.
    unit = 2 * (sizes - 1) * variance
    of_spread = stats.f.logpdf(squares, 2 * (sizes - 1), 2 * shape, scale=unit).sum(axis=1)
    of_sizes = stats.nbinom.logpmf(sizes - 2, dispersion, dispersion / (dispersion + mean)).sum(1)
    exact = [
        *softmax(prior + of_spread) @ np.log(np.hstack([variance, shape])),
        *softmax(prior + of_sizes) @ np.log(np.hstack([mean, dispersion])),
    ]
    laws, rng, draws = Laws(0.05, EVERY_PARAMETER), np.random.default_rng(3), []
    for _ in range(40_000):
        laws.update(sizes, squares, rng)
        draws.append(laws.parameters.copy())
    assert np.log(draws).mean(axis=0) == pytest.approx(exact, abs=0.06)


def test_crossing_has_its_closed_form():
    assert spatial.gamma_crossing([2, 2], [10, 1]) == pytest.approx(2 * np.log(10) / 9)
    assert np.isnan(spatial.gamma_crossing([2, 2], [10, 1], weight=0.001))


def test_crossing_is_where_the_first_density_falls_below_the_second():
    rng, y = np.random.default_rng(4), np.geomspace(1e-8, 50, 4000)
    for _ in range(100):
        shapes, weight = rng.uniform(0.5, 6, 2), rng.uniform(0.02, 0.98)
        rates = shapes / [rng.uniform(0.01, 1), 1]
        first, second = (
            stats.gamma.logpdf(y, a, scale=1 / b) for a, b in zip(shapes, rates, strict=True)
        )
        above = first + np.log(weight) > second + np.log1p(-weight)
        falls = y[:-1][above[:-1] & ~above[1:]]
        found = spatial.gamma_crossing(shapes, rates, weight=weight)
        if len(falls):
            assert found == pytest.approx(falls[0], rel=0.01)
        else:
            assert not y[0] < found < y[-1]


@pytest.mark.parametrize(("trials", "odds"), [(1, 1.0), (8, 0.01), (40, 0.3), (30_000, 0.2)])
def test_the_members_of_a_bin_are_binomial(trials, odds):
    rng, law = np.random.default_rng(5), stats.binom(trials, odds / (1 + odds))
    draws = np.array([_gamma_sweeps._binomial.py_func(trials, odds, rng) for _ in range(400)])
    # Spread within its step, the distribution function of a count is uniform.
    uniform = law.cdf(draws) - rng.random(400) * law.pmf(draws)
    assert stats.kstest(uniform, "uniform").pvalue > 0.001
