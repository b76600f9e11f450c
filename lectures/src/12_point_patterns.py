# %% [markdown]
# # 12. Point patterns: do proteins huddle?
#
# A microscope gives you the positions of a thousand protein molecules on a patch of a cell's
# membrane. Some lie close together. But some raindrops on a pavement lie close together too.
# **Are these proteins clustered, and if so, how large are the clusters?**
#
# The first half of that question has a clean answer, which we build in this lesson. For the second
# half we try the two usual tools, and find out what each of them gets wrong.
#
# **You will learn to**
#
# - measure clustering at every scale with the K, L and H functions, and correct them for edges;
# - test for clustering by simulation;
# - simulate clusters within clusters, with the double Matérn process;
# - run DBSCAN, and say how much its answer depends on you.
#
# **Before you start:** lesson 6, for the Poisson distribution; lesson 7, for p-values; lesson 9,
# for single linkage.
#
# **Time:** about 70 minutes, and 80 for the exercises. The core path, which skips the section
# marked *optional*, takes 65.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist

from mixlab import datasets, spatial, theme
from mixlab.spatial.plots import plot_points
from mixlab.workbook import explore

theme.use()
NM = {"xlabel": "x (nm)", "ylabel": "y (nm)"}

# %% [markdown]
# ## A switch on the membrane
#
# **Ras** is a small protein, anchored to the inner face of the cell membrane, that works as a
# switch. When it is on, it passes a signal to grow to partner proteins such as Raf. Cancer cells
# can have too much of it. Part of a cell's Ras gathers in **nanoclusters**, groups of a few
# molecules within some tens of nanometres (nm), which are thought to shape the signal. So
# biophysicists want three numbers: the __proportion__ of molecules that are in clusters, the mean
# __size__ of a cluster in molecules, and its mean __radius__. A molecule that is in no cluster is a
# **singleton**.
#
# An ordinary light microscope blurs anything smaller than about 200 nm. **Localisation
# microscopy** gets round that by tagging the molecules with a dye and lighting only a few at a
# time, so that the centre of each blurred spot can be located on its own. The result is a list of
# coordinates, a **point pattern**, seen within a region that we call the **window**.
#
# This lesson and the next return to Schäfer's thesis, which studied such images of Ras in
# fixed (chemically immobilised) cells. We have none of its images.
# Our "Ras" is therefore simulated, and our real data show another protein. K, L, H, the Monte Carlo
# test and DBSCAN are standard tools, which the thesis uses or recommends. The double Matérn process
# is Schäfer's design, with details that we have reconstructed. The experiments, and every number in
# them, are ours.
#
# > **Predict.** Of three patterns of dots, two are pure chance, and in one about a fifth of the
# > dots are in small clusters. Can you pick it out by eye?

# %%
# alt: Three square windows of about 280 dots each. All three show clumps and gaps. The middle one
# alt: has a few more tight groups, which are easy to overlook.
SIDE = 1500
WINDOW = (0, SIDE, 0, SIDE)
faint = spatial.double_matern(WINDOW, proportion=0.2, mean_size=4, radius=30, rng=2).points
rng = np.random.default_rng(12)
noise, more_noise = rng.uniform(0, SIDE, (2, len(faint), 2))

fig, axes = plt.subplots(1, 3, figsize=(8.4, 3.1), sharey=True)
for ax, name, points in zip(axes, "ABC", [noise, faint, more_noise]):
    plot_points(points, ax=ax).set(title=name, **NM)
    ax.label_outer()
plt.show()

