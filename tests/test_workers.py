"""The pool for heavy work: who gets in, what stops a job, and what is left afterwards."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import pytest

from bot import workers
from bot.errors import Refusal
from bot.workers import OverLimit, Workers, run_limited

linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs Linux's limits or /proc.")


def test_one_place_for_each_user_and_a_bounded_queue():
    pool = Workers()
    with ExitStack() as places:
        for user in range(workers.WORKERS + workers.QUEUE):
            places.enter_context(pool.place_for(user))
        with pytest.raises(Refusal, match="your last large request"):
            places.enter_context(pool.place_for(0))
        with pytest.raises(Refusal, match="Too many"):
            places.enter_context(pool.place_for(99))
    with pool.place_for(0), pool.place_for(99):
        pass


@pytest.mark.parametrize(
    "command",
    ["/odds 1d6", "/sheet export", "/encounter log", "/campaign export", "/privacy export"],
)
async def test_a_second_large_request_is_refused(table, command):
    with table.bot.services.workers.place_for(table.user_id("ana")):
        assert "last large request" in (await table.run(f"ana: {command}")).private


@linux
async def test_each_job_has_a_process_of_its_own_that_gives_way():
    pool = Workers()
    first, second = await asyncio.gather(pool.run(os.getpid), pool.run(os.getpid))
    assert len({first, second, os.getpid()}) == 3
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)
    assert await pool.run(os.nice, 0) == min(19, os.nice(0) + 10)


@linux
@pytest.mark.parametrize(
    ("job", "why"),
    [
        (partial(bytearray, 1 << 30), "memory limit of 512 MB"),
        (partial(signal.raise_signal, signal.SIGKILL), "the system stopped it"),
    ],
)
def test_a_job_that_is_stopped_is_a_refusal_and_the_next_one_runs(job, why):
    with pytest.raises(OverLimit, match=why):
        run_limited(job)
    assert run_limited(partial(pow, 2, 5)) == 32


@linux
def test_processor_time_runs_out_before_the_clock(monkeypatch):
    monkeypatch.setattr(workers, "SECONDS", 1)
    monkeypatch.setattr(workers, "_CLOCK_ALLOWANCE", 1000)
    with pytest.raises(OverLimit, match="time limit of 1 seconds"):
        run_limited(partial(exec, "while True: pass"))


async def test_closing_ends_the_jobs():
    pool = Workers()
    job = asyncio.create_task(pool.run(time.sleep, 50))
    await asyncio.sleep(0)
    await pool.close()
    with pytest.raises(Refusal, match="restarting"):
        await job


def test_a_job_runs_where_the_system_has_no_limits(monkeypatch):
    monkeypatch.setitem(sys.modules, "resource", None)
    monkeypatch.setattr(workers, "_end_with_parent", lambda: None)
    assert workers._work(partial(bytearray, 8 << 20), 1, 1) == bytes(8 << 20)


def test_a_callers_script_is_not_run_again(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from bot import dice; print(dice.odds_within_limits('100d100').mean)")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, script], env=environment) == b"5050\n"


@linux
def test_no_process_outlives_a_killed_bot():
    job = "print('working', flush=True); import time; time.sleep(500)"
    program = "from functools import partial; from bot.workers import run_limited; "
    program += f"run_limited(partial(exec, {job!r}))"
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as bot:
        assert bot.stdout.readline() == b"working\n"
        bot.kill()
        # The pipe closes only once every process that inherited it has ended.
        assert bot.communicate(timeout=60)[0] == b""
