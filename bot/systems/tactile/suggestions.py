"""Autocomplete."""

from bot.engine import Suggestion
from bot.systems.tactile.state import Character, TactileScene


def possessions(scene: TactileScene, actor: Character) -> list[Suggestion]:
    return [Suggestion(name) for name in actor.sheet.condition.possessions]


def losers(scene: TactileScene, actor: Character) -> list[Suggestion]:
    """Those whose lost chit the actor could take over."""
    return [
        Suggestion(scene.fight.seat(loss.seat).name, "last chit" if loss.lethal else "")
        for loss in scene.state.losses
        if loss.seat != actor.id and loss.donor is None
    ]
