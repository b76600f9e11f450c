# %% [markdown]
# # 13. GAMMICS: nanoclusters from two gammas
#
# Does a tumour cell pack its Ras proteins more tightly than a healthy one? Lesson 12 left us unable
# to say: DBSCAN measures clusters well only if we already know roughly what they are like.
# **Can the points themselves tell us where a cluster ends?**
#
# Schäfer's doctoral thesis answers with GAMMICS, a Bayesian mixture that turns a picture into one
# column of numbers. We rebuild it, test its claims, and go a step further.
#
# **You will learn to**
#
# - derive the gamma distribution of squared neighbour distances, and fit a mixture of two;
# - turn the fit into a cutoff, and estimate the proportion, size and radius of clusters;
# - guard against patterns in which no point, or every point, is clustered;
# - judge a method, and its intervals, by a simulation study.
#
# **Before you start:** lesson 6, for the gamma distribution, lesson 11, for Gibbs sampling and the
# Dirichlet process, and lesson 12, for point patterns and DBSCAN.
#
# **Time:** about 90 minutes, and 80 for the exercises. The core path, which skips the section
# marked *optional*, takes 85.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from mixlab import datasets, spatial, theme
from mixlab.workbook import explore

theme.use()
NM = {"xlabel": "x (nm)", "ylabel": "y (nm)"}
DISTANCE = "distance to the second neighbour (nm)"

# %% [markdown]
# We have only the closing pages of the thesis, so here is whose idea is whose.
#
# - __Schäfer's:__ the mixture of two gammas, the cutoff at their crossing, finding clusters in
#   every draw, both formulas for the radius, the choice of rival methods, and the idea of testing
#   for clustering first.
# - __Reconstructed by us:__ the priors, the sampler, the linking rule, the rivals' details and the
#   settings of the simulations.
# - __Ours:__ splitting long groups, the case of no background, the intervals, the model over
#   partitions, the clathrin analysis and every computed result.
#
# ## One number for each point
#
# A clustered protein has close neighbours, and a singleton usually has none. So we measure, for
# each point, the distance $d$ to its **second nearest neighbour**. Why not the first? Two
# singletons often land close together by chance, but three seldom do, and three is our smallest
# cluster. A `KDTree` finds neighbours quickly; its nearest "neighbour" is the point itself, so we
# ask for three and keep the last distance.

# %%
# alt: On the left, a simulated pattern of blue singletons and orange clusters. On the right, the
# alt: second-neighbour distances on a log axis form two humps, near 10 nm and near 90 nm.
ras = spatial.double_matern(proportion=0.4, mean_size=10, radius=20, rng=0)
d = KDTree(ras.points).query(ras.points, k=3)[0][:, 2]
clustered = ras.labels >= 0

fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.8))
ras.plot(left).set(**NM)
bins = np.geomspace(1, 300, 45)
right.hist(d[~clustered], bins, color=theme.BACKGROUND, alpha=0.7, label="singleton")
right.hist(d[clustered], bins, color=theme.SIGNAL, alpha=0.7, label="clustered")
right.set(xscale="log", xlabel=DISTANCE, ylabel="points")
right.set_xticks([1, 10, 100], labels=[1, 10, 100])
right.legend()
plt.show()

