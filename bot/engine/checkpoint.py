"""Lets automatic play try something, and take it back."""

from bot.engine.scene import AnyScene


class Checkpoint:
    def __init__(self, scene: AnyScene) -> None:
        self._scene, self._fight = scene, scene.fight.model_dump_json()
        self._lengths = len(scene.events), len(scene.dice.drawn), len(scene.edits)
        self._untried = set(scene.untried)
        scene.budget.copied += len(self._fight)

    def restore(self) -> None:
        scene, (told, drawn, edited) = self._scene, self._lengths
        # In place, since whoever opened the scene may hold the fight.
        for name, value in scene.system.fight_type.model_validate_json(self._fight):
            setattr(scene.fight, name, value)
        scene.prompt, scene.untried = None, self._untried
        del scene.events[told:], scene.dice.drawn[drawn:], scene.edits[edited:]
