"""Trust in yes and in no, and the vote weights that it implies.

This is the M step of Dawid and Skene's model. Three corrections suit it to over-generated candidates:
things that no proposer found are counted, approximators that repeat each other share one voice, and graded
votes count for more when they vary little within a class.
"""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from nutsbolts.solver.psl.compiled import Floats

FEWEST_VOICES = 3
"""Agreement can't tell which of fewer approximators is right, so their votes are averaged."""

_FIRST_GUESS = np.array([[0.7], [0.3]])  # The mean vote on true and on false candidates.
_GUESS_STRENGTH = 2.0  # In candidates.
_ECHO_FROM = 0.85  # The correlation at which two approximators begin to share a voice.
_SHARPEST = 4.0
_TIE_BREAK = 0.02
_SHARES_SEEN = np.geomspace(0.05, 1, 400)
_TINY = 1e-9


@dataclass(frozen=True)
class Tally:
    """Sums over candidates, which add across shards. Row 0 is for the true ones, and row 1 for the false.

    All but `candidates` have a column per approximator, and leave out its abstentions.
    """

    candidates: Floats
    voted: Floats
    found: Floats
    total: Floats
    squares: Floats

    @classmethod
    def of(cls, votes: Floats, belief: Floats) -> "Tally":
        """`belief` is each candidate's probability of being true."""
        classes, cast = np.stack([belief, 1 - belief]), np.nan_to_num(votes)
        counted = np.ones((len(votes), 1)), ~np.isnan(votes), cast > 0, cast, cast * cast
        return cls(*(classes @ table for table in counted))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))

    def mean_votes(self, guess: Floats = _FIRST_GUESS) -> Floats:
        return (self.total + _GUESS_STRENGTH * guess) / (self.voted + _GUESS_STRENGTH)


@dataclass(frozen=True)
class Voices:
    """How much each approximator's votes can tell.

    `share` is its share of an independent voice: ½ if it has a twin, and 0 if its vote never varies.
    `steady` is the weight of a vote that never varies, which agreement can't measure. A judge's is then a
    veto or an approval, and counts as one voice; a proposer's only breaks ties.
    """

    share: Floats
    steady: Floats
    proposes: NDArray[np.bool_]

    @classmethod
    def of(cls, moments: Floats, proposes: NDArray[np.bool_]) -> "Voices":
        """`moments` is the sum of each shard's `vote_moments`."""
        pairs, sums, squares, products = moments
        pairs = pairs + _TINY
        spread = (squares / pairs - (sums / pairs) ** 2).clip(0)
        correlation = (products / pairs - sums * sums.T / pairs**2) / (np.sqrt(spread * spread.T) + _TINY)
        varies = np.diag(spread) > 1e-6
        echo = ((correlation - _ECHO_FROM) / (1 - _ECHO_FROM)).clip(0, 1) * np.outer(varies, varies)
        steady = np.where(varies | (np.diag(pairs) < 0.5), 0.0, np.where(proposes, _TIE_BREAK, 1.0))
        return cls(varies / echo.sum(axis=1).clip(1), steady, proposes)

    @property
    def suffice(self) -> bool:
        return bool(self.share.sum() > FEWEST_VOICES - 0.5)

    def averaging_weights(self) -> Floats:
        """The weights under which the MAP value is the mean vote, laid out as in `implied_weights`."""
        voice = self.share + self.steady
        return np.tile(np.append(2 * voice / voice.sum(), 0.0), (2, 1))


def implied_weights(tally: Tally, stage_tally: Tally, voices: Voices) -> Floats:
    """Log likelihood ratios: row 0 for a yes, row 1 for a no; a column per approximator, then the prior.

    `tally` is for one kind, and leans on that of its whole stage where it has seen little.
    """
    mean = tally.mean_votes(stage_tally.mean_votes())
    spread = (tally.squares - tally.total**2 / (tally.voted + _TINY)).sum(axis=0)
    binary_spread = (tally.total - tally.total**2 / (tally.voted + _TINY)).sum(axis=0)
    sharpness = ((binary_spread + _GUESS_STRENGTH) / (spread + _GUESS_STRENGTH)).clip(1, _SHARPEST)

    proposes = voices.proposes
    seen = _share_seen(tally.found[:, proposes] / (tally.candidates + _TINY), voices.share[proposes])
    true, false = np.where(proposes, mean * seen, mean)
    ratios = np.log([true / false, (1 - false) / (1 - true)]).clip(0) * sharpness * voices.share
    things = (tally.candidates + 1) / seen
    prior = np.log(things / things[::-1]).clip(0)
    return np.hstack([ratios + 2 * voices.steady * ~proposes, prior])


def _share_seen(found: Floats, share: Floats) -> Floats:
    """The share of each class that became a candidate at all, by capture and recapture among proposers.

    It is the largest s for which proposers that each find `found` · s of the class together find s of it.
    """
    if share.sum() < 1.5:
        return np.ones((2, 1))
    missed = (1 - found[:, None, :] * _SHARES_SEEN[:, None]).clip(0) ** np.where(share > 0, share, 1)
    enough = 1 - missed.prod(axis=2) >= _SHARES_SEEN - _TINY
    return np.asarray(np.where(enough, _SHARES_SEEN, _SHARES_SEEN[0]).max(axis=1, keepdims=True))


def vote_moments(votes: Floats) -> Floats:
    """By pair of approximators, over the candidates that both voted on: 1, x, x² and xy, summed."""
    voted, cast = (~np.isnan(votes)).astype(float), np.nan_to_num(votes)
    return np.array([voted.T @ voted, cast.T @ voted, (cast * cast).T @ voted, cast.T @ cast])
