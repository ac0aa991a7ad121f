"""The course of a duel, its status line and its help."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from bot.engine import Ask, Choice, Moment, Move, OrderKind, RoundSystem, Standing, secret
from bot.engine.rounds import INITIATIVE, SIDES
from bot.errors import Refusal
from bot.systems.enferia import absence, buttons, moves, options, state, stripping
from bot.systems.enferia.archetypes import ARCHETYPES
from bot.systems.enferia.commands import COMMANDS, PHRASES, as_phrase, checked_garment
from bot.systems.enferia.dressing import Rest
from bot.systems.enferia.garments import exposed
from bot.systems.enferia.rolls import DIE, LiveSheet, live_sheet
from bot.systems.enferia.sheet import Condition, EnferiaSheet
from bot.systems.enferia.state import EnferiaFight, EnferiaScene, EnferiaSeat, EnferiaState
from bot.systems.enferia.tactics import answers, hint
from bot.text import listing

HELP = """\
A duelling game for adults, by Meepo, in a setting by cerindclvr. The bot does the arithmetic. \
A manager has to turn it on, and it needs an age-restricted channel.

**Get ready**
`/enferia create` shares 4 points between Body, Magic and Cunning. Every character is an adult. \
`/enferia wear` dresses them. Energy is 5 per stat point, less the outfit's price. Defense is half \
the points, plus 3.
`/encounter start system:enferia` opens a duel, which needs no GM. Once it has begun, a newcomer \
needs every player's agreement. `/encounter leave` always works, and whoever returns is just as \
they left. `/enferia rest` brings back garments and Energy afterwards.

**One action a turn** (More… lists them, with chances)
Roll d6 + a stat (your best, unless you name one) + a boost (up to 3, for 1 Energy each). \
The margin is that total less the target's Defense, which is 0 while they have no Energy.
**Strip** removes a garment if the margin reaches its cost; outer layers go first. You regain 1 \
Energy, or 3 if the upper or lower zone is exposed.
**Grapple** makes the margin a penalty to their rolls and Defense, while you keep grappling.
**Exhaust** takes the margin from their Energy.
**Escape** must reach the penalty, and earns a free Grapple.
Whoever has no garment of cost 1 or more is defeated.

**Variants** (set in the lobby)
`rock_paper_scissors`: the spread of stats changes Defense.
`finisher`: one attack can defeat a target at 0 Energy.
`last_ditch`: spend Energy to cancel or downgrade a Strip that would expose a zone.
`damaging`: an attack can split a garment in two.

