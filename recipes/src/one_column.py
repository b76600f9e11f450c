# %% [markdown]
# # Recipe: groups in one column of measurements
#
# Change the path, then run all cells. A relative path starts from this notebook's folder.

# %%
PATH = "samples/geyser.csv"

# %% [markdown]
# **The file** is a CSV, TSV or xlsx table with a header, and one row for each thing measured. It
# needs at least 20 values; empty cells are left out. If it has several columns of numbers, the
# first that is not a mere row counter is used, unless you name another as `COLUMN`. A column with
# units in its cells, such as `41%`, is text: move the unit to the header.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display

from mixlab import io, mixtures, theme

theme.use()

COLUMN = None  # or a name in quotes

table = io.read_table(PATH)
numbers = table.select_dtypes("number").dropna(axis=1, how="all")
counters = numbers.diff().eq(1).mean() > 0.6  # they may skip deleted rows, or start again
usable = list(numbers.columns[~counters])
if not (usable or COLUMN):
    raise ValueError(f"None of the columns {list(table)[:10]} holds measurements as plain numbers.")
column = COLUMN or usable[0]
if column not in numbers:
    raise ValueError(f"COLUMN is {column!r}. Choose one of {usable[:20]}, or remove its units.")
values = table[column].dropna()
if len(values) < 20:
    raise ValueError(f"{column!r} has {len(values)} values. Finding groups takes at least 20.")

print(f"Using {column!r}: {len(values):,} values, {len(table) - len(values):,} missing")
if len(usable) > 1:
    print(f"Other choices for COLUMN: {[name for name in usable if name != column][:20]}")

# %% [markdown]
# ## How many groups?
#
# We fit mixtures of one to six normal curves and keep the one with the lowest BIC, a score that
# weighs fit against the number of parameters. One skewed group would take several curves, so
# positive values with a long right tail are also tried as logarithms. (Adding twice the sum of the
# logarithms to their BIC makes the two scales comparable.)
#
# The table shows how far each number of groups, `k`, is behind the best. A rival within about 6 is
# a serious one. A `k` with no sound fit has no entry.

# %%
searches = {"as measured": mixtures.select_normal_mixture(values, max_k=6, rng=0)}
bic = {"as measured": searches["as measured"].table["bic"]}
# Logarithms would pull coarsely rounded values apart into false groups.
if values.min() > 0 and values.skew() > 0 and values.nunique() >= min(50, 0.8 * len(values)):
    searches["logarithms"] = mixtures.select_normal_mixture(np.log(values), max_k=6, rng=0)
    bic["logarithms"] = searches["logarithms"].table["bic"] + 2 * np.log(values).sum()

bic = pd.DataFrame(bic)
scale = bic.min().idxmin()
logged = scale == "logarithms"
fit = searches[scale].best
print(f"BIC chooses {fit.k} group(s). Scale: {scale}")
(bic - bic.min().min()).loc[: fit.k + 1].round(1)

# %% [markdown]
# ## The groups
#
# `weight` is a group's share of the population. `mean` and `sd` are on the chosen scale, and
# `median` is always in the file's unit. Each row of your file is given to its most probable group:
# `rows` counts them, and `unsure` counts those whose probability is below 0.9.

# %%
x = np.log(values) if logged else values
posterior = fit.posterior(x)
rows = values.to_frame().assign(group=posterior.idxmax(axis=1), probability=posterior.max(axis=1))

groups = fit.summary().rename_axis("group")
groups["median"] = np.exp(fit.means) if logged else fit.means
groups["rows"] = np.bincount(rows["group"], minlength=fit.k)
groups["unsure"] = np.bincount(rows.loc[rows["probability"] < 0.9, "group"], minlength=fit.k)
with pd.option_context("display.float_format", "{:.5g}".format):
    display(groups)

# %% [markdown]
# Each group is one coloured curve, or *component*, and their sum should follow the histogram.
# Where curves overlap, the groups may be well estimated although single rows cannot be placed.

# %%
# alt: A histogram of the measurements, with one coloured normal curve for each group and their sum
# alt: in black.
fit.plot().set(xlabel=f"natural logarithm of {column}" if logged else column)
plt.show()

# %% [markdown]
# ## Save the result
#
# Nothing has been written to disk. Copy these lines into a new cell to save the groups, and each
# row's group with its probability.
#
# ```python
# groups.to_csv("groups.csv")
# rows.to_csv("rows_with_groups.csv")
# ```
#
# ## When not to trust it
#
# - __One curve sits inside another, or on its shoulder.__ BIC counts normal curves, and a single
#   population with heavy tails can need two. If it chooses six, the most that we tried, the groups
#   are probably not normal.
# - __A group has only a few rows, or a single value.__ Look for an outlier, a detection limit or a
#   code such as 999 for "missing".
# - __The answer is one group.__ That means no evidence of more. Close groups take thousands of
#   values to tell apart. For intervals on any fit, run `fit.bootstrap(rng=0).summary()`.
# - __The values are small counts, or come from several batches.__ Counts need the models of lesson
#   6, and batches make groups of their own.
#
# [Lesson 3](../lectures/03_two_normals.ipynb) explains the model, and
# [lesson 4](../lectures/04_em_algorithm.ipynb) the fit and BIC.
