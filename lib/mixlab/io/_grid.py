"""From a text file or a workbook to its header and its cells."""

import csv
import datetime
import io
import re
import statistics
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from mixlab._validation import within_limit
from mixlab.io._numbers import MISSING, decimal_mark, looks_numeric
from mixlab.io._text import as_path, read_bytes, read_text

_MAX_SHEET_CELLS = 20_000_000
# A pattern that begins with a line feed searches a whole file far faster than one with ^.
_EMPTY_LINES = re.compile(r'\n[\s,;"]*\n')
_GEO_REMARKS = re.compile(r"\n!(?:Series|Sample|series_matrix)_.*")
_QUOTED = re.compile(r'"[^"]*"')
_MAYBE_DECIMAL = re.compile(r"\s*-?\d+(,\d+)?\s*")
_LINES_EXAMINED = 60
# pandas 3.0, which conda may bring, drops the last digits unless told not to. Later ones do not.
_EXACT_FLOATS = {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}


@dataclass(frozen=True)
class Grid:
    """``body`` is the lines under the header, in UTF-8, without the empty ones."""

    file: str
    sep: str
    header: list[str] | None
    body: bytes
    decimal: str | None

    @cached_property
    def first_rows(self) -> list[list[str]]:
        return [self.cells(line) for line in islice(io.BytesIO(self.body), _LINES_EXAMINED)]

    def cells(self, line: bytes) -> list[str]:
        return _split(line.decode(), self.sep)


def read_grid(
    path: str | Path,
    sep: str | None,
    decimal: str | None,
    header_line: int | None,
    sheet: str | None,
) -> Grid:
    file = as_path(path).name
    if file.lower().removesuffix(".gz").endswith((".xlsx", ".xlsm")):
        sep, (text, decimal) = "\t", _sheet_as_text(read_bytes(path), file, sheet, decimal)
    else:
        text = read_text(path)
    if header_line:
        text = "\n" + text.split("\n", min(header_line, len(text)))[-1]
    if text.startswith("\n!Series_"):
        text = _GEO_REMARKS.sub("", text)
    text = _EMPTY_LINES.sub("\n", text)
    if not (lines := first_lines(text)):
        raise ValueError(f"{file} holds no table. Check that it was saved, and any header_line.")
    stated, sep = sep, sep or _separator(lines, decimal)
    header, start = None, 1
    if header_line != 0:
        position = 0 if header_line else header_position([_split(line, sep) for line in lines])
        header = _split(lines[position], sep)
        if sep == "," and not stated:
            _refuse_one_number_or_two(lines[position], lines[position + 1 :], file)
        start += sum(len(line) + 1 for line in lines[: position + 1])
    text = text[start - 1 :]
    # Among the rows, a comment is one cell. "# of reads,5" is data.
    text = re.sub(rf"\n# [^\n{re.escape(sep.strip(' '))}]*(?=\n)", "", text)[1:]
    return Grid(file, sep, header, text.encode(), decimal)


