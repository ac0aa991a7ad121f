"""`/map`."""

from discord.app_commands import Group

from bot.services.panels import map_tools
from bot.services.play import maps
from bot.ui import files
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

WHO = Option(
    "Names with commas, a side or all", completer(maps.suggest_who, commas=True), "character"
)

GROUP = Group(name="map", description="The optional map of the fight in this channel")
Slash("set", "GM: lay out a map, or change it", GROUP).calls(
    files.set_map,
    size=Option("Columns and rows, such as 12x8. Up to 40x40", completer(maps.suggest_sizes)),
    image="A background, which is stretched to fit: PNG, JPEG, WebP or GIF",
    enforce="False leaves speed and reach to you",
    remove_image="Take the background away",
)
Slash("place", "GM: put characters on the map", GROUP).writes(
    maps.place,
    names=WHO,
    at=Option(
        "A square such as B4, ends for their side's end, or off to hide a hidden NPC",
        completer(maps.suggest_places),
    ),
)
Slash("block", "GM: block squares, or open them", GROUP).writes(
    maps.block,
    squares=Option(
        "Such as B4, C2-C6. A span is the rectangle between two corners",
        completer(maps.suggest_blocked, using=("remove",), commas=True),
    ),
    remove="Open them instead",
)
Slash("allow", "GM: let someone's next move ignore distance", GROUP).writes(maps.allow, names=WHO)
Slash("show", "See the map", GROUP).reads(map_tools.show, public="Post it for everyone")
Slash("clear", "GM: put the map away", GROUP).writes(maps.clear)
