"""An experiment's results as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from nutsbolts.ablations import DESCRIPTIONS
from nutsbolts.ablations.approximators import ALONE, COST, LEFT_OUT, TRUST
from nutsbolts.ablations.bench import OVERALL
from nutsbolts.ablations.plan import ANSWERS
from nutsbolts.ablations.results import SPLIT_TITLES, Results, headlines, shown_measures
from nutsbolts.ablations.trust import FEWEST_RANKED

_RATIOS = {"f1": "F1", "jaccard": "Jaccard"}
_MARKUP = re.compile(r"[\\`*\[\]<>|&]|(?<![^\W_])_|_(?![^\W_])")
_INTERVALS = (
    "Brackets hold 95% bootstrap intervals over items. A difference is paired: both have the same resamples."
)


def markdown(results: Results) -> str:
    blocks = [f"# {results.name}", f"{DESCRIPTIONS[results.name]}.", " ".join([*results.notes, _INTERVALS])]
    for split in results.splits:
        scores = results.scores[results.scores["split"] == split]
        blocks.append(f"## {SPLIT_TITLES[split]}")
        if COST in results.extras:
            blocks += _approximators(results, scores)
            blocks += _trust(results.extras[TRUST][results.extras[TRUST]["split"] == split])
        else:
            blocks += [_variants(results, scores, ratio) for ratio in results.plan.ratios]
    return "\n\n".join(blocks) + "\n"


def _variants(results: Results, scores: pd.DataFrame, ratio: str) -> str:
    measures = [measure for measure in shown_measures(scores) if ratio == "f1" or measure != ANSWERS]
    compared = headlines(scores) if ratio == "f1" else []
    cells, rows = scores.set_index(["variant", "measure"]), []
    for variant in results.plan.variants:
        if variant.name in cells.index:
            own = cells.loc[[variant.name]].droplevel("variant").reindex(measures)
            differences = [_estimate(own, measure, "difference", "+") for measure in compared]
            rows.append(
                [variant.name, *(_estimate(own, measure, ratio) for measure in measures), *differences]
            )
            rows[-1] += [variant.against or "" if any(differences) else ""] * bool(compared)
    ends = [*(f"Difference in {measure}" for measure in compared), "From"] if compared else []
    return _table([_RATIOS[ratio], *measures, *ends], rows)


def _approximators(results: Results, scores: pd.DataFrame) -> Iterator[str]:
    cells = scores[scores["measure"] != OVERALL].set_index("variant")
    cost = (
        results.extras[COST]
        .groupby(["stage", "approximator"], sort=False, as_index=False)["milliseconds"]
        .mean()
    )
    rows = []
    for stage, own in cost.groupby("stage", sort=False):
        if f"{stage}: all" in cells.index:
            rows.append(
                [str(stage), "all", f"{own['milliseconds'].sum():.1f}", _estimate(cells, f"{stage}: all"), ""]
            )
            for name, time in zip(own["approximator"], own["milliseconds"], strict=True):
                alone, without = (f"{stage}: {name} {how}" for how in (ALONE, LEFT_OUT))
                change = _estimate(cells, without, "difference", "+")
                rows.append([str(stage), name, f"{time:.1f}", _estimate(cells, alone), change])
    yield _table(["Stage", "Approximator", "ms an item", "F1 alone", "Change in F1 without it"], rows)


def _trust(trust: pd.DataFrame) -> Iterator[str]:
    columns = ["trust", "accuracy", "rounded_accuracy"]
    means = trust.groupby(["stage", "approximator"], sort=False, as_index=False)[columns].mean()
    rows = ([stage, name, *(f"{value:.3f}" for value in values)] for stage, name, *values in means.to_numpy())
    yield _table(
        ["Stage", "Approximator", "Trust, with no labels", "Balanced accuracy", "With votes rounded"], rows
    )
    stages = trust.dropna(subset="correlation").groupby("stage", sort=False).mean(numeric_only=True)
    yield f"Rank correlation of trust with balanced accuracy, among {FEWEST_RANKED} or more approximators:"
    ranks = (
        [stage, _estimate(stages, stage, "correlation"), f"{rounded:.3f}"]
        for stage, rounded in zip(stages.index, stages["rounded_correlation"], strict=True)
    )
    yield _table(["Stage", "Correlation", "With votes rounded"], ranks)


def _estimate(table: pd.DataFrame, row: str, column: str = "f1", sign: str = "") -> str:
    value, low, high = table.reindex([row])[[column, f"{column}_low", f"{column}_high"]].to_numpy(float)[0]
    return "" if pd.isna(value) else f"{value:{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Users name stages and approximators, so every cell is escaped."""
    lines = [[_MARKUP.sub(r"\\\g<0>", " ".join(cell.split())) for cell in row] for row in (heads, *rows)]
    lines.insert(1, ["---"] * len(heads))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
