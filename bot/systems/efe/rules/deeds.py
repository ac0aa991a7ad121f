"""From what a player typed to a declared deed: its gaps filled, its target found, its cost paid."""

from bot.engine import Pool, SeatRef, secret
from bot.engine.placing import reveal
from bot.errors import Refusal
from bot.systems.efe.rules import costs, rolling
from bot.systems.efe.rules.effects import inflict
from bot.systems.efe.sheet import params
from bot.systems.efe.sheet.abilities import Ability, Special, Theme, Trigger
from bot.systems.efe.sheet.dice import Modifier, modifier
from bot.systems.efe.sheet.statuses import STACKING, Status, StatusName, new_status
from bot.systems.efe.sheet.tables import DEFAULT_DIE, EFFECT_DICE, STACK, Effect, Rating
from bot.systems.efe.state import (
    Act,
    Contest,
    Deed,
    EfeFight,
    EfeScene,
    EfeSeat,
    Plan,
    Side,
    Stage,
    Streak,
)
from bot.text import bold, clean_name, escape, fold

MAX_ACTION = 200
ATTACK_RATINGS = (Rating.POWER, Rating.SPEED)
"""Magic costs SP, so it is rolled only when named."""
RESPONSE_RATINGS = (Rating.SPEED, Rating.DEFENSE)
ACTS = {trigger: Act[trigger.name] for trigger in Trigger if trigger.name in Act.__members__}
"""The triggers that a player sets off, each with the act of the same name."""
_VERBS = {Act.INTENTION: "intends", Act.CONTINUATION: "continues with", Act.FREE: "uses"}
_UNNAMED = {Effect.DAMAGE: "an attack", Effect.HEAL: "a healing", Effect.NONE: "an action"}


def ability_for(seat: EfeSeat, name: str | None, act: Act) -> Ability | None:
    if name is None:
        return None
    ability = seat.sheet.find_ability(name)
    if ability.trigger not in ACTS:
        raise Refusal(f"{bold(ability.name)} works by itself: it is {ability.trigger.when}.")
    if ACTS[ability.trigger] not in (act, Act.FREE):
        raise Refusal(f"{bold(ability.name)} is used {ability.trigger.when}, so not here.")
    return ability


def fill(actor: EfeSeat, act: Act, plan: Plan, ability: Ability | None = None) -> Deed:
    """Everything but the target. What was typed comes first, then what the ability says."""
    ability = ability or ability_for(actor, plan.using, act)
    if plan.die is not None and plan.die not in EFFECT_DICE:
        raise Refusal("An effect die is a d4, d6, d8, d10 or d12.")
    source = params.read_source(plan.source) or (ability.source if ability else "")
    rounds = plan.rounds or _duration(actor, ability)
    status = _status(plan, ability, source, rounds)
    effect = plan.effect or (ability.effect if ability else Effect.NONE)
    burning = status is not None and status.name is StatusName.BURNING
    if plan.effect is None and effect is Effect.NONE and (plan.die or burning):
        effect = Effect.DAMAGE
    # The plain attack is hand to hand, whichever of Power and Speed the bot picks for it.
    plain = effect is Effect.DAMAGE and not (plan.rating or plan.action)
    return Deed(
        act=act,
        words=clean_name(plan.action, "action", MAX_ACTION) if plan.action is not None else "",
        rating=plan.rating or _rating(actor, act, ability, effect),
        effect=effect,
        die=plan.die or (ability.die if ability else None) or DEFAULT_DIE,
        source=source or ("fire" if burning else ""),
        status=status,
        using=ability.name if ability else None,
        sure=act is Act.FREE,
        reach=ability.reach if ability else 1 if plain else None,
    )


def continued(actor: EfeSeat, before: Deed, plan: Plan) -> Deed:
    """As `fill`. What is left out is as in the Intention, except its status and its Feature."""
    plan = plan.model_copy()
    for own in actor.sheet.abilities():
        if plan.using is None and fold(own.name) == fold(plan.action or ""):
            plan.action, plan.using = None, own.name
    if plan.using is None and not before.ends:
        # One that drops the effect is not taken for a second spell, which would cost SP.
        mundane = plan.effect is Effect.NONE and plan.status is None
        if not (mundane and before.rating is Rating.MAGIC):
            plan.rating = plan.rating or before.rating
        alike = plan.effect is before.effect or (plan.effect is None and plan.status is None)
        if alike and before.effect is not Effect.NONE:
            plan.effect, plan.source = before.effect, plan.source or before.source
            plan.die = plan.die or before.die
    deed = fill(actor, Act.CONTINUATION, plan)
    if deed.using is None and deed.rating is before.rating:
        deed.reach = before.reach
    return deed


def _duration(actor: EfeSeat, ability: Ability | None) -> int | None:
    """A Special with no rounds of its own lasts for its Rating's Bonus."""
    if isinstance(ability, Special) and ability.rounds is None:
        build = actor.sheet.build
        return max(1, build.bonus(ability.rating or max(Rating, key=build.rating)))
    return ability.rounds if ability else None


def _rating(actor: EfeSeat, act: Act, ability: Ability | None, effect: Effect) -> Rating:
    if ability and (ability.rating or ability.theme is Theme.MAGICAL):
        return ability.rating or Rating.MAGIC
    if act is Act.RESPONSE:
        return actor.sheet.best(RESPONSE_RATINGS)
    return Rating.WILL if effect is Effect.HEAL else actor.sheet.best(ATTACK_RATINGS)


