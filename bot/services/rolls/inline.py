"""Dice inside prose: `/say`, and rolling the `[[1d20+3]]` in a post of one's own."""

import re
from dataclasses import dataclass

from bot import dice
from bot.engine import Event
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters.sheets import GM_NAMES
from bot.services.encounter import beasts, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.encounter.roster import LiveCharacter
from bot.services.reply import Reply, private
from bot.services.rolls import history as roll_history
from bot.services.rolls.context import context_of
from bot.services.views.turn_card import render
from bot.storage import rolls
from bot.storage.rolls import HIDDEN, OPEN
from bot.text import bold, clean_name, clip, escape, fold, plural

MAX_TEXT = 1500
MAX_ROLLS = 10

# The lookahead leaves a label's own bracket inside, as in [[1d8[fire]]].
_INLINE = re.compile(r"\[\[(.*?)\]\](?!\])", re.DOTALL)
_HIDDEN_ROLL = "🔒 *hidden roll*"


@dataclass(frozen=True)
class Post:
    id: int
    author_id: int
    at: int
    text: str
    link: str


@dataclass(frozen=True)
class _Rolled:
    number: int
    result: dice.Result
    hidden: bool


async def say(call: Call, text: str, as_: str | None = None) -> Reply:
    row = await fights.live_row(call)
    if (
        row
        and row.system in call.services.systems
        and call.system_for_leaving(row.system).adults_only
    ):
        call.system(row.system)  # Words meant for it must not appear where it is shut.
    here = await fights.here_if_open(call)
    is_gm = here.viewer.gm if here and not here.fight.practice else call.runs_campaign
    narrates = is_gm and as_ is not None and fold(as_) == "gm"
    roller = None if narrates else await roster.speaker(call, as_, npcs=False)
    parts = _INLINE.split(clean_name(text, "text", MAX_TEXT))
    try:
        if any("[[" in prose for prose in parts[::2]):
            raise Refusal("A `[[` is never closed. Write each roll as `[[1d20+3]]`.")
        rolled = await _roll_all(call, roller, parts[1::2])
    except Refusal as refusal:
        raise Refusal(f"{refusal}\nYour text: {escape(text)}") from None
    own_name = call.caller.name + (" (a player)" if fold(call.caller.name) in GM_NAMES else "")
    name = roller or bold("GM" if narrates else own_name)
    opening = f"🛡️ The GM speaks for {roller}.\n" if _is_anothers(call, roller) else ""
    public, whole = (
        f"{opening}> {name}: “{_with_results(parts[::2], rolled, hide)}”{_roll_numbers(rolled)}"
        for hide in (True, False)
    )
    unveiled = whole if whole != public else ""
    if here is None or (roller and roller.system.adults_only and roller.system is not here.system):
        return Reply(public, whisper=private(unveiled) if unveiled else None)
    return await log_event(here, Event(kind="say", text=public, unveiled=unveiled))


async def log_event(encounter: Encounter, event: Event) -> Reply:
    encounter.scene.events.append(event)
    reply = render(await commit(encounter, undoable=False))
    if not reply.pings:  # A lobby would repeat its whole board under every remark.
        reply.card, reply.closing, reply.rows, reply.buttons = None, "", [], []
    return reply


async def roll_post(call: Call, post: Post) -> Reply:
    if post.author_id != call.user_id:
        raise Refusal("You can only roll the dice in a post of your own.")
    if post.at <= call.now - roll_history.SECONDS_KEPT:
        raise Refusal(f"That post is over {roll_history.DAYS_KEPT} days old. Use `/roll` instead.")
    if not await rolls.claim_post(call.tx, call.guild_id, post.id, call.now):
        raise Refusal("That post has been rolled already, and a post rolls once. See `/rolls`.")
    texts = _INLINE.findall(post.text)
    if not texts:
        raise Refusal("That post has no dice. Edit it to hold some, such as `[[1d20+3]]`.")
    roller = await roster.speaker(call, None, npcs=False)
    rolled = await _roll_all(call, roller, texts)
    heading = f"🎲 {roller or bold(call.caller.name)} rolls for {post.link}"
    shown = [_HIDDEN_ROLL if r.hidden else r.result.text(1600 // len(rolled)) for r in rolled]
    hidden = "\n".join(r.result.text(1800 // len(rolled)) for r in rolled if r.hidden)
    text = "\n".join([heading, *shown]) + _roll_numbers(rolled)
    return Reply(text, whisper=private(hidden) if hidden else None)


async def _roll_all(call: Call, roller: LiveCharacter | None, texts: list[str]) -> list[_Rolled]:
    if len(texts) > MAX_ROLLS:
        raise Refusal(f"That has {len(texts)} inline rolls; the limit is {MAX_ROLLS}.")
    context = await context_of(call, roller, *texts)
    rolled = []
    for text in texts:
        try:
            result = dice.roll(context.in_full(text), call.dice, context.names)
        except Refusal as refusal:
            raise Refusal(f"In {escape(f'[[{clip(text, 40)}]]')}: {refusal}") from None
        hidden = context.reveals_hidden(text)
        record = await roll_history.record(call, roller, str(result), HIDDEN if hidden else OPEN)
        rolled.append(_Rolled(record.number, result, hidden))
    return rolled


def _with_results(prose: list[str], rolled: list[_Rolled], hide: bool) -> str:
    results = [_HIDDEN_ROLL if hide and each.hidden else each.result.brief() for each in rolled]
    # The dots keep the spaces beside each roll, which escaping would trim.
    kept = [escape(f".{part}.")[1:-1] for part in prose]
    return "".join(part + result for part, result in zip(kept, [*results, ""], strict=True))


def _roll_numbers(rolled: list[_Rolled]) -> str:
    """A line of its own, which no typed text can start: it tells real rolls from typed ones."""
    if not rolled:
        return ""
    numbers = ", ".join(f"#{each.number}" for each in rolled)
    return f"\n-# 🎲 {plural(len(rolled), 'roll')}: {numbers}"


def _is_anothers(call: Call, roller: LiveCharacter | None) -> bool:
    if roller is None:
        return False
    if roller.seat is not None and roller.encounter is not None:
        return not roller.seat.npc and roller.seat.id not in roller.encounter.viewer.seats
    return roller.character is not None and not beasts.holds(call, roller.character)
