"""Trains the label reader on generated crops. Labelled figures only measure it."""

from collections.abc import Callable, Iterator
from typing import cast

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from nutsbolts.physics.diagram.figure import Pixels
from nutsbolts.physics.diagram.networks import Training
from nutsbolts.physics.diagram.text.crops import line_crop
from nutsbolts.physics.diagram.text.decoding import ALPHABET
from nutsbolts.physics.diagram.text.fitting import fit
from nutsbolts.physics.diagram.text.reader import GAP, WEIGHTS, Reader, lay_out, read_lines
from nutsbolts.physics.matching import spelling
from nutsbolts.physics.scene import Text

CropSource = Callable[[np.random.Generator], tuple[Pixels, Text]]
"""Draws a grey image with one label in it. An empty text marks ink that is no level line of text."""

STEPS = 9000
_STRIP = 4096  # pixels of lines in one step
_POOL = 20_000
_FRESH = 0.5  # the share of a step's crops that are new; the others are drawn again from the pool
_JITTER = 0.05  # of the box's height
_LOOSE = 0.25
_LOOSE_SHARE = 0.15


def train(training: Training, crops: CropSource) -> None:
    """Write `reader.safetensors` to `training.out`."""
    batches = _batches(crops, np.random.default_rng(training.seed))
    real = [
        (line_crop(cast(Pixels, cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)), text.box), spelling(text.text))
        for image, scene in training.labelled
        for text in scene.texts
    ]

    def accuracy(reader: Reader) -> float:
        found = read_lines([line for line, _ in real], reader)
        right = [spelling(next(iter(texts))) == truth for texts, (_, truth) in zip(found, real, strict=True)]
        return sum(right) / max(1, len(right))

    fit(
        WEIGHTS,
        Reader,
        lambda reader: _loss(reader, next(batches), training.device),
        accuracy,
        STEPS,
        training,
    )


def _batches(crops: CropSource, rng: np.random.Generator) -> Iterator[list[tuple[Pixels, str]]]:
    pool: list[tuple[Pixels, Text]] = []
    batch: list[tuple[Pixels, str]] = []
    length = GAP
    while True:
        slot = int(rng.integers(_POOL))
        if slot >= len(pool):
            slot = len(pool)
            pool.append(crops(rng))
        elif rng.random() < _FRESH:
            pool[slot] = crops(rng)
        line = _roughly_cut(*pool[slot], rng)
        if length + line.shape[1] + GAP > _STRIP:
            yield batch
            batch, length = [], GAP
        batch.append((line, pool[slot][1].text.replace("ϕ", "φ")))
        length += line.shape[1] + GAP


def _roughly_cut(gray: Pixels, text: Text, rng: np.random.Generator) -> Pixels:
    slack = rng.normal(_JITTER / 3, _JITTER, 4).clip(-2 * _JITTER)
    if rng.random() < _LOOSE_SHARE:
        slack += rng.uniform(0, _LOOSE, 4)
    left, top, right, bottom = text.box + slack * (-1, -1, 1, 1) * (text.box[3] - text.box[1])
    return line_crop(gray, (left, top, right, bottom))


def _loss(reader: Reader, batch: list[tuple[Pixels, str]], device: str) -> Tensor:
    """Lines are scored in groups of like length, because CTC pads a group to its longest."""
    batch = sorted(batch, key=lambda example: example[0].shape[1])
    strip, used, spans = lay_out([line for line, _ in batch], _STRIP)
    frames = reader(strip.to(device), used.to(device))
    total: Tensor = frames.new_zeros(())
    for group in np.array_split(range(len(batch)), [len(batch) * 3 // 5, len(batch) * 9 // 10]):
        if not len(group):
            continue
        lengths = [spans[i].stop - spans[i].start for i in group]
        rows = torch.arange(max(lengths))[:, None] + torch.tensor([spans[i].start for i in group])
        texts = [batch[i][1] for i in group]
        total = total + nn.functional.ctc_loss(
            nn.functional.embedding(rows.clamp(max=len(frames) - 1).to(device), frames),
            torch.tensor([ALPHABET.index(c) for c in "".join(texts)], dtype=torch.long, device=device),
            torch.tensor(lengths),
            torch.tensor([len(text) for text in texts]),
            reduction="sum",
            zero_infinity=True,
        )
    return total / len(batch)
