import pandas as pd
import pytest
import torch
from safetensors.torch import save_file

from nutsbolts.physics.language.statements import parse_statement
from nutsbolts.physics.problem import Problem
from nutsbolts.physics.text import encoder_fitting, training
from nutsbolts.physics.text.encoder import WIDTH, Layer, load_encoder
from nutsbolts.physics.text.encoder_votes import ENCODER, HELD_OUT, digest, votes_of
from nutsbolts.physics.text.passage import Passage
from nutsbolts.physics.text.tagger import Place
from nutsbolts.physics.text.wordpieces import LONGEST, Pieces

VOCABULARY = ["[CLS]", "[SEP]", "[MASK]", "[UNK]", "?", "it", "rises", "falls", "time", "distance", "##s"]


def parsed(verb, measure, numbers):
    def statements(n):
        return [parse_statement(f"{measure}(ball, {n} m)"), parse_statement("time(ball, ?)")]

    return [(Passage(Problem(f"It {verb} {n} m. How long?")), statements(n)) for n in numbers]


@pytest.fixture
def minilm(tmp_path, monkeypatch):
    """Random weights, under MiniLM's names."""
    torch.manual_seed(0)
    rows = {"word": len(VOCABULARY), "position": 512, "token_type": 2}
    stored = {f"embeddings.{name}_embeddings.weight": torch.randn(n, WIDTH) / 20 for name, n in rows.items()}
    stored |= {
        f"embeddings.LayerNorm.{name}": t for name, t in torch.nn.LayerNorm(WIDTH).state_dict().items()
    }
    for n in range(4):
        for key, weights in Layer().state_dict().items():
            ours, kind = key.split(".")
            theirs = encoder_fitting._LAYER_NAMES[ours]
            for name, part in zip(theirs, weights.chunk(len(theirs)), strict=True):
                stored[f"encoder.layer.{n}.{name}.{kind}"] = part.clone()
    save_file(stored, tmp_path / "model.safetensors")
    (tmp_path / "vocab.txt").write_text("\n".join(VOCABULARY))
    monkeypatch.setattr(training, "pretrained_minilm", lambda: tmp_path)


def test_training_writes_an_encoder_that_tells_wordings_apart(minilm, tmp_path, monkeypatch):
    real, own, wordings = (
        [*parsed("rises", "rise", n), *parsed("falls", "drop", n)] for n in ([1], [2], [3, 4])
    )
    texts = training.Texts.of(real, own, wordings)
    monkeypatch.setattr(training, "RATES", {"role": 0.1})
    training.train(texts, tmp_path / "out", 0, 12, "cpu", lambda *logged: None)
    encoder = load_encoder(tmp_path / "out" / ENCODER)
    for verb, measure in (("rises", "rise"), ("falls", "drop")):
        tags = votes_of(encoder, parsed(verb, measure, [7])[0][0])["role", Place("<1,0,0,0>", 9)]
        assert max(tags, key=tags.get)[0] == measure
    voted = pd.read_parquet(tmp_path / "out" / HELD_OUT).text
    assert set(voted) == {digest(passage) for passage, _ in (*real, *own)}


def test_a_half_is_tuned_without_its_own_problems():
    texts = training.Texts.of(parsed("rises", "rise", range(1, 20)), [], [])
    first, second = ({passage.plain for passage, _ in texts.without(half)} for half in (0, 1))
    assert first and second and not first & second and len(first | second) == 19


def test_an_amount_is_one_piece_and_what_lies_past_the_limit_has_none():
    passage = Passage(Problem("It rises 2.5×10^3 km. " + "It falls. " * LONGEST + "It falls 3 m."))
    pieces = Pieces.of(passage, VOCABULARY)
    first, last = (pieces.index(Place("<1,0,0,0>", mention.start)) for mention in passage.mentions)
    assert [piece.text for piece in pieces.all[first - 1 : first + 3]] == ["rises", "distance", "[UNK]", "it"]
    assert last is None and len(pieces.all) == LONGEST
