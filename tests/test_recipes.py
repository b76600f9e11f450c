"""The recipes: stored as built, and right on files other than their samples."""

import gzip
import itertools
import re
import runpy
from pathlib import Path

import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from mixlab import clustering, spatial, survival
from mixlab.workbook.authoring.faults import faults_of_file
from mixlab.workbook.course import Course

ROOT = Path(__file__).parents[1]
COURSE = Course.at(ROOT)
SAMPLES = ROOT / "recipes" / "samples"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cook(tmp_path, monkeypatch):
    """Save a table or text, run a recipe on it, and return the recipe's variables."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)

    def run(recipe, content, file="mine.csv", settings=None, **csv):
        if isinstance(content, str):
            data = content.encode()
            Path(file).write_bytes(gzip.compress(data) if file.endswith(".gz") else data)
        else:
            content.to_csv(file, **{"index": False, **csv})
        source = COURSE.source("recipes", recipe).read_text(encoding="utf-8")
        for name, value in {"PATH": file, **(settings or {})}.items():
            source, changed = re.subn(rf"(?m)^{name} = .*", f"{name} = {value!r}", source)
            assert changed == 1
        before, names = set(tmp_path.iterdir()), {}
        with plt.rc_context():
            exec(compile(source, recipe, "exec"), names)
        assert set(tmp_path.iterdir()) == before

        saving = re.search(r"(?s)# ```python\n(.*?)# ```", source)[1].replace("# ", "")
        exec(saving, names)
        assert len(set(tmp_path.iterdir()) - before) == len(saving.splitlines())
        return names

    return run


@pytest.mark.parametrize("recipe", COURSE.recipes())
def test_notebook_is_built_and_listed(recipe):
    assert faults_of_file(COURSE, "recipes", recipe) == []
    assert f"(../recipes/{recipe}.ipynb)" in (ROOT / "docs/own-data.md").read_text(encoding="utf-8")
    cells = jupytext.read(COURSE.source("recipes", recipe)).cells
    first = next(cell.source for cell in cells if cell.cell_type == "code")
    assert (SAMPLES / re.fullmatch(r'PATH = "samples/(.*)"', first)[1]).is_file()


def test_samples_are_small_credited_and_as_the_script_makes_them():
    makers = runpy.run_path(str(ROOT / "data/scripts/make_samples.py"))["MAKERS"]
    assert {path.name for path in SAMPLES.iterdir()} == {*makers, "README.md"}
    assert sum(path.stat().st_size for path in SAMPLES.iterdir()) < 600_000
    for name, make in makers.items():
        assert (SAMPLES / name).read_text(encoding="utf-8") == make()
        assert f"`{name}`" in (SAMPLES / "README.md").read_text(encoding="utf-8")


def dna(rng, length, *, island=False):
    if island:
        return "".join(rng.choice(list("ACGT"), length, p=[0.15, 0.35, 0.35, 0.15]))
    return "".join(rng.choice(list("ACGT"), length, p=[0.3, 0.2, 0.2, 0.3])).replace("CG", "TG")


def test_islands_are_found_in_several_records(cook, rng):
    one = dna(rng, 5000) + dna(rng, 1000, island=True) + "N" * 300 + dna(rng, 3000)
    two = (dna(rng, 2000) + dna(rng, 1500, island=True) + dna(rng, 900)).lower()
    fasta = f">1 first\r\n{one}\r\n>empty\r\n>short\r\nACGT\r\n>chrX\r\n{two}\r\n"
    islands = cook("find_islands", fasta, "mine.fa.gz")["islands"]
    assert islands["chrom"].tolist() == ["1", "chrX"]
    assert np.allclose(islands[["start", "end"]], [[5000, 6000], [2000, 3500]], atol=60)
    assert np.allclose(islands[["gc", "cpg_ratio"]], [0.7, 1], atol=0.12)


def test_background_has_no_islands(cook, rng):
    assert cook("find_islands", f">a\n{dna(rng, 250)}\n", "mine.fa")["islands"].empty


def test_two_groups_are_found_beside_other_columns(cook, rng):
    truth = rng.random(600) < 0.3
    values = np.where(truth, rng.normal(20, 2, 600), rng.normal(10, 1.5, 600))
    values[::50] = np.nan
    counter = np.delete(np.arange(603), [7, 8, 200])
    table = pd.DataFrame({"Nr": counter, "Dish": "a", "LÄNGE": values, "other": values % 1})
    found = cook("one_column", table, sep=";", decimal=",")
    expected = [[0.7, 10, 1.5], [0.3, 20, 2]]
    assert np.allclose(found["groups"][["weight", "mean", "sd"]], expected, rtol=0.15)
    assert (found["rows"]["group"] == truth[found["rows"].index]).mean() > 0.98


@pytest.mark.parametrize("medians", [[100], [10, 300]])
def test_skewed_groups_are_not_split(cook, rng, medians):
    values = rng.choice(medians, 500) * rng.lognormal(0, 0.6, 500)
    groups = cook("one_column", pd.DataFrame({"signal": values}))["groups"]
    assert groups["median"].tolist() == pytest.approx(medians, rel=0.15)


def test_rounded_values_are_one_group(cook, rng):
    table = pd.DataFrame({"age": rng.normal(8, 2, 800).round().clip(1)})
    assert len(cook("one_column", table)["groups"]) == 1


def bedgraph(chromosomes, width, *, zeros):
    """Equal neighbours are merged, and each chromosome ends inside its last bin."""
    lines = ["track type=bedGraph"]
    for name, reads in chromosomes.items():
        edges = [0, *np.flatnonzero(np.diff(reads) != 0) + 1, len(reads)]
        for start, end in itertools.pairwise(edges):
            if zeros or reads[start] != 0:
                stop = min(end * width, len(reads) * width - 7)
                lines.append(f"{name}\t{start * width}\t{stop}\t{reads[start]:g}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(("width", "zeros"), [(50, True), (1000, False)])
def test_bins_and_their_model_are_recovered(cook, rng, width, zeros):
    reads = rng.negative_binomial(4, 0.5, (2, 4000)) * (rng.random((2, 4000)) > 0.3) * 1.0
    reads[:, [0, -1]], reads[0, 500:520] = 2, np.nan
    text = bedgraph({"2": reads[0], "X": reads[1]}, width, zeros=zeros)
    found = cook("chip_seq_bins", text, "mine.bg")
    assert found["width"] == width
    assert sorted(found["reads"]) == sorted(reads[~np.isnan(reads)])
    assert found["models"].index[0] == "zinb"
    assert np.allclose(found["models"].iloc[0][["mu", "size", "zero_weight"]], [4, 4, 0.3], 0.15)
    assert found["regions"].empty


def test_peaks_are_found_on_their_own_chromosomes(cook, rng):
    reads = rng.poisson(1.5, (2, 3000))
    reads[0, 100:103], reads[1, 103:105] = 40, 55
    text = bedgraph({"chr1": reads[0], "chr2": reads[1]}, 200, zeros=False)
    regions = cook("chip_seq_bins", text, "mine.bedgraph.gz")["regions"]
    expected = [["chr1", 20000, 20600, 3, 40], ["chr2", 20600, 21000, 2, 55]]
    assert regions.to_numpy().tolist() == expected


def expression(rng, groups):
    """Counts with genes in rows. Depth varies tenfold, and has nothing to do with the groups."""
    effects = rng.normal(0, 1.2, (600, 3)) * (rng.random((600, 1)) < 0.2)
    means = rng.lognormal(4, 1.5, (600, 1)) * np.exp(effects[:, groups])
    counts = rng.poisson(
        means * rng.gamma(20, 0.05, means.shape) * rng.uniform(0.3, 3, len(groups))
    )
    table = pd.DataFrame(counts).add_prefix("S").add_prefix("g", axis=0)
    return table.rename_axis("Gene")


@pytest.mark.parametrize(
    "form", ["counts", "featureCounts", "logged", "background subtracted", "samples in rows"]
)
def test_sample_groups_are_recovered(cook, rng, form):
    truth = np.arange(12) % 3
    table, file, csv = expression(rng, truth), "mine.csv", {"index": True}
    if form == "counts":
        table = table.rename(index={"g1": "g0"}).assign(
            Symbol="abc", Length=rng.integers(9, 99, 600)
        )
    elif form == "featureCounts":
        spans = {"Chr": "1;1", "Start": ["5", "5;70"] * 300, "End": "9", "Strand": "+", "Length": 4}
        table = (
            pd.DataFrame(spans, table.index).join(table.add_suffix(".bam")).rename_axis("Geneid")
        )
        table, file, csv = "# Program:featureCounts\n" + table.to_csv(sep="\t"), "mine.txt", {}
    elif form == "background subtracted":
        table = (table + rng.normal(0, 3, table.shape)).assign(
            start_position=rng.integers(10**8, size=600), EffectiveLength=900.5, padj=0.5
        )
    elif form == "logged":
        table = np.log2(table + 1).mask(rng.random(table.shape) < 0.03)
    else:
        table = (table / table.sum() * 1e6).mask(rng.random(table.shape) < 0.03).T
    found = cook("cluster_expression", table, file, **csv)
    assert found["unlogged"] == (form != "logged")
    assert found["clusters"].index.tolist() == [f"S{i}" for i in range(12)]
    assert clustering.adjusted_rand_index(found["clusters"]["cluster"].to_numpy(), truth) == 1


def test_large_logarithms_are_not_logged_again(cook, rng):
    table = np.log2(expression(rng, np.arange(8) % 2) + 1) + 20
    assert table.max().max() > 30
    assert not cook("cluster_expression", table, index=True)["unlogged"]


def test_failed_sample_does_not_hide_the_groups(cook, rng):
    table = expression(rng, np.arange(8) % 2)
    table["failed"] = rng.permutation(table["S0"])
    clusters = cook("cluster_expression", table, index=True)["clusters"]
    assert clusters["cluster"].tolist() == [0, 1] * 4 + [2]


def test_alike_samples_are_one_cluster(cook, rng):
    found = cook("cluster_expression", expression(rng, np.zeros(10, int)), index=True)
    assert set(found["clusters"]["cluster"]) == {0}


@pytest.mark.parametrize(("header", "unit"), [(["x [um]", "y [um]"], 1000), (["X", "Y"], 1)])
def test_point_clusters_are_measured(cook, header, unit):
    pattern = spatial.double_matern((0, 2000, 0, 2000), proportion=0.6, rng=0)
    table = pd.DataFrame(np.asarray(pattern.points) / unit, columns=header)
    table.loc[len(table)] = np.nan
    found = cook("localisations", table.assign(frame=1))
    for name in ["proportion", "mean_size", "mean_radius"]:
        assert getattr(found["fit"], name) == pytest.approx(getattr(pattern, name), rel=0.15)
    assert found["clusters"]["radius"].mean() == pytest.approx(20, rel=0.15)


def test_uniform_points_have_no_clusters(cook, rng):
    table = pd.DataFrame(rng.random((300, 2)) * 50, columns=["x [px]", "y [px]"])
    assert cook("localisations", table)["clusters"].empty


@pytest.mark.parametrize(
    ("time", "event", "codes", "unlogged", "settings"),
    [
        ("Time", "EVENT", [0, 1], False, {}),
        ("OS_MONTHS", "OS_STATUS", ["0:LIVING", "1:DECEASED"], True, {}),
        ("survival time (days)", "dead", [False, True], False, {}),
        ("t", "fate", [2, 1], False, {"TIME": "t", "EVENT": "fate", "DEATH": 1}),
        ("time", "status", [1, 2], False, {"DEATH": "2"}),
    ],
)
def test_survival_genes_are_recovered(cook, rng, time, event, codes, unlogged, settings):
    genes, times, died = survival.simulate_cohort(400, 40, effects=[0.6, -0.6], rng=0)
    table = (2 ** (genes + 8) if unlogged else genes).mask(rng.random(genes.shape) < 0.03)
    table = table.assign(constant=3, site="a", PFS_months=times / 2)
    table[time], table[event] = times, pd.Series([codes[int(d)] for d in died], table.index, object)
    table.loc[table.index[:3], event] = None
    found = cook("survival", table, settings=settings)
    assert (found["unlogged"], found["died"].sum()) == (unlogged, np.sum(died[3:]))
    assert len(found["results"]) == 40
    top = found["results"].head(2).sort_index()
    assert top.index.tolist() == ["gene_1", "gene_2"]
    assert (top["adjusted_p"] < 0.05).all()
    assert np.allclose(np.log(top["hazard_ratio"]), [0.6, -0.6], atol=0.2)


def test_a_cohort_with_a_column_for_each_kind_of_time_keeps_its_survivors(cook):
    genes, times, died = survival.simulate_cohort(300, 20, effects=[0.6], rng=0)
    times, died = np.asarray(times), np.asarray(died, bool)
    status = np.where(died, ["Dead", "dead"] * 150, "Alive").astype(object)
    status[:10] = "Not Reported"
    table = genes.assign(
        vital_status=status,
        days_to_death=np.where(died, times, np.nan),
        days_to_last_follow_up=np.where(died, np.nan, times),
        **{"Disease Free (Months)": times / 40, "last_contact_days_to": times},
    )
    with pytest.raises(ValueError, match="empty for most of the living"):
        cook("survival", table, settings={"TIME": "days_to_death"})
    settings = {"TIME": ["days_to_death", "days_to_last_follow_up"], "DEATH": "Dead"}
    found = cook("survival", table, settings=settings)
    expected = survival.cox_screen((genes[10:] / genes[10:].std()), times[10:], died[10:])
    assert found["results"]["p"].to_dict() == pytest.approx(expected["p"].to_dict())


def test_logged_genes_beside_large_values_are_kept_and_text_is_named(cook, rng, capsys):
    genes, times, died = survival.simulate_cohort(300, 2, effects=[0.7], rng=0)
    large = {name: rng.lognormal(5, 0.3, 300) for name in ("LDH", "platelets")}
    found = cook("survival", (genes - 3).assign(**large, purity="41%", time=times, status=died))
    expected = survival.cox_screen(genes, times, died)["p"]
    assert found["results"]["p"][genes.columns].tolist() == pytest.approx(expected.tolist())
    assert "['purity']" in capsys.readouterr().out


def test_a_third_status_is_not_taken_for_alive(cook):
    with pytest.raises(ValueError, match="all the dead one code and all the living another"):
        cook("survival", "time,status,g\n1,D,2\n5,A,3\n4,?,3\n", settings={"DEATH": "D"})


@pytest.mark.parametrize(
    ("recipe", "content", "message"),
    [
        ("find_islands", "a,b\n1,2\n", "not FASTA"),
        ("find_islands", ">read\nACGT\n", "200 bases"),
        ("find_islands", ">protein\n" + "MKLEQ" * 50, "'L'"),
        ("one_column", "colour\nred\nblue\n", "holds measurements"),
        ("one_column", "x\n1.5\n7\n2\n", "at least 20"),
        ("chip_seq_bins", "1\t0\t50\t0.37\n", "not raw counts"),
        ("chip_seq_bins", "1\t0\t50\t0\n", "no reads"),
        ("chip_seq_bins", "1\t0\t50\t1\n1\t25\t75\t2\n", "overlap"),
        ("chip_seq_bins", "1\t3\t40\t1\n1\t40\t41\t2\n1\t41\t77\t1\n", "base by base"),
        pytest.param(
            "chip_seq_bins",
            bedgraph({"1": np.tile([2, 0, 6, 4], 50)}, 50, zeros=True),
            "multiples of 2",
            id="scaled counts",
        ),
        ("cluster_expression", "gene,a,b\nx,1,5\ny,2,3\n", "at least 4 samples"),
        ("cluster_expression", "a,b\n1.5,5\n2.5,3\n", "must name the rows"),
        ("localisations", "east,north\n1,2\n5,3\n", "named x and y"),
        ("localisations", "x,y\n1,2\n5,3\n", "30"),
        ("survival", "t,event,g\n1,1,2\n5,0,3\n", "Set TIME"),
        ("survival", "time,censored,g\n1,1,2\n5,0,3\n", "Set EVENT"),
        ("survival", "time,status,g\n1,1,2\n5,2,3\n", "Set DEATH"),
        ("survival", "time,status,g\n1,1,2\n5,0,3\n", "10 or more"),
        ("survival", "time,status,g\n1,1,2\n5,,3\n", "marks only deaths"),
        ("survival", "id,time,status,g\na,2020-03-01,1,2\nb,2021-05-09,0,3\n", "From dates"),
    ],
)
def test_unsuitable_file_is_refused(cook, recipe, content, message):
    with pytest.raises(ValueError, match=message):
        cook(recipe, content, "mine.txt")
