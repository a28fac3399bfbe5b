"""MLflow's store: reaching it, saying in one line when it can't be reached, and the names it accepts."""

import hashlib
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from mlflow.store.db.db_types import DATABASE_ENGINES
from requests import RequestException
from sqlalchemy import NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from nutsbolts.tasks.moving import follow_move
from nutsbolts.tasks.workspace import TRACKING_VARIABLE, Workspace

_PASSWORD = re.compile(r"(?<=://)([^/:@\s]*):\S*@")
_LONGEST_CAUSE = 300
_LONGEST_PART = 64
_DIGEST_DIGITS = 6

logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)  # It logs the errors that it raises.


class StoreError(ValueError):
    """MLflow's store is out of reach, or refused a request."""


def connect(workspace: Workspace) -> MlflowClient:
    """A client of the store's runs and of its registry of models."""
    uri = workspace.tracking_uri
    with reaching(uri):
        if is_database(uri):  # MLflow would try a database that it can't open for 100 seconds.
            try:
                database = create_engine(uri, poolclass=NullPool)
            except ImportError as error:
                raise StoreError(f"{shown(uri)} needs a database driver; install {error.name}") from error
            inspect(database).get_table_names()
            if workspace.has_own_store:
                follow_move(workspace, database)
        return MlflowClient(uri, uri)


@contextmanager
def reaching(uri: str) -> Iterator[None]:
    """The block's trouble with the store becomes a StoreError."""
    try:
        yield
    except (MlflowException, RequestException, SQLAlchemyError) as error:
        if any(isinstance(cause, RequestException | DBAPIError) for cause in _causes(error)):
            mend = "mend it" if uri.startswith("sqlite") else f"start it, or correct {TRACKING_VARIABLE}"
            message = f"MLflow at {shown(uri)} can't be used ({root_cause(error)}); {mend}"
        else:
            message = f"MLflow at {shown(uri)} refused a request: {_brief(error)}"
        raise StoreError(message) from error


def is_database(uri: str) -> bool:
    return uri.partition(":")[0].partition("+")[0] in DATABASE_ENGINES


def shown(text: str) -> str:
    """Without any password.

    >>> shown("postgresql://ml:s3cr@t@db:5432/runs"), shown("http://127.0.0.1:5000")
    ('postgresql://ml@db:5432/runs', 'http://127.0.0.1:5000')
    """
    return _PASSWORD.sub(r"\1@", text)


def root_cause(error: BaseException) -> str:
    """The first line of the error that began a chain."""
    *_, first = _causes(error)
    return _brief(first)


def safe_name(name: str) -> str:
    """A name that MLflow accepts. Where a part has to change, a digest keeps it apart from others.

    >>> safe_name("trust/line/hough"), safe_name("weight/Arrow(A) -> Line(A)")
    ('trust/line/hough', 'weight/Arrow_A_Line_A-...')
    """
    return "/".join(map(_safe_part, name.split("/")))


def _safe_part(part: str) -> str:
    if re.fullmatch(r"\w[\w. -]*", part) and len(part) <= _LONGEST_PART:
        return part
    words = "_".join(re.findall(r"\w+", part))[:_LONGEST_PART]
    return f"{words}-{hashlib.sha256(ascii(part).encode()).hexdigest()[:_DIGEST_DIGITS]}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _brief(error: BaseException) -> str:
    return shown(str(error).strip().partition("\n")[0] or type(error).__name__)[:_LONGEST_CAUSE]