# %% [markdown]
# It is B. In A and C, each point was dropped uniformly, with no regard to the others. That is
# **complete spatial randomness**, or a **Poisson process**: the number of points in a region of
# area $a$ is Poisson with mean $\lambda a$, where the **intensity of a point pattern**, $\lambda$,
# is the number of points per unit area. Chance makes clumps and gaps in plenty, so we need to know
# how many to expect.
#
# ## Counting neighbours
#
# Stand on a point, draw a circle of radius $t$, and count the other points inside. Average over
# all points, and divide by the intensity so that dense and sparse patterns can be compared. This
# is **Ripley's K function**. For $n$ points in a window of area $A$, with $d_{ij}$ the distance
# from point $i$ to point $j$,
#
# $$K(t) = \frac{A}{n(n-1)} \sum_{i \ne j} \mathbf{1}[d_{ij} \le t],$$
#
# where $\mathbf{1}[\ldots]$ is 1 if the statement holds and 0 if not. Random points put
# $\lambda \pi t^2$ neighbours in the circle, so their $K(t)$ is the circle's area, $\pi t^2$.
#
# A departure from a parabola is hard to see, so we straighten it, and then subtract the line:
#
# $$L(t) = \sqrt{K(t) / \pi}, \qquad H(t) = L(t) - t.$$
#
# $L(t)$ is the radius that a circle would need in order to catch as many neighbours among random
# points. $H$ is near 0 for random points, positive where there are too many neighbours and negative
# where there are too few. `pdist` lists the distance of each pair once, so we double its count.


# %%
def plain_k(points, distances):
    n, gaps = len(points), pdist(points)
    pairs = np.array([2 * np.sum(gaps <= t) for t in distances])
    return SIDE**2 * pairs / (n * (n - 1))


def to_h(k, distances):
    return np.sqrt(k / np.pi) - distances


t = np.array([50, 150, 350])
print("H of pattern A at 50, 150 and 350 nm:", to_h(plain_k(noise, t), t).round(1))

# %% [markdown]
# Pattern A is random, and yet its $H$ sinks far below 0. Do its points repel each other from
# 350 nm away?
#
# ## The edge hides neighbours
#
# They do not. A circle near the edge of the window reaches outside, where we never looked, and
# the larger the circle, the more of it is lost. This is the **edge effect**.
#
# We can work out how much goes missing. Take a pair that is $\Delta x$ apart across and
# $\Delta y$ up, and slide it around a window of width $w$ and height $h$. Of all the places where
# its first point is inside, the second is inside too in the share
#
# $$\left(1 - \frac{|\Delta x|}{w}\right)\left(1 - \frac{|\Delta y|}{h}\right).$$
#
# If only half of such pairs can be seen, each one that we do see should count twice. Weighting
# every pair by one over its share is the **translation correction**. Given only the x column,
# `points[:, :1]`, `pdist` returns each pair's $|\Delta x|$. We try both versions on 20 random
# patterns.


# %%
# alt: H against distance for 20 random patterns. Without correction the curves fall to about
# alt: minus 30 nm at a distance of 350 nm. With the translation correction they stay around 0.
def corrected_k(points, distances):
    n, gaps = len(points), pdist(points)
    share = (1 - pdist(points[:, :1]) / SIDE) * (1 - pdist(points[:, 1:]) / SIDE)
    pairs = np.array([2 * np.sum(1 / share[gaps <= t]) for t in distances])
    return SIDE**2 * pairs / (n * (n - 1))


t = np.arange(10, 351, 5)
fig, ax = plt.subplots()
for points in rng.uniform(0, SIDE, (20, len(faint), 2)):
    (plain,) = ax.plot(t, to_h(plain_k(points, t), t), color=theme.PINK, linewidth=0.8)
    (mended,) = ax.plot(t, to_h(corrected_k(points, t), t), color=theme.GREEN, linewidth=0.8)
ax.axhline(0, color=theme.GUIDE, linestyle=":")
ax.legend([mended, plain], ["translation correction", "no correction"], loc="lower left")
ax.set(xlabel="distance t (nm)", ylabel="H(t) (nm)")
plt.show()

# %% [markdown]
# The corrected curves scatter around 0, as they should. `spatial.ripley` computes the same sum,
# for polygons as well as rectangles. Asked for simulations, it also computes the curves of that
# many random patterns in the same window. Their range is called an **envelope**. Here is
# pattern B.

# %%
# alt: K, L and H of pattern B, each over a grey envelope. In K the excess is barely visible. In H
# alt: the curve rises well above the envelope, with a peak near 40 nm, and then falls back.
near = t[t <= 200]
curves = spatial.ripley(faint, near, window=WINDOW, simulations=99, rng=0)
print("Our K equals the library's:", np.allclose(corrected_k(faint, near), curves.k))

