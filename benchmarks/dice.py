"""Rolling and formatting, against d20. Run with `python benchmarks/dice.py`."""

import time
import timeit
from collections.abc import Callable

import d20

from bot.dice import roll

ROLLS = ["1d20+5", "3d6", "4d6kh3", "8d6+2d8+4", "10d10e10", "100d6"]
CALLS, ROUNDS = 500, 9


def microseconds(roller: Callable[[str], object], text: str) -> float:
    """Processor time, which other programs on the machine disturb less than the clock."""
    timer = timeit.Timer(lambda: str(roller(text)), timer=time.process_time)
    return timer.timeit(CALLS) / CALLS * 1e6


def main() -> None:
    print(f"{'str(roll(...))':14} {'ours µs':>8} {'d20 µs':>8} {'ratio':>6}")
    for text in ROLLS:
        rounds = [(microseconds(roll, text), microseconds(d20.roll, text)) for _ in range(ROUNDS)]
        # The round with the median ratio: a shared machine's speed shifts between rounds.
        ours, theirs = sorted(rounds, key=lambda pair: pair[1] / pair[0])[ROUNDS // 2]
        print(f"{text:14} {ours:8.1f} {theirs:8.1f} {theirs / ours:5.1f}x")


if __name__ == "__main__":
    main()
