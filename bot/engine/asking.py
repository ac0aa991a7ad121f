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
        earlier, asked = known.get(ask.identity), vars(ask)
        if earlier is None or (earlier.optional and not ask.optional):
            prompts.append(Prompt(id=fight.next_prompt, **asked))
            scene.untried.add(fight.next_prompt)
            fight.next_prompt += 1
        else:
            unchanged = asked.items() <= vars(earlier).items()
            prompts.append(earlier if unchanged else Prompt(id=earlier.id, **asked))
    fight.prompts = prompts


def _asks(scene: AnyScene) -> list[Ask]:
    fight, system = scene.fight, scene.system
    if fight.phase is Phase.LOBBY:
        return []
    if fight.phase is Phase.ENDED:
        return system.after_end(fight)
    if fight.aside:
        system.advance_aside(scene)
        return system.waiting_on(fight)
    system.advance(scene)
    asks = system.waiting_on(fight)
    _note_decision(scene)
    stalled = all(ask.optional for ask in asks)
    if fight.decided or stalled:
        text = "end the encounter" if stalled else "end the encounter, or play on"
        end, owed = Finish().offer("End encounter"), stalled or scene.happened("decided")
        ask = Ask(kind=FINISH, seat=None, text=text, choices=[end], open_ended=True)
        ask.optional = not owed
        asks.append(ask)
    return asks


def _note_decision(scene: AnyScene) -> None:
    fight = scene.fight
    if (sides := len({seat.side for seat in fight.seats})) > fight.most_sides:
        fight.most_sides = sides
    outcome = scene.system.outcome(fight)
    if fight.decided == (outcome is not None):
        return
    fight.decided = not fight.decided
    if outcome and outcome.winner is not None:
        standing = [fight.seat(seat_id) for seat_id in outcome.standing]
        wording = "{standing}." if len(standing) == 1 else "{side}."
        wording = "🏆 Only one side is left standing: " + wording
        scene.report("decided", wording, standing=standing, side=bold(outcome.winner))
    elif outcome:
        scene.report("decided", "🏆 Nobody is left standing.")
