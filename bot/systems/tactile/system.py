"""The game as the engine sees it."""

from bot.engine import Ask, Choice, Move, OrderKind, Standing, System
from bot.systems.tactile import (
    calls,
    cards,
    chits,
    outcomes,
    possessions,
    rolls,
    sacrifice,
    sessions,
    tokens,
    turns,
)
from bot.systems.tactile.help import HELP
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.state import (
    ASKED,
    ITEM,
    NEXT,
    RESCUE,
    SACRIFICE,
    SPOIL,
    THREATENED,
    Character,
    State,
    TactileFight,
    TactileScene,
)

_ROLLING = ("roll", *(f"spend {count}" for count in range(1, rolls.MOST_SPEND_BUTTONS + 1)))
_VERDICTS = ("approve", "refuse")


class Tactile(System[TactileSheet, State]):
    name = "tactile"
    title = "Tactile and Generic TTRPG"
    create_command = "/tactile create"
    help = HELP
    options = (tokens.MODE,)
    keeps_table = True
    sheet_type = TactileSheet
    state_type = State
    actions = (
        rolls.Roll,
        rolls.Decline,
        outcomes.Spoil,
        outcomes.LetItStand,
        calls.AskForRoll,
        calls.Threaten,
        calls.Trade,
        calls.CallAgain,
        calls.Withdraw,
        sacrifice.Sacrifice,
        sacrifice.StandBack,
        sacrifice.Accept,
        sacrifice.JudgeSacrifice,
        cards.Draw,
        cards.Pick,
        possessions.Item,
        possessions.JudgeClaim,
        sessions.Session,
        sessions.SetChits,
        sessions.Advance,
    )
    order_kinds = (
        OrderKind(THREATENED, (*_ROLLING, "no defence"), "A defence roll", reserve="tokens"),
        OrderKind(ASKED, (*_ROLLING, "decline"), "An action roll", reserve="tokens"),
        OrderKind(RESCUE, ("sacrifice", "stand back"), "An ally about to die", reserve="chits"),
        OrderKind(
            SPOIL, ("spoil", "let it stand"), "A success you can spoil", "tokens", for_gm=True
        ),
        OrderKind(SACRIFICE, _VERDICTS, "A chit offered for another's", for_gm=True),
        OrderKind(ITEM, _VERDICTS, "A possession asked for", for_gm=True),
        OrderKind(NEXT, (turns.ALL,), "Who acts, when nobody is awaited", for_gm=True),
    )

    def begin(self, scene: TactileScene) -> None:
        if tokens.referee_spoils(scene.fight):
            scene.tell("mode", f"{self.headline(scene.fight)}. {tokens.shown_pool(scene.fight)}")

    def advance(self, scene: TactileScene) -> None:
        outcomes.settle_throws(scene)
        chits.settle_losses(scene)

    def waiting_on(self, fight: TactileFight) -> list[Ask]:
        asks = rolls.asks(fight) + outcomes.asks(fight) + sacrifice.asks(fight)
        asks += cards.asks(fight) + turns.asks(fight)
        if not fight.aside and all(ask.optional for ask in asks):
            asks.append(turns.referee_ask(fight))
        if sacrifice.offered(fight) is None:
            # Both are answered with Approve, so only one is put to the referee at a time.
            asks += possessions.asks(fight)
        return asks

    def after_end(self, fight: TactileFight) -> list[Ask]:
        return possessions.asks(fight)

    def joined(self, scene: TactileScene, seat: Character) -> None:
        """A latecomer acts when the referee says, like everyone else."""

    def leaving(self, scene: TactileScene, seat: Character) -> None:
        _settle_now(scene, seat)
        scene.state.forget(seat.id, seat.name)

    def finish(self, scene: TactileScene) -> None:
        for seat in scene.fight.seats:
            _settle_now(scene, seat)
        scene.fight.state = State(claims=scene.state.claims, serial=scene.state.serial)
        super().finish(scene)

    def overridden(self, scene: TactileScene, seat: Character) -> None:
        chits.chits_were_set(scene, seat)

    def pass_turn(self, scene: TactileScene, seat: Character) -> None:
        scene.tell("passed", f"{seat} passes.")
        scene.state.end_turn(seat.id)

    def give_turn(self, scene: TactileScene, seats: list[Character]) -> None:
        turns.give(scene, seats)

    def is_out(self, fight: TactileFight, seat: Character) -> bool:
        return seat.sheet.dead

    def blank_sheet(self) -> TactileSheet:
        return TactileSheet()

    def headline(self, fight: TactileFight) -> str:
        return f"Scene in {tokens.mode(fight)} mode" if tokens.referee_spoils(fight) else "Scene"

    def standing(self, fight: TactileFight, seat: Character) -> Standing:
        sheet = seat.sheet
        # Given as values, so that the tokens and chits themselves stand where a bar would.
        pieces = [sheet.shown_chits()] if seat.npc else [sheet.shown_tokens(), sheet.shown_chits()]
        notes = ["dead"] if sheet.dead else []
        if fight.state.is_dying(seat.id):
            notes.append("last chit at stake")
        return Standing(values=pieces, notes=notes)

    def footnotes(self, fight: TactileFight) -> list[str]:
        return [tokens.shown_pool(fight)] if tokens.referee_spoils(fight) else []

    def moves(self, fight: TactileFight, seat: Character) -> list[Choice]:
        return turns.moves(fight, seat)

    def read_move(
        self, fight: TactileFight, seat: Character, text: str
    ) -> Move[TactileSheet, State]:
        return turns.read_move(fight, seat, text)


def _settle_now(scene: TactileScene, seat: Character) -> None:
    """Going away undoes nothing that was rolled: a throw stands, and a lethal loss falls."""
    for throw in [throw for throw in scene.state.throws if throw.request.seat == seat.id]:
        scene.state.throws.remove(throw)
        outcomes.conclude(scene, throw)
    if scene.state.is_dying(seat.id):
        chits.take_chit(scene, seat)
