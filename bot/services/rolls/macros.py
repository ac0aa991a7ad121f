"""`/macro`: saved rolls of a user, a character or a campaign."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from bot import dice
from bot.dice.limits import MAX_CHARACTERS
from bot.dice.vocabulary import name_key
from bot.engine import Suggestion
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import roster
from bot.services.encounter.roster import LiveCharacter
from bot.services.reply import Card, Reply, private
from bot.services.rolls import context
from bot.storage import macros
from bot.storage.macros import Holder, Kind
from bot.text import bold, clean_name, clip, escape, find, fold

Scope = Literal["me", "character", "campaign"]

MAX_MACROS = 100
PAGE = 20

_KINDS: dict[Scope, Kind] = {"me": "user", "character": "character", "campaign": "campaign"}
_LAST_TERM = re.compile(r"(.*(?:[-+*/(;]|\bvs )\s*|)(.*)", re.IGNORECASE | re.DOTALL)


async def save(
    call: Call, name: str, text: str, scope: Scope | None = None, as_: str | None = None
) -> Reply:
    roller = await context.speaker(call, as_, as_gm=False)
    by_holder = await context.macros_by_holder(call, roller)
    holder = await _holder(call, by_holder, scope or ("me" if as_ is None else "character"), roller)
    values = roller.sheet.values() if roller else {}
    name, text = checked(name, text, context.merged(by_holder), values)
    held = by_holder[holder]
    old = [each for each in held if name_key(each) == name_key(name)]
    if not old and len(held) >= MAX_MACROS:
        raise Refusal(f"That list is full, at {MAX_MACROS} macros. `/macro remove` one first.")
    await macros.remove(call.tx, holder, *old)
    await macros.add(call.tx, holder, {name: text})
    lines = [f"💾 {bold(name)} now rolls {escape(text)}, for {_whose(call, holder, roller)}."]
    lines += [f"-# It was {escape(held[each])}" for each in old]
    lines.append(f"-# Use it as /roll {escape(name)}")
    return Reply("\n".join(lines), private=holder.kind != "campaign")


def checked(
    name: str, text: str, others: Mapping[str, str], values: Iterable[str]
) -> tuple[str, str]:
    """The name and dice as they are stored."""
    name, text = clean_name(name, "macro name"), clean_name(text, "macro", MAX_CHARACTERS)
    dice.check_macro(name, text, others, values)
    return name, text


async def remove(
    call: Call, name: str, scope: Scope | None = None, as_: str | None = None
) -> Reply:
    roller = await context.speaker(call, as_, as_gm=False)
    by_holder = await context.macros_by_holder(call, roller)
    if scope is not None:
        wanted = await _holder(call, by_holder, scope, roller)
        by_holder = {wanted: by_holder[wanted]}
    key = name_key(find(name, context.merged(by_holder), "macro"))
    holder, name = next((h, n) for h, held in by_holder.items() for n in held if name_key(n) == key)
    if holder.kind == "campaign":
        campaigns.run_here(call)
    await macros.remove(call.tx, holder, name)
    return Reply(
        f"🗑️ {bold(name)} is removed, for {_whose(call, holder, roller)}.\n"
        f"-# It was {escape(by_holder[holder][name])}",
        private=holder.kind != "campaign",
    )


async def list_macros(call: Call, page: int = 1, as_: str | None = None) -> Reply:
    roller = await context.speaker(call, as_, as_gm=False)
    by_holder = await context.macros_by_holder(call, roller)
    rows = [(holder, name) for holder, held in by_holder.items() for name in sorted(held, key=fold)]
    if not rows:
        return private("You have no macros here. Save one: `/macro set name:sword dice:1d20+5`.")
    pages = -(-len(rows) // PAGE)
    page = min(page, pages)
    lines, heading = [], None
    for holder, name in rows[(page - 1) * PAGE : page * PAGE]:
        if holder != heading:
            heading = holder
            lines.append(f"For {_whose(call, holder, roller)}:")
        lines.append(f"• {bold(name)}: {escape(by_holder[holder][name])}")
    more = f" · /macro list page:{page + 1} for more" if page < pages else ""
    footer = f"Page {page} of {pages}{more}" if pages > 1 else ""
    return Reply(private=True, card=Card("Macros", lines, footer))


async def suggest_names(call: Call, as_: str | None) -> list[Suggestion]:
    by_holder = await context.macros_by_holder(call, await context.speaker(call, as_, as_gm=False))
    return [Suggestion(name, clip(text, 50)) for name, text in context.merged(by_holder).items()]


async def suggest_dice(call: Call, typed: str | None, as_: str | None) -> list[Suggestion]:
    """Completes the last term with a macro or, after an operator, a sheet value."""
    typed = typed or ""
    found = _LAST_TERM.fullmatch(typed)
    assert found
    head, begun = found[1], fold(found[2])
    if begun[:1].isdigit():
        return []
    roller = await context.speaker(call, as_)
    if roller is not None and roller.is_veiled:
        return []
    notes = context.merged(await context.macros_by_holder(call, roller))
    if head and roller is not None:
        notes = notes | {name: str(value) for name, value in roller.live_sheet.values().items()}
    fits = [
        Suggestion(head + name, clip(notes[name], 50))
        for name in sorted(notes, key=fold)
        if fold(name).startswith(begun)
    ]
    # Sending picks the first choice, which must not add to a finished roll unasked.
    as_typed = fits and typed.strip() and all(fold(fit.value) != fold(typed) for fit in fits)
    return [Suggestion(typed), *fits] if as_typed and head else fits


async def _holder(
    call: Call, holders: Iterable[Holder], scope: Scope, roller: LiveCharacter | None
) -> Holder:
    if scope == "campaign":
        campaigns.run_here(call)
    holder = next((each for each in holders if each.kind == _KINDS[scope]), None)
    if holder is None and roller is not None:
        raise Refusal(f"{roller} has no stored sheet to keep macros on. Use `scope:me`.")
    if holder is None:
        raise Refusal(await roster.none_yet(call, None))
    return holder


def _whose(call: Call, holder: Holder, roller: LiveCharacter | None) -> str:
    if holder.kind == "campaign":
        return f"everyone in {bold(campaigns.here(call).name)}"
    return "you, everywhere" if holder.kind == "user" else str(roller)
