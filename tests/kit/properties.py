"""What the engine's interfaces promise, checked at each step of any game's random fights."""

import random

from bot.dice.source import ScriptedDice, SeededDice
from bot.engine import FINISH, NumberField, Scene, driver
from bot.engine.events import PUBLIC
from bot.engine.legal import legal_moves
from bot.engine.views import view
from bot.errors import Refusal
from bot.text import bold
from tests.kit.fair_play import check_fair_play
from tests.kit.random_fights import random_fight

MOVES_TRIED = 4


def check_properties(player, seed, steps=40, mapped=False):
    rng = random.Random(seed)

    def watch(table):
        check_legal_moves(table, rng)
        check_hidden_numbers(table, rng)
        check_stored_references(table)
        check_fair_play(table, rng)

    table = random_fight(player, seed, steps, watch=watch, mapped=mapped)
    check_events(table)
    check_driver(random_fight(player, seed, steps=0, mapped=mapped), seed)


def check_driver(table, seed, moves=6):
    """Playing in place and in silence gives the state that whole, validated steps give."""
    system, start, played = table.system, table.fight, []
    table.dice = ScriptedDice(then=SeededDice(seed))
    while len(played) < moves and not table.fight.decided:
        prompt = table.fight.awaited()[0]
        legal = legal_moves(system, table.fight, prompt.seat and table.fight.seat(prompt.seat))
        if prompt.kind == FINISH or not legal:
            break
        played.append(legal[0])
        with table.step() as scene:
            driver.play(scene, prompt.seat, legal[0])
    again = iter(played)
    result = driver.play_out(system, start, SeededDice(seed), lambda *_: next(again), len(played))
    assert result.fight.model_dump() == table.fight.model_dump()


def check_legal_moves(table, rng):
    """Listing changes nothing, every button is legal, and a legal move is accepted."""
    system, fight = table.system, table.fight
    before = fight.model_dump_json()
    seats = {prompt.seat for prompt in fight.prompts} | {
        s.id for s in rng.sample(fight.seats, min(1, len(fight.seats)))
    }
    tried = []
    for seat_id in sorted(seats, key=lambda each: each or 0):
        seat = seat_id and fight.seat(seat_id)
        legal = legal_moves(system, fight, seat)
        tried += [(seat_id, move) for move in legal]
        # A hidden seat's buttons are public, so they cannot follow its numbers.
        if fight.phase == "running" and not (seat and seat.hidden):
            offered = {c.label for p in fight.prompts if p.seat == seat_id for c in p.choices}
            assert offered <= {move.choice.label for move in legal}
    assert fight.model_dump_json() == before
    for seat_id, move in rng.sample(tried, min(MOVES_TRIED, len(tried))):
        scene = Scene(system, fight, SeededDice(rng.randrange(1000)))
        driver.play(scene, seat_id, move)
        scene.result()


def check_hidden_numbers(table, rng):
    """Another number on a hidden sheet changes nothing for a player, short of felling it."""
    system, fight = table.system, table.fight
    hidden = [seat for seat in fight.seats if seat.hidden]
    if not hidden:
        return
    seat, other = rng.choice(hidden), system.copy(fight)
    changed = other.seat(seat.id)
    for _ in range(3):
        field = rng.choice([f for f in changed.sheet.fields() if isinstance(f, NumberField)])
        try:
            field.set(
                str(max(field.low, min(field.high, field.value + rng.choice([-2, -1, 1, 2]))))
            )
        except Refusal:
            return
    changed.sheet.fit_condition()
    if not (system.is_beaten(fight, seat) or system.is_beaten(other, changed)):
        assert _seen_by_players(system, other) == _seen_by_players(system, fight)


def _seen_by_players(system, fight):
    asks = system.waiting_on(fight) if fight.begun else []
    players = [seat for seat in fight.seats if not seat.npc]
    return (
        view(system, fight, PUBLIC),
        [(ask.seat, ask.kind, ask.text, [c.label for c in ask.choices]) for ask in asks],
        [[move.choice.label for move in legal_moves(system, fight, seat)] for seat in players],
    )


def check_stored_references(table):
    fight = table.fight
    stored = [choice.action for prompt in fight.prompts for choice in prompt.choices]
    for action in map(table.system.action, stored):
        assert action.pinned(fight) == action, f"a button holds a name: {action!r}"


def check_events(table):
    """An event lists each seat that it names, and a roll has its faces."""
    for event in table.history:
        told = event.text + event.unveiled
        listed = {seat for seats in event.seats.values() for seat in seats}
        named = {seat_id for seat_id, name in table.names.items() if bold(name) in told}
        # In some games a side bears the name of the seat that began it.
        listed |= {n for n, name in table.names.items() if bold(name) == event.data.get("side")}
        assert named <= listed or "reason" in event.data, event
        assert "🎲" not in told or "faces" in event.data, event
