"""A move that is out of reach becomes one that closes in first: for buttons, orders and tactics."""

from typing import Annotated, Any

from bot.engine import moving
from bot.engine.actions import AnyAction, Move, Reach
from bot.engine.fight import AnySeat, SeatRef
from bot.engine.grid import Route
from bot.engine.moving import Goal
from bot.engine.params import SeatParam
from bot.engine.performing import check, perform, seat_guests
from bot.engine.placing import token_of
from bot.engine.prompts import MAX_LABEL, TURN, Choice, QueuedMove, StoredAction
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import clip

_CLOSING = "closing in"


def reach_of(scene: AnyScene, seat: AnySeat, action: AnyAction) -> Reach | None:
    """For a turn's move, where the map binds. A move that is refused anyway has none."""
    is_bound = moving.is_bound(scene.fight, seat)
    if not (is_bound and isinstance(action, Move) and TURN in action.answers):
        return None
    guests = scene.guests
    try:
        seat_guests(scene, action)
        return action.reach(scene, seat)
    except Refusal:
        return None
    finally:
        scene.guests = guests


def _approach(scene: AnyScene, seat: AnySeat, reach: Reach) -> Route:
    """As far as this turn's movement and the game's rules let it."""
    left, stay = moving.movement_left(scene, seat), Route((token_of(seat).at,), (0,))
    if left == 0:
        return stay
    goal = Goal(toward=reach.target.id)
    route = moving.route_to(scene, seat, goal, left, reach.best or reach.squares)
    if reach.best and not moving.reaches(scene.fight, route.end, reach.target, reach.squares):
        route = moving.route_to(scene, seat, goal, left, reach.squares)
    try:
        scene.system.check_route(scene, seat, route)
    except Refusal:
        return stay
    return route


def arrives(scene: AnyScene, seat: AnySeat, reach: Reach) -> bool:
    """Whether it is within reach, or can get there and still act this turn, as far as it knows."""
    if reach.target is not seat and moving.is_unseen(reach.target):
        return False
    if moving.within(scene.fight, seat, reach.target, reach.squares):
        return True
    left = moving.movement_left(scene, seat)
    if left is not None and moving.apart(seat, reach.target) > left + reach.squares:
        return False
    end = _approach(scene, seat, reach).end
    return moving.reaches(scene.fight, end, reach.target, reach.squares)


def _is_cut_off(scene: AnyScene, seat: AnySeat, reach: Reach) -> bool:
    """It is out of reach, and no amount of movement would bring it nearer."""
    target = reach.target
    if moving.is_unseen(target) or moving.within(scene.fight, seat, target, reach.squares):
        return False
    return not moving.route_to(scene, seat, Goal(toward=target.id), None, reach.squares).cost


class CloseIn(Move[Any, Any]):
    kind = "close in"

    target: Annotated[SeatRef, SeatParam()]
    then: StoredAction
    persists: bool | None = None
    """If one turn is not enough, it goes on in the next, so that nobody is asked again."""

    def _move(self, scene: AnyScene) -> Move[Any, Any]:
        move = scene.system.action(self.then)
        assert isinstance(move, Move)
        seat_guests(scene, move)
        return move

    def check(self, scene: AnyScene, actor: AnySeat) -> None:
        check(scene, self._move(scene), actor, scene.prompt, any_distance=True)

    def chance(self, scene: AnyScene, actor: AnySeat) -> str:
        move, far = self._move(scene), ""
        if (reach := reach_of(scene, actor, move)) and moving.is_unseen(reach.target):
            far = "not on the map yet"
        elif reach:
            far = f"{scene.system.spell_distance(moving.apart(actor, reach.target))} away"
            far += "" if arrives(scene, actor, reach) else ", too far to strike this turn"
        return clip(" · ".join(filter(None, [far, move.chance(scene, actor)])), 100)

    def finality(self, scene: AnyScene, actor: AnySeat) -> str:
        return self._move(scene).finality(scene, actor)

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        fight, prompt, reach = scene.fight, scene.prompt, reach_of(scene, actor, self._move(scene))
        if reach is not None:
            moving.note_move(scene, actor, [reach.target])
            if not moving.within(fight, actor, reach.target, reach.squares):
                moving.travel(scene, actor, route := _approach(scene, actor, reach))
                if not moving.within(fight, actor, reach.target, reach.squares):
                    return self._fall_short(scene, actor, reach, walked=route.cost > 0)
        perform(scene, self._move(scene), actor, None, prompt)

    def _fall_short(self, scene: AnyScene, actor: AnySeat, reach: Reach, walked: bool) -> None:
        goes_on = scene.system.fall_short(scene, actor, reach) or token_of(actor).moved > 0
        if walked:
            scene.drop_if_last("passed")
        if not self.persists:
            return
        facts = {"seat": actor, "target": reach.target}
        if not goes_on or _is_cut_off(scene, actor, reach):
            scene.report(_CLOSING, "{seat} can get no nearer to {target}.", **facts)
        elif actor.queued is None:
            # No name, which would outlast a rename or an erasure.
            actor.queued = QueuedMove(text="keep closing in", action=self.stored())
            line = "-# {seat} keeps closing in on {target}. To stop, open **More…**."
            scene.report(_CLOSING, "" if scene.by_order else line, **facts)


