from nutsbolts.datasets.folder import read_folder
from nutsbolts.datasets.generator import generate
from nutsbolts.datasets.sample import write_sample
from nutsbolts.physics.diagram.figure import read_image
from nutsbolts.physics.scene_file import read_scene


def test_the_sample_is_partly_labelled_and_dev_is_in_other_styles(tmp_path):
    write_sample(tmp_path / "sample", seed=0, train=4, dev=1)
    entries = read_folder(tmp_path / "sample", [".png"]).entries
    labelled = [(entry.split, bool(entry.label)) for entry in entries]
    assert labelled == [("dev", True), ("train", True), ("train", True), ("train", True), ("train", False)]
    dev, problem = entries[0], generate(2**62 + 4, styles="held_out")
    assert (read_image(dev.path) == problem.image).all()
    assert len(read_scene(dev.label).literals) == len(problem.scene.literals)
    assert dev.path.with_suffix(".txt").read_text(encoding="utf-8").strip() == problem.text
