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
from bot.engine.prompts import TURN, Choice, QueuedMove, StoredAction
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import clip

_LONGEST_LABEL = 80


def reach_of(scene: AnyScene, seat: AnySeat, action: AnyAction) -> Reach | None:
    """For a turn's move, where the map binds. A move that is refused anyway has none."""
    if not (
        moving.is_bound(scene.fight, seat) and isinstance(action, Move) and TURN in action.answers
    ):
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
    route = moving.route_to(scene, seat, Goal(toward=reach.target.id), left, reach.squares)
    try:
        scene.system.check_route(scene, seat, route)
    except Refusal:
        return stay
    return route


def arrives(scene: AnyScene, seat: AnySeat, reach: Reach) -> bool:
    """Whether it is within reach, or can get there and still act this turn."""
    if moving.within(scene.fight, seat, reach.target, reach.squares):
        return True
    left = moving.movement_left(scene, seat)
    if left is not None and moving.apart(seat, reach.target) > left + reach.squares:
        return False
    return moving.reaches(
        scene.fight, _approach(scene, seat, reach).end, reach.target, reach.squares
    )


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
        if reach := reach_of(scene, actor, move):
            far = f"{scene.system.spell_distance(moving.apart(actor, reach.target))} away"
            far += "" if arrives(scene, actor, reach) else ", too far to strike this turn"
        return clip(" · ".join(filter(None, [far, move.chance(scene, actor)])), 100)

    def finality(self, scene: AnyScene, actor: AnySeat) -> str:
        return self._move(scene).finality(scene, actor)

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        fight, prompt, reach = scene.fight, scene.prompt, reach_of(scene, actor, self._move(scene))
        if reach is not None and not moving.within(fight, actor, reach.target, reach.squares):
            moving.note_move(scene, actor, [reach.target])
            before = token_of(actor).at
            moving.travel(scene, actor, _approach(scene, actor, reach))
            if not moving.within(fight, actor, reach.target, reach.squares):
                goes_on = (
                    scene.system.fall_short(scene, actor, reach) or token_of(actor).at != before
                )
                if self.persists and goes_on and actor.queued is None:
                    actor.queued = QueuedMove(
                        text=f"close in on {reach.target.name}", action=self.stored()
                    )
                return
        perform(scene, self._move(scene), actor, None, prompt)


def closing_in(
    scene: AnyScene, seat: AnySeat | None, action: AnyAction, persists: bool
) -> AnyAction:
    """The action itself, unless it is out of reach."""
    reach = None if seat is None or scene.fight.board is None else reach_of(scene, seat, action)
    if (
        seat is None
        or reach is None
        or moving.within(scene.fight, seat, reach.target, reach.squares)
    ):
        return action
    then = action.pinned(scene.fight).stored()
    return CloseIn(target=reach.target.id, then=then, persists=persists or None)


def label_for(foe: AnySeat) -> str:
    return f"Close in and attack {foe.name}"


def offered(
    scene: AnyScene, seat: AnySeat, choices: list[Choice], named: bool = True
) -> list[Choice]:
    """A turn's choices on a map. With `named`, the first at a foe is "Close in and attack"."""
    foes = {foe.id: foe for foe in scene.system.opponents(scene.fight, seat) if named}
    found, aimed = list(choices), dict[int, bool]()
    for place, choice in enumerate(choices):
        action = scene.system.action(choice.action)
        if (reach := reach_of(scene, seat, action)) is None:
            continue
        aimed[place] = seat.hidden or arrives(scene, seat, reach)
        foe = foes.pop(reach.target.id, None)
        if seat.hidden:  # The same button from near and far, or it would tell its reach.
            closer: AnyAction = CloseIn(target=reach.target.id, then=choice.action, persists=True)
            found[place] = choice.model_copy(update={"action": closer.stored()})
        elif (closer := closing_in(scene, seat, action, persists=True)) is not action:
            label = label_for(foe) if foe else f"Close in: {choice.label}"
            changes = {"label": clip(label, _LONGEST_LABEL), "action": closer.stored()}
            found[place] = choice.model_copy(update=changes)
    # What can be done this turn goes before what cannot.
    reordered = [found[place] for place in sorted(aimed, key=lambda place: not aimed[place])]
    for place, choice in zip(aimed, reordered, strict=True):
        found[place] = choice
    return found