def is_closing_in(seat: AnySeat) -> bool:
    return seat.queued is not None and seat.queued.action.kind == CloseIn.kind


def closing_in(
    scene: AnyScene, seat: AnySeat | None, action: AnyAction, persists: bool
) -> AnyAction:
    """The action itself, if anyone can see that it is within reach."""
    if seat is None or scene.fight.board is None or not (reach := reach_of(scene, seat, action)):
        return action
    target = reach.target
    unseen = target is not seat and (moving.is_unseen(seat) or moving.is_unseen(target))
    if not unseen and moving.within(scene.fight, seat, target, reach.squares):
        return action
    then = action.pinned(scene.fight).stored()
    return CloseIn(target=target.id, then=then, persists=persists or None)


def require_a_way(scene: AnyScene, seat: AnySeat, action: AnyAction) -> None:
    """A move that was left ahead must not spend turn after turn on standing still."""
    if isinstance(action, CloseIn):
        reach = reach_of(scene, seat, scene.system.action(action.then))
        if reach and _is_cut_off(scene, seat, reach):
            raise Refusal(f"{seat} can get no nearer to {reach.target}.")


def label_for(foe: AnySeat) -> str:
    return f"Close in and attack {foe.name}"


def offered(
    scene: AnyScene, seat: AnySeat, choices: list[Choice], named: bool = True
) -> list[Choice]:
    """A turn's choices on a map.

    With `named`, the first plain one at a foe is "Close in and attack", and others like it are
    left to the menu.
    """
    foes = {foe.id: foe for foe in scene.system.opponents(scene.fight, seat) if named}
    found, aimed = list(choices), dict[int, bool]()
    attacks, spare = dict[int, bool](), list[Choice]()
    for place, choice in enumerate(choices):
        action = scene.system.action(choice.action)
        if (reach := reach_of(scene, seat, action)) is None:
            continue
        aimed[place] = seat.hidden or arrives(scene, seat, reach)
        foe = foes.pop(reach.target.id, None) if reach.plain else None
        if seat.hidden:  # The same button from near and far, or it would tell its reach.
            closer: AnyAction = CloseIn(target=reach.target.id, then=choice.action, persists=True)
            found[place] = choice.model_copy(update={"action": closer.stored()})
        elif (closer := closing_in(scene, seat, action, persists=True)) is not action:
            label = label_for(foe) if foe else f"Close in: {choice.label}"
            changes = {"label": clip(label, MAX_LABEL), "action": closer.stored()}
            found[place] = choice.model_copy(update=changes)
            if foe:
                attacks[foe.id] = aimed[place]
            elif reach.plain and attacks.get(reach.target.id) in (True, aimed[place]):
                spare.append(found[place])
    # What can be done this turn goes before what cannot.
    reordered = [found[place] for place in sorted(aimed, key=lambda place: not aimed[place])]
    for place, choice in zip(aimed, reordered, strict=True):
        found[place] = choice
    return [choice for choice in found if not any(choice is each for each in spare)]
