# %% [markdown]
# # Recipe: genes against survival
#
# Change the path, then run all cells. A relative path starts from this notebook's folder.

# %%
PATH = "samples/lymphoma.csv"

# %% [markdown]
# **The file** is a CSV, TSV or xlsx table with one row for each patient, and these columns:
#
# - the time to death or to the end of follow-up, with a name such as `time` or `OS_months`;
# - whether the patient died, with a name such as `event` or `status`, as 1 and 0, true and false,
#   yes and no, or dead and alive;
# - one column for each gene, already normalised between patients, logged or not.
#
# Patients without a time, or whose status is empty or "unknown", are left out. If your names or
# codes are not recognised, the message says which of the three settings below to fill in.

# %%
import re

import matplotlib.pyplot as plt
import numpy as np

from mixlab import io, survival, theme
from mixlab.multiple_testing import adjust_pvalues

theme.use()

TIME = None  # or the column's name, in quotes; or a list of names, of which the first filled counts
EVENT = None  # or the column's name
DEATH = None  # or the value in that column that means a death

table = io.read_table(PATH)
plain = {name: re.sub(r"[\W_]", "", name.lower()) for name in table}


def find_column(setting, given, pattern):
    found = [name for name in table if re.fullmatch(pattern, plain[name])]
    if given in table or (given is None and len(found) == 1):
        return given or found[0]
    raise ValueError(
        f"Set {setting} to the name of its column, among {found or list(table)[:20]}. "
        "The file needs one row for each patient."
    )


def as_code(value):
    return str(value).lower().removesuffix(".0")


overall, units = "(os|surv|(overall)?survival|followup|fu|vital)", "(in)?(days|weeks|months|years)"
time_names = [
    find_column("TIME", name, f"{overall}?(time|(time)?{units})")
    for name in (TIME if isinstance(TIME, list) else [TIME])
]
event_name = find_column("EVENT", EVENT, f"{overall}?(event|status)|os|fustat|dead|death|died")
time, time_name = table[time_names].bfill(axis=1).iloc[:, 0], " or ".join(time_names)
if time.dtype.kind not in "iuf":
    raise ValueError(f"{time_name!r} must hold numbers. From dates, subtract each patient's start.")

codes = table[event_name].dropna().map(as_code)
codes = codes[~codes.isin(["unknown", "not reported", "[not available]"])]
if DEATH is None:
    died = codes.str.fullmatch("1|true|yes|dead|died|death|(1:)?deceased")
    understood = (died | codes.str.fullmatch("0|false|no|alive|censored|(0:)?living")).all()
else:
    died = codes == as_code(DEATH)
    understood = codes[~died].nunique() <= 1
if not understood:
    raise ValueError(
        f"{event_name!r} holds {sorted(set(codes))[:6]}. Give all the dead one code and all the "
        "living another; empty a cell only if nobody knows. Set DEATH to the code for a death."
    )
if died.all() and len(died) < len(table):
    raise ValueError(
        f"{event_name!r} marks only deaths. Give the living a code too, or delete the unknown rows."
    )

timed = time[died.index].notna()
if abs(timed[died].mean() - timed[~died].mean()) > 0.5:
    raise ValueError(
        f"{time_name!r} is empty for most of the living, or most of the dead. Give TIME a column "
        "for each, as in TIME = ['days_to_death', 'days_to_last_follow_up']."
    )
died = died[timed]
patients, time = table.loc[died.index], time[died.index]
if died.sum() < 10:
    raise ValueError(f"{event_name!r} records {died.sum()} death(s). This recipe needs 10 or more.")
print(f"Time from {time_name!r}, deaths from {event_name!r}")
print(f"{len(patients):,} patients, of whom {died.sum():,} died")
print(f"{len(table) - len(patients):,} more left out")

# %% [markdown]
# Check the number of deaths: with the codes the wrong way round, all that follows is wrong.
#
# ## One model for each gene
#
# Every other column of numbers is screened, so a patient's age would be too. We leave out those
# named like other outcomes, such as `PFS_months`, and those that are constant or mostly empty. A
# column with cells such as `41%` or `<8` is text, and left out too. Check the list for your genes.
#
# If over a quarter of the genes pass 30, the values look unlogged. We then take log2(value + 1) of
# each gene that stays near or above 0, with any negative value raised to 0. Each gene is finally
# divided by its standard deviation.

