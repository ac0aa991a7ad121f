"""`/menu` and More…: which menu the caller gets, and the one between fights."""

from bot.engine import authority
from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import lapsing, roster
from bot.services.encounter import model as fights
from bot.services.panels import composer, fight_menu
from bot.services.panels.menu_layout import TO_MENU, Section, Spot, lay_out
from bot.services.panels.menu_picks import campaign_section, commands, tools
from bot.services.play.answers import is_own
from bot.services.reply import Button, Card, Reply
from bot.services.views import verbs
from bot.services.views.verbs import AS_GM
from bot.storage import encounters

_HERE = verbs.MENU_HERE.rpartition(":")[2]


async def show(call: Call, note: str = "") -> Reply:
    """For the fight or the open roll that awaits the caller, else for this channel's fight."""
    rows = await encounters.awaiting(call.tx, call.guild_id, call.place.channel_id)
    for row in sorted(rows, key=lambda row: not row.live):
        if call.allows(row.system):
            encounter = await fights.load(call, row)
            lapsed = await lapsing.lapse(encounter)
            if any(is_own(encounter, prompt) for prompt in encounter.fight.awaited()):
                # This only reads, and buttons must name prompts that are stored.
                encounter = await fights.load(call, row) if lapsed else encounter
                return fight_menu.show(encounter, "", 0, "0", note)
    return await _past_asides(call, 0, note)


async def press(call: Call, argument: str) -> Reply:
    """`ENCOUNTER:SEAT:PAGE:TAG`, where any part may be empty. A menu adds the seat picked."""
    encounter_id, seat, page, tag, *picked = argument.rpartition(TO_MENU)[2].split(":")
    if encounter_id:
        encounter = await fights.of_button(call, int(encounter_id))
        if encounter.row.live or encounter.fight.prompts:
            # A post's More… has no page. Anyone may press it, so its seat counts for its owner.
            own = [str(each.id) for each in authority.own_seats(encounter.fight, encounter.viewer)]
            wanted = picked[0] if picked else seat if page or seat in [*own, AS_GM] else ""
            return fight_menu.show(encounter, wanted, int(page or 0), "0" if picked else tag, "")
    if tag == _HERE:
        return await _past_asides(call, int(page or 0), "")
    return await show(call)


async def pick(call: Call, argument: str) -> Reply:
    """`WHO:KEY` opens a task, unless the key leads to another part of the menu."""
    key = argument.partition(":")[2]
    if key.startswith(TO_MENU):
        return await press(call, key)
    return await composer.open_task(call, argument)


async def _past_asides(call: Call, page: int, note: str) -> Reply:
    if row := await fights.live_row(call):
        return fight_menu.show(await fights.load(call, row), "", 0, "0", note)
    return await _between_fights(call, page, note)


async def _between_fights(call: Call, page: int, note: str) -> Reply:
    who = await roster.speaker(call, None, npcs=False)
    character = who.character if who else None
    playing = call.campaign if call.campaign and call.allows(call.campaign.system) else None
    system = who.system if who else call.system(playing.system) if playing else None
    key = f"m{character.id}" if character else ""
    picks = commands(system, who is not None, call.runs_campaign, False) if system else []
    picks += tools("roll order unorder away use" if who else "roll away")
    picks += tools("start") if call.campaign is None else []
    picks += tools("games")
    own = Section("own", "Dice and other commands", key, picks)
    table = campaign_section(call, system, who is not None, None)
    opens = call.campaign is not None and call.runs_campaign
    buttons = [Button("Open an encounter", verbs.START, "", primary=True)] if opens else []
    buttons.append(Button("Narrate", verbs.OPEN, f"{key}:say"))
    buttons += [Button("Recap", verbs.STORY, "")] if playing else []
    buttons += [Button("Sheet", verbs.SHEET, f"c{character.id}")] if character else []
    buttons += campaigns.setup_button(call)
    buttons.append(Button("New character", verbs.NEW, "pc", primary=who is None and not opens))
    if call.campaign is None or call.runs_campaign:
        buttons.append(Button("New NPC", verbs.NEW, "npc"))
    buttons.append(Button("Practice", verbs.PRACTICE, ""))
    title = who.name if who else playing.name if playing else "Turnkeeper"
    card = Card(title, ["There is no encounter in this channel."])
    spot = Spot(page=page, tag=_HERE)
    return lay_out(note, card, spot, [table, own] if playing else [own, table], buttons)
