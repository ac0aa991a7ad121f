"""The one pool of processes for heavy work, so that no member can stall the rest.

Each job gets a process of its own, which ends with it and so gives its memory back. A job and its
arguments are pickled: send a module's function, and JSON or plain data.
"""

import asyncio
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from types import ModuleType
from typing import Any, NoReturn, ParamSpec, TypeVar, cast

import pebble

from bot.errors import Refusal

P = ParamSpec("P")
S = TypeVar("S")
T = TypeVar("T")

WORKERS = 2
QUEUE = 8
SECONDS = 15.0
"""Of processor time."""
MEGABYTES = 512

_NICENESS = 10
_CLOCK_ALLOWANCE = 4
"""How many times its seconds a job may last, since it runs at a low priority."""
CLOCK_SECONDS = SECONDS * _CLOCK_ALLOWANCE
_PRELOADED = ("bot.dice", "bot.services", "bot.systems", "bot.ui.odds", "bot.ui.simulating")
_STARTING = threading.Lock()
_RUNNING = threading.BoundedSemaphore(WORKERS)


class OverLimit(Refusal):
    """A job was stopped. The argument says why."""

    def __str__(self) -> str:
        return f"That is too much work for me: {self.args[0]}."


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(WORKERS, "worker")
        self._users: set[int] = set()
        self._stopping = threading.Event()

    @contextmanager
    def place_for(self, user_id: int) -> Iterator[None]:
        """Holds the user's one place, from before a request's download until its result is kept."""
        if user_id in self._users:
            raise Refusal("I am still working on your last large request. Ask again after it.")
        if len(self._users) >= WORKERS + QUEUE:
            raise Refusal("Too many large requests are waiting. Ask again in a minute.")
        self._users.add(user_id)
        try:
            yield
        finally:
            self._users.remove(user_id)

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call it inside `place_for`."""
        work = partial(run_limited, partial(job, *args, **kwargs), self._stopping)
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def close(self) -> None:
        self._stopping.set()


def run_limited(job: Callable[[], T], stopping: threading.Event | None = None) -> T:
    """Blocks until the job's process has ended. Setting `stopping` ends it early."""
    with _RUNNING:
        running = _start(job)
        try:
            while not running.done():
                if stopping and stopping.is_set():
                    raise Refusal("The bot is restarting. Try again in a minute.")
                with suppress(TimeoutError):
                    running.exception(timeout=0.1)
            return running.result()
        except TimeoutError:
            raise OverLimit(f"it passes the time limit of {SECONDS:g} seconds") from None
        except MemoryError:
            raise OverLimit(f"it passes the memory limit of {MEGABYTES} MB") from None
        except pebble.ProcessExpired:
            raise OverLimit("the system stopped it for using too much time or memory") from None
        finally:
            running.cancel()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def side_by_side(job: Callable[[S], T], parts: Sequence[S], most: int) -> Iterator[Iterator[T]]:
    """For the command line: each part's result in order, with no limits. Leaving stops the rest."""
    if (processes := min(most, len(parts))) <= 1:
        yield map(job, parts)
        return
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = pebble.ProcessPool(processes, initializer=_follow_parent, context=context)
    try:
        with _same_code_without_main():
            running = [pool.schedule(job, [part]) for part in parts]
        yield (each.result() for each in running)
    except pebble.ProcessExpired:
        raise Refusal("The system stopped a worker. Try again with fewer of them.") from None
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _start(job: Callable[[], T]) -> Future[T]:
    if sys.platform == "win32":
        context = multiprocessing.get_context("spawn")
    else:
        # The first job starts a server that imports the code once, and each worker is its fork.
        context = multiprocessing.get_context("forkserver")
        loaded = [name for name in list(sys.modules) if name.startswith(_PRELOADED)]
        context.set_forkserver_preload([__name__, *loaded])
    # Pebble's annotations say `mp_context`, which it would ignore.
    options: dict[str, Any] = {"timeout": SECONDS * _CLOCK_ALLOWANCE, "context": context}
    launch = pebble.concurrent.process(**options)(partial(_work, job, SECONDS, MEGABYTES))
    with _STARTING, _same_code_without_main():
        return cast("Future[T]", launch())


@contextmanager
def _same_code_without_main() -> Iterator[None]:
    """A new process would run the caller's script again, and import from the current folder."""
    paths = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
    main, before = sys.modules["__main__"], {k: os.environ[k] for k in paths if k in os.environ}
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ.update(paths)
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        for name in paths:
            del os.environ[name]
        os.environ.update(before)


def _work(job: Callable[[], T], seconds: float, megabytes: int) -> T:
    _follow_parent()
    _set_limits(seconds, megabytes)
    with suppress(MemoryError):
        return job()
    raise MemoryError  # A new error, so that the job's memory is freed before it is reported.


def _follow_parent() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _set_limits(seconds: float, megabytes: int) -> None:
    """Where the system offers no limits, the limit on the clock remains."""
    try:
        import resource
    except ImportError:
        return
    os.nice(_NICENESS)
    signal.signal(signal.SIGXCPU, _time_out)
    limits = {
        resource.RLIMIT_CPU: (math.ceil(seconds), math.ceil(seconds) + 1),
        resource.RLIMIT_DATA: (megabytes << 20, megabytes << 20),
    }
    for which, limit in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(which, limit)


def _time_out(*_: object) -> NoReturn:
    raise TimeoutError
