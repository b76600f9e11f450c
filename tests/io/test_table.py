import datetime
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mixlab.io import _text, read_feature_counts, read_localisations, read_table
from tests.truth import CASES

ROWS = [
    ["gene", "wild", "dose µ", "reads"],
    ["SEPT2", 7.597, 12.5, 1503],
    ["MARCH1", 0.25, 1234.75, 12],
    ["1E5", -3.125, 8.0, 7],
    ["NA", 4.0, 0.001, 250000],
]
WANTED = pd.DataFrame(ROWS[1:], columns=ROWS[0]).set_index("gene")


def written(sep=",", cell=str, rows=ROWS):
    return "".join(sep.join(map(cell, row)) + "\n" for row in rows)


def german(value):
    return value if isinstance(value, str) else f"{value:,}".translate(str.maketrans(".,", ",."))


CLEAN = written()
SAVED = {
    "clean.csv": CLEAN,
    "tabs.txt": written("\t"),
    "semicolons.csv": written(";"),
    "decimal_commas.csv": written(";").replace(".", ","),
    "thousands.csv": written(";", german),
    "quoted.csv": written(",", lambda value: f'"{german(value)}"'),
    "padded.csv": written(" , ", lambda value: f" {value} "),
    "windows.csv": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode(),
    "ansi.csv": CLEAN.encode("cp1252"),
    "unicode.txt": written("\t").encode("utf-16"),
    "empty_rows.csv": "\n,,,\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "empty_columns.csv": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "title.csv": "Expression, batch 2\n# made on Monday\n\n" + CLEAN + "\nSource: our lab\n",
    "long_preamble.tsv": "# setting = 1, or 2\n" * 80 + written("\t"),
    "comment_among_rows.csv": CLEAN.replace("MARCH1", "# second batch\nMARCH1"),
    "spreadsheet_title.csv": "Expression;;;\n;;;\n" + written(";"),
    "remarks.csv": "Screen 2\nDate:,4 March,Batch:,3\nBy:,our lab,Room:,B\n" + CLEAN,
    "geo_series_matrix.txt": '!Series_title\t"A screen"\n\n'
    + '!Sample_title\t"a"\t"b"\t"c"\n' * 70
    + "!series_matrix_table_begin\n"
    + written("\t").replace("gene", '"ID_REF"')
    + "!series_matrix_table_end\n",
    "from_r.txt": written(" ", lambda v: f'"{v}"' if isinstance(v, str) else str(v))[7:],
    "from_r.tsv": written("\t").removeprefix("gene\t"),
    "from_r.csv": CLEAN.replace("gene", '""'),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
}


def save(folder, content, name="table.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", SAVED)
def test_every_way_to_save_a_table_gives_the_same_one(tmp_path, name):
    table = read_table(save(tmp_path, SAVED[name], name))
    pd.testing.assert_frame_equal(table.rename_axis("gene"), WANTED)


def test_a_workbook_with_a_title_and_a_second_sheet(tmp_path):
    path = workbook(tmp_path / "book.xlsx", data=[["Expression"], [], *ROWS])
    pd.testing.assert_frame_equal(read_table(path), WANTED)
    packed = save(tmp_path, gzip.compress(path.read_bytes()), "book.xlsx.gz")
    pd.testing.assert_frame_equal(read_table(packed), WANTED)
    pd.testing.assert_frame_equal(
        read_table(workbook(path, notes=[["Read me"]], data=ROWS)), WANTED
    )
    workbook(path, pilot=ROWS[:2], data=ROWS)
    with pytest.raises(ValueError, match="sheet="):
        read_table(path)
    pd.testing.assert_frame_equal(read_table(path, sheet="data"), WANTED)


def test_a_workbook_with_some_numbers_typed_as_german_text(tmp_path):
    rows = [[gene, wild, german(dose), german(reads)] for gene, wild, dose, reads in ROWS]
    pd.testing.assert_frame_equal(read_table(workbook(tmp_path / "book.xlsx", data=rows)), WANTED)


