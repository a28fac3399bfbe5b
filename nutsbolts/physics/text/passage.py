"""A problem's text, cut into the pieces that the approximators look at."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import Dimension, dimension
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text.asked_unit import asked_unit
from nutsbolts.physics.text.choices import choices_in, option_dimension
from nutsbolts.physics.text.cues import Cue, cues
from nutsbolts.physics.text.parts import Part, split_parts
from nutsbolts.physics.text.plain import plain_text
from nutsbolts.physics.text.quantities import Mention, mentions

_WORD = re.compile(r"[^\W\d]\w*|\d+|[.,;:?=(]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e|ly)$")
_SPELLINGS = {"centre": "center", "metre": "meter", "disc": "disk", "travelling": "traveling", "an": "a"}
_SENTENCE_END = re.compile(r"(?<!\bFig)(?<!\bapprox)[.?!][)\"]? (?=[A-Z(])")
_ASKING = re.compile(
    r"\b(?:what|how|find|calculate|determine|compute|estimate|evaluate|derive|obtain|work out|express|convert"
    r"|show that|verify|compare|repeat|explain|discuss|why|sketch|draw|describe)\b"
    r"|(?:^|(?<=[.?,)] ))(?:(?:which|when|where|is|does|do|will|would|can)\b(?=(?:[^.]|\.\d){0,300}\?)"
    r"|(?:state|give|write)\b(?=.{0,6}the ))",
    re.IGNORECASE,
)
_WEAK_ASKING = re.compile("when|where|which|is|do|does|will|would|can", re.IGNORECASE)


class Token(NamedTuple):
    """`word` is a stem in lower case. A whole mention is one token, named for its dimension."""

    word: str
    start: int
    end: int


@dataclass(frozen=True)
class Question:
    """Where a part asks: from its first asking word, or else its start, to the end of that sentence."""

    part: str
    start: int
    end: int


class Passage:
    """Offsets are in `plain`, which is the problem's text in one canonical form, less any options."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.plain = plain_text(problem.text)
        self.choices = tuple((letter, plain_text(option)) for letter, option in problem.choices)
        if not self.choices:
            self.plain, self.choices = choices_in(self.plain)
        self.parts = [Part("", 0, len(self.plain))] if self.choices else split_parts(self.plain)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions(self.plain)

    @cached_property
    def cues(self) -> list[Cue]:
        return cues(self.plain)

    @cached_property
    def tokens(self) -> list[Token]:
        tokens, reached = [], 0
        for mention in (*self.mentions, None):
            words = _WORD.finditer(self.plain, reached, mention.start if mention else len(self.plain))
            tokens += [Token(stem(word[0]), *word.span()) for word in words]
            if mention and mention.start >= reached:
                tokens.append(Token(sort_of(mention), mention.start, mention.end))
                reached = mention.end
        return tokens

    @cached_property
    def questions(self) -> list[Question]:
        """One for each lettered part, or else one for the whole text."""
        return [self._question(part) for part in self.parts[1:] or self.parts]

    def words(self, start: int, end: int) -> list[str]:
        first, last = (bisect_left(self.tokens, at, key=lambda token: token.start) for at in (start, end))
        return [token.word for token in self.tokens[first:last]]

    def part_at(self, offset: int) -> Part:
        return next(part for part in reversed(self.parts) if part.start <= offset)

    def part(self, letter: str) -> Part:
        return next(part for part in self.parts if part.letter == letter)

    def sentence_at(self, offset: int) -> tuple[int, int]:
        after = min(bisect_right(self._sentence_starts, offset), len(self._sentence_starts) - 1)
        return self._sentence_starts[after - 1], self._sentence_starts[after]

    def lead_in(self, question: Question) -> tuple[int, int]:
        """The words that a list of parts completes, as in `Find the weight (a) here and (b) there`."""
        opening = self.parts[0].end
        if not question.part or not opening:
            return 0, 0
        start = self.sentence_at(max(0, opening - 2))[0]
        asking = _ASKING.search(self.plain, start, opening)
        return (asking.start(), opening) if asking else (0, 0)

    def has_own_words(self, question: Question) -> bool:
        """Whether it starts with an asking word, and not as an item of a list."""
        return bool(_ASKING.match(self.plain, question.start))

    def unit_asked(self, question: Question) -> str:
        """In pint's spelling, or empty."""
        own = self.plain[question.start : self.part(question.part).end]
        return asked_unit(own) or asked_unit(self.plain[slice(*self.lead_in(question))]) or ""

    def dimension_asked(self, question: Question) -> Dimension | None:
        unit = self.unit_asked(question)
        return dimension(unit) if unit else option_dimension(self.choices)

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(end.end() for end in _SENTENCE_END.finditer(self.plain)), len(self.plain)]

    def _question(self, part: Part) -> Question:
        found = list(_ASKING.finditer(self.plain, part.start, part.end))
        if not part.letter and self.choices:  # The options answer the last sentence.
            last = self.sentence_at(part.end)[0]
            found = [asking for asking in found if asking.start() >= last] or found[-1:]
        start = part.start if part.letter else self.sentence_at(part.end)[0]
        if found:
            end = self.sentence_at(found[0].start())[1]
            strong = (each for each in found if each.start() < end and not _WEAK_ASKING.fullmatch(each[0]))
            start = next(strong, found[0]).start()
        return Question(part.letter, start, min(part.end, self.sentence_at(start)[1]))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """
    >>> stem("Accelerates"), stem("accelerating"), stem("mass")
    ('accelerat', 'accelerat', 'mass')
    """
    return _ENDING.sub("", _SPELLINGS.get(word.lower(), word.lower()))


def sort_of(mention: Mention) -> str:
    """Names its dimension."""
    return (
        dimension_name(dimension(mention.amount.unit)) if isinstance(mention.amount, Quantity) else "<symbol>"
    )


@cache
def dimension_name(powers: Dimension) -> str:
    return f"<{','.join(f'{power:g}' for power in powers)}>"