# %% [markdown]
# Two humps: without its colours, this is a mixture. What shape should the components have?
#
# Among random points of intensity $\lambda$, the number within a distance $t$ is Poisson with mean
# $\lambda \pi t^2$. The second neighbour is further than $t$ exactly when that number is 0 or 1.
# Writing $y = t^2$,
#
# $$P(d^2 > y) = e^{-\lambda \pi y} (1 + \lambda \pi y).$$
#
# Differentiate, change the sign, and the density of $d^2$ is
# $(\lambda\pi)^2 \, y \, e^{-\lambda \pi y}$: a gamma distribution with shape 2 and rate
# $\lambda \pi$. (The **rate of a gamma distribution** is one over its scale, so the mean is shape /
# rate.) The inside of a cluster is roughly random too, only denser. Component 0, with the smaller
# mean, holds the clustered points, so its weight $w$ is their proportion. Component 1 holds the
# singletons. With shapes $a$ and rates $b$,
#
# $$d_i^2 \sim w \, \text{Gamma}(a_0, b_0) + (1 - w) \, \text{Gamma}(a_1, b_1),$$
#
# where both shapes are near 2 and $b_0$ is much larger than $b_1$. Byers and Raftery (1998) used
# this idea to separate large objects from noise. Schäfer made it Bayesian, and turned it to small
# clusters.
#
# ## The sampler
#
# With the shapes held at 2, each Gibbs step is a draw from a familiar distribution. Given the
# groups, $w$ is beta, as in lesson 11. A gamma prior on a rate gives a gamma posterior: for $m$
# values with sum $S$, its shape grows by $2m$ and its rate by $S$. Given those, Bayes' rule
# redraws each point's group. We divide $d^2$ by its median, so that one vague prior suits any unit.


# %%
def gibbs(y, sweeps, rng):
    inside, draws = y < 1, []
    for _ in range(sweeps):
        w = rng.beta(1 + inside.sum(), 1 + (~inside).sum())
        b0 = rng.gamma(0.5 + 2 * inside.sum()) / (0.01 + y[inside].sum())  # dividing sets the rate
        b1 = rng.gamma(0.5 + 2 * (~inside).sum()) / (0.01 + y[~inside].sum())
        joint0 = w * b0**2 * y * np.exp(-b0 * y)  # weight times density
        joint1 = (1 - w) * b1**2 * y * np.exp(-b1 * y)
        inside = rng.random(len(y)) < joint0 / (joint0 + joint1)
        draws.append((w, b0, b1))
    return pd.DataFrame(draws, columns=["w", "b0", "b1"])


unit = np.median(d**2)
ours = gibbs(d**2 / unit, 1000, np.random.default_rng(13))[100:]
fixed = spatial.gammics(ras.points, shapes="fixed", intervals=False, rng=0)
print(f"proportion: ours {ours['w'].median():.2f}, library {fixed.proportion:.2f}, ", end="")
print(f"truth {ras.proportion:.2f}")

# %% [markdown]
# By default the library lets the shapes move a little, with a Metropolis step, and runs two chains
# from different starts. If the gammas ever switch sides, it swaps them back: the one with the
# smaller mean is the clustered one.

# %%
# alt: On the left, two fitted gamma densities follow the two humps of the histogram, and a dashed
# alt: cutoff stands in the valley near 21 nm. On the right, two chains for w overlap around 0.35.
fit = spatial.gammics(ras.points, rng=0)
fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.4), width_ratios=[3, 2])
fit.plot_gammas(left).set(xlabel=DISTANCE)
fit.plot_trace(right)
plt.show()

# %% [markdown]
# ## From densities to a cutoff
#
# The mixture gives $w$, but knows nothing of *which* points belong together. For that we need a
# linking distance, and the natural one is where the two densities cross: a shorter $d$ is more
# typical of a cluster, and a longer one of the background. For two shapes of 2, setting
# $b_0^2 e^{-b_0 y} = b_1^2 e^{-b_1 y}$ gives the **cutoff**
#
# $$c = \sqrt{\frac{2 \log(b_0 / b_1)}{b_0 - b_1}}.$$

# %%
cutoffs = np.sqrt(unit * 2 * np.log(ours["b0"] / ours["b1"]) / (ours["b0"] - ours["b1"]))
print(f"cutoff: ours {cutoffs.median():.0f} nm, library {fixed.cutoff:.0f} nm")

