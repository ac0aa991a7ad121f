"""`/encounter`."""

from typing import Literal

from discord.app_commands import Group, Range

from bot.services import suggestions
from bot.services.play import answers, autopilot, ending, gm, history, leaving, lobby, undo
from bot.services.play.simulating import FEWEST_FIGHTS, MOST_FIGHTS, USUAL_FIGHTS
from bot.ui import files, simulating
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from cogs.slash import AS, SAY, Option, Slash

SEATS = completer(suggestions.seats)
SIDE = Option("Whose side", completer(suggestions.sides))
INITIATIVE = Option(
    "A number to use instead of rolling, in games with initiative", type=Range[int, -999, 999]
)
TACTIC = Literal["aggressive", "cautious", "off"]


async def _log(interaction: Interaction) -> None:
    await files.run_in_worker(interaction, history.show_log, room=files.upload_limit(interaction))


GROUP = Group(name="encounter", description="The fight in this channel")
Slash("start", "Open a lobby in this channel or thread", GROUP).writes(
    lobby.start,
    system_name=Option(
        "The game; a campaign's by default", completer(suggestions.systems), "system"
    ),
    order=Option(
        "In games with rounds: by initiative, a side at a time, or as the GM says",
        type=Literal["initiative", "sides", "gm"],
    ),
    exhibition="A practice fight that changes no sheet",
)
Slash("join", "Seat one of your characters", GROUP).writes(
    lobby.join,
    as_=Option("Which character", completer(suggestions.seatable, False), "as"),
    side=SIDE,
    initiative=INITIATIVE,
)
Slash("add", "GM: seat NPC copies of one of your sheets", GROUP).writes(
    lobby.add,
    name=Option("The sheet to copy", completer(suggestions.seatable, True), "character"),
    count=Option("How many", type=Range[int, 1]),
    side=SIDE,
    hidden="Keep its numbers from the players",
    initiative=INITIATIVE,
    tactic=Option("How they play themselves", type=TACTIC),
)
Slash("autopilot", "Have a character play by itself, or take it back", GROUP).writes(
    autopilot.give,
    tactic=Option("How it plays", type=TACTIC),
    as_=Option(
        "Names with commas, a side or all. By default yours or, for a GM, every NPC",
        completer(suggestions.actors, None, commas=True),
        "character",
    ),
)
Slash("option", "GM: set a rule option for this fight, in the lobby", GROUP).writes(
    lobby.set_option,
    name=Option("The option", completer(suggestions.option_names, False)),
    value=Option("Its value", completer(suggestions.option_values, False, using=("name",))),
)
Slash("begin", "GM: begin the fight", GROUP).writes(lobby.begin)
Slash("status", "Show where things stand, and repost the open prompts", GROUP).writes(
    history.status
)
Slash("pass", "End your turn", GROUP).writes(answers.pass_turn, as_=AS, say=SAY)
Slash("answer", "Answer a prompt, as its button would", GROUP).writes(
    answers.answer,
    label=Option("The button's label", completer(answers.suggest_answers, using=("as",)), "choice"),
    as_=AS,
    say=SAY,
)
Slash("leave", "Take your character out of a fight, from any channel", GROUP).writes(
    leaving.leave,
    as_=Option("Which character", completer(suggestions.leavers), "as"),
    write_back="False keeps your sheet as it was (not in a campaign)",
)
Slash("recap", "What has happened since your last move", GROUP).reads(history.recap)
Slash("log", "The whole fight, as a Markdown file", GROUP).calls(_log)
Slash("simulate", "GM: see privately how this fight is likely to go", GROUP).calls(
    simulating.run,
    fights=Option(
        f"How many to play: {FEWEST_FIGHTS} to {MOST_FIGHTS:,}, and {USUAL_FIGHTS:,} by default",
        type=Range[int, FEWEST_FIGHTS, MOST_FIGHTS],
    ),
)
Slash("skip", "GM: take the default for whoever is awaited", GROUP).writes(
    gm.skip, character=Option("Only this one", SEATS)
)
Slash("turn", "GM: give someone the turn", GROUP).writes(
    gm.give_turn,
    names=Option(
        "One name, several with commas, or all for every player",
        completer(suggestions.seats, commas=True),
        "character",
    ),
)
Slash("remove", "GM: take someone out of the fight", GROUP).writes(
    gm.remove, character=Option("Who", SEATS)
)
Slash("set", "GM: change a value on a seat", GROUP).writes(
    gm.override,
    character=Option("Whose", SEATS),
    field=Option("What to change", completer(suggestions.seat_fields, using=("character",))),
    value="Its new value",
)
Slash("undo", "GM: take back the last action", GROUP).writes(undo.undo)
Slash("pause", "GM: stop moves and deadlines", GROUP).writes(gm.pause)
Slash("resume", "GM: go on after a pause", GROUP).writes(gm.resume)
Slash("end", "GM: end the fight and write wounds back to the sheets", GROUP).writes(ending.end)
