import os
import re
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from nutsbolts import ApproximatorWarning, Pipeline
from nutsbolts.solver.pipeline.cache import PollCache
from nutsbolts.solver.pipeline.deadline import Overdue, call_within
from nutsbolts.solver.pipeline.polling import MOST_OVERRUNS

LIMIT = 0.05
FOREVER = 600


def spin():
    while True:
        pass


def retry():
    while True:
        with suppress(Exception):
            time.sleep(0.01)


HANGS = {
    "sleep": lambda: time.sleep(FOREVER),
    "lock": lambda: threading.Event().wait(),
    "loop": spin,
    "retry": retry,
    "subprocess": lambda: subprocess.run(["sleep", str(FOREVER)], capture_output=True),
    "system": lambda: os.system(f"sleep {FOREVER}"),
}


def in_main_thread(work):
    return work()


def in_other_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


ANYWHERE = pytest.mark.parametrize("where", [in_main_thread, in_other_thread])


def soon(condition):
    end = time.monotonic() + 10
    while not condition() and time.monotonic() < end:
        time.sleep(0.01)
    return condition()


def hanging(pipeline, asked, **options):
    number = pipeline.stage("number")
    number.proposer(lambda n: [n], name="sound", timeout=None)

    @number.judge(**options)
    def stuck(n, candidate):
        asked.append(n)
        time.sleep(FOREVER if n < 0 else 0)
        return 1

    return pipeline


@ANYWHERE
@pytest.mark.parametrize("hang", HANGS)
def test_a_call_that_hangs_is_given_up(where, hang):
    with pytest.raises(Overdue):
        where(lambda: call_within(LIMIT, HANGS[hang]))
    assert signal.getsignal(signal.SIGALRM) is signal.SIG_DFL and not any(
        signal.getitimer(signal.ITIMER_REAL)
    )


def test_a_regular_expression_that_backtracks_is_interrupted():
    with pytest.raises(Overdue):
        call_within(LIMIT, lambda: re.match(r"(a+)+$", "a" * 60 + "b"))


@ANYWHERE
def test_results_and_errors_pass_through(where):
    assert where(lambda: call_within(FOREVER, lambda: call_within(FOREVER, lambda: 7))) == 7
    with pytest.raises(ZeroDivisionError):
        where(lambda: call_within(FOREVER, lambda: 1 / 0))


@ANYWHERE
def test_a_busy_loop_stops(where):
    stopped = threading.Event()

    def work():
        try:
            spin()
        finally:
            stopped.set()

    with pytest.raises(Overdue):
        where(lambda: call_within(0.3, work))
    assert stopped.wait(10)


@ANYWHERE
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a thread's processes")
def test_its_programs_and_theirs_are_killed_and_no_others(where):
    read, write = os.pipe()
    with subprocess.Popen(["sleep", str(FOREVER)]) as bystander, os.fdopen(read, "rb") as pipe:
        with pytest.raises(Overdue):
            shell = f"sleep {FOREVER}; true"
            where(lambda: call_within(0.5, lambda: subprocess.run(shell, shell=True, stdout=write)))
        os.close(write)
        os.set_blocking(read, False)
        closed, spared = soon(lambda: pipe.read() == b""), bystander.poll() is None
        bystander.kill()
    assert closed and spared


def test_a_call_left_behind_does_not_keep_the_process_from_exiting():
    script = (
        "import time, concurrent.futures as f; from nutsbolts.solver.pipeline.deadline import call_within\n"
        "print(repr(f.ThreadPoolExecutor().submit(call_within, 0.05, lambda: time.sleep(600)).exception()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60, text=True) == "Overdue()\n"


def test_an_approximator_may_use_what_belongs_to_the_callers_thread():
    pipeline = Pipeline()
    with closing(sqlite3.connect(":memory:")) as database:
        pipeline.stage("number").proposer(lambda _: database.execute("select 7").fetchone(), name="query")
        assert pipeline.fit([0]).predict(0)["number"] == [7]


def test_one_that_overruns_abstains_on_that_item_and_is_always_asked_again():
    model = hanging(Pipeline(), asked := [], timeout=0.2).fit([1])
    with pytest.warns(ApproximatorWarning, match="number/stuck.*over 0.2 s"):
        *late, last = model.predict_all([-1, -2, -3, 4])
    assert [(p["number"], list(p.failures)) for p in late] == [([-n], ["number/stuck"]) for n in (1, 2, 3)]
    assert not last.failures and asked == [1, -1, -2, -3, 4]


def test_without_a_timeout_of_its_own_it_has_the_pipelines_and_is_not_waited_for_again_and_again():
    assert Pipeline().timeout == 60
    model = hanging(Pipeline(timeout=0.2), asked := []).fit([1])
    with pytest.warns(ApproximatorWarning):
        found = model.predict_all([-1, 2, *[-1] * MOST_OVERRUNS, 3])
    assert asked == [1, -1, 2, *[-1] * MOST_OVERRUNS]
    assert (
        "`timeout=`" in found[0].failures["number/stuck"]
        and "not asked" in found[-1].failures["number/stuck"]
    )
    assert not model.predict(3).failures


def test_an_overrun_is_never_cached_and_a_new_timeout_keeps_what_was(tmp_path):
    def poll(n, timeout):
        pipeline = hanging(Pipeline(), asked := [], timeout=timeout)
        PollCache(pipeline, tmp_path).poll(pipeline.stages["number"], n, str(n), {}, fitting=False)
        return asked

    with pytest.warns(ApproximatorWarning):
        assert [poll(-1, 0.2), poll(-1, 0.2), poll(1, 30), poll(1, None)] == [[-1], [-1], [1], []]


@pytest.mark.parametrize("seconds", [0, -1, "5", float("nan")])
def test_a_timeout_must_be_a_time(seconds):
    with pytest.raises(ValueError, match="number/stuck: a timeout is"):
        hanging(Pipeline(), [], timeout=seconds)
