"""Autocomplete. It reads only the sheet of the character being played, and public state."""

from collections.abc import Callable

from bot.engine import Suggestion
from bot.systems.efe.abilities import Ability, Trigger
from bot.systems.efe.edits import names_of
from bot.systems.efe.responses import RESPONDING
from bot.systems.efe.state import EfeScene, EfeSeat
from bot.systems.efe.statuses import BY_SOURCE, MEANINGS
from bot.systems.efe.tables import THRESHOLDS, Threshold
from bot.systems.efe.using import ALWAYS_ON, usable
from bot.text import plain

Suggest = Callable[[EfeScene, EfeSeat], list[Suggestion]]

COMMON_SOURCES = ("fire", "air", "ice", "poison")
STATUSES = [Suggestion(name, meaning) for name, meaning in MEANINGS.items()]


def sources(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
    held = [status for seat in scene.fight.seats for status in seat.sheet.condition.statuses]
    words = [w.strip() for one in held if one.name in BY_SOURCE for w in one.source.split(",")]
    return [Suggestion(word) for word in dict.fromkeys([*words, *COMMON_SOURCES]) if word]


def things_to_use(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
    found = []
    for name, thing in usable(actor).items():
        if isinstance(thing, Ability):
            if thing.trigger not in (Trigger.PASSIVE, Trigger.CRITICAL):
                found.append(_ability(actor, thing))
        elif not isinstance(thing, Threshold):
            found.append(Suggestion(name, "takes your Intention"))
        elif thing not in ALWAYS_ON:
            found.append(Suggestion(name, THRESHOLDS[thing].summary))
    return found


def means(trigger: Trigger) -> Suggest:
    """For `using`."""

    def suggest(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
        fitting = [a for a in actor.sheet.equipped() if a.trigger in (trigger, Trigger.FREE)]
        listed = filter(actor.sheet.owns, RESPONDING if trigger is Trigger.RESPONSE else ())
        return [_ability(actor, ability) for ability in fitting] + [
            Suggestion(threshold, THRESHOLDS[threshold].summary) for threshold in listed
        ]

    return suggest


def written(noun: str) -> Suggest:
    def suggest(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
        own = names_of(actor.sheet, noun)
        listed = THRESHOLDS if noun == "Threshold" else {}
        return [Suggestion(name, "on your sheet") for name in own] + [
            Suggestion(name, f"Rating {listing.rating}: {listing.summary}")
            for name, listing in listed.items()
            if name not in own
        ]

    return suggest


def _ability(actor: EfeSeat, ability: Ability) -> Suggestion:
    return Suggestion(ability.name, plain(ability.summary(actor.sheet.used(ability))))
