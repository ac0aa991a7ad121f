"""The text of `/help`, apart from each game's own topic."""

from bot.services.files.schemas import SHEET_LIMITS
from bot.services.rolls.history import DAYS_KEPT
from bot.services.rolls.macros import MAX_MACROS

START = """\
I roll dice, keep sheets, and run fights in which I know whose move it is.
**1.** The GM runs `/setup`, then presses **Open an encounter**.
**2.** Players press **Join**, which also makes a character. So does `/sheet create`.
**3.** The GM presses **Begin**. I ping whoever is up, and they press a button.
`/menu` shows all that you can do now, and `/recap` what you missed.
`/practice` is a fight for you alone.
`/roll 1d20+5` works at any time."""

ON_A_MAP = "-# A map is optional: the GM lays one out with `/map set`, and `/move` moves you."

TOPICS: dict[str, tuple[str, str]] = {
    "sheets": (
        "Sheets",
        """\
`/sheet create` makes a character, kept in this server. You can have several.
`/sheet show` opens its panel, where you adjust values and gear by tapping.
`/sheet change` adds to a value or takes from it, and `/sheet undo` takes back the last edit.
`/sheet lend` lets someone else play a character for you.
`/sheet list`, `/sheet transfer`, `/sheet delete` and `/sheet restore` look after them.
A command uses the character named in `as`, else the one seated here, else the one you chose \
here with `/sheet use`, else your latest. The first letters of a name will do.
An NPC's sheet is private and free of budgets, and a GM seats copies of it.""",
    ),
    "encounters": (
        "Encounters",
        """\
One fight runs in each channel or thread. Press **Join**, and I ping you when you are awaited.
The blue button is the usual move. **More…** or `/menu` has every other, with its chance, and \
**Narrate**. A refusal is private and costs nothing.
**Recap** tells you what you missed, and `/encounter log` gives the whole fight as a file.
`/encounter status` reposts what is awaited, with fresh buttons.
`/encounter leave` takes your character out, from any channel. Wounds go back to the sheet. \
If you rejoin, your seat is as you left it.
`/practice` tries a game out, and changes no sheet.""",
    ),
    "orders": (
        "Keeping the game moving",
        """\
**Always do this** answers a prompt for you from then on. `/orders set` does too, and takes \
fallbacks: `do:parry, take it`.
**Queue a move**, in `/menu`, leaves your next move. If it is no longer legal, you are pinged.
Both are private until used. `/orders show` and `/orders clear` manage them.
`/encounter autopilot` has me play your character, and `/sheet lend` has a friend do it.
`/away` makes your turns take their default, with no pings. Use it again when you are back.
`/waiting` lists every fight in this server that awaits you.""",
    ),
    "gm": (
        "Running a fight",
        """\
Press **Open an encounter** in `/menu`, then **Add NPCs** and **Begin**. The GM is whoever opened \
it or, in a campaign, its GMs.
**More…** has the **GM's tools**: undo, skip, give the turn, set a value, remove, pause and end. \
It also lets you act for any seat. All of this is announced.
`/encounter autopilot` has NPCs play themselves.
`/encounter simulate` shows you privately how the fight is likely to go.
**Rule options** are set in the lobby. With `approvals` on, what players give themselves \
mid-fight waits for your **Approve**; `/orders set when:approval` answers for you.
When one side is left, you choose **End encounter** or **Play on**.""",
    ),
    "map": (
        "The map",
        """\
A map is optional. The GM lays one out with `/map set size:12x8`, or **Map** in the GM's tools.
`/map place` puts characters on a square, and `/map block` makes walls: `B4, C2-C6`.
`/move` moves you. **Map** on a turn post, or `/map show`, shows how far away everyone is.
Each side has a shape. A yellow frame marks who is up, a cross the fallen, and stripes a wall.
A hidden NPC is not shown until it is placed, acts or is attacked.
Its name is public all along, so for an ambush, add it only when it strikes.
`/map allow` lets one move ignore distance, and `/map clear` puts the map away.""",
    ),
    "campaigns": (
        "Campaigns",
        """\
`/setup` ties this channel and its threads to a game, a deadline and you as GM. Use it again to \
change them. It needs Manage Channels, or the role named in `/settings gm-role`.
`/campaign deadline` reminds players at half time, then tells the GM. With `then:pass` it takes \
the default instead, and with `then:autopilot` I also play for whoever misses twice. No timer \
settles a death.
`/campaign link` adds a channel or forum, `/campaign gm` a GM, and `/campaign option` a rule.
A campaign's GMs can change the sheets that players create, choose or seat in it.
`/campaign show` describes it, and `/campaign export` saves it.""",
    ),
    "party": (
        "Between fights",
        """\
`/menu` has all of these under **Party and story**.
`/ask` gives everyone, or those named, a **Roll** button, and sums up the results. For the GM.
`/party` shows the characters and their shared stash, and `/rest` rests them.
`/award` is how the GM hands out items, money and experience. `/inventory` lists them.
`/give` passes something on. Give to `stash` to share it, to yourself to take it from the stash, \
or to `nobody` to spend it.
`/clock list` shows the progress clocks. The GM has `/clock set` and `/clock tick`.
`/bestiary add` shares an NPC among the campaign's GMs, and `/bestiary list` finds one.""",
    ),
    "story": (
        "The story",
        """\
`/say` opens a form for a post in character. Dice go in double brackets: `[[1d20+3]]`.
Its `to` whispers to characters or the GM. With `as`, a GM speaks under any name.
**Edit** and **Delete** change your own post, but never its rolls.
`/sheet portrait` puts a picture beside your posts.
`/scene` is the GM's heading for a scene.
`/recap` tells what has happened since you last took part.
`/campaign export` includes the whole story as a web page.""",
    ),
    "dice": (
        "Dice",
        f"""\
`/roll 1d20+5`, or `1d20+Power` with a value from your sheet. Words after the dice are a comment.
`4d6kh3` keeps the highest three, `3d6!` explodes, `2d6ro1` rerolls once, `5d10cs>=7` counts.
`1d20+5 adv` or `dis` rolls twice. `6x 4d6kh3` repeats, and `1d20; 1d8` makes two rolls.
`1d20+5 vs 15` and `3d6 under 12` are tests; `3d6 vs Agi` is your game's own check.
`/odds` gives the exact chances of any of these, with a chart.
`secret:True` shows a roll to you and the GM alone, until one of you presses **Reveal**.
`/say I leap [[1d20+3]]` posts in character and rolls in place. For a post you have already \
written, long-press it, then **Apps**, **Roll inline dice**.
`/rolls` lists the last {DAYS_KEPT} days' rolls, even if their messages were deleted.""",
    ),
    "macros": (
        "Macros",
        f"""\
`/macro set name:sword dice:1d20+Power; 1d8+3` saves a roll. Then `/roll sword`, `sword adv` or \
`sword+2`.
A macro is yours everywhere, DMs included. With `scope:character` it is one character's, and with \
`scope:campaign` a GM shares it with the table. Where names clash, the character's wins, then yours.
Macros may use sheet values and other macros. Each list holds {MAX_MACROS}.
`/macro list` and `/macro remove` look after them.""",
    ),
    "files": (
        "Sheets as files",
        f"""\
`/sheet export` saves a character as JSON, and `/sheet import` reads it in any server. Nothing is \
overwritten without `replace:True`.
You can also type a sheet as TOML, in a text file of up to {SHEET_LIMITS.kilobytes} KB. An export \
shows your game's fields; leave out those you do not need.
```toml
system = "freeform"
name = "Kira"
[build.pools]
hp = 12
[build.numbers]
ac = 15
```
`/campaign export` saves a campaign's rules, sheets and transcripts. `/campaign import` starts it \
in another channel or server, and offers each sheet to its player.
`/bestiary import` takes NPCs as CSV: a row each, under `name`, `archetype`, `notes` and the \
sheet's fields. A `5e` campaign also takes JSON from the 5e SRD API or Improved Initiative.
A whole game can be a file too. `/game list` shows those, `/game export` gives one to start from, \
and a server manager adds yours with `/game install`. `/game show` describes one, and \
`/game remove` puts it away.""",
    ),
    "privacy": (
        "Privacy",
        """\
I cannot read your chat. I store what you give my commands, with your Discord id.
`/privacy export` gives you all of it as a file, and `/privacy delete` erases it.""",
    ),
}
