"""What the linear taggers see of an amount, a question, a part and a whole text."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from nutsbolts.physics.language.predicates import FACTS, MEASURES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.text.claims import Implied
from nutsbolts.physics.text.cues import Cue
from nutsbolts.physics.text.entities import cast, references, referent
from nutsbolts.physics.text.parts import Part
from nutsbolts.physics.text.passage import Passage, Question, dimension_name, sort_of
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.tagger import Context, Place
from nutsbolts.physics.text.tags import (
    CAST_TAGS,
    NOTHING,
    OWNER_TAGS,
    RELATIVE,
    STATE_TAGS,
    Tag,
    fact_names,
    fact_tags,
    measure_tag,
    measure_tags,
)

_STRONG, _NEAR, _FAR, _FAINT = 2.5, 0.6, 0.35, 0.2  # The values of features, by how closely they bear.
_WINDOW = 7
_GAPS = 1, 5, 12, 25, 50  # in characters
_SMALL_WORDS = "a the of its his her their your is are was be will would do doe did it , magnitud"
_RESTATED = 0.04


def role_context(passage: Passage, mention: Mention, earlier: Mapping[Mention, Tag]) -> Context:
    """`earlier` has the tags of the mentions before it."""
    sort = sort_of(mention)
    context = _amount(passage, mention, measure_tags(sort))
    context.add("sort", [sort], _STRONG)
    part = passage.part_at(mention.start)
    for other, tag in earlier.items():
        if other.start < mention.start and tag != NOTHING:
            same = other.amount == mention.amount and "same"
            context.hints.add((f"taken {same} {other.start >= part.start}", tag[0]))
            context.add(f"after {sort}", [tag[0]], _NEAR)
    return context


def ask_context(passage: Passage, question: Question, last: Tag, given: Mapping[Mention, Tag]) -> Context:
    """`last` is the tag of the question before, and `given` has those of the amounts."""
    context, part = _question(passage, question, measure_tags()), passage.part(question.part)
    words = passage.words(question.start, question.end)
    asks = passage.has_own_words(question) and "repeat" not in words
    context.hints.add((f"asked last {asks} {bool(_heads(passage, question.start, question.end))}", last[0]))
    context.add("asked last", [last[0]], _NEAR)
    for mention, tag in given.items():
        if mention.start < part.end and tag != NOTHING:
            context.hints.add(
                (f"stated {mention.start >= part.start} {sort_of(mention) == '<symbol>'}", tag[0])
            )
            context.add("stated", [tag[0], RELATIVE in tag], _NEAR)
    if wanted := passage.dimension_asked(question):
        context.hints.add(("unit asked", dimension_name(wanted)))
    context.add(
        "options", [word for _, option in passage.choices for word in option.lower().split()[:4]], _FAINT
    )
    return context


def state_context(passage: Passage, subject: Mention | Question) -> Context:
    return _place(passage, subject, STATE_TAGS)


def owner_context(passage: Passage, subject: Mention | Question | Implied) -> Context:
    if isinstance(subject, Implied):
        part, context = passage.part(subject.part), Context(OWNER_TAGS)
        cues = [cue for cue in _within(passage, part.start, part.end) if cue.name == subject.fact]
        start, end = (cues[0].start, cues[0].end) if cues else (part.start, part.start)
        context.add("fact", [subject.fact.partition(":")[0], f"{subject.fact} {bool(cues)}"])
        context.add(subject.fact, [*passage.words(0, start)[-3:], *passage.words(end, part.end)[:3]], _NEAR)
        kind = (
            "first's fact" if FACTS[subject.fact.partition(":")[0]].meaning.startswith("Of the") else "fact"
        )
    else:
        context, (start, end) = _place(passage, subject, OWNER_TAGS), (subject.start, subject.end)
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


def fact_context(passage: Passage, part: Part, measures: Sequence[str]) -> Context:
    """`measures` are those that the whole problem gives and asks for."""
    context = Context(fact_tags(), Place("part", part.start))
    words, own = passage.words(part.start, part.end), _within(passage, part.start, part.end)
    opens = not passage.plain[: part.start].strip() and part.end > part.start
    context.add("bias", ["", f"opens {opens}", f"words {min(len(words), 4)}"])
    context.add("word", words, _NEAR)
    context.add("pair", _pairs(words), _NEAR)
    context.add("cue", [cue.name for cue in own], _NEAR)
    for cue in own:
        if cue.name in fact_names():
            context.add("cue", [cue.name, (cue.name, passage.plain[cue.start : cue.end].lower())], _STRONG)
            context.add(cue.name, [*passage.words(0, cue.start)[-2:], *passage.words(cue.end, part.end)[:2]])
    context.add(f"measure {opens}", measures, 1 if opens else _FAR)
    context.add("own sorts", _sorts(passage, part.start, part.end), _NEAR)
    if opens:
        _add_topic(context, passage)
    context.hints |= {(f"own {cue.name.partition(':')[0]}", cue.name) for cue in own if ":" in cue.name}
    context.hints |= {(f"own {cue.grade}", cue.name) for cue in own}
    context.hints |= {("said before", cue.name) for cue in _within(passage, 0, part.start)}
    return context


def cast_context(passage: Passage) -> Context:
    context = Context(CAST_TAGS, Place("text", 0))
    _add_topic(context, passage)
    words = passage.words(0, len(passage.plain))
    context.add("word", words, _NEAR)
    context.add("pair", _pairs(words), _FAR)
    context.add("opening sorts", _sorts(passage, 0, passage.questions[0].end))
    marked = {reference.body for reference in references(passage) if "_" in reference.body}
    context.add("bias", ["", f"cast {min(len(cast(passage)), 3)}", f"marked {min(len(marked), 2)}"])
    return context


def measures(roles: Mapping[Mention, Tag], asks: Mapping[Question, Tag]) -> list[str]:
    """For `fact_context`."""
    return [*(f"given {tag[0]}" for tag in roles.values()), *(f"asked {tag[0]}" for tag in asks.values())]


def _place(passage: Passage, subject: Mention | Question, tags: Sequence[Tag]) -> Context:
    return (
        _amount(passage, subject, tags) if isinstance(subject, Mention) else _question(passage, subject, tags)
    )


def _amount(passage: Passage, mention: Mention, tags: Sequence[Tag]) -> Context:
    sort, amount = sort_of(mention), mention.amount
    context = Context(tags, Place(sort, mention.start))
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
    context.add("", _restating(passage, mention, alike), _STRONG)
    asking = [q for q in passage.questions if q.start <= mention.start < q.end]
    context.add(
        "in question", [(sort, min(len(passage.words(q.start, mention.start)), _WINDOW)) for q in asking]
    )
    for cue in _within(passage, max(start, mention.start - _GAPS[-2]), min(end, mention.end + _GAPS[-3])):
        leads, value = cue.start < mention.start, _STRONG if cue.grade == "phrase" else 1.0
        context.add(
            f"cue {leads} {sort}", [cue.name, (cue.name, passage.plain[cue.start : cue.end].lower())], value
        )
    context.add("rivalled", [sum(other.start == mention.start for other in passage.mentions) > 1 and sort])
    context.add(
        "aside",
        [passage.plain.count("(", start, mention.start) > passage.plain.count(")", start, mention.start)],
    )

    context.hints |= _neighbours(passage, mention, "")
    if len(before) > rank == 0 or (before and left[:1] in (["and"], ["or"], ["to"], [","])):
        context.hints |= _neighbours(passage, before[-1], "like the last ")
    context.hints |= {(f"sentence {cue.grade}", cue.name) for cue in _within(passage, start, end)}
    context.hints |= {("anywhere", cue.name) for cue in passage.cues}
    for question in passage.questions:
        if question.part == part.letter or not part.letter:
            heads = _heads(passage, question.start, question.end)
            context.hints |= {("asked", name) for name in heads}
            context.add(f"asked {sort}", heads, _NEAR)
    return context


def _question(passage: Passage, question: Question, tags: Sequence[Tag]) -> Context:
    context, part = Context(tags, Place("question", question.start)), passage.part(question.part)
    words = passage.words(question.start, question.end)
    words = words[2:] if words[:1] == ["("] else words
    _add_topic(context, passage)
    _add_run(context, "asks", words)
    _add_run(context, "gist", [word for word in words if word not in _SMALL_WORDS.split()][1:])
    _add_run(context, "ends", words[::-1][:4], _NEAR)
    context.add("question", [*words, *_pairs(words)], _NEAR)
    context.add("part", passage.words(part.start, part.end), _FAINT)
    context.add("bias", ["question", f"options {bool(passage.choices)}", passage.unit_asked(question)])
    context.add("part sorts", _sorts(passage, part.start, part.end), _FAR)

    own = _within(passage, question.start, question.end)
    heads = _heads(passage, question.start, question.end)
    context.hints |= {(f"at {_gap(cue.start - question.start)} {cue.grade}", cue.name) for cue in own}
    context.hints |= {("head", name) for name in heads}
    context.hints |= {(f"head {cue.grade}", cue.name) for cue in own if cue.name in heads}
    context.hints |= {("last", cue.name) for cue in own if cue.end == max(other.end for other in own)}
    context.hints |= {("part", cue.name) for cue in _within(passage, part.start, part.end)}
    context.hints |= {("anywhere", cue.name) for cue in passage.cues}
    context.add("head", [*heads, heads], _STRONG)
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
        hints.add((f"{prefix}{side} {_gap(high - low)} {between} {cue.grade}", cue.name))
    return hints


def _restating(passage: Passage, mention: Mention, alike: Sequence[Mention]) -> list[str]:
    """Signs that it only repeats an amount, as in `30 m/s (67 mph)` or `1 hp = 746 W`."""
    signs = []
    for other in alike:
        one, two = mention.amount, other.amount
        if other.start != mention.start and isinstance(one, Quantity) and isinstance(two, Quantity):
            close = max(other.start - mention.end, mention.start - other.end) < _GAPS[-2]
            if math.isclose(one.si, two.si, rel_tol=_RESTATED) and one.unit:
                converts = one.unit != two.unit
                signs.append(
                    f"equal {other.start < mention.start} {close} {converts} {converts and one.value == 1}"
                )
    return signs


def _heads(passage: Passage, start: int, end: int) -> list[str]:
    """The measures that the first cue between these offsets may stand for."""
    found = [cue for cue in _within(passage, start, end) if cue.name in MEASURES]
    return [cue.name for cue in found if cue.start <= found[0].end + _GAPS[1]]


def _within(passage: Passage, start: int, end: int) -> list[Cue]:
    return [cue for cue in passage.cues if start <= cue.start < end]


def _sorts(passage: Passage, start: int, end: int) -> list[str]:
    counts = Counter(sort_of(mention) for mention in passage.mentions if start <= mention.start < end)
    return [f"{sort} {times}" for sort, count in counts.items() for times in range(min(count, 3))]


def _pairs(words: Sequence[str]) -> list[str]:
    return [f"{first} {second}" for first, second in zip(words, words[1:], strict=False)]


def _gap(characters: int) -> int:
    return sum(characters > gap for gap in _GAPS)