def test_a_gene_that_excel_made_a_date_is_named(tmp_path):
    rows = [*ROWS, [datetime.datetime(2024, 9, 2), 1, 2, 3]]
    with pytest.raises(ValueError, match=r"2024-09-02.*SEPT2"):
        read_table(workbook(tmp_path / "book.xlsx", data=rows))


def test_genes_in_rows_are_turned_round_and_stay_text(tmp_path):
    table = read_table(save(tmp_path, "entrez,a,b\n1E5,1,2\n007,3,4\n"), genes_in="rows")
    assert table.to_dict() == {"1E5": {"a": 1, "b": 2}, "007": {"a": 3, "b": 4}}


def test_numbers_categories_and_chromosomes_do_not_become_the_index(tmp_path):
    for first in ["x,1,2,3,4,5", "group,a,a,a,b,b", "chrom,1,2,3,4,X"]:
        rows = zip(first.split(","), ["y", 5, 3, 8, 1, 2], strict=True)
        assert read_table(save(tmp_path, written(rows=rows))).shape == (5, 2)


@pytest.mark.parametrize(
    ("content", "cause", "option", "last_column"),
    [
        ("x\ty\n1,234\t2\n5,678\t3\n", "1,234 could be", {"decimal": ","}, [2, 3]),
        ("y;x\n2;1.234\n3;5.678\n", "1.234 could be", {"decimal": ","}, [1234, 5678]),
        ("x\n3,6\n1,8\n", "one number or two", {"sep": ";"}, [3.6, 1.8]),
        ("Length, mm\n3,6\n2\n1,08\n", "one number or two", {"sep": ";"}, [3.6, 2, 1.08]),
        ("x, y\n3,6\n1,8\n", "one number or two", {"sep": ","}, [6, 8]),
        ("Sizes,March\ncell,size\na,1.5\nb,2\n", "'size'", {"header_line": 2}, [1.5, 2]),
        ("id,y\na,1\nb,5\nMean,3\nSD,2\nn,2\n", "'Mean'", {"keep_totals": True}, [1, 5, 3, 2, 2]),
        ("id;y\na;1\nb;5\nMittelwert;3\n", "'Mittelwert'", {"keep_totals": True}, [1, 5, 3]),
        ("A1BG\t71\t47\nA2M\t5\t9\n", "header_line=0", {"header_line": 0}, [47, 9]),
        ("1.5\n2.5\n", "header_line=0", {"header_line": 0}, [1.5, 2.5]),
        (
            "x,y\n1,2\n3,failed\n5,6\n",
            "'failed' in data row 2",
            {"missing": "failed"},
            [2, np.nan, 6],
        ),
        ("x,y\n1,2\n3,2b\n5,6\n", "text=", {"text": "y"}, ["2", "2b", "6"]),
        ("gene,y\nA,1\nB,2\nA,5\n", "named 'A'", {"ids": False}, [1, 2, 5]),
        ("gene,y\nA,1\nB,2\nTotal,3\n", "row 'Total'", {"keep_totals": True}, [1, 2, 3]),
        ("x,y\n1,2\n3,5\n4,7\n", "last row looks", {"keep_totals": True}, [2, 5, 7]),
        ("x,y,Total\n1,2,3\n3,5,8\n", "column 'Total'", {"keep_totals": True}, [3, 8]),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(
    tmp_path, content, cause, option, last_column
):
    path = save(tmp_path, content)
    with pytest.raises(ValueError, match=cause) as refusal:
        read_table(path)
    assert f"{next(iter(option))}=" in str(refusal.value)
    np.testing.assert_equal(read_table(path, **option).iloc[:, -1].tolist(), last_column)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no table"),
        ("x,y\n", "no rows"),
        ("# command\nx,y,z\n", "no rows"),
        ("x,x\n1,2\n", "more than one column"),
        ("x,y\n" + "1,2\n" * 70 + "1,2,3\n", "cannot be split"),
        ("x,y\n1,2\n1,2,3\n4,4\n", "number of cells"),
        ("x,y\n1,2,3\n1,2\n4,4\n5,6\n", "no name"),
        ("x;y\n1,5;2\n2.5;3\n3,5;4\n", "'2.5'"),
        (gzip.compress(CLEAN.encode(), mtime=0), "not a text table"),
    ],
    ids=range(9),
)
def test_broken_files_are_refused(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(save(tmp_path, content))


@pytest.mark.parametrize("header", ["Length", "Length, mm"])
def test_a_stated_decimal_comma_does_not_part_cells(tmp_path, header):
    table = read_table(save(tmp_path, f"{header}\n3,6\n2\n1,08\n"), decimal=",")
    assert table.to_dict("list") == {header: [3.6, 2, 1.08]}


@pytest.mark.parametrize(
    "content",
    [
        "gene,y\nA,1\nB,7\nMAX,2\n",
        "gene:,y:\nA,NA\nB,7\nC,2\n",
        "gene,y\nA:,1\nB,7\nC,2\n",
        "x,y\n1,5\n3,7\n9,2\n",
        "x, y\n1,50\n3,7\n9,2\n",
        "id,surgery,node,y\na,Total,P,1\nb,Total,P,7\nc,Partial,N,2\n",
        "gene,1012,993\nA,4,1\nB,2,7\nC,9,2\n",
        "hours,0,6,12\nA,4,1,1\nB,2,7,3\nC,9,5,2\n",
        "gene,2-Mar,9-Mar\nA,4,1\nB,2,7\nC,9,2\n",
    ],
)
def test_data_that_resemble_a_trap_are_read_whole(tmp_path, content):
    table = read_table(save(tmp_path, content))
    assert (len(table), table.iloc[-1, -1]) == (3, 2)


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(_text, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="limit"):
        read_table(save(tmp_path, gzip.compress(b"1\n" * 1000), "big.csv.gz"))


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([*'\n\n\n,,;\t" #.-', "a", "gene", "1", "23", "456", "NA", "é"]),
        max_size=25,
    )
)
@example(["a", "\n", '"'])
def test_any_text_gives_a_table_or_a_refusal_of_ours(tmp_path_factory, pieces):
    path = save(tmp_path_factory.getbasetemp(), "".join(pieces), "fuzzed.csv")
    try:
        assert len(read_table(path))
    except ValueError as refusal:
        assert "fuzzed.csv" in str(refusal)


