"""The rows of every_call.py: for each call, its sizes, its input and its peers."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import peers
import plain_versions
import untidy_data as data
from Bio import SeqIO
from scipy import stats
from sklearn.cluster import HDBSCAN
from statsmodels.stats.multitest import multipletests

from mixlab import (
    cell_mixtures,
    clustering,
    counts,
    datasets,
    distances,
    empirical_bayes,
    integration,
    io,
    microarray,
    mixtures,
    multiple_testing,
    sequences,
    spatial,
    survival,
)  # fmt: skip

SCRATCH = tempfile.TemporaryDirectory()


def agreement(ours: Any, theirs: Any) -> str:
    # In blocks, since a distance matrix may fill much of the memory.
    blocks = zip(*(np.array_split(np.atleast_1d(side), 50) for side in (ours, theirs)), strict=True)
    gap = max(np.abs(one - other).max(initial=0) for one, other in blocks)
    return "equal" if gap <= 1e-7 * np.max(theirs) else f"within {gap:.0e}"


def difference(measure: str) -> Callable[[float, float], str]:
    return lambda ours, theirs: f"{measure} {round(ours - theirs, 2) + 0:+,.2f}"


def sameness(ours: Any, theirs: Any) -> str:
    return "equal" if np.array_equal(ours, theirs) else "different"


@dataclass(frozen=True)
class Job:
    """``scale_up`` has the factor for each peer that is timed on a part of the input."""

    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]] = field(default_factory=dict)
    compare: Callable[[Any, Any], str] = agreement
    scale_up: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Workload:
    """``growth`` is how much longer a peer is expected to need at ten times the size."""

    build: Callable[[int], Job]
    sizes: tuple[int, ...]
    shape: str
    is_fit: bool
    growth: int


WORKLOADS: dict[str, Workload] = {}


def workload(
    name: str, usual: int, shape: str, *, is_fit: bool = True, growth: int = 10
) -> Callable[[Callable[[int], Job]], Callable[[int], Job]]:
    def register(build: Callable[[int], Job]) -> Callable[[int], Job]:
        WORKLOADS[name] = Workload(build, (usual, 10 * usual, 100 * usual), shape, is_fit, growth)
        return build

    return register


def every_data_set(_: int) -> Job:
    return Job(lambda: [(datasets.load(n), datasets.describe(n)) for n in datasets.names()])


WORKLOADS["load, describe"] = Workload(
    every_data_set, (len(datasets.names()),), "all {} sets", False, 1
)


@workload("read_table", 5_000, "{} x 12", is_fit=False)
def read_table(n: int) -> Job:
    path = Path(SCRATCH.name, "table.csv")
    table = pd.DataFrame(data.clouds(n, 12, 3).round(3)).add_prefix("sample")
    table.add_prefix("g", axis=0).to_csv(path, index_label="gene")
    return Job(partial(io.read_table, path), {"pandas": partial(pd.read_csv, path, index_col=0)})


@workload("read_fasta", 500_000, "{} bases", is_fit=False)
def read_fasta(n: int) -> Job:
    path, dna = Path(SCRATCH.name, "genome.fa"), data.dna(n)
    path.write_text(">chr1\n" + "\n".join(dna[i : i + 60] for i in range(0, n, 60)), "utf-8")
    peer = {"Biopython": lambda: str(SeqIO.read(path, "fasta").seq)}
    return Job(lambda: io.read_fasta(path)["chr1"], peer, lambda a, b: sameness(a == b, True))


@workload("read_bed", 10_000, "{} lines", is_fit=False)
def read_bed(n: int) -> Job:
    path, starts = Path(SCRATCH.name, "peaks.bed"), np.cumsum(data.read_counts(n) + 150)
    lines = (
        f"chr{1 + i % 22}\t{s}\t{s + 120}\tpeak{i}\t{s % 999}\t+\n" for i, s in enumerate(starts)
    )
    path.write_text("".join(lines), "utf-8")
    peer = {"pandas": partial(pd.read_csv, path, sep="\t", header=None)}
    return Job(partial(io.read_bed, path), peer, sameness)


def chains() -> list[sequences.MarkovChain]:
    dna = data.dna(20_000)
    return [sequences.fit_markov_chain(part) for part in (dna[-800:], dna[:-800])]


@workload("fit_markov_chain", 500_000, "{} bases")
def fit_markov_chain(n: int) -> Job:
    return Job(partial(sequences.fit_markov_chain, data.dna(n)))


@workload("log_odds", 1_000, "{} x 300 bases", is_fit=False)
def log_odds(n: int) -> Job:
    dna, pair = data.dna(300 * n), chains()
    pieces = [dna[start : start + 300] for start in range(0, len(dna), 300)]
    votes = sequences.log_ratios(*pair).stack().to_dict()
    peer = {"Python loop": lambda: [plain_versions.loop_score(piece, votes) for piece in pieces]}
    return Job(partial(sequences.log_odds, pieces, *pair), peer)


@workload("find_islands", 500_000, "{} bases")
def find_islands(n: int) -> Job:
    dna, pair = data.dna(n), chains()
    model, options = peers.hmmlearn_model(*pair), {"enter": peers.ENTER, "leave": peers.LEAVE}
    return Job(
        partial(sequences.find_islands, dna, *pair, min_length=0, **options),
        {"hmmlearn": lambda: model.predict(peers.pair_codes(dna))},
        lambda found, path: f"{len(found):,} and {np.sum(np.diff(path) == 1):,} islands",
    )


def mixture_peers(x: np.ndarray, k: int) -> dict[str, Callable[[], Any]]:
    return {
        "scikit-learn": partial(peers.gaussian_mixture, x, k),
        "scikit-learn, tol=1e-6": partial(peers.gaussian_mixture, x, k, tol=1e-6, max_iter=5_000),
        "mclust": partial(peers.mclust, x, k),
    }


@workload("fit_normal_mixture", 3_000, "{}, k = 3")
def fit_normal_mixture(n: int) -> Job:
    x = data.measurements(n)
    return Job(
        lambda: mixtures.fit_normal_mixture(x, 3, rng=0).log_likelihood,
        mixture_peers(x, 3) | {"mixtools": partial(peers.mixtools, x, 3)},
        difference("log L"),
    )


@workload("select_normal_mixture", 3_000, "{}, k to 9")
def select_normal_mixture(n: int) -> Job:
    x = data.measurements(n)
    rivals = {
        "scikit-learn": partial(peers.gaussian_mixture_bic, x, 9),
        "mclust": partial(peers.mclust_bic, x, 9),
    }
    return Job(lambda: mixtures.select_normal_mixture(x, rng=0).best.bic, rivals, difference("BIC"))


def fit_counts(model: str, n: int) -> Job:
    y = data.read_counts(n)
    rivals = {"R": partial(peers.r_counts, y, model)}
    if model in peers.STATSMODELS_COUNTS:
        rivals["statsmodels"] = partial(peers.statsmodels_counts, y, model)
    return Job(lambda: counts.fit_counts(y, model).log_likelihood, rivals, difference("log L"))


for model in counts.MODELS:
    workload(f"fit_counts, {model}", 2_000, "{}")(partial(fit_counts, model))


@workload("compare_count_models", 2_000, "{}", growth=15)
def compare_count_models(n: int) -> Job:
    y, models = data.read_counts(n), list(counts.MODELS)
    return Job(
        lambda: counts.compare_count_models(y).loc[models, "log_likelihood"].to_numpy(),
        {"R": partial(peers.r_counts, y, *models)},
    )


def distance_matrix(metric: str, n: int) -> Job:
    table = data.clouds(n, 40, 5)
    if metric in ("hamming", "jaccard"):
        table = table > 2
    elif metric == "chi_square":
        table = data.generator(n).poisson(np.exp(2 + table / 3)).astype(float)
    unit = table.shape[1] if metric == "hamming" else 1
    return Job(
        lambda: distances.distance_matrix(table, metric).to_numpy(),
        {"SciPy": partial(peers.scipy_distances, table, metric)},
        lambda ours, theirs: agreement(ours, theirs * unit),
    )


for metric in distances.METRICS:
    register = workload(f"distance_matrix, {metric}", 100, "{} x 40", is_fit=False, growth=100)
    register(partial(distance_matrix, metric))


@workload("kmeans", 3_000, "{} x 8, k = 7")
def kmeans(n: int) -> Job:
    table = data.clouds(n, 8, 7)
    return Job(
        lambda: clustering.kmeans(table, 7, rng=0).within_ss,
        {"scikit-learn": partial(peers.kmeans_within_ss, table, 7)},
        lambda ours, theirs: f"sum of squares {round(ours / theirs - 1, 5) + 0:+.3%}",
    )


@workload("hierarchical", 100, "{} rows", growth=100)
def hierarchical(n: int) -> Job:
    matrix = distances.distance_matrix(data.clouds(n, 8, 7), "euclidean").to_numpy()
    peer = {"SciPy": partial(peers.scipy_heights, matrix)}
    return Job(lambda: clustering.hierarchical(matrix).heights, peer)


@workload("fit_multivariate_mixture", 2_000, "{} x 4, k = 5")
def fit_multivariate_mixture(n: int) -> Job:
    table = data.clouds(n, 4, 5)
    return Job(
        lambda: clustering.fit_multivariate_mixture(table, 5, rng=0).log_likelihood,
        mixture_peers(table, 5),
        difference("log L"),
    )


def square_pattern(n: int) -> tuple[spatial.SimulatedPattern, float]:
    side = np.sqrt(n / 90e-6)
    truth = spatial.double_matern(
        (0, side, 0, side), intensity=90e-6, proportion=0.55, mean_size=7, radius_cv=0.3, rng=n
    )
    return truth, side


@workload("ripley", 500, "{} points", is_fit=False)
def ripley(n: int) -> Job:
    (truth, side), distances = square_pattern(n), np.linspace(0, 500, 101)
    return Job(
        lambda: spatial.ripley(truth.points, distances, window=(0, side, 0, side)).k,
        {"spatstat": partial(peers.spatstat_k, truth.points, side, distances)},
    )


@workload("clustering_test", 500, "{} points")
def clustering_test(n: int) -> Job:
    truth, side = square_pattern(n)
    return Job(
        lambda: spatial.clustering_test(truth.points, window=(0, side, 0, side), rng=0).p_value,
        {"spatstat": partial(peers.spatstat_test, truth.points, side)},
    )


def point_clusters(method: Callable[..., Any], n: int) -> Job:
    truth, side = square_pattern(n)

    def misclassified(*labels: np.ndarray) -> str:
        shares = (np.mean((np.asarray(each) < 0) != (truth.labels < 0)) for each in labels)
        return "{:.1%} and {:.1%} misclassified".format(*shares)

    rivals = {
        "spatstat": partial(peers.spatstat_clusters, truth.points, side),
        "HDBSCAN": lambda: HDBSCAN(min_cluster_size=3, copy=True).fit_predict(truth.points),
    }
    return Job(lambda: method(truth.points, rng=0).labels, rivals, misclassified)


for name, method in [
    ("gammics", spatial.gammics),
    ("gammics, no intervals", partial(spatial.gammics, intervals=False)),
    ("refine_clusters", spatial.refine_clusters),
]:
    workload(name, 500, "{} points")(partial(point_clusters, method))


def four_samples(n: int) -> list[pd.Series]:
    study = integration.simulate_study(transcripts=n, congruent=n // 25, rna_only=n // 20, rng=n)
    return [study[name] for name in integration.SAMPLES]


@workload("congruence", 20_000, "{}", is_fit=False)
def congruence(n: int) -> Job:
    return Job(partial(integration.congruence, *four_samples(n)))


@workload("classify_congruence", 20_000, "{}")
def classify_congruence(n: int) -> Job:
    z = integration.congruence(*four_samples(n)).to_numpy()
    return Job(
        lambda: integration.classify_congruence(z, rng=0).probabilities["positive"],
        {"plain Gibbs": partial(plain_versions.plain_gibbs, z, 1000, data.generator(n))},
        lambda ours, theirs: f"{np.sum((ours > 0.5) != (theirs > 0.5)):,} classes differ",
    )


def adjust_pvalues(method: str, n: int) -> Job:
    p = 2 * stats.norm.sf(np.abs(data.generator(n).standard_t(4, n)))
    peer = {"statsmodels": lambda: multipletests(p, method=method.replace("bh", "fdr_bh"))[1]}
    if method == "bh":
        peer["SciPy"] = partial(stats.false_discovery_control, p)
    return Job(partial(multiple_testing.adjust_pvalues, p, method), peer)


for name in ("bonferroni", "holm", "bh"):
    workload(f"adjust_pvalues, {name}", 20_000, "{}", is_fit=False)(partial(adjust_pvalues, name))


@workload("vsn", 5_000, "6 x {}")
def vsn(n: int) -> Job:
    readings, gains = data.intensities(6, n)
    return Job(
        lambda: microarray.vsn(readings).gains,
        {"SciPy's L-BFGS": partial(plain_versions.gains_by_lbfgs, readings)},
        lambda *both: "gain error {:.2%} and {:.2%}".format(
            *(np.abs(found / gains - 1).max() for found in both)
        ),
    )


@workload("probability_expressed", 5_000, "{}")
def probability_expressed(n: int) -> Job:
    x = np.arcsinh(data.intensities(1, n)[0][0] / 100)
    return Job(partial(microarray.probability_expressed, x, rng=0))


@workload("differential_expression", 5_000, "12 x {}")
def differential_expression(n: int) -> Job:
    shares = data.generator(n).beta(2, 2, 12)
    study = cell_mixtures.simulate_fold_changes(n, proportions=shares, variance_df=5, rng=n)
    return Job(partial(cell_mixtures.differential_expression, study.expression, study.proportions))


@workload("cox_screen", 1_000, "150 x {}")
def cox_screen(n: int) -> Job:
    cohort, few = data.cohort(150, n), 10
    loops = {"statsmodels": peers.phreg_loop, "lifelines": peers.lifelines_loop}

    def compare(ours: np.ndarray, theirs: Any) -> str:
        coef = np.reshape(theirs, (len(theirs), -1))[:, 0]
        return agreement(ours[: len(coef)], coef)

    return Job(
        lambda: survival.cox_screen(*cohort)["coef"].to_numpy(),
        {"R": partial(peers.coxph_loop, cohort)}
        | {name: partial(loop, cohort, few) for name, loop in loops.items()},
        compare,
        dict.fromkeys(loops, n / few),
    )


@workload("select_genes", 1_000, "150 x {}")
def select_genes(n: int) -> Job:
    return Job(partial(survival.select_genes, *data.cohort(150, n)))


@workload("fit_mixing_distribution", 7_000, "{}")
def fit_mixing_distribution(n: int) -> Job:
    effects = np.abs(data.generator(n).standard_t(5, n))
    return Job(partial(empirical_bayes.fit_mixing_distribution, effects))
