"""The clustering methods on patterns whose truth is known, the awkward ones included."""

import functools

import numpy as np
import pandas as pd
import pytest

from mixlab import datasets, spatial
from mixlab.spatial.comparators import _alike
from mixlab.spatial.plots import plot_points

SMALL = (0, 2000, 0, 2000)
TRUTH = spatial.double_matern(SMALL, proportion=0.5, radius=10, rng=0)
gammics = functools.partial(spatial.gammics, intervals=False, rng=0)
refine = functools.partial(spatial.refine_clusters, intervals=False, rng=0)


def assert_close(fit, truth, rel=0.1):
    assert fit.summary()["estimate"].tolist() == pytest.approx(truth.summary()["truth"], rel=rel)


@pytest.fixture(scope="module")
def fit():
    return spatial.gammics(TRUTH.points, rng=0)


def test_gammics_recovers_the_truth(fit):
    assert_close(fit, TRUTH)
    assert spatial.percent_errors(fit, TRUTH)["misclassified"] < 3
    assert np.mean((fit.probabilities > 0.5) != (TRUTH.labels >= 0)) < 0.03
    assert (fit.diagnostics()["r_hat"].dropna() < 1.1).all()
    table = fit.summary()
    assert ((table["low"] < table["estimate"]) & (table["estimate"] < table["high"])).all()
    assert (table["high"] / table["low"] < 1.4).all()


def test_the_gammas_in_the_draws_are_on_the_scale_of_the_distances(fit):
    draw = fit.draws.iloc[0]
    shapes, rates = draw.filter(like="shape_"), draw.filter(like="rate_")
    assert spatial.gamma_crossing(shapes, rates) == pytest.approx(draw["cutoff"] ** 2)
    assert fit.distances == pytest.approx(spatial.second_neighbour_distances(TRUTH.points))


def test_the_variants_change_what_they_should():
    points = spatial.double_matern(SMALL, proportion=0.2, rng=1).points
    plain = gammics(points, guard=False)
    assert gammics(points, guard=False, cutoff="weighted").cutoff < plain.cutoff
    assert gammics(points, guard=False, radius="diameter").mean_radius < plain.mean_radius
    assert (gammics(points, guard=False, shapes="fixed").draws["shape_clustered"] == 2).all()


def test_the_narrowing_prior_lessens_the_bias_from_an_uneven_background(monkeypatch):
    truth = spatial.double_matern((0, 15_000, 0, 15_000), meta_share=0.5, rng=1)
    bias = gammics(truth.points, guard=False).proportion - truth.proportion
    monkeypatch.setattr("mixlab.spatial.two_gammas._PRIOR_SIZE", np.inf)
    assert abs(bias) < abs(gammics(truth.points, guard=False).proportion - truth.proportion) - 0.01


@pytest.mark.parametrize("seed", range(4))
def test_metaclusters_do_not_pass_for_clusters_when_clusters_are_rare(seed):
    truth = spatial.double_matern(proportion=0.2, radius=10, meta_share=0.5, rng=seed)
    fit = gammics(truth.points, guard=False)
    assert fit.proportion == pytest.approx(truth.proportion, abs=0.05)


def test_the_refinement_recovers_the_truth():
    refined = spatial.refine_clusters(TRUTH.points, rng=0)
    assert_close(refined, TRUTH, rel=0.06)
    assert spatial.percent_errors(refined, TRUTH)["misclassified"] < 2
    assert (refined.intervals["high"] / refined.intervals["low"]).between(1, 1.3).all()


@pytest.mark.parametrize("method", [spatial.dirichlet_process_clusters, spatial.bayesian_dbscan])
def test_the_dirichlet_process_methods_find_the_true_clusters(method):
    assert method(TRUTH.points, rng=0).probabilities[TRUTH.labels >= 0].mean() > 0.97


def test_bayesian_dbscan_links_every_pair_within_the_divergence():
    rng = np.random.default_rng(2)
    centres, v = rng.uniform(0, 10, (60, 2)), rng.lognormal(-1, 1, 60)
    squared = ((centres[:, None] - centres) ** 2).sum(axis=2)
    one_way = v[:, None] / v - 1 - np.log(v[:, None] / v) + squared / (2 * v)
    expected = np.argwhere(one_way + one_way.T <= 4)
    assert set(map(tuple, _alike(centres, v, 4))) == set(map(tuple, expected))


@pytest.mark.parametrize("step", [None, 0.1])
def test_noise_in_a_round_cell_is_unclustered(step):
    angles, verdicts = np.linspace(0, 2 * np.pi, 60, endpoint=False), []
    for seed in range(20):
        points = spatial.uniform_points(200, np.c_[np.cos(angles), np.sin(angles)], rng=seed)
        points = np.round(points / step) * step if step else points
        verdicts.append(spatial.clustering_test(points, rng=seed).verdict)
    assert verdicts.count("unclustered") >= 19


