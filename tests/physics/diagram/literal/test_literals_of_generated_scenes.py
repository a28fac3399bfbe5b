from dataclasses import replace

from nutsbolts.datasets.generator import generate
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.label.proposers import proximity
from nutsbolts.physics.diagram.literal.proposers import PROPOSERS
from nutsbolts.physics.scene import BODIES, HIGH_LEVEL
from nutsbolts.physics.scoring import score_scenes
from nutsbolts.solver.pipeline.candidates import Candidates


def gold_and_parsed(seed):
    problem = generate(seed, damage=False)
    figure = Figure(problem.image)
    gold = problem.scene.scaled(figure.scale)
    stages = [Candidates(dict.fromkeys(gold.texts, 1.0))]
    stages += [
        Candidates({e: 1.0 for e in gold.elements if e.kind in kinds}) for kinds in (BODIES, HIGH_LEVEL)
    ]
    labels = proximity(figure, *stages)
    scores = [propose(figure, *stages, Candidates(labels)) for propose in PROPOSERS.values()]
    return gold, replace(
        gold,
        labels=tuple(label for label, belief in labels.items() if belief > 0.5),
        literals=tuple(literal for found in scores for literal, score in found.items() if score > 0.5),
    )


def test_true_elements_and_texts_give_the_true_labels_and_literals():
    scores = score_scenes(map(gold_and_parsed, range(40)))
    assert scores["label"].f1 > 0.92
    assert scores["parse"].f1 > 0.94
