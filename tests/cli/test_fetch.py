import subprocess
from dataclasses import replace

import pytest

from nutsbolts.cli.main import main
from nutsbolts.datasets import fetch


def git(folder, *arguments):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", "-C", folder, *author, *arguments], text=True).strip()


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """A repository whose pinned commit is neither its first nor its last. Git may reach only files."""
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    monkeypatch.chdir(tmp_path)
    repository = tmp_path / "my mirror" / fetch.BOOKS[0].repository
    repository.mkdir(parents=True)
    git(repository, "init", "--quiet")
    for edition in ("first", "pinned", "later"):
        (repository / "edition").write_text(edition)
        git(repository, "add", "edition")
        git(repository, "commit", "--quiet", "-m", edition)
    monkeypatch.setattr(
        fetch, "BOOKS", (replace(fetch.BOOKS[0], commit=git(repository, "rev-parse", "HEAD~")),)
    )
    return repository.parent


def run(source="my mirror"):
    return main(["fetch", "openstax", "--source", source])


@pytest.mark.parametrize("as_url", [False, True])
def test_the_pinned_commit_is_fetched_once_with_its_credit(tmp_path, mirror, capsys, as_url):
    assert run(mirror.as_uri() if as_url else "my mirror") == 0
    book = tmp_path / "openstax/university-physics"
    assert (book / "edition").read_text() == "pinned"
    assert git(book, "rev-list", "--count", "HEAD") == "1"
    assert "CC BY 4.0" in capsys.readouterr().out

    (book / "edition").write_text("edited")
    assert run() == 0
    assert "already there" in capsys.readouterr().out
    assert (book / "edition").read_text() == "edited"


def test_an_interrupted_clone_leaves_nothing(tmp_path, monkeypatch):
    real = fetch._git

    def interrupted(folder, *arguments):
        real(folder, *arguments)
        if arguments[0] == "checkout":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fetch, "_git", interrupted)
        assert run() == 130
    assert not list((tmp_path / "openstax").iterdir())
    assert run() == 0


def test_a_mirror_without_the_commit(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(fetch, "BOOKS", (replace(fetch.BOOKS[0], commit="1" * 40),))
    assert run() == 1
    assert "can't fetch University Physics" in capsys.readouterr().err
    assert not list((tmp_path / "openstax").iterdir())


def test_another_folder_is_not_written_over(tmp_path, capsys):
    (tmp_path / "openstax/university-physics").mkdir(parents=True)
    assert run() == 1
    assert "is not the pinned book" in capsys.readouterr().err


def test_a_missing_mirror_or_git(monkeypatch, capsys):
    assert run("nowhere") == 1
    assert "neither a folder nor a URL" in capsys.readouterr().err
    monkeypatch.setenv("PATH", "")
    assert run() == 1
    assert "needs git" in capsys.readouterr().err
