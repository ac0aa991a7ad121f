"""Games that are described in a rule file, and the four such files that come with the bot."""

from importlib.resources import files

from bot.systems.rulefile.help import contents
from bot.systems.rulefile.loading import LIMITS, load, read
from bot.systems.rulefile.system import RuledGame

__all__ = ["BUILT_IN", "LIMITS", "RuledGame", "contents", "load", "read"]

BUILT_IN = tuple(
    load((files(__name__) / "games" / f"{name}.toml").read_text(encoding="utf-8"))
    for name in ("5e", "pbta", "fitd", "d100")
)
