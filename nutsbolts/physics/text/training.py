"""The recipe for the text's taggers.

The encoder learns from the wordings first. Two copies are then tuned, each without half of the other
problems, and record their votes on that half. Their mean is tuned on all.
"""

import gzip
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import save

from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.text.encoder import Encoder, save_encoder
from nutsbolts.physics.text.encoder_fitting import Labelled, lessons, new_encoder, pretrained_minilm, tune
from nutsbolts.physics.text.encoder_votes import ENCODER, HELD_OUT, Votes, digest, votes_of, write_held_out
from nutsbolts.physics.text.examples import examples
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import INDEPENDENT
from nutsbolts.physics.text.tagger_fitting import fit_tagger
from nutsbolts.physics.text.tagging import FOLDS, WEIGHTS, fold_of

RATES = {"role": 0.035, "ask": 0.03, "fact": 0.04, "state": 0.025, "owner": 0.015, "cast": 0.025}
EPOCHS = {"first": 4, "fold0": 2, "fold1": 2, "final": 3}
_HALVES = 2

Parsed = Sequence[tuple[Passage, Sequence[Statement]]]
Log = Callable[[str, float, int], None]


@dataclass(frozen=True)
class Texts:
    """The joint model may be fitted to `real` and `own` problems, so they get held-out votes."""

    real: Sequence[Labelled]
    own: Sequence[Labelled]
    wordings: Sequence[Labelled]

    @classmethod
    def of(cls, real: Parsed, own: Parsed, wordings: Parsed) -> "Texts":
        return cls(*([(p, list(examples(p, said))) for p, said in each] for each in (real, own, wordings)))

    @property
    def every(self) -> list[Labelled]:
        return [*self.real, *self.own, *self.wordings]

    def without(self, half: int | None) -> list[Labelled]:
        """What a phase learns from. The real problems are shown twice as often."""
        voted = (*self.real, *self.real, *self.own)
        return [*(text for text in voted if fold_of(text[0], _HALVES) != half), *self.wordings]


def train(texts: Texts, out: Path, seed: int, effort: float, device: str, log: Log) -> None:
    """Write the linear taggers, the encoder, and its held-out votes."""
    out.mkdir(parents=True, exist_ok=True)
    train_linear(texts.every, out / WEIGHTS, seed, log)

    def run(encoder: Encoder, phase: str, labelled: Sequence[Labelled]) -> Encoder:
        tuned, rng = deepcopy(encoder), np.random.default_rng([seed, list(EPOCHS).index(phase)])
        taught = lessons(tuned, labelled)
        tune(tuned, taught, EPOCHS[phase] * effort, rng, lambda loss, step: log(f"{phase}/loss", loss, step))
        return tuned

    start = run(new_encoder(pretrained_minilm(), texts.every).to(device), "first", texts.wordings)
    halves = [run(start, f"fold{half}", texts.without(half)) for half in range(_HALVES)]
    write_held_out(out / HELD_OUT, held_out_votes(halves, texts))
    save_encoder(run(mean_of(halves), "final", texts.without(None)), out / ENCODER)


def held_out_votes(halves: Sequence[Encoder], texts: Texts) -> dict[str, Votes]:
    return {digest(p): votes_of(halves[fold_of(p, _HALVES)], p) for p, _ in (*texts.real, *texts.own)}


def mean_of(encoders: Sequence[Encoder]) -> Encoder:
    mean, states = deepcopy(encoders[0]), [encoder.state_dict() for encoder in encoders]
    mean.load_state_dict({name: torch.stack([own[name] for own in states]).mean(0) for name in states[0]})
    return mean


def train_linear(labelled: Sequence[Labelled], path: Path, seed: int, log: Log) -> None:
    """Logs how often each tagger gives just the true tags, out of fold."""
    arrays: dict[str, NDArray[Any]] = {}
    for name, rate in RATES.items():
        own = [(fold_of(p), example) for p, found in labelled for tagger, example in found if tagger == name]
        exclusive = name not in INDEPENDENT
        tagger = fit_tagger([e for _, e in own], [fold for fold, _ in own], FOLDS, exclusive, rate, seed)
        arrays |= {f"{name}/{key}": array for key, array in tagger.arrays().items()}
        right = 0
        for fold, (context, true) in own:
            scores = tagger.scores(context, fold)
            right += set(compress(context.tags, scores >= scores.max() * exclusive)) == true
        log(f"{name}_accuracy", right / len(own), 0)
    path.write_bytes(gzip.compress(save(arrays), mtime=0))
