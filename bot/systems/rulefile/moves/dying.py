"""Who is asked about a death: the player for a roll that could kill, and else the GM."""

from bot.engine import Ask, Move, RoundSystem, Ruling
from bot.systems.rulefile.play import harm
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat, RuledState
from bot.text import escape

LAST_CHANCE, FATE = "last chance", "fate"


class RollLastChance(Move[RuledSheet, RuledState]):
    kind = "last chance"
    answers = (LAST_CHANCE,)

    def perform(self, scene: RuledScene, actor: RuledSeat) -> None:
        harm.roll_last_chance(scene, actor)
        assert isinstance(scene.system, RoundSystem)
        if actor.sheet.down:
            scene.system.end_turn(scene, actor)


class SettleFate(Ruling[RuledSheet, RuledState]):
    kind = "settle fate"
    answers = (FATE,)
    anytime = False

    seat: int
    spare: bool

    def perform(self, scene: RuledScene) -> None:
        seat = next(each for each in _players(scene.fight) if each.id == self.seat)
        scene.timed_out = False
        if self.spare:
            harm.stabilise(scene, seat)
        elif seat.sheet.condition.fate == "doomed":
            harm.kill(scene, seat)
        while harm.is_dying(seat):
            harm.roll_last_chance(scene, seat)


def _players(fight: RuledFight) -> list[RuledSeat]:
    return [seat for seat in (*fight.seats, *(d.seat for d in fight.departures)) if not seat.npc]


def ask_player(seat: RuledSeat, round_number: int) -> Ask:
    book = seat.sheet.book
    _, checked = book.last_chance
    roll = RollLastChance().offer(f"Roll {checked.title}", order="roll")
    text = f"roll {escape(checked.title)}" + (", which could kill" if harm.could_die(seat) else "")
    terms = {"choices": [roll], "default": roll, "key": str(round_number), "open_ended": True}
    return Ask(kind=LAST_CHANCE, seat=seat.id, text=text, **terms)


def ask_gm(fight: RuledFight, *, ended: bool) -> list[Ask]:
    """One at a time. The dying are the GM's once the fight is over, leavers included."""
    for seat in _players(fight):
        doomed = seat.sheet.condition.fate == "doomed"
        if (doomed and (ended or fight.has_seat(seat.id))) or (ended and harm.is_dying(seat)):
            first = f"{seat.name} dies" if doomed else f"Roll for {seat.name}"
            choices = [
                SettleFate(seat=seat.id, spare=False).offer(first),
                SettleFate(seat=seat.id, spare=True).offer(f"{seat.name} is stable"),
            ]
            text = f"settle whether {seat} lives"
            return [Ask(kind=FATE, seat=None, text=text, choices=choices, key=str(seat.id))]
    return []
