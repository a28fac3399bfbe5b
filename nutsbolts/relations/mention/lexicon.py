"""The names that labelled documents gave to entities."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from nutsbolts.relations.document import Mention, unlinked
from nutsbolts.relations.passage import Passage, name_key, word_key

_STEM = 6  # letters
_FILLERS = frozenset({"of", "the", "in", "and", "to"})
_GRAM = 3
_LEAST_LIKENESS = 0.8
_SAME_WORDS, _SAME_ENDING = 0.9, 0.5
_DOUBT = 0.5  # The documents in which a name is assumed to have been no mention.
_BREAKS = frozenset(".;:")


class Entry(NamedTuple):
    """A name's commonest meaning. It was `labelled` in some of the documents in which it was `seen`."""

    type: str
    concept: str
    labelled: int
    seen: int

    @property
    def reliability(self) -> float:
        return self.labelled / (self.seen + _DOUBT)


class Lexicon:
    """Entries by `name_key`."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self.entries = dict(entries)
        self._prefixes = {
            " ".join(words[:length])
            for words in map(str.split, entries)
            for length in range(1, len(words) + 1)
        }

    @classmethod
    def of(cls, labelled: Sequence[tuple[Passage, Collection[Mention]]]) -> "Lexicon":
        meanings: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        named: Counter[str] = Counter()
        keys = []
        for passage, mentions in labelled:
            own = {(name_key(passage.text[m.start : m.end]), m.type, m.concept) for m in mentions}
            for key, type_, concept in sorted(own):
                meanings[key][type_, concept] += 1
            keys.append({key for key, _, _ in own})
            named.update(keys[-1])
        meanings.pop("", None)
        draft = cls({key: Entry(*found.most_common(1)[0][0], 0, 0) for key, found in meanings.items()})
        seen: Counter[str] = Counter()
        for (passage, _), own_keys in zip(labelled, keys, strict=True):
            seen.update(own_keys | {key for _, _, key in draft.matches(passage)})
        return cls({k: e._replace(labelled=named[k], seen=seen[k]) for k, e in draft.entries.items()})

    def matches(self, passage: Passage) -> Iterator[tuple[int, int, str]]:
        """The start, end and key of each name in the text that is not part of a longer one."""
        keys, reached = list(map(word_key, passage.words)), -1
        for first, key in enumerate(keys):
            last, longest = first, None
            while key in self._prefixes:
                if key in self.entries:
                    longest = last, key
                last += 1
                while last < len(keys) and not keys[last] and passage.words[last] not in _BREAKS:
                    last += 1
                if last == len(keys) or not keys[last]:
                    break
                key = f"{key} {keys[last]}"
            if longest and longest[0] > reached:
                reached = longest[0]
                yield passage.starts[first], passage.ends[reached], longest[1]

    def link(self, name: str, type_: str) -> tuple[str, float]:
        """The concept that a name most likely means, and how like a known name it is; 0 if like none."""
        key = name_key(name)
        if (entry := self.entries.get(key)) and entry.type == type_:
            return entry.concept, 1.0
        if concept := self._by_stems.get((type_, _stems(key))):
            return concept, _SAME_WORDS
        grams = _grams(key)
        shared = Counter(other for gram in grams for other in self._by_gram.get((type_, gram), ()))
        likeness, nearest = max(
            ((2 * count / (len(grams) + self._sizes[other]), other) for other, count in shared.items()),
            default=(0.0, ""),
        )
        if likeness >= _LEAST_LIKENESS:
            return self.entries[nearest].concept, likeness * _SAME_WORDS
        words = key.split()
        for first in range(1, len(words)):
            if (entry := self.entries.get(" ".join(words[first:]))) and entry.type == type_:
                return entry.concept, _SAME_ENDING
        return unlinked(name), 0.0

    @cached_property
    def _by_stems(self) -> dict[tuple[str, frozenset[str]], str]:
        rarest_first = sorted(self.entries.items(), key=lambda pair: pair[1].labelled)
        return {(e.type, _stems(key)): e.concept for key, e in rarest_first if len(_stems(key)) > 1}

    @cached_property
    def _by_gram(self) -> dict[tuple[str, str], list[str]]:
        index = defaultdict(list)
        for key, entry in self.entries.items():
            for gram in _grams(key):
                index[entry.type, gram].append(key)
        return index

    @cached_property
    def _sizes(self) -> dict[str, int]:
        return {key: len(_grams(key)) for key in self.entries}


def _stems(key: str) -> frozenset[str]:
    return frozenset(word[:_STEM] for word in key.split() if word not in _FILLERS)


def _grams(key: str) -> Collection[str]:
    padded = f" {key} "
    return {padded[i : i + _GRAM] for i in range(len(padded) - _GRAM + 1)}
