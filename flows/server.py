"""Prefect's server: a temporary one, which the user never has to start, or their own."""

import os
import signal
import sqlite3
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from nutsbolts.tasks.addresses import LOOPBACK
from nutsbolts.tasks.workspace import Workspace

_KILLED_BY = 128  # A shell's exit code for a signal, less its number.


@contextmanager
def server_starting(workspace: Workspace) -> Iterator[None]:
    """Start the server while the block runs, unless the user has one. It stops when the process does.

    Enter this before Prefect is imported, which is when it settles on its home.
    """
    settle(workspace)
    from prefect.settings import get_current_settings

    if get_current_settings().api.url:
        check_server()
        yield
        return
    from prefect.server.api.server import SubprocessASGIServer

    # The server is stopped at exit, which the default handling of SIGTERM would skip.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(_KILLED_BY + number))
    with ThreadPoolExecutor(1, initializer=_block_interrupts) as pool:
        started = pool.submit(SubprocessASGIServer().start)
        yield
        try:
            started.result()
        except RuntimeError as error:
            mend = "try again when the machine is less busy, or set PREFECT_API_URL to a server of your own"
            raise ValueError(f"Prefect's temporary server didn't start; {mend}") from error


def settle(workspace: Workspace) -> None:
    """Give Prefect its home in the workspace, unless the user has one. Call it before Prefect is imported."""
    os.environ.setdefault("PREFECT_HOME", str(workspace.prefect))
    without_proxy(LOOPBACK)
    if (database := workspace.prefect / "prefect.db").is_file():
        try:  # Prefect would start its server again for ever.
            with closing(sqlite3.connect(database)) as connection:
                connection.execute("SELECT count(*) FROM sqlite_master")
        except sqlite3.DatabaseError as error:
            loss = "which loses only Prefect's list of runs"
            raise ValueError(f"{database} can't be read ({error}); delete its folder, {loss}") from error


def check_server() -> None:
    """Raises ValueError unless the server at PREFECT_API_URL takes requests."""
    from prefect import get_client

    client = get_client(sync_client=True)
    try:
        with client:
            client.read_flows(limit=1)
    except Exception as error:  # Its own kinds, httpx's, and RuntimeError.
        from nutsbolts.tasks.store import root_cause, shown

        mend = "start it, or correct PREFECT_API_URL, as in http://127.0.0.1:4200/api"
        raise ValueError(
            f"Prefect at {shown(str(client.api_url))} can't be used ({root_cause(error)}); {mend}"
        ) from error


def without_proxy(host: str) -> None:
    """A server on this machine is reached directly."""
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""  # noqa: SIM112 (both are read)
    if direct != "*" and host not in direct.split(","):
        os.environ["no_proxy"] = f"{direct},{host}" if direct else host  # noqa: SIM112


def _block_interrupts() -> None:
    """The server inherits this, and so outlives Ctrl+C: an interrupted flow must still report to it."""
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
