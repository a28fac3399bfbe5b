import pytest

from nutsbolts import Candidates
from nutsbolts.relations import Document, Mention, RelationType
from nutsbolts.relations.memory import Memory
from nutsbolts.relations.mention import approximators
from nutsbolts.relations.mention.lexicon import Entry, Lexicon
from nutsbolts.relations.passage import Passage
from nutsbolts.relations.reading import Reading

LEXICON = Lexicon(
    {
        "renal failure": Entry("Disease", "D1", 3, 3),
        "failure": Entry("Disease", "D2", 1, 9),
        "thrombocytopenia": Entry("Disease", "D3", 2, 2),
        "NO": Entry("Chemical", "C1", 2, 2),
    }
)


def reading(text, supplied=None):
    memory = Memory(LEXICON, {}, {}, supplied=True)
    return Reading(RelationType.load("chemical-disease"), Document(text, supplied), memory)


def proposed(proposer, text, supplied=None):
    return [(text[m.start : m.end], m.concept) for m in proposer(reading(text, supplied))]


def test_the_lexicon_takes_the_longest_name_and_minds_the_case_of_acronyms():
    found = proposed(approximators.lexicon, "No NO in Renal-failures. It was renal. Failure came.")
    assert found == [("NO", "C1"), ("Renal-failures", "D1"), ("Failure", "D2")]


def test_a_name_is_as_reliable_as_it_was_often_labelled():
    texts = [(Passage("Lead is toxic."), [Mention(0, 4, "Chemical", "C2")]), (Passage("They lead."), [])]
    assert Lexicon.of(texts).entries == {"lead": Entry("Chemical", "C2", labelled=1, seen=2)}


@pytest.mark.parametrize(
    ("name", "concept"),
    [
        ("failure of the renal", "D1"),
        ("thrombocytopaenic", "D3"),
        ("sudden bilateral renal failure", "D1"),
        ("Gout", "text:gout"),
        ("NO", "text:no"),
    ],
)
def test_a_new_name_is_linked_to_a_like_one_of_its_type(name, concept):
    assert LEXICON.link(name, "Disease")[0] == concept


def test_a_short_form_means_its_long_form_and_nothing_else():
    text = "Renal failure (RF) is rare. RF, unlike RFX, kills. Pain (n = 3) is not."
    assert proposed(approximators.abbreviation, text) == [("RF", "D1")] * 2
    candidates = Candidates({Mention(28, 30, "Disease", "D1"): 1, Mention(28, 30, "Chemical", "C9"): 0.5})
    assert approximators.as_defined(reading(text), candidates) == [True, False]


def test_endings_give_unknown_names_away():
    found = proposed(approximators.morphology, "Zorbamycin gave him otitis.")
    assert found == [("Zorbamycin", "text:zorbamycin"), ("otitis", "text:otitis")]


def test_a_name_that_the_tagger_found_once_is_proposed_everywhere():
    supplied = (Mention(0, 4, "Disease", "D5"),)
    assert proposed(approximators.repetition, "gout, more gout, gouty", supplied) == [("gout", "D5")] * 2
