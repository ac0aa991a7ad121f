"""Possessions: notes on the sheet, which the referee confirms."""

from bot.engine import Ask, Outside
from bot.errors import Refusal
from bot.systems.tactile.sheet import MAX_POSSESSIONS, POSSESSION_LENGTH
from bot.systems.tactile.state import (
    ITEM,
    Character,
    Claim,
    TactileFight,
    TactileMove,
    TactileRuling,
    TactileScene,
)
from bot.text import clean_name, escape, find, listing

MAX_AT_ONCE = 10


class Item(TactileMove):
    kind = "item"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    names: str
    remove: bool = False

    def perform(self, scene: TactileScene, actor: Character) -> None:
        wanted = read_possessions(self.names)
        if self.remove:
            lose(scene, actor, held(actor, wanted))
            return
        claims = scene.state.claims
        pending = sum(len(claim.possessions) for claim in claims if claim.seat == actor.id)
        require_room(actor, pending + len(wanted))
        if scene.by_gm or actor.npc:
            gain(scene, actor, wanted)
        else:
            claims.append(Claim(id=scene.state.new_id(), seat=actor.id, possessions=wanted))
            scene.tell("claim", f"🎒 {actor} asks to have {spelt(wanted)}.")


class JudgeClaim(TactileRuling):
    kind = "judge claim"
    answers = (ITEM,)
    anytime = False

    approve: bool

    def perform(self, scene: TactileScene) -> None:
        claim = scene.state.claims.pop(0)
        seat = scene.fight.seat(claim.seat)
        if self.approve:
            gain(scene, seat, claim.possessions)
        else:
            scene.tell("refused", f"🚫 The referee refuses {seat} {spelt(claim.possessions)}.")


def read_possessions(text: str) -> list[str]:
    parts = [part for part in text.split(",") if part.strip()]
    if not 1 <= len(parts) <= MAX_AT_ONCE:
        raise Refusal(f"Name from 1 to {MAX_AT_ONCE} possessions, with commas between.")
    return [clean_name(part, "possession's name", POSSESSION_LENGTH) for part in parts]


def spelt(possessions: list[str]) -> str:
    return listing(map(escape, possessions))


def held(seat: Character, typed: list[str]) -> list[str]:
    """The possessions that these words name. Two of a kind are named twice."""
    left, found = list(seat.sheet.condition.possessions), []
    for name in typed:
        found.append(find(name, dict.fromkeys(left), f"possession of {seat}"))
        left.remove(found[-1])
    return found


def require_room(seat: Character, more: int) -> None:
    if len(seat.sheet.condition.possessions) + more > MAX_POSSESSIONS:
        raise Refusal(
            f"A sheet lists at most {MAX_POSSESSIONS} possessions. "
            f"{seat} can drop some with `/tactile item remove:True`."
        )


def gain(scene: TactileScene, seat: Character, possessions: list[str]) -> None:
    """Never refuses: the sheet may have filled up while dice or the referee were awaited."""
    owned = seat.sheet.condition.possessions
    room = MAX_POSSESSIONS - len(owned)
    owned += possessions[:room]
    if possessions[:room]:
        scene.tell("item", f"🎒 {seat} gains {spelt(possessions[:room])}.", about=[seat])
    if possessions[room:]:
        scene.tell("item", f"🎒 {seat}'s sheet has no room for {spelt(possessions[room:])}.")


def lose(scene: TactileScene, seat: Character, possessions: list[str]) -> None:
    for name in possessions:
        seat.sheet.condition.possessions.remove(name)
    if possessions:
        scene.tell("item", f"🎒 {seat} parts with {spelt(possessions)}.", about=[seat])


def asks(fight: TactileFight) -> list[Ask]:
    return [
        Ask(
            kind=ITEM,
            seat=None,
            text=f"may {fight.seat(claim.seat)} have {spelt(claim.possessions)}?",
            choices=[
                JudgeClaim(approve=True).offer("Approve"),
                JudgeClaim(approve=False).offer("Refuse"),
            ],
            key=str(claim.id),
        )
        for claim in fight.state.claims[:1]
    ]
