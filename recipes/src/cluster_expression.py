# %% [markdown]
# # Recipe: clustering the samples of an expression table
#
# Change the path, then run all cells. A relative path starts from this notebook's folder.

# %%
PATH = "samples/pasilla.tsv"

# %% [markdown]
# **The file** is a CSV, TSV or xlsx table with names in its first row and first column, or the
# count table of featureCounts. It holds counts, intensities or their logarithms, for at least 4
# samples and 20 genes. The longer side is taken to be the genes, unless you set `GENES_IN`. Columns
# of text, of gene positions or lengths, and of results such as `padj` are left out. Any other
# numbers are taken for expression.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from mixlab import clustering, io, theme
from mixlab.distances import distance_matrix

theme.use()

GENES_IN = None  # or "rows", or "columns"
LOGGED = None  # or True, or False

positions = ["chr", "start", "end", "strand"]
as_text = [spell(name) for name in positions for spell in (str.lower, str.title, str.upper)]
table = io.read_table(PATH, ids=False, text=as_text)
if {"geneid", "length"} <= set(table.columns.str.lower()):
    expression = io.read_feature_counts(PATH)
else:
    names = table.pop(table.columns[0])
    if names.dtype.kind == "f" or (names.dtype.kind == "i" and not names.is_unique):
        raise ValueError(f"The first column, {names.name!r}, must name the rows. Add the names.")
    numbers = table.select_dtypes("number").set_axis(names.astype(str).to_numpy())
    notes = (
        r".*(length|position)|width|(gene|transcript).?(start|end|length|% gc).*|entrez.*"
        r"|description|basemean|aveexpr|logcpm|log2?f(old)?c(hange)?|lfcse|stat|fdr|padj"
        r"|(adj.)?[pq].?val(ue)?"
    )
    numbers = numbers.loc[:, ~numbers.columns.str.fullmatch(notes, case=False)]
    numbers = numbers[~numbers.index.str.startswith("__")]  # htseq-count's unassigned reads
    genes_in = GENES_IN or ("rows" if len(numbers) >= numbers.shape[1] else "columns")
    expression = {"rows": numbers.T, "columns": numbers}[genes_in]

samples = list(expression.index)
listed = samples if len(samples) <= 12 else [*samples[:6], "...", *samples[-6:]]
print(f"{len(samples):,} samples: {', '.join(listed)}")
print(f"{expression.shape[1]:,} genes, beginning {list(expression.columns[:4])}")
if len(expression) < 4 or expression.shape[1] < 20:
    raise ValueError("This recipe needs numbers for at least 4 samples and 20 genes.")

# %% [markdown]
# Check that the samples above are samples.
#
# ## Put the samples on one scale
#
# Unless you set `LOGGED`, a table is taken to be unlogged if it has values above 100; or none
# negative, and some above both 30 and three times the median. Its negative values are then raised
# to 0, its samples are scaled to the same total, the fainter half of its genes is dropped as noisy,
# and we take log2(value + 1).
#
# In any table, we then subtract each gene's mean and each sample's median, and keep up to 500 genes
# that vary most. A gene with gaps in over a fifth of the samples is dropped, and other gaps get the
# gene's mean.

# %%
values = expression.replace([np.inf, -np.inf], np.nan)  # the logarithm of 0 is a gap too
blank = (values.isna().mean(axis=1) > 0.5) | (values.nunique(axis=1) < 2)
if blank.any():
    raise ValueError(f"Samples {list(values.index[blank])} are constant or mostly gaps. Drop them.")
values = values.loc[:, values.isna().mean() <= 0.2]

lowest, middle, highest = np.nanquantile(values, [0, 0.5, 1]) if values.size else (0, 0, 0)
looks_unlogged = highest > 100 or (lowest >= 0 and highest > max(30, 3 * middle))
unlogged = looks_unlogged if LOGGED is None else not LOGGED
if unlogged:
    values = values.clip(lower=0)
    # Each total is compared with the mean total of the same genes, so gaps do not lower it.
    depth = values.sum(axis=1) / (values.notna().to_numpy() @ values.mean().to_numpy())
    values = values.div(depth, axis=0)
    values = np.log2(values.loc[:, values.mean() >= values.mean().median()] + 1)

values = values.loc[:, values.std() > 0]
if values.shape[1] < 10:
    raise ValueError("Fewer than 10 genes vary and have few gaps. Give a fuller table.")
