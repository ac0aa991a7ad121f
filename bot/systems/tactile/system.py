"""The game as the engine sees it."""

from collections.abc import Iterator
from typing import Any, NoReturn

from bot.engine import ASKED, Ask, Choice, OrderKind, Pass, Prompt, Standing, System
from bot.engine.prompts import NEXT
from bot.errors import Refusal
from bot.systems.tactile import (
    absence,
    asked,
    calls,
    cards,
    chits,
    foes,
    outcomes,
    possessions,
    rolls,
    sacrifice,
    tactics,
    tokens,
    turns,
)
from bot.systems.tactile.actions import distinct, require_alive
from bot.systems.tactile.archetypes import ARCHETYPES
from bot.systems.tactile.commands import COMMANDS
from bot.systems.tactile.help import HELP
from bot.systems.tactile.hints import HINTS
from bot.systems.tactile.outcomes import SPOIL
from bot.systems.tactile.rolls import THREATENED
from bot.systems.tactile.sacrifice import RESCUE, SACRIFICE
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.state import TactileFight, TactileScene, TactileSeat, TactileState
from bot.systems.tactile.tactics import TactileSituation

_ROLLING = ("roll", *(f"spend {count}" for count in range(1, rolls.MOST_SPEND_BUTTONS + 1)))
_VERDICTS = ("approve", "refuse")


