"""`/scene` and `/recap`."""

from bot.services.story import scenes
from bot.ui import recap
from cogs.slash import Slash

COMMANDS = (
    Slash("scene", "GM: mark a new scene in the campaign's story").writes(
        scenes.mark, title="Its heading"
    ),
    Slash("recap", "What has happened in the campaign since you last took part").calls(recap.run),
)
