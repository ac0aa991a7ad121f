"""One action: is it awaited, and if so carry it out."""

from contextlib import suppress
from typing import Any

from bot.engine import moving
from bot.engine.actions import EVERYONE, Aimed, AnyAction, Finish, Move, Pass
from bot.engine.fight import AnySeat, ApprovalRequest, Phase
from bot.engine.prompts import NEWCOMER, TURN, Choice, Prompt
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import MAX_NOTE, clean_name, escape

MAX_REQUESTS = 10


def check(
    scene: AnyScene,
    action: AnyAction,
    actor: AnySeat | None,
    prompt: Prompt | None,
    *,
    any_distance: bool = False,
) -> None:
    """Refuses, or leaves the prompt that the action answers in `scene.prompt`."""
    fight = scene.fight
    answers_after_end = prompt is not None and fight.phase is Phase.ENDED
    if not (answers_after_end or isinstance(action, Finish)):
        fight.require(Phase.RUNNING)
    scene.prompt = prompt or fight.prompt_for(actor.id if actor else None, action.answers)
    if scene.prompt is None and not action.anytime:
        raise Refusal(_out_of_turn(scene, action, actor))
    if ids := [ref for _, p, ref in action.references() if p.guest and isinstance(ref, int)]:
        scene.guests = [fight.find(seat_id) for seat_id in ids]
    if isinstance(action, Move):
        assert actor is not None
        action.check(scene, actor)
        if fight.board and not any_distance and (reach := action.reach(scene, actor)):
            moving.require_reach(scene, actor, reach)
    else:
        action.check(scene)


def perform(
    scene: AnyScene,
    action: AnyAction,
    actor: AnySeat | None,
    say: str | None,
    prompt: Prompt | None,
) -> None:
    check(scene, action, actor, prompt)
    fight, prompt = scene.fight, scene.prompt
    if say is not None:
        words = escape(clean_name(say, "narration", MAX_NOTE))
        wording = "> {speaker}: “{words}”" if actor else "> GM: “{words}”"
        scene.report("say", wording, speaker=actor, words=words).seat = actor.id if actor else None
    if prompt is not None and fight.requests:
        fight.requests = [each for each in fight.requests if each.answers != prompt.identity]
    if isinstance(action, Move):
        assert actor is not None
        if scene.is_refereed(actor) and (what := action.needs_approval(scene, actor)):
            request_approval(scene, actor, action.pinned(fight), what, prompt)
            prompt = None
        elif fight.board is None:
            action.perform(scene, actor)
        else:
            _perform_on_map(scene, action, actor)
    else:
        action.perform(scene)
    scene.prompt = None
    if prompt is not None:
        fight.prompts = [other for other in fight.prompts if other.id != prompt.id]


def _perform_on_map(scene: AnyScene, move: Move[Any, Any], actor: AnySeat) -> None:
    reach = move.reach(scene, actor)
    if isinstance(move, Pass):
        moving.close_turns(scene, actor)
    elif reach or TURN in move.answers:
        targets = [reach.target] if reach else []
        with suppress(Refusal):
            targets += map(scene.fight.find, sorted(move.targets(), key=str))
        moving.note_move(scene, actor, targets)
    move.perform(scene, actor)
    if reach and actor.token:
        actor.token.excused = False


def request_approval(
    scene: AnyScene, seat: AnySeat, move: Move[Any, Any], what: str, prompt: Prompt | None = None
) -> None:
    fight = scene.fight
    if sum(request.seat == seat.id for request in fight.requests) >= MAX_REQUESTS:
        raise Refusal(f"{seat} already has {MAX_REQUESTS} things waiting for the GM's approval.")
    request = ApprovalRequest(id=fight.next_request, seat=seat.id, action=move.stored(), what=what)
    request.answers = prompt.identity if prompt else None
    named = move.targets() | {guest.id for guest in scene.guests}
    request.targets = [other.id for other in fight.seats if other.id in named]
    fight.requests.append(request)
    fight.next_request += 1
    report_request(scene, request, "requested", "🙋 {seat} asks the GM to approve: {what}")


def report_request(
    scene: AnyScene, request: ApprovalRequest, kind: str, wording: str, **facts: object
) -> None:
    seat = scene.fight.seat(request.seat)
    event = scene.report(kind, wording, seat=seat, what=request.what, **facts)
    event.seats["targets"] = request.targets


def seat_guests(scene: AnyScene, action: Aimed) -> None:
    """Find an action's guests among those who are seated already."""
    fight, scene.guests = scene.fight, []
    for name in action.guests():
        if name == EVERYONE:
            scene.guests += scene.system.players_standing(fight)
        else:
            side = scene.system.side_standing(fight, name) if action.takes_sides() else []
            scene.guests += side or [fight.find(name)]


def _out_of_turn(scene: AnyScene, action: AnyAction, actor: AnySeat | None) -> str:
    fight = scene.fight
    if actor is not None and TURN in action.answers:
        if any(p.seat == actor.id and p.kind != NEWCOMER for p in fight.awaited()):
            return f"{actor} has something to answer first. {fight.waiting_sentence()}"
        return (
            f"It is not {actor}'s turn. {fight.waiting_sentence()} "
            "`/orders queue` leaves a move for when it comes."
        )
    return f"{actor or 'The GM'} has nothing like that to answer. {fight.waiting_sentence()}"


def take(scene: AnyScene, prompt: Prompt, choice: Choice, say: str | None = None) -> None:
    actor = None if prompt.seat is None else scene.fight.seat(prompt.seat)
    perform(scene, scene.system.action(choice.action), actor, say, prompt)
