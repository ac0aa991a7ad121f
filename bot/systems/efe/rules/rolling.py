"""Opening and calling off a contest, rolling its dice and showing them."""

from bot.engine import secret
from bot.errors import Refusal
from bot.systems.efe.options import JUDGE_MODIFIER, setting
from bot.systems.efe.sheet.dice import Modifier, is_right, modifier, total, working
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import STACK, Call, Rating, Resource
from bot.systems.efe.state import Act, Contest, Deed, EfeFight, EfeScene, EfeSeat, Side

JUDGE = "the Judge"
CALL = "odd or even"
"""The kind of prompt that asks for a call."""
MAX_OPEN = 60
_BLINDABLE = (Act.INTENTION, Act.CONTINUATION, Act.RESPONSE)


def require_room(fight: EfeFight, rolls: int = 1) -> None:
    if len(fight.state.contests) + rolls > MAX_OPEN:
        raise Refusal(f"{MAX_OPEN} rolls are already open. {fight.waiting_sentence()}")


def open_contest(scene: EfeScene, contest: Contest) -> int:
    contest.id, scene.state.last_effect = scene.state.new_id(), None
    scene.state.contests.append(contest)
    return contest.id


def call_off(scene: EfeScene, contest: Contest) -> None:
    scene.state.contests.remove(contest)
    actor = roller(scene.fight, contest.sides[0])
    scene.report("called off", "{seat}'s {act} is called off.", seat=actor, act=contest.deed.act)
    if contest.rolls or isinstance(actor, str):
        return
    for resource, amount in contest.paid.items():
        actor.sheet.change(resource, amount)
        pool = secret(actor.sheet.pool(resource), actor)
        scene.report("refund", "{seat} is repaid: {pool}", seat=actor, pool=pool)
    if actor.sheet.condition.used.get(using := contest.deed.using or ""):
        actor.sheet.condition.used[using] -= 1


def return_intention(scene: EfeScene, contest: Contest) -> None:
    """For one that was called off through no choice of its actor's."""
    if contest.takes_intention:
        scene.state.edit(actor_of(scene.fight, contest)).intentions += 1


def judge_side(fight: EfeFight, amount: int | None = None) -> Side:
    amount = int(setting(fight, JUDGE_MODIFIER)) if amount is None else amount
    return Side(seat=None, deed=Deed(act=Act.CHALLENGE), extra=modifier("modifier", amount))


def seats_of(fight: EfeFight, *sides: Side) -> list[EfeSeat]:
    return [fight.seat(side.seat) for side in sides if side.seat is not None]


def actor_of(fight: EfeFight, contest: Contest) -> EfeSeat:
    return seats_of(fight, contest.sides[0])[0]


def roller(fight: EfeFight, side: Side, judge: str = "The Judge") -> EfeSeat | str:
    return judge if side.seat is None else fight.seat(side.seat)


def modifiers_for(sheet: EfeSheet, act: Act, rating: Rating) -> list[Modifier]:
    blinded = act in _BLINDABLE and sheet.has(StatusName.BLINDED)
    return sheet.modifiers(rating) + modifier("Blinded", -STACK if blinded else 0)


def roll_side(scene: EfeScene, side: Side) -> None:
    side.modifiers = list(side.extra)
    if side.fixed:
        return
    side.natural, side.forced, side.conviction = scene.dice.roll(20), False, 0
    if side.seat is not None and side.call is None:
        seat = scene.fight.seat(side.seat)
        side.modifiers[:0] = modifiers_for(seat.sheet, side.deed.act, side.deed.rating)
        record = scene.state.edit(seat)
        add_conviction(seat, side, record.conviction_readied)
        record.conviction_readied = 0
    show(scene, side)


def add_conviction(seat: EfeSeat, side: Side, points: int) -> None:
    side.conviction += points
    side.modifiers += modifier("Conviction", points * seat.sheet.build.bonus(Rating.WILL))


def roll_facts(sides: int, face: int, added: list[Modifier], *seats: EfeSeat) -> dict[str, object]:
    """Even the bare face of a hidden seat is secret: with a tie, it would give the Bonus away."""
    facts = {"faces": [face], "total": total(face, added), "working": working(sides, face, added)}
    return {name: secret(value, *seats) for name, value in facts.items()}


def show(scene: EfeScene, side: Side) -> None:
    seat = roller(scene.fight, side)
    if side.call is not None:
        return _show_call(scene, seat, side.call, side.natural)
    facts = roll_facts(20, side.natural, side.modifiers, *seats_of(scene.fight, side))
    scene.report("roll", "🎲 {seat}: {working}", "🎲 {seat} rolls in secret.", seat=seat, **facts)


def _show_call(scene: EfeScene, seat: object, call: Call, face: int, *about: EfeSeat) -> None:
    right = is_right(call, face)
    line = "🎲 {seat} calls {call}: d20 ({faces}) is " + ("odd, " if face % 2 else "even, ")
    line += "**right**." if right else "**wrong**."
    facts = {"call": call, "faces": [face], "right": right}
    scene.report("roll", line, seat=seat, **{k: secret(v, *about) for k, v in facts.items()})


def roll_call(scene: EfeScene, seat: EfeSeat, call: Call | None, *, unasked: bool = False) -> bool:
    """A Threshold's Odd or Even. The chance is even, so nobody is kept waiting for a call.

    One that is rolled `unasked` is no action: it earns nothing, and a hidden seat's is secret.
    """
    ordered = (Call(order.answers[0]) for order in seat.orders if order.when == CALL)
    call, natural = call or next(ordered, Call.ODD), scene.dice.roll(20)
    _show_call(scene, seat, call, natural, *([seat] if unasked else []))
    if not (scene.fight.aside or unasked):
        earn_point(scene, seat, natural)
    return is_right(call, natural)


def by_the_judge(scene: EfeScene) -> bool:
    """Whether the Judge causes the roll. Outside a fight, it must be for someone else."""
    return scene.happened("stand-in") or (scene.by_gm and not scene.fight.aside)


def earn_point(scene: EfeScene, seat: EfeSeat, natural: int) -> None:
    if natural in (1, 20) and not seat.sheet.condition.special and not seat.guest:
        seat.sheet.change(Resource.SPECIAL, 1)
        line = "⭐ Natural {face}: {seat} gains a Special Point. {pool}"
        pool = secret(seat.sheet.pool(Resource.SPECIAL), seat)
        scene.report("special", line, seat=seat, face=secret(natural, seat), pool=pool)
