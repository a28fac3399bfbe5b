"""The declared part of a pipeline: its stages, relations and rules."""

import copy
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from nutsbolts.solver.pipeline.approximator import Approximator, Function
from nutsbolts.solver.pipeline.stage import F, Key, Stage, Support, checked_timeout
from nutsbolts.solver.psl.language.parser import parse_rules
from nutsbolts.solver.psl.language.rules import Constant, Rule

KIND = "kind"
DEFAULT_WEIGHT = 1.0
DEFAULT_TIMEOUT = 60.0


@dataclass(frozen=True)
class Relation:
    """An observed predicate over candidates of `stages`."""

    name: str
    stages: tuple[str, ...]
    function: Function
    batch: bool


def predicate(name: str) -> str:
    """The form in which the names of stages and relations are compared with those in rules.

    >>> predicate("high_level") == predicate("HighLevel")
    True
    """
    return name.replace("_", "").lower()


class Blueprint:
    """What `Pipeline` declares; fitting is added there."""

    def __init__(
        self,
        load: Callable[[Any], Any] | None = None,
        *,
        name: str = "pipeline",
        timeout: float | None = DEFAULT_TIMEOUT,
        suffixes: Collection[str] | None = None,
        load_labels: Callable[[Path, Any], Mapping[str, Any] | None] | None = None,
        score: Function | None = None,
        draw: Function | None = None,
    ) -> None:
        self.name = name
        self.timeout = checked_timeout(timeout)
        self.suffixes = [suffixes] if isinstance(suffixes, str) else suffixes
        self.load_labels = load_labels
        self.score = score
        self.draw = draw
        self.stages: dict[str, Stage] = {}
        self.relations: dict[str, Relation] = {}
        self.rules: list[Rule] = []
        self._load = load

    def load(self, source: object) -> Any:
        """An item as the approximators see it."""
        return self._load(source) if self._load else source

    def stage(
        self,
        name: str,
        *,
        after: Stage | str | Iterable[Stage | str] = (),
        same: Callable[[Any, Any], bool] | None = None,
        match: Callable[[Any, Any], float] | None = None,
        merge: Callable[[Sequence[Any]], Hashable] | None = None,
        kind: Callable[[Any], str] | None = None,
        value_type: Any = Any,
        exactly_one: Key | bool = False,
        at_most_one: Key | bool = False,
        support: Support | None = None,
        plausible: float = 0.0,
        tune_threshold: bool = False,
    ) -> Stage:
        """Add a stage. Its candidates are any hashable values.

        after: The stages that it builds on, and through them theirs.
        same: Whether two proposals are one thing; by default, whether they are equal.
        match: `match(label, candidate)` is above 0 where the candidate is right, and at most 1; by default
            `same`.
        merge: Makes one value of proposals that are the same; by default the earliest proposer's is kept.
        kind: A value's kind. Trust and priors are learned per kind.
        value_type: The type of the values, by which flows store them as JSON. Strings, numbers and tuples
            of them need none.
        exactly_one, at_most_one: True for one candidate in all, or a function that gives a candidate's key
            (None for no key), for one candidate per key.
        support: `support(proposed, judged)` is a rough belief in a candidate, from the votes of its proposers
            and of its judges, by name; by default the mean of all.
        plausible: The support that a candidate needs for later stages to see it.
        tune_threshold: Accept above the confidence that gave the best F1 on the labelled items, if they have
            200 true candidates.
        """
        self._check_new(name)
        direct = [self._known(stage) for stage in ([after] if isinstance(after, Stage | str) else after)]
        reached = {name for stage in direct for name in (*stage.after, stage.name)}
        earlier = tuple(other for other in self.stages if other in reached)
        self.stages[name] = Stage(
            name, earlier, same, match, merge, kind, value_type, exactly_one, at_most_one, support, plausible
        )
        self.stages[name].tune_threshold = tune_threshold
        return self.stages[name]

    def relation(
        self, *stages: Stage | str, name: str | None = None, batch: bool = False
    ) -> Callable[[F], F]:
        """A decorator that adds an observed predicate, for rules to use.

        The function takes a candidate of each stage, and returns a truth in [0, 1]. With `batch` it takes
        all the candidates of each, and returns the tuples that hold (for one stage, the values), or a dict
        of those and their truths.
        """
        names = tuple(self._known(stage).name for stage in stages)
        if not names:
            raise ValueError("a relation needs the stages of its arguments, such as relation(arrow, line)")

        def add(function: F) -> F:
            called = name or getattr(function, "__name__", "")
            self._check_new(called)
            self.relations[called] = Relation(called, names, function, batch)
            return function

        return add

    def rule(self, source: str | Path) -> None:
        """Add PSL rules, a line each, from text or from a file's `Path`. One without a weight starts at 1."""
        text, origin = (
            (source, "<rule>") if isinstance(source, str) else (source.read_text("utf-8-sig"), source)
        )
        for rule in parse_rules(text, str(origin), default_weight=DEFAULT_WEIGHT):
            if any(rule.text == other.text for other in self.rules):
                raise ValueError(f"the rule {rule.text} is there already")
            self.rules.append(rule)

    def copy(self) -> Self:
        """A pipeline that can be changed without changing this one."""
        twin = copy.copy(self)
        twin.stages = {
            name: replace(s, approximators=dict(s.approximators)) for name, s in self.stages.items()
        }
        twin.relations, twin.rules = dict(self.relations), list(self.rules)
        return twin

    def voters(self) -> list[tuple[str, Approximator]]:
        """Every approximator, with the name of its stage."""
        return [
            (name, voter) for name, stage in self.stages.items() for voter in stage.approximators.values()
        ]

    def check(self) -> None:
        """Raise ValueError if the pipeline can't run as declared."""
        if not self.stages:
            raise ValueError("the pipeline has no stages; add one with pipeline.stage(name)")
        for name, stage in self.stages.items():
            if not any(voter.role == "proposer" for voter in stage.approximators.values()):
                raise ValueError(f"stage {name!r} has no proposer, so it would have no candidates")
        for rule in self.rules:
            try:
                self._check_arguments(rule)
            except ValueError as error:
                raise ValueError(f"{rule.text}: {error}") from None

    def _check_arguments(self, rule: Rule) -> None:
        """Each variable stands for the candidates of one stage; only a kind may be a constant."""
        takes: dict[str, tuple[str, ...]] = {KIND: ("", KIND)} | {
            predicate(name): (name,) for name in self.stages
        }
        takes |= {predicate(name): relation.stages for name, relation in self.relations.items()}
        stands_for: dict[str, str] = {}
        for atom in rule.atoms:
            name = predicate(atom.predicate)
            if name not in takes:
                raise ValueError(f"{name!r} is no stage or relation; there are {list(takes)}")
            if len(atom.terms) != len(takes[name]):
                raise ValueError(f"{name!r} takes {len(takes[name])}, not {len(atom.terms)}")
            for term, stage in zip(atom.terms, takes[name], strict=True):
                if isinstance(term, Constant):
                    if stage != KIND:
                        raise ValueError(f"a rule can't name the value {term}; test for it in a relation")
                elif stage and stands_for.setdefault(term.name, stage) != stage:
                    both = f"both {stands_for[term.name]!r} and {stage!r}"
                    raise ValueError(f"{term.name} stands for {both}; join two stages by a relation")

    def _known(self, stage: Stage | str) -> Stage:
        name = stage.name if isinstance(stage, Stage) else stage
        if name not in self.stages:
            raise ValueError(f"{name!r} is not a stage of this pipeline; there are {list(self.stages)}")
        return self.stages[name]

    def _check_new(self, name: str) -> None:
        if not (name.isidentifier() and name.isascii()):
            raise ValueError(f"{name!r} can't name a predicate; use ASCII letters, digits and underscores")
        if predicate(name) in map(predicate, [KIND, *self.stages, *self.relations]):
            raise ValueError(f"the name {name!r} is taken; case and underscores don't count")