# %% [markdown]
# Bayes' rule would first weight the densities by $w$ and $1 - w$. Schäfer tried both, and found
# smaller errors with the unweighted crossing, probably because an extreme draw of $w$ cannot move
# it.
#
# > **Predict.** A cutoff stands where the weighted distance densities of clustered points and
# > singletons cross. As clustered points become rare, does it get shorter or longer?


# %% tags=["widget"]
# alt: Two weighted densities of the distance, with a proportion of 0.1. Their crossing lies to the
# alt: left of the unweighted cutoff, and cuts off much more of the clustered density's tail.
def show_cutoffs(proportion=0.1, times_denser=15):
    """The two weighted densities of d, and the two cutoffs."""
    rates = np.pi * 75e-6 * np.array([times_denser, 1])
    grid = np.linspace(0, 150, 300)
    _, ax = plt.subplots(figsize=(7, 3.2))
    groups = [
        ("clustered", proportion, theme.SIGNAL),
        ("singleton", 1 - proportion, theme.BACKGROUND),
    ]
    for (name, weight, colour), rate in zip(groups, rates):
        density = 2 * grid * stats.gamma.pdf(grid**2, 2, scale=1 / rate)
        ax.plot(grid, weight * density, color=colour, label=name)
    for name, weight, dashes in [("unweighted", 0.5, "--"), ("weighted", proportion, ":")]:
        c = np.sqrt(spatial.gamma_crossing([2, 2], rates, weight=weight))
        label = f"{name}: " + ("no crossing" if np.isnan(c) else f"{c:.0f} nm")
        ax.axvline(c, color=theme.MODEL, linestyle=dashes, linewidth=1.2, label=label)
    ax.set(xlabel=DISTANCE, ylabel="weighted density (per nm)")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


explore(show_cutoffs, proportion=(0.05, 0.95, 0.05), times_denser=(3, 60, 3))

# %% [markdown]
# It gets shorter, which can break clusters up. With rare, loose clusters the weighted curves do not
# cross at all, and with unequal shapes they can cross twice. The library takes the crossing at
# which the clustered density falls below the other, or failing that, a point between the two means.
#
# The two tails that a cutoff removes need not be equal. Schäfer blames such lopsided overlap for a
# bias in $w$, more often downwards. Counting the points below the cutoff might lessen it, but
# would leave no place for a prior on $w$, and none for doubt about a point in the valley.
#
# ## Size and radius
#
# In each draw, our reconstruction links the points whose $d$ is below that draw's cutoff, if they
# are within the cutoff of each other. Groups of three or more are clusters. This is single linkage
# on the core points of DBSCAN, with the model choosing `eps`.
#
# Linking joins clusters that touch, which inflates the mean size. So we add a step to the thesis:
# a group is cut in two if fewer than 1 in 100 round clouds of as many points would look so long
# and thin. `split=False` leaves the step out.
#
# A cluster's size is a count. For its radius, we could halve the largest distance between two of
# its points. Or we could use the fact that two random points in a disc of radius $r$ are on
# average $128 r / (45\pi)$ apart, and multiply their mean distance by $45\pi/128$. We try both on
# the true clusters, whose radius is 20 nm.

# %%
gaps = [pdist(ras.points[ras.labels == j]) for j in range(ras.labels.max() + 1)]
print(f"half the largest distance: {np.mean([g.max() / 2 for g in gaps]):.1f} nm")
print(f"from the mean distance:    {np.mean([g.mean() * 45 * np.pi / 128 for g in gaps]):.1f} nm")

# %% [markdown]
# A few points seldom reach both rims, so the first runs low, and the second is the default. (Our
# copy of the thesis has a further factor of 2, which would give the diameter.) Every draw now
# yields all three numbers, and the estimates are their medians. Since size and radius come from an
# algorithm and not from the model, only the proportion can be given a prior.

# %%
ras.summary().join(fit.summary()).round(2)

