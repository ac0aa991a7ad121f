"""Dice inside prose: the `[[1d20+3]]` in a `/say`, or in a message of one's own."""

import re
from dataclasses import dataclass

from bot import dice
from bot.engine import Event
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import roster
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.encounter.roster import LiveCharacter
from bot.services.reply import Reply, private
from bot.services.rolls import history as roll_history
from bot.services.rolls.context import context_of
from bot.services.views.turn_card import render
from bot.storage import rolls
from bot.storage.rolls import HIDDEN, OPEN
from bot.text import bold, clip, escape, plural

MAX_ROLLS = 10

# The lookahead leaves a label's own bracket inside, as in [[1d8[fire]]].
_INLINE = re.compile(r"\[\[(.*?)\]\](?!\])", re.DOTALL)
HIDDEN_ROLL = "🔒 *hidden roll*"


@dataclass(frozen=True)
class Post:
    id: int
    author_id: int
    at: int
    text: str
    link: str


@dataclass(frozen=True)
class Rolled:
    number: int
    result: dice.Result
    hidden: bool


def split(text: str) -> tuple[list[str], list[str]]:
    """The prose around the dice, and the dice."""
    parts = _INLINE.split(text)
    if any("[[" in prose for prose in parts[::2]):
        raise Refusal("A `[[` is never closed. Write each roll as `[[1d20+3]]`.")
    return parts[::2], parts[1::2]


def spans(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in _INLINE.finditer(text)]


async def log_event(encounter: Encounter, event: Event) -> Reply:
    encounter.scene.events.append(event)
    return without_board(render(await commit(encounter, undoable=False)))


def without_board(reply: Reply) -> Reply:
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
    rolled = await roll_all(call, roller, texts)
    heading = f"🎲 {roller or bold(call.caller.name)} rolls for {post.link}"
    shown = [HIDDEN_ROLL if r.hidden else r.result.text(1600 // len(rolled)) for r in rolled]
    hidden = "\n".join(r.result.text(1800 // len(rolled)) for r in rolled if r.hidden)
    text = "\n".join([heading, *shown]) + _roll_numbers(rolled)
    return Reply(text, whisper=private(hidden) if hidden else None)


async def roll_all(
    call: Call, roller: LiveCharacter | None, texts: list[str], secrecy: str = OPEN
) -> list[Rolled]:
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
        record = await roll_history.record(call, roller, str(result), HIDDEN if hidden else secrecy)
        rolled.append(Rolled(record.number, result, hidden))
    return rolled


def _roll_numbers(rolled: list[Rolled]) -> str:
    numbers = ", ".join(f"#{each.number}" for each in rolled)
    return f"\n-# 🎲 {plural(len(rolled), 'roll')}: {numbers}"
