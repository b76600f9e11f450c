# %% [markdown]
# # Recipe: a count model for ChIP-seq bins
#
# Change the path, then run all cells. A relative path starts from this notebook's folder.

# %%
PATH = "samples/h3k4me3.bedGraph"

# %% [markdown]
# **The file** is a bedGraph, plain or gzipped, of raw read counts in bins of one width, on one
# chromosome or many. Normalised values and base-by-base coverage will not do.

# %%
import matplotlib.pyplot as plt
import numpy as np

from mixlab import counts, io, theme

theme.use()

runs = io.read_bedgraph(PATH).sort_values(["chrom", "start"], ignore_index=True)
known = runs["value"].dropna()
if not (known > 0).any():
    raise ValueError("The file holds no reads. Check that it was saved whole.")
if (known < 0).any() or (known % 1 != 0).any():
    raise ValueError("The values are not raw counts. Export them without normalising or scaling.")
if (runs["start"] < runs.groupby("chrom")["end"].shift()).any():
    raise ValueError("Some lines overlap. Count the reads in bins that do not, for one sample.")
if len(known) > 100 and (factor := np.gcd.reduce(known.astype(int))) > 1:
    raise ValueError(f"All values are multiples of {factor}, so they were scaled. Divide by that.")

# %% [markdown]
# ## From lines to bins
#
# A line of a bedGraph is not a bin. Neighbours with equal counts are often merged into one line,
# and empty bins are often left out, so a model fitted to the lines would be wrong. We recover the
# width as the largest step that fits all the boundaries, split the merged lines, and put the zeros
# back between each chromosome's first read and its last. Bins marked as missing stay out.
#
# Check that the width printed here is the one that you used.

# %%
by_chrom = runs.groupby("chrom")
origin = by_chrom["start"].transform("min")
is_last = runs["end"] == by_chrom["end"].transform("max")  # a chromosome may end inside a bin
width = int(np.gcd.reduce(np.append(runs["start"] - origin, (runs["end"] - origin)[~is_last])))
if width < 10:
    raise ValueError(
        "The lines do not lie on a grid of equal bins of 10 bases or more. This may be coverage "
        "base by base, or a list of peaks. Count the reads in bins of, say, 200 bases."
    )

runs["bins"] = np.ceil((runs["end"] - runs["start"]) / width).astype(int)
filled = runs[runs["value"] > 0]
bins = filled.loc[filled.index.repeat(filled["bins"]), ["chrom", "start", "end", "value"]]
bins["start"] += width * bins.groupby(level=0).cumcount().to_numpy()
bins["end"] = np.minimum(bins["start"] + width, bins["end"])
bins = bins.reset_index(drop=True)

first, last = filled.groupby("chrom")["start"].min(), filled.groupby("chrom")["end"].max()
inside = runs["start"].between(runs["chrom"].map(first), runs["chrom"].map(last), inclusive="left")
missing = runs.loc[inside & runs["value"].isna(), "bins"].sum()
empty = int(np.ceil((last - first) / width).sum()) - len(bins) - missing
reads = np.append(bins["value"], np.zeros(empty))
print(f"{len(reads):,} bins of {width:,} bases on {len(first):,} chromosome(s)")
print(f"{empty / len(reads):.1%} are empty; {missing:,} more are missing")

# %% [markdown]
# ## Which model describes the counts?
#
# The best of six models comes first, and `delta_bic` says how far the others are behind; a
# difference under about 6 decides little. `mu` is the mean of the count part. A small `size` means
# much more spread than a Poisson has, and an infinite one no more. `zero_weight` is the share of
# bins that can only be empty (`zip`, `zinb`), or of all empty bins (the hurdles). A hurdle model
# whose `mu` and `size` both read 0 has reached its longest possible tail, often because of peaks.

# %%
models = counts.compare_count_models(reads)
models[["delta_bic", "mu", "size", "zero_weight"]].round(3).round({"delta_bic": 1})

# %% [markdown]
# ## Which bins are enriched?
#
# Those models describe all the bins, peaks included. To find the peaks, we fit a background to the
# low counts alone and call the bins that it cannot explain, at a false discovery rate of 5%. Long
# stretches in which most bins are high get a higher background, and stay out of the figure below.
# Enriched bins that touch are joined into regions. Here are up to ten, the highest first.

# %%
calls = counts.call_enriched(bins["value"], fdr=0.05)
called = bins[calls.enriched].astype({"value": int})
begins_region = called["start"] != called.groupby("chrom")["end"].shift()
regions = called.groupby(begins_region.cumsum().to_numpy()).agg(
    chrom=("chrom", "first"),
    start=("start", "min"),
    end=("end", "max"),
    bins=("value", "size"),
    max_count=("value", "max"),
)
print(f"{len(called):,} enriched bin(s) in {len(regions):,} region(s)")
regions.sort_values("max_count", ascending=False, kind="stable").head(10)

# %% [markdown]
# In the upper panel, the bars hang from the best model's curve. They end at 0 where it fits, and
# below 0 where the data have more such bins than it expects. Even the best of six can fit badly,
# above all when there are peaks. In the lower panel, the background should follow the low counts,
# and any signal is the excess to their right.

# %%
# alt: Above, a hanging rootogram of the best count model. Below, the number of bins with each count
# alt: on a logarithmic axis, with the fitted background and the threshold for enrichment, if any.
fig, (top, bottom) = plt.subplots(2, 1, figsize=(7, 6.4))
counts.fit_counts(reads, models.index[0]).plot(top)
calls.plot(bottom)
top.set(xlabel=f"reads in a bin of {width:,} bases")
bottom.set(xlabel=f"reads in a bin of {width:,} bases")
plt.show()

# %% [markdown]
# ## Save the result
#
# Nothing has been written to disk. Copy these lines into a new cell to save the models, and all
# the regions as a track for a genome browser.
#
# ```python
# models.to_csv("count_models.csv")
# io.write_bed(regions, "enriched.bed")
# ```
#
# ## When not to trust it
#
# - __Short stretches are amplified, as in some cancer cell lines.__ A raised stretch of more than
#   about 100 bins with reads gets a background of its own, but a shorter one looks like a peak. If
#   you have a control, give its counts in the same bins to `call_enriched` as `control=`.
# - __The mark covers broad domains.__ Without a control they are taken for raised background, and
#   missed. Even with one, most bins with reads must be background.
# - __You count regions.__ The 5% is a share of bins. False bins tend to stand alone, so their share
#   of the regions is higher.
# - __The file covers only chosen stretches of a chromosome.__ The gaps between them are taken for
#   empty bins. That spoils the table of models, though not the calls.
#
# [Lesson 6](../lectures/06_gamma_poisson.ipynb) explains the negative binomial, and
# [lesson 7](../lectures/07_zero_inflation.ipynb) the zeros and the calls.
