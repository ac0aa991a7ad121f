"""`/party` and `/inventory`."""

from bot.engine import Suggestion, goods, lifecycle
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import roster
from bot.services.party import holdings, members, resting
from bot.services.reply import (
    MAX_PICKS,
    MAX_ROWS,
    Button,
    Card,
    Pick,
    Reply,
    Row,
    Select,
    mention,
    panel,
)
from bot.services.views import verbs
from bot.storage import campaigns as stored
from bot.storage.characters import Character
from bot.text import bold

MOST_SHOWN = MAX_PICKS * (MAX_ROWS - 1)


async def show(call: Call) -> Reply:
    campaign, party = campaigns.here(call), await members.party(call)
    lines = [await _line(call, each) for each in party[:MOST_SHOWN]]
    lines += [f"…and {len(party) - MOST_SHOWN} more."] if party[MOST_SHOWN:] else []
    lines = lines or ["Nobody has brought a character yet. `/sheet create` makes one."]
    lines.append(f"**Stash**: {goods.listed((await holdings.stash(call)).goods) or 'empty'}")
    picks = [Pick(c.name, str(c.id)) for c in party[:MOST_SHOWN] if members.may_read(call, c)]
    rows: list[Row] = [
        Select("Open a sheet", verbs.PARTY_SHEET, str(start), picks[start : start + MAX_PICKS])
        for start in range(0, len(picks), MAX_PICKS)
    ]
    rests = resting.has_rule(call.system(campaign.system))
    buttons = _buttons(call, "give", *["rest"] * rests)
    if call.runs_campaign:
        label, to = ("Make sheets private", 0) if campaign.open_sheets else ("Share sheets", 1)
        buttons.insert(-1, Button(label, verbs.OPEN_SHEETS, str(to)))
    footer = "Everyone can read these sheets" if campaign.open_sheets else "Sheets are private"
    return panel(card=Card(campaign.name, lines, footer), rows=rows, buttons=buttons)


async def _line(call: Call, character: Character) -> str:
    who = await roster.live_character(call, character)
    fighting = ["in a fight"] if who.encounter and who.encounter.fight.begun else []
    pools = map(str, who.live_sheet.pools())
    return " · ".join([f"{who} {mention(character.owner_id)}", *pools, *_plight(who), *fighting])


def _plight(who: roster.LiveCharacter) -> list[str]:
    """In the game's own words, such as dead or dying."""
    system, fight = who.system, lifecycle.open_aside(who.system, who.options)
    fight.seats.append(seat := system.seat_type(id=1, name=who.name, side="", sheet=who.sheet))
    return (
        (system.standing(fight, seat).notes[:1] or ["down"])
        if system.is_beaten(fight, seat)
        else []
    )


def _buttons(call: Call, *tools: str) -> list[Button]:
    keys = [*tools, "award"] if call.runs_campaign else tools
    menu = Button("Menu", verbs.MENU, verbs.MENU_HERE)
    return [*(Button(f"{key.capitalize()}…", verbs.OPEN, f":{key}") for key in keys), menu]


async def open_sheet(call: Call, argument: str) -> Reply:
    """`MENU:CHARACTER`."""
    wanted = int(argument.partition(":")[2])
    character = next((each for each in await members.party(call) if each.id == wanted), None)
    if character is None:
        raise Refusal("That character is no longer in the party.")
    _require_readable(call, character)
    card = sheets.sheet_card(await roster.live_character(call, character))
    return panel(card=card, buttons=[Button("Back", verbs.PARTY, "")])


def _require_readable(call: Call, character: Character) -> None:
    if not members.may_read(call, character):
        raise Refusal(
            f"The sheet of {bold(character.name)} is private. A GM shares sheets in `/party`."
        )


async def share_sheets(call: Call, shared: bool) -> Reply:
    campaign = campaigns.run_here(call)
    campaign.open_sheets = shared
    await stored.save(call.tx, campaign)
    readers = "Everyone here" if shared else "Only its player and the GM"
    return campaigns.announce(call, campaign, f"📚 {readers} can read a sheet in `/party`.")


async def inventory(call: Call, name: str | None = None) -> Reply:
    """With no name: the character in use and the stash, and for a GM the whole party."""
    if name is not None:
        holders = [await holdings.named(call, name)]
    else:
        cast = (await members.party(call))[:MOST_SHOWN] if call.runs_campaign else []
        if not cast and (call.campaign is None or await roster.mine(call)):
            cast = [await roster.choose(call, None)]
        holders = [holdings.of(character) for character in cast]
        holders += [await holdings.stash(call)] if call.campaign else []
    for holder in holders:
        if holder.character is not None:
            _require_readable(call, holder.character)
    lines = [f"{each.subject}: {goods.listed(each.goods) or 'nothing'}" for each in holders]
    return panel(card=Card("Inventory", lines), buttons=_buttons(call, "give"))


async def suggest_readable(call: Call) -> list[Suggestion]:
    party = [each for each in await members.party(call) if members.may_read(call, each)]
    names = [members.STASH] * bool(call.campaign) + [each.name for each in party]
    return [*map(Suggestion, names), *await members.suggest_own(call)]
