"""What the encoder says of a passage, and what its copies said of the texts that each was tuned without."""

import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from nutsbolts.physics.diagram.networks import network_file
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import INDEPENDENT, Place
from nutsbolts.physics.text.tags import Tag, places
from nutsbolts.physics.text.wordpieces import Pieces

if TYPE_CHECKING:
    from nutsbolts.physics.text.encoder import Encoder

ENCODER, HELD_OUT = "encoder.safetensors.gz", "encoder-held-out.parquet"
FLOOR = -6.0
"""The score of a tag that is not listed."""
_TENTHS = 10
_UNTAUGHT = -30.0

Votes = dict[tuple[str, Place], dict[Tag, float]]
"""By tagger and place, each tag's log probability, or its log odds where tags are independent."""


@lru_cache(maxsize=64)
def encoder_votes(passage: Passage, held_out: bool) -> Votes:
    if held_out and (key := digest(passage)) in _held_out().index:
        found: Votes = {}
        for tagger, kind, start, tag, tenths in _held_out().loc[[key]].itertuples(index=False):
            found.setdefault((tagger, Place(kind, start)), {})[tuple(tag.split("|"))] = tenths / _TENTHS
        return found
    return votes_of(_encoder(), passage)


def votes_of(encoder: "Encoder", passage: Passage) -> Votes:
    pieces, found = Pieces.of(passage, encoder.vocabulary), Votes()
    scores, concepts = encoder.read(pieces), encoder.concept
    for tagger, place, tags in places(passage):
        if (index := pieces.index(place)) is not None:
            row = scores[tagger][index].tolist()
            own = np.array(
                [sum(row[concepts[f]] if f in concepts else _UNTAUGHT for f in tag) for tag in tags]
            )
            own = own if tagger in INDEPENDENT else log_softmax(own)
            found[tagger, place] = {
                tags[i]: float(own[i]) for i in {*np.flatnonzero(own > FLOOR).tolist(), int(own.argmax())}
            }
    return found


def write_held_out(path: Path, votes: Mapping[str, Votes]) -> None:
    """`votes` are by the `digest` of their passage, which is all that is kept of it."""
    rows = [
        (text, tagger, *place, "|".join(tag), round(score * _TENTHS))
        for text, own in votes.items()
        for (tagger, place), tags in own.items()
        for tag, score in tags.items()
    ]
    table = pd.DataFrame(rows, columns=["text", "tagger", "kind", "start", "tag", "tenths"])
    table.to_parquet(path, compression="zstd", index=False)


def digest(passage: Passage) -> str:
    return hashlib.sha256(ascii((passage.plain, passage.choices)).encode()).hexdigest()[:16]


@cache
def _held_out() -> pd.DataFrame:
    return pd.read_parquet(network_file(HELD_OUT)).set_index("text").sort_index(kind="stable")


@cache
def _encoder() -> "Encoder":
    from nutsbolts.physics.text.encoder import load_encoder

    return load_encoder(network_file(ENCODER))
