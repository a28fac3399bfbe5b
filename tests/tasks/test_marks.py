from types import SimpleNamespace

from nutsbolts import Pipeline
from nutsbolts.tasks.ingest import ingest


def reader(log, mark):
    def load(path):
        with log.open("a") as loaded:
            print(path.stem, file=loaded)
        return SimpleNamespace(digest=mark(path.read_text()))

    return Pipeline(load)


def test_only_what_is_new_changed_or_unreadable_is_loaded_again_to_find_copies(tmp_path):
    (data := tmp_path / "data").mkdir()
    for name, content in {"a": b"one", "b": b"two", "copy": b"SIX", "dev": b"six", "torn": b"\x81"}.items():
        (data / f"{name}.txt").write_bytes(content)

    def kept_and_loaded(mark):
        (log := tmp_path / "log").write_text("")
        folder = ingest.fn(reader(log, mark), data, tmp_path / "cache")
        return " ".join(entry.path.stem for entry in folder.entries), " ".join(log.read_text().split())

    assert kept_and_loaded(str.lower) == ("a b dev", "a b copy dev torn")
    assert kept_and_loaded(str.lower) == ("a b dev", "torn")
    (data / "b.txt").write_text("Six")
    assert kept_and_loaded(str.lower) == ("a dev", "b torn")
    assert kept_and_loaded(str.strip) == ("a b copy dev", "a b copy dev torn")
