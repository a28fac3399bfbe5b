"""The diagram parser as a `Pipeline`: the seven stages of the paper's Figure 2."""

from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path

from PIL import Image

from nutsbolts.physics.diagram import sameness, stages, supervision
from nutsbolts.physics.diagram.figure import SUFFIXES, Figure, load_figure
from nutsbolts.physics.diagram.line.sameness import same_line
from nutsbolts.physics.diagram.literal.statements import rival_key
from nutsbolts.physics.diagram.parse import Parse
from nutsbolts.physics.diagram.relations import add_relations
from nutsbolts.physics.scene import Element, Label, Literal, Text
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.prediction import Prediction

PROFILES = ("default", "full")

_RULES = Path(__file__).with_name("rules.psl")
_PLAUSIBLE = 0.12
_CLASSICAL_WORTH = 0.4  # The support that a sure proposal has without the detector.


def diagram_pipeline(profile: str = "default") -> Pipeline:
    """A new, unfitted pipeline whose items are image files. `profile="full"` adds the slow approximators."""
    if profile not in PROFILES:
        raise ValueError(f"unknown profile {profile!r}; there are {list(PROFILES)}")
    pipeline = Pipeline(
        load_figure,
        name=f"diagram-{profile}",
        suffixes=SUFFIXES,
        load_labels=supervision.load_labels,
        score=supervision.score,
        draw=_draw,
    )
    full, kind = profile == "full", attrgetter("kind")

    line = pipeline.stage("line", value_type=Element, kind=kind, same=same_line, match=sameness.element_match)
    stages.add_line(line, full)

    corner = pipeline.stage(
        "corner", after=[line], value_type=Element, same=sameness.same_corner, match=sameness.element_match
    )
    stages.add_corner(corner)

    text = pipeline.stage(
        "text",
        value_type=Text,
        same=sameness.same_text,
        match=sameness.text_match,
        support=_led_by_detector,
        plausible=_PLAUSIBLE,
    )
    stages.add_text(text, full)

    body, high_level = (
        pipeline.stage(
            name,
            after=list(pipeline.stages),
            value_type=Element,
            kind=kind,
            same=sameness.same_element,
            match=sameness.element_match,
            support=_led_by_detector,
            plausible=_PLAUSIBLE,
        )
        for name in ("object", "high_level")
    )
    stages.add_object(body, full)
    stages.add_high_level(high_level)

    label = pipeline.stage(
        "label",
        after=[high_level],
        value_type=Label,
        kind=attrgetter("element.kind"),
        match=sameness.label_match,
        support=lambda proposed, judged: max(proposed.values()),
    )
    stages.add_label(label, full)

    literal = pipeline.stage(
        "literal",
        after=[label],
        value_type=Literal,
        kind=attrgetter("predicate"),
        match=sameness.literal_match,
        at_most_one=rival_key,
    )
    stages.add_literal(literal)

    add_relations(pipeline)
    pipeline.rule(_RULES)
    return pipeline


def _led_by_detector(proposed: Mapping[str, float], judged: Mapping[str, float]) -> float:
    others = max((vote for name, vote in proposed.items() if name != stages.DETECTOR), default=0.0)
    return 1 - (1 - proposed.get(stages.DETECTOR, 0.0)) * (1 - _CLASSICAL_WORTH * others)


def _draw(figure: Figure, prediction: Prediction) -> Image.Image:
    return Parse(figure, prediction).overlay()
