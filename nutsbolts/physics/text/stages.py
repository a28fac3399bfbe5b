"""The stages that read a problem's text, and who votes in each."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import attrgetter
from statistics import fmean
from typing import Any

from nutsbolts.physics.text import by_rules, tagging, wording
from nutsbolts.physics.text.claims import Ask, Implied, Needs, Owner, Role, When
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.quantities import FINDERS, Mention
from nutsbolts.solver.pipeline.pipeline import Pipeline
from nutsbolts.solver.pipeline.stage import Stage

_TAGGER, _WORDING = "tagger", "wording"
_RULES_SHARE = 0.01  # of a candidate's support. It is small because the taggers see the rules' cues too.


def add_text_stages(pipeline: Pipeline) -> None:
    """Its items must be `Passage`s."""
    quantity = pipeline.stage("quantity", value_type=Mention, at_most_one=attrgetter("start"))
    for finder in FINDERS:
        quantity.proposer(partial(_find, finder), name=finder.__name__)
    quantity.judge(tagging.matters, **_trained(tagging.matters))

    def stage(name: str, tagger: Callable[..., Any], *rules: Callable[..., Any], **options: Any) -> Stage:
        added = pipeline.stage(name, support=_led_by_tagger, **options)
        added.proposer(tagger, **_trained(tagger))
        for rule in rules:
            added.proposer(rule)
        return added

    one_each, subject = attrgetter("mention.start"), attrgetter("subject")
    rules = by_rules.nearest_cue, by_rules.by_unit, wording.other_roles
    role = stage("role", tagging.roles, *rules, after=[quantity], value_type=Role, at_most_one=one_each)
    ask = stage("ask", tagging.asks, by_rules.first_cue, value_type=Ask, at_most_one=attrgetter("question"))
    ask.judge(by_rules.fits_unit)
    fact = stage("fact", tagging.facts, by_rules.cue_words, wording.stated_facts, value_type=Implied)
    role.judge(wording.judge_roles, name=_WORDING, batch=True)
    ask.judge(wording.judge_asks, name=_WORDING, batch=True)
    fact.judge(wording.judge_facts, name=_WORDING, batch=True)
    rules_of_state = by_rules.state_cue, by_rules.text_order
    stage("state", tagging.states, *rules_of_state, after=[role, ask], value_type=When, at_most_one=subject)
    cast = stage("cast", tagging.several, by_rules.two_masses)
    earlier = [cast, role, ask, fact]
    stage("owner", tagging.owners, by_rules.coreference, after=earlier, value_type=Owner, at_most_one=subject)
    stage("law", tagging.laws, value_type=Needs)


def _find(finder: Callable[[str], list[Mention]], passage: Passage) -> list[Mention]:
    return finder(passage.plain)


def _trained(tagger: Callable[..., Any]) -> dict[str, Any]:
    return {"name": _TAGGER, "version": tagging.version(), "held_out": partial(tagger, held_out=True)}


def _led_by_tagger(proposed: Mapping[str, float], judged: Mapping[str, float]) -> float:
    """Where the plain words decide, they outrank it."""
    if _WORDING in judged:
        return judged[_WORDING]
    mean = fmean([*proposed.values(), *judged.values()])
    return (1 - _RULES_SHARE) * proposed.get(_TAGGER, mean) + _RULES_SHARE * mean
