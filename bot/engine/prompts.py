"""Prompts: who is awaited, for what, and the answers on offer."""

import json
import zlib
from dataclasses import dataclass
from typing import Any

from bot.engine.model import Model

TURN = "turn"
NEXT = "next"
FINISH = "finish"
APPROVAL = "approval"
NEWCOMER = "newcomer"
ASKED = "asked"
MAX_LABEL = 80
"""Characters on a button."""


class StoredAction(Model):
    kind: str
    data: dict[str, Any] = {}


class Choice(Model):
    """One button. Make it with `Action.offer`."""

    label: str
    """Plain text, unique within its prompt."""
    action: StoredAction
    order: str = ""
    """The standing order that picks this choice, when that is not the label."""
    left: int | None = None
    """How much of the resource it spends would be left, for an order's reserve."""

    @property
    def id(self) -> str:
        """Stands for what the choice does, whatever it is called."""
        meaning = json.dumps([self.action.kind, self.action.data], sort_keys=True)
        return f"{zlib.crc32(meaning.encode()):x}"


class Ask(Model):
    """What a game says it is waiting for. The engine gives it an id and keeps it as a Prompt."""

    kind: str
    seat: int | None
    """None asks the GM."""
    text: str
    """What is owed, in public Markdown, to follow the name: `your turn`, `defend against …`."""
    choices: list[Choice] = []
    default: Choice | None = None
    """Taken on a timeout, a skip or an absence. None when no answer is fair to assume."""
    key: str = ""
    """Tells apart two asks of one kind to one seat. A new key is a new prompt, with a new ping."""
    optional: bool = False
    """An offer that holds nobody up: it has buttons, but no ping and no deadline."""
    secret: bool = False
    """The answer is not named when a standing order gives it."""
    order: str = ""
    """A shared kind of standing order that answers it, besides its own kind."""
    open_ended: bool = False
    """Commands can answer beyond the choices, so a lone choice is not taken unasked.

    Turns always count as open-ended.
    """

    @property
    def identity(self) -> tuple[str, int | None, str]:
        return self.kind, self.seat, self.key

    def as_offer(self) -> "Ask":
        return self.model_copy(update={"optional": True})

    @property
    def forced(self) -> bool:
        free = self.optional or self.open_ended or self.kind == TURN
        return len(self.choices) == 1 and not free


class Prompt(Ask):
    id: int


@dataclass(frozen=True)
class OrderKind:
    """A kind of prompt that `/orders set` can answer ahead."""

    when: str
    answers: tuple[str, ...]
    """Each is a choice's `order`, or else its label."""
    help: str
    reserve: str = ""
    """What `keep` counts, as in `stamina`. Empty when the answers cost nothing."""
    for_gm: bool = False


APPROVAL_ORDER = OrderKind(
    APPROVAL, ("approve", "refuse"), "What a player asks you to approve", for_gm=True
)
ASKED_ORDER = OrderKind(ASKED, ("roll",), "The GM asks you for a roll")


class StandingOrder(Model):
    when: str
    answers: list[str]
    """Tried in turn. If none can be taken, the player is asked."""
    keep: int | None = None


class QueuedMove(Model):
    text: str
    action: StoredAction
    say: str | None = None
    fallen: list[int] = []
    """The targets that were down already when it was left."""
