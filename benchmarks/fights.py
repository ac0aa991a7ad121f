"""Lobbies and random play on the engine alone, for the benchmarks of tactics and their tests."""

import random
from itertools import cycle, islice

from bot.dice.source import SeededDice
from bot.engine import Creation, EditContext, Scene, filled, lifecycle
from bot.engine.driver import SilentScene, play
from bot.engine.legal import legal_moves
from bot.engine.options import in_force
from bot.engine.prompts import FINISH
from bot.engine.situation import NPC_TACTIC, OFF
from bot.engine.tactics import PressOn

MOST_ANSWERS = 2000


def sheet_of(system, archetype=None):
    """With no archetype, what the game's `create` command makes from a name alone."""
    context = EditContext(in_force(system.options, {}), npc=True, by_gm=True)
    (form,) = (each.form for each in system.commands if issubclass(each.form, Creation))
    sheet = filled(form, {**(archetype.values if archetype else {}), "adult": True}).make(context)
    for edit in archetype.edits if archetype else ():
        edit.apply(sheet, context)
        sheet.fit_condition()
    return sheet


def team(system, size=4, *, archetypes=True):
    chosen = islice(cycle(system.archetypes if archetypes else [None]), size)
    return [sheet_of(system, archetype) for archetype in chosen]


def lobby(system, sheets, *, party=OFF, foes=OFF, options=None):
    """The same characters on both sides, under the options that `/setup` chooses."""
    options = {**system.recommended_options, NPC_TACTIC.name: foes, **(options or {})}
    scene = Scene(system, lifecycle.open_fight(system, options), SeededDice(0))
    for side, tactic in (("party", party), ("foes", foes)):
        npc = side == "foes" and not system.needs_no_gm
        for number, sheet in enumerate(sheets, 1):
            name = f"{'Foe' if side == 'foes' else 'Hero'} {number}"
            lifecycle.take_seat(scene, name, sheet, side=side, npc=npc).tactic = tactic
    return scene.result()


def play_by_hand(system, fight, seed, pick):
    """Plays a lobby out. Returns the fight, and for each wait the seats that were awaited.

    `pick(fight, prompt)` answers what no tactic does. Those awaited together make one wait.
    """
    dice, waits, together = SeededDice(seed), [], set()
    scene = SilentScene(system, fight, dice)
    lifecycle.begin(scene)
    fight = scene.fight
    for _ in range(MOST_ANSWERS):
        owed = [prompt for prompt in fight.awaited() if prompt.kind != FINISH]
        if fight.decided or not owed:
            break
        if not any(prompt.id in together for prompt in owed):
            together = {prompt.id for prompt in owed}
            waits.append([prompt.seat for prompt in owed])
        prompt = next(prompt for prompt in owed if prompt.id in together)
        play(SilentScene(system, fight, dice, copy=False), prompt.seat, pick(fight, prompt))
    return fight, waits


def wins_against_random(system, sheets, tactic, seeds):
    """How many fights the foes win on this tactic, against a uniform pick of the legal answers."""
    start, wins = lobby(system, sheets, foes=tactic), 0
    for seed in seeds:
        fight, _ = play_by_hand(system, start, seed, _at_random(system, random.Random(seed)))
        outcome = system.outcome(fight)
        wins += outcome is not None and outcome.winner == "foes"
    return wins


def _at_random(system, rng):
    def answers(move, prompt):
        action = system.action(move.choice.action)
        fits = move.prompt is prompt or (move.prompt is None and prompt.kind in action.answers)
        return fits and not isinstance(action, PressOn)  # That would be a tactic.

    def pick(fight, prompt):
        moves = legal_moves(system, fight, prompt.seat and fight.seat(prompt.seat))
        return rng.choice([move for move in moves if answers(move, prompt)])

    return pick
