"""Setting things by hand: the Judge on any seat, a player on their own character."""

from abc import abstractmethod
from typing import Annotated

from bot.engine import GuestsParam, Outside, Param, SeatRef, filled, secret
from bot.engine.events import Audience
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeRuling, FreeMove, NamesGuests
from bot.systems.efe.options import JUDGE_MODIFIER, NO_REROLL, TIE_COST, TieOption, setting
from bot.systems.efe.rules.effects import end_statuses, heal, hit, inflict
from bot.systems.efe.sheet import statuses
from bot.systems.efe.sheet.params import STATUSES, SourceOption, read_source, read_status
from bot.systems.efe.sheet.statuses import MAX_STATUSES, Status, StatusName
from bot.systems.efe.sheet.tables import MAX_AMOUNT, MAX_ROUNDS
from bot.systems.efe.state import EfeScene, EfeSeat
from bot.text import candidates, fold, listing

_AMOUNT = Param("Stacks, or damage each turn", range=(1, MAX_AMOUNT))
_MODIFIER = Param("Added to your d20", label="Your modifier", range=JUDGE_MODIFIER.limits)


class ByHand(NamesGuests):
    """As a ruling it has no actor."""

    target: Annotated[SeatRef | None, GuestsParam("Judge: names, or all")] = None
    source: SourceOption = None

    def check_on(self, scene: EfeScene, seat: EfeSeat) -> None: ...

    @abstractmethod
    def apply(self, scene: EfeScene, seat: EfeSeat) -> None: ...

    def check(self, scene: EfeScene, actor: EfeSeat | None = None) -> None:
        if not (actor or scene.guests):
            raise Refusal("Name a `target`: one character, several with commas, or `all`.")
        if actor and not scene.by_gm and any(seat.id != actor.id for seat in scene.guests):
            raise Refusal(
                "Only the Judge does that to another character. Leave out `target` for your own, "
                "or roll for it with `/efe intend`."
            )
        read_source(self.source)
        for seat in scene.guests or filter(None, [actor]):
            self.check_on(scene, seat)

    def perform(self, scene: EfeScene, actor: EfeSeat | None = None) -> None:
        line = "✏️ {seat} sets it by hand:" if actor and not scene.by_gm else "⚖️ The Judge rules:"
        scene.report("by hand", line, seat=actor)
        start = len(scene.events)
        for seat in scene.guests or filter(None, [actor]):
            self.apply(scene, seat)
        if not any(event.audience is Audience.EVERYONE for event in scene.events[start:]):
            del scene.events[start - 1]  # The heading alone would tell of a secret change.


class Damage(ByHand):
    amount: Annotated[int, Param("Below 0 heals", range=(-MAX_AMOUNT, MAX_AMOUNT))]

    def apply(self, scene: EfeScene, seat: EfeSeat) -> None:
        apply = hit if self.amount >= 0 else heal
        apply(scene, seat, abs(self.amount), read_source(self.source))


class StatusChange(ByHand):
    name: Annotated[str, Param("Which", label="Status", suggest=STATUSES)]
    rounds: Annotated[int | None, Param("How long it lasts", range=(0, MAX_ROUNDS))] = None
    amount: Annotated[int | None, _AMOUNT] = None
    remove: Annotated[bool, Param("Remove it")] = False

    @property
    def removing(self) -> bool:
        return self.remove or self.rounds == 0

    def check_on(self, scene: EfeScene, seat: EfeSeat) -> None:
        name, source, _ = self._read(scene, seat)
        held = seat.sheet.condition.statuses
        if not self.removing and len(held) >= MAX_STATUSES:
            raise Refusal(f"{seat} has {MAX_STATUSES} statuses, the limit. Remove one first.")
        if self.removing and len(scene.guests) <= 1 and not _matching(held, name, source):
            titles = listing(status.title for status in held) or "none"
            raise Refusal(f"{seat} has no such status to remove. Their statuses: {titles}.")

    def apply(self, scene: EfeScene, seat: EfeSeat) -> None:
        name, source, amount = self._read(scene, seat)
        if not self.removing:
            return inflict(scene, seat, statuses.new_status(name, source, amount or 1, self.rounds))
        condition = seat.sheet.condition
        found = _matching(condition.statuses, name, source)
        if name not in statuses.STACKING or not amount or amount >= sum(s.amount for s in found):
            return end_statuses(scene, seat, lambda status: status in found)
        for status in reversed(found):
            taken = min(amount, status.amount)
            status.amount, amount = status.amount - taken, amount - taken
        condition.statuses = [status for status in condition.statuses if status.amount]
        facts = {"status": secret(name, seat), "stacks": secret(seat.sheet.stacks(name), seat)}
        scene.report("status", "{seat} is down to {status} {stacks}.", seat=seat, **facts)

    def _read(self, scene: EfeScene, seat: EfeSeat) -> tuple[StatusName, str, int | None]:
        active = [status.source for status in seat.sheet.statuses(StatusName.ACTIVE)]
        if self.removing and fold(self.name) in map(fold, active):
            return StatusName.ACTIVE, self.name, None
        name, source, amount = read_status(self.name)
        source = read_source(self.source) or source
        if name in statuses.BY_CHARACTER:
            found = candidates(source, scene.fight.seats, lambda other: other.name)
            if not (source or self.removing or scene.fight.aside):
                found = scene.system.opponents(scene.fight, seat)
            source = found[0].name if len(found) == 1 else source
        return name, source, self.amount or amount


def _matching(held: list[Status], name: StatusName, source: str) -> list[Status]:
    named = [status for status in held if status.name is name]
    return [s for s in named if not source or fold(s.source) == fold(source) or s.covers(source)]


class DealDamage(Damage, EfeRuling):
    kind = "deal damage"


class TakeDamage(Damage, FreeMove):
    kind = "take damage"

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        if self.amount < 0:
            return f"healing {-self.amount} HP"
        charmed = self.amount and actor.sheet.has(StatusName.CHARMED)
        return f"taking {self.amount} damage, which would end Charmed" if charmed else ""

    def as_ruling(self) -> DealDamage:
        return filled(DealDamage, dict(self))


class GiveStatus(StatusChange, EfeRuling):
    kind = "give status"


class TakeStatus(StatusChange, FreeMove):
    kind = "take status"

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        """Even a harmful one can help, by ending another or taking its place."""
        name, source, amount = self._read(scene, actor)
        status = statuses.new_status(name, source, amount or 1, self.rounds or None)
        if self.removing:
            return f"ending {status.title if source or amount else name}"
        return f"gaining {status.shown()}"

    def as_ruling(self) -> GiveStatus:
        return filled(GiveStatus, dict(self))


class SetTerms(EfeRuling):
    kind = "set terms"
    narrated = False
    outside = Outside.REFUSE

    modifier: Annotated[int | None, _MODIFIER] = None
    tie: TieOption = None

    def perform(self, scene: EfeScene) -> None:
        fight = scene.fight
        given = {JUDGE_MODIFIER.name: self.modifier, TIE_COST.name: self.tie}
        fight.options |= {name: value for name, value in given.items() if value is not None}
        cost, modifier = setting(fight, TIE_COST), int(setting(fight, JUDGE_MODIFIER))
        line = "⚖️ The Judge rolls at " + ("{modifier}" if modifier < 0 else "+{modifier}")
        tie = "a tie stands." if cost == NO_REROLL else "rerolling a tie costs 1 {cost}."
        scene.report("terms", line + ", and " + tie, modifier=modifier, cost=cost)
