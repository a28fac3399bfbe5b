"""The label model's closed forms, held equal to the general solver on the same rules."""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from nutsbolts import LabelModel
from nutsbolts.psl import Program
from nutsbolts.solver.labelling.matrix import LabelMatrix
from nutsbolts.solver.labelling.paper import map_state, paper_weights
from nutsbolts.solver.labelling.weights import on_simplex

ROWS = 60


def random_votes(seed, classes):
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=ROWS)
    votes = np.where(rng.random((ROWS, 5)) < 0.7, truth[:, None], rng.integers(classes, size=(ROWS, 5)))
    return np.where(rng.random(votes.shape) < 0.4, -1, votes), np.where(np.arange(ROWS) < 20, truth, -1)


def cells(classes):
    return pd.DataFrame(np.ndindex(ROWS, classes), columns=["row", "class"])


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_default_mode_is_the_map_state_of_its_rules(seed, classes):
    L, y = random_votes(seed, classes)
    model = LabelModel(classes).fit(L, y)
    rules, fired = ["Class(R, +K) = 1 .", "2: !Class(R, K) ^2"], []
    for row in range(ROWS):
        for source, (_, *weights) in model.explain(row).iterrows():
            cause = f"{source} on {L[row, source] if source != '(prior)' else (L[row] < 0).all()}"
            rules += [f"{w!r}: Fired(R, '{cause}') -> Class(R, '{k}')" for k, w in enumerate(weights)]
            fired.append((row, cause))
    result = Program(list(dict.fromkeys(rules))).infer(
        {"Fired": pd.DataFrame(fired)}, {"Class": cells(classes)}, tolerance=1e-10
    )
    state = result["Class"]["value"].to_numpy().reshape(ROWS, classes)
    assert on_simplex(np.log(model.predict_proba(L)) / 4) == pytest.approx(state, abs=1e-5)
    assert model.predict(L).tolist() == state.argmax(axis=1).tolist()


@pytest.mark.parametrize("classes", [2, 3])
def test_the_papers_mode_is_the_map_state_of_the_papers_rules(classes, monkeypatch):
    monkeypatch.setattr("nutsbolts.solver.labelling.paper.ROUNDS", 200)
    L, _ = random_votes(0, classes)
    L[:, 0] = L[:, 0].clip(0)
    votes = LabelMatrix(L, classes, -1).take(np.arange(ROWS))
    weights, trust = paper_weights(votes, np.full(ROWS, -1))

    text = (files("nutsbolts.solver.pipeline") / "paper.psl").read_text("utf-8").replace("(C", "(R, K")
    cast = [(row, k, i, float(L[row, i] == k)) for row, i in np.argwhere(L >= 0) for k in range(classes)]
    observed = {"Vote": pd.DataFrame(cast), "Voted": pd.DataFrame(cast)[[0, 1, 2]]}
    targets = {"Right": cells(classes), "Trust": pd.DataFrame({"function": range(5)})}
    result = Program([text, "Right(R, +K) = 1 ."]).infer(observed, targets, tolerance=1e-10)
    state = result["Right"]["value"].to_numpy().reshape(ROWS, classes)
    assert trust == pytest.approx(result["Trust"]["value"].to_numpy(), abs=1e-4)
    assert map_state(votes, trust, np.ones(2)) == pytest.approx(state, abs=1e-4)
    assert softmax(weights.scores(votes), axis=1).argmax(axis=1).tolist() == state.argmax(axis=1).tolist()
