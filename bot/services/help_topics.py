"""The text of `/help`, apart from each game's own topic."""

START = """\
I roll dice, keep sheets, and run fights in which I know whose move it is.
**1.** Make a character with your game's `create` command, below.
**2.** Someone opens a fight with `/encounter start`, and is its GM.
**3.** Players press **Join**, the GM presses **Begin**, and I ping whoever is up.
`/roll 1d20+5` works at any time."""

TOPICS: dict[str, tuple[str, str]] = {
    "dice": ("Dice", "`/roll 3d6`"),
}
