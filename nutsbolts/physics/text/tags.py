"""The tags that each tagger may give, and the places of a passage where it gives them."""

from collections.abc import Iterator, Sequence
from functools import cache

from nutsbolts.physics.language.predicates import FACTS, MEASURES, STATES
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES, standard_laws
from nutsbolts.physics.text.claims import NO_LAW, OTHER
from nutsbolts.physics.text.passage import Passage, dimension_name, sort_of
from nutsbolts.physics.text.tagger import Place

TAGGERS = "role", "ask", "fact", "state", "cast", "owner", "law"

Tag = tuple[str, ...]
NOTHING: Tag = ("nothing",)
SEVERAL: Tag = ("several",)
RELATIVE = "relative"

STATE_TAGS: list[Tag] = [(state,) for state in STATES]
OWNER_TAGS: list[Tag] = [(str(body), "further") if body else ("0",) for body in range(MOST_BODIES)]
CAST_TAGS = [NOTHING, SEVERAL]


def places(passage: Passage) -> Iterator[tuple[str, Place, Sequence[Tag]]]:
    """Each with the name of its tagger."""
    amounts = [Place(sort_of(mention), mention.start) for mention in passage.mentions]
    questions = [Place("question", question.start) for question in passage.questions]
    yield "cast", Place("text", 0), CAST_TAGS
    yield from (("fact", Place("part", p.start), fact_tags()) for p in passage.parts if p.end > p.start)
    yield from (("role", place, measure_tags(place.kind)) for place in amounts)
    for place in questions:
        yield from (("ask", place, measure_tags()), ("law", place, law_tags()))
    for place in (*amounts, *questions):
        yield from (("state", place, STATE_TAGS), ("owner", place, OWNER_TAGS))


def measure_tag(measure: str, relative: bool = False) -> Tag:
    if measure == OTHER:
        return (OTHER,)
    return measure, RELATIVE if relative else dimension_name(dimension(MEASURES[measure].unit))


@cache
def measure_tags(sort: str = "<symbol>") -> list[Tag]:
    """For an amount of this sort. A symbol, like a question, may be of any measure."""
    absolute = [tag for tag in map(measure_tag, MEASURES) if sort in ("<symbol>", tag[1])]
    may_scale = sort in ("<symbol>", dimension_name(dimension("")))
    return [NOTHING, (OTHER,), *absolute, *(measure_tag(name, True) for name in MEASURES if may_scale)]


@cache
def fact_names() -> list[str]:
    return [f"{name}:{c}" if c else name for name, fact in FACTS.items() for c in fact.choices or [""]]


@cache
def fact_tags() -> list[Tag]:
    return [(name, name.partition(":")[0]) if ":" in name else (name,) for name in fact_names()]


@cache
def law_tags() -> list[Tag]:
    return [(name,) for name in (NO_LAW, *sorted({law.name for law in standard_laws().laws if law.cost}))]
