"""What training minimises."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from nutsbolts.physics.diagram.detector.batches import Batch
from nutsbolts.physics.diagram.detector.families import FAMILIES, Family
from nutsbolts.physics.diagram.detector.heat import SEEDS_EACH
from nutsbolts.physics.diagram.detector.network import Detector, Verdict, peaks
from nutsbolts.physics.diagram.detector.outlines import KINDS
from nutsbolts.physics.scene import DIRECTED

_WEIGHTS = {"heat": 0.07, "guess": 1.5, "refine": 1.5, "kind": 0.7, "direction": 0.5}
_TYPICAL_THINGS = 12  # in one figure
_DECOYS_EACH = 10  # for one figure
_JITTER = 1.6  # steps of an outline's frame
_OFF_TARGET = 0.2  # heat
_ROUNDS = 2

# Costs, where 1 is the limit of a match.
_SURELY_RIGHT = 0.5
_SURELY_WRONG = 1.2
_WITHIN_REACH = 2.5


def losses(detector: Detector, batch: Batch, false_peaks: int, rng: torch.Generator) -> dict[str, Tensor]:
    """The weighted terms, per thing. `false_peaks` of each figure's heat go to the refiners too."""
    maps = detector(batch.images)
    likely = maps.heat.detach().sigmoid()
    focus = batch.weight * (likely - batch.heat).abs()
    terms = dict.fromkeys(_WEIGHTS, likely.new_zeros(()))
    terms["heat"] = cross_entropy(maps.heat, batch.heat, focus, reduction="sum")

    decoys = _decoys((likely * (1 - batch.heat))[..., : len(KINDS)], rng)
    stray = (peaks(likely) * (batch.heat < _OFF_TARGET))[..., : len(KINDS)]
    highest = stray.flatten().topk(false_peaks * len(stray)).indices
    decoys = torch.cat([decoys, torch.stack(torch.unravel_index(highest, stray.shape), 1)])
    guesses = detector.guess(maps, torch.cat([batch.seeds.flatten(0, 1), decoys]))
    seeded, decoyed = guesses[: -len(decoys)].view(-1, SEEDS_EACH, 4, 2), guesses[-len(decoys) :]
    for family, refiner in zip(FAMILIES, detector.refiners, strict=True):
        own, false = family.has(batch.kinds), family.has(decoys[:, 3])
        gold = batch.outlines[own]
        error, _ = family.error(gold.repeat_interleave(SEEDS_EACH, 0), seeded[own].flatten(0, 1))
        terms["guess"] = terms["guess"] + error.sum() / SEEDS_EACH

        images = torch.cat([batch.owners[own], batch.owners[own], decoys[false, 0]])
        outlines = torch.cat([seeded[own, 0], _jittered(family, gold, rng), decoyed[false]])
        for _ in range(_ROUNDS if len(images) else 0):
            outlines = outlines.detach()
            verdict = refiner(maps, images, outlines)
            for name, term in _verdict_terms(family, batch, images, outlines, verdict).items():
                terms[name] = terms[name] + term / (2 * _ROUNDS)
            outlines = verdict.outlines
    things = max(len(batch.outlines), _TYPICAL_THINGS * len(batch.images))
    return {name: _WEIGHTS[name] * term / things for name, term in terms.items()}


def _verdict_terms(
    family: Family, batch: Batch, images: Tensor, outlines: Tensor, verdict: Verdict
) -> dict[str, Tensor]:
    """Each outline is scored by how well it fits a true one of each kind, and moved to the nearest."""
    own = family.has(batch.kinds)
    gold, kinds = batch.outlines[own], batch.kinds[own]
    if not len(gold):
        return {"kind": cross_entropy(verdict.kinds, torch.zeros_like(verdict.kinds), reduction="sum")}
    costs = family.cost(gold[None], outlines[:, None]).masked_fill(
        images[:, None] != batch.owners[own], torch.inf
    )
    fit = ((_SURELY_WRONG - costs) / (_SURELY_WRONG - _SURELY_RIGHT)).clamp(0, 1)
    right = torch.zeros_like(verdict.kinds).scatter_reduce(
        1, (kinds - family.first).expand_as(fit), fit, "amax"
    )
    least, nearest = costs.min(1)
    near = least < _WITHIN_REACH
    error, order = family.error(gold[nearest[near]], verdict.outlines[near])
    directed = kinds.new_tensor([kind in DIRECTED for kind in KINDS])[kinds[nearest[near]]]
    return {
        "kind": cross_entropy(verdict.kinds, right, reduction="sum"),
        "refine": error.sum(),
        "direction": cross_entropy(verdict.backwards[near], (order > 0).float(), directed, reduction="sum"),
    }


def _decoys(wrongness: Tensor, rng: torch.Generator) -> Tensor:
    """Cells, drawn mostly from where the heat is wrongly high."""
    odds = wrongness.flatten().pow(3).cumsum(0, dtype=torch.double)
    draws = torch.rand(_DECOYS_EACH * len(wrongness), generator=rng).to(odds)
    return torch.stack(torch.unravel_index(torch.searchsorted(odds, draws * odds[-1]), wrongness.shape), 1)


def _jittered(family: Family, gold: Tensor, rng: torch.Generator) -> Tensor:
    """True outlines, each shaken by its own amount, and numbered from any point."""
    noise = torch.randn(gold.shape, generator=rng) * torch.randn(len(gold), 1, 1, generator=rng)
    shaken = gold + _JITTER * noise.to(gold) @ family.frame(gold)
    if family.kinds[0] in DIRECTED:
        shaken = torch.where(
            torch.rand(len(gold), 1, 1, generator=rng).to(gold) < 0.5, shaken.flip(1), shaken
        )
    return family.tidied(shaken)
