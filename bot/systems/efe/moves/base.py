"""What the moves share: base classes, and the link from a prompt to its contest."""

import re
from functools import cache
from typing import Any

from bot.engine import Action, Aimed, Ask, Choice, Move, Outside, Param, Ruling, Suggestion
from bot.systems.efe.sheet.abilities import Ability, Trigger
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.tables import Threshold
from bot.systems.efe.state import Contest, EfeFight, EfeScene, EfeSeat, EfeState
from bot.text import fold, plain


class NamesGuests(Aimed):
    def guests(self) -> list[str]:
        """Mentions need no commas between. The Judge is always there, and needs no seat."""
        names = [n.strip() for text in super().guests() for n in re.split("(?<=>) (?=<@)", text)]
        return [name for name in names if fold(name) not in ("judge", "thejudge")]


class EfeMove(NamesGuests, Move[EfeSheet, EfeState]):
    outside = Outside.ASIDE


class FreeMove(EfeMove):
    """It takes no turn, and needs no prompt."""

    answers = ()
    anytime = True


class EfeRuling(NamesGuests, Ruling[EfeSheet, EfeState]):
    outside = Outside.ASIDE


def using_param(trigger: Trigger, *thresholds: Threshold) -> Param:
    def suggest(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
        own = [suggestion(actor, one) for one in actor.sheet.equipped(trigger, Trigger.FREE)]
        return own + [suggestion(actor, one) for one in thresholds if actor.sheet.owns(one)]

    return Param("A Feature, Special or Gear", suggest=suggest, words="with (.+)")


def suggestion(actor: EfeSeat, thing: Ability | Threshold) -> Suggestion:
    if isinstance(thing, Threshold):
        return Suggestion(thing, thing.summary)
    return Suggestion(thing.name, plain(thing.summary(actor.sheet.used(thing))))


@cache
def button(move: type[Action], label: str) -> Choice:
    """For a move with no parameters. It is built once, so never change it."""
    return move().offer(label)


def ask(
    contest: Contest, kind: str, seat: EfeSeat, text: str, choices: list[Choice], **more: Any
) -> Ask:
    """A prompt about a contest. Its last choice is the default, unless `more` gives another."""
    if seat.guest:
        # Anyone can name a guest, so no standing order may spend what is theirs.
        choices = [c if c.left is None else c.model_copy(update={"order": "-"}) for c in choices]
    # The key changes when one choice is left, since the engine only auto-answers new prompts.
    lone = len(choices) == 1 and not more.get("open_ended")
    more = {"default": choices[-1], "key": f"{contest.id}:{contest.rolls}:{lone}", **more}
    return Ask(kind=kind, seat=seat.id, text=text, choices=choices, **more)


def with_way_out(offers: list[Choice], decline: Choice) -> list[Choice]:
    """A crowded row has room for three buttons, and declining must be one of them."""
    return [*offers[:2], decline, *offers[2:]]


def asked_id(scene: EfeScene) -> int:
    assert scene.prompt is not None
    return int(scene.prompt.key.partition(":")[0])


def asked_about(scene: EfeScene) -> Contest:
    """The contest that the prompt in hand belongs to."""
    assert scene.prompt is not None
    return contest_of(scene.fight, scene.prompt)


def contest_of(fight: EfeFight, prompt: Ask) -> Contest:
    asked = prompt.key.partition(":")[0]
    return next(contest for contest in fight.state.contests if str(contest.id) == asked)
