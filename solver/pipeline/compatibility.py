"""Whether a stored model fits a pipeline, and carrying it over where only this package's parts have changed.

A user can keep their own approximators and rules as they were, so any difference in those is an error. They
can't keep ours, which change from release to release. `docs/formats.md` states the rule.
"""

import re
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from nutsbolts.solver.pipeline.approximator import Approximator, package_of
from nutsbolts.solver.pipeline.blueprint import Blueprint
from nutsbolts.solver.pipeline.knowledge import PRIOR, Source
from nutsbolts.solver.pipeline.learning import Fitted
from nutsbolts.solver.pipeline.mode import Parameters, stated_weights, trust_table

USERS = "own:"
"""Goes before the digest of a user's file, in the version of one of this package's approximators."""

_USERS_DIGEST = re.compile(rf"{USERS}(\w+)")
_PACKAGE = Path(__file__).parents[2]
_OPTIONS = ("exactly_one", "at_most_one", "kind")
_MOST_NAMED = 5


class MigrationWarning(UserWarning):
    """A model was fitted with other versions of this package's approximators or rules, and is used anyway."""


@dataclass(frozen=True)
class Parts:
    """What a model depends on, by name. `built_in` names the approximators and rules of this package."""

    pipeline: str
    approximators: Mapping[str, str]
    rules: Collection[str]
    trained: Collection[str]
    built_in: Collection[str]

    @classmethod
    def of(cls, pipeline: Blueprint) -> "Parts":
        """`rules` are the written ones, and those that the stages' options stand for."""
        voters = {f"{stage}/{voter.name}": voter for stage, voter in pipeline.voters()}
        rules = {
            rule.text + " ." * (rule.weight is None): Path(rule.origin).is_relative_to(_PACKAGE)
            for rule in pipeline.rules
        }
        for name, stage in pipeline.stages.items():
            ours = any(map(_is_built_in, stage.approximators.values()))
            rules |= {f"{name}: {option}": ours for option in _OPTIONS if getattr(stage, option)}
        return cls(
            pipeline.name,
            {name: voter.version for name, voter in voters.items()},
            list(rules),
            [name for name, voter in voters.items() if voter.fit],
            [*(name for name in voters if _is_built_in(voters[name])), *filter(rules.get, rules)],
        )

    def described(self) -> dict[str, tuple[str, bool]]:
        """Each part as a message calls it, with its version and whether it is built in."""
        parts = [
            *((name, name, version) for name, version in self.approximators.items()),
            *((f"the rule {text}", text, "") for text in self.rules),
            *((f"the `fit` of {name}", name, "") for name in self.trained),
        ]
        return {called: (version, name in self.built_in) for called, name, version in parts}


def carried_over(fitted: Fitted, then: Parts, pipeline: Blueprint, folder: Path) -> Fitted:
    """`fitted`, for `pipeline`. A difference in a user's part is an error, and in one of ours a warning."""
    differences = _differences(then, Parts.of(pipeline))
    if not differences:
        return fitted
    if faults := [said for said, ours in differences.items() if not ours or then.pipeline != pipeline.name]:
        raise ValueError(f"{folder} was fitted with another pipeline; fit it again. {'; '.join(faults)}")
    named, more = list(differences)[:_MOST_NAMED], len(differences) - _MOST_NAMED
    warnings.warn(
        f"{folder} was fitted with other built-in parts than this release's. It is used as it is, and may "
        f"be less accurate until you fit it again: {'; '.join(named)}{f'; and {more} more' * (more > 0)}",
        MigrationWarning,
        stacklevel=4,
    )
    return _migrated(fitted, pipeline)


def _is_built_in(voter: Approximator) -> bool:
    return voter.table is None and package_of(voter.function) == _PACKAGE.name


def _differences(earlier: Parts, later: Parts) -> dict[str, bool]:
    """Each in words, and whether it is of this package's making."""
    then, now = earlier.described(), later.described()
    found = {f"{name} is gone": ours for name, (_, ours) in then.items() if name not in now}
    found |= {f"{name} is new": ours for name, (_, ours) in now.items() if name not in then}
    for name in (name for name in now if name in then):
        (old, was_ours), (new, is_ours) = then[name], now[name]
        if old.replace(USERS, "") != new.replace(USERS, ""):
            same_files = _USERS_DIGEST.findall(old) == _USERS_DIGEST.findall(new)
            found[f"{name} was version {old!r}, not {new!r}"] = was_ours and is_ours and same_files
    return found


def _migrated(fitted: Fitted, pipeline: Blueprint) -> Fitted:
    """What is gone is dropped, and what is new has learned nothing: a new rule's weight is 0."""
    silent, unweighted = trust_table(pipeline, {}), dict.fromkeys(stated_weights(pipeline), 0.0)
    voters = {*silent, *((stage, PRIOR) for stage in pipeline.stages)}
    weights = {
        name: weight
        for name, weight in fitted.parameters.weights.items()
        if name.source not in (Source.RULE, Source.YES, Source.NO)
        or name in unweighted
        or (name.stage, name.name) in voters
    }
    trust = {voter: fitted.parameters.trust.get(voter, none) for voter, none in silent.items()}
    return replace(fitted, parameters=Parameters(unweighted | weights, trust))
