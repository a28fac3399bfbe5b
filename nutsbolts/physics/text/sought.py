"""What a part's own words ask for, in a problem of functions or of vectors."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from nutsbolts.physics.language.predicates import MEASURES
from nutsbolts.physics.language.statements import Quantity, Statement, Unknown
from nutsbolts.physics.language.units import dimension, size
from nutsbolts.physics.mechanics.solution import Unsolved
from nutsbolts.physics.text.parts import Part, split_parts

_MAX_LENGTH = 5000
_DIGITS = 10
_SENTENCE_END = re.compile(r"(?<!\bFig)(?<!\bEq)(?<!\bi\.e)(?<!\be\.g)(?:[.?]\)?|;)(?: |$)")
_ASKS = re.compile(
    r"\b(?:(?:at |for |after |in |through )?what|find|calculate|determine|compute|evaluate|obtain|derive"
    r"|work out|write|predict|estimate|how|(?:when|where)(?=,| \(if| (?:does|is|will|did|was)\b))\b",
    re.IGNORECASE,
)
_SETS_A_MOMENT = re.compile(
    r"(?:\(\w\) )?(?:At|When|After|For|During|Between|From|Over|In|Just)\b"
    r"(?!.*[tx] = .* (?:is|has|was)\b|.* (?:is|has|was)\b.*[tx] = )"
)
_PROVISO = re.compile(r" (?:if|given|assuming|provided|knowing)\b|, where\b")
_FILLER = re.compile(
    r"(?:\(?\w{1,3}\)|[ ,:]+|\w+'s|[xyz]-|(?:at|for|after|in|through|what|find|calculate|determine"
    r"|compute|evaluate|obtain|derive|work out|write|predict|estimate|straight-line"
    r"|is|are|was|were|will|would|must|be|the|its|his|her|their|your|an?|of|and"
    r"|this|that|then|magnitudes?|size|direction|angle|bearing|components?|[xyz]|values?|net|total|resultant"
    r"|resulting|overall|average|mean|maximum|greatest|largest|minimum|least|positive|negative|instantaneous"
    r"|initial|final|new|linear|change|increase|gain|expression|vector|much|first|second|third|other|single"
    r"|additional|common|combined|relative|true|actual|exact|north|east|horizontal|vertical|constant)\b"
    r"|\([^()]{4,80}\))",
    re.IGNORECASE,
)
_NAMES = {
    "time": r"times?\b|how long|when\b|instant\b|t\b(?! =)",
    "angular_velocity": r"(?:angular|rotational) (?:velocit|speed)|ω",
    "angular_acceleration": r"angular acceleration|α",
    "angular_momentum": r"angular momentum",
    "angular_frequency": r"angular frequency",
    "angle": r"angular (?:position|coordinate)",
    "turn": r"angular displacement|angle (?:turned|through|does|has)|how many (?:rev|rad|turns|rotations)",
    "angle_between": r"angle between",
    "centripetal_acceleration": r"(?:centripetal|radial) acceleration",
    "tangential_acceleration": r"tangential acceleration",
    "centre_velocity": r"(?:velocity|speed) of (?:the|their) cent\w+ of mass|cent\w+.of.mass velocity",
    "kinetic_energy": r"kinetic energy",
    "potential_energy": r"potential energy",
    "mechanical_energy": r"(?:mechanical )?energy",
    "spring_constant": r"(?:spring|force) constant",
    "phase_constant": r"phase (?:constant|angle)",
    "power": r"power|rate (?:at which|of|is|does)\b[^.?]{0,40}\b(?:work|energy)",
    "force": r"forces?\b|rate of change of (?:\w+ )?momentum|thrust|equilibrant|(?-i:F)(?:_\w)?\b",
    "position": r"(?:equilibrium )?(?:position|separation)|coordinate|location|height"
    r"|where\b|how high|x\b(?= [^ac])",
    "displacement": r"displacement",
    "distance": r"distance|how far",
    "velocity": r"velocit|v\b",
    "speed": r"(?:ground ?|tangential )?speed|how fast",
    "acceleration": r"acceleration|deceleration",
    "resultant": r"(?:resultant|sum)(?=[.?,]|$| of| is)",
    **{word: word for word in ("work", "impulse", "momentum", "torque", "mass", "amplitude", "period")},
    **{word: word for word in ("frequency", "phase")},
    "constant": r"(?P<letter>(?-i:[A-Zb-z]|a(?=[.?]))(?:_\w)?)(?=[.?,]|$| and)",
}
_NAME = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items()), re.IGNORECASE)
_MODES = {
    "average": r"\b(?:average|mean)\b",
    "change": r"(?<!rate of )\b(?:change|increase|gain)\b",
    "most": r"\b(?:maximum|greatest|largest)\b",
    "least": r"\b(?:minimum|least)\b",
    "initial": r"\binitial\b",
}
_ASPECTS = {
    "size": r"\b(?:magnitudes?|size)\b",
    "direction": r"\b(?:direction|angle|bearing)\b",
    "x": r"\bx\b(?!.? axis)|\b(?:east|horizontal)\b",
    "y": r"\by\b(?!.? axis)|\b(?:north|vertical)\b",
    "z": r"\bz\b(?!.? axis)",
}
_COMPONENTS = {"x": r"\b(?:components|east|west)\b", "y": r"\b(?:north|south)\b"}


class Span(NamedTuple):
    start: int
    end: int

    def of(self, plain: str) -> str:
        return plain[self.start : self.end]


@dataclass(frozen=True)
class Sought:
    """`mode` is a key of `_MODES` and `aspect` one of `_ASPECTS`, or empty. `letter` names an asked constant.

    `wording` is the part's request, with any clause that names its amount for it.
    `clauses` are the part's share of its question, and then the shares that it has in common with others.
    `earlier` are the questions before it, latest first, and `facts` all the text that doesn't ask.
    """

    name: str
    mode: str
    aspect: str
    letter: str
    wording: str
    clauses: tuple[Span, ...]
    earlier: tuple[Span, ...]
    facts: tuple[Span, ...]


def sought_in(plain: str, part: Part) -> Sought:
    """Raises Unsolved unless the part plainly names what it wants.

    >>> text = "It moves. What are the (a) size and (b) direction of its average velocity?"
    >>> found = sought_in(text, split_parts(text)[1])
    >>> found.name, found.mode, found.aspect
    ('velocity', 'average', 'size')
    """
    if len(plain) > _MAX_LENGTH:
        raise Unsolved("the text is too long to be one problem")
    sentences = [sentence for sentence in _sentences(plain) if sentence.start < part.end]
    questions = {sentence: span for sentence in sentences if (span := _question(plain, sentence))}
    own = next((span for span in questions.values() if span.end > part.start + 1), None)
    if own is None and sentences and not sentences[-1].of(plain).endswith("?"):
        own = questions[sentences[-1]] = _before_proviso(plain, sentences[-1])  # "Its speed at 2 s is"
    if own is None:
        raise Unsolved("the part asks for no amount")
    facts = [
        piece
        for whole in sentences
        for cut in [questions.get(whole, Span(whole.end, whole.end))]
        for piece in (Span(whole.start, cut.start), Span(cut.end, whole.end))
        if piece.end > piece.start
    ]
    mine, lead, later, former = _shares(plain, own, part)
    earlier = (*former, *(span for span in reversed(questions.values()) if span.end <= own.start))
    opening, match, wording = _named(plain, mine, lead, later, former)
    name = next(name for name in _NAMES if match[name])
    aspect = _first(_ASPECTS, opening) or _first(_COMPONENTS, opening + plain[match.end() : match.end() + 6])
    clauses = (mine, *lead, *later)
    return Sought(
        name, _first(_MODES, opening), aspect, match["letter"] or "", wording, clauses, earlier, tuple(facts)
    )


def _named(
    plain: str, mine: Span, lead: list[Span], later: list[Span], former: list[Span]
) -> tuple[str, re.Match[str], str]:
    """The words before the name, the name, and the clauses that hold them."""
    opening, match = _opening(plain, mine)
    wording = mine.of(plain)
    if not match and _may_borrow(plain, mine, opening):
        opens_a_list = opening.endswith((", ", "and "))
        for share in (*(later if opens_a_list and _first(_ASPECTS, opening) else ()), *former, *lead, *later):
            more, match = _opening(plain, share)
            if match:
                opening, wording = f"{opening} {more}", f"{wording} {share.of(plain)}"
                break
    if not match:
        raise Unsolved("the part asks for nothing that a function or a vector gives")
    shared = [words for share in lead for words, name in [_opening(plain, share)] if not name]
    return " ".join([opening, *shared]), match, wording


def answer_to(asked: Statement, si_value: float, unit: str) -> tuple[Statement, Quantity]:
    """In the asked unit, if that fits. Where the asked measure doesn't, `other` stands for it."""
    wanted = asked.amount.unit if isinstance(asked.amount, Unknown) else ""
    shown = wanted if wanted and dimension(wanted) == dimension(unit) else unit
    if asked.predicate not in MEASURES or dimension(MEASURES[asked.predicate].unit) != dimension(unit):
        asked = Statement("other", (asked.body, Unknown(wanted if wanted == shown else "")), asked.part)
    return asked, Quantity(float(f"{si_value / size(shown):.{_DIGITS}g}") + 0.0, shown)


