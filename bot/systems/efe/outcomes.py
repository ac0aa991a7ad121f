"""Once a roll stands: who won, Special Points, effects, and what may follow."""

from bot.systems.efe import costs, deeds, rolling
from bot.systems.efe.abilities import Trigger
from bot.systems.efe.effects import take_effect
from bot.systems.efe.state import Act, Contest, EfeScene, EfeSeat, FollowUp, Plan, Side
from bot.systems.efe.tables import Threshold
from bot.text import bold, listing

NO_CONSEQUENCE = "Nothing comes of it."


def resolve(scene: EfeScene, contest: Contest) -> None:
    scene.state.contests.remove(contest)
    if contest.is_fate:
        _announce_calls(scene, contest)
        return _give_points(scene, contest)
    winner = {1: contest.sides[0], -1: contest.sides[-1], 0: None}[contest.verdict()]
    if contest.sides[0].natural:
        scene.tell("outcome", _outcome(scene, contest, winner) if winner else NO_CONSEQUENCE)
    _give_points(scene, contest)
    if not contest.is_action:
        return
    if winner is not None and winner.seat is not None:
        seat = scene.fight.seat(winner.seat)
        take_effect(scene, seat, winner.deed, contest.critical(winner))
        if contest.critical(winner):
            _on_critical(scene, contest, winner, seat)
    if not scene.fight.aside:
        _open_follow_ups(scene, contest, winner)


def _announce_calls(scene: EfeScene, contest: Contest) -> None:
    names = [rolling.name_of(scene.fight, side) for side in contest.sides if side.succeeds]
    if len(contest.sides) == 1:
        name = rolling.name_of(scene.fight, contest.sides[0], opening=True)
        scene.tell("outcome", f"✅ {name} succeeds." if names else f"❌ {name} fails.")
    elif contest.verdict() == 0:
        scene.tell("outcome", NO_CONSEQUENCE)
    else:
        scene.tell("outcome", f"✅ The win goes to {listing(names)}.")


def _outcome(scene: EfeScene, contest: Contest, winner: Side) -> str:
    name, act = rolling.name_of(scene.fight, winner, opening=True), contest.deed.act
    succeeded, critical = winner is contest.sides[0], contest.critical(winner)
    mark = "❌" if not succeeded else "🌟" if critical else "✅"
    how = " with a **Critical**" if critical else ""
    if not contest.is_action:
        return f"{mark} {name} wins{how}."
    if succeeded:
        return f"{mark} {name}'s {act} succeeds{how}."
    return f"{mark} {name} wins{how}: the {act} fails."


def _give_points(scene: EfeScene, contest: Contest) -> None:
    for side in contest.sides if contest.earns else []:
        for seat in rolling.seats_of(scene.fight, side):
            rolling.earn_point(scene, seat, side.natural)


def _on_critical(scene: EfeScene, contest: Contest, winner: Side, seat: EfeSeat) -> None:
    """House: these fire unasked when they can be paid for, so that nobody waits."""
    foe = contest.sides[0].seat
    if winner is contest.sides[0]:
        aimed = winner.deed.harmful or not winner.deed.has_effect
        foe = winner.deed.target if aimed else None
    for ability in seat.sheet.equipped():
        if ability.trigger is not Trigger.CRITICAL or not costs.is_ready(
            scene.fight, seat, ability
        ):
            continue
        if ability.harmful and (foe in (None, seat.id) or scene.fight.seat(foe or 0).sheet.down):
            continue
        scene.tell("critical", f"⚡ The Critical sets off {bold(ability.name)}.")
        costs.pay(scene, seat, costs.price_of(scene.fight, seat, ability), bold(ability.name))
        deeds.activate(scene, seat, ability, rolled=False)
        deed = deeds.fill(
            seat, Act.FREE, Plan(rating=ability.rating or winner.deed.rating), ability
        )
        deed.target = foe if ability.harmful else seat.id
        take_effect(scene, seat, deed, critical=False)


def _open_follow_ups(scene: EfeScene, contest: Contest, winner: Side | None) -> None:
    for side in contest.sides:
        won, deed = side is winner, side.deed
        for seat in rolling.seats_of(scene.fight, side):
            may_surge = seat.sheet.owns(Threshold.SURGE) and not (side.surged or deed.ends)
            worth_repeating = deed.act is Act.RESPONSE and won and deed.has_effect and may_surge
            if deed.act in (Act.INTENTION, Act.CONTINUATION) or worth_repeating:
                may_continue = deed.act is Act.INTENTION and (won or contest.may_continue)
                scene.state.of(seat).follow_up = FollowUp(
                    deed=deed,
                    won=won,
                    may_continue=may_continue,
                    may_surge=may_surge,
                    then=contest.then if may_continue else None,
                )
