"""What the referee hands out: a new session's tokens, life chits, and advancement."""

from typing import Annotated

from bot.engine import Edit, EditContext, Outside, Param, secret
from bot.errors import Refusal
from bot.systems.tactile import chits, tokens
from bot.systems.tactile.actions import ForCharacter, ForCharacters, TactileRuling, only_guest
from bot.systems.tactile.sheet import (
    ADVANCE_LENGTH,
    MAX_ADVANCES,
    MAX_CHITS,
    Chits,
    TactileSheet,
    Tokens,
)
from bot.systems.tactile.state import TactileScene, TactileSeat
from bot.text import clean_name, escape, find, fold, whole_number

FULL = "full"
_AMOUNT = Param("+1, -1, a new count, or full (if left out)", suggest=(FULL, "+1", "-1"))


class Refresh(Edit[TactileSheet]):
    tokens: int | None
    chits: int | None

    def apply(self, sheet: TactileSheet, context: EditContext) -> str:
        sheet.tokens = sheet.max_tokens if self.tokens is None else self.tokens
        if sheet.dead:
            return "stays dead"
        if self.chits is not None:
            sheet.chits = self.chits
        return f"{sheet.drawn_tokens()} · {sheet.drawn_chits()}"


class Session(TactileRuling):
    kind = "session"
    outside = Outside.ASIDE

    tokens: Tokens = None
    chits: Chits = None

    def for_the_absent(self) -> Refresh:
        return Refresh(tokens=self.tokens, chits=self.chits)

    def check(self, scene: TactileScene) -> None:
        _require_referee(scene, "starts a session")

    def perform(self, scene: TactileScene) -> None:
        fight, refresh = scene.fight, self.for_the_absent()
        line = "🌅 **A new session begins.**\n"
        line += "📈 Referee, write an advancement note for each survivor with `/tactile advance`."
        if tokens.referee_spoils(fight) or tokens.referee_tokens(fight):
            fight.table[tokens.POOL] = 0
            line += "\n{referee_pool}"
        players, changes = [seat for seat in fight.seats if not seat.npc], ""
        for seat in players:
            changes += f"\n✏️ {seat}: {refresh.apply(seat.sheet, scene.edit_context(seat))}"
        facts = dict(self) | tokens.pool_facts(fight)
        scene.report("session", line + "{changes}", seats=players, changes=changes, **facts)
        survivors = scene.system.players_standing(fight)
        for seat in survivors:
            chits.after_change(scene, seat)
        _warn_if_invited(scene, survivors)


class SetChits(ForCharacters):
    kind = "chits"
    outside = Outside.ASIDE

    amount: Annotated[str, _AMOUNT] = FULL

    def check(self, scene: TactileScene) -> None:
        _require_referee(scene, "gives and takes chits")
        self._new_count(self.seats(scene)[0].sheet)

    def perform(self, scene: TactileScene) -> None:
        for seat in self.seats(scene):
            was_dead, before = seat.sheet.dead, seat.sheet.chit_pool()
            seat.sheet.chits = self._new_count(seat.sheet)
            line, now = "✋ The referee sets {seat}'s chits", secret(seat.sheet.drawn_chits(), seat)
            scene.report("chits", line + ": {chits}", line + ".", seat=seat, chits=now)
            if seat.sheet.dead and fold(self.amount) != FULL:
                scene.report_shortfall(seat, before, -self._number())
            if not was_dead:
                chits.after_change(scene, seat)
            elif not seat.sheet.dead:
                scene.report("revived", "✨ {seat} lives again.", seat=seat)
        _warn_if_invited(scene, scene.guests)

    def _new_count(self, sheet: TactileSheet) -> int:
        """Healing stops at the allowance; only a plain number goes past it."""
        typed, ceiling = self.amount.strip(), max(sheet.chits, sheet.max_chits)
        if fold(typed) == FULL:
            return ceiling
        number = self._number()
        return number if typed[0].isdigit() else max(0, min(ceiling, sheet.chits + number))

    def _number(self) -> int:
        typed = self.amount.strip()
        return whole_number(typed, "`amount`, unless it is `full`,", -MAX_CHITS, MAX_CHITS)


class Advance(ForCharacter):
    kind = "advance"
    outside = Outside.ASIDE

    note: Annotated[str, Param("The note, or the start of one to strike")]
    remove: Annotated[bool, Param("Strike it")] = False

    def check(self, scene: TactileScene) -> None:
        _require_referee(scene, "writes advancement notes")
        self._note_for(only_guest(scene))

    def perform(self, scene: TactileScene) -> None:
        seat = only_guest(scene)
        note, notes = self._note_for(seat), seat.sheet.condition.advancement
        facts = {"seat": seat, "note": escape(note), "removed": self.remove}
        if self.remove:
            notes.remove(note)
            scene.report("advance", "✏️ The referee strikes a note on {seat}: {note}", **facts)
        else:
            notes.append(note)
            scene.report("advance", "📈 {seat} advances: {note}", **facts)
            _warn_if_invited(scene, [seat])

    def _note_for(self, seat: TactileSeat) -> str:
        note = clean_name(self.note, "note", ADVANCE_LENGTH)
        notes = seat.sheet.condition.advancement
        if self.remove:
            return find(note, dict.fromkeys(notes), f"note on {seat}")
        if seat.npc or seat.sheet.dead:
            raise Refusal(
                f"Only a player's character who survived advances, and {seat} is not one."
            )
        if len(notes) >= MAX_ADVANCES:
            raise Refusal(
                f"A sheet holds {MAX_ADVANCES} advancement notes. Strike one with `remove:True`."
            )
        return note


def _warn_if_invited(scene: TactileScene, seats: list[TactileSeat]) -> None:
    if invited := [seat for seat in seats if seat.guest]:
        line = "-# For {seats}, this lasts only if their player takes part here."
        scene.report("invited", line, seats=invited)


def _require_referee(scene: TactileScene, does: str) -> None:
    if not scene.by_gm:
        raise Refusal(
            f"Only the referee {does}. That is a GM of this campaign or of the scene here, "
            "or a server manager."
        )
