"""`/setup`: one form that makes this channel's campaign, or changes it."""

from collections.abc import Iterable

from bot.engine import AnySystem, Option
from bot.engine.options import APPROVALS, OptionValue, spell
from bot.engine.situation import AGGRESSIVE, NPC_TACTIC
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.clocks import AUTOPILOT, PASS, REMIND
from bot.services.reply import (
    MAX_PICKS,
    Blank,
    Button,
    Dialog,
    Pick,
    Reply,
    channel_link,
    mention,
)
from bot.services.views import verbs
from bot.storage.campaigns import Campaign
from bot.text import bold

USUAL_HOURS = 24
_HOURS = (1, 6, 12, USUAL_HOURS, 48, 72, 168)
_PACES = (
    Pick("Autopilot", AUTOPILOT, "The default is taken; after two misses, I play for them"),
    Pick("Remind the GM", REMIND, "The turn waits, and the GM is told"),
    Pick("Take the default", PASS, "The turn passes, and play goes on"),
)


async def open_form(call: Call) -> Reply:
    campaign = _editable(call)
    games = [Pick(game.title, game.name, game.summary) for game in call.open_systems()]
    if not games:
        raise Refusal("No game is on here. A manager turns one on in `/settings system`.")
    name, game, hours, pace = "", call.services.any_game, float(USUAL_HOURS), AUTOPILOT
    if campaign is not None:
        name, game, pace = campaign.name, campaign.system, campaign.on_deadline
        hours = campaign.deadline_hours or 0
    spans = sorted({*_HOURS, hours} - {0})
    deadlines = [Pick(campaigns.in_hours(each), str(float(each))) for each in spans]
    deadlines.append(Pick("No deadline", "0.0"))
    where = "Played in this channel and its threads"
    blanks = [
        Blank("name", "Name", where, name, required=True, limit=campaigns.MAX_NAME),
        _menu("Game", "The rules that it plays by", games[:MAX_PICKS], game),
        _menu("Deadline", "How long a turn may wait", deadlines, str(float(hours))),
        _menu("Pace", "What happens at the deadline", _PACES, pace),
    ]
    title = "Change the campaign" if campaign else "Set up a campaign"
    return Reply(private=True, dialog=Dialog(title, verbs.SETUP, _argument(campaign), blanks))


async def submit(call: Call, argument: str, texts: dict[str, str]) -> Reply:
    campaign = _editable(call)
    if argument != _argument(campaign):
        raise Refusal(
            "This channel's campaign changed while the form was open. Use `/setup` again."
        )
    system, name = call.find_system(texts["game"]), texts.get("name", "")
    if campaign is None:
        campaign, news = await campaigns.found(call, name, system.name), "begins"
        campaign.options, campaign.open_sheets = _recommended(system), True
    else:
        campaign.name, news = await campaigns.free_name(call, name), "goes on"
        if campaign.system != system.name:
            campaign.system, campaign.options = system.name, _recommended(system)
    await campaigns.save_with_deadline(call, campaign, float(texts["deadline"]), texts["pace"])
    lines = [
        f"📚 {bold(campaign.name)} {news} in {channel_link(call.place.root_id)}, playing "
        f"{system.title}. GM: {', '.join(map(mention, campaign.gm_ids))}",
        f"⏰ {campaigns.deadline_text(call, campaign)}",
        *(
            f"-# `{option.name}` **{spell(chosen)}**: "
            + option.help.removeprefix(f"With `{spell(chosen)}`, ")
            for option in system.options
            if (chosen := campaign.options.get(option.name, option.default)) != option.default
        ),
    ]
    if campaign.open_sheets:
        lines.append("-# `/party` shows everyone's sheets. A GM can make them private there.")
    reply = campaigns.announce(call, campaign, call.with_warning("\n".join(lines)))
    if await fights.live_row(call) is None:
        reply.buttons.append(Button("Open an encounter", verbs.START, "", primary=True))
    else:
        reply.text += "\n-# Encounters already open keep their rules."
    reply.buttons += [
        Button("Make a character", verbs.NEW, "pc"),
        Button("Change the campaign", verbs.SETUP, ""),
        Button("Help", verbs.HELP, ""),
    ]
    return reply


def _editable(call: Call) -> Campaign | None:
    """This channel's campaign, if it has one. Refuses whoever may not use the form."""
    if call.campaign is not None:
        return campaigns.run_here(call)
    campaigns.require_organiser(call)
    return None


def _argument(campaign: Campaign | None) -> str:
    return str(campaign.id) if campaign else ""


def _menu(label: str, help: str, picks: Iterable[Pick], chosen: str | None) -> Blank:
    marked = [pick._replace(chosen=pick.value == chosen) for pick in picks]
    return Blank(label.lower(), label, help, required=True, picks=marked)


def _recommended(system: AnySystem) -> dict[str, OptionValue]:
    shared: dict[Option, OptionValue] = {APPROVALS: True, NPC_TACTIC: AGGRESSIVE}
    chosen = {option.name: value for option, value in shared.items() if option in system.options}
    return {**chosen, **system.recommended_options}
