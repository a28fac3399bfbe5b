from nutsbolts import Partial, Pipeline, Score
from nutsbolts.solver.pipeline.evaluation import candidate_scores, stage_scores
from nutsbolts.solver.pipeline.labels import as_labels


def test_decisions_are_scored_on_complete_labels_and_candidates_on_any():
    pipeline = Pipeline()
    for name in ("complete", "partial", "unlabelled"):
        stage = pipeline.stage(name, match=lambda label, value: abs(label - value) < 1)
        stage.proposer(lambda _: {10: 0.9, 20: 0.9, 30: 0.1}, name="only")
    prediction = pipeline.fit([0]).predict(0)
    labels = as_labels(pipeline, {"complete": [10.2, 10.4, 30, 40], "partial": Partial(true=[30])})
    assert stage_scores(pipeline, labels, prediction) == {"complete": Score(1, 4, 2)}
    assert candidate_scores(pipeline, labels, prediction) == {
        "complete": Score(2, 4, 3),
        "partial": Score(1, 1, 3),
    }
