"""What can be on a character, and for how long."""

from typing import Annotated

from pydantic import Field

from bot.engine import Duration, Moment, Timed
from bot.systems.efe.sheet.tables import MAX_AMOUNT, MAX_ROUNDS, Word
from bot.text import MAX_NAME, escape, fold, plural

MAX_STATUSES = 30

Source = Annotated[str, Field(max_length=MAX_NAME)]
Amount = Annotated[int, Field(ge=1, le=MAX_AMOUNT)]


class StatusName(Word):
    RESISTANT = "Resistant", "half effect from a source"
    VULNERABLE = "Vulnerable", "double effect from a source"
    FROZEN = "Frozen", "half MS, no Responses"
    KNOCKED_DOWN = "Knocked Down", "half MS until an Intention is spent to stand"
    FLYING = "Flying", "off the ground, Vulnerable to air"
    ENSNARED = "Ensnared", "no movement, unless an Intention breaks free"
    CHARMED = "Charmed", "no Responses to the charmer, until hurt"
    FRIGHTENED = "Frightened", "must move away"
    BLINDED = "Blinded", "Confliction on Intentions, Continuations and Responses"
    BURNING = "Burning", "fire damage at the start of the next turn"
    DAZED = "Dazed", "no Continuations or Specials"
    SILENCED = "Silenced", "no spells or Specials"
    POISONED = "Poisoned", "loses HP each turn, past Shields"
    IMMUNE = "Immune", "no effect from a source"
    MOMENTUM = "Momentum", "+5 on d20 totals for each stack"
    CONFLICTION = "Confliction", "−5 on d20 totals for each stack"
    ACTIVE = "Active"
    """A Special or a Consumable that is still at work. `source` is its name."""

    def __init__(self, word: str, meaning: str = "") -> None:
        self.meaning = meaning


class Until(Word):
    REMOVED = "removed"
    ROUND_END = "the round ends"
    NEXT_ROUND_END = "the next round ends"
    NEXT_TURN = "their next turn"
    ENCOUNTER_END = "the encounter ends"


_S = StatusName
INFLICTABLE = [name for name in StatusName if name is not _S.ACTIVE]
STACKING = (_S.MOMENTUM, _S.CONFLICTION)
BY_SOURCE = (_S.RESISTANT, _S.VULNERABLE, _S.IMMUNE)
BY_CHARACTER = (_S.CHARMED, _S.FRIGHTENED)
WITH_SOURCE = (*BY_SOURCE, *BY_CHARACTER, _S.ACTIVE)
SLOWING = (_S.FROZEN, _S.KNOCKED_DOWN)
HELPFUL = (_S.RESISTANT, _S.IMMUNE, _S.FLYING, _S.MOMENTUM, _S.ACTIVE)
TICK_SOURCE = {_S.BURNING: "fire", _S.POISONED: "poison"}
COUNTED = (*STACKING, *TICK_SOURCE)
NULLIFIES = {_S.FROZEN: _S.BURNING, _S.BURNING: _S.FROZEN}
_FOR_ONE_TURN = (_S.BLINDED, _S.ENSNARED)
_UNTIL = {_S.DAZED: Until.ROUND_END, _S.SILENCED: Until.ROUND_END, _S.BURNING: Until.NEXT_TURN}
_ENDS_AT = {Until.ROUND_END: Moment.ROUND_END, Until.NEXT_TURN: Moment.TURN_START}


class Status(Timed):
    name: StatusName
    source: Source = ""
    """Words such as `fire, air`, or whoever charmed or frightened. Empty means any."""
    amount: Amount = 1
    """Stacks, or the damage of a tick."""
    rounds: int | None = Field(default=None, ge=0, le=2 * MAX_ROUNDS)
    """How many of the bearer's turns have yet to begin. It ends with the last of them."""
    until: Until = Until.REMOVED

    def duration(self) -> Duration | None:
        if self.rounds is not None:
            return Duration(Moment.TURN_END, self.rounds, counted_at=Moment.TURN_START)
        if self.until is Until.NEXT_ROUND_END:
            return Duration(Moment.ROUND_END, 2)
        return Duration(_ENDS_AT[self.until]) if self.until in _ENDS_AT else None

    def set_left(self, left: int) -> None:
        if self.until is Until.NEXT_ROUND_END:
            self.until = Until.ROUND_END
        else:
            self.rounds = left

    def double(self) -> None:
        """Its rounds or, if it counts none, its amount."""
        if self.rounds:
            self.rounds *= 2
        elif self.until is Until.ROUND_END:
            self.until = Until.NEXT_ROUND_END
        elif self.name in COUNTED:
            self.amount = min(2 * self.amount, MAX_AMOUNT)

    @property
    def harmful(self) -> bool:
        return self.name not in HELPFUL

    @property
    def unseen(self) -> bool:
        """A number rather than something an onlooker sees, so a hidden seat keeps it secret."""
        return self.name in (*STACKING, _S.ACTIVE)

    @property
    def timed(self) -> bool:
        return self.rounds is not None or self.until is not Until.REMOVED

    @property
    def ends_with_encounter(self) -> bool:
        return self.timed or self.name is _S.KNOCKED_DOWN

    def covers(self, source: str) -> bool:
        named = [self.source] if self.name in BY_CHARACTER else self.source.split(",")
        return not self.source or fold(source) in map(fold, named)

    @property
    def title(self) -> str:
        source = escape(self.source)
        if self.name is _S.ACTIVE:
            return source
        if self.name in BY_SOURCE:
            return f"{self.name} to {source or 'everything'}"
        if self.name in COUNTED:
            return f"{self.name} {self.amount}"
        return f"{self.name} by {source}" if source else self.name

    def shown(self, on_turn: bool = False) -> str:
        """`rounds` leaves out a turn that has begun, so during one it is named too."""
        if self.rounds is None:
            return f"{self.title} (until {self.until})" if self.timed else self.title
        if not self.rounds:
            return f"{self.title} (this turn)"
        return f"{self.title} ({'this turn + ' if on_turn else ''}{plural(self.rounds, 'round')})"


def new_status(
    name: StatusName, source: str = "", amount: int = 1, rounds: int | None = None
) -> Status:
    """With no `rounds`, it lasts as long as that status does by the rules."""
    if rounds is None and name in _FOR_ONE_TURN:
        rounds = 1
    return Status(
        name=name,
        source=source if name in WITH_SOURCE else "",
        amount=amount if name in COUNTED else 1,
        rounds=rounds,
        until=_UNTIL.get(name, Until.REMOVED) if rounds is None else Until.REMOVED,
    )
