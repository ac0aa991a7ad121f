"""Base classes and checks that several moves and rulings share."""

from typing import Annotated

from bot.engine import Choice, GuestsParam, Move, Ruling, SeatParam, SeatRef
from bot.errors import Refusal
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.state import TactileScene, TactileSeat, TactileState


class TactileMove(Move[TactileSheet, TactileState]): ...


class TactileRuling(Ruling[TactileSheet, TactileState]): ...


class ForCharacters(TactileRuling):
    characters: Annotated[
        SeatRef, GuestsParam("Names, separated by commas, or all", suggest_all=True)
    ]

    def seats(self, scene: TactileScene) -> list[TactileSeat]:
        if not (scene.guests or self.guests()):
            raise Refusal("Name one or more characters, with commas between, or `all`.")
        return distinct(scene.guests)


class ForCharacter(TactileRuling):
    character: Annotated[SeatRef, SeatParam("Which character", guest=True)]


class Verdict(TactileRuling):
    anytime = False

    approve: bool

    @classmethod
    def choices(cls) -> list[Choice]:
        return [cls(approve=True).offer("Approve"), cls(approve=False).offer("Refuse")]


def only_guest(scene: TactileScene) -> TactileSeat:
    seat, *others = distinct(scene.guests)
    if others:
        raise Refusal("That is for one character at a time. Name one.")
    return seat


def distinct(seats: list[TactileSeat]) -> list[TactileSeat]:
    if not seats:
        raise Refusal(
            "No living player character is here. Players make one with `/tactile create`, "
            "and enter a scene with `/encounter join`."
        )
    return list({seat.id: seat for seat in seats}.values())


def require_alive(seat: TactileSeat) -> None:
    if seat.sheet.dead:
        raise Refusal(f"{seat} is dead. Only the referee can change that, with `/tactile chits`.")


def require_player(seat: TactileSeat) -> None:
    if seat.npc:
        raise Refusal(
            f"{seat} is an NPC, and NPCs never roll, draw or trade. The referee plays them with "
            "`/tactile threaten`, and changes their chits with `/tactile chits`."
        )
    require_alive(seat)
