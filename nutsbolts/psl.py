"""Probabilistic soft logic on DataFrames.

>>> import pandas as pd
>>> program = Program(["3: Friends(A, B) & Smokes(A) -> Smokes(B) ^2", "1: !Smokes(A) ^2"])
>>> friends, smokes = pd.DataFrame({"a": ["Ann"], "b": ["Bob"]}), pd.DataFrame({"person": ["Ann"]})
>>> result = program.infer(
...     observed={"Friends": friends, "Smokes": smokes}, targets={"Smokes": pd.DataFrame({"person": ["Bob"]})}
... )
>>> result["Smokes"].round(3)
  person  value
0    Bob   0.75
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

import pandas as pd

from nutsbolts.solver.psl import engine
from nutsbolts.solver.psl.engine import InfeasibleError
from nutsbolts.solver.psl.evaluation import Evaluator, Kind
from nutsbolts.solver.psl.explanation import Pull, explain
from nutsbolts.solver.psl.frames import VALUE, arguments, from_frame
from nutsbolts.solver.psl.grounding.atoms import Atoms, Data
from nutsbolts.solver.psl.grounding.data import AtomTable
from nutsbolts.solver.psl.grounding.limit import MAX_GROUND_RULES, TooLargeError
from nutsbolts.solver.psl.inference import TOLERANCE, Method
from nutsbolts.solver.psl.language.parser import RuleError, parse_atom, parse_rules
from nutsbolts.solver.psl.language.rules import distinct
from nutsbolts.solver.psl.learning import Learner

__all__ = ["InfeasibleError", "Program", "Result", "RuleError", "TooLargeError"]

_Frames = Mapping[str, pd.DataFrame]


class Program:
    """Rules: one text, or a list of them. `str(program)` is a text that reads back as the same program.

    Data are DataFrames by predicate name. Each has a column for each argument and then, unless all its atoms
    are 1, a column of values. A grounding of over `max_ground_rules` is refused. `threads` defaults to one
    for each core.
    """

    def __init__(
        self,
        rules: str | Iterable[str],
        *,
        max_ground_rules: int = MAX_GROUND_RULES,
        threads: int | None = None,
    ) -> None:
        texts = (
            {"rules": rules} if isinstance(rules, str) else {f"rules[{n}]": t for n, t in enumerate(rules)}
        )
        self._rules = distinct(rule for origin, text in texts.items() for rule in parse_rules(text, origin))
        self._settings = engine.Settings(max_ground_rules=max_ground_rules, threads=threads)

    @property
    def rules(self) -> pd.DataFrame:
        """Each `rule` in its canonical spelling, and its `weight`, which is NaN for a hard one."""
        weights = pd.Series([rule.weight for rule in self._rules], dtype=float)
        return pd.DataFrame({"rule": [str(rule) for rule in self._rules], "weight": weights})

    def estimate(self, observed: _Frames, targets: _Frames) -> pd.DataFrame:
        """`rules`, with about how many `ground_terms` each would give. Nothing large is built."""
        return self.rules.assign(ground_terms=engine.estimate(self._rules, self._data(observed, targets)))

    def infer(
        self,
        observed: _Frames,
        targets: _Frames,
        *,
        method: Method = "descent",
        warm: "Result | None" = None,
        tolerance: float = TOLERANCE,
    ) -> "Result":
        """The most probable values of the targets.

        `method` is "descent", "admm" or "cvxpy". `warm` is an earlier result to start from, whose rules and
        data may differ. Raises InfeasibleError or TooLargeError.
        """
        settings = replace(self._settings, method=method, tolerance=tolerance)
        start = None if warm is None else warm._inference
        inference = engine.infer(self._rules, self._data(observed, targets), settings, start)
        asked = {name: arguments(name, frame, self._arity(name)) for name, frame in targets.items()}
        return Result(self, inference, asked)

    def learn(
        self, observed: _Frames, targets: _Frames, truth: _Frames, *, method: Learner = "map-loss"
    ) -> "Program":
        """A program with weights fitted to `truth`. A target that has no true value is latent.

        `method` is "map-loss", "pseudolikelihood", "perceptron" or "large-margin".
        """
        data, known = self._data(observed, targets), self._tables(truth=truth)
        learned = copy(self)
        learned._rules = engine.learn(self._rules, data, known, self._settings, method)
        return learned

    def __str__(self) -> str:
        return "".join(f"{rule}\n" for rule in self._rules)

    def __repr__(self) -> str:
        return f"Program({[str(rule) for rule in self._rules]})"

    def _arity(self, name: str) -> int | None:
        return next((r.predicates[name.lower()] for r in self._rules if name.lower() in r.predicates), None)

    def _data(self, observed: _Frames, targets: _Frames) -> Data:
        return self._tables(observed=observed, targets=targets)

    def _tables(self, **parts: _Frames) -> Data:
        tables: dict[str, list[AtomTable]] = {}
        spellings: dict[str, str] = {}
        for part, frames in parts.items():
            if len({name.lower() for name in frames}) < len(frames):
                raise ValueError(f"{part} names a predicate twice: names are case-insensitive")
            for name, frame in frames.items():
                table = from_frame(f"{part}[{name!r}]", frame, self._arity(name), targets=part == "targets")
                tables.setdefault(spellings.setdefault(name.lower(), name), []).append(table)
        return tables


class Result(Mapping[str, pd.DataFrame]):
    """What `Program.infer` found: by predicate, its targets as they were given, with a column `value`.

    `objective` has the weights divided by the largest, and is at most `duality_gap` above the optimum.
    `max_violation` is how far the worst hard rule is broken.
    """

    def __init__(self, program: Program, inference: engine.Inference, asked: _Frames) -> None:
        self._program, self._inference = program, inference
        self._frames = {
            name: frame.assign(**{VALUE: inference.values(name)}) for name, frame in asked.items()
        }
        self.objective: float = inference.solution.objective
        self.duality_gap: float = inference.solution.gap
        self.max_violation: float = inference.solution.violation
        self.converged: bool = inference.solution.converged
        self.ground_terms: int = len(inference.grounding.factors)

    @property
    def rules(self) -> pd.DataFrame:
        """The program's `rules`, with the `ground_terms` of each, and its `cost` in the objective."""
        terms, costs = self._inference.by_rule()
        return self._program.rules.assign(ground_terms=terms, cost=costs)

    def explain(self, atom: str) -> pd.DataFrame:
        """The ground rules that a target such as "Smokes('Bob')" is in, by their `pull` on it."""
        pulls = explain(self._inference, parse_atom(atom))[1]
        return pd.DataFrame(pulls, columns=Pull._fields).astype({"weight": float})

    def evaluate(
        self,
        predicate: str,
        truth: pd.DataFrame,
        evaluator: Kind = "discrete",
        *,
        threshold: float = 0.5,
        categories: Sequence[int] = (-1,),
    ) -> dict[str, float]:
        """The metrics of "discrete", "categorical", "continuous" or "auc", on targets with a true value.

        `categories` are the positions of the arguments that name a category.
        """
        atoms = self._inference.grounding.atoms
        table = from_frame("truth", truth, len(atoms.named(predicate).arguments), targets=False)
        scorer = Evaluator(predicate, evaluator, threshold, categories)
        return scorer.score(atoms, Atoms({predicate: [table]}), self._inference.solution.values)

    def __getitem__(self, predicate: str) -> pd.DataFrame:
        for name, frame in self._frames.items():
            if name.lower() == str(predicate).lower():
                return frame
        raise KeyError(f"{predicate} has no targets; these have: {', '.join(self._frames)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._frames)

    def __len__(self) -> int:
        return len(self._frames)

    def __repr__(self) -> str:
        figures = f"objective={self.objective:.6g}, duality_gap={self.duality_gap:.2g}"
        return f"Result({list(self)}, {figures}, max_violation={self.max_violation:.2g})"
