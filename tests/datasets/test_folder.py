import os
from pathlib import Path

import pytest

from nutsbolts.datasets.folder import read_folder

IMAGES = {".png", ".jpg"}


@pytest.fixture
def root(tmp_path):
    return tmp_path / "data"


def fill(root, *names, content=None):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes((name if content is None else content).encode())


def splits(root, suffixes=IMAGES, **options):
    return {entry.id: entry.split for entry in read_folder(root, suffixes, **options).entries}


def reasons(root, **options):
    return {each.path.name: each.reason for each in read_folder(root, IMAGES, **options).skipped}


def test_items_are_found_with_their_labels(root):
    fill(root, "b/fig.1.PNG", "b/fig.1.JSON", "b/fig.2.png", "a.jpg", "notes.txt")
    fill(root, ".hidden.png", ".git/x.png", "__MACOSX/a.jpg", "runs/mlflow.db", "runs/overlays/a.png")
    folder = read_folder(root, IMAGES)
    found = [(entry.id, entry.label) for entry in folder.entries]
    assert found == [("a.jpg", None), ("b/fig.1.PNG", root / "b/fig.1.JSON"), ("b/fig.2.png", None)]
    assert folder.skipped == ()


def test_without_suffixes_all_but_labels_and_the_manifest_are_items(root):
    fill(root, "a.json")
    assert list(splits(root, None)) == ["a.json"]
    fill(root, "a.txt", "b", "lone.json")
    fill(root, "manifest.csv", content="path,split")
    assert list(splits(root, None)) == ["a.txt", "b"]
    assert list(splits(root, ["TXT", ".json"])) == ["a.txt", "lone.json"]


def test_a_word_of_a_name_holds_a_file_out(root):
    expected = {
        "dev": ["dev/a.png", "figures-dev/x/a.png", "dev2.png", "train/a DEV.png", "OCRDevSet/a.png"],
        "test": ["Test_01.png", "myTest/a.png", "a.test.png", "dev/test/a.png"],
        "train": ["device.png", "latest/a.png", "CONTEST.png", "testé.png"],
    }
    by_name = {name: split for split, names in expected.items() for name in names}
    fill(root, *by_name)
    assert splits(root) == by_name


def test_the_folders_own_name_counts_but_not_its_parents(root, monkeypatch):
    fill(root, "dev/inner/a.png")
    monkeypatch.chdir(root / "dev")
    assert splits(Path()) == {"inner/a.png": "dev"}
    assert splits(root / "dev/inner") == {"a.png": "train"}


def test_a_copy_of_a_held_out_file_is_never_fitted(root):
    fill(root, "dev/a.png", "copy.png", content="pixels")
    fill(root, "resaved.png", content="PIXELS")
    assert reasons(root) == {"copy.png": "a copy of the held-out dev/a.png"}
    assert splits(root, fingerprint=lambda path: path.read_text().lower()) == {"dev/a.png": "dev"}
    fill(root, "dev/a.jpg", "dev/a.json")
    assert splits(root) == {"resaved.png": "train"}


def test_links_are_followed_but_not_in_circles(root):
    fill(root, "dev/a.png", "../outside.png", "../more/b.png")
    for name, target in {
        "all": "dev",
        "dev/up": "..",
        "out": "..",
        "self": "self",
        "more": "../more",
    }.items():
        (root / name).symlink_to(target)
    assert splits(root) == {"dev/a.png": "dev", "more/b.png": "train"}


def test_faulty_files_are_skipped_with_a_reason(root):
    def decode(path):
        if path.name == "bad.png":
            raise SyntaxError("not a PNG")
        return path.name

    fill(root, "good.png", "bad.png", "twin.png", "twin.jpg", "twin.json", "lone.json", "lost.png")
    (root / "gone.png").symlink_to("nowhere")
    (root / "lost.json").symlink_to("nowhere")
    os.mkfifo(root / "pipe.png")
    assert list(splits(root, fingerprint=decode)) == ["good.png"]
    found = reasons(root, fingerprint=decode)
    assert found.keys() == {
        "bad.png",
        "gone.png",
        "pipe.png",
        "twin.png",
        "twin.jpg",
        "lone.json",
        "lost.png",
    }
    assert found["bad.png"] == "unreadable: not a PNG"
    assert found["twin.png"] == "shares the label file twin.json with twin.jpg"


def test_the_fingerprint_follows_the_data_and_not_its_place(root):
    fill(root, "a.png")
    seen = {read_folder(root, IMAGES).fingerprint}
    root = root.rename(root.with_name("moved"))
    assert read_folder(root, IMAGES).fingerprint in seen
    changes = [("a.png", "new"), ("a.json", "1"), ("a.json", "2"), ("manifest.csv", "path,split\n.,dev")]
    for name, content in changes:
        fill(root, name, content=content)
        seen.add(read_folder(root, IMAGES).fingerprint)
    assert len(seen) == 1 + len(changes)


def test_a_folder_with_nothing_to_read_is_an_error(root):
    with pytest.raises(ValueError, match="there is no folder"):
        splits(root)
    fill(root, "lone.json")
    with pytest.raises(ValueError, match=r"no usable files \(.jpg, .png\).*lone.json"):
        splits(root)
    fill(root, "mlflow.db")
    with pytest.raises(ValueError, match="is a workspace"):
        splits(root)


@pytest.mark.parametrize(
    "manifest",
    [
        "path,split\ndev/keep.png,train\nnew/b.png,dev\nnew,test\n",
        "\ufeffSplit ; Path;Note\r\nTRAIN; Dev\\Keep.PNG ;a, b\r\n;;\r\nTest;.\\new\\\r\ndev;new\\b.png\r\n",
        'My splits\n\npath\tsplit\n"dev/keep.png"\ttrain\nnew/\ttest\nnew/b.png\tdev',
    ],
)
def test_the_manifest_overrides_names(root, manifest):
    expected = {"dev/keep.png": "train", "dev/other.png": "dev", "new/a.png": "test", "new/b.png": "dev"}
    fill(root, *expected)
    fill(root, "Manifest.CSV", content=manifest)
    assert splits(root) == expected


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("path,split\n\na.png,holdout", "row 3: the split 'holdout'"),
        ("path,split\nb.png,dev", "row 2: 'b.png' is not a file"),
        ("path,split\n,dev", "row 2: '' is not a file"),
        ("path,split\na.json,dev", "row 2: 'a.json' is a label file"),
        ("path,split\na.png,dev\nA.png,test", "row 3: an earlier row"),
        ("a.png,dev", "needs a header row"),
    ],
)
def test_a_faulty_manifest_names_its_row(root, manifest, message):
    fill(root, "a.png", "a.json")
    fill(root, "manifest.csv", content=manifest)
    with pytest.raises(ValueError, match=message):
        splits(root)
