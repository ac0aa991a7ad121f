"""The course of a duel."""

from itertools import groupby

from bot.engine import Ask, Choice, Move, RoundSystem, Standing
from bot.engine.rounds import INITIATIVE, SIDES
from bot.errors import Refusal
from bot.systems.enferia import moves, offers, options, stripping
from bot.systems.enferia.garments import exposed
from bot.systems.enferia.help import HELP
from bot.systems.enferia.rolls import DIE, defense, weakness
from bot.systems.enferia.sheet import Duellist
from bot.systems.enferia.state import (
    Duel,
    DuelScene,
    DuelState,
    Fighter,
    end_holds,
    holders_of,
    withdraw,
)
from bot.text import listing


class Enferia(RoundSystem[Duellist, DuelState]):
    name = "enferia"
    title = "Chronicles of Enferia"
    create_command = "/enferia create"
    help = HELP
    options = (*options.VARIANTS, options.STAT_POINTS)
    actions = (
        moves.Strip,
        moves.Grapple,
        moves.Exhaust,
        moves.Escape,
        moves.Damage,
        moves.Finisher,
        moves.Check,
        moves.Waive,
        stripping.LastDitch,
    )
    order_kinds = (stripping.LAST_DITCH_ORDER,)
    # A duel may have no GM, so the order in which a GM picks each turn is not offered.
    turn_orders = (INITIATIVE, SIDES)
    adults_only = True
    players_act_alone = True
    needs_no_gm = True

    sheet_type = Duellist
    state_type = DuelState

    def default_side(self, name: str, npc: bool) -> str:
        return name

    def admit(self, scene: DuelScene, seat: Fighter) -> None:
        _require_dressed(seat)

    def begin(self, scene: DuelScene) -> None:
        scene.tell("variants", f"⚙️ {options.variants_in_force(scene.fight.options)}")
        for seat in scene.fight.seats:
            _require_dressed(seat)
            _introduce(scene, seat)
        super().begin(scene)

    def joined(self, scene: DuelScene, seat: Fighter) -> None:
        _introduce(scene, seat)
        super().joined(scene, seat)

    def roll_initiative(self, scene: DuelScene, seat: Fighter) -> int:
        face = scene.dice.roll(DIE)
        scene.tell("initiative", f"🎲 {seat} rolls **{face}** for turn order.")
        return face

    def rank(self, scene: DuelScene, seats: list[Fighter]) -> list[int]:
        return _rank(scene, scene.state.rounds.initiative)

    def advance(self, scene: DuelScene) -> None:
        if not self._is_won(scene.fight):
            super().advance(scene)

    def waiting_on(self, fight: Duel) -> list[Ask]:
        return [] if self._is_won(fight) else super().waiting_on(fight)

    def _is_won(self, fight: Duel) -> bool:
        """The winner is not called back for a turn with nobody to attack."""
        standing = [seat for seat in fight.seats if not seat.sheet.defeated]
        contested = fight.most_sides > 1 or len(standing) < len(fight.seats)
        opposed = any(self.opponents(fight, seat) for seat in standing)
        return contested and not opposed and fight.state.threat is None

    def interruptions(self, fight: Duel) -> list[Ask]:
        threat = fight.state.threat
        return [stripping.ask_last_ditch(fight, threat)] if threat else []

    def turn_ended(self, scene: DuelScene, seat: Fighter) -> None:
        holds = [hold for hold in scene.state.holds if hold.holder == seat.id]
        end_holds(scene, [hold for hold in holds if not hold.renewed])
        for hold in holds:
            hold.renewed = False

    def leaving(self, scene: DuelScene, seat: Fighter) -> None:
        withdraw(scene, seat)
        stripping.drop_threat(scene, seat)
        super().leaving(scene, seat)

    def is_out(self, fight: Duel, seat: Fighter) -> bool:
        return seat.sheet.defeated

    def moves(self, fight: Duel, seat: Fighter) -> list[Choice]:
        return offers.likely_moves(fight, seat, self.opponents(fight, seat))

    def read_move(self, fight: Duel, seat: Fighter, text: str) -> Move[Duellist, DuelState]:
        return offers.read_move(fight, self.opponents(fight, seat), text)

    def standing(self, fight: Duel, seat: Fighter) -> Standing:
        sheet = seat.sheet
        if sheet.defeated:
            return Standing(sheet.pools(), notes=["defeated" if sheet.lost else "no outfit"])
        values = [str(defense(fight, seat))]
        if weak := weakness(fight, sheet):
            values.append(f"weak to {weak.label}")
        notes = [", ".join(garment.brief() for garment in sheet.at_stake)]
        if zones := exposed(sheet.worn):
            notes.append(f"exposed: {listing(zones)}")
        if holders := holders_of(fight, seat):
            notes.append(f"held by {holders}")
        return Standing(sheet.pools(), values, notes)

    def footnotes(self, fight: Duel) -> list[str]:
        return [options.variants_in_force(fight.options)]


def _require_dressed(seat: Fighter) -> None:
    if seat.sheet.defeated:
        mend = (
            "`/enferia rest` restores what the last duel took"
            if seat.sheet.lost
            else "Dress them with `/enferia wear`"
        )
        raise Refusal(f"{seat} wears nothing of cost 1 or more, so would start defeated. {mend}.")


def _introduce(scene: DuelScene, seat: Fighter) -> None:
    """Everyone sees what they are up against, an unusual advantage included."""
    sheet, allowed = seat.sheet, options.stat_points(scene.fight.options)
    figures = f"{sheet.stat_line()} · {defense(scene.fight, seat)} · {sheet.energy_pool}"
    if not sheet.rested:
        figures += " · not rested"
    if sheet.points > allowed and not seat.npc:
        figures += f" · ⚠️ {sheet.points} stat points, where this duel expects {allowed}"
    wearing = f"wears {', '.join(garment.brief() for garment in sheet.at_stake)}"
    scene.tell(
        "introduced", f"{seat} {wearing}\n{figures}", veiled=f"{seat} {wearing}", about=[seat]
    )


def _rank(scene: DuelScene, totals: dict[int, int]) -> list[int]:
    """Highest first. Those who tie roll again among themselves, in joining order."""
    order: list[int] = []
    for _, group in groupby(sorted(totals, key=lambda seat: -totals[seat]), totals.get):
        tied = list(group)
        if len(tied) > 1:
            faces = {seat: scene.dice.roll(DIE) for seat in tied}
            rolls = ", ".join(f"{scene.fight.seat(seat)} {face}" for seat, face in faces.items())
            scene.tell("initiative", f"🎲 A tie, rolled again: {rolls}.")
            tied = _rank(scene, faces)
        order += tied
    return order
