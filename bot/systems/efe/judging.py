"""Setting things by hand: the Judge on any seat, a player on their own character."""

from abc import abstractmethod

from bot.engine import Model, Outside
from bot.engine.events import PUBLIC, Event
from bot.errors import Refusal
from bot.systems.efe.challenges import named_in
from bot.systems.efe.effects import end_statuses, heal, hit, inflict
from bot.systems.efe.options import JUDGE_MODIFIER, NO_REROLL, TIE_COST, setting
from bot.systems.efe.state import EfeMove, EfeRuling, EfeScene, EfeSeat
from bot.systems.efe.statuses import (
    BY_CHARACTER,
    MAX_STATUSES,
    STACKING,
    Status,
    StatusName,
    new_status,
    read_source,
    read_status,
)
from bot.systems.efe.tables import MAX_AMOUNT, MAX_ROUNDS
from bot.text import candidates, fold, listing, whole_number

_RULING = "⚖️ The Judge rules:"


class ByHand(Model):
    target: str | None = None

    def guests(self) -> list[str]:
        return named_in(self.target)

    @abstractmethod
    def apply(self, scene: EfeScene, seat: EfeSeat) -> None: ...

    def by_player(self, scene: EfeScene, actor: EfeSeat) -> None:
        seats = scene.guests or [actor]
        if not scene.by_gm and any(seat.id != actor.id for seat in seats):
            raise Refusal(
                "Only the Judge does that to another character. Leave out `target` for your own, "
                "or roll for it with `/efe intend`."
            )
        self._apply_all(scene, seats, _RULING if scene.by_gm else f"✏️ {actor} sets it by hand:")

    def by_judge(self, scene: EfeScene) -> None:
        if not scene.guests:
            raise Refusal("Name a `target`: one character, several with commas, or `all`.")
        self._apply_all(scene, scene.guests, _RULING)

    def _apply_all(self, scene: EfeScene, seats: list[EfeSeat], heading: str) -> None:
        start = len(scene.events)
        for seat in seats:
            self.apply(scene, seat)
        if any(event.read_by(PUBLIC) for event in scene.events[start:]):
            scene.events.insert(start, Event(kind="by hand", text=heading))


class Damage(ByHand):
    amount: int
    source: str | None = None

    def apply(self, scene: EfeScene, seat: EfeSeat) -> None:
        whole_number(str(self.amount), "`amount`", -MAX_AMOUNT, MAX_AMOUNT)
        apply = hit if self.amount >= 0 else heal
        apply(scene, seat, abs(self.amount), read_source(self.source))


class StatusChange(ByHand):
    name: str
    rounds: int | None = None
    source: str | None = None
    amount: int | None = None
    remove: bool = False

    def apply(self, scene: EfeScene, seat: EfeSeat) -> None:
        removing = self.remove or self.rounds == 0
        active = [status.source for status in seat.sheet.statuses(StatusName.ACTIVE)]
        if removing and fold(self.name) in map(fold, active):
            return self._remove(scene, seat, StatusName.ACTIVE, self.name, None)
        name, source, amount = read_status(self.name)
        source = read_source(self.source) or source
        if self.amount is not None:
            amount = whole_number(str(self.amount), "`amount`", 1, MAX_AMOUNT)
        if name in BY_CHARACTER:
            source = self._character(scene, seat, source, guess=not removing)
        if removing:
            return self._remove(scene, seat, name, source, amount)
        if self.rounds is not None:
            whole_number(str(self.rounds), "`rounds`", 0, MAX_ROUNDS)
        if len(seat.sheet.condition.statuses) >= MAX_STATUSES:
            raise Refusal(f"{seat} has {MAX_STATUSES} statuses, the limit. Remove one first.")
        inflict(scene, seat, new_status(name, source, amount or 1, self.rounds))

    def _character(self, scene: EfeScene, seat: EfeSeat, typed: str, guess: bool) -> str:
        if typed:
            found = candidates(typed, scene.fight.seats, lambda other: other.name)
        else:
            fighting = guess and not scene.fight.aside
            found = scene.system.opponents(scene.fight, seat) if fighting else []
        return found[0].name if len(found) == 1 else typed

    def _remove(
        self, scene: EfeScene, seat: EfeSeat, name: StatusName, source: str, amount: int | None
    ) -> None:
        def meant(status: Status) -> bool:
            same = not source or fold(status.source) == fold(source) or status.covers(source)
            return status.name is name and same

        condition = seat.sheet.condition
        found = [status for status in condition.statuses if meant(status)]
        if not found and len(scene.guests) <= 1:
            held = listing(status.title for status in condition.statuses) or "none"
            raise Refusal(f"{seat} has no such status to remove. Their statuses: {held}.")
        if name in STACKING and amount is not None and amount < sum(s.amount for s in found):
            for status in reversed(found):
                taken = min(amount, status.amount)
                status.amount, amount = status.amount - taken, amount - taken
            condition.statuses = [status for status in condition.statuses if status.amount]
            scene.tell(
                "status", f"{seat} is down to {name} {seat.sheet.stacks(name)}.", about=[seat]
            )
        else:
            end_statuses(scene, seat, meant)


class OwnHand(ByHand, EfeMove):
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        self.by_player(scene, actor)


class JudgesHand(ByHand, EfeRuling):
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene) -> None:
        self.by_judge(scene)


class TakeDamage(Damage, OwnHand):
    kind = "take damage"


class DealDamage(Damage, JudgesHand):
    kind = "deal damage"


class TakeStatus(StatusChange, OwnHand):
    kind = "take status"


class GiveStatus(StatusChange, JudgesHand):
    kind = "give status"


class SetTerms(EfeRuling):
    kind = "set terms"

    modifier: int | None = None
    tie: str | None = None

    def perform(self, scene: EfeScene) -> None:
        fight = scene.fight
        for option, value in ((JUDGE_MODIFIER, self.modifier), (TIE_COST, self.tie)):
            if value is not None:
                fight.options[option.name] = option.read(str(value))
        cost = setting(fight, TIE_COST)
        tie = "a tie stands" if cost == NO_REROLL else f"rerolling a tie costs 1 {cost}"
        modifier = int(setting(fight, JUDGE_MODIFIER))
        scene.tell("terms", f"⚖️ The Judge rolls at {modifier:+}, and {tie}.")
