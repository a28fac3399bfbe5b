"""The text's approximators that need no training."""

from collections.abc import Iterable

from nutsbolts.physics.language.predicates import MEASURES, STATES
from nutsbolts.physics.language.statements import Quantity
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.mechanics.lawbook import MOST_BODIES
from nutsbolts.physics.text import entities
from nutsbolts.physics.text.claims import OTHER, Ask, Implied, Owner, Role, When
from nutsbolts.physics.text.passage import Passage, Question, sort_of
from nutsbolts.physics.text.quantities import Mention
from nutsbolts.physics.text.tagging import changing, owned
from nutsbolts.physics.text.tags import SEVERAL, fact_names

_REACH = 30  # in characters


def nearest_cue(passage: Passage, quantity: Iterable[Mention]) -> list[Role]:
    """The measure of the amount's dimension that the closest words suggest."""
    named = ((mention, _nearest(passage, mention, _measures(mention))) for mention in quantity)
    return [Role(mention, measure) for mention, measure in named if measure]


def by_unit(passage: Passage, quantity: Iterable[Mention]) -> list[Role]:
    """The most basic measure of the amount's dimension: the first in the table."""
    with_units = (m for m in quantity if isinstance(m.amount, Quantity) and m.amount.unit)
    return [Role(mention, measure) for mention in with_units for measure in _measures(mention)[:1]]


def first_cue(passage: Passage) -> list[Ask]:
    """The measure that a question names first, or of two, the one named at greater length."""
    found = []
    for question in passage.questions:
        own = [c for c in passage.cues if c.name in MEASURES and question.start <= c.start < question.end]
        if first := min(own, key=lambda cue: (cue.start, -cue.end), default=None):
            found.append(Ask(question, first.name))
    return found


def fits_unit(passage: Passage, ask: Ask) -> bool | None:
    """Whether it has the dimension of the unit that is asked for, or of the options."""
    wanted = passage.dimension_asked(ask.question)
    if not wanted or ask.relative or ask.measure == OTHER:
        return None
    return dimension(MEASURES[ask.measure].unit) == wanted


def cue_words(passage: Passage) -> list[Implied]:
    facts = set(fact_names())
    return [Implied(passage.part_at(cue.start).letter, cue.name) for cue in passage.cues if cue.name in facts]


def state_cue(passage: Passage, role: Iterable[Role], ask: Iterable[Ask]) -> list[When]:
    named = ((subject, _nearest(passage, subject, STATES)) for subject in changing(role, ask))
    return [When(subject, state) for subject, state in named if state]


def text_order(passage: Passage, role: Iterable[Role], ask: Iterable[Ask]) -> list[When]:
    """Of two amounts of one dimension the first is initial, and the last is final. One alone is now."""
    found = []
    for subject in changing(role, ask):
        if isinstance(subject, Mention):
            alike = [mention for mention in passage.mentions if sort_of(mention) == sort_of(subject)]
            found.append(When(subject, STATES[subject != alike[0] if alike[1:] else -1]))
    return found


def two_masses(passage: Passage) -> list[str]:
    """Two different bodies each own a mass."""
    masses = (mention for mention in passage.mentions if entities.is_mass(mention))
    return [*SEVERAL] * (len({entities.referent(passage, m.start, m.end) for m in masses}) > 1)


def coreference(
    passage: Passage, cast: Iterable[str], role: Iterable[Role], ask: Iterable[Ask], fact: Iterable[Implied]
) -> list[Owner]:
    """The body that the words around it refer to. A fact is the first body's."""
    found, bodies = [], entities.cast(passage)[:MOST_BODIES]
    for subject in owned(cast, role, ask, fact):
        if isinstance(subject, Implied):
            found.append(Owner(subject, 0))
            continue
        body = entities.referent(passage, subject.start, subject.end, isinstance(subject, Question))
        found += [Owner(subject, bodies.index(body))] if body in bodies else []
    return found


def _measures(mention: Mention) -> list[str]:
    if not isinstance(mention.amount, Quantity):
        return list(MEASURES)
    return [name for name, each in MEASURES.items() if dimension(each.unit) == dimension(mention.amount.unit)]


def _nearest(passage: Passage, subject: Mention | Question, names: Iterable[str]) -> str | None:
    wanted, (start, end) = set(names), passage.sentence_at(subject.start)
    gaps = {
        cue: max(subject.start - cue.end, cue.start - subject.end)
        for cue in passage.cues
        if cue.name in wanted and start <= cue.start < end
    }
    nearest = min(gaps, key=lambda cue: (gaps[cue], cue.start), default=None)
    return nearest.name if nearest and gaps[nearest] <= _REACH else None
