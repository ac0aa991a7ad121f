"""Turns what a game is waiting for into stored prompts, and notices when one side is left."""

from bot.engine import approvals, checks, closing, newcomers, placing
from bot.engine.actions import Finish, PlayOn
from bot.engine.fight import AnyFight, Phase
from bot.engine.prompts import FINISH, NEXT, TURN, Ask, Prompt
from bot.engine.scene import AnyScene
from bot.engine.tactics import with_press_on
from bot.text import bold


def refresh(scene: AnyScene, *, unread: bool = False) -> None:
    """Bring the stored prompts in line with what the game is waiting for.

    `unread` skips fitting buttons to the map, for prompts that another refresh will replace.
    """
    fight = scene.fight
    if fight.rewind:
        fight.rewind = None
    known = {prompt.identity: prompt for prompt in fight.prompts}
    prompts = []
    for ask in _asks(scene, unread):
        earlier, asked = known.get(ask.identity), vars(ask)
        if earlier is None or (earlier.optional and not ask.optional):
            prompts.append(Prompt(id=fight.next_prompt, **asked))
            scene.untried.add(fight.next_prompt)
            fight.next_prompt += 1
        else:
            if earlier.id in fight.fatal_prompts:
                asked = asked | {"default": None}
            unchanged = asked.items() <= vars(earlier).items()
            prompts.append(earlier if unchanged else Prompt(id=earlier.id, **asked))
    fight.prompts = prompts
    if fight.fatal_prompts:
        fight.fatal_prompts = [p.id for p in prompts if p.id in fight.fatal_prompts]


def _asks(scene: AnyScene, unread: bool) -> list[Ask]:
    fight, system = scene.fight, scene.system
    if fight.phase is Phase.LOBBY:
        return []
    if fight.phase is Phase.ENDED:
        for request in list(fight.requests):
            approvals.lapse(scene, request, "the fight is over")
        fight.newcomers, fight.checks = [], []
        return system.left_to_settle(fight)
    if fight.aside:
        system.advance_aside(scene)
        return system.waiting_on(fight) + checks.follow(scene)
    system.advance(scene)
    if fight.board:
        placing.make_room(scene)
    if fight.checks:
        checks.follow(scene)
    asks = system.waiting_on(fight)
    _note_decision(scene)
    if fight.board and not unread:
        asks = [_on_the_map(scene, ask) for ask in asks]
    if system.presses_on:
        asks = [with_press_on(scene, ask) for ask in asks]
    stalled = all(ask.optional for ask in asks)
    if fight.decided or stalled:
        asks = _with_ending(fight, asks, stalled)
    if fight.requests:
        asks = approvals.with_requests(scene, asks)
    return asks + newcomers.asks(fight) if fight.newcomers else asks


def _on_the_map(scene: AnyScene, ask: Ask) -> Ask:
    if ask.kind != TURN or ask.seat is None:
        return ask
    choices = closing.offered(scene, scene.fight.seat(ask.seat), ask.choices)
    return ask.model_copy(update={"choices": choices})


def _with_ending(fight: AnyFight, asks: list[Ask], stalled: bool) -> list[Ask]:
    """Until the GM plays on, a decided fight's turns are only offers."""
    choices, text = [Finish().offer("End encounter")], "end the encounter"
    end = Ask(kind=FINISH, seat=None, text=text, choices=choices, open_ended=True)
    if fight.playing_on:
        end.optional = not stalled
    elif not stalled:
        asks = [ask.as_offer() if ask.kind in (TURN, NEXT) else ask for ask in asks]
        end.text += ", or play on"
        end.choices.append(PlayOn().offer("Play on"))
    return [*asks, end]


def _note_decision(scene: AnyScene) -> None:
    fight = scene.fight
    if (sides := len({seat.side for seat in fight.seats})) > fight.most_sides:
        fight.most_sides = sides
    outcome = scene.system.outcome(fight)
    if fight.decided == (outcome is not None):
        return
    fight.decided, fight.playing_on = not fight.decided, False
    if outcome and outcome.winner is not None:
        standing = [fight.seat(seat_id) for seat_id in outcome.standing]
        wording = "{standing}." if len(standing) == 1 else "{side}."
        wording = "🏆 Only one side is left standing: " + wording
        scene.report("decided", wording, standing=standing, side=bold(outcome.winner))
    elif outcome:
        scene.report("decided", "🏆 Nobody is left standing.")
