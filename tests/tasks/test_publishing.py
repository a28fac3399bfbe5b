"""Replacing a workspace's model. What is on the disk before any line of Python is what a kill would leave."""

import errno
import os
import shutil
import sys

import pytest

from nutsbolts.tasks import replacing
from nutsbolts.tasks.publishing import replace_model
from nutsbolts.tasks.workspace import Workspace

FILES = ["model.json", "learners.safetensors", "problem/model.json", "problem/learners.safetensors"]
OLD = dict.fromkeys(FILES, "old") | {"notes.txt": "mine"}
NEW = dict.fromkeys(FILES, "new")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    return {f.relative_to(folder).as_posix(): f.read_text() for f in folder.rglob("*") if f.is_file()}


def every_state(root, work):
    states = [read(root)]

    def look(frame, event, argument):
        if event == "line" and (state := read(root)) != states[-1]:
            states.append(state)
        return look if frame.f_globals["__name__"].startswith(("nutsbolts", "shutil")) else None

    before = sys.gettrace()
    sys.settrace(look)
    try:
        work()
    finally:
        sys.settrace(before)
    return states


@pytest.mark.parametrize("can_exchange", [sys.platform == "linux", False])
def test_a_kill_at_any_moment_leaves_one_whole_model(tmp_path, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(replacing, "_exchanged", lambda one, other: False)
    new, old = write(tmp_path / "draft", NEW), write(tmp_path / "workspace" / "model", OLD)
    states = every_state(old.parent, lambda: replace_model(new, old))
    assert len(states) > 2 * len(FILES) and read(old) == OLD | NEW
    for state in states:
        shutil.rmtree(old.parent)
        write(old.parent, state)
        assert read(old) in (OLD, OLD | NEW) or not can_exchange
        with Workspace(old.parent).reserved():
            assert read(old) in (OLD, OLD | NEW)
        assert [path.name for path in old.parent.iterdir() if path.is_dir()] == ["model"]


def test_a_disk_that_turns_out_to_be_full_keeps_the_old_model(tmp_path, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(os, "fsync", full)
    new, old = write(tmp_path / "draft", NEW), write(tmp_path / "workspace" / "model", OLD)
    with pytest.raises(OSError, match="full"):
        replace_model(new, old)
    assert read(old.parent) == {f"model/{name}": text for name, text in OLD.items()}


def test_a_linked_model_folder_stays_linked(tmp_path):
    (link := tmp_path / "model").symlink_to(write(tmp_path / "elsewhere" / "model", OLD))
    replace_model(write(tmp_path / "draft", NEW), link)
    assert link.is_symlink() and read(tmp_path / "elsewhere" / "model") == OLD | NEW
