"""Exact odds of large sums, against icepool. Run with `python benchmarks/odds.py`."""

import time
from fractions import Fraction

import icepool

from bot.dice import odds

SUMS = [(20, 20), (200, 6), (60, 100)]


def main() -> None:
    print(f"{'sum':8} {'ours ms':>8} {'icepool ms':>11} {'ratio':>6}")
    for count, sides in SUMS:
        text = f"{count}d{sides}"
        # One cold run of each, in processor time: icepool would answer a second from its cache.
        start = time.process_time()
        outcomes = odds(text).outcomes
        middle = time.process_time()
        die = count @ icepool.d(sides)
        ours, theirs = middle - start, time.process_time() - middle
        if outcomes != {total: Fraction(ways, die.denominator()) for total, ways in die.items()}:
            raise SystemExit(f"The two disagree about {text}.")
        print(f"{text:8} {ours * 1e3:8.1f} {theirs * 1e3:11.1f} {theirs / ours:5.1f}x")


if __name__ == "__main__":
    main()
