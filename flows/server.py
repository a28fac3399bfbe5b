"""Prefect's temporary server, which the user never has to start."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from nutsbolts.tasks.workspace import Workspace

LOOPBACK = "127.0.0.1"


@contextmanager
def server_starting(workspace: Workspace) -> Iterator[None]:
    """Start the server while the block runs, unless the user has one. It stops when the process does.

    Enter this before Prefect is imported, which is when it settles on its home.
    """
    os.environ.setdefault("PREFECT_HOME", str(workspace.prefect))
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")  # noqa: SIM112 (both are read)
    if direct != "*":
        os.environ["no_proxy"] = f"{direct},{LOOPBACK}" if direct else LOOPBACK  # noqa: SIM112
    from prefect.settings import get_current_settings

    if get_current_settings().api.url:
        yield
        return
    from prefect.server.api.server import SubprocessASGIServer

    with ThreadPoolExecutor(1) as pool:
        started = pool.submit(SubprocessASGIServer().start)
        yield
        started.result()
