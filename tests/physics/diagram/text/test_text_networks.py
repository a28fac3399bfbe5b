import numpy as np
import pytest
from safetensors.torch import load_file

from nutsbolts.datasets.generator import generate
from nutsbolts.datasets.generator.label_crops import label_crop
from nutsbolts.physics.diagram.networks import Training
from nutsbolts.physics.diagram.text import localiser_training, reader_training
from nutsbolts.physics.diagram.text.crops import line_crop
from nutsbolts.physics.diagram.text.decoding import ALPHABET, readings
from nutsbolts.physics.diagram.text.localiser import Localiser
from nutsbolts.physics.diagram.text.reader import Reader, read_lines
from nutsbolts.physics.matching import spelling


def frames(*choices):
    return np.array([[choice.get(c, 0) for c in ALPHABET] for choice in choices], np.float32)


def example(seed):
    problem = generate(seed)
    return problem.image, problem.scene


@pytest.fixture(scope="module")
def crops():
    rng = np.random.default_rng(1234)
    drawn = [label_crop(rng) for _ in range(300)]
    return [line_crop(image, text.box) for image, text in drawn], [text.text for _, text in drawn]


def test_decoding_sums_over_alignments():
    found = readings(frames({"1": 1}, {"1": 0.3, "\0": 0.7}, {"1": 0.6, "\0": 0.4}))
    assert found == pytest.approx({"1": 0.58, "11": 0.42})


def test_decoding_pools_texts_of_one_spelling():
    found = readings(frames({"F": 0.6, "T": 0.4}, {"_": 0.6, "\0": 0.4}, {"1": 1}))
    assert found == pytest.approx({"F_1": 0.6, "T_1": 0.4})


def test_the_bundled_reader_reads_damaged_crops(crops):
    lines, truth = crops
    found = [next(iter(texts)) for texts in read_lines(lines)]
    assert np.mean([spelling(a) == spelling(b) for a, b in zip(found, truth, strict=True)]) > 0.8


def test_a_reading_does_not_depend_on_its_neighbours(crops):
    lines = crops[0][:10]
    for line, together in zip(lines, read_lines(lines), strict=True):
        assert read_lines([line])[0] == pytest.approx(together, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "network", "train", "effort"),
    [
        ("reader", Reader, lambda training: reader_training.train(training, label_crop), 0.0003),
        ("localiser", Localiser, localiser_training.train, 0.001),
    ],
)
def test_training_is_seeded_and_writes_weights_that_load(name, network, train, effort, tmp_path):
    logged = {}

    def log(metric, value, step):
        logged[metric] = value

    for run, seed in enumerate((0, 0, 1)):
        out = tmp_path / str(run)
        train(Training(example, [example(0)], out, seed=seed, effort=effort, log=log))
    first, again, other = (tmp_path / str(run) / f"{name}.safetensors" for run in range(3))
    assert first.read_bytes() == again.read_bytes() != other.read_bytes()
    network().load_state_dict(load_file(first))
    assert logged[f"{name}_loss"] > 0 and 0 <= logged[f"{name}_accuracy"] <= 1
