"""Mutated rule files. For a long run: `python -m tests.systems.rulefile.fuzzing FIRST LAST`."""

import json
import random
import re
import sys
import tomllib
from copy import deepcopy
from functools import cache

from bot.engine.simulation import simulate
from bot.errors import Refusal
from bot.systems.rulefile import read
from bot.systems.rulefile.format.steps import Action
from tests.kit.random_fights import random_fight
from tests.systems.rulefile.autoplay import GAMES, Player

ODD = [
    *(0, 1, -1, 40, 999, 10**7, 1.5, True, None, [], {}, [[]], [1] * 101, "", " ", "x" * 700),
    *("1/0", "999999", "-5", "200d6", "1d6!", "(999)d6", "1d(0)", "1d6 > 3", "`@everyone`", "é"),
    *("target.hp", "dealt", "margin", "total", "value", "all", "any", "free", "self", "anyone"),
    *("hit", "attacked", "damaged", "reaction", "next roll", "end of action", "advantage", "fail"),
]
JARGON = re.compile(r"Input|Tuple|Dictionary|String|Value should|validation|instance|\[key\]")


@cache
def _tree(name):
    return tomllib.loads(GAMES[name].text)


def _places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from _places(value)


def mutated(rng):
    name = rng.choice([*GAMES, "sampler", "sampler"])
    if rng.random() < 0.15:
        text = GAMES[name].text
        at = rng.randrange(len(text))
        return (
            text[:at] + rng.choice(["", '"', "[", "\n", "9", "é"]) + text[at + rng.randrange(9) :]
        )
    tree = deepcopy(_tree(name))
    for _ in range(rng.choice([1, 1, 2])):
        places = list(_places(tree))
        node, key = rng.choice(places)
        kin = [other[at] for other, at in places if at == key]
        other, at = rng.choice(places)
        match rng.randrange(6):
            case 0:
                del node[key]
            case 1 | 2:
                node[key] = deepcopy(rng.choice(ODD))
            case 3:
                node[key] = deepcopy(rng.choice(kin))
            case 4 if isinstance(node, dict):
                node[str(at)] = deepcopy(other[at])
            case _ if isinstance(node, dict):
                node[rng.choice([*Action.model_fields, "", "d6"])] = deepcopy(rng.choice(ODD))
    return json.dumps(tree)


def play(game, seed, steps=25):
    random_fight(Player(game), seed, steps, reload=True)
    start = random_fight(Player(game), seed, steps=0).fight
    if game.has_attacks:
        simulate(game, start.model_dump_json(), [seed])


def check_mutant(seed):
    """Gives its refusal, or nothing if it was accepted and played."""
    try:
        game = read(mutated(random.Random(seed)).encode())
    except Refusal as refusal:
        assert str(refusal).startswith(("`", "The file")) and not JARGON.search(str(refusal))
        return str(refusal)
    play(game, seed)
    return ""


if __name__ == "__main__":
    for each in range(*map(int, sys.argv[1:])):
        print(each, check_mutant(each))
