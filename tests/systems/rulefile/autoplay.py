"""Any rule file, played at random, and the tables that the rule tests share."""

from contextlib import suppress
from pathlib import Path

from bot.engine import EditContext
from bot.engine.legal import legal_moves
from bot.errors import Refusal
from bot.systems.rulefile import BUILT_IN, read
from bot.systems.rulefile.moves.affecting import Affect
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable

SAMPLER = read((Path(__file__).parent / "sampler.toml").read_bytes())
GAMES = {game.name: game for game in (*BUILT_IN, SAMPLER)}


def sheet(game, values="", archetype=None):
    return game.commands[0].form(values=values, archetype=archetype).make(EditContext({}))


def fight(game, kira="", ogre="", *, hidden=False, options=None, **others):
    """Kira, then the NPC Ogre, then the others, of whom those named Imp are NPCs."""
    table = RulesTable(game, options=options)
    for place, (name, values) in enumerate({"Kira": kira, "Ogre": ogre, **others}.items()):
        npc = name.startswith(("Ogre", "Imp"))
        made = sheet(game, values) if isinstance(values, str) else values
        initiative = 20 - place if table.fight.order == "initiative" else None
        table.join(name, made, npc=npc, hidden=hidden and npc, initiative=initiative)
    table.begin()
    return table


def variant(game, old, new):
    assert old in game.text
    return read(game.text.replace(old, new).encode())


class Player(Autoplayer):
    def __init__(self, system):
        self.system = system

    def new_table(self, rng, seed):
        return RulesTable(self.system, seed=seed, order=rng.choice(self.system.turn_orders))

    def sheet(self, rng, npc):
        made = sheet(self.system, **rng.choice(self.system.archetypes).values)
        keys = list(self.system.book.actions)
        extra = rng.sample(keys, min(2, len(keys)))
        made.build.learned = list(dict.fromkeys(made.build.learned + extra))
        return made

    def play(self, table, prompt, rng):
        if prompt.kind != "turn" or rng.random() < 0.5:
            return super().play(table, prompt, rng)
        seat, conditions = table.fight.seat(prompt.seat), list(self.system.book.rules.conditions)
        if conditions and rng.random() < 0.2:
            lasts = rng.choice([{"rounds": 1}, {"turns": 2}, {"until": "start of my turn"}])
            target = rng.choice(table.fight.seats).name
            with suppress(Refusal):
                table.act(seat.name, Affect(name=rng.choice(conditions), target=target, **lasts))
        else:
            move = rng.choice(legal_moves(self.system, table.fight, seat))
            table.act(seat.name, self.system.action(move.choice.action))

    def check(self, table):
        for seat in table.fight.seats:
            now = seat.sheet.condition
            assert all(0 <= pool.current <= pool.maximum for pool in seat.sheet.pools())
            assert seat.sheet.down or (now.fate, now.successes, now.failures) == (None, 0, 0)
            assert len({held.name for held in now.effects}) == len(now.effects)
            shown = self.system.standing(table.fight, seat).pools
            assert set(shown) <= set(seat.sheet.pools())
            seat.sheet.sections()
