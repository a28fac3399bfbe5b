"""An item of the problem pipeline."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from nutsbolts.physics.arrangement.labels import read_quantity, same
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.notation import read_notation
from nutsbolts.physics.problem import LONGEST_TEXT, Problem
from nutsbolts.physics.text.passage import Passage

if TYPE_CHECKING:
    from nutsbolts.physics.diagram.parse import Parse
    from nutsbolts.physics.graphs.graph import Graph

MOST_AMOUNTS = 80
MOST_FIGURES = 4


class Exercise(Passage):
    """A passage with its figures, which are parsed when they are first needed."""

    def __init__(self, problem: Problem, parse: Callable[[Path], "Parse"]) -> None:
        length = len(problem.text) + sum(len(option) for _, option in problem.choices)
        if not problem.text.strip() or length > LONGEST_TEXT:
            raise ValueError(f"a problem's text must have from 1 to {LONGEST_TEXT:,} characters")
        super().__init__(problem)
        self._parse = parse
        self.unread: list[str] = []
        if len(self.mentions) > MOST_AMOUNTS:
            raise ValueError(f"it has {len(self.mentions)} amounts, and a problem may have {MOST_AMOUNTS}")

    @cached_property
    def figures(self) -> dict[Path, "Parse"]:
        """Why any figure is left out is added to `unread`."""
        parses = {}
        for path in self.problem.figures[:MOST_FIGURES]:
            try:
                parses[path] = self._parse(path)
            except (OSError, ValueError) as error:
                self.unread.append(f"the figure {path} can't be read: {error}")
        limit = f"only the first {MOST_FIGURES} figures are read"
        self.unread += [limit] * (len(self.problem.figures) > MOST_FIGURES)
        return parses

    @property
    def diagrams(self) -> list["Parse"]:
        return [parse for parse in self.figures.values() if parse.status == "ok" and not parse.graph]

    @cached_property
    def only_drawn(self) -> list[Quantity]:
        """The amounts that are written in its diagrams, and not in its text."""
        texts = (text.text for parse in self.diagrams for text in parse.scene.texts)
        written = (read_quantity(each.text) for text in texts for each in read_notation(text).measures)
        told = [mention.amount for mention in self.mentions if isinstance(mention.amount, Quantity)]
        return [amount for amount in written if amount and not any(same(amount, each) for each in told)]

    @property
    def graphs(self) -> list["Graph"]:
        return [parse.graph for parse in self.figures.values() if parse.graph]