def test_the_intervals_of_gammics_allow_for_the_wide_clusters_that_its_cutoff_trims():
    held = []
    for seed in range(30):
        truth = spatial.double_matern((0, 6000, 0, 6000), radius_cv=0.5, rng=seed)
        limits = spatial.gammics(truth.points, rng=seed).intervals
        held.append(truth.summary()["truth"].between(limits["low"], limits["high"]))
    assert np.mean(held, axis=0).min() >= 0.85


@pytest.mark.parametrize(("side", "radius_cv"), [(1500, 0), (3000, 0.5), (6000, 0)])
def test_the_intervals_of_the_partition_model_hold_the_truth(side, radius_cv):
    held = []
    for seed in range(300_000 // side):
        truth = spatial.double_matern((0, side, 0, side), radius_cv=radius_cv, rng=seed)
        limits = spatial.refine_clusters(truth.points, rng=seed).intervals
        held.append(truth.summary()["truth"].between(limits["low"], limits["high"]))
    assert np.mean(held, axis=0).min() >= 0.85


def test_the_partition_model_does_not_take_metaclusters_for_clusters():
    errors = []
    for seed in range(20):
        truth = spatial.double_matern(proportion=0.12, meta_share=0.5, rng=seed)
        errors.append(refine(truth.points).proportion / truth.proportion - 1)
    assert np.abs(errors).max() < 0.25


def discs_on_a_background(seed, clusters, size, radius, singletons):
    rng = np.random.default_rng(seed)
    centres = rng.uniform(radius, 3000 - radius, (clusters, 2)).repeat(size, axis=0)
    offsets = (
        radius * rng.random(len(centres)) ** 0.5 * np.exp(2j * np.pi * rng.random(len(centres)))
    )
    background = rng.uniform(0, 3000, (singletons, 2))
    return np.vstack([centres + np.column_stack([offsets.real, offsets.imag]), background])


@pytest.mark.parametrize(
    "setting", [(20, 50, 100, 2000), (25, 10, 20, 9000)], ids=["wide", "faint"]
)
def test_the_partition_model_does_not_take_clusters_of_one_density_for_background(setting):
    clusters, size, _, singletons = setting
    found = [refine(discs_on_a_background(seed, *setting)).proportion for seed in range(5)]
    assert np.median(found) == pytest.approx(1 / (1 + singletons / clusters / size), rel=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_gammics_refuses_to_measure_clusters_that_are_mostly_chance(seed):
    points = discs_on_a_background(seed, 6, 10, 20, 3000)
    with pytest.raises(ValueError, match=r"too rare or too faint.*refine_clusters"):
        gammics(points)
    assert gammics(points, guard=False).n_clusters > 3 * 6
    assert refine(points).proportion == pytest.approx(60 / 3060, rel=0.3)


def test_a_large_pattern_is_tested_whole_unless_a_few_of_its_points_settle_it():
    window = (0, 9000, 0, 9000)
    plain, clear, faint, none = (
        spatial.clustering_test(
            spatial.double_matern(window, proportion=p, mean_size=size, radius=30, rng=0).points,
            window=window,
            rng=0,
        )
        for p, size in ((0.6, 15), (0.6, 3), (0.02, 3), (0, 3))
    )
    assert [test.verdict for test in (plain, clear, faint)] == ["clustered"] * 3
    assert none.verdict == "unclustered"
    # Chance moves L in proportion to 1 / n. The looks take 6 and 18 sqrt(n) of about 10,000.
    chance = [test.simulated.mean() / none.simulated.mean() for test in (plain, clear, faint)]
    assert chance == pytest.approx([16.7, 5.6, 1], rel=0.3)


@pytest.mark.parametrize("method", [gammics, refine])
def test_an_unclustered_fit_says_so(method):
    fit = method(spatial.uniform_points(300, SMALL, rng=3))
    assert (fit.proportion, fit.n_clusters, fit.verdict) == (0, 0, "unclustered")
    assert np.isnan([fit.mean_size, fit.mean_radius]).all()
    assert "no evidence" in repr(fit)
    with pytest.raises(ValueError, match="no clustering"):
        fit.plot_trace()


@pytest.mark.parametrize("method", [gammics, refine])
def test_a_pattern_without_background_is_measured(method):
    truth = spatial.double_matern(SMALL, proportion=1, rng=4)
    fit = method(truth.points)
    assert fit.verdict == "no background"
    assert_close(fit, truth)


@pytest.mark.parametrize("digits", [10, 1])
def test_repeated_rows_are_merged(digits):
    fit = gammics(np.tile(TRUTH.points.round(digits), (3, 1)))
    assert_close(fit, TRUTH)
    assert fit.merged >= 2 * len(TRUTH.points)
    assert (np.ptp(fit.labels.reshape(3, -1), axis=0) == 0).all()


@pytest.mark.parametrize("method", [gammics, refine])
def test_rows_that_differ_by_float_error_are_repeats(method):
    points = TRUTH.points
    fit = method(np.vstack([points, points / 1000 * 1000, points / 160 * 160, points * 0.7 / 0.7]))
    assert fit.merged == pytest.approx(3 * len(points), abs=3)
    assert_close(fit, TRUTH)


@pytest.mark.parametrize("turn", [np.eye(2), [[0.8, 0.6], [-0.6, 0.8]]])
def test_rounding_is_found_and_undone(turn):
    fit = gammics(np.round(TRUTH.points / 5) * 5 @ turn)
    assert (fit.resolution, fit.merged) == (pytest.approx(5), 0)
    assert_close(fit, TRUTH)


@pytest.mark.parametrize("step", [15, 40, 150])
def test_rounding_coarser_than_the_clusters_is_refused(step):
    with pytest.raises(ValueError, match="rounded"):
        gammics(np.round(TRUTH.points / step) * step)


def test_a_stray_point_or_a_roomy_window_changes_little():
    assert_close(gammics(np.vstack([TRUTH.points, [6000, 6000]])), TRUTH)
    assert_close(gammics(TRUTH.points, window=(-1000, 3000, -1000, 3000)), TRUTH)


def test_noise_that_does_not_fill_its_window_is_not_called_clustered():
    outline = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)]
    points = spatial.uniform_points(800, outline, rng=5)
    assert gammics(points, window=outline).verdict == "unclustered"
    with pytest.raises(ValueError, match="window is empty"):
        gammics(points)


