"""Only a person kills a player's character: no default does, nor anything that one sets off."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.engine.checkpoint import Checkpoint
from bot.engine.fight import AnySeat
from bot.engine.prompts import Prompt
from bot.engine.scene import AnyScene

SPARED = "spared"


@contextmanager
def sparing_players(scene: AnyScene, prompt: Prompt) -> Iterator[None]:
    """Around an answer given with nobody there. If it kills, it is undone and the prompt waits."""
    living = {seat.id for seat in _players(scene, dead=False)}
    checkpoint = Checkpoint(scene)
    yield
    killed = [seat.id for seat in _players(scene, dead=True) if seat.id in living]
    if not (killed and scene.timed_out):
        return
    checkpoint.restore()
    fight = scene.fight
    if prompt.id not in fight.fatal_prompts:
        fight.fatal_prompts.append(prompt.id)
        line = "✋ Going on could kill {seats}, so a person must answer for {who}."
        seats = [fight.seat(seat_id) for seat_id in killed]
        scene.to_ping.append(None)
        scene.report(SPARED, line, who=fight.who(prompt), seats=seats)
    next(each for each in fight.prompts if each.id == prompt.id).default = None


def _players(scene: AnyScene, dead: bool) -> list[AnySeat]:
    fight = scene.fight
    return [s for s in fight.seats if not s.npc and scene.system.is_dead(fight, s) == dead]