@given(st.integers(0, 10**6), st.sampled_from([",", ";", "\t"]), st.booleans())
def test_random_tables_come_back_exactly(tmp_path_factory, seed, sep, commas):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=rng.integers(2, 9, size=2)) * 10.0 ** rng.integers(-9, 9)
    table = pd.DataFrame(values).rename(index="g{}".format, columns="s{}".format)
    path = tmp_path_factory.getbasetemp() / "random.csv"
    table.to_csv(path, sep=sep, decimal="," if commas else ".")
    pd.testing.assert_frame_equal(read_table(path), table, check_exact=True)


def test_the_table_that_feature_counts_wrote():
    counts = read_feature_counts(CASES / "feature_counts.txt")
    assert counts.to_dict("index") == {
        "wt": {"SEPT2": 3, "1E5": 0, "MARCH1": 1},
        "ko": {"SEPT2": 1, "1E5": 2, "MARCH1": 0},
    }
    with pytest.raises(ValueError, match="not the count table"):
        read_feature_counts(CASES / "usarrests.csv")


def test_localisations_come_in_nanometres(tmp_path):
    header = '"id","frame","x [um]","y [nm]","intensity [photon]"\n'
    table = read_localisations(
        save(tmp_path, header + "1.0,1.0,1.5,250.5,900\n2.0,1.0,2.25,40.0,800\n")
    )
    assert table[["x", "y"]].to_numpy().tolist() == [[1500, 250.5], [2250, 40]]
    assert table.attrs["units"] == {"x": "nm", "y": "nm", "intensity": "photon"}
    assert read_localisations(save(tmp_path, "X (µm),Y (µm)\n1.5,2\n"))["y"].tolist() == [2000]
    with pytest.raises(ValueError, match="different units"):
        read_localisations(save(tmp_path, "x [px],y [nm]\n1.5,2\n"))
    with pytest.raises(ValueError, match="named x and y"):
        read_localisations(CASES / "faithful.csv")
