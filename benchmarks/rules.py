"""The rules alone on 4-against-4 Enneazatton, against another revision playing the same fights.

Run with `python -m benchmarks.rules [--against REVISION]`. This file also runs inside the other
revision, so it imports nothing at the top that the first release lacks.
"""

import argparse
import gc
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from bot.engine import TURN
from bot.systems.enneazatton import SYSTEM
from tests.kit.rules_table import RulesTable

# The games' tests moved when the driver came.
_GAMES = "tests.systems" if find_spec("bot.engine.driver") else "tests"
Player = import_module(f"{_GAMES}.enneazatton.autoplay").Player

FIRST_RELEASE = "6e1fac2"
FIGHTS, BATCH = 100, 5


def begun_table(seed):
    rng, table = random.Random(seed), RulesTable(SYSTEM, seed=seed)
    for number in range(8):
        npc = number >= 4
        table.join(f"{'Foe' if npc else 'Hero'} {number}", Player().sheet(rng, npc), npc=npc)
    table.begin()
    return table


def choose(prompt, rng):
    """A turn attacks someone if it can and otherwise breathes. Any other button is random."""
    choices = sorted(prompt.choices, key=lambda choice: choice.label)  # Revisions differ in order.
    if prompt.kind != TURN:
        return rng.choice(choices)
    attacks = [choice for choice in choices if choice.label.startswith("Attack")]
    return rng.choice(attacks) if attacks else prompt.default


def play_by_driver(table, rng):
    from bot.engine.driver import play_out
    from bot.engine.legal import LegalMove

    def policy(fight, prompt):
        return LegalMove(choose(prompt, rng), prompt)

    played = play_out(SYSTEM, table.fight, table.dice, policy)
    return played.fight, played.moves


def play_by_buttons(table, rng):
    """The only way in a revision that has no driver."""
    moves = 0
    while not table.fight.decided:
        prompt = table.fight.awaited()[0]
        table.choose(prompt, choose(prompt, rng))
        moves += 1
    return table.fight, moves


def measure(seed):
    """Processor time from the first turn to the decision, and how the fight went."""
    play = play_by_driver if find_spec("bot.engine.driver") else play_by_buttons
    table, rng = begun_table(seed), random.Random(seed)
    start = time.process_time()
    fight, moves = play(table, rng)
    seconds = time.process_time() - start
    winners = [seat.name for seat in fight.seats if not seat.sheet.down]
    return {"seconds": seconds, "moves": moves, "winners": winners}


@contextmanager
def measure_in(revision):
    """Gives `measure` as it runs in a copy of that revision."""
    here = Path(__file__).resolve()
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", revision], cwd=here.parents[1])
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        with subprocess.Popen(
            [sys.executable, "-P", here, "--serve"],
            env=os.environ | {"PYTHONPATH": folder},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:

            def measure_there(seed):
                print(seed, file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            yield measure_there


def compare(revision, fights):
    with measure_in(revision) as measure_there:
        measure(-1), measure_there(-1)  # Schemas are built on first use.
        # By turns, since a shared machine's speed shifts within a run.
        pairs = []
        for first in range(0, fights, BATCH):
            seeds = range(fights)[first : first + BATCH]
            pairs += zip([*map(measure, seeds)], [*map(measure_there, seeds)], strict=True)
    # A ruling made since can end a fight a few moves sooner.
    same = sum((a["winners"], a["moves"]) == (b["winners"], b["moves"]) for a, b in pairs)
    moves, then = (sum(one["moves"] for one in side) / fights for side in zip(*pairs, strict=True))
    print(f"{fights} fights, of {moves:.1f} moves on average ({then:.1f} in {revision})")
    print(f"{same} have the same winners and moves in both")
    here, there = (sum(one["seconds"] for one in side) for side in zip(*pairs, strict=True))
    for name, seconds in (("this tree", here), (revision, there)):
        print(f"{name:10} {fights / seconds:6.1f} fights/s {1000 * seconds / fights:6.1f} ms each")
    print(f"{'ratio':10} {there / here:6.1f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=FIRST_RELEASE, metavar="REVISION")
    parser.add_argument("--fights", type=int, default=FIGHTS)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    gc.set_threshold(50_000)  # As the bot's own process does.
    if options.serve:
        for line in sys.stdin:
            print(json.dumps(measure(int(line))), flush=True)
    else:
        compare(options.against, options.fights)


if __name__ == "__main__":
    main()
