"""What the learned judge of labels sees."""

from collections.abc import Sequence

from nutsbolts.physics.contact import box_distance, contains, gap_to_box
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.label.association import Association, associate
from nutsbolts.physics.diagram.label.placement import offset, reach
from nutsbolts.physics.geometry import box_center, project
from nutsbolts.physics.meaning import fit
from nutsbolts.physics.notation import read_notation, words
from nutsbolts.physics.rivalry import duplicates
from nutsbolts.physics.scene import BODIES, SEGMENTS, Element, Label, Text
from nutsbolts.solver.pipeline.candidates import Candidates


def label_features(
    figure: Figure,
    candidates: Sequence[Label],
    text: Candidates[Text],
    object: Candidates[Element],
    high_level: Candidates[Element],
) -> list[dict[str, float]]:
    """The content and place of each text, and how its claim stands among its rivals'."""
    association = associate(figure, text, object, high_level)
    return [
        _of_pair(label.text, label.element)
        | (_among_rivals(label.text, label.element, association) if label in association else {})
        for label in candidates
    ]


def _of_pair(text: Text, element: Element) -> dict[str, float]:
    said, center = read_notation(text.text), box_center(text.box)
    features = {
        "fit": fit(text.text, element.kind),
        "gap": gap_to_box(element, text.box) / reach(text),
        "offset": offset(text, element) / reach(text),
        "inside": float(contains(element, center)),
        "words": len(words(text.text)),
        "equation": float(said.is_equation),
        "has_measure": float(bool(said.measures)),
        "is_arrow": float(element.kind == "arrow"),
        "is_angle": float(element.kind == "angle"),
        "is_body": float(element.kind in BODIES),
    }
    if element.kind in SEGMENTS:
        features["along"] = project(center, element.points[0], element.points[1])[0] / (element.length or 1.0)
        features["tip_gap"] = box_distance(text.box, element.points[1]) / reach(text)
    return features


def _among_rivals(text: Text, element: Element, association: Association) -> dict[str, float]:
    support, beliefs, claims = association.elements, association.beliefs[text], association.claims[text]
    others = [other for other in beliefs if other != element]
    rivals = [other for other in others if not duplicates(element, other)]
    twins = [other for other in others if duplicates(element, other)]
    belief, claim = beliefs.get(element, 0.0), claims.get(element, 0.0)
    return {
        "text_support": association.texts[text],
        "element_support": support[element],
        "claim": claim,
        "belief": belief,
        "claim_lead": claim - max((claims[e] * support[e] for e in rivals), default=0.0),
        "belief_lead": belief * support[element]
        - max((beliefs[e] * support[e] for e in rivals), default=0.0),
        "support_lead": support[element] - max((support[e] for e in twins), default=0.0),
        "taken": association.taken[text].get(element, 0.0),
        "leader": association.leaders[text].get(element, 0.0),
        "legend": association.legends[text].get(element, 0.0),
    }
