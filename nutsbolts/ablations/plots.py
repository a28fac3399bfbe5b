"""An experiment's results as a picture."""

import math
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nutsbolts.ablations import DESCRIPTIONS
from nutsbolts.ablations.approximators import COST, LEFT_OUT, TRUST
from nutsbolts.ablations.bench import OVERALL
from nutsbolts.ablations.plan import GENERATED
from nutsbolts.ablations.results import Results, headlines

_PANEL = 4.8, 3.8  # inches
_PANELS_ACROSS = 4
_FAINT = 0.15
_STYLE: Any = {"text.parse_math": False, "font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
_SHORT = {"train": "train, cross-validated", GENERATED: "generated figures"}


def plot(results: Results, path: Path) -> None:
    places = [(v.name, v.panel, v.series, v.x) for v in results.plan.variants]
    scores = results.scores.merge(pd.DataFrame(places, columns=["variant", "panel", "series", "x"]))
    with rc_context(_STYLE):
        figure = _worth(scores, results) if COST in results.extras else _scores(scores, results)
        figure.suptitle(DESCRIPTIONS[results.name])
        figure.savefig(path, dpi=110)


def _scores(scores: pd.DataFrame, results: Results) -> Figure:
    """A panel for each split, group of variants and headline measure."""
    panels = [
        (split, panel, own[own["measure"] == measure])
        for split in results.splits
        for panel, own in scores[scores["split"] == split].groupby("panel", sort=False)
        for measure in headlines(own)
    ]
    figure, grid = _grid(len(panels))
    for axes, (split, panel, own) in zip(grid, panels, strict=True):
        axes.set_title(", ".join(filter(None, [str(panel), _SHORT.get(split, split)])))
        name = f"{own['measure'].iloc[0]} F1"
        if results.plan.axis:
            _curves(axes, own)
            axes.set(xlabel=results.plan.axis, ylabel=name)
        else:
            spread = (own["f1"] - own["f1_low"]).clip(lower=0), (own["f1_high"] - own["f1"]).clip(lower=0)
            axes.errorbar(own["f1"], own["variant"], xerr=spread, fmt="o", capsize=3)
            axes.invert_yaxis()
            axes.set_xlabel(name)
    return figure


def _curves(axes: Axes, scores: pd.DataFrame) -> None:
    for series, own in scores.groupby("series", sort=False):
        (line,) = axes.plot(own["x"], own["f1"], "o-", label=series)
        axes.fill_between(own["x"], own["f1_low"], own["f1_high"], color=line.get_color(), alpha=_FAINT)
    axes.legend()


def _worth(scores: pd.DataFrame, results: Results) -> Figure:
    """Both panels are of the split that has the most labelled items, and of generated figures."""
    figure, (left, right) = _grid(2)
    splits = [scores.groupby("split")["items"].max().drop(GENERATED, errors="ignore").idxmax(), GENERATED]
    cost = results.extras[COST].groupby(["stage", "approximator"])["milliseconds"].mean()
    trust = results.extras[TRUST][results.extras[TRUST]["split"].isin(splits)]
    wanted = scores["split"].isin(splits) & (scores["measure"] != OVERALL)
    without = scores[wanted & scores["series"].str.endswith(f"/{LEFT_OUT}")]
    for number, stage in enumerate(scores["panel"].unique()):
        own, colour = without[without["panel"] == stage], f"C{number}"
        times = [cost[stage, series.removesuffix(f"/{LEFT_OUT}")] for series in own["series"]]
        left.vlines(times, -own["difference_high"], -own["difference_low"], colour, alpha=2 * _FAINT)
        left.scatter(times, -own["difference"], color=colour)
        own = trust[trust["stage"] == stage]
        right.scatter(own["accuracy"], own["trust"], color=colour, label=stage)
    left.set(xscale="symlog", xlabel="ms an item", ylabel="F1 that its stage loses without it")
    left.xaxis.set_major_formatter("{x:g}")
    right.axline((0.5, 0.5), slope=1, color="grey", linewidth=0.5)
    right.set(xlabel="true balanced accuracy", ylabel="trust, learned with no labels")
    right.legend()
    return figure


def _grid(panels: int) -> tuple[Figure, list[Axes]]:
    across, down = min(panels, _PANELS_ACROSS), math.ceil(panels / _PANELS_ACROSS)
    figure = Figure((_PANEL[0] * max(across, 1.5), _PANEL[1] * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, number + 1) for number in range(panels)]
