"""Tuning the encoder, from MiniLM's first layers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from nutsbolts.physics.text.encoder import LAYERS, WIDTH, Encoder, Names
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import INDEPENDENT, numbered
from nutsbolts.physics.text.tagger_fitting import Example
from nutsbolts.physics.text.tags import TAGGERS
from nutsbolts.physics.text.wordpieces import BREAK, LONGEST, MASK, OPENING, UNKNOWN, Pieces, split

Labelled = tuple[Passage, Sequence[tuple[str, Example]]]
"""A text, and its examples with the name of each one's tagger."""

_COMMON = range(999, 9000)  # MiniLM's pieces are by falling frequency, after its special ones.
_FEWEST_USES = 3
_BATCH_PIECES = 640
_RATE, _NEW_RATE, _DECAY = 3e-4, 1e-3, 0.1
_WARM_UP = 40  # steps
_MASKED, _UNMARKED = 0.08, 0.1
_SMOOTHING = 0.02
_LAYER_NAMES = {
    "attend": [f"attention.self.{name}" for name in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "mixed": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "done": ["output.LayerNorm"],
}


class _Target(NamedTuple):
    """`facets` is (tags, 2), padded with -1, and `true` has a number for each tag."""

    piece: int
    facets: Tensor
    true: Tensor


class Lesson(NamedTuple):
    pieces: Pieces
    targets: dict[str, list[_Target]]


def pretrained_minilm() -> Path:
    """The folder of its weights and vocabulary, from the model hub."""
    from huggingface_hub import hf_hub_download

    repository = "sentence-transformers/all-MiniLM-L6-v2"
    hf_hub_download(repository, "vocab.txt")
    return Path(hf_hub_download(repository, "model.safetensors")).parent


def new_encoder(minilm: Path, labelled: Sequence[Labelled]) -> Encoder:
    """It keeps the common pieces, and those of these texts. A concept starts as the mean of its words."""
    known = numbered((minilm / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n"))
    pieces = [piece for passage, _ in labelled for piece in Pieces.of(passage, known).all]
    kept = {piece.text for piece in pieces} | {OPENING, BREAK, MASK, UNKNOWN}
    kept |= {
        text for text, n in known.items() if text.isascii() and (n in _COMMON or len(text.strip("#")) < 3)
    }
    marks = Counter(mark for piece in pieces for mark in piece.marks)
    examples = [example for _, own in labelled for example in own]
    concepts = {facet for _, (context, _) in examples for tag in context.tags for facet in tag}
    concepts |= {mark for mark, uses in marks.items() if uses >= _FEWEST_USES}
    encoder = Encoder(Names(sorted(kept), TAGGERS, sorted(concepts)))

    stored = load_file(minilm / "model.safetensors")
    words = stored["embeddings.word_embeddings.weight"]
    meanings = [
        [
            known[piece]
            for word in re.findall(r"[a-z]+|\S", name.replace("_", " ").lower())
            for piece in split(word, known)
        ]
        for name in encoder.names.concepts
    ]
    state = {
        "words": words[[known[text] for text in encoder.names.vocabulary]],
        "positions": stored["embeddings.position_embeddings.weight"][:LONGEST]
        + stored["embeddings.token_type_embeddings.weight"][0],
        "concepts": torch.stack([(words[own] - words.mean(0)).mean(0) for own in meanings]),
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = stored[f"embeddings.LayerNorm.{kind}"]
        for n in range(LAYERS):
            for ours, theirs in _LAYER_NAMES.items():
                state[f"layers.{n}.{ours}.{kind}"] = torch.cat(
                    [stored[f"encoder.layer.{n}.{name}.{kind}"] for name in theirs]
                )
        start = torch.eye(WIDTH) / 2 if kind == "weight" else torch.zeros(WIDTH)
        state |= {f"views.{name}.{kind}": start for name in encoder.names.taggers}
    encoder.load_state_dict(state)
    return encoder


def lessons(encoder: Encoder, labelled: Sequence[Labelled]) -> list[Lesson]:
    found, facets = [], dict[tuple[tuple[str, ...], ...], Tensor]()
    for passage, examples in labelled:
        pieces, targets = Pieces.of(passage, encoder.vocabulary), defaultdict(list)
        for name, (context, true) in examples:
            if context.place and (index := pieces.index(context.place)) is not None:
                if (tags := tuple(context.tags)) not in facets:
                    facets[tags] = torch.tensor([[*map(encoder.concept.get, tag), -1][:2] for tag in tags])
                targets[name].append(
                    _Target(index, facets[tags], torch.tensor([t in true for t in tags]).float())
                )
        found.append(Lesson(pieces, targets))
    return found


def tune(
    encoder: Encoder,
    taught: Sequence[Lesson],
    epochs: float,
    rng: np.random.Generator,
    log: Callable[[float, int], None],
) -> None:
    """By AdamW, at a rate that falls to 0. Words are masked and marks dropped at random."""
    new = [encoder.concepts, *encoder.views.parameters()]
    old = [encoder.positions, *encoder.norm.parameters(), *encoder.layers.parameters()]
    groups = [{"params": old, "lr": _RATE}, {"params": new, "lr": _NEW_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    batches = [batch for _ in range(int(np.ceil(epochs))) for batch in _batches(taught, rng)]
    steps = max(1, round(len(batches) * epochs / np.ceil(epochs)))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1, 1.5 * (1 - step / steps))
    )
    losses = []
    for step, batch in enumerate(batches[:steps], 1):
        loss = _loss(encoder, batch, rng)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*old, *new], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0 or step == steps:
            log(float(np.mean(losses[-100:])), step)


def _batches(taught: Sequence[Lesson], rng: np.random.Generator) -> Iterator[list[Lesson]]:
    """Of texts of about one length."""
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(taught, key=lambda lesson: len(lesson.pieces.all) * rng.uniform(0.93, 1.07)):
        if len(batches[-1]) * len(lesson.pieces.all) > _BATCH_PIECES:
            batches.append([])
        batches[-1].append(lesson)
    return (batches[i] for i in rng.permutation(len(batches)))


def _loss(encoder: Encoder, taught: Sequence[Lesson], rng: np.random.Generator) -> Tensor:
    batch, device = encoder.batch([lesson.pieces for lesson in taught]), encoder.words.device
    masked = torch.from_numpy(rng.random(tuple(batch.pieces.shape)) < _MASKED).to(device)
    kept = torch.from_numpy(rng.random(len(batch.marks)) > _UNMARKED).to(device)
    pieces = batch.pieces.masked_fill(masked, encoder.vocabulary[MASK])
    is_quick = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    with torch.autocast(device.type, torch.bfloat16, enabled=is_quick):
        states = encoder(batch._replace(pieces=pieces, marks=batch.marks[kept], marked=batch.marked[kept]))
    terms = [states.new_zeros(())]
    for name in encoder.names.taggers:
        own = [(row, target) for row, lesson in enumerate(taught) for target in lesson.targets.get(name, ())]
        at = states[[row for row, _ in own], [target.piece for _, target in own]]
        for scores, (_, target) in zip(encoder.scores(name, at), own, strict=True):
            odds, true = scores[target.facets].sum(1), target.true.to(device)
            if name in INDEPENDENT:
                terms.append(functional.binary_cross_entropy_with_logits(odds, true, reduction="sum") / 2)
            else:
                terms.append(functional.cross_entropy(odds, true, label_smoothing=_SMOOTHING))
    return torch.stack(terms).sum() / len(taught)
