"""Possessions: notes on the sheet, which the referee confirms."""

from typing import Annotated

from bot.engine import Ask, Outside, Param, Suggestion, secret
from bot.errors import Refusal
from bot.systems.tactile.actions import TactileMove, Verdict
from bot.systems.tactile.sheet import MAX_POSSESSIONS, POSSESSION_LENGTH
from bot.systems.tactile.state import Claim, TactileFight, TactileScene, TactileSeat
from bot.text import clean_name, escape, find, listing

ITEM = "item"
MAX_AT_ONCE = 10


def _suggest_owned(scene: TactileScene, actor: TactileSeat) -> list[Suggestion]:
    return [Suggestion(name) for name in actor.sheet.condition.possessions]


class Item(TactileMove):
    kind = "item"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    names: Annotated[
        str, Param("One or more, with commas", option="name", suggest=_suggest_owned, commas=True)
    ]
    remove: Annotated[bool, Param("Drop them", label="drop")] = False

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        if self.remove:
            find_owned(actor, self.names)
        else:
            pending = sum(len(c.possessions) for c in scene.state.claims if c.seat == actor.id)
            require_room(actor, pending + len(read_names(self.names)))

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        state, wanted = scene.state, read_names(self.names)
        if self.remove:
            lose(scene, actor, find_owned(actor, self.names))
        elif scene.by_gm or actor.npc:
            gain(scene, actor, wanted)
        else:
            state.claims.append(Claim(id=state.new_id(), seat=actor.id, possessions=wanted))
            line = "🎒 {seat} asks to have {items}."
            scene.report("claim", line, seat=actor, items=listed(wanted))


class JudgeClaim(Verdict):
    kind = "judge claim"
    answers = (ITEM,)

    def perform(self, scene: TactileScene) -> None:
        claim = scene.state.claims.pop(0)
        seat = scene.fight.seat(claim.seat)
        if self.approve:
            gain(scene, seat, claim.possessions)
        else:
            line = "🚫 The referee refuses {seat} {items}."
            scene.report("refused", line, seat=seat, items=listed(claim.possessions))


def read_names(text: str) -> list[str]:
    parts = [part for part in text.split(",") if part.strip()]
    if not 1 <= len(parts) <= MAX_AT_ONCE:
        raise Refusal(f"Name from 1 to {MAX_AT_ONCE} possessions, with commas between.")
    return [clean_name(part, "possession's name", POSSESSION_LENGTH) for part in parts]


def listed(possessions: list[str]) -> str:
    return listing(map(escape, possessions))


def find_owned(seat: TactileSeat, text: str) -> list[str]:
    """The possessions that these words name. Two of a kind are named twice."""
    left, found = list(seat.sheet.condition.possessions), []
    for name in read_names(text):
        found.append(find(name, dict.fromkeys(left), f"possession of {seat}"))
        left.remove(found[-1])
    return found


def require_room(seat: TactileSeat, more: int) -> None:
    if len(seat.sheet.condition.possessions) + more > MAX_POSSESSIONS:
        raise Refusal(
            f"A sheet lists at most {MAX_POSSESSIONS} possessions. "
            f"{seat} can drop some with `/tactile item remove:True`."
        )


def gain(scene: TactileScene, seat: TactileSeat, possessions: list[str]) -> None:
    """Never refuses: the sheet may have filled up while dice or the referee were awaited."""
    owned = seat.sheet.condition.possessions
    room = MAX_POSSESSIONS - len(owned)
    owned += possessions[:room]
    if gained := listed(possessions[:room]):
        scene.report("item", "🎒 {seat} gains {gained}.", seat=seat, gained=secret(gained, seat))
    if excess := listed(possessions[room:]):
        line = "🎒 {seat}'s sheet has no room for {excess}."
        scene.report("item", line, seat=seat, excess=secret(excess, seat))


def lose(scene: TactileScene, seat: TactileSeat, possessions: list[str]) -> None:
    for name in possessions:
        seat.sheet.condition.possessions.remove(name)
    if lost := listed(possessions):
        scene.report("item", "🎒 {seat} parts with {lost}.", seat=seat, lost=secret(lost, seat))


def asks(fight: TactileFight) -> list[Ask]:
    if not fight.state.claims:
        return []
    claim = fight.state.claims[0]
    text = f"may {fight.seat(claim.seat)} have {listed(claim.possessions)}?"
    return [Ask(kind=ITEM, seat=None, text=text, choices=JudgeClaim.choices(), key=str(claim.id))]
