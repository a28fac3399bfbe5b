"""Rules that vote on whether a text labels an element, given that both exist."""

from collections.abc import Sequence

from nutsbolts.physics.contact import box_distance, closeness, contains
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.label.appearance import stroke_tint, text_heading, text_tint, tint_match
from nutsbolts.physics.diagram.label.association import associate
from nutsbolts.physics.diagram.label.placement import in_opening, reach
from nutsbolts.physics.geometry import box_center, turn
from nutsbolts.physics.meaning import fit
from nutsbolts.physics.scene import DIRECTED, SEGMENTS, Element, Label, Text
from nutsbolts.solver.pipeline.candidates import Candidates

Votes = list[float | None]

_PARALLEL = 15  # degrees
_HOLDERS = frozenset({"block", "ball"})


def type_matching(figure: Figure, candidates: Sequence[Label]) -> Votes:
    """The text suits the kind of element: `F` an arrow, `x` an axis, `5 kg` a body."""
    return [fit(label.text.text, label.element.kind) for label in candidates]


def orientation(figure: Figure, candidates: Sequence[Label]) -> Votes:
    """The text runs the way that a straight element does. Abstains on a text with no long axis."""
    headings = {text: text_heading(figure, text) for text in {label.text for label in candidates}}

    def vote(label: Label) -> float | None:
        slant = headings[label.text]
        if slant is None or label.element.kind not in SEGMENTS:
            return None
        return closeness(turn(slant, label.element.heading, period=180), _PARALLEL)

    return [vote(label) for label in candidates]


def same_colour(figure: Figure, candidates: Sequence[Label]) -> Votes:
    """The text has the hue of its arrow. Abstains unless both are coloured."""
    texts = {text: text_tint(figure, text) for text in {label.text for label in candidates}}
    arrows = {
        e: stroke_tint(figure, e) for e in {label.element for label in candidates} if e.kind in DIRECTED
    }
    return [tint_match(texts[c.text], arrows[c.element]) if c.element in arrows else None for c in candidates]


def usual_place(figure: Figure, candidates: Sequence[Label]) -> Votes:
    """The text is inside its block or ball, at the tip of its arrow or axis, or in its angle's opening."""

    def vote(text: Text, element: Element) -> float | None:
        if element.kind in _HOLDERS:
            return float(contains(element, box_center(text.box)))
        if element.kind in DIRECTED:
            return closeness(box_distance(text.box, element.points[1]), 2 * reach(text))
        return float(in_opening(element, box_center(text.box))) if element.kind == "angle" else None

    return [vote(label.text, label.element) for label in candidates]


def assignment(
    figure: Figure,
    candidates: Sequence[Label],
    text: Candidates[Text],
    object: Candidates[Element],
    high_level: Candidates[Element],
) -> Votes:
    """The pair is in the best one-to-one assignment of texts to elements."""
    association = associate(figure, text, object, high_level)
    return [float(association.is_assigned(label)) if label in association else None for label in candidates]
