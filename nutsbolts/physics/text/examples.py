"""The taggers' examples in a parsed problem."""

from collections.abc import Iterator, Sequence

from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.text import contexts
from nutsbolts.physics.text.alignment import aligned, needed_laws
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import Context, Place
from nutsbolts.physics.text.tagger_fitting import Example
from nutsbolts.physics.text.tags import NOTHING, SEVERAL, Tag, law_tags, measure_tag


def examples(passage: Passage, statements: Sequence[Statement]) -> Iterator[tuple[str, Example]]:
    """Each with the name of its tagger."""
    claims = aligned(passage, statements)
    roles, asks = dict.fromkeys(passage.mentions, NOTHING), dict.fromkeys(passage.questions, NOTHING)
    roles |= {role.mention: measure_tag(role.measure, role.relative) for role in claims.roles}
    asks |= {ask.question: measure_tag(ask.measure, ask.relative) for ask in claims.asks}
    before = dict(zip(asks, [NOTHING, *asks.values()], strict=False))
    places: list[tuple[str, Context, Tag]] = [
        *(("role", contexts.role_context(passage, m, roles), tag) for m, tag in roles.items()),
        *(("ask", contexts.ask_context(passage, q, before[q], roles), tag) for q, tag in asks.items()),
        *(("state", contexts.state_context(passage, when.subject), (when.state,)) for when in claims.states),
        ("cast", contexts.cast_context(passage), SEVERAL if claims.owners else NOTHING),
    ]
    for owner in claims.owners:
        context = contexts.owner_context(passage, owner.subject)
        places += [("owner", context, tag) for tag in context.tags if tag[0] == str(owner.body)]
    yield from ((name, (context, frozenset([tag]))) for name, context, tag in places if tag in context.tags)
    needed = needed_laws(passage, statements)
    for question in passage.questions:
        true = {needs.law for needs in needed if needs.question == question}
        yield (
            "law",
            (Context(law_tags(), Place("question", question.start)), frozenset((law,) for law in true)),
        )
    for part in passage.parts:
        if part.end > part.start:
            context = contexts.fact_context(passage, part, contexts.measures(roles, asks))
            true = {implied.fact for implied in claims.facts if implied.part == part.letter}
            yield "fact", (context, frozenset(tag for tag in context.tags if tag[0] in true))
