"""Throwing a contest's dice and showing them."""

from bot.engine import Ask, Choice
from bot.errors import Refusal
from bot.systems.efe.dice import Modifier, is_right, named, working
from bot.systems.efe.options import JUDGE_MODIFIER, setting
from bot.systems.efe.state import CALL, Act, Contest, Deed, EfeFight, EfeScene, EfeSeat, Side
from bot.systems.efe.statuses import StatusName
from bot.systems.efe.tables import STACK, Call, Rating, Resource

JUDGE = "the Judge"
MAX_OPEN = 60
_BLINDABLE = (Act.INTENTION, Act.CONTINUATION, Act.RESPONSE)


def open_contest(scene: EfeScene, contest: Contest) -> None:
    if not contest.is_action and len(scene.state.contests) >= MAX_OPEN:
        raise Refusal(f"{MAX_OPEN} rolls are already open. {scene.fight.waiting_sentence()}")
    contest.id, scene.state.last_effect = scene.state.new_id(), None
    scene.state.contests.append(contest)
    play_on(scene)


def call_off(scene: EfeScene, contest: Contest) -> None:
    scene.state.contests.remove(contest)
    name = name_of(scene.fight, contest.sides[0], opening=True)
    scene.tell("called off", f"{name}'s {contest.deed.act} is called off.")
    for actor in seats_of(scene.fight, contest.sides[0]) if not contest.rolls else []:
        for resource, amount in contest.paid.items():
            actor.sheet.change(resource, amount)
            scene.tell("refund", f"{actor} is repaid: {actor.sheet.pool(resource)}", about=[actor])
        if actor.sheet.condition.used.get(using := contest.deed.using or ""):
            actor.sheet.condition.used[using] -= 1


def play_on(scene: EfeScene) -> None:
    """The engine advances a fight after every action, but leaves an aside to the game."""
    if scene.fight.aside:
        scene.system.advance(scene)


def judge_side(fight: EfeFight, modifier: int | None = None) -> Side:
    amount = int(setting(fight, JUDGE_MODIFIER)) if modifier is None else modifier
    return Side(seat=None, deed=Deed(act=Act.CHALLENGE), extra=named("modifier", amount))


def seats_of(fight: EfeFight, *sides: Side) -> list[EfeSeat]:
    return [fight.seat(side.seat) for side in sides if side.seat is not None]


def name_of(fight: EfeFight, side: Side, opening: bool = False) -> str:
    if side.seat is None:
        return "The Judge" if opening else JUDGE
    return str(fight.seat(side.seat))


def modifiers_for(seat: EfeSeat, act: Act, rating: Rating) -> list[Modifier]:
    blinded = act in _BLINDABLE and seat.sheet.has(StatusName.BLINDED)
    return seat.sheet.modifiers(rating) + named("Blinded", -STACK * blinded)


def throw(scene: EfeScene, side: Side) -> None:
    side.natural, side.forced, side.conviction = scene.dice.roll(20), False, 0
    side.modifiers = list(side.extra)
    for seat in seats_of(scene.fight, side) if side.call is None else []:
        side.modifiers[:0] = modifiers_for(seat, side.deed.act, side.deed.rating)
        fighter = scene.state.of(seat)
        add_conviction(seat, side, fighter.conviction_readied)
        fighter.conviction_readied = 0
    show(scene, side)


def add_conviction(seat: EfeSeat, side: Side, points: int) -> None:
    side.conviction += points
    side.modifiers += named("Conviction", points * seat.sheet.build.bonus(Rating.WILL))


def show(scene: EfeScene, side: Side) -> None:
    name = name_of(scene.fight, side, opening=True)
    if side.call is not None:
        return scene.tell("roll", call_line(name, side.call, side.natural))
    # Even the bare face is kept back: with a tie, it would give the Bonus away.
    scene.tell(
        "roll",
        f"🎲 {name}: {working(20, side.natural, side.modifiers)}",
        veiled=f"🎲 {name} rolls in secret.",
        about=seats_of(scene.fight, side),
    )


def call_line(name: str, call: Call | None, natural: int) -> str:
    outcome = "**right**" if is_right(call, natural) else "**wrong**"
    parity = "odd" if natural % 2 else "even"
    return f"🎲 {name} calls {call}: d20 ({natural}) is {parity}, {outcome}."


def try_fate(scene: EfeScene, seat: EfeSeat, call: Call | None, secret: bool = False) -> bool:
    """A Threshold's Odd or Even. The chance is even, so nobody is kept waiting for a call."""
    ordered = (Call(order.answers[0]) for order in seat.orders if order.when == CALL)
    call, natural = call or next(ordered, Call.ODD), scene.dice.roll(20)
    scene.tell("roll", call_line(str(seat), call, natural), about=[seat] if secret else [])
    if not scene.fight.aside:
        earn_point(scene, seat, natural)
    return is_right(call, natural)


def earns_points(scene: EfeScene) -> bool:
    """House: in an encounter, or when the Judge makes the roll for someone else's character."""
    return not scene.fight.aside or any(event.kind == "stand-in" for event in scene.events)


def earn_point(scene: EfeScene, seat: EfeSeat, natural: int) -> None:
    if natural in (1, 20) and not seat.sheet.condition.special and not seat.guest:
        seat.sheet.change(Resource.SPECIAL, 1)
        pool = seat.sheet.pool(Resource.SPECIAL)
        line = f"⭐ Natural {natural}: {seat} gains a Special Point. {pool}"
        scene.tell("special", line, about=[seat])


def ask(
    contest: Contest, kind: str, seat: EfeSeat, text: str, choices: list[Choice], open_ended: bool
) -> Ask:
    """A prompt about a contest, whose last choice is the default."""
    if seat.guest:
        # Anyone can name a guest, so no standing order may spend what is theirs.
        choices = [c if c.left is None else c.model_copy(update={"order": "-"}) for c in choices]
    # One left with a single answer becomes a new prompt, which the engine then takes unasked.
    lone = len(choices) == 1 and not open_ended
    return Ask(
        kind=kind,
        seat=seat.id,
        text=text,
        choices=choices,
        default=choices[-1],
        key=f"{contest.id}:{contest.rolls}:{lone}",
        open_ended=open_ended,
    )


def asked_id(scene: EfeScene) -> int:
    assert scene.prompt is not None
    return int(scene.prompt.key.partition(":")[0])


def asked_about(scene: EfeScene) -> Contest:
    """The contest that the prompt in hand belongs to."""
    return next(contest for contest in scene.state.contests if contest.id == asked_id(scene))
