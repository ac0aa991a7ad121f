"""The `/help` topics on dice, macros and files."""

from bot.services.files.schemas import SHEET_LIMITS
from bot.services.rolls.history import DAYS_KEPT
from bot.services.rolls.macros import MAX_MACROS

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
}
