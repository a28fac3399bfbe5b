"""What bi-lattice logic and the grammar share: from their beliefs to a parse, and learning from parses."""

from collections.abc import Callable

import numpy as np

from nutsbolts.ablations.baselines.constraints import Constraints
from nutsbolts.ablations.baselines.tuning import threshold
from nutsbolts.ablations.bench import Material
from nutsbolts.solver.pipeline.prediction import Prediction
from nutsbolts.solver.psl.compiled import Floats, Mask

Formalism = Callable[[Material, Floats], Floats]
"""Each candidate's probability, once fitted to these truths, which are NaN where unknown."""

_ROUNDS = 2


def parsed_by(formalism: Formalism, material: Material) -> dict[str, Prediction]:
    """Unlabelled items are learned from by Viterbi EM: their best parses stand in for labels."""
    atoms, shown = material.evidence.atoms, material.trial.shown
    truth = atoms["truth"].to_numpy(float)
    open_to_em = atoms["item"].isin([item for item in shown if not shown[item]]).to_numpy()
    open_to_em = open_to_em & atoms.stage.isin(atoms.stage[truth == 1]).to_numpy()
    belief = formalism(material, truth)
    for _ in range(_ROUNDS if open_to_em.any() else 0):
        belief = formalism(material, np.where(open_to_em, _best_parse(material, belief, open_to_em), truth))
    scored = atoms["item"].isin(material.trial.scored).to_numpy()
    return material.predictions(belief, _best_parse(material, belief, scored))


def _best_parse(material: Material, belief: Floats, wanted: Mask) -> Mask:
    evidence, gain = material.evidence, belief.copy()
    for stage, votes in evidence.votes.items():
        own = votes.index.to_numpy(np.int64)
        truth = evidence.atoms["truth"].to_numpy(float)[own]
        gain[own] -= threshold(belief[own], truth, evidence.gold.get(stage, 0))
    return Constraints.of(evidence.knowledge, evidence.knowledge.hard).best(
        gain, evidence.atoms["item"], wanted
    )
