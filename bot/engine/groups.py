"""What a fight remembers of a check that the GM has asked for, until it is summed up."""

from bot.engine.model import Model


class Score(Model):
    verdict: int | None = None
    """1 made it, 0 tied and -1 failed. None when there was nothing to beat."""
    total: int | None = None
    under: bool = False
    """A lower total is the better one."""


class Part(Model):
    """One character's roll."""

    seat: int
    roll: int | None = None
    """The game's id for it, if the game's own rules make it."""
    score: Score | None = None
    dropped: bool = False


class Group(Model):
    title: str
    """Markdown."""
    parts: list[Part] = []
    dice: str = ""
    """As typed, for the parts that the engine rolls."""
    number: int | None = None
    opponent: int | None = None
    opposing_dice: str = ""
    opposing_total: int | None = None
    """The opponent rolls once, for the whole group."""
