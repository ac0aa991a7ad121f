"""The text of `/help`, apart from each game's own topic."""

from bot.services.files.schemas import SHEET_LIMITS
from bot.services.rolls.history import DAYS_KEPT
from bot.services.rolls.macros import MAX_MACROS

START = """\
I roll dice, keep sheets, and run fights in which I know whose move it is.
**1.** Make a character with your game's `create` command, below.
**2.** Someone opens a fight with `/encounter start`, and is its GM.
**3.** Players press **Join**, the GM presses **Begin**, and I ping whoever is up.
`/roll 1d20+5` works at any time."""

TOPICS: dict[str, tuple[str, str]] = {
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
in another channel or server, and offers each sheet to its player.""",
    ),
    "sheets": (
        "Sheets",
        """\
Each game's `create` command makes a character, kept in this server. You can have several.
`/sheet show`, `list`, `set`, `rename`, `transfer`, `delete` and `restore` look after them.
A command uses the character named in `as`, else the one seated here, else the one you chose \
here with `/sheet use`, else your latest. Results name the character.
Names are forgiving: the first letters will do.
With `npc:True`, a sheet is private and free of budgets, and a GM seats copies of it.""",
    ),
    "encounters": (
        "Encounters",
        """\
One fight runs in each channel or thread. `/encounter start` opens it, players `join`, and the \
GM can `add` NPCs before `begin`.
I ping whoever is awaited. Answer with a button, or with your game's commands; `say` adds a line \
of narration. A refusal is private and costs nothing.
`/encounter status` reposts what is awaited, with fresh buttons.
`/encounter pass` ends your turn, and `answer` does what a button does.
`/encounter recap` tells you what you missed, and `log` gives the whole fight as a file.
`/encounter leave` takes your character out, from any channel. Wounds go back to the sheet. \
If you rejoin, your seat is as you left it.""",
    ),
    "orders": (
        "Keeping the game moving",
        """\
`/orders set when:attacked do:parry keep:3` answers a prompt for you, here only while 3 stamina \
would be left. `do:parry, take it` gives a fallback; otherwise you are asked as usual.
`/orders queue` leaves your next move. If it is no longer legal, you are pinged with the reason.
Both are private until used. `/orders show` and `clear` manage them.
`/away until:3d` makes your turns take their default, with no pings. `/away` again ends it.
`/waiting` lists every fight in this server that awaits you.""",
    ),
    "gm": (
        "Running a fight",
        """\
The GM is whoever started the encounter or, in a campaign, its GMs. All of this is announced.
`/encounter add` seats copies of your sheet; `hidden:True` keeps its numbers from the players.
`as` lets you act for any seat. `/encounter set` changes a value on one.
`/encounter skip` takes the default for whoever is awaited; `turn` gives someone the turn.
`/encounter undo` takes back a whole action, as often as you need. Undone rolls stay in the log.
`/encounter remove`, `pause`, `resume` and `end` do what they say.
`/encounter option` sets a rule for one fight, in the lobby. With `approvals` on, what players \
give themselves mid-fight waits for your **Approve**; `/orders set when:approval` answers for you.
When one side is left, nobody but you is awaited: **End encounter** or **Play on**.""",
    ),
    "campaigns": (
        "Campaigns",
        """\
`/campaign start` ties this channel and its threads to a game and to you as GM. It needs Manage \
Channels, or the role named in `/settings gm-role`.
`/campaign link` adds a channel or forum, `gm` a GM, and `option` a rule.
`/campaign deadline hours:24` reminds players at half time, then tells the GM; with `then:pass` \
it takes the default instead. No timer settles a death.
A campaign's GMs can change the sheets that players create, choose or seat in it.
`/campaign show` describes it, and `export` saves it.""",
    ),
    "privacy": (
        "Privacy",
        """\
I cannot read your chat. I store what you give my commands, with your Discord id.
`/privacy export` gives you all of it as a file, and `/privacy delete` erases it.""",
    ),
}
