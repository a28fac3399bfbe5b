"""The earlier stages' candidates, as the rules for literals consult them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from nutsbolts.physics.contact import box_gap
from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.label.association import best_supported
from nutsbolts.physics.rivalry import duplicates
from nutsbolts.physics.scene import Element, Label, Literal, Text
from nutsbolts.solver.pipeline.candidates import Candidates

T = TypeVar("T")
Scores = dict[Literal, float]

_MAX_LABELS = 400


class Context:
    """Elements and labels with their support. A label's takes in that of its text."""

    def __init__(
        self, figure: Figure, elements: Mapping[Element, float], labels: Mapping[Label, float]
    ) -> None:
        self.gray = figure.gray
        self.elements = elements
        self.labels: dict[Element, dict[Label, float]] = defaultdict(dict)
        for label, support in labels.items():
            self.labels[label.element][label] = support
        self.derived: dict[Callable[..., Any], Any] = {}

    def support(self, element: Element) -> float:
        return self.elements.get(element, 0.0)

    def of(self, kinds: Collection[str]) -> list[Element]:
        return [element for element in self.elements if element.kind in kinds]

    def near(self, element: Element, kinds: Collection[str], reach: float) -> list[Element]:
        """The other elements of these kinds whose boxes come within `reach` of this one's."""
        close = (other for other in self.of(kinds) if box_gap(element.box, other.box) <= reach)
        return [other for other in close if other is not element and not duplicates(element, other)]

    def likeliest(self, degrees: Mapping[Element, float]) -> float:
        """The greatest of these degrees, once each is weighed by its element's support."""
        return max((degree * self.support(element) for element, degree in degrees.items()), default=0.0)


def context_of(
    figure: Figure,
    text: Candidates[Text],
    object: Candidates[Element],
    high_level: Candidates[Element],
    label: Candidates[Label],
) -> Context:
    """The context of the best supported candidates, made once for all who ask."""
    elements = best_supported(object, high_level)
    labels = {each: label.support(each) * text.support(each.text) for each in label[:_MAX_LABELS]}
    key = (*elements.items(), *labels.items())
    known = _contexts(figure)
    if key not in known:
        known.clear()
        known[key] = Context(figure, elements, labels)
    return known[key]


def per_context(derive: Callable[[Context], T]) -> Callable[[Context], T]:
    """Compute a function of a context once, for all the rules that build on it."""

    @wraps(derive)
    def remembered(context: Context) -> T:
        if derive not in context.derived:
            context.derived[derive] = derive(context)
        return cast(T, context.derived[derive])

    return remembered


@per_figure
def _contexts(figure: Figure) -> dict[object, Context]:
    return {}
