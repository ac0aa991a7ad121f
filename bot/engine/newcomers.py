"""In a game that players enter only for themselves, they also decide who may join late."""

from typing import Any

from bot.engine.actions import Move
from bot.engine.fight import AnyFight, AnySeat, Newcomer
from bot.engine.prompts import NEWCOMER, Ask
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import bold, escape, one_line

MAX_NEWCOMERS = 5


class VoteOnNewcomer(Move[Any, Any]):
    kind = "vote on newcomer"
    answers = (NEWCOMER,)

    newcomer: int
    agree: bool

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        newcomers = scene.fight.newcomers
        newcomer = next(each for each in newcomers if each.seat == self.newcomer)
        if self.agree:
            newcomer.voters.remove(actor.id)
            report(scene, newcomer, "🤝 {seat} agrees that {name} may join.", seat=actor)
        else:
            newcomers.remove(newcomer)
            scene.to_ping.append(newcomer.seat)
            report(scene, newcomer, "🚪 {name} does not join: not everyone agrees.")


def ask_to_join(
    scene: AnyScene, name: str, voters: list[int], side: str | None, initiative: int | None
) -> int:
    """Returns the id of the seat that they get once `voters` is empty."""
    fight = scene.fight
    if len(fight.newcomers) >= MAX_NEWCOMERS:
        raise Refusal(f"{MAX_NEWCOMERS} others are already asking to join. Try again later.")
    seat_id, fight.next_seat = fight.next_seat, fight.next_seat + 1
    newcomer = Newcomer(seat=seat_id, name=name, side=side, initiative=initiative, voters=voters)
    fight.newcomers.append(newcomer)
    line = "🙋 {name} asks to join" + (" ({side})" if side else "")
    line += ", which needs every player's agreement."
    report(scene, newcomer, line, side=side and escape(one_line(side)))
    return seat_id


def report(scene: AnyScene, newcomer: Newcomer, wording: str, **facts: object) -> None:
    event = scene.report(NEWCOMER, wording, name=bold(newcomer.name), **facts)
    event.seats[NEWCOMER] = [newcomer.seat]


def asks(fight: AnyFight) -> list[Ask]:
    """About one newcomer at a time, so that Agree can only mean one of them."""
    found = []
    for newcomer in fight.newcomers[:1]:
        agree, refuse = (
            VoteOnNewcomer(newcomer=newcomer.seat, agree=label == "Agree").offer(label)
            for label in ("Agree", "Refuse")
        )
        text, key = f"say whether {bold(newcomer.name)} may join", str(newcomer.seat)
        found += [
            Ask(kind=NEWCOMER, seat=v, text=text, choices=[agree, refuse], default=refuse, key=key)
            for v in newcomer.voters
        ]
    return found
