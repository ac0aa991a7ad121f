"""One action: is it awaited, and if so carry it out."""

from bot.engine.actions import AnyAction, Finish, Move
from bot.engine.events import Event
from bot.engine.fight import AnySeat, Phase
from bot.engine.prompts import TURN, Choice, Prompt
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.text import MAX_NOTE, clean_name, escape


def perform(
    scene: AnyScene,
    action: AnyAction,
    actor: AnySeat | None,
    say: str | None,
    prompt: Prompt | None,
) -> None:
    fight = scene.fight
    afterword = prompt is not None and fight.phase is Phase.ENDED
    if not (afterword or isinstance(action, Finish)):
        fight.require(Phase.RUNNING)
    prompt = prompt or fight.prompt_for(actor.id if actor else None, action.answers)
    if prompt is None and not action.anytime:
        raise Refusal(_out_of_turn(scene, action, actor))
    if say is not None:
        words = escape(clean_name(say, "narration", MAX_NOTE))
        scene.events.append(_narration(actor, words))
    scene.prompt = prompt
    if isinstance(action, Move):
        assert actor is not None
        action.perform(scene, actor)
    else:
        action.perform(scene)
    scene.prompt = None
    if prompt is not None:
        fight.prompts = [other for other in fight.prompts if other.id != prompt.id]


def _narration(actor: AnySeat | None, words: str) -> Event:
    return Event(kind="say", text=f"> {actor or 'GM'}: “{words}”", seat=actor.id if actor else None)


def _out_of_turn(scene: AnyScene, action: AnyAction, actor: AnySeat | None) -> str:
    fight = scene.fight
    if actor is not None and TURN in action.answers:
        if any(prompt.seat == actor.id for prompt in fight.awaited()):
            return f"{actor} has something to answer first. {fight.waiting_sentence()}"
        return (
            f"It is not {actor}'s turn. {fight.waiting_sentence()} "
            "`/orders queue` leaves a move for when it comes."
        )
    return f"{actor or 'The GM'} has nothing like that to answer. {fight.waiting_sentence()}"


def take(scene: AnyScene, prompt: Prompt, choice: Choice, say: str | None = None) -> None:
    actor = None if prompt.seat is None else scene.fight.seat(prompt.seat)
    perform(scene, scene.system.action(choice.action), actor, say, prompt)