**House rulings** (ours, not the author's)
Turn order is a d6 each, with ties rerolled. A finisher needs 2 for each garment, from its margin \
and not its total, so a hold helps. A downgrade takes 1 off the cost and pays the attacker 1; \
cost 1 cannot be downgraded. Security absorbs Damage, and Damage pays nothing. Garments of cost 0 \
cover nothing. Grappling one target ends a hold on another."""


class Enferia(RoundSystem[EnferiaSheet, EnferiaState]):
    name = "enferia"
    title = "Chronicles of Enferia"
    summary = "Chronicles of Enferia, a duelling game for adults"
    create_command = "/enferia create"
    help = HELP
    options = (*options.VARIANTS, options.STAT_POINTS)
    commands = COMMANDS
    archetypes = ARCHETYPES
    harm_events = ("removed", "damaged")
    working_events = ("introduced", "roll", "energy", "hold ended", "variants")
    phrases = PHRASES
    phrase_help = "Type a move such as `strip hat`, `grapple Sophie with magic` or `exhaust +2`."
    order_kinds = (stripping.ORDER,)
    check_dice = "1d6"
    has_map = False
    # A duel may have no GM, so the order in which a GM picks each turn is not offered.
    turn_orders = (INITIATIVE, SIDES)
    adults_only = True
    players_act_alone = True
    needs_no_gm = True

    sheet_type = EnferiaSheet
    state_type = EnferiaState
    tactics = staticmethod(answers)
    hint = staticmethod(hint)

    def default_side(self, name: str, npc: bool) -> str:
        return name

    def admit(self, scene: EnferiaScene, seat: EnferiaSeat) -> None:
        if seat.sheet.defeated:
            why = f"{seat} wears nothing of cost 1 or more, so would start defeated."
            if seat.sheet.lost:
                raise Refusal(f"{why} `/enferia rest` restores what the last duel took.")
            raise Refusal(f"{why} Dress them with `/enferia wear`.")

    def begin(self, scene: EnferiaScene) -> None:
        variants = options.variants_in_force(scene.fight)
        scene.report("variants", "⚙️ Variants: {variants}.", variants=variants)
        for seat in scene.fight.seats:
            self.admit(scene, seat)
            _introduce(scene, seat)
        super().begin(scene)

    def joined(self, scene: EnferiaScene, seat: EnferiaSeat) -> None:
        _introduce(scene, seat)
        super().joined(scene, seat)

    def roll_initiative(self, scene: EnferiaScene, seat: EnferiaSeat) -> int:
        face = scene.dice.roll(DIE)
        line = "🎲 {seat} rolls **{total}** for turn order."
        scene.report("initiative", line, seat=seat, faces=[face], total=face)
        return face

    def rank(self, scene: EnferiaScene, seats: list[EnferiaSeat]) -> list[int]:
        return _rank(scene, scene.state.rounds.initiative)

    def advance(self, scene: EnferiaScene) -> None:
        stripping.resume_delayed(scene)
        if not self._is_won(scene.fight):
            super().advance(scene)

    def waiting_on(self, fight: EnferiaFight) -> list[Ask]:
        return [] if self._is_won(fight) else super().waiting_on(fight)

    def _is_won(self, fight: EnferiaFight) -> bool:
        """Once the duel is won no turn starts, since there is nobody to attack."""
        return fight.state.threat is None and self.outcome(fight) is not None

    def interruptions(self, fight: EnferiaFight) -> list[Ask]:
        return [stripping.ask_last_ditch(fight)] if fight.state.threat else []

    def effects(self, fight: EnferiaFight, seat: EnferiaSeat) -> list[state.Hold]:
        return fight.state.holds_on(seat)

    def expire(
        self, scene: EnferiaScene, seat: EnferiaSeat, effects: list[state.Hold], at: Moment
    ) -> None:
        state.end_holds(scene, effects)

    def leaving(self, scene: EnferiaScene, seat: EnferiaSeat) -> None:
        state.withdraw(scene, seat)
        stripping.drop_threat(scene, seat)
        super().leaving(scene, seat)

    def set_aside(self, fight: EnferiaFight, seat: EnferiaSeat) -> dict[str, Any]:
        kept = super().set_aside(fight, seat)
        if absence.mid_strip(fight) == seat.id:
            kept["place"] |= {"started": False, "done": True}
        return kept | {absence.KEY: absence.ties_of(fight, seat).model_dump()}

    def returned(self, scene: EnferiaScene, seat: EnferiaSeat, kept: dict[str, Any]) -> None:
        super().returned(scene, seat, kept)
        absence.restore(scene, absence.Ties.model_validate(kept[absence.KEY]))

    def overridden(self, scene: EnferiaScene, seat: EnferiaSeat) -> None:
        defense = secret(live_sheet(scene.fight, seat).defense_against(None), seat)
        scene.report("defense", "{seat} has {defense}.", seat=seat, defense=defense)

    def rest(self, days: int) -> Rest:
        return Rest()

    def is_dead(self, fight: EnferiaFight, seat: EnferiaSeat) -> bool:
        return False

    def is_out(self, fight: EnferiaFight, seat: EnferiaSeat) -> bool:
        return seat.sheet.defeated

    def moves(self, fight: EnferiaFight, seat: EnferiaSeat) -> list[Choice]:
        return buttons.for_turn(fight, seat, self.opponents(fight, seat))

    def moves_against(
        self, fight: EnferiaFight, seat: EnferiaSeat, opponents: list[EnferiaSeat]
    ) -> list[Choice]:
        return buttons.against(fight, seat, opponents, len(self.opponents(fight, seat)) == 1)

    def standing_defence(self, fight: EnferiaFight) -> OrderKind | None:
        return stripping.ORDER if options.is_on(options.LAST_DITCH, fight) else None

    def all_moves(self, fight: EnferiaFight, seat: EnferiaSeat) -> Iterable[Choice]:
        return buttons.every_move(fight, seat, self.opponents(fight, seat))

    def read_move(
        self, fight: EnferiaFight, seat: EnferiaSeat, text: str
    ) -> Move[EnferiaSheet, EnferiaState]:
        move = super().read_move(fight, seat, as_phrase(text))
        if isinstance(move, moves.GarmentAttack):
            return checked_garment(fight, self.opponents(fight, seat), move)
        return move

    def health(self, fight: EnferiaFight, seat: EnferiaSeat) -> float:
        """What is left of the outfit, by price."""
        return sum(garment.price for garment in seat.sheet.worn) / (seat.sheet.outfit_price or 1)

    def live_sheet(self, fight: EnferiaFight, seat: EnferiaSeat) -> LiveSheet:
        return live_sheet(fight, seat)

    def standing(self, fight: EnferiaFight, seat: EnferiaSeat) -> Standing:
        sheet = live_sheet(fight, seat)
        if sheet.defeated:
            return Standing(sheet.pools(), notes=["defeated" if sheet.lost else "no outfit"])
        values = [str(sheet.defense_against(None))]
        if weak := sheet.weakness:
            values.append(f"weak to {weak.title()}")
        notes = [", ".join(garment.brief() for garment in sheet.at_stake)]
        if zones := exposed(sheet.worn):
            notes.append(f"exposed: {listing(zones)}")
        if holders := state.holders_of(fight, seat):
            notes.append(f"held by {listing(map(str, holders))}")
        return Standing(sheet.pools(), values, notes)

    def footnotes(self, fight: EnferiaFight) -> list[str]:
        return [f"Variants: {options.variants_in_force(fight)}."]


def _introduce(scene: EnferiaScene, seat: EnferiaSeat) -> None:
    """Shows the seat's numbers, with a warning if a player is over the stat budget."""
    sheet, allowed = live_sheet(scene.fight, seat), options.stat_points(scene.fight.options)
    line = "{seat} wears {garments}\n{stats} · {defense} · {energy}"
    if sheet.condition != Condition():
        line += " · not rested"
    if sheet.points > allowed and not seat.npc:
        line += " · ⚠️ {points} stat points, where this duel expects {allowed}"
    scene.report(
        "introduced",
        line,
        "{seat} wears {garments}",
        seat=seat,
        garments=[garment.brief() for garment in sheet.at_stake],
        stats=secret(sheet.stat_line(), seat),
        defense=secret(sheet.defense_against(None), seat),
        energy=secret(sheet.energy_pool, seat),
        points=secret(sheet.points, seat),
        allowed=allowed,
    )


def _rank(scene: EnferiaScene, totals: dict[int, int]) -> list[int]:
    """Highest first. Those who tie roll again among themselves, in joining order."""
    order: list[int] = []
    for _, group in groupby(sorted(totals, key=lambda seat: -totals[seat]), totals.get):
        tied = list(group)
        if len(tied) > 1:
            faces = {seat: scene.dice.roll(DIE) for seat in tied}
            seats = [scene.fight.seat(seat) for seat in tied]
            rolls = [f"{seat} {faces[seat.id]}" for seat in seats]
            line = "🎲 A tie, rolled again: {working}."
            scene.report("initiative", line, seats=seats, faces=[*faces.values()], working=rolls)
            tied = _rank(scene, faces)
        order += tied
    return order
