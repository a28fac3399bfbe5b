"""Passages as vectors, from a pretrained sentence encoder."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from nutsbolts.labelling.passages import Passage

Vectors = NDArray[np.float32]

_MOST_TOKENS = 128
_BATCH = 16
_MOST_REMEMBERED = 1 << 26  # Numbers. Texts that were fitted are usually predicted next.


class Encoder:
    def __init__(self, tokenizer: Any, network: Any) -> None:
        self._tokenizer, self._network = tokenizer, network.eval()
        self._known: dict[tuple[str, ...], Vectors] = {}

    def vectors(self, passages: Sequence[Passage]) -> Vectors:
        """A row for each passage: the unit mean state of all its tokens, then of each span and each gap."""
        if sum(vector.size for vector in self._known.values()) > _MOST_REMEMBERED:
            self._known = {}
        known = self._known
        new = {each.parts for each in passages} - known.keys()
        by_length = sorted(new, key=lambda parts: (sum(map(len, parts)), parts))
        for first in range(0, len(new), _BATCH):
            batch = by_length[first : first + _BATCH]
            known.update(zip(batch, self._encoded(batch), strict=True))
        return np.stack([known[each.parts] for each in passages])

    @torch.no_grad()
    def _encoded(self, batch: Sequence[tuple[str, ...]]) -> Vectors:
        tokens = self._tokenizer(
            [" ".join(parts) for parts in batch],
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        token_ends = tokens.pop("offset_mapping")[:, None, :, 1]
        edges = torch.tensor([list(accumulate(len(part) + 1 for part in parts)) for parts in batch])[
            ..., None
        ]
        inner = (token_ends > edges[:, :-2]) & (token_ends < edges[:, 1:-1])
        views = torch.cat([tokens["attention_mask"][:, None], inner], dim=1).float()
        states = self._network(**tokens).last_hidden_state.float()
        return np.asarray(torch.nn.functional.normalize(views @ states, dim=-1).flatten(1).numpy())


@lru_cache(maxsize=1)
def encoder_named(name: str) -> Encoder:
    """A folder, or a model on the Hugging Face hub, which is asked only if there is no copy here."""
    logging.disable_progress_bar()
    try:
        return _loaded(name, offline=True)
    except OSError:
        return _loaded(name, offline=False)


def _loaded(name: str, *, offline: bool) -> Encoder:
    options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
    network = AutoModel.from_pretrained(name, use_safetensors=True, **options)
    return Encoder(AutoTokenizer.from_pretrained(name, **options), network)
