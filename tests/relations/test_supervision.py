from nutsbolts import Score
from nutsbolts.relations import Document, LabelledDocument, Mention, Relation
from nutsbolts.relations.supervision import scores

MENTIONS = Mention(0, 2, "Person", "P1"), Mention(12, 14, "Company", "C1")
LABELLED = LabelledDocument(
    Document("Qi works at ZX."), MENTIONS, (Relation("P1", "C1"), Relation("P1", "C2"))
)


def test_a_name_counts_for_its_concept_once_and_never_among_linked_relations(employment):
    def scored(*relations):
        found = scores(employment, LABELLED, {"mention": [], "pair": [], "relation": relations})
        return found["relation"], found["linked_relation"]

    by_name = Relation("text:qi", "C1")
    assert scored(by_name) == (Score(1, 2, 1), Score(0, 2, 0))
    assert scored(by_name, Relation("P1", "C1"), Relation("C1", "P1")) == (Score(1, 2, 3), Score(1, 2, 2))
