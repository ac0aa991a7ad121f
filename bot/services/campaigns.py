"""`/campaign`: channels that share GMs, a game, rule options and deadlines."""

from bot.engine.goods import listed
from bot.engine.options import in_force, spell
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.encounter.clocks import AUTOPILOT, REMIND
from bot.services.encounter.commit import commit
from bot.services.reply import (
    STAND_IN,
    Button,
    Card,
    Reply,
    any_gm,
    channel_link,
    mention,
    timestamp,
)
from bot.services.views import verbs
from bot.storage import bestiary, campaigns, encounters, goods, progress_clocks, story
from bot.storage.campaigns import Campaign
from bot.text import bold, clean_name, clip, find, fold, listing

MAX_CAMPAIGNS = 100
MAX_GMS = 20
MAX_NAME = 80
MAX_HOURS = 24 * 60
MIN_HOURS = 0.1
CONFIRM_WITHIN = 15 * 60


async def start(call: Call, name: str, system_name: str) -> Reply:
    campaign = await found(call, name, call.find_system(system_name).name)
    text = (
        f"📚 {bold(campaign.name)} begins in {channel_link(call.place.root_id)} and its threads, "
        f"playing {call.system(campaign.system).title}, with {mention(call.user_id)} as GM.\n"
        "-# `/campaign deadline` sets how long a turn may wait; `/campaign link` adds a channel."
    )
    return Reply(call.with_warning(text))


async def found(call: Call, name: str, system_name: str) -> Campaign:
    """A new campaign in the caller's channel, with the caller as its GM."""
    require_organiser(call)
    if call.campaign is not None:
        raise Refusal("This channel already belongs to a campaign. `/campaign show` describes it.")
    name = await free_name(call, name)
    if len(await campaigns.in_server(call.tx, call.guild_id)) >= MAX_CAMPAIGNS:
        raise Refusal(f"A server holds at most {MAX_CAMPAIGNS} campaigns. End one first.")
    campaign = Campaign(call.guild_id, name, system_name, [call.user_id])
    await campaigns.save(call.tx, campaign)
    await campaigns.link(call.tx, campaign, call.place.root_id)
    call.campaign = campaign
    return campaign


async def free_name(call: Call, name: str) -> str:
    """The name as it is stored, if no campaign but this channel's has it."""
    name, own = clean_name(name, limit=MAX_NAME), call.campaign and call.campaign.id
    for other in await campaigns.in_server(call.tx, call.guild_id):
        if other.id != own and fold(other.name) == fold(name):
            raise Refusal(f"This server already has a campaign called {bold(name)}.")
    return name


async def link(
    call: Call,
    name: str | None = None,
    channel_id: int | None = None,
    may_post: bool = True,
    adult: bool = False,
) -> Reply:
    require_organiser(call)
    if not may_post:
        raise Refusal("You can only link a channel that you can post in.")
    own = await run_by_caller(call)
    if name is not None:
        campaign = find(name, own, "campaign of yours", lambda each: each.name)
    elif call.campaign is not None:
        campaign = run_here(call)
    elif len(own) == 1:
        campaign = own[0]
    elif own:
        raise Refusal(f"Say which `campaign`: {listing((bold(c.name) for c in own[:10]), 'or')}.")
    else:
        raise Refusal("You run no campaign in this server. Begin one with `/campaign start`.")
    channel_id = channel_id or call.place.root_id
    if await campaigns.linked_to(call.tx, call.guild_id, channel_id):
        raise Refusal(f"{channel_link(channel_id)} already belongs to a campaign.")
    await campaigns.link(call.tx, campaign, channel_id)
    await _recheck_deadlines(call, [channel_id])
    where = f"{channel_link(channel_id)} and its threads"
    reply = announce(call, campaign, f"📚 {where} now belong to {bold(campaign.name)}.")
    if call.system(campaign.system).adults_only and channel_id != call.place.root_id and not adult:
        reply.text += "\n⚠️ That channel is not age-restricted. The game is shut there until it is."
    return reply


async def unlink(call: Call) -> Reply:
    campaign = run_here(call, gated=False)
    if len(await campaigns.channels(call.tx, campaign)) == 1:
        raise Refusal("This is the campaign's only channel. Link another, or `/campaign end`.")
    await campaigns.unlink(call.tx, call.guild_id, call.place.root_id)
    await _recheck_deadlines(call, [call.place.root_id])
    return announce(call, campaign, "📚 This channel no longer belongs to a campaign.")