fig, axes = plt.subplots(1, 3, figsize=(8.4, 3.1))
for ax, name, unit in zip(axes, "KLH", ["nm²", "nm", "nm"]):
    curves.plot(ax, function=name).set(xlabel="distance t (nm)", ylabel=f"{name}(t) ({unit})")
    ax.get_legend().remove()
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# The three panels hold the same information, but only $H$ shows it well: B has more close
# neighbours than any of the 99 random patterns.
#
# ## A test by simulation
#
# At one distance, chosen in advance, a random pattern beats 99 others 1 time in 100. But we looked
# along the whole curve.
#
# > **Predict.** We draw the H curves of 100 random patterns. How many of them are the highest of
# > all at __some__ distance: about 1, 5 or 15?

# %%
randoms = spatial.ripley(noise, near, window=WINDOW, simulations=100, rng=1).simulated_h
print(len(set(randoms.argmax(axis=0))), "different curves are on top somewhere")

# %% [markdown]
# Each of those 15 would poke out of the envelope of the other 99, and be reported as clustered: a
# false alarm 15 times in 100, where we expected 1. An envelope is a good picture and a bad test.
#
# The repair is to reduce each curve to a single number first, such as its highest value. If the
# data are random too, their number is as likely to take any one of the 100 ranks as any other. So
#
# $$p = \frac{1 + \text{number of simulated values at least as large as the observed one}}{1 + 99}$$
#
# is a valid p-value, with no formula for a distribution anywhere. This is a **Monte Carlo test**.

# %%
for name, points in [("A", noise), ("B", faint), ("C", more_noise)]:
    observed = to_h(corrected_k(points, near), near).max()
    p = (1 + np.sum(curves.simulated_h.max(axis=1) >= observed)) / 100
    print(f"{name}: highest H {observed:4.1f} nm, p = {p:.2f}")

# %% [markdown]
# Only B is beyond chance, and 0.01 is the smallest p-value that 99 simulations can give.
# `spatial.clustering_test` does the same at short distances, up to the typical spacing of the
# points. It subtracts the mean of the simulated $L$ curves in place of $t$, and calls a pattern
# clustered only at $p = 0.01$.

# %%
# alt: A grey histogram of the test statistic in 99 random patterns, all below 8 nm. A vertical
# alt: line for pattern B stands far to the right of it.
test = spatial.clustering_test(faint, window=WINDOW, rng=0)
test.plot().set(xlabel="largest excess of L over its mean in random patterns (nm)")
plt.show()

# %% [markdown]
# ## Clusters within clusters
#
# Knowing *that* there are clusters, we want the three numbers. To judge a method for finding them,
# we need patterns in which we know them.
#
# The classic recipe scatters invisible centres at random and puts a few points around each. It is
# called a Neyman–Scott process, or a **Matérn cluster process** when the points are uniform in a
# disc. It is too tidy for Ras in two ways. Every point is in a cluster. And a real membrane has
# crowded districts, **metaclusters**, that hold both clusters and singletons. Schäfer's **double
# Matérn process** has both, and unlike earlier models of that kind it lets clusters occur outside
# the districts too:
#
# 1. Scatter large discs, the metaclusters.
# 2. Scatter singletons and cluster centres. A share of each goes into the metaclusters, and the
#    rest anywhere.
# 3. Fill a small disc around each centre with points.
#
# The design is Schäfer's. The details are our reconstruction: a cluster has at least three points,
# there are 125 points per µm², and a metacluster has a radius of 250 nm.


