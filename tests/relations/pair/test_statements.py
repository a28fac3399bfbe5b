import pytest

from nutsbolts.relations import Mention, RelationType
from nutsbolts.relations.memory import Memory
from nutsbolts.relations.mention.lexicon import Lexicon
from nutsbolts.relations.pair.statements import Statements
from nutsbolts.relations.passage import Passage

CID = RelationType.load("chemical-disease")
SENTENCES = {
    "induced": "We saw zorbin-induced acute gout.",
    "causes": "In mice zorbin can cause gout.",
    "caused_by": "His gout was due to zorbin.",
    "associated": "Is gout associated with zorbin?",
    "follows": "She had gout after a week of zorbin.",
    "develops": "Two who took zorbin developed gout.",
    "adverse": "Side effects of zorbin are rash and gout.",
    "risk": "With zorbin the risk of gout doubles.",
    "withdrawn": "The gout ended on withdrawal of zorbin.",
    "treats": "They gave zorbin for severe gout.",
    "relieves": "Daily zorbin prevented gout.",
    "relieved_by": "The gout was reversed by zorbin.",
    "condition": "Ten patients with gout took zorbin.",
    "another_cause": "We tried zorbin in diet-induced gout.",
    "denied": "Here zorbin did not bring gout.",
    "measured": "In gout, serum zorbin is low.",
}


def statements(text):
    names = {"zorbin": "Chemical", "gout": "Disease"}
    belief = {Mention(text.index(n), text.index(n) + len(n), type_, n): 1.0 for n, type_ in names.items()}
    return Statements(CID, Passage(text), belief, Memory(Lexicon({}), {}, {}, supplied=False))


@pytest.mark.parametrize("cue", [*CID.supports, *CID.opposes])
def test_each_cue_fires_on_its_sentence_and_none_of_the_other_side_does(cue):
    said = statements(SENTENCES[cue])
    (pair,) = said.meetings
    own, other = (said.supporting, said.opposing) if cue in CID.supports else (said.opposing, said.supporting)
    assert cue in own[pair] and not other[pair]


def test_entities_of_two_sentences_make_a_relation_but_no_pair():
    said = statements("She took zorbin. Then gout came.")
    assert (said.meetings, list(said.relations())) == ({}, [("zorbin", "gout")])
    assert statements("She took zorbin i.v. Then gout came.").meetings