class Tactile(System[TactileSheet, TactileState]):
    name = "tactile"
    title = "Tactile and Generic TTRPG"
    create_command = "/tactile create"
    help = HELP
    options = (tokens.MODE,)
    keeps_table = True
    time_unit = "exchange"
    sheet_type = TactileSheet
    state_type = TactileState
    commands = COMMANDS
    archetypes = ARCHETYPES
    trades = True
    harm_events = ("chit",)
    working_events = ("aim", "stands", "turn")
    order_kinds = (
        OrderKind(THREATENED, (*_ROLLING, "no defence"), "A defence roll", reserve="tokens"),
        OrderKind(ASKED, (*_ROLLING, "decline"), "An action roll", reserve="tokens"),
        OrderKind(RESCUE, ("sacrifice", "stand back"), "An ally about to die", reserve="chits"),
        OrderKind(
            SPOIL, ("spoil", "let it stand"), "A success you can spoil", "tokens", for_gm=True
        ),
        OrderKind(SACRIFICE, _VERDICTS, "A chit offered for another's", for_gm=True),
        OrderKind(possessions.ITEM, _VERDICTS, "A possession asked for", for_gm=True),
        OrderKind(NEXT, (turns.ALL, turns.FOES), "Who acts, when nobody is awaited", for_gm=True),
    )
    check_examples = asked.EXAMPLES
    own_check = staticmethod(asked.own_check)
    open_rolls = staticmethod(asked.open_rolls)
    close_rolls = staticmethod(asked.close_rolls)

    def begin(self, scene: TactileScene) -> None:
        if tokens.referee_spoils(scene.fight):
            line = "Scene in {mode} mode. {referee_pool}"
            scene.report("mode", line, mode=scene.option("mode"), **tokens.pool_facts(scene.fight))

    def advance(self, scene: TactileScene) -> None:
        rolls.release_attacks(scene)
        outcomes.settle_throws(scene)
        chits.settle_losses(scene)

    def advance_aside(self, scene: TactileScene) -> None:
        outcomes.settle_throws(scene)

    def waiting_on(self, fight: TactileFight) -> list[Ask]:
        asks = rolls.asks(fight) + outcomes.asks(fight) + sacrifice.asks(fight)
        asks += calls.asks(fight) + cards.asks(fight) + turns.asks(fight)
        if not fight.aside and all(ask.optional for ask in asks):
            asks.append(turns.referee_ask(fight, self.players_standing(fight)))
        return _with_claim(fight, asks)

    def after_end(self, fight: TactileFight) -> list[Ask]:
        return _with_claim(fight, sacrifice.offer_asks(fight) or absence.leaver_asks(fight))

    left_to_settle = after_end  # A claim changes only goods, so it outlasts a change of sheet.

    def joined(self, scene: TactileScene, seat: TactileSeat) -> None:
        """A latecomer acts when the referee says, like everyone else."""

    def set_aside(self, fight: TactileFight, seat: TactileSeat) -> dict[str, Any]:
        return absence.set_aside(fight, seat)

    def leaving(self, scene: TactileScene, seat: TactileSeat) -> None:
        absence.leave(scene, seat)

    def returned(self, scene: TactileScene, seat: TactileSeat, kept: dict[str, Any]) -> None:
        absence.come_back(scene, seat, kept)

    def finish(self, scene: TactileScene) -> None:
        """A pending throw stands, and a last chit at stake is lost unless one is offered for it."""
        state = scene.state
        while state.throws:
            outcomes.conclude(scene, state.throws.pop(0))
        chits.settle_losses(scene, over=True)
        at_stake = [loss for loss in state.losses if state.is_dying(loss.seat)]
        scene.fight.state = TactileState(claims=state.claims, losses=at_stake, serial=state.serial)
        super().finish(scene)

    def overridden(self, scene: TactileScene, seat: TactileSeat) -> None:
        chits.after_change(scene, seat)

    def pass_turn(self, scene: TactileScene, seat: TactileSeat) -> None:
        scene.report("passed", "{seat} passes.", seat=seat)
        scene.state.end_turn(seat.id)

    def give_turn(self, scene: TactileScene, seats: list[TactileSeat]) -> None:
        """These seats replace whoever was to act."""
        state, seats = scene.state, distinct(seats)
        for seat in seats:
            require_alive(seat)
        chosen = [seat.id for seat in seats]
        replaced = [scene.fight.seat(seat) for seat in state.up if seat not in chosen]
        state.up, state.idle = chosen, True
        state.handouts += 1
        state.foes_next = not all(seat.npc for seat in seats)
        state.lulls += any(not seat.npc for seat in seats)
        line = "👉 The referee gives the turn to {seats}"
        line += ", in place of {replaced}." if replaced else "."
        scene.report("turn", line, seats=seats, replaced=replaced)

    def rest(self, days: int) -> NoReturn:
        raise Refusal(
            "In Tactile, rest restores nothing by itself. The referee gives tokens back with "
            "`/tactile session`, and heals with `/tactile chits`."
        )

    def is_out(self, fight: TactileFight, seat: TactileSeat) -> bool:
        return seat.sheet.dead

    def blank_sheet(self) -> TactileSheet:
        return TactileSheet()

    def headline(self, fight: TactileFight) -> str:
        return f"Scene in {tokens.mode(fight)} mode" if tokens.referee_spoils(fight) else "Scene"

    def standing(self, fight: TactileFight, seat: TactileSeat) -> Standing:
        sheet = seat.sheet
        # Values and not pools, because a pool would be drawn as a bar and not as emoji.
        pools = [sheet.drawn_chits()] if seat.npc else [sheet.token_pool(), sheet.drawn_chits()]
        notes = ["dead"] if sheet.dead else []
        if fight.state.is_dying(seat.id):
            notes.append("last chit at stake")
        return Standing(values=list(map(str, pools)), notes=notes)

    def footnotes(self, fight: TactileFight) -> list[str]:
        return [tokens.shown_pool(fight)] if tokens.referee_spoils(fight) else []

    def moves(self, fight: TactileFight, seat: TactileSeat) -> list[Choice]:
        return turns.moves(fight, seat)

    def moves_against(
        self, fight: TactileFight, seat: TactileSeat, opponents: list[TactileSeat]
    ) -> list[Choice]:
        aims = {None, *(opponent.id for opponent in opponents)}
        return [c for c in turns.moves(fight, seat) if c.action.data.get("target") in aims]

    def all_moves(self, fight: TactileFight, seat: TactileSeat) -> Iterator[Choice]:
        if not fight.state.first_request(seat.id):
            yield from turns.moves(fight, seat)
        yield from turns.all_rolls(fight, seat)
        for other in fight.seats:
            yield sacrifice.sacrifice_choice(seat, other, named=True)
        for name in seat.held:
            yield possessions.Item(names=name, remove=True).offer(f"Drop {name}")

    def read_move(
        self, fight: TactileFight, seat: TactileSeat, text: str
    ) -> rolls.Roll | Pass | foes.Menace:
        return turns.read_move(fight, seat, text)

    def tactics(self, situation: TactileSituation, prompt: Prompt) -> list[Choice]:
        return tactics.for_seat(situation, prompt)

    def tactics_for_gm(self, fight: TactileFight, prompt: Prompt) -> list[Choice]:
        return tactics.for_referee(fight, prompt, self.players_standing(fight))

    def health(self, fight: TactileFight, seat: TactileSeat) -> float:
        return min(1.0, seat.sheet.chits / seat.sheet.max_chits)

    def elapsed(self, fight: TactileFight) -> int:
        return fight.state.handouts

    def hint(self, fight: TactileFight, prompt: Prompt) -> str:
        return HINTS.get(prompt.kind, "")


def _with_claim(fight: TactileFight, asks: list[Ask]) -> list[Ask]:
    """A claim waits behind anything else that the referee would answer with Approve."""
    open_now = {None, *(ask.identity for ask in asks)}
    requested = any(request.answers in open_now for request in fight.requests)
    busy = requested or any(ask.kind == SACRIFICE for ask in asks)
    return asks if busy else asks + possessions.asks(fight)