# %% tags=["widget"]
# alt: A simulated pattern with blue singletons and ringed orange clusters, crowded into a few
# alt: districts. Beside it, H rises steeply to a small peak at 34 nm, and stays almost as high.
def show_process(proportion=0.4, radius=20, meta_share=0.6):
    """A double Matérn pattern and its H function. The dashed line is the true radius."""
    pattern = spatial.double_matern(
        proportion=proportion, radius=radius, meta_share=meta_share, rng=3
    )
    curves = spatial.ripley(pattern.points, np.arange(2, 501, 2), window=(0, 3000, 0, 3000))
    fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.9), layout="none")
    fig.subplots_adjust(0.08, 0.13, 0.98, 0.9, wspace=0.25)  # fixed margins redraw faster
    pattern.plot(left).set(**NM)
    right.plot(curves.distances, curves.h, color=theme.SIGNAL)
    right.axvline(radius, color=theme.GUIDE, linestyle="--")
    right.set(xlabel="distance t (nm)", ylabel="H(t) (nm)")
    right.set_title(f"H is highest at {curves.distances[curves.h.argmax()]:.0f} nm")


explore(show_process, proportion=(0.1, 0.9, 0.1), radius=(10, 60, 5), meta_share=(0, 0.9, 0.1))

# %% [markdown]
# ## Is the peak of H the radius?
#
# $H$ rises while the growing circle takes in more of a point's own cluster, and falls once only
# strangers are left to add. Biophysicists therefore often report the distance at which it peaks
# as the cluster radius. Above, that gives 34 nm for a true 20, and the metaclusters raise a second
# hump that almost wins. Let us try ten patterns for each of four true radii.

# %%
# alt: The peak of H against the true radius. Without metaclusters the dots lie at about 1.6 times
# alt: the radius. With metaclusters most of them jump to between 150 and 400 nm.
radii = np.repeat([10, 20, 30, 40], 10)
fig, ax = plt.subplots()
for share, colour, shift in [(0, theme.GREEN, -0.6), (0.6, theme.PINK, 0.6)]:
    patterns = [spatial.double_matern(radius=r, meta_share=share, rng=rng) for r in radii]
    peaks = [spatial.ripley(p.points, np.arange(2, 501, 2)).radius for p in patterns]
    ax.scatter(radii + shift, peaks, s=16, color=colour, label=f"{share:.0%} in metaclusters")
    print(f"{share:.0%} in metaclusters: median peak / radius {np.nanmedian(peaks / radii):.1f}")
ax.plot([8, 42], [8, 42], ":", color=theme.GUIDE, label="peak = radius")
ax.set(xlabel="true radius (nm)", ylabel="peak of H (nm)", yscale="log", xticks=[10, 20, 30, 40])
ax.set_yticks([10, 30, 100, 300], labels=[10, 30, 100, 300])
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# Even in the tidy case the peak is at 1.6 times the radius: two points of one disc can be a whole
# diameter apart. With metaclusters it often measures those instead. Schäfer also found it
# inaccurate, and suggests metaclusters among other possible causes: the cell drifts during the
# measurement, the positions are noisy, and the peak can be so flat that a smaller distance is
# almost as high. Nor does $H$ say which points are clustered. For that we need a clustering method
# that is allowed to leave points out.
#
# ## DBSCAN
#
# **DBSCAN** (density-based spatial clustering of applications with noise) is single linkage with
# an entrance test. You choose a distance `eps` and a count `min_points`, which we set to 3.
#
# 1. A **core point** has at least `min_points` points within `eps`, counting itself.
# 2. Core points within `eps` of each other are linked, and each linked group is a cluster.
# 3. Any other point within `eps` of a core point is a **border point**, and joins the cluster of
#    the nearest one. The rest are singletons, with the label −1.
#
# `cdist` gives the table of all distances, and `connected_components` numbers the groups that a
# table of links joins up.


# %%
def plain_dbscan(points, eps, min_points=3):
    gaps = cdist(points, points)
    core = np.sum(gaps <= eps, axis=1) >= min_points
    _, groups = connected_components(gaps[core][:, core] <= eps)
    to_core = gaps[:, core]
    return np.where(to_core.min(axis=1) <= eps, groups[to_core.argmin(axis=1)], -1)


ras = spatial.double_matern(proportion=0.4, mean_size=10, radius=20, meta_share=0.6, rng=3)
ours = plain_dbscan(ras.points, 18)
print(f"{ours.max() + 1} clusters and {np.sum(ours == -1)} singletons")