def _status(plan: Plan, ability: Ability | None, source: str, rounds: int | None) -> Status | None:
    if plan.status is not None:
        name, own_source, amount = params.read_status(plan.status)
    elif ability and ability.status:
        name, own_source, amount = ability.status, "", ability.amount
    else:
        return None
    if name in STACKING:
        rounds = rounds or 1
    return new_status(name, own_source or source, amount or 1, rounds)


def aim(scene: EfeScene, actor: EfeSeat, deed: Deed, named: SeatRef | None) -> Deed:
    if named is not None or deed.harmful:
        target = scene.target(actor, named)
        if target.sheet.down and deed.harmful:
            raise Refusal(f"{target} is already down. Name another `target`.")
        deed.target = target.id
    elif deed.has_effect:
        deed.target = actor.id
    return deed


def declare(scene: EfeScene, actor: EfeSeat, deed: Deed, surge: bool = False) -> Contest:
    """Announce, pay and open the contest. `deed_price` refuses before anything changes."""
    price = costs.deed_price(scene.fight, actor, deed, surge)
    ability = costs.ability_of(actor, deed)
    if scene.fight.board:
        for seat_id in (actor.id, deed.target or actor.id):
            reveal(scene, scene.fight.seat(seat_id))
    _announce(scene, actor, deed, surge)
    if ability and ability.text:
        scene.report("ability", "“{text}”", seat=actor, text=secret(escape(ability.text), actor))
    if not (deed.has_effect or deed.ends or (ability and deed.target is None)):
        scene.report("hint", "-# It names no `die` or `status`, so what it achieves is narrated.")
    costs.pay(scene, actor, price)
    extra = activate(scene, actor, ability, rolled=not deed.sure)
    extra += lingering_modifiers(scene.fight, actor, deed)
    if surge or deed.act is Act.CONTINUATION:
        scene.state.edit(actor).follow_up = None
    side = Side(seat=actor.id, deed=deed, extra=extra, surged=surge)
    contest = Contest(stage=Stage.RESPONSE, sides=[side], paid=price)
    contest.earns = not scene.fight.aside or rolling.by_the_judge(scene)
    rolling.open_contest(scene, contest)
    return contest


def title(deed: Deed) -> tuple[str, dict[str, object]]:
    """A wording such as `“Slash” with Cleave`, and the facts that it needs."""
    parts = ("“{words}”" if deed.words else "", "**{using}**" if deed.using else "")
    facts = {"words": escape(deed.words), "using": escape(deed.using or "")}
    return " with ".join(filter(None, parts)), {"act": deed.act, **facts}


def _announce(scene: EfeScene, actor: EfeSeat, deed: Deed, surge: bool) -> None:
    what, facts = title(deed)
    verb = "uses **Surge** to repeat" if surge else _VERBS[deed.act]
    line = " ".join(("⚔️" if deed.harmful else "▶️", "{seat}", verb, what or _UNNAMED[deed.effect]))
    if deed.target is not None:
        facts["target"] = scene.fight.seat(deed.target)
        line += "" if deed.target == actor.id else " on {target}"
    stakes = []
    if deed.effect is not Effect.NONE:
        facts |= {"die": secret(deed.die, actor), "source": escape(deed.source)}
        kind = ("" if actor.hidden else "d{die} ") + ("{source} " if deed.source else "")
        stakes.append(kind + ("healing" if deed.effect is Effect.HEAL else "damage"))
    if deed.status:
        facts["status"] = deed.status.name
        stakes.append("{status}")
    line += " (" + ", ".join(stakes) + ")." if stakes else "."
    scene.report("declared", line, seat=actor, effect=deed.effect, surge=surge, **facts)


def activate(
    scene: EfeScene, actor: EfeSeat, ability: Ability | None, rolled: bool
) -> list[Modifier]:
    """Count the use and start what lasts. Returns what it adds to this roll alone."""
    if ability is None:
        return []
    if ability.sustained:
        count = costs.streak(scene.fight, actor, ability) + 1
        streak = Streak(activations=count, last_round=scene.state.rounds.number)
        scene.state.edit(actor).sustained[ability.name] = streak
    name, rounds = escape(ability.name), _duration(actor, ability)
    if ability.uses:
        used = actor.sheet.condition.used[ability.name] = actor.sheet.used(ability) + 1
        uses = secret(Pool("Uses", ability.uses - used, ability.uses), actor)
        scene.report("used", "{name}: {uses}", seat=actor, name=secret(name, actor), uses=uses)
    if isinstance(ability, Special) or (ability.boosts and ability.bonus):
        inflict(scene, actor, new_status(StatusName.ACTIVE, ability.name, rounds=rounds or 1))
    if rolled and rounds is None:
        return modifier(f"Momentum ({name})", STACK * ability.momentum)
    if ability.momentum:
        inflict(scene, actor, new_status(StatusName.MOMENTUM, "", ability.momentum, rounds or 1))
    return []


def lingering_modifiers(fight: EfeFight, actor: EfeSeat, deed: Deed) -> list[Modifier]:
    """What the statuses that ended with the turn add to a roll that still belongs to it."""
    if not (held := costs.lingering(fight, actor, deed.act)):
        return []
    copy = actor.sheet.model_copy(deep=True)
    copy.condition.statuses = []
    bare = rolling.modifiers_for(copy, deed.act, deed.rating)
    copy.condition.statuses = held
    return [one for one in rolling.modifiers_for(copy, deed.act, deed.rating) if one not in bare]
