"""What the referee hands out: a new session's tokens, life chits, and advancement."""

from bot.engine import Edit, EditContext, Outside
from bot.errors import Refusal
from bot.systems.tactile import calls, chits, tokens
from bot.systems.tactile.sheet import (
    ADVANCE_LENGTH,
    MAX_ADVANCES,
    MAX_CHITS,
    MAX_TOKENS,
    TactileSheet,
    within,
)
from bot.systems.tactile.state import (
    Character,
    TactileRuling,
    TactileScene,
    distinct,
    names_in,
    survivors,
)
from bot.text import clean_name, escape, find, fold, listing, whole_number

FULL = "full"


class Refresh(Edit[TactileSheet]):
    tokens: int | None = None
    chits: int | None = None

    def apply(self, sheet: TactileSheet, context: EditContext) -> str:
        sheet.set_tokens(sheet.build.tokens if self.tokens is None else self.tokens)
        if sheet.dead:
            return "stays dead"
        if self.chits is not None:
            sheet.set_chits(self.chits)
        return f"{sheet.shown_tokens()} · {sheet.shown_chits()}"


class Session(TactileRuling):
    kind = "session"
    outside = Outside.ASIDE

    tokens: int | None = None
    chits: int | None = None

    def for_the_absent(self) -> Refresh:
        return Refresh(
            tokens=None if self.tokens is None else within(self.tokens, "tokens", 0, MAX_TOKENS),
            chits=None if self.chits is None else within(self.chits, "chits", 1, MAX_CHITS),
        )

    def perform(self, scene: TactileScene) -> None:
        _require_referee(scene, "starts a session")
        fight, refresh = scene.fight, self.for_the_absent()
        lines = [
            "🌅 **A new session begins.**",
            "📈 Referee, write an advancement note for each survivor with `/tactile advance`.",
        ]
        if tokens.referee_spoils(fight) or tokens.referee_tokens(fight):
            tokens.empty_pool(fight)
            lines.append(tokens.shown_pool(fight))
        for seat in fight.seats:
            if not seat.npc:
                lines.append(f"✏️ {seat}: {refresh.apply(seat.sheet, scene.edit_context(seat))}")
        scene.tell("session", "\n".join(lines))
        for seat in survivors(fight):
            chits.chits_were_set(scene, seat)
        _note_the_invited(scene, survivors(fight))


class SetChits(TactileRuling):
    kind = "chits"
    outside = Outside.ASIDE

    characters: str
    amount: str = FULL

    def guests(self) -> list[str]:
        return names_in(self.characters)

    def perform(self, scene: TactileScene) -> None:
        _require_referee(scene, "gives and takes chits")
        for seat in distinct(scene.guests):
            was_dead = seat.sheet.dead
            seat.sheet.set_chits(self._new_count(seat.sheet))
            line = f"✋ The referee sets {seat}'s chits"
            shown = f"{line}: {seat.sheet.shown_chits()}"
            scene.tell("chits", shown, veiled=f"{line}.", about=[seat])
            if was_dead and not seat.sheet.dead:
                scene.tell("revived", f"✨ {seat} lives again.")
            elif not was_dead:
                chits.chits_were_set(scene, seat)
        _note_the_invited(scene, scene.guests)

    def _new_count(self, sheet: TactileSheet) -> int:
        """Healing stops at the allowance; only a plain number goes past it."""
        typed, ceiling = self.amount.strip(), max(sheet.chits, sheet.build.chits)
        if fold(typed) == FULL:
            return ceiling
        number = whole_number(typed, "`amount`, unless it is `full`,", -MAX_CHITS, MAX_CHITS)
        if typed[0].isdigit():
            return number
        return max(0, min(ceiling, sheet.chits + number))


class Advance(TactileRuling):
    kind = "advance"
    outside = Outside.ASIDE

    character: str
    note: str
    remove: bool = False

    def guests(self) -> list[str]:
        return [self.character]

    def perform(self, scene: TactileScene) -> None:
        _require_referee(scene, "writes advancement notes")
        seat, note = calls.only(scene.guests), clean_name(self.note, "note", ADVANCE_LENGTH)
        notes = seat.sheet.condition.advancement
        if self.remove:
            note = find(note, dict.fromkeys(notes), f"note on {seat}")
            notes.remove(note)
            scene.tell("advance", f"✏️ The referee strikes a note on {seat}: {escape(note)}")
            return
        _require_room(seat)
        notes.append(note)
        scene.tell("advance", f"📈 {seat} advances: {escape(note)}")
        _note_the_invited(scene, [seat])


def _note_the_invited(scene: TactileScene, seats: list[Character]) -> None:
    if invited := listing(str(seat) for seat in seats if seat.guest):
        scene.tell("invited", f"-# For {invited}, this lasts only if their player takes part here.")


def _require_room(seat: Character) -> None:
    if seat.npc or seat.sheet.dead:
        raise Refusal(f"Only a player's character who survived advances, and {seat} is not one.")
    if len(seat.sheet.condition.advancement) >= MAX_ADVANCES:
        raise Refusal(
            f"A sheet holds {MAX_ADVANCES} advancement notes. Strike one with `remove:True`."
        )


def _require_referee(scene: TactileScene, does: str) -> None:
    if not scene.by_gm:
        raise Refusal(
            f"Only the referee {does}. That is a GM of this campaign or of the scene here, "
            "or a server manager."
        )
