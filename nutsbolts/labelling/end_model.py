"""The end model: a linear reader of texts that learns from the votes, and then votes beside them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nutsbolts.labelling.passages import Passage
from nutsbolts.labelling.phrases import Phrases
from nutsbolts.solver.labelling.votes import Floats

_CHUNK_ROWS = 4096


@dataclass(frozen=True)
class EndModel:
    """Its log odds are linear in a passage's phrases and in its vector from the encoder."""

    phrases: Phrases
    encoder: str | None
    spans: int
    by_phrase: Floats
    by_vector: Floats
    bias: Floats

    def scores(self, passages: Sequence[Passage]) -> Floats:
        parts = [np.empty((0, len(self.bias)))]
        for first in range(0, len(passages), _CHUNK_ROWS):
            chunk = passages[first : first + _CHUNK_ROWS]
            if len(chunk[0].order) != self.spans:
                raise ValueError(
                    f"the model was fitted with {self.spans} spans a row, not {len(chunk[0].order)}"
                )
            vectors = encoded(self.encoder, chunk)
            if vectors.shape[1] != len(self.by_vector):
                raise ValueError(f"the encoder {self.encoder} is not the one that the model was fitted with")
            parts.append(self.phrases.vectors(chunk) @ self.by_phrase + vectors @ self.by_vector + self.bias)
        return np.concatenate(parts)


def encoded(encoder: str | None, passages: Sequence[Passage]) -> NDArray[np.float32]:
    if encoder is None:
        return np.empty((len(passages), 0), np.float32)
    from nutsbolts.labelling.encoder import encoder_named

    return encoder_named(encoder).vectors(passages)