# %% [markdown]
# All three are within 7% of the truth, and we chose no `eps`. We will come back to `low` and
# `high`.
#
# ## None clustered, or all
#
# > **Predict.** We fit the mixture of two gammas to eight patterns of purely random points. What
# > proportions will it report as clustered?

# %%
rng = np.random.default_rng(1)
noise = rng.uniform(0, 3000, (8, 1000, 2))
bare = [spatial.gammics(points, guard=False, intervals=False, rng=rng) for points in noise]
print("without the guard:", *(f"{one.proportion:.1f}" for one in bare))
print("with it:          ", *(f"{spatial.gammics(x, rng=rng).proportion:.1f}" for x in noise))

# %% [markdown]
# Anything from 0.1 to 0.9: a mixture of two will find two. As Schäfer suggests, the library
# first runs lesson 12's Monte Carlo test as a **guard**, and reports 0 unless that finds
# clustering.
#
# The thesis proposes the same remedy for the opposite extreme, but there it cannot work: the test
# rejects randomness whether half of the points are clustered or all. We use another clue. A
# singleton sees its surroundings as any random spot in the window does. If hardly any point is as
# lonely as a typical spot, there is no background, and the library lets such spots stand in for it.

# %%
packed = spatial.double_matern(proportion=1, rng=1)
bare = spatial.gammics(packed.points, guard=False, intervals=False, rng=0)
guarded = spatial.gammics(packed.points, intervals=False, rng=0)
print("verdict:", guarded.verdict)
packed.summary().assign(bare=bare.summary(), guarded=guarded.summary()).round(2)

# %% [markdown]
# Left to itself, the mixture puts its cutoff inside the only hump, and trims the clusters to a
# radius of 15 nm. With the stand-ins it gets them whole.
#
# ## A model of the whole picture
#
# GAMMICS throws the coordinates away and patches them back in afterwards. Could one model do it
# all? The thesis tries lesson 11's Dirichlet process mixture, and **Bayesian DBSCAN**, which is
# built on it. As we reconstruct them, each component is a round normal cloud, and Bayesian DBSCAN
# goes on to link components that are alike. But a Dirichlet process has no background. It is built
# to estimate a density, and gathers singletons into wide, thin clusters. Schäfer's outlook suggests
# letting the gammas sort out the singletons first, and summarising the sampled partitions with
# Binder's loss.
#
# Our **model over partitions**, or partition model, follows that lead, but puts the background into
# the model. A partition's probability is proportional to a product, with one factor for each of its
# parts:
#
# - for a singleton, the intensity of the background around it;
# - for a cluster, the intensity of clusters, times the prior probability of its size, times the
#   likelihood of its points as one round normal cloud.
#
# `refine_clusters` starts from the clusters of GAMMICS, without their longer links if they mix
# dense and sparse points. It moves single points and small groups by Gibbs steps, and splits or
# merges clusters by Metropolis steps, learning the typical size and spread as it goes. Here is the
# most crowded part of a harder pattern, with loose clusters and metaclusters. (The first run takes
# a few seconds longer, to compile the sampler.)

# %%
# alt: Four views of one part of a pattern. GAMMICS and the partition model ring nearly the same
# alt: clusters as the truth. The Dirichlet process adds many large rings around singletons.
hard = spatial.double_matern(proportion=0.5, mean_size=10, radius=30, meta_share=0.5, rng=1)
views = {
    "truth": hard,
    "GAMMICS": spatial.gammics(hard.points, intervals=False, rng=0),
    "Dirichlet process": spatial.dirichlet_process_clusters(hard.points, rng=0),
    "partition model": spatial.refine_clusters(hard.points, intervals=False, rng=0),
}
crowding = KDTree(hard.points).query_ball_point(hard.points, 400, return_length=True)
x, y = hard.points[crowding.argmax()].clip(500, 2500)
fig, axes = plt.subplots(2, 2, figsize=(6.8, 6.8))
for ax, (name, view) in zip(axes.flat, views.items()):
    view.plot(ax).set(title=name, xlim=(x - 500, x + 500), ylim=(y - 500, y + 500), **NM)
    ax.label_outer()
