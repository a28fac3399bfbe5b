"""The joint rules, on a pipeline whose votes are set by hand."""

import pytest

from nutsbolts.relations import Mention, Pair, Relation
from nutsbolts.relations.memory import Memories, Memory
from nutsbolts.relations.mention.lexicon import Lexicon
from nutsbolts.relations.pipeline import relation_pipeline

TEXT = "Qi works at ZX Ltd."
PERSON, FIRM = Mention(0, 2, "Person", "P"), Mention(12, 18, "Company", "C")
PAIR, RELATION = Pair(0, 19, "P", "C"), Relation("P", "C")


@pytest.fixture
def decide(employment):
    def accepted(votes, joint=True):
        pipeline = relation_pipeline(employment, Memories(Memory(Lexicon({}), {}, {}, supplied=False)))
        for stage in pipeline.stages.values():
            own = {value: vote for value, vote in votes.items() if isinstance(value, stage.value_type)}
            stage.approximators.clear()
            stage.proposer(lambda item, own=own: own, name="given")
        if not joint:
            pipeline.rules.clear()
        return {value for values in pipeline.fit([TEXT]).predict(TEXT).values() for value in values}

    return accepted


def test_a_likely_relation_carries_a_doubtful_mention(decide):
    votes = {PERSON: 0.35, FIRM: 0.9, PAIR: 0.9, RELATION: 0.9}
    assert PERSON not in decide(votes, joint=False)
    assert decide(votes) == set(votes)


def test_a_likely_relation_chooses_between_two_concepts_of_one_name(decide):
    rival = FIRM._replace(concept="D")
    assert decide({PERSON: 0.9, FIRM: 0.6, rival: 0.7, PAIR: 0.1, RELATION: 0.1}) == {PERSON, rival}
    assert decide({PERSON: 0.9, FIRM: 0.6, rival: 0.7, PAIR: 0.9, RELATION: 0.9}) == {
        PERSON,
        FIRM,
        PAIR,
        RELATION,
    }


def test_a_relation_falls_with_its_mention(decide):
    assert decide({PERSON: 0.0, FIRM: 0.9, PAIR: 0.55, RELATION: 0.6}) == {FIRM}


def test_a_sentence_and_its_document_decide_together(decide):
    assert RELATION in decide({PERSON: 1, FIRM: 1, PAIR: 0.95, RELATION: 0.4})
    assert PAIR in decide({PERSON: 1, FIRM: 1, PAIR: 0.48, RELATION: 1})