def _sentences(plain: str) -> list[Span]:
    ends = [match.end() for match in _SENTENCE_END.finditer(plain)]
    bounds = zip([0, *ends], [*ends, len(plain)], strict=True)
    return [Span(start, start + len(plain[start:end].rstrip())) for start, end in bounds if end > start]


def _question(plain: str, sentence: Span) -> Span | None:
    if not (asks := _ASKS.search(plain, *sentence)):
        return None
    sets_moment = _SETS_A_MOMENT.match(plain[sentence.start : asks.start()][:200])
    return _before_proviso(plain, Span(sentence.start if sets_moment else asks.start(), sentence.end))


def _before_proviso(plain: str, span: Span) -> Span:
    proviso = _PROVISO.search(plain, *span)
    return Span(span.start, proviso.start()) if proviso else span


def _shares(plain: str, question: Span, part: Part) -> tuple[Span, list[Span], list[Span], list[Span]]:
    """Of one question: the part's own words, any lead, and the later and former parts, nearest first."""
    cuts = [other.start for other in split_parts(plain) if question.start < other.start < question.end]
    shares = [Span(*pair) for pair in zip([question.start, *cuts], [*cuts, question.end], strict=True)]
    index = sum(cut <= part.start for cut in cuts)
    return shares[index], shares[:1][:index], shares[index + 1 :], shares[1:index][::-1]


def _opening(plain: str, share: Span) -> tuple[str, re.Match[str] | None]:
    """The little words that begin a request, and the name that they lead to."""
    asks = _ASKS.search(plain, *share)
    start = place = asks.start() if asks else share.start
    text = plain[: share.end]
    while not (name := _NAME.match(text, place)) or text.startswith("work out", place):
        if not (filler := _FILLER.match(text, place) or re.compile("[Hh]ow").match(text, place)):
            return text[start:place], None
        place = filler.end()
    return text[start:place], name


def _may_borrow(plain: str, share: Span, opening: str) -> bool:
    """A share that names nothing else takes its name from its neighbours: `(a) the size`, `(b) at 2 s`."""
    rest = share.of(plain).removeprefix(opening)
    return bool(re.match(r"$|[.?]|[-+]?\d|\w = |between\b|from\b|when\b|measured|to the\b", rest))


def _first(patterns: dict[str, str], text: str) -> str:
    text = re.sub(r"\([^()]{4,80}\)", "", text)
    found = [(match.start(), key) for key, word in patterns.items() if (match := re.search(word, text, re.I))]
    return min(found)[1] if found else ""
