"""The recipe for the bundled detector.

It learns from generated scenes first. Two copies are then tuned, each without one fold of the labelled
figures, and record what they find in that fold. Their mean is tuned on all the figures, and then
for longer among more generated scenes.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from nutsbolts.physics.diagram.detector import HELD_OUT, WEIGHTS
from nutsbolts.physics.diagram.detector.augment import sample_of
from nutsbolts.physics.diagram.detector.batches import batches, generated_samples, shuffled_samples
from nutsbolts.physics.diagram.detector.decoding import detect
from nutsbolts.physics.diagram.detector.fitting import Schedule, blend, fit
from nutsbolts.physics.diagram.detector.held_out import assign_folds, write_held_out
from nutsbolts.physics.diagram.detector.network import Detector, save_detector
from nutsbolts.physics.diagram.figure import Figure
from nutsbolts.physics.diagram.networks import Example, Training
from nutsbolts.physics.scene import Element

PHASES = {
    "first": Schedule(steps=1150, rate=2e-3, false_peaks=0),
    "generated": Schedule(steps=2400, rate=2e-3),
    "fold0": Schedule(steps=600, rate=1.5e-3, cooling=0.8),
    "fold1": Schedule(steps=600, rate=1.5e-3, cooling=0.8),
    "final": Schedule(steps=1900, rate=1.5e-3, cooling=0.8),
    "long": Schedule(steps=7000, rate=1.2e-3, cooling=0.7, real_share=0.3),
    "drawn_first": Schedule(steps=700, rate=2e-3, false_peaks=0),
    "drawn": Schedule(steps=1500, rate=2e-3, cooling=0.6),
}
_FOLDS = 2
_PRETRAINED_SPREAD = 0.06
_SCENES_APART = 100_000


def pretrained_resnet() -> Path:
    """ResNet-18's ImageNet weights, from the model hub."""
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))


def train(training: Training, resnet: Callable[[], Path] | None = pretrained_resnet) -> None:
    """Write the weights and the held-out detections. With `resnet=None`, start from random weights."""
    start = new_detector(resnet() if resnet else None, training.seed).to(training.device)
    run_phase(start, "first", [], training)
    run_phase(start, "generated", [], training)

    folds = assign_folds([image for image, _ in training.labelled], _FOLDS)
    final = deepcopy(start)
    held_out: dict[str, dict[Element, float]] = {}
    for fold in range(_FOLDS):
        tuned = deepcopy(start)
        seen = [example for example, own in zip(training.labelled, folds, strict=True) if own != fold]
        run_phase(tuned, f"fold{fold}", seen, training)
        unseen = (
            Figure(image) for (image, _), own in zip(training.labelled, folds, strict=True) if own == fold
        )
        held_out |= {figure.digest: detect(tuned, figure.rgb) for figure in unseen}
        blend(final, tuned, 1 / (fold + 1))

    # The extra figures are less like mechanics problems, so they are shown half as often.
    real = [*training.labelled, *training.labelled, *training.extra]
    run_phase(final, "final", real, training)
    run_phase(final, "long", real, training)
    training.out.mkdir(parents=True, exist_ok=True)
    save_detector(final, training.out / WEIGHTS)
    write_held_out(training.out / HELD_OUT, held_out)


def train_without_labels(training: Training, resnet: Callable[[], Path] | None = pretrained_resnet) -> None:
    """Write a detector that has seen no real figure, for experiments that withhold labels."""
    detector = new_detector(resnet() if resnet else None, training.seed).to(training.device)
    run_phase(detector, "drawn_first", [], training)
    run_phase(detector, "drawn", [], training)
    training.out.mkdir(parents=True, exist_ok=True)
    write_held_out(training.out / HELD_OUT, {})
    save_detector(detector, training.out / WEIGHTS)


def new_detector(resnet: Path | None, seed: int) -> Detector:
    """Batch normalisation cancels the size of a kernel, so pretrained ones are shrunk to learn faster."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        detector = Detector()
    if resnet:
        trunk, stored = detector.trunk.resnet, load_file(resnet)
        trunk.load_state_dict({name: stored[name] for name in trunk.state_dict()})
        for weight in trunk.parameters():
            if weight.requires_grad and weight.ndim > 1:
                weight.data *= _PRETRAINED_SPREAD / weight.data.std()
    return detector.eval()


def run_phase(detector: Detector, phase: str, real: Sequence[Example], training: Training) -> None:
    """Train on generated scenes that no other phase sees, mixed with any real figures."""
    number, schedule = list(PHASES).index(phase), PHASES[phase]
    rng = np.random.default_rng([training.seed, number])
    drawn = generated_samples(training.generated, number * _SCENES_APART, rng)
    shuffled = shuffled_samples([sample_of(example) for example in real], rng)
    fit(
        detector,
        batches(
            lambda: next(shuffled if real and rng.random() < schedule.real_share else drawn),
            rng,
            training.device,
        ),
        replace(schedule, steps=max(1, round(schedule.steps * training.effort))),
        torch.Generator().manual_seed(int(rng.integers(2**32))),
        lambda name, value, step: training.log(f"detector/{phase}/{name}", value, step),
    )
