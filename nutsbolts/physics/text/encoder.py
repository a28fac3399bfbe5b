"""A small BERT that scores the same tags as the linear taggers, from the whole of a text."""

import gzip
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load, save
from torch import Tensor, nn
from torch.nn import functional

from nutsbolts.physics.quantised import quantised, restored
from nutsbolts.physics.text.tagger import numbered
from nutsbolts.physics.text.wordpieces import LONGEST, Pieces
from nutsbolts.physics.threads import one_thread

WIDTH, LAYERS, _HEADS = 384, 4, 12
_EPSILON = 1e-12
_LEVELS = 9


class Names(NamedTuple):
    """Of the pieces, the taggers, and the `concepts`: the marks on pieces and the facets of tags."""

    vocabulary: Sequence[str]
    taggers: Sequence[str]
    concepts: Sequence[str]


class Batch(NamedTuple):
    """`pieces` and `present` are (texts, length). Mark `marks[i]` is on piece `marked[i]` of all of them."""

    pieces: Tensor
    present: Tensor
    marks: Tensor
    marked: Tensor


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mixed, self.done = nn.LayerNorm(WIDTH, _EPSILON), nn.LayerNorm(WIDTH, _EPSILON)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        query, key, value = self.attend(states).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4).float()
        with torch.autocast(states.device.type, enabled=False):
            seen = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        states = self.mixed(states + self.mix(seen.transpose(1, 2).flatten(2)))
        done: Tensor = self.done(states + self.narrow(functional.gelu(self.widen(states))))
        return done


class Encoder(nn.Module):
    """A concept has one vector as a mark and as a facet, so a cue serves a tag that has few examples."""

    def __init__(self, names: Names) -> None:
        super().__init__()
        self.names = names
        self.words = nn.Parameter(torch.zeros(len(names.vocabulary), WIDTH), requires_grad=False)
        self.positions = nn.Parameter(torch.zeros(LONGEST, WIDTH))
        self.concepts = nn.Parameter(torch.zeros(len(names.concepts), WIDTH))
        self.norm, self.layers = nn.LayerNorm(WIDTH, _EPSILON), nn.ModuleList(Layer() for _ in range(LAYERS))
        self.views = nn.ModuleDict({name: nn.Linear(WIDTH, WIDTH) for name in names.taggers})

    @cached_property
    def vocabulary(self) -> Mapping[str, int]:
        return numbered(self.names.vocabulary)

    @cached_property
    def concept(self) -> Mapping[str, int]:
        return numbered(self.names.concepts)

    def batch(self, texts: Sequence[Pieces]) -> Batch:
        rows = [torch.tensor([self.vocabulary[piece.text] for piece in text.all]) for text in texts]
        pieces = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        marks = [
            (self.concept[mark], row * pieces.shape[1] + column)
            for row, text in enumerate(texts)
            for column, piece in enumerate(text.all)
            for mark in piece.marks
            if mark in self.concept
        ]
        parts = pieces.clamp(min=0), pieces >= 0, *torch.tensor(marks, dtype=torch.long).reshape(-1, 2).T
        return Batch(*(part.to(self.words.device) for part in parts))

    def forward(self, batch: Batch) -> Tensor:
        """A state for each piece: (texts, length, WIDTH)."""
        words = self.words[batch.pieces].flatten(0, 1)
        marked = words.index_add(0, batch.marked, self.concepts[batch.marks], alpha=0.5)
        states: Tensor = self.norm(
            marked.view(*batch.pieces.shape, -1) + self.positions[: batch.pieces.shape[1]]
        )
        for layer in self.layers:
            states = layer(states, batch.present)
        return states

    @torch.no_grad()
    @one_thread()
    def read(self, pieces: Pieces) -> dict[str, Tensor]:
        """By tagger, the `scores` at each piece of one text."""
        states = self(self.batch([pieces]))[0]
        return {tagger: self.scores(tagger, states) for tagger in self.names.taggers}

    def scores(self, tagger: str, states: Tensor) -> Tensor:
        """For each state, one per concept, and then a 0 with which to pad a tag."""
        return functional.pad(self.views[tagger](states) @ self.concepts.T, (0, 1))


def save_encoder(encoder: Encoder, path: Path) -> None:
    """As compressed safetensors, at under six bits a weight."""
    names = torch.frombuffer(bytearray(json.dumps(encoder.names).encode()), dtype=torch.uint8)
    stored = save({"names": names, **quantised(encoder.state_dict(), _LEVELS)})
    path.write_bytes(gzip.compress(stored, mtime=0))


def load_encoder(path: Path) -> Encoder:
    stored = load(gzip.decompress(path.read_bytes()))
    with torch.device("meta"):
        encoder = Encoder(Names(*json.loads(stored.pop("names").numpy().tobytes())))
    encoder.load_state_dict(restored(stored), assign=True)
    return encoder.eval()
