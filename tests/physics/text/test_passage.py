import pytest

from nutsbolts.physics.language.predicates import MEASURES, STATES
from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.language.units import dimension
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text import by_rules, cues, entities
from nutsbolts.physics.text.alignment import aligned
from nutsbolts.physics.text.contexts import fact_names
from nutsbolts.physics.text.passage import Passage


def passage(text):
    return Passage(Problem(text))


def questions(text):
    found = passage(text)
    return {each.part: found.plain[each.start : each.end].strip() for each in found.questions}


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("A cart rolls. What is its speed? Ignore friction.", {"": "What is its speed?"}),
        ("When it is wet the rope sags. How long is it?", {"": "How long is it?"}),
        ("When it has gone 2.5 m, how fast is it?", {"": "how fast is it?"}),
        ("A stone drops. When does it land?", {"": "When does it land?"}),
        ("Find its weight (a) here and (b) there.", {"a": "(a) here and", "b": "(b) there."}),
    ],
)
def test_a_question_starts_at_its_asking_word(text, asked):
    assert questions(text) == asked


def test_the_parts_of_a_list_share_its_unit():
    found = passage("Find the speed in km/h (a) at the top and (b) at the foot.")
    assert [found.unit_asked(question) for question in found.questions] == ["km/h", "km/h"]


def test_typed_options_are_no_parts_and_give_the_dimension():
    found = passage("A 2 kg box gains 3 m/s^2. The net force is (A) 1.5 N (B) 5 N (C) 6 N")
    assert [letter for letter, _ in found.choices] == ["a", "b", "c"]
    assert [found.dimension_asked(question) for question in found.questions] == [dimension("N")]


def test_every_cue_names_something_in_the_language():
    assert cues._PATTERNS.keys() <= {*MEASURES, *STATES, *fact_names()}


def test_a_word_within_a_longer_term_is_marked():
    grades = {cue.name: cue.grade for cue in cues.cues("the centripetal acceleration")}
    assert (grades["centripetal_acceleration"], grades["acceleration"]) == ("phrase", "inside")


@pytest.mark.parametrize(
    ("text", "owners"),
    [
        (
            "A 2 kg cart at 3 m/s hits a 5 kg cart. The 2 kg cart leaves at 1 m/s.",
            "cart cart cart_2 cart cart",
        ),
        (
            "Block A has mass 2 kg and block B has mass 3 kg. Block A goes at 1 m/s.",
            "block_a block_b block_a",
        ),
        ("A truck of mass 900 kg tows a trailer of mass 300 kg at 4 m/s.", "truck trailer trailer"),
    ],
)
def test_amounts_belong_to_the_body_that_their_words_refer_to(text, owners):
    found = passage(text)
    assert [entities.referent(found, m.start, m.end) for m in found.mentions] == owners.split()


def test_bodies_without_nouns_still_get_names_of_their_own():
    assert len(set(entities.names(passage("It weighs 3 N."), 4))) == 4


def test_rules_name_an_amount_by_its_words_or_its_unit():
    found = passage("A wheel of radius 0.3 m has a moment of inertia of 2 kg·m^2. Find its angular momentum.")
    assert [role.measure for role in by_rules.nearest_cue(found, found.mentions)] == [
        "radius",
        "moment_of_inertia",
    ]
    assert [role.measure for role in by_rules.by_unit(found, found.mentions)] == [
        "distance",
        "moment_of_inertia",
    ]
    assert [ask.measure for ask in by_rules.first_cue(found)] == ["angular_momentum"]


def test_statements_align_with_the_mentions_of_their_own_part():
    found = passage("A 5 kg box rests. (a) It rises 2 m; find the work. (b) It slides 2 m; find the time.")
    said = "b: distance(box, 200 cm); a: rise(box, 2 m); a: work(box, ?); from_rest(box); radius(box, 7 m)"
    claims = aligned(found, [parse_statement(each) for each in said.split(";")])
    assert [(role.measure, found.part_at(role.mention.start).letter) for role in claims.roles] == [
        ("distance", "b"),
        ("rise", "a"),
    ]
    assert [(ask.question.part, ask.measure) for ask in claims.asks] == [("a", "work")]
    assert [fact.fact for fact in claims.facts] == ["from_rest"] and not claims.owners


@pytest.mark.parametrize("word", ["tank", "sink", "logs", "cost", "tanker", "single load", "exposed beam"])
def test_a_word_that_starts_like_a_function_hides_no_amount(word):
    assert [str(m.amount) for m in Passage(Problem(f"The 2 kg {word} fell.")).mentions] == ["2 kg"]
