"""What a simulated 4-against-4 fight costs in each game, against 1,000 rolls of `1d20+5` in d20.

Run with `python -m benchmarks.simulation [--wins] [--fights N] [GAME ...]`.
"""

import argparse
import gc
import time
from collections import Counter

import d20

from benchmarks.fights import lobby, team, wins_against_random
from bot.engine.simulation import simulate
from bot.engine.situation import AGGRESSIVE, CAUTIOUS
from bot.systems import efe, enferia, enneazatton, tactile

GAMES = {game.SYSTEM.name: game.SYSTEM for game in (enneazatton, efe, tactile, enferia)}
BATCH, ROLLS = 20, 1000


def cost(system, state, fights):
    """Processor seconds for a fight and for the rolls: by turns, as a machine's speed shifts."""
    simulate(system, state, [-1])  # Schemas are built on first use.
    fighting = rolling = 0
    for first in range(0, fights, BATCH):
        seeds = range(fights)[first : first + BATCH]
        start = time.process_time()
        simulate(system, state, seeds)
        middle = time.process_time()
        for _ in range(ROLLS * len(seeds)):
            d20.roll("1d20+5")
        fighting, rolling = fighting + middle - start, rolling + time.process_time() - middle
    return fighting / fights, rolling / fights


def mirror(system, sheets, tactic):
    return lobby(system, sheets, party=tactic, foes=tactic).model_dump_json()


def report_wins(system, sheets, tactic, fights):
    for size in (4, 1):
        results = simulate(system, mirror(system, sheets[:size], tactic), range(fights))
        wins = Counter(result.winner for result in results)
        shares = (f"{side or 'unfinished'} {wins[side] / fights:.1%}" for side in ("party", None))
        beaten = wins_against_random(system, sheets[:size], tactic, range(100))
        print(f"    {size} a side: {', '.join(shares)} in a mirror; {beaten} of 100 against random")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(GAMES))
    parser.add_argument("--fights", type=int, default=200)
    parser.add_argument("--wins", action="store_true", help="also measure the win rates")
    options = parser.parse_args()
    if options.fights < 1 or not GAMES.keys() >= set(options.games):
        parser.error(f"give at least one fight, and games among {', '.join(GAMES)}")
    gc.set_threshold(50_000)  # As the bot's own process does.
    print(f"{'':34}{'fight':>10}{'d20':>10}{'ratio':>7}")
    for system in map(GAMES.get, options.games or GAMES):
        teams = {"archetypes": team(system)} if system.archetypes else {}
        if system is enneazatton.SYSTEM:
            teams["defaults"] = team(system, archetypes=False)
            teams["all Guards"] = team(system, 1) * 4  # Shields make the longest fights.
        for name, sheets in teams.items():
            for tactic in (AGGRESSIVE, CAUTIOUS):
                fight, rolls = cost(system, mirror(system, sheets, tactic), options.fights)
                times = f"{fight * 1000:7.1f} ms{rolls * 1000:7.1f} ms{fight / rolls:7.2f}"
                print(f"{system.name:12}{name:11}{tactic:11}{times}", flush=True)
                if options.wins:
                    report_wins(system, sheets, tactic, options.fights)


if __name__ == "__main__":
    main()