# %% [markdown]
# Does `spatial.dbscan` agree? Cluster numbers are only names, and two correct programs may hand
# them out in different orders. So we ask of every pair of points whether they share a cluster.


# %%
def together(labels):
    return (labels[:, None] == labels) & (labels >= 0)


fit = spatial.dbscan(ras.points, 18)
print("Our clusters equal the library's:", np.array_equal(together(ours), together(fit.labels)))
ras.summary().join(fit.summary()).round(2)

# %% [markdown]
# With `eps` at 18 nm, all three numbers are close to the truth. (The library gets a cluster's
# radius from the mean distance between its points, which lesson 13 explains.) But we chose 18
# knowing the answer.
#
# > **Predict.** DBSCAN does well on clusters of radius 20 nm with `eps` at 18 nm. A colleague
# > prefers 40 nm, their diameter. Which estimate suffers most: proportion, size or radius?


# %% tags=["widget"]
# alt: Part of the pattern as DBSCAN sees it with eps 40 nm. Beside the small true clusters, large
# alt: rings enclose chance groups of singletons and clusters that have been chained together.
def show_dbscan(eps=40):
    """DBSCAN's clusters in one part of the pattern, and its estimates for the whole."""
    fit = spatial.dbscan(ras.points, eps)
    ax = fit.plot()
    ax.set(xlim=(0, 1500), ylim=(0, 1500), **NM)
    ax.set_title(
        f"proportion {fit.proportion:.2f}, size {fit.mean_size:.1f}, "
        f"radius {fit.mean_radius:.0f} nm"
    )


explore(show_dbscan, eps=(6, 70, 2))

# %% [markdown]
# Here is the error of each estimate, for every `eps` from 6 to 60 nm.

# %%
# alt: Relative errors of DBSCAN's proportion, size and radius against eps. All three are near 0
# alt: only near 20 nm. At 10 nm all are negative. Above 20, proportion and radius climb.
choices = np.arange(6, 61)
errors = pd.DataFrame(
    [spatial.percent_errors(spatial.dbscan(ras.points, eps), ras) for eps in choices], choices
).drop(columns="misclassified")
good = choices[(errors.abs() < 10).all(axis=1)]
print(f"All three are within 10% for eps from {good.min()} to {good.max()} nm")

fig, ax = plt.subplots()
for name, colour, dashes in zip(errors, [theme.MODEL, theme.GREEN, theme.PINK], ["-", "--", "-."]):
    ax.plot(errors[name], dashes, color=colour, label=name.replace("_", " "))
ax.axhline(0, color=theme.GUIDE, linestyle=":")
ax.set(xlabel="eps (nm)", ylabel="error (%)")
ax.legend()
plt.show()

# %% [markdown]
# Too short, and clusters crumble. Too long, and chance triples of singletons count as clusters,
# while true clusters are chained together. The radius suffers most. The good range is narrow, and
# where it lies depends on the size and radius of the clusters, which are the things we set out to
# learn.
#
# ## A real membrane
#
# **Clathrin** is a protein that assembles into small cages on the membrane, with which the cell
# swallows material from outside. These are real localisations of it. The file states no unit, and
# nanometres are our best guess. The sample seems to have been physically expanded before imaging,
# so lengths here are not lengths in a living cell.

# %%
# alt: On the left, 23,517 clathrin localisations form dense blobs in a roughly round patch. On the
# alt: right, H climbs to a broad peak at t = 70 nm, while the envelope is a thin line at 0.
clathrin = datasets.load("clathrin_localisations")
real = spatial.ripley(
    clathrin.sample(4000, random_state=0), np.arange(5, 301, 5), simulations=9, rng=0
)
print(f"{len(clathrin):,} localisations; H peaks at {real.radius:.0f} nm")

fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.9))
plot_points(clathrin, ax=left).set(**NM)
real.plot(right).set(xlabel="distance t (nm)", ylabel="H(t) (nm)")
plt.show()

# %% [markdown]
# We used a random 4,000 of the points, to save time. That is allowed, because dropping points at
# random lowers the count of neighbours and the intensity by the same factor. We gave no window, so
# the library took the **convex hull**, the shape of a rubber band stretched round the points.
#
# The points are far from uniform. How many clusters are there?

