"""The proposers, judges and learner of mentions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from math import prod

from nutsbolts.relations.document import UNLINKED, Mention
from nutsbolts.relations.mention.abbreviations import Definition, occurrences
from nutsbolts.relations.passage import name_key
from nutsbolts.relations.reading import Reading
from nutsbolts.solver.pipeline.candidates import Candidates

Votes = dict[Mention, float]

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
    return [m for m in again if m in found or not any(map(m.overlaps, found))]


def as_defined(reading: Reading, candidates: Candidates[Mention]) -> list[bool | None]:
    """Whether a short form has the concept that the text defines it as."""
    meanings = {d.short: {long.concept for long, _ in _long_forms(reading, d)} for d in reading.definitions}
    return [
        m.concept in meanings[name] if (name := reading.name(m)) in meanings else None for m in candidates
    ]


def whole_name(reading: Reading, candidates: Candidates[Mention]) -> list[bool | None]:
    """No, where a better supported candidate covers some of the same text."""
    return [
        False
        if any(m.overlaps(o) and candidates.support(o) > candidates.support(m) for o in candidates)
        else None
        for m in candidates
    ]


def features(reading: Reading, candidates: Candidates[Mention]) -> list[dict[str, float | None]]:
    passage, names = reading.passage, Counter(map(reading.name, candidates))
    weight: Counter[str] = Counter()
    best: dict[str, float] = {}
    for mention in candidates:
        weight[mention.concept] += 1
        best.setdefault(mention.concept, candidates.support(mention))
    rows = []
    for mention in candidates:
        name, words = reading.name(mention), passage.words_in(mention.start, mention.end)
        entry, (concept, likeness) = (
            reading.memory.lexicon.entries.get(name_key(name)),
            reading.link(name, mention.type),
        )
        rivals = [other for other in candidates if other != mention and other.overlaps(mention)]
        row: dict[str, float | None] = {
            "letters": len(name),
            "words": len(words),
            "capitals": sum(map(str.isupper, name)) / len(name),
            "unlinked": mention.concept.startswith(UNLINKED),
            "concepts": len(mention.concepts),
            "likeness": likeness,
            "linked_alike": concept == mention.concept,
            "labelled": entry and entry.labelled,
            "reliability": entry and entry.reliability,
            "name_count": names[name],
            "concept_count": weight[mention.concept],
            "concept_support": best[mention.concept],
            "rival": max(map(candidates.support, rivals), default=0),
            "longer_rival": max(
                (candidates.support(o) for o in rivals if o.end - o.start > len(name)), default=0
            ),
            "supplied_rival": any(other in (reading.supplied or ()) for other in rivals),
            "hyphenated": "-"
            in (reading.text[mention.start - 1 : mention.start], reading.text[mention.end : mention.end + 1]),
        }
        if words and (probability := reading.word_probabilities.get(mention.type)) is not None:
            row |= {
                "least_word": probability[words].min(),
                "best_word": probability[words].max(),
                "word_before": probability[words.start - 1] if words.start else 0,
                "word_after": probability[words.stop] if words.stop < len(probability) else 0,
            }
        rows.append(row)
    return rows


def _long_forms(reading: Reading, definition: Definition) -> Iterator[tuple[Mention, float]]:
    """The likeliest mention that ends a definition's long form, if any does."""
    for found in (reading.supplied or {}, reading.listed, reading.tagged):
        for mention, vote in found.items():
            if mention.end == definition.end and (
                found is not reading.listed or mention.start <= definition.start
            ):
                yield mention, vote
                return
