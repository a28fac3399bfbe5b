"""Calling a function that may never return.

In the main thread an alarm signal interrupts it where it stands, so it runs just as it would without a limit.
Signals reach no other thread, so there the call is given a thread of its own, which can be left behind.
"""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from time import monotonic
from typing import TypeVar

from nutsbolts.solver.pipeline.processes import children, kill_trees

T = TypeVar("T")

_GRACE = 0.5  # Seconds for a call to clean up, before it is interrupted again.


class Overdue(BaseException):
    """A call ran out of time. It is no `Exception`, so that the call's own error handling lets it pass."""


def call_within(seconds: float, work: Callable[[], T]) -> T:
    """What `work` returns or raises; or `Overdue`, once the programs that it started have been killed."""
    if (
        sys.platform != "win32"
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) is signal.SIG_DFL
    ):
        return _with_alarm(seconds, work)
    return _in_thread(seconds, work)


def _with_alarm(seconds: float, work: Callable[[], T]) -> T:
    thread, end, running = threading.get_native_id(), monotonic() + seconds, True
    before = children(thread)

    def kill() -> None:
        kill_trees(children(thread) - before)

    def interrupt(number: int, frame: object) -> None:
        if running:
            kill()
            raise Overdue

    # `os.system` holds a signal back until its program ends, so another thread has to end that.
    backstop = threading.Timer(seconds + _GRACE, kill)
    backstop.daemon = True
    backstop.start()
    signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _GRACE)
        result = work()
    except Exception:
        if monotonic() < end:
            raise
        raise Overdue from None
    finally:
        running = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        backstop.cancel()
    if monotonic() >= end:  # It caught the interruption, so its result may be cut short.
        raise Overdue
    return result


def _in_thread(seconds: float, work: Callable[[], T]) -> T:
    outcome: Future[T] = Future()

    def run() -> None:
        with suppress(Overdue):
            try:
                outcome.set_result(work())
            except BaseException as error:
                if not outcome.done():
                    outcome.set_exception(error)

    # A daemon, unlike a pool's worker, doesn't keep the process from exiting.
    thread = threading.Thread(target=copy_context().run, args=[run], name="approximator", daemon=True)
    thread.start()
    try:
        if not wait([outcome], seconds).done:
            raise Overdue
    except BaseException:
        started = children(thread.native_id or 0)
        if thread.ident and not outcome.done():  # It is raised as soon as the thread runs Python again.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident), ctypes.py_object(Overdue)
            )
        kill_trees(started)
        raise
    return outcome.result()
