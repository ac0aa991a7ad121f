"""A month of play by post: every ping, and the hour at which it comes."""

from datetime import timedelta

from tests.kit.discord_table import START
from tests.kit.setups import SHEETS, campaign, downtime, make_forum, posted_at, sheet, transcript

BRIDGE, CRYPT = "table/bridge", "quests/crypt"

# (hour, place, line). The deadline is 48 hours, and then the default is taken.
DIARY = [
    (0, BRIDGE, "dm: /encounter start"),
    (1, BRIDGE, "ana: /encounter join initiative:20"),
    (3, BRIDGE, "bo: /encounter join initiative:15"),
    (5, BRIDGE, "cy: /encounter join initiative:10"),
    (8, BRIDGE, "di: /encounter join initiative:8"),
    (10, BRIDGE, "dm: /encounter add character:Ogre initiative:1\ndm: [Begin]"),
    (18, BRIDGE, "ana: /freeform change value:hp amount:-10 target:Ogre\nana: [Pass]"),
    (20, BRIDGE, "di: /orders queue move:Ogre hp -5"),
    (30, BRIDGE, "restart"),
    (50, BRIDGE, "bo: [Pass]"),
    (110, BRIDGE, "dm: /freeform change value:hp amount:-4 target:Kira\ndm: [Pass]"),
    (115, "tavern", "cy: /away until:2026-01-16"),
    (120, BRIDGE, "ana: [Pass]"),
    (126, BRIDGE, "bo: [Pass]"),
    (130, BRIDGE, "down 70"),
    (210, BRIDGE, "di: /freeform change value:hp amount:-15 target:Ogre"),
    (216, BRIDGE, "dm: [End encounter]"),
    (240, CRYPT, "dm: /encounter start order:sides\nana: [Join]\nbo: [Join]\ncy: [Join]"),
    (250, CRYPT, "di: [Join]\ndm: /encounter add character:Ogre count:2\ndm: [Begin]"),
    (255, CRYPT, "bo: [Pass]"),
    (270, CRYPT, "di: [Pass]"),
    (280, CRYPT, "ana: [Pass]"),
    (290, CRYPT, "dm: /encounter pause"),
    (350, CRYPT, "restart"),
    (400, CRYPT, "dm: [Resume]"),
    (420, CRYPT, "dm: [Pass]\ndm: [Pass]"),
    (700, CRYPT, "dm: [Resume]"),
    (720, CRYPT, "dm: /encounter end"),
]
PINGS = [
    (10, BRIDGE, "ana"),
    (18, BRIDGE, "bo"),
    (42, BRIDGE, "bo"),  # Half time, across the restart.
    (50, BRIDGE, "cy"),
    (74, BRIDGE, "cy"),
    (98, BRIDGE, "dm"),  # Cass times out, and Dara's queued move spares a wait.
    (110, BRIDGE, "ana"),
    (120, BRIDGE, "bo"),
    (126, BRIDGE, "di"),  # Cass is away.
    (200, BRIDGE, "di"),  # The deadline fell while the bot was down: a reminder, not a skip.
    (210, BRIDGE, "dm"),  # One side is left.
    (250, CRYPT, "ana bo di"),
    (274, CRYPT, "ana"),
    (280, CRYPT, "dm"),
    (400, CRYPT, "dm"),
    (414, CRYPT, "dm"),  # 10 hours before the pause and 14 after it.
    (420, CRYPT, "ana bo cy di"),  # Cass came back at hour 360.
    (444, CRYPT, "ana bo cy di"),
    (468, CRYPT, "dm"),
    (492, CRYPT, "dm"),
    (516, CRYPT, "dm"),  # A whole round of timeouts: paused, and silent from here.
    (700, CRYPT, "ana bo cy di"),
]


async def test_a_month(table):
    await campaign(table, "hours:48 then:pass")
    make_forum(table, "quests")
    await table.run(SHEETS, "di: /freeform create name:Dara\ndm: /campaign link channel:#quests")
    posts = []
    for hour, place, lines in DIARY:
        if minutes := round((START + timedelta(hours=hour) - table.now).total_seconds() / 60):
            posts += (await table.run(f"wait {minutes}m")).messages
        if lines.startswith("down"):
            posts += (await downtime(table, lines.split()[1])).messages
        else:
            posts += (await table.run(f"in {place}", lines)).messages

    def hour_of(post):
        return round((posted_at(post) - START) / timedelta(hours=1), 1)

    assert not [post.text for post in posts if post.text.startswith("⛔")]
    assert [(hour_of(p), p.place, " ".join(sorted(p.pings))) for p in posts if p.pings] == PINGS
    assert "hp 8/12" in await sheet(table, "ana")
    assert "Round 3" in await transcript(table)
