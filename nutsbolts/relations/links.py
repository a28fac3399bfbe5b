"""The observed predicates of `rules.psl`. Each takes all the candidates of its stages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Mention, Pair, Relation

Claim = TypeVar("Claim", Pair, Relation)


def overlaps(mentions: Sequence[Mention], _: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """Each two once, the earlier first."""
    ordered = sorted(mentions)
    for position, mention in enumerate(ordered):
        for other in map(ordered.__getitem__, range(position + 1, len(ordered))):
            if other.start >= mention.end:
                break
            yield mention, other


def names(
    declared: RelationType, role: str, mentions: Sequence[Mention], claims: Sequence[Claim]
) -> Iterator[tuple[Mention, Claim]]:
    """The mentions of each claim's subject, or of its object. A pair's are in its sentence."""
    by_concept = defaultdict(list)
    for mention in mentions:
        if mention.type == getattr(declared, role):
            for concept in mention.concepts:
                by_concept[concept].append(mention)
    for claim in claims:
        for mention in by_concept[getattr(claim, role)]:
            if isinstance(claim, Relation) or claim.start <= mention.start < claim.end:
                yield mention, claim


def states(pairs: Sequence[Pair], relations: Sequence[Relation]) -> Iterator[tuple[Pair, Relation]]:
    return ((pair, pair.relation) for pair in pairs if pair.relation in relations)