@pytest.mark.parametrize(("unit", "origin"), [(1e-9, 0), (1e20, 0), (1, 1e8)])
def test_units_and_origins_do_not_matter(unit, origin):
    fit = gammics(TRUTH.points * unit + origin)
    assert [fit.proportion, fit.mean_size, fit.mean_radius / unit] == pytest.approx(
        gammics(TRUTH.points).summary()["estimate"].tolist(), rel=0.02
    )


def test_a_table_keeps_its_labels_in_any_order(fit):
    table = (
        pd.DataFrame(TRUTH.points, columns=["x", "y"])
        .assign(cell="A")
        .sample(frac=1, random_state=0)
    )
    before = table.copy()
    labels = gammics(table).labels
    assert labels.index.equals(table.index)
    assert (labels.sort_index() == fit.labels).all()
    assert table.equals(before)


def test_real_localisations():
    points = datasets.load("clathrin_localisations").query(
        "16300 < x < 17300 and 15000 < y < 16000"
    )
    for method in (gammics, refine):
        fit = method(points)
        assert fit.verdict == "clustered"
        assert 0.5 < fit.proportion < 1
        assert spatial.cluster_table(points, fit.labels)["size"].max() > 100


def test_the_recorded_study_has_every_method_on_every_pattern():
    study = spatial.comparison_study().query("radius_cv == 0")
    assert (study.groupby("pattern").size() == study["method"].nunique()).all()


def test_the_plots_show_the_fit(fit):
    singletons, clustered, rings = fit.plot().collections
    assert len(singletons.get_offsets()) == (fit.labels < 0).sum()
    assert len(clustered.get_offsets()) == (fit.labels >= 0).sum()
    assert len(rings.get_offsets()) == fit.n_clusters
    assert (
        len(plot_points(TRUTH.points, np.full(len(fit.labels), -1)).collections[2].get_offsets())
        == 0
    )

    ax = fit.plot_gammas()
    lines, bar = {line.get_label(): line for line in ax.lines}, ax.patches[0]
    d, height = lines["mixture"].get_data()
    area = np.trapezoid(height, np.log(d)) / np.log1p(bar.get_width() / bar.get_x())
    assert area == pytest.approx(len(TRUTH.points), rel=0.03)
    assert lines["cutoff"].get_xdata()[0] == fit.cutoff

    assert fit.plot_trace().lines[1].get_ydata() == pytest.approx(fit.draws.loc[1, "proportion"])
    assert fit.test.plot().lines[0].get_xdata()[0] == fit.test.statistic
    curves = spatial.ripley(TRUTH.points, simulations=3, rng=0)
    for name in "KLH":
        assert curves.plot(function=name).lines[1].get_ydata() == pytest.approx(
            curves.summary()[name]
        )