# %%
kinds = f"{overall}|pf[si]|df[si]|[re]fs|dss|.*(free|specific)(survival|interval)?"
outcomes = f"({kinds})(time|event|status|{units})*|.*(days|months|time)to.*|monthsof.*"
rest = patients.drop(columns=[*time_names, event_name])
genes = rest.drop(columns=[name for name in rest if re.fullmatch(outcomes, plain[name])])
genes = genes.select_dtypes("number")
genes = genes.replace([np.inf, -np.inf], np.nan)  # the logarithm of 0 is a gap too
genes = genes.loc[:, (genes.max() > genes.min()) & (genes.notna().mean() >= 0.5)]
if genes.empty:
    raise ValueError("No gene is left. Give each gene a column of numbers, beside the outcome.")
if left_out := [name for name in rest if name not in genes]:
    print(f"{len(left_out):,} column(s) left out, beginning {left_out[:30]}")

unlogged = genes.max().quantile(0.75, interpolation="lower") > 30
if unlogged:
    positive = genes.min() >= -0.1 * genes.max()
    genes = np.log2(genes.loc[:, positive].clip(lower=0) + 1).join(genes.loc[:, ~positive])
genes = genes / genes.std()
print(f"{genes.shape[1]:,} genes, taken as {'unlogged' if unlogged else 'already logged'}")

# %% [markdown]
# Each gene gets a Cox model of its own, on the patients in whom it was measured. Its
# `hazard_ratio` is the factor by which the rate of death changes when the gene is one standard
# deviation higher: above 1 is worse, and below 1 is better. `low` and `high` give a 95% interval.
#
# Among many genes, some have a small `p` by luck, so go by `adjusted_p`. Of the genes that it puts
# below 0.05, about 5% at most are expected to be false leads. The table shows the top ten, whether
# they pass or not.

# %%
screen = survival.cox_screen(genes, time, died).dropna()
finite = screen[
    np.isfinite(screen["se"])
]  # a gene that orders the deaths perfectly has no interval
with np.errstate(over="ignore"):
    results = screen.assign(
        hazard_ratio=np.exp(screen["coef"]),
        low=np.exp(finite["coef"] - 1.96 * finite["se"]),
        high=np.exp(finite["coef"] + 1.96 * finite["se"]),
        adjusted_p=adjust_pvalues(screen["p"], "bh"),
    )
results = results[["hazard_ratio", "low", "high", "p", "adjusted_p"]].sort_values("p")
print(f"{(results['adjusted_p'] < 0.05).sum():,} gene(s) pass at a false discovery rate of 5%")
results.head(10).map("{:#.3g}".format)

# %% [markdown]
# If no gene matters, the histogram on the left is roughly flat; real effects pile up near 0. On the
# right, the patients are split at the median of the top gene. That gene was picked for fitting
# these very patients, so its curves would part even in pure noise. They are a picture, not a test.

# %%
# alt: Left, a histogram of all the genes' p-values, with a dotted line at the height expected by
# alt: chance. Right, survival curves of the patients with low and with high values of the top gene.
fig, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.6))
left.hist(results["p"], bins=np.linspace(0, 1, 21), color=theme.DATA, edgecolor="white")
left.axhline(len(results) / 20, color=theme.GUIDE, linestyle=":", label="expected by chance")
left.set(xlabel="p-value", ylabel="genes")
left.legend()

top = genes[results.index[0]].dropna()
is_high = (top > top.median()) | (top == top.max())  # with many ties, the median is the maximum
for name, half, colour in [("low", ~is_high, theme.BACKGROUND), ("high", is_high, theme.SIGNAL)]:
    who = top.index[half]
    curve = survival.kaplan_meier(time.loc[who], died.loc[who])
    curve.plot(right, color=colour, label=f"{name} ({len(who):,} patients)")
right.set(xlabel=time_name, title=f"{top.name}, adjusted p = {results['adjusted_p'].iloc[0]:.2g}")
right.legend()
plt.show()

# %% [markdown]
# ## Save the result
#
# Nothing has been written to disk. Copy this line into a new cell to save the table of all genes.
#
# ```python
# results.to_csv("genes_against_survival.csv")
# ```
#
# ## When not to trust it
#
# - __You quote the top hazard ratios.__ Winners are partly lucky. Expect ratios nearer to 1 in new
#   patients; the intervals do not allow for this.
# - __Something else drives both gene and survival.__ Age, stage, treatment and batch are not
#   adjusted for. Nor are the other genes, so ten hits may be one signal seen ten times.
# - __A gene is seen in only a few patients, or has wild outliers.__ Its p-value then rests on those
#   few.
# - __The two curves clearly cross.__ The model assumes one hazard ratio for the whole follow-up.
#
# [Lesson 15](../lectures/15_multiple_testing.ipynb) explains adjusted p-values, and
# [lesson 17](../lectures/17_survival_and_overfitting.ipynb) the Cox model. To combine genes into
# one model, see [lesson 18](../lectures/18_empirical_bayes.ipynb).
