"""Tables as people save them: CSV, TSV and xlsx."""

import itertools
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mixlab._validation import one_of, true_or_false, whole_number
from mixlab.io._grid import Grid, parse_cells, read_grid
from mixlab.io._numbers import MISSING, decimal_mark, looks_numeric, to_numbers
from mixlab.io._traps import refuse_bad_identifiers, refuse_totals

# Columns with these names hold labels, even where every label looks like a number.
_IDENTIFIER = re.compile(
    r"|(gene|probe([ _]?set)?|sample|patient|subject|transcript)s?[ _.]?(id|name|symbol)?"
    r"|(.*[ _.])?(p?id|name|symbol)|id_ref",
    re.IGNORECASE,
)
_CHROMOSOME = re.compile(r"chr(om(osome)?)?", re.IGNORECASE)


def read_table(
    path: str | Path,
    *,
    genes_in: str = "columns",
    ids: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    missing: Collection[str] = (),
    text: Collection[str] = (),
    keep_totals: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file, plain or gzipped, with observations in rows.

    The separator, decimal mark, encoding and header are found from the file. Titles, empty rows
    and columns, padding and footnotes are passed over. What is ambiguous, or would spoil an
    analysis, is refused with the option that settles it.

    Parameters
    ----------
    genes_in
        ``"rows"`` for a file with one gene a row, which is turned round.
    ids
        Whether the first column names the rows, and so becomes the index, as text. By default it
        does if it is text other than a few repeated categories, or has a name such as ``gene``,
        ``sample`` or ``id``, or has none.
    sep, decimal
        The character between cells, and the decimal mark.
    header_line
        The line with the column names, counted from 1; or 0 if there is none.
    sheet
        The name of the sheet, if a workbook has data on several.
    missing
        More words that stand for a missing value, besides an empty cell, ``NA`` and the like.
    text
        Columns to keep as text.
    keep_totals
        Read a row or column that looks like a total of the others.
    """
    turn = one_of(genes_in, "genes_in", ("rows", "columns")) == "rows"
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"sep is {sep!r}. Give one character, such as ',' or ';' or '\\t'.")
    if header_line is not None:
        header_line = whole_number(header_line, "header_line", at_least=0)
    ids = None if ids is None else true_or_false(ids, "ids")
    decimal = None if decimal is None else one_of(decimal, "decimal", (".", ","))
    missing, text = _as_words(missing), _as_words(text)

    grid = read_grid(path, sep, decimal, header_line, sheet)
    names = _column_names(grid, header_stated=header_line is not None, sep_stated=sep is not None)
    labelled = {
        place
        for place, name in names.items()
        if name in text or _IDENTIFIER.fullmatch(name) or _CHROMOSOME.fullmatch(name)
    }
    if ids or (turn and ids is None):
        labelled.add(min(names))
    decimal = grid.decimal or _decimal_mark(grid, labelled)
    table = _parse(grid, names, labelled, decimal, [*MISSING, *missing])

    first = pd.Index(table.iloc[:, 0])
    if ids or (ids is None and (turn or _names_the_rows(first, table.shape[1]))):
        labels = first.fillna("") if first.hasnans else first
        cure = ", or pass ids=False if the first column does not name the rows"
        refuse_bad_identifiers(labels, "row", grid.file, cure)
        table = table.iloc[:, 1:].set_axis(labels.rename(labels.name or None))
    if not true_or_false(keep_totals, "keep_totals"):
        refuse_totals(table, grid.file)
    return _turned_round(table, grid.file) if turn else table


def _as_words(given: Any) -> list[str]:
    """One word or several. A code such as -999 is a word too."""
    if given is None:
        return []
    return [str(word) for word in (given if pd.api.types.is_list_like(given) else [given])]


def _column_names(grid: Grid, *, header_stated: bool, sep_stated: bool) -> dict[int, str]:
    """The name of each column by its position. Columns with nothing in them are left out."""
    rows = grid.first_rows
    if not rows:
        raise ValueError(f"{grid.file} has a header but no rows. Check that it was saved whole.")
    filled = [place for place, cells in enumerate(itertools.zip_longest(*rows)) if any(cells)] or [
        0
    ]
    if grid.header is None:
        return {place: f"column_{place + 1}" for place in range(max(map(len, rows)))}
    header = grid.header
    if not header_stated and _is_a_row_of_data(header[filled[0] :] or header):
        raise ValueError(
            f"{grid.file} begins with numbers, not with column names. Pass header_line=0 if it "
            "has no header, or the number of the line that has the names."
        )
    longer = sum(len(row) > len(header) for row in rows) / len(rows)
    if len(header) == filled[-1] and longer > (0.5 if len(header) > 1 else 0):
        header = ["", *header]  # R gives the column of row names no name
    if not sep_stated and len(filled) == 1 and any(re.search("[;,].*[;,]", row[0]) for row in rows):
        raise ValueError(f"The lines of {grid.file} differ in their number of cells. Give sep=.")
    names = {place: name for place, name in enumerate(header) if name or place in filled}
    first, *others = names.values()
    refuse_bad_identifiers(pd.Index([first or "(first)", *others]), "column", grid.file, "")
    return names


def _is_a_row_of_data(header: list[str]) -> bool:
    """Numbers can name columns too: after a word such as "gene", or if they rise, as hours do."""
    first, *others = header
    if looks_numeric(first):
        return all(map(looks_numeric, others))
    if not others or _IDENTIFIER.fullmatch(first) or not all(map(looks_numeric, others)):
        return False
    values = to_numbers(pd.Series(others).str.replace(",", "."), ".")
    return len(values) == 1 or not (values.is_monotonic_increasing and values.is_unique)


def _decimal_mark(grid: Grid, labelled: set[int]) -> str:
    marked = re.finditer(rb"[.,].*" if grid.sep != "," else rb'"[^"\n]*,.*', grid.body)
    lines = (
        grid.body[grid.body.rfind(b"\n", 0, match.start()) + 1 : match.end()]
        for match in itertools.islice(marked, 2000)
    )
    cells = (
        c for line in lines for place, c in enumerate(grid.cells(line)) if place not in labelled
    )
    return decimal_mark(cells, grid.sep, grid.file)


def _parse(
    grid: Grid, names: dict[int, str], labelled: set[int], decimal: str, missing: list[str]
) -> pd.DataFrame:
    first, width = min(names), max(max(names) + 1, *map(len, grid.first_rows))
    try:
        table = parse_cells(
            _without_footnotes(grid, len(names)),
            width,
            sep=grid.sep,
            decimal=decimal if decimal != grid.sep else "\0",
            # A gene may be called NA. With a space before it, it is not taken for missing.
            converters=dict.fromkeys(labelled, " ".__add__),
            na_values=missing,
            skipinitialspace=True,
            low_memory=False,
        ).copy()  # joins the columns into one block, which makes all that follows quick
    except pd.errors.ParserError as error:
        raise ValueError(
            f"The rows of {grid.file} cannot be split into {width} cells, counting lines from the "
            f"header ({str(error).strip()}). Mend that row, and quote text that holds {grid.sep!r}."
        ) from None
    for place in table.columns.difference(list(names)):
        if len(strays := table[place].dropna().loc[lambda cells: cells != ""]):
            raise ValueError(
                f"In {grid.file}, {str(strays.iloc[0])!r} stands in a column with no name. Name "
                f"the column, or quote text that holds {grid.sep!r}."
            )
    table = table[list(names)]
    for place in labelled:
        table[place] = list(map(str.strip, np.asarray(table[place])))
    for place in table.select_dtypes(exclude=["number", "bool"]).columns.difference(list(labelled)):
        table[place] = _numbers_or_text(
            table[place], missing, names[place], place == first, decimal, grid.file
        )
    return table.set_axis(list(names.values()), axis=1)


def _without_footnotes(grid: Grid, columns: int) -> bytes:
    """A last line that is only a sentence is a note. A last line that is a word may be data."""
    end = len(grid.body)
    while start := grid.body.rfind(b"\n", 0, end - 1) + 1:
        filled = [cell for cell in grid.cells(grid.body[start:end]) if cell]
        is_sentence = len(filled) == 1 and len(filled[0].split()) > (1 if columns > 1 else 2)
        if not (is_sentence or grid.body.startswith((b"# ", b"```"), start)):
            break
        end = start
    return grid.body[:end]


def _numbers_or_text(
    column: pd.Series, missing: list[str], name: str, first: bool, decimal: str, file: str
) -> pd.Series:
    # Categories repeat, so each distinct cell is looked at once.
    which, distinct = pd.factorize(column.astype(str), use_na_sentinel=False)
    cells = pd.Series(distinct).str.strip()
    cells = cells.mask(cells.isin(missing))
    cells, values = (
        c.take(which).set_axis(column.index) for c in (cells, to_numbers(cells, decimal))
    )
    words = cells.notna() & values.isna()
    if not words.any():
        return values
    if words.sum() > values.notna().sum():
        return cells
    word = cells[words].iloc[0]
    also = " If the column names the rows, pass ids=True." * first
    if words.argmax() < 10:
        also += " If it is the column's name, pass the number of its line as header_line=."
    raise ValueError(
        f"In {file}, column {name!r} holds numbers, but {word!r} in data row "
        f"{words.argmax() + 1:,} is not one. Correct it, or delete the row if it is a total; or "
        f"pass missing=[{word!r}] if it is a missing value, or text=[{name!r}] for text.{also}"
    )


def _names_the_rows(column: pd.Index, columns: int) -> bool:
    if columns == 1 or not pd.api.types.is_string_dtype(column):
        return False
    repeats = column.has_duplicates and column.nunique() < len(column) / 2
    return column.name == "" or not (repeats or _CHROMOSOME.fullmatch(str(column.name)))


def _turned_round(table: pd.DataFrame, file: str) -> pd.DataFrame:
    if len(words := table.select_dtypes(exclude="number").columns):
        raise ValueError(
            f"{file} cannot be turned round, because column {words[0]!r} is text. Read it without "
            f"genes_in and use table.drop(columns={list(words)}).T; or use read_feature_counts."
        )
    return table.T
