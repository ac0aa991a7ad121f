"""Seeded random fights, and what must hold in every one of them, in any game."""

import random
from contextlib import suppress

from bot.engine import GiveTurn, Phase, flow, lifecycle
from bot.engine.actions import Finish
from bot.engine.grid import name_of
from bot.engine.moving import OutOfReach
from bot.engine.options import APPROVALS
from bot.engine.prompts import APPROVAL, FINISH
from bot.errors import Refusal
from tests.kit.rules_table import RulesTable


class Autoplayer:
    """How one game is played at random. Each game has one, in tests/systems/GAME/autoplay.py."""

    system = None

    def new_table(self, rng, seed):
        """A table that has not begun, with its options and order."""
        return RulesTable(self.system, seed=seed)

    def sheet(self, rng, npc):
        raise NotImplementedError

    def play(self, table, prompt, rng):
        """Answer this prompt. Override it to reach the moves that have no button."""
        table.choose(prompt, rng.choice(prompt.choices))

    def check(self, table):
        """Assert the game's own invariants, such as pools in range."""


def random_fight(
    player, seed, steps=120, reload=False, upheaval=0.08, watch=lambda table: None, mapped=False
):
    """With `upheaval`, people also come, go, return, time out and are handed turns mid-fight."""
    rng = random.Random(seed)
    table = player.new_table(rng, seed)
    if APPROVALS in table.system.options and seed % 3 == 2:
        table.fight.options.setdefault(APPROVALS.name, True)
    for number in range(rng.randint(2, 5)):
        _join(player, table, rng, npc=number % 2 == 1)
    if mapped:
        _lay_map(table, rng)
    table.begin()
    seen = set()
    for _ in range(steps):
        if reload:
            saved = table.fight.model_dump_json()
            table.fight = table.system.fight_type.model_validate_json(saved)
        _check(table, seen)
        player.check(table)
        watch(table)
        if table.fight.phase is Phase.ENDED:
            break
        if table.fight.phase is Phase.PAUSED:
            with table.step() as scene:
                lifecycle.resume(scene)
        elif rng.random() < upheaval:
            with suppress(Refusal):
                _upset(player, table, rng)
        elif table.fight.departures and rng.random() < upheaval * 2:
            table.come_back(rng.choice(table.fight.departures).seat.name)
        elif mapped and rng.random() < 0.15:
            _wander(table, rng)
        elif "Play on" in table.buttons(None) and rng.random() < 0.7:
            table.press(None, "Play on")
        elif prompts := _playable(table, rng):
            prompt = rng.choice(prompts)
            with suppress(OutOfReach):
                (Autoplayer() if prompt.kind == APPROVAL else player).play(table, prompt, rng)
        else:
            with table.step() as scene:
                flow.act(scene, Finish(), None)
    return table


def check_random_fight(player, seed, **how):
    """A fight saved and reloaded after every action matches the uninterrupted one."""
    whole = random_fight(player, seed, **how)
    reloaded = random_fight(player, seed, reload=True, **how)
    assert reloaded.fight == whole.fight
    assert reloaded.history == whole.history
    return whole


def _lay_map(table, rng):
    width, height = rng.randint(5, 12), rng.randint(4, 8)
    squares = [name_of((rng.randrange(width), rng.randrange(height))) for _ in range(width // 2)]
    table.lay_map(f"{width}x{height}", ", ".join(squares))


def _wander(table, rng):
    seats, board = table.fight.seats, table.fight.board
    up = [table.fight.seat(p.seat) for p in table.fight.prompts if p.seat] or seats
    square = name_of((rng.randrange(board.width), rng.randrange(board.height)))
    with suppress(Refusal, IndexError):
        other = rng.choice(seats).name
        table.move(
            rng.choice(up).name, rng.choice([square, f"toward {other}", f"away from {other}"])
        )


def _playable(table, rng):
    prompts = [prompt for prompt in table.fight.prompts if prompt.kind != FINISH]
    required = [prompt for prompt in prompts if not prompt.optional]
    if table.fight.decided and rng.random() < 0.3:
        return []
    return prompts if required and rng.random() < 0.3 else required


def _join(player, table, rng, npc):
    name = f"{'Foe' if npc else 'Hero'} {table.fight.next_seat:02}"
    sheet, hidden = player.sheet(rng, npc), npc and rng.random() < 0.3
    refereed = table.fight.begun and table.fight.options.get(APPROVALS.name) and not npc
    initiative = rng.randint(1, 20) if refereed else None
    table.join(name, sheet, npc=npc, hidden=hidden, initiative=initiative)


def _upset(player, table, rng):
    seats = table.fight.seats
    kind = (
        rng.choice(["join", "leave", "timeout", "turn", "side", "initiative"]) if seats else "join"
    )
    if kind == "join":
        _join(player, table, rng, npc=rng.random() < 0.5)
    elif kind == "leave":
        table.leave(rng.choice(seats).name)
    elif kind in ("side", "initiative"):
        value = rng.choice(seats).side if kind == "side" else str(rng.randint(1, 20))
        with table.step(by_gm=True) as scene:
            lifecycle.override(scene, scene.fight.seat(rng.choice(seats).id), kind, value)
    elif kind == "turn":
        table.act(None, GiveTurn(seats=[rng.choice(seats).id]))
    else:
        table.time_out()


def _check(table, seen):
    fight = table.fight
    if fight.begun:
        assert fight.awaited(), "a running fight awaits nobody"
        assert table.system.headline(fight)
        assert sorted(s.id for s in table.system.lineup(fight)) == [s.id for s in fight.seats]
        table.system.footnotes(fight)
    assert len({prompt.identity for prompt in fight.prompts}) == len(fight.prompts)
    open_ids = {prompt.id for prompt in fight.prompts}
    assert not any(-prompt_id in seen for prompt_id in open_ids), "a prompt id came back"
    seen |= {-prompt_id for prompt_id in seen - open_ids if prompt_id > 0} | open_ids
    for prompt in fight.prompts:
        assert prompt.seat is None or fight.has_seat(prompt.seat)
        assert fight.phase is not Phase.RUNNING or not prompt.forced
        labels = [choice.label for choice in prompt.choices]
        assert len(set(labels)) == len(labels)
    for seat in fight.seats:
        table.system.standing(fight, seat)
        assert (seat.token is None) == (fight.board is None)
        if fight.board:
            assert fight.board.holds(seat.token.at) and seat.token.at not in fight.board.blocked
