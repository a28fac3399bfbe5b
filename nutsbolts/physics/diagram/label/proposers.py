"""Over-generating labels."""

from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.label.association import associate
from nutsbolts.physics.scene import Element, Label, Text
from nutsbolts.solver.pipeline.candidates import Candidates

_PER_TEXT = 5
_ALWAYS = 2
_MIN_BELIEF = 0.01


def proximity(
    figure: Figure, text: Candidates[Text], object: Candidates[Element], high_level: Candidates[Element]
) -> dict[Label, float]:
    """For each text, the few elements that it lies by, leads to, or shares a symbol with.

    The nearest element is among them however ill the text suits it, since the text may be misread.
    """
    association = associate(figure, text, object, high_level)
    found = {}
    for words, beliefs in association.beliefs.items():
        ranked = sorted(beliefs, key=lambda element: -beliefs[element] * association.elements[element])
        for rank, element in enumerate(ranked[:_PER_TEXT]):
            if rank < _ALWAYS or beliefs[element] >= _MIN_BELIEF:
                found[Label(words, element)] = beliefs[element]
        offsets = association.offsets[words]
        if beliefs and offsets:
            nearest = min(offsets, key=offsets.__getitem__)
            found[Label(words, nearest)] = beliefs.get(nearest, 0.0)
    return found
