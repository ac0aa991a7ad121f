"""Turns what a game is waiting for into stored prompts, and notices when one side is left."""

from bot.engine.actions import Finish
from bot.engine.fight import Phase
from bot.engine.prompts import FINISH, Ask, Prompt
from bot.engine.scene import AnyScene
from bot.text import bold


def refresh(scene: AnyScene) -> None:
    """Bring the stored prompts in line with what the game is waiting for."""
    fight = scene.fight
    known = {prompt.identity: prompt for prompt in fight.prompts}
    prompts = []
    for ask in _asks(scene):
        earlier = known.get(ask.identity)
        if earlier is None or (earlier.optional and not ask.optional):
            prompts.append(Prompt(id=fight.next_prompt, **dict(ask)))
            scene.untried.add(fight.next_prompt)
            fight.next_prompt += 1
        else:
            prompts.append(Prompt(id=earlier.id, **dict(ask)))
    fight.prompts = prompts


def _asks(scene: AnyScene) -> list[Ask]:
    fight, system = scene.fight, scene.system
    if fight.phase is Phase.LOBBY:
        return []
    if fight.phase is Phase.ENDED:
        return system.after_end(fight)
    if fight.aside:
        return system.waiting_on(fight)
    system.advance(scene)
    asks = system.waiting_on(fight)
    _note_decision(scene)
    stalled = all(ask.optional for ask in asks)
    if fight.decided or stalled:
        just_decided = any(event.kind == "decided" for event in scene.events)
        asks.append(
            Ask(
                kind=FINISH,
                seat=None,
                text="end the encounter, or play on" if not stalled else "end the encounter",
                choices=[Finish().offer("End encounter")],
                optional=not (stalled or just_decided),
                open_ended=True,
            )
        )
    return asks


def _note_decision(scene: AnyScene) -> None:
    fight = scene.fight
    standing = [seat for seat in fight.seats if not scene.system.is_beaten(fight, seat)]
    sides = {seat.side for seat in standing}
    fight.most_sides = max(fight.most_sides, len({seat.side for seat in fight.seats}))
    if fight.most_sides > 1:
        decided = len(sides) <= 1
    else:
        decided = len(standing) <= 1 and len(standing) < len(fight.seats)
    if decided and not fight.decided:
        if not standing:
            scene.tell("decided", "🏆 Nobody is left standing.")
        else:
            winner = str(standing[0]) if len(standing) == 1 else bold(standing[0].side)
            scene.tell("decided", f"🏆 Only one side is left standing: {winner}.")
    fight.decided = decided