centred = values - values.mean()
centred = centred.sub(centred.median(axis=1), axis=0)
centred = (centred - centred.mean()).fillna(0)
chosen = centred.iloc[:, np.argsort(-centred.var().to_numpy(), kind="stable")[:500]]
print(f"Taken as {'unlogged' if unlogged else 'already logged'}; {chosen.shape[1]} genes kept")

# %% [markdown]
# ## The clusters
#
# We build a tree by Ward's linkage and try cuts into two to eight clusters. A sample's *silhouette
# width* is near 1 if it is much closer to its own cluster than to the next, and near 0 or below if
# it lies between them.
#
# A tree can be cut even if it was grown from noise. So we also shuffle each gene among the samples,
# 99 times over, keeping noisy samples noisy. The cut whose mean width is furthest ahead of the
# best shuffle's wins. If none is ahead by more than 0.02, we report a single cluster.


# %%
def grow(table):
    distances = distance_matrix(table, "euclidean")
    tree = clustering.hierarchical(distances, linkage="ward")
    sizes = range(2, min(8, len(table) - 1) + 1)
    return tree, {k: clustering.silhouette(distances, tree.cut(k)) for k in sizes}


def mean_widths(cuts):
    return pd.Series({k: cut.mean for k, cut in cuts.items()})


tree, cuts = grow(chosen)
rng = np.random.default_rng(0)
noise = chosen.std(axis=1).to_numpy()[:, None]
shuffles = (noise * rng.permuted(chosen.to_numpy() / noise, axis=0) for _ in range(99))
by_chance = pd.DataFrame(mean_widths(grow(shuffle)[1]) for shuffle in shuffles).max()
widths = pd.DataFrame({"your table": mean_widths(cuts), "best shuffle": by_chance})
widths.rename_axis("clusters").round(2)

# %% [markdown]
# Here is each sample's cluster, with its width if there is more than one cluster.

# %%
lead = widths["your table"] - widths["best shuffle"]
clusters = pd.DataFrame({"cluster": 0}, index=chosen.index)
if lead.max() > 0.02:
    best = cuts[lead.idxmax()]
    clusters = pd.DataFrame({"cluster": best.labels, "width": best.widths})
print(f"{clusters['cluster'].nunique()} cluster(s)")
clusters.sort_values("cluster", kind="stable").round(2)

# %% [markdown]
# In the heat map, each row is a sample, with its cluster in brackets if there is room for names.
# Red is above a gene's mean and blue below. A convincing cluster is a band of rows that agree over
# many genes, and that hangs from a long branch of the tree on the left.

# %%
# alt: A heat map of the most variable genes, with samples in rows. Trees at the left and the top
# alt: put similar samples and similar genes side by side.
labels = [f"{name} [{cluster}]" for name, cluster in clusters["cluster"].items()]
shown = pd.DataFrame(chosen.to_numpy(), index=labels)
by_sample = clustering.hierarchical(distance_matrix(shown, "euclidean"), linkage="ward")
by_gene = clustering.hierarchical(distance_matrix(shown.T, "euclidean"), linkage="ward")
ax = clustering.plot_heatmap(shown, rows=by_sample, columns=by_gene, label="centred log expression")
ax.set(xticks=[], xlabel=f"{shown.shape[1]} genes")
plt.show()

# %% [markdown]
# ## Save the result
#
# Nothing has been written to disk. Copy these lines into a new cell to save the clusters, or a cut
# of your own choosing, here into three.
#
# ```python
# clusters.to_csv("clusters.csv")
# tree.cut(3).to_csv("three_clusters.csv")
# ```
#
# ## When not to trust it
#
# - __The clusters follow the batch, the date or the kind of library.__ Compare them with all that
#   you know about the samples. A cluster of one is often a failed sample: drop it and run again.
# - __The mean width is low, say under 0.25.__ Beating the shuffles shows only that genes vary
#   together, which they also do along a smooth gradient. Widths favour few clusters, too, so look
#   in the tree for groups within groups.
# - __The answer is one cluster.__ The shuffles set a high bar when some samples are much noisier
#   than others, and faint subtypes can fall short of it. Look at the heat map before you give up.
# - __Most genes move the same way, as in a small hand-picked panel.__ Subtracting each sample's
#   median removes that shift.
# - __You go on to test these genes between these clusters.__ The clusters were made to differ in
#   them, so the p-values will be far too small.
#
# [Lesson 8](../lectures/08_distances.ipynb) explains distances,
# [lesson 9](../lectures/09_hierarchical_clustering.ipynb) trees and heat maps, and
# [lesson 10](../lectures/10_kmeans.ipynb) the choice of a number of clusters.