plt.show()

# %% [markdown]
# ## The contest
#
# One picture proves little. A simulation study repeats the comparison over many patterns, and
# scores each method by its relative errors, and by the share of points that it misclassifies as
# clustered or single. Here is a very small one, with errors in %.

# %%
rows = []
for size, radius in [(5, 10), (5, 20), (15, 20), (15, 30)]:
    truth = spatial.double_matern(mean_size=size, radius=radius, rng=rng)
    for method in (spatial.gammics, spatial.refine_clusters):
        rows.append(spatial.percent_errors(method(truth.points, intervals=False, rng=rng), truth))
    rows.append(spatial.percent_errors(spatial.dbscan(truth.points, 30), truth))
pd.DataFrame(rows).abs().groupby(level=0).median().round(0)

# %% [markdown]
# DBSCAN had to make do with one guess, 30 nm. The full study, which comes with `mixlab`, is kinder
# to it: in each pattern it gets the `eps` that misclassifies the fewest points, which no real user
# could know. There are 144 patterns, with proportions from 0.2 to 0.8, sizes from 5 to 15 and
# radii from 10 to 30 nm, half of them with metaclusters.

# %%
MEASURES = ["proportion", "mean_size", "mean_radius", "misclassified"]
everything = spatial.comparison_study()
study = everything.query("radius_cv == 0")  # the patterns whose clusters share one radius
errors = study[MEASURES].abs().fillna({"mean_radius": np.inf})  # no peak in H is the worst error
errors.groupby(study["method"], sort=False).median().round(1)

# %% [markdown]
# These are median errors in %; $H$ gives only a radius. The thesis has its own settings and code,
# so we can compare only the rankings. Here are its claims, each with our finding.
#
# - __$H$ and both Dirichlet process methods do poorly.__ We agree. A Dirichlet process does well
#   only where singletons are few.
# - __GAMMICS beats a well-informed DBSCAN on three of the four measures.__ So it does here, even in
#   the row without our splitting, but not on the same three. The thesis loses on the proportion; we
#   win there, and are about level on misclassification. If DBSCAN may tune `min_points` too, it
#   moves ahead on radius and misclassification.
# - __The unweighted cutoff is better.__ We agree, though narrowly: by under two percentage points
#   on size, and under one on radius.
#
# The central claim stands: GAMMICS rivals a DBSCAN that was shown the answer. The partition model
# is ahead of both, most clearly on size, though its round clusters are close to the simulator's,
# which flatters it.
#
# Medians hide failures, so we also look at every pattern.

# %%
# alt: Errors in the proportion against the density of the clusters, for GAMMICS and the partition
# alt: model. Most are near 0. Only GAMMICS has large ones: a few overestimates, with metaclusters.
fig, axes = plt.subplots(1, 2, figsize=(8.4, 3.4), sharey=True)
for ax, method in zip(axes, ["GAMMICS", "Partition model"]):
    for share, colour, marker in [(0, theme.GREEN, "o"), (0.5, theme.PINK, "^")]:
        part = study[(study["method"] == method) & (study["meta_share"] == share)]
        intensity = part["true_size"] / (np.pi * part["true_radius"] ** 2)
        contrast = intensity / 125e-6  # the overall intensity, per nm²
        label = "metaclusters" if share else "no metaclusters"
        ax.scatter(contrast, part["proportion"], s=14, color=colour, marker=marker, label=label)
    ax.axhline(0, color=theme.GUIDE, linestyle=":")
    ax.set(title=method, xscale="log", xlabel="intensity in a cluster / overall intensity")
    ax.set_xticks([15, 40, 100, 300], labels=[15, 40, 100, 300])
    ax.minorticks_off()
axes[0].set(ylabel="error in the proportion (%)")
axes[1].legend()
plt.show()

