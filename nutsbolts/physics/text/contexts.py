"""What the taggers see of an amount, a question, a part and a whole text."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from nutsbolts.physics.language.predicates import FACTS, MEASURES, STATES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES
from nutsbolts.physics.text.claims import OTHER, Implied
from nutsbolts.physics.text.cues import Cue
from nutsbolts.physics.text.entities import cast, references, referent
from nutsbolts.physics.text.parts import Part
from nutsbolts.physics.text.passage import Passage, Question, dimension_name, sort_of
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.tagger import Context

Tag = tuple[str, ...]
NOTHING: Tag = ("nothing",)
SEVERAL: Tag = ("several",)
RELATIVE = "relative"

_NEAR, _FAR, _FAINT = 0.6, 0.35, 0.2  # The values of features, by how closely they bear on the place.
_WINDOW = 7
_GAPS = 1, 5, 12, 25, 50  # in characters
_SMALL_WORDS = frozenset(
    [
        "a",
        "the",
        "of",
        "its",
        "his",
        "her",
        "their",
        "your",
        "is",
        "are",
        "was",
        "be",
        "will",
        "would",
        "do",
        "doe",
        "did",
        "it",
        ",",
        "magnitud",
    ]
)


def measure_tag(measure: str, relative: bool = False) -> Tag:
    if measure == OTHER:
        return (OTHER,)
    return measure, RELATIVE if relative else dimension_name(dimension(MEASURES[measure].unit))


def role_context(passage: Passage, mention: Mention) -> Context:
    sort = sort_of(mention)
    context = _amount(passage, mention, _measure_tags(None if sort == "<symbol>" else sort))
    context.add("sort", [sort])
    return context


def ask_context(passage: Passage, question: Question) -> Context:
    context = _question(passage, question, _measure_tags(None))
    if wanted := passage.dimension_asked(question):
        context.hints.add(("unit asked", dimension_name(wanted)))
    given = [m for m in passage.mentions if m.start < passage.part(question.part).end]
    context.hints |= {("given", sort_of(mention)) for mention in given}
    context.add(
        "options", [word for _, option in passage.choices for word in option.lower().split()[:4]], _FAINT
    )
    return context


def state_context(passage: Passage, subject: Mention | Question) -> Context:
    return _place(passage, subject, [(state,) for state in STATES])


def owner_context(passage: Passage, subject: Mention | Question | Implied) -> Context:
    tags = [(str(body), "further") if body else ("0",) for body in range(MOST_BODIES)]
    if isinstance(subject, Implied):
        part, context = passage.part(subject.part), Context(tags)
        cues = [cue for cue in _within(passage, part.start, part.end) if cue.name == subject.fact]
        start, end = (cues[0].start, cues[0].end) if cues else (part.start, part.start)
        context.add("fact", [subject.fact.partition(":")[0], f"{subject.fact} {bool(cues)}"])
        context.add(subject.fact, [*passage.words(0, start)[-3:], *passage.words(end, part.end)[:3]], _NEAR)
        kind = (
            "first's fact" if FACTS[subject.fact.partition(":")[0]].meaning.startswith("Of the") else "fact"
        )
    else:
        context, (start, end) = _place(passage, subject, tags), (subject.start, subject.end)
        context.features = {name: value * _NEAR for name, value in context.features.items()}
        kind = sort_of(subject) if isinstance(subject, Mention) else "question"
    bodies, body = cast(passage), referent(passage, start, end, isinstance(subject, Question))
    if body in bodies:
        number = str(bodies.index(body))
        context.hints |= {(f"referent {name}", number) for name in ("", kind, min(len(bodies), 3))}
    context.add("referent", [body.partition("_")[2], bodies.index(body) if body in bodies else None])
    masses = [m for m in passage.mentions if sort_of(m) == measure_tag("mass")[1] and m.start <= start]
    context.hints.add((f"last mass {kind}", str(max(0, len(masses) - 1))))
    if isinstance(subject, Mention):
        rank = sum(sort_of(m) == kind and m.start < start for m in passage.mentions)
        context.hints |= {("rank", str(rank)), (f"rank {kind}", str(rank)), (f"turn {kind}", str(rank % 2))}
        index = (subject.symbol or getattr(subject.amount, "name", "")).partition("_")[2][:1].lower()
        context.hints |= {("subscript", str(n % 4)) for n, letter in enumerate("1234abcd") if letter == index}
    return context


def fact_context(passage: Passage, part: Part) -> Context:
    context = Context([(name, name.partition(":")[0]) if ":" in name else (name,) for name in fact_names()])
    words, own = passage.words(part.start, part.end), _within(passage, part.start, part.end)
    opens = not passage.plain[: part.start].strip() and part.end > part.start
    context.add("bias", ["", f"opens {opens}", f"words {min(len(words), 4)}"])
    context.add("word", words, _NEAR)
    context.add("pair", _pairs(words), _NEAR)
    context.add("cue", [cue.name for cue in own])
    context.add("own sorts", _sorts(passage, part.start, part.end), _NEAR)
    if opens:
        _add_topic(context, passage)
    context.hints |= {(f"own {cue.name.partition(':')[0]}", cue.name) for cue in own if ":" in cue.name}
    context.hints |= {("own", cue.name) for cue in own}
    context.hints |= {("said before", cue.name) for cue in _within(passage, 0, part.start)}
    return context


def cast_context(passage: Passage) -> Context:
    context = Context([NOTHING, SEVERAL])
    _add_topic(context, passage)
    words = passage.words(0, len(passage.plain))
    context.add("word", words, _NEAR)
    context.add("pair", _pairs(words), _FAR)
    context.add("opening sorts", _sorts(passage, 0, passage.questions[0].end))
    marked = {reference.body for reference in references(passage) if "_" in reference.body}
    context.add("bias", ["", f"cast {min(len(cast(passage)), 3)}", f"marked {min(len(marked), 2)}"])
    return context


@cache
def fact_names() -> list[str]:
    return [f"{name}:{c}" if c else name for name, fact in FACTS.items() for c in fact.choices or [""]]


@cache
def _measure_tags(sort: str | None) -> list[Tag]:
    absolute = [tag for tag in map(measure_tag, MEASURES) if sort in (None, tag[1])]
    may_scale = sort in (None, dimension_name(dimension("")))
    return [NOTHING, (OTHER,), *absolute, *(measure_tag(name, True) for name in MEASURES if may_scale)]


def _place(passage: Passage, subject: Mention | Question, tags: Sequence[Tag]) -> Context:
    return (
        _amount(passage, subject, tags) if isinstance(subject, Mention) else _question(passage, subject, tags)
    )


def _amount(passage: Passage, mention: Mention, tags: Sequence[Tag]) -> Context:
    context, sort, amount = Context(tags), sort_of(mention), mention.amount
    start, end = passage.sentence_at(mention.start)
    left, right = passage.words(start, mention.start)[::-1], passage.words(mention.end, end)
    _add_topic(context, passage)
    context.add("sentence", [*left, *right], _FAINT)
    for side, words in (("left", left), ("right", right)):
        _add_run(context, side, words)
        context.add(f"{side} {sort}", [words[:1], words[:2], words[1:2]])
    context.add("around", [left[:1] + right[:1]])
    if isinstance(amount, Quantity):
        size = round(math.log10(abs(amount.si))) if amount.si else None
        written = passage.plain[mention.start : mention.end].lower() if not amount.unit else ""
        context.add("amount", [sort, amount.unit, (sort, size), amount.value < 0, written, mention.symbol])
        context.add("value", [(sort, f"{amount.si:.2g}")], _NEAR)
    else:
        context.add("amount", [sort, amount.name, amount.name[0], amount.times == 1])

    part = passage.part_at(mention.start)
    alike = [other for other in passage.mentions if sort_of(other) == sort]
    before = [other for other in alike if other.start < mention.start]
    rank = sum(other.start >= part.start for other in before)
    rest = sum(mention.start < other.start < part.end for other in alike)
    order = min(rank, 3), min(rest, 2)
    context.add("order", [order, (sort, order), (sort, len(before) > rank), bool(part.letter)])
    context.add("again", [(sort, any(other.amount == amount for other in before))])
    context.add("rivalled", [sum(other.start == mention.start for other in passage.mentions) > 1 and sort])
    context.add(
        "aside",
        [passage.plain.count("(", start, mention.start) > passage.plain.count(")", start, mention.start)],
    )

    context.hints |= _neighbours(passage, mention, "")
    if len(before) > rank == 0 or (before and left[:1] in (["and"], ["or"], ["to"], [","])):
        context.hints |= _neighbours(passage, before[-1], "like the last ")
    context.hints |= {("sentence", cue.name) for cue in _within(passage, start, end)}
    context.hints |= {("anywhere", cue.name) for cue in passage.cues}
    for question in passage.questions:
        if question.part == part.letter or not part.letter:
            heads = _heads(passage, question.start, question.end)
            context.hints |= {("asked", name) for name in heads}
            context.add(f"asked {sort}", heads, _NEAR)
    return context


def _question(passage: Passage, question: Question, tags: Sequence[Tag]) -> Context:
    context, part = Context(tags), passage.part(question.part)
    words = passage.words(question.start, question.end)
    words = words[2:] if words[:1] == ["("] else words
    _add_topic(context, passage)
    _add_run(context, "asks", words)
    _add_run(context, "gist", [word for word in words if word not in _SMALL_WORDS][1:])
    _add_run(context, "ends", words[::-1][:4], _NEAR)
    context.add("question", [*words, *_pairs(words)], _NEAR)
    context.add("part", passage.words(part.start, part.end), _FAINT)
    context.add("bias", ["question", f"options {bool(passage.choices)}", passage.unit_asked(question)])
    context.add("part sorts", _sorts(passage, part.start, part.end), _FAR)

    own = _within(passage, question.start, question.end)
    heads = _heads(passage, question.start, question.end)
    context.hints |= {(f"at {_gap(cue.start - question.start)}", cue.name) for cue in own}
    context.hints |= {("head", name) for name in heads}
    context.hints |= {
        ("long head", cue.name) for cue in own if " " in passage.plain[cue.start : cue.end].strip()
    }
    context.hints |= {("last", cue.name) for cue in own if cue.end == max(other.end for other in own)}
    context.hints |= {("part", cue.name) for cue in _within(passage, part.start, part.end)}
    context.hints |= {("anywhere", cue.name) for cue in passage.cues}
    context.add("head", heads)
    context.add("question cue", [cue.name for cue in own], _NEAR)

    lead, number = passage.lead_in(question), passage.questions.index(question)
    earlier = [_heads(passage, each.start, each.end) for each in passage.questions[:number]]
    last = next(filter(None, earlier[::-1]), [])
    state = f"{'headed' if heads else 'headless'} {'repeat' in words}"
    context.hints |= {(f"lead {state}", name) for name in _heads(passage, *lead)}
    context.hints |= {(f"previous {state}", name) for name in last}
    context.add(f"lead {state}", passage.words(*lead), _NEAR)
    context.add(f"previous {state}", last, _NEAR)
    if number and not heads:
        context.add("asked before", passage.words(passage.questions[0].start, passage.questions[0].end), _FAR)
    return context


def _add_run(context: Context, name: str, words: Sequence[str], value: float = 1.0) -> None:
    """Words by their distance from a place."""
    for distance, word in enumerate(words[:3]):
        context.add(f"{name} {distance}", [word], value)
    context.add(f"{name} run", [" ".join(words[:2]), " ".join(words[:3])], value)
    context.add(f"{name} near", [*words[:_WINDOW], *_pairs(words[:_WINDOW])], _NEAR * value)


def _add_topic(context: Context, passage: Passage) -> None:
    context.features |= _topic(passage)


@lru_cache(maxsize=8)
def _topic(passage: Passage) -> dict[str, float]:
    context = Context([])
    context.add("text", passage.words(0, len(passage.plain)), _FAINT)
    context.add("text cue", [cue.name for cue in passage.cues], _FAR)
    context.add("text sorts", _sorts(passage, 0, len(passage.plain)), _NEAR)
    heads = [name for each in passage.questions for name in _heads(passage, each.start, each.end)]
    context.add("text asks", heads, _FAR)
    return context.features


def _neighbours(passage: Passage, mention: Mention, prefix: str) -> set[tuple[str, str]]:
    """The cues on each side in the sentence, by their distance, and by whether an amount comes between."""
    start, end = passage.sentence_at(mention.start)
    hints = set()
    for cue in _within(passage, start, end):
        side, low, high = (
            ("left", cue.end, mention.start)
            if cue.start < mention.start
            else ("right", mention.end, cue.start)
        )
        between = any(low <= other.start < high for other in passage.mentions)
        hints.add((f"{prefix}{side} {_gap(high - low)} {between}", cue.name))
    return hints


def _heads(passage: Passage, start: int, end: int) -> list[str]:
    """The measures that the first cue between these offsets may stand for."""
    found = [cue for cue in _within(passage, start, end) if cue.name in MEASURES]
    return [cue.name for cue in found if cue.start <= found[0].end]


def _within(passage: Passage, start: int, end: int) -> list[Cue]:
    return [cue for cue in passage.cues if start <= cue.start < end]


def _sorts(passage: Passage, start: int, end: int) -> list[str]:
    counts = Counter(sort_of(mention) for mention in passage.mentions if start <= mention.start < end)
    return [f"{sort} {times}" for sort, count in counts.items() for times in range(min(count, 3))]


def _pairs(words: Sequence[str]) -> list[str]:
    return [f"{first} {second}" for first, second in zip(words, words[1:], strict=False)]


def _gap(characters: int) -> int:
    return sum(characters > gap for gap in _GAPS)