async def set_gm(call: Call, user_id: int, remove: bool = False) -> Reply:
    campaign = run_here(call)
    others = [gm for gm in campaign.gm_ids if gm != user_id]
    if remove and user_id not in campaign.gm_ids:
        raise Refusal(f"{mention(user_id)} is not a GM here. `/campaign show` lists those who are.")
    if remove and not others:
        raise Refusal("A campaign needs a GM. Name another before removing the last.")
    if len(others) >= MAX_GMS:
        raise Refusal(f"A campaign has at most {MAX_GMS} GMs.")
    now = "is no longer" if remove else "is now"
    # Worded first, since callers may be changing their own standing.
    reply = announce(call, campaign, f"📚 {mention(user_id)} {now} a GM of {bold(campaign.name)}.")
    campaign.gm_ids = others if remove else [*others, user_id]
    await campaigns.save(call.tx, campaign)
    if remove:
        await _hand_over_npcs(call, campaign, user_id)
    return reply


async def _hand_over_npcs(call: Call, campaign: Campaign, former_gm: int) -> None:
    """The remaining GMs are now awaited wherever an NPC of the former one was."""
    for channel_id in await campaigns.channels(call.tx, campaign):
        for row in await encounters.open_under(call.tx, call.guild_id, channel_id):
            if not (row.live and call.allows(row.system)) or row.practice:
                continue
            encounter = await fights.load(call, row)
            theirs = [id for id, s in encounter.seats.items() if s.npc and s.user_id == former_gm]
            if owed := [prompt.id for prompt in encounter.fight.awaited() if prompt.seat in theirs]:
                line = "📚 A former GM's NPCs pass to the campaign's GMs."
                encounter.scene.report("handed over", line)
                await commit(encounter, undoable=False, ping_prompts=owed, posted_by_caller=False)


async def set_option(call: Call, name: str, value: str) -> Reply:
    campaign = run_here(call)
    option = call.system(campaign.system).find_option(name)
    chosen = campaign.options[option.name] = option.read(value)
    await campaigns.save(call.tx, campaign)
    text = f"⚙️ `{option.name}` is now **{spell(chosen)}**. {option.help}"
    return announce(call, campaign, f"{text}\n-# Encounters already open keep their rules.")


async def set_deadline(call: Call, hours: float, then: str | None = None) -> Reply:
    campaign = run_here(call)
    await save_with_deadline(call, campaign, hours, then or REMIND)
    text = f"⏰ {deadline_text(call, campaign)}"
    return announce(call, campaign, call.with_warning(text) if hours else text)


async def save_with_deadline(call: Call, campaign: Campaign, hours: float, then: str) -> None:
    if hours != 0 and not MIN_HOURS <= hours <= MAX_HOURS:
        raise Refusal(f"`hours` runs from {MIN_HOURS} to {MAX_HOURS}, or is 0 for no deadline.")
    campaign.deadline_hours, campaign.on_deadline = hours or None, then
    await campaigns.save(call.tx, campaign)
    await _recheck_deadlines(call, await campaigns.channels(call.tx, campaign))


async def show(call: Call) -> Reply:
    campaign = here(call)
    system = call.system(campaign.system)
    channels = await campaigns.channels(call.tx, campaign)
    cast = await roster.brought(call)
    lines = [
        f"GMs: {', '.join(map(mention, campaign.gm_ids))}",
        f"Channels: {' '.join(map(channel_link, channels))}",
        deadline_text(call, campaign),
    ]
    values = in_force(system.options, campaign.options)
    lines += [f"`{o.name}` **{spell(values[o.name])}**: {o.help}" for o in system.options]
    lines += [f"{bold(each.name)} · {mention(each.owner_id)}" for each in cast]
    names = {each.id: each.name for each in cast}
    changes = [c for c in await campaigns.changes(call.tx, campaign) if c.character_id in names]
    lines += [
        f"✏️ {timestamp(c.at)}, a GM changed {bold(names[c.character_id])}: {clip(c.text, 150)}"
        for c in changes[-5:]
    ]
    return Reply(card=Card(campaign.name, lines, system.title))