# %%
fits = {eps: spatial.dbscan(clathrin, eps) for eps in (5, 10, 20, 40)}
table = pd.DataFrame({eps: fit.summary()["estimate"] for eps, fit in fits.items()}).T
table.assign(clusters=[fit.n_clusters for fit in fits.values()]).rename_axis("eps").round(2)

# %% [markdown]
# Anything from 124 to 1,155, and between 55% and 98% of the points are clustered. Each row is a
# correct run of DBSCAN, and this time there is no truth to choose by.
#
# Your own localisations need only a table with columns `x` and `y`. Read it with `pd.read_csv`,
# and give the outline of the cell as `window`, one corner in each row.
#
# ## Clustering that is not there *(optional)*
#
# A small p-value says that the points are not uniform in the window. It does not say why. Here
# are two ways to get one from molecules that ignore each other completely. In the first, the cell
# is round and we declare a square window. In the second, each dye molecule **blinks**: it lights
# up three times on average, and each time is located with an error of about 10 nm.

# %%
# alt: Two H curves from molecules placed at random. That of a round cell in a square window rises
# alt: steadily with distance. That of blinking molecules has a sharp peak near 30 nm.
molecules = rng.uniform(0, SIDE, (1000, 2))
flashes = np.repeat(molecules[:300], rng.geometric(1 / 3, 300), axis=0)
artefacts = {
    "round cell, square window": molecules[np.hypot(*(molecules - SIDE / 2).T) < SIDE / 2],
    "blinking": rng.normal(flashes, 10) % SIDE,  # a flash that leaves re-enters opposite
}
fig, ax = plt.subplots()
for (name, points), colour in zip(artefacts.items(), [theme.GREEN, theme.PINK]):
    curves = spatial.ripley(points, near, window=WINDOW, simulations=99, rng=0)
    p = (1 + np.sum(curves.simulated_h.max(axis=1) >= curves.h.max())) / 100
    ax.plot(near, curves.h, color=colour, label=f"{name} (p = {p:.2f})")
ax.axhline(0, color=theme.GUIDE, linestyle=":")
ax.set(xlabel="distance t (nm)", ylabel="H(t) (nm)")
ax.legend()
plt.show()

# %% [markdown]
# The first is cured by drawing the window properly. The second is worse, because its curve looks
# just like that of real nanoclusters, and no method that sees only positions can tell the two
# apart. Repeated flashes have to be merged beforehand, using their times, or measured in a control
# sample. Our clathrin table has one row for each flash, so its "sizes" count flashes, not
# molecules.
#
# ## Key points
#
# - Random points form clumps. $K$, $L$ and $H$ compare the number of neighbours with what chance
#   gives, at every distance.
# - The window is part of the data. Its edge hides neighbours, and empty space in it looks like
#   clustering.
# - Leaving an envelope is not a test. Reduce each curve to one number, and rank it among the
#   simulations.
# - The peak of $H$ overstates the cluster radius, and may measure metaclusters instead.
# - DBSCAN is accurate with the right `eps`, but cannot tell you what that is.
#
# **Next:** the [exercises](../exercises/12_point_patterns.ipynb). Then lesson 13 treats clustered
# points and singletons as two hidden groups, and lets a mixture model choose `eps`.
#
# ## Further reading
#
# - Kiskowski and others (2009),
#   [On the use of Ripley's K-function and its derivatives to analyze domain size](https://pmc.ncbi.nlm.nih.gov/articles/PMC2726315):
#   what the peak of $H$ measures, and how singletons disturb it.
# - Gurry, Kahramanoğulları and Endres (2009),
#   [Biophysical mechanism for Ras-nanocluster formation and signaling in plasma membrane](https://pmc.ncbi.nlm.nih.gov/articles/PMC2704371):
#   how the clusters might form, and what they might be for.
# - The R package spatstat, whose
#   [`envelope`](https://www.rdocumentation.org/packages/spatstat/versions/1.47-0/topics/envelope)
#   also makes envelopes that hold for a whole curve at once.
