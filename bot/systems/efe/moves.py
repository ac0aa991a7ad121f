"""A turn's buttons, and moves typed as words for `/orders` and `then`."""

import re

from bot.engine import Choice, Pass
from bot.errors import Refusal
from bot.systems.efe import costs, deeds
from bot.systems.efe.abilities import Trigger
from bot.systems.efe.follow_ups import DoubleIntention, require_doubling
from bot.systems.efe.intentions import RECOVERIES, Intend
from bot.systems.efe.state import EfeFight, EfeSeat, Plan
from bot.systems.efe.tables import Effect, Rating, Threshold
from bot.systems.efe.using import Resilience, sheddable
from bot.text import candidates, clip, escape, find, fold

MAX_TARGET_BUTTONS = 4
MAX_ABILITY_BUTTONS = 3
_DIE = re.compile(r"(?:\s+(?:with|for))?(?:^|\s+)1?d(\d{1,3})\b", re.IGNORECASE)
_NO_DIE = re.compile(r",?\s*\bno (?:die|damage|effect)\s*$", re.IGNORECASE)
_VERBS = {"attack": Effect.DAMAGE, "hit": Effect.DAMAGE, "heal": Effect.HEAL}


def turn_buttons(fight: EfeFight, seat: EfeSeat, foes: list[EfeSeat]) -> list[Choice]:
    sheet = seat.sheet
    choices = [
        Intend(effect=Effect.DAMAGE, target=foe.name).offer(f"Attack {foe.name}")
        for foe in foes[:MAX_TARGET_BUTTONS]
    ]
    is_mage = sheet.best((*deeds.ATTACK_RATINGS, Rating.MAGIC)) is Rating.MAGIC
    if is_mage and not seat.hidden and deeds.can_cast(fight, seat):
        choices += [
            Intend(effect=Effect.DAMAGE, rating=Rating.MAGIC, target=foe.name).offer(
                f"Spell on {foe.name}"
            )
            for foe in foes[:MAX_TARGET_BUTTONS]
        ]
    ready = [
        ability
        for ability in ([] if seat.hidden else sheet.equipped())
        if ability.trigger is Trigger.INTENTION
        and costs.is_ready(fight, seat, ability)
        and (len(foes) == 1 or not ability.harmful)
    ]
    choices += [Intend(using=a.name).offer(f"Use {a.name}") for a in ready[:MAX_ABILITY_BUTTONS]]
    choices += [Intend(action=a).offer(a) for a, status in RECOVERIES.items() if sheet.has(status)]
    if costs.allowed(require_doubling, fight, seat):
        choices.append(DoubleIntention().offer(Threshold.DOUBLE_INTENTION))
    able = seat.hidden or sheet.condition.skp > 0
    if sheet.owns(Threshold.RESILIENCE) and able and not fight.state.of(seat).tried_resilience:
        harmful = dict.fromkeys(status.name for status in sheddable(seat) if status.harmful)
        choices += [Resilience(status=n).offer(f"Resilience: {n}") for n in list(harmful)[:2]]
    return [*choices, Pass().offer("Pass")]


def read_move(fight: EfeFight, seat: EfeSeat, text: str) -> Intend | Pass:
    """`attack ogre with speed d8 then attack`, `heal bo`, `use fireball on ogre`, `pass`."""
    if fold(text) == "pass":
        return Pass()
    first, *rest = re.split(r"\s+then\s+", text.strip(), maxsplit=1, flags=re.IGNORECASE)
    plan = _read_plan(fight, seat, first)
    then = None
    if rest:
        known = costs.allowed(_read_plan, fight, seat, rest[0])
        then = _read_plan(fight, seat, rest[0]) if known else read_then(rest[0])
    return Intend(**dict(plan), then=then, any_foe=True)


def read_then(text: str) -> Plan:
    """Free words, where a die such as `d8` replaces the Intention's, and `no die` drops it."""
    words, harmless = _NO_DIE.subn("", text)
    words, die = _split_die(words)
    return Plan(action=words or None, die=die, effect=Effect.NONE if harmless else None)


def _split_die(text: str) -> tuple[str, int | None]:
    found = _DIE.search(text)
    if found is None or found[1] not in ("4", "6", "8", "10", "12"):
        return text.strip(), None
    return (text[: found.start()] + text[found.end() :]).strip(), int(found[1])


def _read_plan(fight: EfeFight, seat: EfeSeat, text: str) -> Plan:
    if fold(text) in map(fold, (*RECOVERIES, "Get up", "Stand")):
        return Plan(action=text)
    words, die = _split_die(text)
    names = [ability.name for ability in seat.sheet.abilities()]
    verb, _, rest = words.partition(" ")
    if verb.lower() in _VERBS and fold(words) not in map(fold, names):
        target, means = _cut(f" {rest}", "with")
        plan = Plan(effect=_VERBS[verb.lower()], die=die)
        if means:
            chosen = find(means, [*Rating, *names], "Rating, Feature or Gear")
            plan.rating, plan.using = (
                (chosen, None) if isinstance(chosen, Rating) else (None, chosen)
            )
    else:
        using = rest if verb.lower() in ("use", "cast") else words
        name, target = (using, "") if candidates(using, names) else _cut(using, "on|at")
        if using is words and not candidates(name, names):
            raise Refusal(
                f"“{escape(clip(text, 60))}” is not a move. Try `attack NAME with power d8 then "
                "attack`, `heal NAME`, `use FEATURE on NAME`, `stand up` or `pass`."
            )
        plan = Plan(using=find(name, names, "Feature, Special or Gear on this sheet"), die=die)
    if target:
        plan.target = seat.name if fold(target) in ("me", "self") else fight.find(target).name
    return plan


def _cut(text: str, word: str) -> tuple[str, str]:
    before, *after = re.split(rf"\s+(?:{word})\s+", text, maxsplit=1, flags=re.IGNORECASE)
    return before.strip(), "".join(after).strip()