# %% [markdown]
# GAMMICS' large errors come with fairly loose clusters inside metaclusters. There are then three
# intensities for two gammas, and crowded singletons pass for clustered points. The partition model
# escapes, because it measures the background around each point.
#
# Unequal clusters strain the two gammas in a similar way. In 48 further patterns, the radii vary
# with a standard deviation of half their mean.

# %%
unequal = everything.query("radius_cv > 0")
errors = unequal[MEASURES].abs().groupby(unequal["method"]).median()
errors.loc[["GAMMICS", "Partition model", "DBSCAN, best eps"]].round(1)

# %% [markdown]
# Here GAMMICS loses to DBSCAN on all four measures. The partition model gives each cluster its own
# spread, and holds up.
#
# ## Is a 95% interval one?
#
# The thesis counts it an advantage that GAMMICS quantifies its uncertainty. The study lets us
# check: an interval's **coverage** is the share of patterns in which it holds the truth.

# %%
covered = study.groupby("method").mean().loc[["GAMMICS", "Partition model"]]
covered.loc["GAMMICS, unequal radii"] = unequal.groupby("method").mean().loc["GAMMICS"]
covered.columns = covered.columns.str.replace("bootstrap", "reported")
covered.filter(like="covers").T.map("{:.0%}".format)

# %% [markdown]
# The rows marked `posterior` are for the central 95% of the draws. For the proportion, GAMMICS
# comes close. For size and radius it misses the truth in most patterns, because the draws vary only
# the gammas and treat the linking as faultless. The model also takes the $d_i$ to be independent,
# though neighbours share their distances. Schäfer admits this, and notes that keeping a random
# tenth of the points, as is done for trees, would discard most of the data and might not help.
#
# The `low` and `high` that a fit reports are therefore wider. For GAMMICS they come from a
# bootstrap: the library simulates patterns like the one that it found, analyses each, and sees how
# far off it is. The partition model's draws already vary the clusters themselves, so it only widens
# their range, by more when more points are in doubt. Neither promises a percentage. The rows marked
# `reported` show that they hold the truth in about nine patterns of ten or more, and GAMMICS' in
# eight or nine when the radii are unequal.
#
# ## Back to clathrin
#
# Lesson 12 could not say how many clusters the clathrin image holds. We give both methods a square
# from its middle, and look at the histogram before any estimate.

# %%
# alt: The second-neighbour distances of clathrin form a single wide hump. The two fitted gammas
# alt: add up to a curve with two peaks, which follows the histogram poorly.
clathrin = datasets.load("clathrin_localisations").query("16300 < x < 17300 and 15000 < y < 16000")
real = {
    "GAMMICS": spatial.gammics(clathrin, rng=0),
    "partition model": spatial.refine_clusters(clathrin, rng=0),
}
real["GAMMICS"].plot_gammas().set(xlabel=DISTANCE)
plt.show()

# %% [markdown]
# There is one hump. The fitted curve has a valley, but the data do not, so the cutoff divides
# points that are much alike. The map shows why: these blobs are dense in the middle and fade
# outwards, with a whole range of intensities where the model allows two.

# %%
# alt: The clathrin square twice. GAMMICS rings the core of each blob and many tiny groups around
# alt: it. The partition model draws fewer rings, and leaves the tiny groups out.
fig, axes = plt.subplots(1, 2, figsize=(8.4, 4.4), sharey=True)
for ax, (name, view) in zip(axes, real.items()):
    view.plot(ax).set(title=f"{name}: {view.n_clusters} clusters", **NM)
    ax.label_outer()
    sizes = spatial.cluster_table(clathrin, view.labels)["size"]
    print(f"{name}: median size {sizes.median():.1f}, largest {sizes.max()}")
plt.show()

