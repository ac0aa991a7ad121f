"""How near an action's target must be, on a map."""

from bot.engine import closing, moving
from bot.engine.actions import Reach
from bot.engine.placing import token_of
from bot.systems.efe.sheet.abilities import Trigger
from bot.systems.efe.sheet.tables import Rating
from bot.systems.efe.state import Deed, EfeFight, EfeScene, EfeSeat


def spaces(actor: EfeSeat, deed: Deed) -> int | None:
    """House rule: as declared, or else adjacent for Power. None is left to the Judge."""
    if deed.using and deed.reach:
        return deed.reach
    bodily = deed.rating is Rating.POWER and (deed.harmful or not deed.sure)
    found = [deed.reach or int(bodily)]
    # The reach of a hidden seat's plain attack shows on its buttons.
    if not (actor.hidden and deed.reach):
        carried = actor.sheet.equipped(Trigger.PASSIVE)
        found += [one.reach or 0 for one in carried if one.rating in (None, deed.rating)]
    return max(found) or None


def of(fight: EfeFight, actor: EfeSeat, deed: Deed, target: int | None = None) -> Reach | None:
    target = target or deed.target
    if fight.board is None or target is None or target == actor.id:
        return None
    far = spaces(actor, deed)
    return Reach(fight.seat(target), far, plain=not deed.using) if far else None


def holds(fight: EfeFight, actor: EfeSeat, deed: Deed, target: int | None = None) -> bool:
    needed = of(fight, actor, deed, target)
    return needed is None or moving.within(fight, actor, needed.target, needed.squares)


def require(scene: EfeScene, actor: EfeSeat, deed: Deed) -> None:
    if needed := of(scene.fight, actor, deed):
        moving.require_reach(scene, actor, needed)


def _can_step_in(scene: EfeScene, actor: EfeSeat, needed: Reach) -> bool:
    """With what is left of this turn's movement, unless that is promised to a walk."""
    token = token_of(actor)
    on_turn = token.turn_over or actor.id in scene.state.rounds.started
    return on_turn and not token.afterwards and closing.arrives(scene, actor, needed)


def step_in(scene: EfeScene, actor: EfeSeat, deed: Deed) -> None:
    """Brings a declared Continuation within reach, or refuses it."""
    needed = of(scene.fight, actor, deed)
    if needed and not holds(scene.fight, actor, deed) and _can_step_in(scene, actor, needed):
        goal, left = moving.Goal(toward=needed.target.id), moving.movement_left(scene, actor)
        moving.travel(scene, actor, moving.route_to(scene, actor, goal, left, needed.squares))
    require(scene, actor, deed)


def nearest_first(fight: EfeFight, seat: EfeSeat, others: list[EfeSeat]) -> list[EfeSeat]:
    """One that is adjacent but walled off comes after those that it can strike."""

    def measure(one: EfeSeat, other: EfeSeat) -> tuple[bool, int]:
        return not moving.within(fight, one, other, 1), moving.apart(one, other)

    return moving.nearest_first(seat, others, measure)
