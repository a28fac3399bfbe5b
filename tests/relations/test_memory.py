from nutsbolts.relations import Document, LabelledDocument, Mention, Relation
from nutsbolts.relations.memory import memorise
from nutsbolts.relations.pipeline import relation_pipeline
from nutsbolts.solver.pipeline.polling import poll_item


def test_a_documents_own_labels_never_vote_on_it_while_fitting(employment, news):
    mentions = Mention(0, 6, "Person", "P1"), Mention(16, 22, "Company", "C1")
    rare = LabelledDocument(Document("Xyzzyq works at Qwvutk."), mentions, (Relation("P1", "C1"),))
    pipeline = relation_pipeline(employment, memorise(employment, [rare, *news["train"][:5]], seed=0))
    held_out, usual = (poll_item(pipeline, pipeline.load(rare.document), fitting=f) for f in (True, False))
    assert usual["relation"].values == [Relation("P1", "C1")]
    assert usual["relation"].votes[0]["remembered"] > 0.5
    assert not {mention.concept for mention in held_out["mention"].values} & {"P1", "C1"}
