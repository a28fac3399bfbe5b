"""Servers that run as long as a command does, and never longer."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

import psutil

# In seconds:
_LOOK_EVERY = 0.25
_LONGEST_START = 300
_LONGEST_ANSWER = 10
_GRACE = 10


class Stopped(BaseException):
    """The user or the system asked the command to end."""


@dataclass(frozen=True)
class _Server:
    name: str
    process: subprocess.Popen[bytes]
    health: str
    log: Path


class Servers:
    """Made by `supervised`."""

    def __init__(self) -> None:
        self._servers: list[_Server] = []
        self._seen: set[psutil.Process] = set()
        self._earlier = set(psutil.Process().children(recursive=True))
        self._stopping = False

    def __len__(self) -> int:
        return len(self._servers)

    def start(
        self, name: str, arguments: Sequence[str], defaults: Mapping[str, str], health: str, log: Path
    ) -> None:
        """Run Python with `arguments`. The user's environment overrides `defaults`."""
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("wb") as output:
            # In a session of its own it outlives Ctrl+C, so an interrupted flow can still report to it.
            process = subprocess.Popen(
                [sys.executable, *arguments],
                env={**defaults, **os.environ},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self._servers.append(_Server(name, process, health, log))

    def wait_until_up(self) -> None:
        end = time.monotonic() + _LONGEST_START
        for server in self._servers:
            while not answers(server.health):
                if time.monotonic() > end:
                    raise ValueError(f"{server.name} didn't start in {_LONGEST_START} s; see {server.log}")
                self.watch()

    def watch(self) -> None:
        """Let a moment pass. Raises Stopped after a signal, and ValueError if a server has ended."""
        time.sleep(_LOOK_EVERY)
        if self._stopping:
            raise Stopped
        for server in self._servers:
            if server.process.poll() is not None:
                raise ValueError(f"{server.name} has stopped; see {server.log}")

    def note_descendants(self) -> None:
        """Call this before ending a process, whose children could not be found afterwards."""
        self._seen |= set(psutil.Process().children(recursive=True)) - self._earlier

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True
        self.note_descendants()

    def _stop(self) -> None:
        self.note_descendants()
        left = list(self._seen)
        for end in (psutil.Process.terminate, psutil.Process.kill):
            for process in left:
                with suppress(psutil.NoSuchProcess):
                    end(process)
            _, left = psutil.wait_procs(left, _GRACE)
        for server in self._servers:
            server.process.wait()


@contextmanager
def supervised() -> Iterator[Servers]:
    """Ctrl+C, SIGTERM or a hang-up ends the block at its next `watch`, and all processes begun in it."""
    servers, numbers = Servers(), [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # As under nohup.
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, servers._ask_to_stop) for number in numbers}
    try:
        with suppress(Stopped):
            yield servers
    finally:
        servers._stop()
        for number, handler in before.items():
            signal.signal(number, handler)


def answers(url: str) -> bytes | None:
    """The answer to a request, or None if there is no good one."""
    with suppress(OSError), urlopen(url, timeout=_LONGEST_ANSWER) as response:
        return bytes(response.read())
    return None