async def end(call: Call, confirmed: str = "") -> Reply:
    """`confirmed` is `CAMPAIGN:TIME`, from the button under the warning."""
    campaign = run_here(call, gated=False)
    channels = await campaigns.channels(call.tx, campaign)
    for row in await encounters.fought_under(call.tx, call.guild_id, channels):
        if row.live:
            where = channel_link(row.channel_id)
            raise Refusal(f"An encounter is still open in {where}. `/encounter end` it first.")
    stash = await goods.in_stash(call.tx, campaign) if call.allows(campaign.system) else {}
    campaign_id, _, asked_at = confirmed.partition(":")
    is_confirmed = campaign_id == str(campaign.id) and call.now - int(asked_at) <= CONFIRM_WITHIN
    if not is_confirmed and (confirmed or await _keeps_anything(call, campaign)):
        return _end_warning(call, campaign)
    untold = ""
    if not is_confirmed and await story.channels_of(call.tx, campaign.id):
        await story.release_posts(call.tx, campaign.id)
        untold = "\n-# Its posts stay on Discord, but its recap and its story's page end with it."
    await bestiary.clear(call.tx, campaign)
    await campaigns.remove(call.tx, campaign)
    name = bold(campaign.name) if call.allows(campaign.system) else "The campaign"
    left = f"\nIts stash ends with it, and held: {listed(stash)}." if stash else ""
    text = f"📚 {name} has ended. Sheets stay with their owners.{left}{untold}"
    return announce(call, campaign, text)


async def _keeps_anything(call: Call, campaign: Campaign) -> bool:
    """Posts and rolls alone do not count: released scripts make them, and press no button."""
    tx = call.tx
    return bool(
        await bestiary.size(tx, campaign)
        or await progress_clocks.of(tx, campaign)
        or await goods.in_stash(tx, campaign)
        or await story.is_curated(tx, campaign.id)
    )


def _end_warning(call: Call, campaign: Campaign) -> Reply:
    text = (
        "⚠️ Ending this campaign deletes its story, stash, bestiary and clocks **for good**. "
        "A GM's `/campaign export` saves them first."
    )
    sure = Button(
        "End it and delete them", verbs.END_CAMPAIGN, f"{campaign.id}:{call.now}", danger=True
    )
    return Reply(text, private=True, buttons=[sure, Button("Keep it", verbs.CLOSE, "")])


def here(call: Call, gated: bool = True) -> Campaign:
    if call.campaign is None:
        raise Refusal("This channel belongs to no campaign. Use `/setup` or `/campaign start`.")
    if gated:
        call.system(call.campaign.system)
    return call.campaign


def run_here(call: Call, gated: bool = True) -> Campaign:
    campaign = here(call, gated)
    if not call.runs_campaign:
        raise Refusal(f"Only this campaign's GM may do that: ask {any_gm(campaign.gm_ids)}.")
    return campaign


def require_own_gm(call: Call) -> Campaign:
    """For the GMs' secrets, where a server manager cannot stand in unseen."""
    campaign = run_here(call)
    if call.user_id not in campaign.gm_ids:
        raise Refusal("Only this campaign's own GMs may do that. `/campaign gm` makes you one.")
    return campaign


async def run_by_caller(call: Call) -> list[Campaign]:
    return [
        each
        for each in await campaigns.in_server(call.tx, call.guild_id)
        if call.allows(each.system) and (call.user_id in each.gm_ids or call.caller.manages_server)
    ]


def setup_button(call: Call) -> list[Button]:
    """For whoever may use `/setup` here."""
    if call.campaign is None:
        return [Button("Set up a campaign", verbs.SETUP, "")] if _is_organiser(call) else []
    may = call.runs_campaign and call.allows(call.campaign.system)
    return [Button("Change the campaign", verbs.SETUP, "")] if may else []


def _is_organiser(call: Call) -> bool:
    caller = call.caller
    has_role = call.server.gm_role_id in caller.role_ids
    return caller.manages_channels or caller.manages_server or has_role


def require_organiser(call: Call) -> None:
    if not _is_organiser(call):
        raise Refusal(
            "That needs Manage Channels, or the GM role that a manager names with "
            "`/settings gm-role`. Anyone can `/encounter start` without a campaign."
        )


def announce(call: Call, campaign: Campaign, text: str) -> Reply:
    return Reply(text if call.user_id in campaign.gm_ids else f"{STAND_IN}\n{text}")


def deadline_text(call: Call, campaign: Campaign) -> str:
    if not campaign.deadline_hours:
        return "Turns have no deadline."
    then = "the GM is told" if campaign.on_deadline == REMIND else "the default is taken"
    system = call.system(campaign.system)
    if campaign.on_deadline == AUTOPILOT and not system.players_act_alone:
        how = "autopilot plays for them" if system.has_attacks else "they count as away"
        then += f". After someone's second miss, {how} until they next act"
    hours = in_hours(campaign.deadline_hours)
    return f"Deadline: {hours} to answer, with a reminder at half time; then {then}."


def in_hours(hours: float) -> str:
    return f"{hours:g} hour{'' if hours == 1 else 's'}"


async def _recheck_deadlines(call: Call, channel_ids: list[int]) -> None:
    await encounters.make_due(call.tx, call.guild_id, call.now, channel_ids)
    call.wake(call.now)
