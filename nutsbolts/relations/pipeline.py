"""The three stages, their approximators and their rules, as a `Pipeline`."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any, NamedTuple

from nutsbolts.relations import links
from nutsbolts.relations.declaration import RelationType
from nutsbolts.relations.document import Document, Mention, Pair, Relation
from nutsbolts.relations.item_files import read_document, read_labels, score
from nutsbolts.relations.memory import OBJECT, SUBJECT, Memories
from nutsbolts.relations.mention import approximators as mentions
from nutsbolts.relations.pair import approximators as pairs
from nutsbolts.relations.reading import Reading
from nutsbolts.relations.relation import approximators as relations
from nutsbolts.relations.relation.features import features as relation_features
from nutsbolts.relations.storage import memory_version
from nutsbolts.relations.supervision import MENTION, PAIR, RELATION, mention_agreement, relation_agreement
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.stage import Adder, Stage

NAME = "relations"
LEARNED = "learned"
RULES = Path(__file__).with_name("rules.psl")


class Item(NamedTuple):
    """A document as the whole memory reads it, and as one that never saw its labels does."""

    reading: Reading
    held_out: Reading


def relation_pipeline(declared: RelationType, memories: Memories) -> Pipeline:
    """Its items are `Document`s, plain texts, or the paths of item files."""
    pipeline = Pipeline(
        partial(_load, declared, memories),
        name=NAME,
        load_labels=partial(read_labels, declared),
        score=partial(score, declared),
    )
    mention = _mention_stage(pipeline, memory_version(declared, memories.whole))
    pair = _pair_stage(pipeline, declared)
    relation = _relation_stage(pipeline)
    pipeline.relation(mention, mention, batch=True)(links.overlaps)
    pipeline.relation(pair, relation, batch=True)(links.states)
    for claim in (pair, relation):
        for role in (SUBJECT, OBJECT):
            named = pipeline.relation(mention, claim, name=f"{claim.name}_{role}", batch=True)
            named(partial(links.names, declared, role))
    pipeline.rule(RULES)
    return pipeline


def _mention_stage(pipeline: Pipeline, version: str) -> Stage:
    stage = pipeline.stage(
        MENTION,
        match=mention_agreement,
        kind=lambda mention: mention.type,
        value_type=Mention,
        support=mentions.support,
        plausible=mentions.PLAUSIBLE,
    )
    _add(stage.proposer, mentions.supplied)
    _add(stage.proposer, mentions.lexicon, version=version)
    for proposer in (
        mentions.tagger,
        mentions.morphology,
        mentions.abbreviation,
        mentions.repetition,
    ):
        _add(stage.proposer, proposer)
    _add(stage.judge, mentions.as_defined)
    _add(stage.judge, mentions.whole_name)
    _add(stage.learner, mentions.features, LEARNED)
    return stage


def _pair_stage(pipeline: Pipeline, declared: RelationType) -> Stage:
    stage = pipeline.stage(PAIR, after=MENTION, match=relation_agreement, value_type=Pair)
    _add(stage.proposer, pairs.same_sentence)
    for cue in declared.supports:
        _add(stage.judge, partial(pairs.supporting_cue, cue), f"supports_{cue}")
    for cue in declared.opposes:
        _add(stage.judge, partial(pairs.opposing_cue, cue), f"opposes_{cue}")
    _add(stage.judge, pairs.far_apart)
    _add(stage.judge, pairs.wording)
    _add(stage.learner, pairs.features, LEARNED)
    return stage


def _relation_stage(pipeline: Pipeline) -> Stage:
    stage = pipeline.stage(
        RELATION, after=PAIR, match=relation_agreement, value_type=Relation, tune_threshold=True
    )
    _add(stage.proposer, relations.stated)
    _add(stage.proposer, relations.nearby)
    for judge in (relations.in_title, relations.roles, relations.remembered):
        _add(stage.judge, judge)
    _add(stage.learner, relation_features, LEARNED)
    return stage


def _add(adder: Adder, function: Callable[..., Any], name: str | None = None, version: str = "") -> None:
    """Add a function of a `Reading`. While the pipeline is fitted, it is given the held-out one."""

    @wraps(function)
    def usual(item: Item, *candidates: object, **earlier: object) -> Any:
        return function(item.reading, *candidates, **earlier)

    def held_out(item: Item, *candidates: object, **earlier: object) -> Any:
        return function(item.held_out, *candidates, **earlier)

    adder(usual, name=name or function.__name__, version=version, batch=True, held_out=held_out)


def _load(declared: RelationType, memories: Memories, source: Document | str | Path) -> Item:
    document = read_document(source) if isinstance(source, Path) else source
    document = Document(document) if isinstance(document, str) else document
    return Item(*(Reading(declared, document, m) for m in (memories.whole, memories.without(document))))
