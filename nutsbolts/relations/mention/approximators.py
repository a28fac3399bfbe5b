"""The proposers, judges and learner of mentions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import prod

from nutsbolts.relations.document import UNLINKED, Mention
from nutsbolts.relations.links import overlaps
from nutsbolts.relations.mention.abbreviations import Definition, occurrences
from nutsbolts.relations.passage import name_key
from nutsbolts.relations.reading import Reading
from nutsbolts.solver.pipeline.candidates import Candidates

Votes = dict[Mention, float]
Row = dict[str, float]

PLAUSIBLE = 0.2
_SURE = 0.5
_REACH = {"supplied": 0.9, "lexicon": 0.7, "tagger": 0.55, "morphology": 0.3, "abbreviation": 0.6}
_OTHER_REACH = 0.4
_VETOED = 0.35


def support(proposed: Mapping[str, float], judged: Mapping[str, float]) -> float:
    """Each proposer is a further chance of being right. A judge's no leaves only a share of that."""
    chance = 1 - prod(1 - _REACH.get(name, _OTHER_REACH) * vote for name, vote in proposed.items())
    return chance * prod(_VETOED + (1 - _VETOED) * vote for vote in judged.values())


def supplied(reading: Reading) -> Votes | None:
    return reading.supplied


def lexicon(reading: Reading) -> Votes:
    return reading.listed


def tagger(reading: Reading) -> Votes:
    return reading.tagged


def morphology(reading: Reading) -> list[Mention] | None:
    if not reading.declared.morphology:
        return None
    return [
        reading.linked(*found.span(), type_)
        for type_, pattern in reading.declared.morphology.items()
        for found in re.finditer(pattern, reading.text, re.IGNORECASE)
        if found[0].strip()
    ]


def abbreviation(reading: Reading) -> Votes:
    """A short form means what its long form does."""
    return {
        Mention(start, end, long.type, long.concept): vote
        for definition in reading.definitions
        for long, vote in _long_forms(reading, definition)
        for start, end in occurrences(reading.text, definition.short)
    }


def repetition(reading: Reading) -> list[Mention]:
    """A name that was tagged or supplied once is a mention wherever else it stands alone."""
    found = {m for m, vote in reading.tagged.items() if vote >= _SURE} | set(reading.supplied or ())
    names = sorted({(reading.name(m), m.type, m.concept) for m in found})
    again = (Mention(*span, *meaning) for name, *meaning in names for span in occurrences(reading.text, name))
    taken = {character for m in found for character in range(m.start, m.end)}
    return [m for m in again if m in found or taken.isdisjoint(range(m.start, m.end))]


def as_defined(reading: Reading, candidates: Candidates[Mention]) -> list[bool | None]:
    """Whether a short form has the concept that the text defines it as."""
    meanings = {d.short: {long.concept for long, _ in _long_forms(reading, d)} for d in reading.definitions}
    return [
        m.concept in meanings[name] if (name := reading.name(m)) in meanings else None for m in candidates
    ]


def whole_name(reading: Reading, candidates: Candidates[Mention]) -> list[bool | None]:
    """No, where a better supported candidate covers some of the same text."""
    rivals, belief = _rivals(candidates), candidates.support
    return [False if any(belief(other) > belief(m) for other in rivals[m]) else None for m in candidates]


def features(reading: Reading, candidates: Candidates[Mention]) -> list[Row]:
    names, concepts = Counter(map(reading.name, candidates)), Counter(m.concept for m in candidates)
    best = {mention.concept: candidates.support(mention) for mention in reversed(candidates)}
    rivals, rows = _rivals(candidates), []
    for mention in candidates:
        longer = [other for other in rivals[mention] if other.end - other.start > mention.end - mention.start]
        among_others = {
            "name_count": names[reading.name(mention)],
            "concept_count": concepts[mention.concept],
            "concept_support": best[mention.concept],
            "rival": max(map(candidates.support, rivals[mention]), default=0),
            "longer_rival": max(map(candidates.support, longer), default=0),
            "supplied_rival": any(other in (reading.supplied or ()) for other in rivals[mention]),
        }
        rows.append({**_name_row(reading, mention), **_word_row(reading, mention), **among_others})
    return rows


def _name_row(reading: Reading, mention: Mention) -> Row:
    name, text = reading.name(mention), reading.text
    concept, likeness = reading.link(name, mention.type)
    row: Row = {
        "letters": len(name),
        "capitals": sum(map(str.isupper, name)) / len(name),
        "hyphenated": text.endswith("-", 0, mention.start) or text.startswith("-", mention.end),
        "unlinked": mention.concept.startswith(UNLINKED),
        "concepts": len(mention.concepts),
        "likeness": likeness,
        "linked_alike": concept == mention.concept,
    }
    if entry := reading.memory.lexicon.entries.get(name_key(name)):
        row |= {"labelled": entry.labelled, "reliability": entry.reliability}
    return row


def _word_row(reading: Reading, mention: Mention) -> Row:
    """What the tagger makes of its words, and of those beside it."""
    words = reading.passage.words_in(mention.start, mention.end)
    if not words or (probability := reading.word_probabilities.get(mention.type)) is None:
        return {"words": len(words)}
    return {
        "words": len(words),
        "least_word": probability[words].min(),
        "best_word": probability[words].max(),
        "word_before": probability[words.start - 1] if words.start else 0,
        "word_after": probability[words.stop] if words.stop < len(probability) else 0,
    }


def _rivals(mentions: Sequence[Mention]) -> dict[Mention, list[Mention]]:
    rivals: dict[Mention, list[Mention]] = {mention: [] for mention in mentions}
    for one, other in overlaps(mentions, mentions):
        rivals[one].append(other)
        rivals[other].append(one)
    return rivals


def _long_forms(reading: Reading, definition: Definition) -> Iterator[tuple[Mention, float]]:
    """The likeliest mention that ends a definition's long form, if any does."""
    for found in (reading.supplied or {}, reading.listed, reading.tagged):
        for mention, vote in found.items():
            if mention.end == definition.end and (
                found is not reading.listed or mention.start <= definition.start
            ):
                yield mention, vote
                return
