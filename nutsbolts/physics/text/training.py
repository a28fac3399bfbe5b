"""Fitting the text's taggers to parsed problems."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from safetensors.numpy import save_file

from nutsbolts.physics.language.statements import Statement
from nutsbolts.physics.text import contexts
from nutsbolts.physics.text.alignment import aligned
from nutsbolts.physics.text.contexts import NOTHING, SEVERAL, Tag, measure_tag
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import Context
from nutsbolts.physics.text.tagger_fitting import Example, fit_tagger
from nutsbolts.physics.text.tagging import FOLDS, WEIGHTS, fold_of

RATES = {"role": 0.03, "ask": 0.03, "fact": 0.04, "state": 0.025, "owner": 0.015, "cast": 0.025}

Parsed = tuple[Passage, Sequence[Statement]]


def train(parsed: Sequence[Parsed], out: Path, seed: int, log: Callable[[str, float, int], None]) -> None:
    """Write the taggers to `out`, and log how often each gives just the true tags, out of fold."""
    found = [
        (name, fold_of(p), example) for p, statements in parsed for name, example in _examples(p, statements)
    ]
    arrays = {}
    for name, rate in RATES.items():
        folds = [fold for own, fold, _ in found if own == name]
        examples = [example for own, _, example in found if own == name]
        tagger = fit_tagger(examples, folds, FOLDS, name != "fact", rate, seed)
        arrays |= {f"{name}/{key}": array for key, array in tagger.arrays().items()}
        right = 0
        for fold, (context, true) in zip(folds, examples, strict=True):
            tags = tagger.tag(context, fold)
            bar = max(tags.values()) if tagger.exclusive else 0.5
            right += {tag for tag, probability in tags.items() if probability >= bar} == true
        log(f"{name}_accuracy", right / len(examples), 0)
    out.mkdir(parents=True, exist_ok=True)
    save_file(arrays, out / WEIGHTS)


def _examples(passage: Passage, statements: Sequence[Statement]) -> Iterator[tuple[str, Example]]:
    claims = aligned(passage, statements)
    roles = {role.mention: measure_tag(role.measure, role.relative) for role in claims.roles}
    asks = {ask.question: measure_tag(ask.measure, ask.relative) for ask in claims.asks}
    places: list[tuple[str, Context, Tag]] = [
        *(("role", contexts.role_context(passage, m), roles.get(m, NOTHING)) for m in passage.mentions),
        *(("ask", contexts.ask_context(passage, q), asks.get(q, NOTHING)) for q in passage.questions),
        *(("state", contexts.state_context(passage, when.subject), (when.state,)) for when in claims.states),
        ("cast", contexts.cast_context(passage), SEVERAL if claims.owners else NOTHING),
    ]
    for owner in claims.owners:
        context = contexts.owner_context(passage, owner.subject)
        places += [("owner", context, tag) for tag in context.tags if tag[0] == str(owner.body)]
    yield from ((name, (context, frozenset([tag]))) for name, context, tag in places if tag in context.tags)
    for part in passage.parts:
        if part.end > part.start:
            context = contexts.fact_context(passage, part)
            true = {implied.fact for implied in claims.facts if implied.part == part.letter}
            yield "fact", (context, frozenset(tag for tag in context.tags if tag[0] in true))
