"""Random duels: varied sheets, and every move, including those that have no button."""

from contextlib import suppress
from fractions import Fraction

from bot.dice.outcomes import percent
from bot.engine import TURN
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM, moves, options
from bot.systems.enferia.dressing import Create, Wear
from bot.systems.enferia.garments import CATALOGUE, Layer, Zone
from bot.systems.enferia.odds import Odds
from bot.systems.enferia.sheet import Stat
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable
from tests.systems.enferia.duellists import NPC


class Player(Autoplayer):
    system = SYSTEM

    def __init__(self, variants=None):
        self.variants = variants

    def new_table(self, rng, seed):
        variants = self.variants or {option.name: rng.random() < 0.5 for option in options.VARIANTS}
        order = rng.choice(SYSTEM.turn_orders)
        return RulesTable(SYSTEM, options=variants, order=order, seed=seed)

    def sheet(self, rng, npc):
        points = rng.choices(list(Stat), k=rng.randint(2, 6) if npc else 4)
        stats = {stat.value: points.count(stat) for stat in Stat}
        first = rng.choice(["top", "skirt", "robe", "loincloth", "cloak"])
        sheet = Create(**stats, adult=True, outfit=first).make(NPC)
        custom = Wear(
            garment="sash",
            cost=rng.randint(0, 6),
            covers=", ".join(rng.sample(list(Zone), rng.randint(0, 3))),
            layer=rng.choice(list(Layer)),
        )
        names = rng.sample(list(CATALOGUE), rng.randint(0, 3))
        for wear in [custom, *(Wear(garment=name + rng.choice(["", "", "+1"])) for name in names)]:
            with suppress(Refusal):
                trial = sheet.model_copy(deep=True)
                wear.dress(trial)
                sheet = trial
        return sheet

    def play(self, table, prompt, rng):
        seat = table.fight.seat(prompt.seat)
        if prompt.kind == TURN and rng.random() < 0.5:
            with suppress(Refusal):
                return self._improvise(table, seat, rng)
        return table.choose(prompt, rng.choice(prompt.choices))

    def _improvise(self, table, seat, rng):
        target = rng.choice(table.fight.seats)
        garment = rng.choice([None, *(garment.name for garment in target.sheet.worn)])
        if rng.random() < 0.1:
            table.set(target.name, "energy", rng.randint(0, 3))
        if garment and rng.random() < 0.1:
            return table.act(None, moves.Waive(garment=garment, target=target.name))
        roll = {"stat": rng.choice([None, *Stat]), "boost": rng.randint(0, 3)}
        roll["anyway"] = rng.random() < 0.2
        aimed = {**roll, "target": target.name}
        move = rng.choice(
            [
                moves.Strip(garment=garment, **aimed),
                moves.Strip(**aimed),
                moves.Damage(garment=garment, part=rng.choice([None, 1, 2]), **aimed),
                moves.Grapple(**aimed),
                moves.Exhaust(**aimed),
                moves.Finisher(**aimed),
                moves.Escape(counter=rng.random() < 0.7, **roll),
            ]
        )
        return table.act(seat.name, move)

    def check(self, table):
        fight = table.fight
        standing = {seat.id for seat in fight.seats if not seat.sheet.defeated}
        for seat in fight.seats:
            assert 0 <= seat.sheet.condition.energy_spent <= seat.sheet.max_energy
            seat.sheet.check_limits(NPC)
        for hold in fight.state.holds:
            assert {hold.holder, hold.held} <= standing
            assert hold.penalty > 0
            assert not hold.renewed
        pairs = [hold.seats for hold in fight.state.holds]
        assert len(pairs) == len(set(pairs))
        if not any(event.data.get("returned") for event in table.history):
            assert len(pairs) == len(dict(pairs)), "one holder, two targets"
        if fight.state.threat:
            assert [prompt.kind for prompt in fight.awaited()] == ["last ditch"]
        for seat in fight.seats:
            self._check_picture(table, seat)

    def _check_picture(self, table, seat):
        fight = table.fight
        live, tracker = SYSTEM.live_sheet(fight, seat), SYSTEM.standing(fight, seat)
        values = live.values()
        assert tracker.pools == live.pools() and tracker.pools[0].current == values["Energy"]
        if live.defeated:
            return
        assert int(tracker.values[0].split()[1].replace("−", "-")) == values["Defense"]
        if seat.id not in fight.state.rounds.up:
            return
        for other in SYSTEM.opponents(fight, seat)[:1]:
            theirs = SYSTEM.live_sheet(fight, other)
            stat = next(stat for stat in Stat if stat is not theirs.weakness)
            bonus = values[stat.title()] - fight.state.penalty(seat)
            hits = sum(face + bonus > theirs.values()["Defense"] for face in range(1, 7))
            odds = table.ask(seat.name, Odds(target=other.id, stat=stat, boost=0), by_gm=True)
            row = next(line for line in odds.split("\n") if line.startswith("Grapple"))
            assert row.endswith(f": {percent(Fraction(hits, 6))}")
