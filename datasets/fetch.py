"""Clone the OpenStax books, at commits that are under CC BY 4.0. Later ones are CC BY-NC-SA."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

UPSTREAM = "https://github.com/openstax"
LICENCE = "CC BY 4.0, https://creativecommons.org/licenses/by/4.0/"

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # A hook's would redirect git.


@dataclass(frozen=True)
class Book:
    title: str
    folder: str
    repository: str
    commit: str

    @property
    def credit(self) -> str:
        return f"OpenStax, {self.title}, Rice University. Access for free at openstax.org. {LICENCE}"


BOOKS = (
    Book(
        "University Physics Volume 1",
        "university-physics",
        "osbooks-university-physics-bundle",
        "db44eb99e9aa1d918fd8cf182f82ccdece9c7b11",
    ),
    Book(
        "College Physics 2e",
        "college-physics",
        "osbooks-college-physics-bundle",
        "f98d7a792138a6133fe7267d17e70aa04e9ccbed",
    ),
)


def fetch_book(book: Book, out: Path, source: str = UPSTREAM) -> bool:
    """Put the book's commit, with no history, in `out / book.folder`. False if it was there already.

    `source` is the URL or folder that holds the book's repository. The clone is made in a hidden folder,
    and gets its name only when it is whole.
    """
    if not shutil.which("git"):
        raise ValueError("fetching needs git: install it, or put it on the PATH")
    target = out / book.folder
    if target.exists():
        if _commit(target) != book.commit:
            raise ValueError(f"{target} exists and is not the pinned book: move it, or choose another --out")
        return False
    remote = _remote(book, source)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{book.folder}-", dir=out) as scratch:
        clone = Path(scratch) / book.folder
        clone.mkdir()
        try:
            _git(clone, "init", "--quiet")
            _git(clone, "fetch", "--quiet", "--depth=1", "--", remote, book.commit)
            _git(clone, "checkout", "--quiet", "--detach", book.commit)
        except subprocess.CalledProcessError as error:
            raise ValueError(f"can't fetch {book.title} from {remote}: {error.stderr.strip()}") from error
        clone.rename(target)
    return True


def _remote(book: Book, source: str) -> str:
    """Git itself also tries the name with `.git`."""
    if Path(source).is_dir():
        return str(Path(source).resolve() / book.repository)
    if ":" not in source:
        raise ValueError(f"the source {source} is neither a folder nor a URL")
    return f"{source.rstrip('/')}/{book.repository}"


def _commit(folder: Path) -> str | None:
    try:
        return _git(folder, "--git-dir=.git", "rev-parse", "HEAD")
    except subprocess.CalledProcessError:
        return None


def _git(folder: Path, *arguments: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    command = ["git", "-C", str(folder), *arguments]
    done = subprocess.run(command, env=environment, check=True, capture_output=True, errors="replace")
    return done.stdout.strip()
