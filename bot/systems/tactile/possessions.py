"""Possessions: a character's goods, which the referee confirms."""

from collections.abc import Sequence
from typing import Annotated

from bot.engine import Ask, Outside, Param, Suggestion, goods, secret
from bot.errors import Refusal
from bot.systems.tactile.actions import TactileMove, Verdict
from bot.systems.tactile.sheet import POSSESSION_LENGTH
from bot.systems.tactile.state import Claim, TactileFight, TactileScene, TactileSeat
from bot.text import clean_name, escape, find, listing

ITEM = "item"
MAX_AT_ONCE = 10


def _suggest_owned(scene: TactileScene, actor: TactileSeat) -> list[Suggestion]:
    return [Suggestion(name) for name in actor.held]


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
            pending = [n for c in scene.state.claims if c.seat == actor.id for n in c.possessions]
            require_room(actor, pending + read_names(self.names))
            if len(pending) >= goods.MAX_KINDS:
                raise Refusal(f"{actor} has asked for {len(pending)} things. Wait for the referee.")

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
    left, found = seat.held, []
    for name in read_names(text):
        found.append(find(name, left, f"possession of {seat}"))
        left = goods.added(left, found[-1], -1)
    return found


def owns(seat: TactileSeat, possessions: list[str]) -> bool:
    wanted = goods.counted(possessions)
    return all(goods.count_of(seat.held, name) >= count for name, count in wanted.items())


def require_room(seat: TactileSeat, gained: list[str], given: Sequence[str] = ()) -> None:
    change = goods.difference(goods.counted(gained), goods.counted(given))
    held = seat.held
    for name, amount in change.items():
        held = goods.added(held, name, amount)
    if len(held) > goods.MAX_KINDS:
        raise Refusal(
            f"A sheet lists at most {goods.MAX_KINDS} kinds of possession. "
            f"{seat} can drop some with `/tactile item remove:True`."
        )


def gain(scene: TactileScene, seat: TactileSeat, possessions: list[str]) -> None:
    """Never refuses: the sheet may have filled up while dice or the referee were awaited."""
    taken, left = [], []
    for name in possessions:
        if goods.has_room(seat.held, name, 1):
            scene.trade(seat, name, 1)
            taken.append(name)
        else:
            left.append(name)
    if gained := listed(taken):
        scene.report("item", "🎒 {seat} gains {gained}.", seat=seat, gained=secret(gained, seat))
    if excess := listed(left):
        line = "🎒 {seat}'s sheet has no room for {excess}."
        scene.report("item", line, seat=seat, excess=secret(excess, seat))


def lose(scene: TactileScene, seat: TactileSeat, possessions: list[str]) -> None:
    for name in possessions:
        scene.trade(seat, name, -1)
    if lost := listed(possessions):
        scene.report("item", "🎒 {seat} parts with {lost}.", seat=seat, lost=secret(lost, seat))


def asks(fight: TactileFight) -> list[Ask]:
    if not fight.state.claims:
        return []
    claim = fight.state.claims[0]
    text = f"may {fight.seat(claim.seat)} have {listed(claim.possessions)}?"
    return [Ask(kind=ITEM, seat=None, text=text, choices=JudgeClaim.choices(), key=str(claim.id))]
