"""`LabelModel` with an end model."""

import numpy as np
import pytest

from nutsbolts import LabelModel, apply_functions
from nutsbolts.labelling.passages import Passage

TOPICS = [["rain", "cloud", "wind", "snow", "fog"], ["goal", "team", "match", "coach", "ball"]]
FILLERS = ["the", "a", "today", "was", "here", "then"]


def corpus(seed, rows=300):
    """One keyword of each topic has a function."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(2, size=rows)
    texts = [" ".join(rng.permutation([*rng.choice(TOPICS[k], 3), *rng.choice(FILLERS, 3)])) for k in truth]
    functions = [lambda text, k=k: k if TOPICS[k][0] in text else -1 for k in (0, 1)]
    return apply_functions(functions, texts), truth, texts


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """A small BERT with random weights."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder, words = tmp_path_factory.mktemp("encoder"), ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words += [*FILLERS, *TOPICS[0], *TOPICS[1]]
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("mode", ["default", "paper"])
@pytest.mark.parametrize("gold", [0, 20, 300])
def test_the_end_model_labels_texts_that_no_function_covers(encoder, gold, mode):
    (L, truth, texts), (unseen, answers, new) = corpus(0), corpus(1)
    y = np.where(np.arange(len(L)) < gold, truth, -1)
    model, silent = LabelModel(encoder=encoder, mode=mode).fit(L, y, texts), (unseen < 0).all(axis=1)
    assert (model.predict(unseen, new) == answers)[silent].mean() > 0.9
    assert model.trust.loc["(end model)", "coverage"] == 1 and model.trust.loc["(end model)", "trust"] > 0.8


def test_a_row_without_a_text_is_labelled_by_its_votes():
    L, _, texts = corpus(0)
    texts[:3] = [None, np.nan, "  "]
    model, plain = LabelModel(encoder=None).fit(L, texts=texts), LabelModel().fit(L)
    assert (model.predict_proba(L) == plain.predict_proba(L)).all()
    assert (model.predict_proba(L, texts)[:3] == plain.predict_proba(L)[:3]).all()
    with pytest.raises(ValueError, match="fitted without texts"):
        plain.predict(L, texts)


def test_a_saved_model_reads_and_explains_the_same(encoder, tmp_path):
    L, truth, texts = corpus(0)
    model = LabelModel(2, "f1", encoder=encoder).fit(L, np.where(np.arange(len(L)) < 20, truth, -1), texts)
    model.save(tmp_path)
    loaded = LabelModel.load(tmp_path)
    assert loaded.predict_proba(L, texts) == pytest.approx(model.predict_proba(L, texts))
    table = loaded.explain([-1, -1], "the coach and the team")
    assert table["vote"].to_dict() == {"(end model)": 1, "(prior)": -1}
    odds = np.exp(model.explain(5)[[0, 1]].sum().to_numpy())
    assert odds / odds.sum() == pytest.approx(model.predict_proba(L, texts)[5], abs=1e-5)


def test_spans_tell_apart_the_rows_of_one_text(encoder):
    rng = np.random.default_rng(0)
    names = [rng.choice(["Ann", "Bob", "Cyd", "Dee"], 3, replace=False) for _ in range(60)]
    texts = ["{} wed {} and {}".format(*three) for three in names for _ in range(2)]
    spans, truth = [[(0, 3), (8, 11)], [(8, 11), (16, 99)]] * 60, np.tile([1, 0], 60)
    L = np.where(np.arange(120) < 40, truth, -1)[:, None]
    model = LabelModel(encoder=encoder).fit(L, texts=texts, spans=spans)
    assert (model.predict(L, texts, spans=spans) == truth).all()
    with pytest.raises(ValueError, match="fitted with 2 spans a row, not 0"):
        model.predict(L, texts)
    with pytest.raises(ValueError, match="row 0: the span from 30 to 33 is not within"):
        model.predict(L[:1], texts[:1], spans=[[0, 3, 30, 33]])


def test_a_vector_does_not_depend_on_its_batch(encoder):
    from nutsbolts.labelling.encoder import encoder_named

    short, long = Passage.cut("rain was here", [(0, 4), (9, 13)]), Passage.cut("a " * 40, [(0, 1), (70, 71)])
    alone = encoder_named(str(encoder)).vectors([short])
    encoder_named.cache_clear()
    assert encoder_named(str(encoder)).vectors([short, long])[:1] == pytest.approx(alone, abs=1e-5)
    assert np.linalg.norm(alone.reshape(4, -1), axis=1) == pytest.approx(1, abs=1e-5)


def test_an_encoder_that_cannot_be_had_is_named_and_done_without(tmp_path):
    L, truth, texts = corpus(0)
    with pytest.warns(UserWarning, match="can't be had, so only words are read"):
        model = LabelModel(encoder=tmp_path / "absent" / "encoder").fit(L, texts=texts)
    assert (model.predict(L, texts) == truth).mean() > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("texts", [["same"] * 3, ["a", "b", "c"], ["x" * 10**6, "\ud800", "!"]])
@pytest.mark.parametrize("y", [None, [0, 1, 1]])
def test_degenerate_texts_never_give_nan(encoder, texts, y):
    for L in ([[-1]] * 3, [[1]] * 3):
        model = LabelModel(2, "f1", encoder=encoder).fit(L, y, texts)
        assert model.predict_proba(L, texts).sum(axis=1) == pytest.approx(1)
        assert model.trust.notna().all(axis=None)