def first_lines(text: str) -> list[str]:
    """Enough lines to show how a file is laid out, however many comments it opens with."""
    lines = []
    for match in re.finditer(".+", text):
        lines.append(match[0])
        if len(lines) >= _LINES_EXAMINED and lines[-_LINES_EXAMINED // 2][0] != "#":
            break
    return lines


def parse_cells(body: bytes, width: int, **layout: Any) -> pd.DataFrame:
    """The columns by their position."""
    options = {"index_col": False, "keep_default_na": False, **_EXACT_FLOATS, **layout}
    return pd.read_csv(io.BytesIO(body), names=range(width), **options)


def _sheet_as_text(
    content: bytes, file: str, sheet: str | None, decimal: str | None
) -> tuple[str, str]:
    """The sheet as TSV, and its decimal mark: that of any numbers which were typed as text."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError):
        raise ValueError(f"{file} is not an xlsx workbook. Save it again from Excel.") from None
    # A sheet with only words on it is a note, unless there is no other.
    filled = [page.title for page in book if _holds(page, lambda cell: cell is not None)]
    numeric = [name for name in filled if _holds(book[name], lambda cell: looks_numeric(str(cell)))]
    choices = [sheet] if sheet in filled else numeric or filled
    if len(choices) != 1 or sheet not in (None, *choices):
        raise ValueError(f"The sheets of {file} with data are {filled}. Choose one with sheet=.")
    page = book[choices[0]]
    page.reset_dimensions()  # some programs record them wrongly, which would cut the table short
    text, cells = io.StringIO(), 0
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    rows = []
    for row in page.values:
        cells += len(row)
        within_limit(cells, _MAX_SHEET_CELLS, "cells of a sheet", "Save the table as CSV.")
        rows.append(row)
    typed = (value for row in rows for value in row if isinstance(value, str))
    decimal = decimal or decimal_mark(typed, "\t", file)
    width = max(map(len, rows))
    writer.writerows(
        [_cell_as_text(value, decimal) for value in row] + [""] * (width - len(row)) for row in rows
    )
    return "\n" + text.getvalue(), decimal


def _holds(page: Any, wanted: Callable[[object], bool]) -> bool:
    return any(wanted(cell) for row in page.values for cell in row)


def _cell_as_text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return str(value).replace(".", decimal)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    return "" if value is None else re.sub("[\r\n]", " ", str(value))


def _refuse_one_number_or_two(header: str, rows: list[str], file: str) -> None:
    """Under "Length" or "Length, mm", the comma in 3,6 may be decimal."""
    pairs = [row.strip() for row in rows if "," in row]
    header, endings = _QUOTED.sub("x", header), [pair.split(",")[-1] for pair in pairs]
    # Decimals are either all as long, or have no 0 at the end.
    decimals = len(set(map(len, endings))) == 1 or not any(e.endswith("0") for e in endings)
    is_one_name = "," not in header or (decimals and not re.search(",(?! )", header))
    if pairs and is_one_name and all(map(_MAYBE_DECIMAL.fullmatch, rows)):
        raise ValueError(
            f"In {file}, {pairs[0]} could be one number or two. For one column with decimal "
            "commas, pass sep=';'; for two columns, pass sep=','."
        )


def _separator(lines: list[str], decimal: str | None) -> str:
    # The later lines are data, not titles; and what is inside quotes separates nothing.
    lines = [line for line in lines if line[0] != "#"] or lines
    later = lines[len(lines) // 2 :][: 20 if len(lines[-1]) < 10_000 else 3]
    if decimal == "," and all(map(_MAYBE_DECIMAL.fullmatch, later)):
        return ";"  # one column
    later = [_QUOTED.sub("x", line)[:200_000] for line in later]
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t", ";", ",", " "]  # beside tabs or semicolons, a comma is decimal
    sample = [line for line in later if re.search("[\t;,]", line)] or map(str.strip, later)
    try:
        return sniffer.sniff("\n".join(sample), "\t;, ").delimiter
    except csv.Error:
        return "\t"  # one column


def _split(line: str, sep: str) -> list[str]:
    try:
        return list(map(str.strip, next(csv.reader([line], delimiter=sep, skipinitialspace=True))))
    except csv.Error as error:
        raise ValueError(f"The table cannot be split into cells ({error}). Give sep=.") from None


def header_position(rows: list[list[str]]) -> int:
    """Pass over titles and comments: rows that fill fewer cells than the names under them."""
    filled = [len(row) - row.count("") for row in rows]
    plain = [n for n, row in zip(filled, rows, strict=True) if not row[0].startswith("#")] or filled
    usual = statistics.mode(plain[len(plain) // 2 :])
    first = _past_remarks(rows)
    for position, row in enumerate(rows[first:-1], first):
        data_follows = any(map(looks_numeric, rows[position + 1]))
        if filled[position] < usual / 2 and usual > 2:
            continue
        if row[0].startswith("#") and (filled[position] != usual or not data_follows):
            continue
        # The next row with as many cells is the header, unless it holds numbers.
        wider = next(
            (below for below in rows[position + 1 :] if sum(map(bool, below)) >= usual), []
        )
        fills_less = filled[position] < usual and not any(map(looks_numeric, wider))
        is_sentence = usual == 1 and re.search("[ ,]", " ".join(row).strip())
        if data_follows or not (fills_less or is_sentence):
            return position
    return next((place for place, row in enumerate(rows) if not row[0].startswith("#")), 0)


def _past_remarks(rows: list[list[str]]) -> int:
    """Rows such as "Date:, 4 March" can be as wide as the table. Names must follow them."""
    remarks = [place for place, row in enumerate(rows[:-2]) if row[0].endswith(":")]
    if not remarks:
        return 0
    names, data = rows[remarks[-1] + 1 :][:2]
    above = [row for row in rows[: remarks[-1]] if not row[0].endswith(":")]
    are_names = not any(looks_numeric(cell) or (cell and cell in MISSING) for cell in names)
    is_preamble = not any(looks_numeric(cell) for row in above for cell in row)
    return remarks[-1] + 1 if are_names and is_preamble and any(map(looks_numeric, data)) else 0
