"""Trouble with Prefect's server is told before a flow starts."""

import socket
import sqlite3
from contextlib import closing

import pytest
from prefect import get_client
from prefect.settings import PREFECT_API_URL, temporary_settings

from nutsbolts.flows.server import server_starting
from nutsbolts.tasks.workspace import Workspace


def test_a_server_that_is_down_or_an_address_without_api_is_named(workspace):
    api = str(get_client(sync_client=True).api_url)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address, cause in {
            f"http://127.0.0.1:{closed.getsockname()[1]}/api": "refused",
            api.removesuffix("api/"): "404",
        }.items():
            with (
                temporary_settings({PREFECT_API_URL: address}),
                pytest.raises(ValueError, match=rf"^Prefect at {address}.*{cause}.*PREFECT_API_URL"),
                server_starting(Workspace(workspace)),
            ):
                pass


def test_a_truncated_database_is_named(tmp_path):
    space = Workspace(tmp_path)
    space.prefect.mkdir()
    with closing(sqlite3.connect(file := space.prefect / "prefect.db")) as database:
        database.executescript("CREATE TABLE flow (name); CREATE TABLE log (line)")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(ValueError, match=r"prefect\.db can't be read.*delete"), server_starting(space):
        pass
