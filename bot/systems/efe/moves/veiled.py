"""A hidden seat's buttons. They are public, so they follow neither its numbers nor its sheet."""

from bot.engine import Choice, Prompt, performing, secret
from bot.engine.legal import why_not
from bot.engine.prompts import StoredAction
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove
from bot.systems.efe.sheet.tables import Threshold
from bot.systems.efe.state import EfeScene, EfeSeat
from bot.text import plain


class Attempt(EfeMove):
    """The move if it is legal, and otherwise the prompt's default."""

    kind = "attempt"
    answers = ("attacked", "counter", "tie", "after roll", "ally attacked", "follow up")

    move: StoredAction
    name: str

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        """A standing order is refused instead, so that it tries its next answer."""
        by_order = scene.events and scene.events[-1].kind == "order"
        if by_order and (refusal := self._refusal(scene, actor)):
            raise refusal

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        """Only the Judge's menu shows it, so it says what the button is."""
        own = (p for p in scene.fight.prompts if p.seat == actor.id and self._is_on(p))
        scene.prompt = next(own, scene.prompt)
        move = scene.system.action(self.move)
        assert isinstance(move, EfeMove)
        refusal = self._refusal(scene, actor)
        note = plain(str(refusal)) if refusal else move.chance(scene, actor)
        return " · ".join(filter(None, [self.name if self.name in list(Threshold) else "", note]))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        prompt, move = scene.prompt, self.move
        assert prompt is not None
        if refusal := self._refusal(scene, actor):
            scene.report("unable", "{reason}", seat=actor, reason=secret(refusal, actor))
            if prompt.default is None:
                scene.report("held back", "{seat} holds back.", seat=actor)
                return
            move = prompt.default.action
        performing.perform(scene, scene.system.action(move), actor, None, prompt)

    def _is_on(self, prompt: Prompt) -> bool:
        return self.stored() in (choice.action for choice in prompt.choices)

    def _refusal(self, scene: EfeScene, actor: EfeSeat) -> Refusal | None:
        move = scene.system.action(self.move)
        return why_not(scene.system, scene.fight, actor, move, scene.prompt)


def veil(seat: EfeSeat, choice: Choice) -> Choice:
    """A Threshold goes by its place on the sheet. Its `order` keeps its name."""
    if not seat.hidden:
        return choice
    label, owned = choice.label, list(map(str, seat.sheet.build.thresholds))
    return Attempt(move=choice.action, name=label).offer(
        f"Threshold {owned.index(label) + 1}" if label in owned else label,
        order=choice.order or label,
        left=choice.left,
    )


def unveil(choice: Choice) -> Choice:
    if choice.action.kind != Attempt.kind:
        return choice
    return choice.model_copy(update={"action": Attempt(**choice.action.data).move})
