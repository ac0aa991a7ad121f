"""Heavy odds in a process of their own, which can be stopped and cannot exhaust the bot."""

import math
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

from bot.dice.distribution import Distribution
from bot.dice.exact.counting import distributions
from bot.dice.exact.weights import TooLarge
from bot.dice.limits import DiceError
from bot.dice.tree import Roll

SECONDS = 15.0
MEGABYTES = 512
_LIGHT_BUDGET = 500_000
_OUT_OF_MEMORY = 3
_CHILDREN = threading.BoundedSemaphore(2)


def guarded_distributions(rolls: list[Roll]) -> list[Distribution]:
    with suppress(TooLarge):
        return distributions(rolls, _LIGHT_BUDGET)
    if not _CHILDREN.acquire(blocking=False):
        raise DiceError("Other large odds are being worked out. Ask again in a few seconds.")
    try:
        return _ask_child(rolls)
    finally:
        _CHILDREN.release()


def _ask_child(rolls: list[Roll]) -> list[Distribution]:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(SECONDS), str(MEGABYTES)],
            input=pickle.dumps(rolls),
            capture_output=True,
            timeout=SECONDS,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"it passes the time limit of {SECONDS:g} seconds") from None
    if child.returncode == _OUT_OF_MEMORY or b"MemoryError" in child.stderr:
        raise TooLarge(f"it passes the memory limit of {MEGABYTES} MB")
    if child.returncode < 0:
        raise TooLarge("the system stopped it for using too much time or memory")
    if child.returncode:
        raise RuntimeError(f"The odds process failed:\n{child.stderr.decode(errors='replace')}")
    answer: list[Distribution] | str = pickle.loads(child.stdout)
    if isinstance(answer, str):
        raise DiceError(answer)
    return answer


def _restrain(seconds: float, megabytes: int) -> None:
    """Where the system offers no limits, the parent's timeout and the work budget remain."""
    try:
        import resource
    except ImportError:
        return
    # The processor limit ends a child whose parent has died.
    limits = {resource.RLIMIT_CPU: math.ceil(seconds) + 1, resource.RLIMIT_AS: megabytes * 2**20}
    for which, limit in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(which, (limit, limit))


def _serve() -> None:
    _restrain(float(sys.argv[1]), int(sys.argv[2]))
    answer: list[Distribution] | str
    try:
        answer = distributions(pickle.load(sys.stdin.buffer))
    except DiceError as refusal:
        answer = str(refusal)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