# %% [markdown]
# Both find the large blobs. GAMMICS also breaks their fringes into tiny clusters: half of its
# clusters have five points or fewer. In a mean, each of those counts as much as a blob of nearly
# 400. Here are the means, with their intervals and the R-hat of lesson 11.

# %%
tables = {name: view.summary().join(view.diagnostics()["r_hat"]) for name, view in real.items()}
pd.concat(tables).round(2)

# %% [markdown]
# The methods differ twofold in size and radius. GAMMICS' mean size of 34 describes hardly any of
# its clusters, which are mostly far smaller or far larger. They differ on the proportion too, since
# the partition model counts more of the fringes as background.
#
# GAMMICS' intervals are wide. On simulated Ras, it placed the radius within about 15%. Here it
# allows anything from 4 to 66 nm, and a size from 10 to 117. That is not the range of the
# individual clusters. It says that when we simulate patterns like this fit, whose means we know,
# GAMMICS makes errors large enough to leave a factor of three or four in doubt, either way. Two
# cells with radii of 16 and 40 nm could not be told apart by such intervals.
#
# The partition model's rings look more convincing, its intervals are far narrower, and its R-hats
# are near 1. Is the mean size 73, then? Only if every blob is a round normal cloud, and every
# fringe is background. R-hat only asks whether the chain agrees with itself, not whether the model
# is right. The interval for the size, 56 to 96, leaves out GAMMICS' answer, because the two methods
# do not mean the same by a cluster.
#
# Both kinds of interval were tried on evenly filled discs, so the coverage that we measured need
# not hold for blobs with fading edges. Nor do they know about blinking: sizes here count flashes,
# not molecules, and lesson 12's doubt about the unit of length remains.
#
# We would report that some 60% to 80% of the localisations lie in dense blobs of very unequal
# sizes, show the map, and say that the mean size and radius depend on the method. The last exercise
# asks which of the numbers survives when half of the data are dropped.
#
# ## What the thesis left open *(optional)*
#
# Schäfer's GAMMICS took hours for one image, against seconds for DBSCAN. Ours takes under a second
# for a thousand points. The thesis' other proposals remain open here:
#
# - __Softer clusters.__ Fuzzy linking would let a doubtful point count partly towards size and
#   radius.
# - __Many cells.__ Comparing healthy and tumour cells, by the intensities of their clusters and of
#   their singletons, needs regions chosen automatically, with an eye on density and edges. Cells
#   with natural amounts of Ras are of particular interest.
# - __Living cells.__ If molecules can be tracked, and do not blink, time becomes a third
#   coordinate. It must be scaled against space, as variables were in lesson 8.
# - __Two colours.__ Labelling Ras and a partner, such as Raf, a galectin or another type of Ras,
#   would show how they cluster together. A first step is one GAMMICS for each colour.
#
# ## Key points
#
# - Among random points, the squared distance to the second neighbour is gamma with shape 2.
#   Clusters on a background give a mixture of two gammas.
# - The weight is the clustered proportion. The crossing is a linking distance, from which come size
#   and radius.
# - A mixture finds two groups even where there is one. Test first.
# - A posterior interval allows only for the doubts that are in the model. Measure its coverage. A
#   wide bootstrap interval says that the method cannot pin the number down.
# - Look at the histogram before trusting the cutoff.
#
# **Next:** the [exercises](../exercises/13_gammics.ipynb). Lesson 14 follows the other half of the
# thesis, which makes the same move on genes: boil two measurements down to one well-chosen number,
# and fit a mixture to that.
#
# ## Further reading
#
# - The R package spatstat's
#   [`nnclean`](https://search.r-project.org/CRAN/refmans/spatstat.explore/html/nnclean.html):
#   Byers and Raftery's mixture of neighbour distances, fitted by EM.
# - Kiskowski and others (2009),
#   [On the use of Ripley's K-function and its derivatives to analyze domain size](https://pmc.ncbi.nlm.nih.gov/articles/PMC2726315):
#   a better radius from $H$, using its slope.
