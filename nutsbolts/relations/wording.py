"""The words around a pair or an entity, as features for linear models."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from nutsbolts.relations.document import Pair
from nutsbolts.relations.layout import Entity, Layout
from nutsbolts.relations.linear import Bag
from nutsbolts.relations.passage import name_key

_STEM, _ENDING, _SMALL_WORD = 6, 4, 3  # letters
_WINDOW = 4  # words
_WIDE_WINDOW = 12  # words
_SHORT_GAP = 5  # words


def pair_bag(layout: Layout, pair: Pair) -> Bag:
    """What stands between and around the closest two mentions of a pair."""
    meeting = layout.meetings[pair][0]
    first, second = sorted(meeting)
    order = "forward" if layout.declared.symmetric or first == meeting.subject else "back"
    between = _stems(layout.words(*meeting.gap))
    before = _stems(layout.words(pair.start, first.start))[-_WINDOW:]
    after = _stems(layout.words(second.end, pair.end))[:_WINDOW]
    return [
        f"{order} gap {len(between).bit_length()}",
        f"{order} all {' '.join(between) if len(between) <= _SHORT_GAP else ''}",
        f"first sentence {pair.start == 0}",
        *(f"{order} between {gram}" for gram in _grams(["^", *between, "$"])),
        *(f"{order} before {gram}" for gram in _grams([*before, "$"])),
        *(f"{order} after {gram}" for gram in _grams(["^", *after])),
    ]


def entity_bag(layout: Layout, entity: Entity) -> Bag:
    """An entity's names, and what stands beside any of its mentions."""
    passage, mentions = layout.passage, layout.entities[entity]
    bag = [f"is {entity.concept}", f"mentions {len(mentions).bit_length()}"]
    for mention in mentions:
        start, end = passage.sentences[passage.sentence_at(mention.start)]
        before = _stems(layout.words(start, mention.start)[-_WIDE_WINDOW:])
        after = _stems(layout.words(mention.end, end)[:_WIDE_WINDOW])
        bag += [f"before {gram}" for gram in _grams([*before[-_WINDOW:], "$"])]
        bag += [f"after {gram}" for gram in _grams(["^", *after[:_WINDOW]])]
        bag += [f"near {word}" for word in before + after if len(word) > _SMALL_WORD]
        bag.append(f"first sentence {start == 0}")
        for word in name_key(passage.text[mention.start : mention.end]).split():
            bag += [f"name {word}", f"name ends {word[-_ENDING:]}"]
    return bag


def _stems(words: Sequence[str]) -> list[str]:
    return ["0" if word.isdigit() else word if word[0] == "<" else word[:_STEM] for word in words]


def _grams(words: Sequence[str]) -> Iterator[str]:
    yield from words
    yield from map(" ".join, pairwise(words))
