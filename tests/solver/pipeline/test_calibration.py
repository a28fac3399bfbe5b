import numpy as np

from nutsbolts import Pipeline


def accepted(tune, items):
    """Votes of 0.1 are right in 6 of 10 and those of 0 never, which no logistic curve through 1 can say."""
    votes = [0.0] * 60 + [0.1] * 10 + [1.0] * 10
    true = [*range(60, 66), *range(70, 77)]
    pipeline = Pipeline()
    pipeline.stage("number", tune_threshold=tune).proposer(lambda _: dict(enumerate(votes)), name="guess")
    model = pipeline.fit(list(range(items)), {"number": [true] * items})
    return set(np.take(votes, model.predict(0)["number"]).tolist())


def test_a_tuned_threshold_takes_the_cut_that_scored_best():
    assert accepted(tune=False, items=20) == {1.0}
    assert accepted(tune=True, items=20) == {0.1, 1.0}


def test_few_labels_tune_nothing():
    assert accepted(tune=True, items=5) == {1.0}
