"""The tables of featureCounts and ThunderSTORM."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from mixlab.io.table import read_table

_ANNOTATION = ("chr", "start", "end", "strand", "length")
_NAME_AND_UNIT = re.compile(r"(.*?)\s*(?:\[(.*)\])?")
_AXIS_IN_PARENTHESES = re.compile(r"^([xyXY])\s*\((.*)\)$")
_NANOMETRES = {"nm": 1, "um": 1000, "µm": 1000, "μm": 1000}


def read_feature_counts(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read the count table of featureCounts, with one sample a row and one gene a column.

    The columns from ``Chr`` to ``Length``, and any text columns of ``--extraAttributes``, describe
    the genes and are left out. Samples are named after their BAM files, without folder and ending
    unless two would then be the same. ``options`` go to `read_table`.
    """
    # A gene with several exons lists them all in one cell, as in 100;900.
    listed = [spell(name) for name in _ANNOTATION for spell in (str.lower, str.title, str.upper)]
    table = read_table(path, **{"ids": True, "text": listed, **options})
    names = [str(name).lower() for name in table.columns]
    if "length" not in names[:-1]:
        raise ValueError(
            f"{Path(path).name} is not the count table of featureCounts, which has the columns "
            "Geneid, Chr, Start, End, Strand and Length, and then the samples. Do not take the "
            ".summary file; for a plain table of counts, use read_table(path, genes_in='rows')."
        )
    counts = table.iloc[:, names.index("length") + 1 :].select_dtypes("number")
    if counts.empty or counts.isna().any(axis=None):
        raise ValueError(
            f"{Path(path).name} lacks counts after its Length column. Export it again."
        )
    short = counts.columns.str.replace(r"(?i)^.*[/\\]|\.[bs]am$", "", regex=True)
    return (counts.set_axis(short, axis=1) if short.is_unique else counts).T


def read_localisations(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a table of localisations, as ThunderSTORM exports it.

    A header such as ``x [nm]`` or ``X (nm)`` becomes the column ``x``, and its unit goes into
    ``table.attrs["units"]``. Lengths in micrometres are converted to nanometres; pixels stay
    pixels. ``table[["x", "y"]]`` is what `mixlab.spatial` takes. ``options`` go to `read_table`.
    """
    table, file = read_table(path, **{"ids": False, **options}), Path(path).name
    columns, units = {}, {}
    for header, values in table.items():
        bracketed = _AXIS_IN_PARENTHESES.sub(r"\1[\2]", str(header))
        name, unit = _NAME_AND_UNIT.fullmatch(bracketed).groups("")  # type: ignore[union-attr]
        name, unit = name.lower(), unit.lower()
        if name in columns:
            raise ValueError(f"{file} has more than one column {name!r}. Delete all but one.")
        if unit in _NANOMETRES and pd.api.types.is_numeric_dtype(values):
            values, unit = values * _NANOMETRES[unit], "nm"
        columns[name], units[name] = values, unit
    if not all(pd.api.types.is_numeric_dtype(columns.get(axis)) for axis in "xy"):
        raise ValueError(
            f"{file} needs numeric columns named x and y, or 'x [nm]' and 'y [nm]', but has "
            f"{table.columns[:8].tolist()}. Rename them, or export the table from ThunderSTORM."
        )
    if units["x"] != units["y"]:
        raise ValueError(f"In {file}, x and y have different units. Export both in nanometres.")
    localisations = pd.DataFrame(columns)
    localisations.attrs["units"] = {name: unit for name, unit in units.items() if unit}
    return localisations
