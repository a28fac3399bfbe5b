"""The claims of all texts on all elements of one figure, weighed against each other."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from nutsbolts.physics.contact import box_gap, closeness, distance
from nutsbolts.physics.diagram.figure import Figure, per_figure
from nutsbolts.physics.diagram.label.leaders import leader_ends
from nutsbolts.physics.diagram.label.placement import arc_middle, height, offset, reach
from nutsbolts.physics.geometry import Point, box_area, shared_area
from nutsbolts.physics.matching import spelling
from nutsbolts.physics.meaning import fit
from nutsbolts.physics.notation import read_notation, words
from nutsbolts.physics.rivalry import chances, duplicates
from nutsbolts.physics.scene import Element, Label, Text
from nutsbolts.solver.pipeline.candidates import Candidates

Claims = dict[Text, dict[Element, float]]

MAX_TEXTS = 50
MAX_ELEMENTS = 120
_LIKELY = 0.5
_FARTHEST = 220
_LEADER_REACH = 22
_LEADER_CLAIM = 0.7
_LEGEND_CLAIM = 0.5
_NO_ELEMENT = 0.04  # the claim that is as likely to be a label as not
_CROWDING = 0.75
_ROUNDS = 2
_NEGLIGIBLE = 0.02
_SAME_INK = 0.3


class Association:
    """A claim is how well a text suits an element, by content and place, whatever else is there.

    A belief is the chance that the text labels the element if both exist, given all the other claims.
    `taken` is the greatest belief that a competing text labels it instead.
    """

    def __init__(
        self, figure: Figure, texts: Mapping[Text, float], elements: Mapping[Element, float]
    ) -> None:
        self.texts, self.elements = texts, elements
        self.offsets: Claims = {
            text: {e: offset(text, e) for e in elements if box_gap(text.box, e.box) < _FARTHEST}
            for text in texts
        }
        likely = [text for text in texts if texts[text] >= _LIKELY]
        ends = leader_ends(figure, likely, (e for e in elements if elements[e] >= _LIKELY))
        self.leaders: Claims = {text: {} for text in texts}
        self.leaders |= {text: self._led_to(points) for text, points in zip(likely, ends, strict=True)}
        self.claims: Claims = {text: self._own_claims(text) for text in texts}
        self.beliefs = {text: self._beliefs(claims) for text, claims in self.claims.items()}
        self.legends: Claims = {text: self._strongest(self._namesakes(text)) for text in texts}
        for text, borrowed in self.legends.items():
            for element, belief in borrowed.items():
                self.claims[text][element] = max(self.claims[text].get(element, 0.0), _LEGEND_CLAIM * belief)
        self.taken: Claims = {}
        competitors = {text: [other for other in texts if _compete(text, other)] for text in texts}
        for _ in range(_ROUNDS):
            for text, claims in self.claims.items():
                taken = self.taken[text] = self._strongest(competitors[text])
                room = {e: claim * (1 - _CROWDING * taken.get(e, 0.0)) for e, claim in claims.items()}
                self.beliefs[text] = self._beliefs(room)

    def __contains__(self, label: Label) -> bool:
        return label.text in self.texts and label.element in self.elements

    @cached_property
    def assigned(self) -> dict[Text, Element]:
        """The one-to-one assignment with the greatest product of claims, each weighed by support."""
        texts, elements = list(self.texts), list(self.elements)
        gains = np.zeros((len(texts), len(elements)))
        for row, text in enumerate(texts):
            claims = [self.claims[text].get(e, 0.0) * self.elements[e] for e in elements]
            gains[row] = self.texts[text] * np.log(np.maximum(claims, _NO_ELEMENT) / _NO_ELEMENT)
        pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
        return {texts[row]: elements[column] for row, column in pairs if gains[row, column] > 0}

    def is_assigned(self, label: Label) -> bool:
        chosen = self.assigned.get(label.text)
        return chosen is not None and (chosen == label.element or duplicates(chosen, label.element))

    def _led_to(self, ends: list[Point]) -> dict[Element, float]:
        def gap(element: Element, end: Point) -> float:
            target = (
                Element("line", (element.points[1], arc_middle(element)))
                if element.kind == "angle"
                else element
            )
            return distance(target, end)

        return {e: closeness(min(gap(e, end) for end in ends), _LEADER_REACH) for e in self.elements if ends}

    def _own_claims(self, text: Text) -> dict[Element, float]:
        near, led = reach(text), self.leaders[text]
        claims = {}
        for element, gap in self.offsets[text].items():
            placed = max(1 / (1 + (gap / near) ** 2), _LEADER_CLAIM * led.get(element, 0.0))
            if claim := fit(text.text, element.kind) * placed:
                claims[element] = claim
        return claims

    def _beliefs(self, claims: Mapping[Element, float]) -> dict[Element, float]:
        won = chances(claims, self.elements.__getitem__)
        return {e: chance * (1 - closeness(claims[e], _NO_ELEMENT)) for e, chance in won.items()}

    def _strongest(self, texts: Iterable[Text]) -> dict[Element, float]:
        """For each element, the greatest belief that one of these texts exists and labels it."""
        strongest: dict[Element, float] = {}
        for text in texts:
            support = self.texts[text]
            for element, belief in self.beliefs[text].items():
                if belief > _NEGLIGIBLE:
                    strongest[element] = max(strongest.get(element, 0.0), support * belief)
        return strongest

    def _namesakes(self, text: Text) -> list[Text]:
        """For an equation such as `F_1 = 10 N`, the texts that show its symbol alone."""
        said = read_notation(text.text)
        if not (said.is_equation and said.symbols):
            return []
        symbol = spelling(said.symbols[0])
        return [
            other for other in self.texts if spelling(other.text) == symbol and not _same_ink(text, other)
        ]


def associate(
    figure: Figure, text: Candidates[Text], object: Candidates[Element], high_level: Candidates[Element]
) -> Association:
    """The association of the best supported candidates, worked out once for all who ask."""
    texts = {t: text.support(t) for t in text[:MAX_TEXTS]}
    elements = best_supported(object, high_level)
    key = (*texts.items(), *elements.items())
    known = _associations(figure)
    if key not in known:
        known.clear()
        known[key] = Association(figure, texts, elements)
    return known[key]


def best_supported(*stages: Candidates[Element]) -> dict[Element, float]:
    supports = [(element, stage.support(element)) for stage in stages for element in stage]
    return dict(sorted(supports, key=lambda pair: -pair[1])[:MAX_ELEMENTS])


@per_figure
def _associations(figure: Figure) -> dict[object, Association]:
    return {}


def _same_ink(a: Text, b: Text) -> bool:
    """Whether two texts are rival readings of one piece of writing."""
    return a == b or shared_area(a.box, b.box) > _SAME_INK * min(box_area(a.box), box_area(b.box))


def _compete(a: Text, b: Text) -> bool:
    """Whether two texts would hardly label one element, as a symbol and its legend, or two lines, may."""
    if _same_ink(a, b):
        return False
    first, second = read_notation(a.text), read_notation(b.text)
    if first.symbols and second.symbols and spelling(first.symbols[0]) == spelling(second.symbols[0]):
        return first.is_equation == second.is_equation
    stacked = box_gap(a.box, b.box) < height(a)
    running_on = a.text.endswith("=") or b.text.endswith("=") or bool(words(a.text) and words(b.text))
    return not (stacked and (running_on or (first.is_equation and second.is_equation)))
