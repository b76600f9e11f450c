# %% [markdown]
# # Recipe: clusters in a localisation table
#
# Change the path, then run all cells. A relative path starts from this notebook's folder.

# %%
PATH = "samples/clathrin.csv"

# %% [markdown]
# **The file** is a CSV exported by ThunderSTORM, or any table with columns `x` and `y`. It should
# hold one cell, or better a region inside one, with at least 30 points. Correct for drift and merge
# repeated flashes of one molecule before you export it. Rows without a position are left out, and
# `z` is ignored.

# %%
import matplotlib.pyplot as plt
import numpy as np

from mixlab import io, spatial, theme

theme.use()

table = io.read_localisations(PATH)
unit = table.attrs["units"].get("x", "unit of the file")
points = table[["x", "y"]].dropna()
across, up = points.max() - points.min()
print(f"{len(points):,} points; {len(table) - len(points):,} row(s) without a position")
print(f"They span {across:,.5g} by {up:,.5g} ({unit})")

# %% [markdown]
# ## Are there clusters, and what are they like?
#
# A test first compares the points with uniform ones in the same outline. If they pass for uniform,
# the verdict is `unclustered`, and no clusters are reported. Otherwise GAMMICS makes a first guess,
# which a model of round clusters on a background then refines. The verdict `no background` means
# that nearly all the points are in clusters. Time grows with the number of points, so try a small
# region first.
#
# `proportion` is the share of the points that lie in clusters, `mean_size` the number of points in
# a cluster, and `mean_radius` its radius, in the unit printed above. `low` and `high` allow for
# the points whose place is in doubt. Read them as a rough range, not as a 95% interval. They take
# for granted that the clusters are round spots.

# %%
fit = spatial.refine_clusters(points, rng=0)
print(f"Verdict: {fit.verdict}; {fit.n_clusters:,} cluster(s)")
fit.summary().map(lambda value: np.format_float_positional(value, 3, fractional=False, trim="-"))

# %% [markdown]
# Each cluster has a centre, a size and a radius. Here are up to ten, the largest first.

# %%
clusters = spatial.cluster_table(points, fit.labels)
clusters.sort_values("size", ascending=False, kind="stable").head(10).round(2)

# %% [markdown]
# Compare the rings with what you see. Each should hold one dense spot. If rings cut spots into
# pieces, or take in several, the sizes and radii above describe something else than you mean.

# %%
# alt: A map of the localisations. Points in clusters are orange, with a ring round each cluster,
# alt: and the others are blue.
fig, ax = plt.subplots(figsize=(6.4, 6))
fit.plot(ax).set(xlabel=f"x ({unit})", ylabel=f"y ({unit})")
plt.show()

# %% [markdown]
# ## Save the result
#
# Nothing has been written to disk. Copy these lines into a new cell to save the clusters, and your
# table with each point's cluster (-1 for none).
#
# ```python
# clusters.to_csv("clusters.csv")
# table.assign(cluster=fit.labels).to_csv("points_with_clusters.csv", index=False)
# ```
#
# ## When not to trust it
#
# - __Flashes were not merged.__ One molecule that blinks ten times is a perfect cluster of ten.
#   Suspect this if the radius is close to the precision of a localisation.
# - __The density is uneven for another reason.__ A cell's edge, a hole or a gradient counts as
#   clustering. Crop to an even region, or give its outline to `refine_clusters` as `window=`.
# - __The structures are not round spots.__ Fibres and rings are cut into pieces, and clusters at
#   different depths can fall on top of one another.
# - __Spots fade outwards.__ Their fringes may count as background, as in the example, so another
#   method can give a higher proportion.
# - __Clusters hold hundreds of points.__ The sampler then moves slowly. Look at
#   `fit.diagnostics()`, and see whether another `rng` gives the same answer.
# - __You compare conditions.__ One image is one observation. Run several cells of each kind.
#
# [Lesson 12](../lectures/12_point_patterns.ipynb) explains how to tell clusters from chance, and
# [lesson 13](../lectures/13_gammics.ipynb) how they are measured.
