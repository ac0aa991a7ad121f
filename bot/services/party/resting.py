"""`/rest`."""

import re
from typing import Any

from bot.engine import EVERYONE, AnySystem, Edit, EditContext, Suggestion
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import beasts, roster
from bot.services.party import members
from bot.services.reply import Button, Reply, private
from bot.services.views import verbs
from bot.storage import sheet_edits, story
from bot.storage.characters import Character
from bot.storage.story import Passage
from bot.text import ascii_digits, bold, escape, fold, listing, quoted

MAX_DAYS = 365
MAX_RESTING = 20
"""More in one transaction would keep other servers waiting."""
_LENGTH = re.compile(r"([0-9]{1,4}|an?)?(d|days?|nights?|long|w|weeks?)?")


async def rest(call: Call, who: str | None = None, length: str | None = None) -> Reply:
    """With nobody named, a GM rests the party, and a player the character in use."""
    if who is None and not call.runs_campaign:
        cast = [await roster.choose(call, None)]
    else:
        cast = await members.several(call, await members.split(call, who or EVERYONE))
    if len(cast) > MAX_RESTING:
        raise Refusal(f"At most {MAX_RESTING} characters rest at once. Name them in `who`.")
    passages, left_out = [], dict[tuple[bool, str], list[str]]()
    for character in cast:
        try:
            live = await roster.live_character(call, character)
            edit = _read_length(live.system, length or "1").with_dice(live.sheet, call.dice)
            what = await _foresee(call, character, edit)
        except Refusal as refusal:
            left_out.setdefault((character.npc, str(refusal)), []).append(bold(character.name))
        else:
            passages.append(await _rest(call, character, edit, what))
    lines = [(each.readers is not None, each.text) for each in passages]
    for (npc, why), names in left_out.items():
        lines.append((npc, f"{listing(names)} cannot rest. {why}"))
    if not passages:
        raise Refusal("\n".join(line for _, line in lines) or "There is nobody to rest.")
    told, secret = ("\n".join(line for npc, line in lines if npc is kind) for kind in (False, True))
    reply = Reply(told, whisper=private(secret) if secret else None) if told else private(secret)
    reply.buttons.append(Button("Undo", verbs.UNDO_REST, f"{passages[0].id}:{passages[-1].id}"))
    return reply


async def suggest_lengths(call: Call) -> list[Suggestion]:
    """The rests that the campaign's game names, or with no campaign those of one's characters."""
    own = [call.campaign] if call.campaign else await roster.mine(call)
    games = [call.system(each.system) for each in own if call.allows(each.system)]
    names = dict.fromkeys(name.replace("_", " ") for game in games for name in game.rest_names)
    return [*map(Suggestion, names or ("1 day", "3 days", "1 week"))]


def has_rule(system: AnySystem) -> bool:
    try:
        system.rest(1)
    except Refusal:
        return False
    return True


def _read_length(system: AnySystem, length: str) -> Edit[Any]:
    if named := system.named_rest(length):
        return named
    if (found := _LENGTH.fullmatch(fold(ascii_digits(length)))) and found[0]:
        number, unit = found[1] or "", found[2] or ""
        days = (int(number) if number.isdigit() else 1) * (7 if unit.startswith("w") else 1)
        if 1 <= days <= MAX_DAYS:
            return system.rest(days)
    names = f"{', '.join(map(escape, system.rest_names))} or " if system.rest_names else ""
    raise Refusal(
        f"`length` is {names}1 to {MAX_DAYS} days, as in `2 weeks`, not {quoted(length)}."
    )


async def _foresee(call: Call, character: Character, edit: Edit[Any]) -> str:
    """What the rest would do, or the reason against it. It changes nothing."""
    who = await roster.live_character(call, character)
    if not beasts.holds(call, character):
        if who.system.players_act_alone:
            raise Refusal("In this game only their own player rests them.")
        if not call.runs_campaign:
            raise Refusal("Only their player or the GM rests them.")
    if who.encounter and who.encounter.fight.begun:
        raise Refusal("Nobody rests in a fight that has begun.")
    if who.encounter and who.encounter.fight.exhibition:
        raise Refusal("An exhibition would not keep the rest.")
    context = EditContext(who.options, character.npc, call.runs_campaign)
    return edit.apply(who.sheet.model_copy(deep=True), context)


async def _rest(call: Call, character: Character, edit: Edit[Any], what: str) -> Passage:
    """A passage each, since `/sheet undo` takes back one character's rest."""
    earlier = await sheet_edits.last_of(call.tx, character.id)
    await sheets.edit_sheet(call, character, edit, quiet=True)
    made = await sheet_edits.last_of(call.tx, character.id)
    text = f"🏕️ {bold(character.name)}: {what}"
    passage = members.passage_about(call, story.REST, text, [character], character.npc)
    passage.data = {"character": character.id} if made != earlier else {}
    await story.save(call.tx, passage)
    if made is not None and made != earlier:
        await sheet_edits.tie_to_passage(call.tx, made, passage.id)
    return passage
