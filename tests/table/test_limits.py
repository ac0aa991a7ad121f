"""The command tree, and the largest replies, against Discord's limits.

The `table` fixture fails on any message over a limit; these tests push at them.
"""

import re

import pytest

from bot.services.reply import Card, Reply
from bot.ui.layout import lay_out
from tests.kit.command_tree import CHAT_INPUT, command_tree, leaves, walk
from tests.kit.limits import over_limits
from tests.kit.setups import campaign, done, refused

NAME = re.compile(r"[-_a-z0-9]{1,32}")

# Each command's options in order, the required ones in capitals. These names are a promise.
PROMISED = {
    "roll": "DICE as secret",
    "odds": "DICE",
    "sheet show": "character public",
    "sheet use": "CHARACTER",
    "sheet set": "FIELD VALUE character",
    "sheet export": "character",
    "sheet import": "FILE",
    **dict.fromkeys(f"sheet {n}" for n in ("list", "rename", "transfer", "delete", "restore")),
    "encounter start": "system order exhibition",
    "encounter join": "as side initiative",
    "encounter add": "CHARACTER count side hidden",
    "encounter option": "NAME VALUE",
    "encounter answer": "CHOICE",
    "encounter turn": "CHARACTER",
    "encounter remove": "CHARACTER",
    "encounter set": "CHARACTER FIELD VALUE",
    **dict.fromkeys(f"encounter {n}" for n in ("begin", "status", "pass", "leave", "recap", "log")),
    **dict.fromkeys(f"encounter {n}" for n in ("skip", "undo", "pause", "resume", "end")),
    "campaign start": "NAME SYSTEM",
    "campaign option": "NAME VALUE",
    "campaign deadline": "HOURS then",
    "campaign import": "FILE",
    **dict.fromkeys(f"campaign {n}" for n in ("link", "gm", "show", "export", "end")),
    "orders set": "WHEN DO keep",
    **dict.fromkeys(("orders show", "orders clear", "orders queue", "waiting", "rolls")),
    "away": "until",
    "freeform create": "NAME values",
    **dict.fromkeys(("freeform change", "freeform effect", "macro list", "macro remove")),
    "macro set": "NAME DICE",
    "say": "text as to",
    "settings system": "NAME ENABLED",
    **dict.fromkeys(("settings show", "settings gm-role", "privacy export", "privacy delete")),
    "help": "topic",
}

CREATE = {
    "freeform": "/freeform create values:"
    + " ".join(f"{'w_' * 11}{n:02}=999999/999999" for n in range(40)),
    "enneazatton": "/ennea create agility:6",
    "efe": "/efe create power:6 speed:6 health:6 defense:3 will:6 magic:0 level:10",
    "tactile": "/tactile create",
    "enferia": "/enferia create body:4 adult:true outfit:boots, hat, robe",
}


async def test_the_command_tree(table):
    commands = command_tree(table)
    assert len(commands) <= 100
    for top in commands:
        assert top["contexts"] and top["integration_types"], top["name"]
        if top["type"] != CHAT_INPUT:
            assert len(top["name"]) <= 32
            continue
        characters = 0
        for path, spec in walk(top):
            options, choices = spec.get("options") or [], spec.get("choices") or []
            texts = [str(choice[key]) for choice in choices for key in ("name", "value")]
            characters += sum(map(len, [spec["name"], spec["description"], *texts]))
            assert NAME.fullmatch(spec["name"]) and len(path) <= 4, path
            # discord.py fills in a missing description, and cuts a long one, with an ellipsis.
            assert len(spec["description"]) <= 100 and not spec["description"].endswith("…"), path
            assert len(options) <= 25 and len(choices) <= 25, path
            assert all(len(text) <= 100 for text in texts), path
            assert not (choices and spec.get("autocomplete")), path
            required = [bool(option.get("required")) for option in options]
            assert required == sorted(required, reverse=True), path
        assert characters <= 8000, top["name"]

    found = dict(leaves(commands))
    for name, promised in PROMISED.items():
        spelt = [o["name"].upper() if o.get("required") else o["name"] for o in found[name]]
        wanted = (promised or "").split()
        assert spelt[: len(wanted)] == wanted, name
    for name, options in found.items():
        assert not name.endswith(" create") or "npc" in [option["name"] for option in options]


def worst_name(number):
    """Forty characters, each of which doubles when escaped or when counted in UTF-16."""
    return f"{number:02}" + "*🐉" * 19


@pytest.mark.parametrize(
    ("system", "players", "npcs"),
    [("freeform", 30, 10), *((system, 4, 36) for system in CREATE if system != "freeform")],
)
async def test_the_largest_fights(table, system, players, npcs):
    await table.run("in arena adult", f"gm: /settings system name:{system} enabled:true")
    await campaign(table, "hours:2 then:pass", system)
    order = "order:sides" if "sides" in table.bot.services.systems[system].turn_orders else ""
    await done(table, f"dm: /encounter start {order}")
    for number in range(players):
        await done(table, f"p{number}: {CREATE[system]} name:{worst_name(number)}")
        await done(table, f"p{number}: /encounter join side:{'_' * 40}")
    await table.run(f"dm: {CREATE[system]} name:{worst_name(99)} npc:true")
    await done(table, f"dm: /encounter add character:99 count:{npcs} side:{'🐉' * 40}")
    await refused(table, "dm: /encounter add character:99", "40")

    out = await done(table, "dm: /encounter begin")
    assert out.pings and out.buttons
    if order:
        assert len(out.pings) == players
        last = f"p{players - 1}"
        assert (await table.press(last, "Pass", on=out)).public, "one button serves the whole side"
    await done(table, "dm: /encounter turn character:00")
    await done(table, f"p0: /encounter pass say:{'*🐉' * 250}")
    out = await table.run(
        "dm: /encounter skip\nwait 150m\ndm: /encounter undo\ndm: /encounter pass as:nobody",
        "dm: /encounter status\nzed: /encounter recap\ndm: /encounter log\ndm: /waiting",
        "p0: /sheet show\ndm: /sheet list\ndm: /campaign show",
    )
    assert out.pings and all(post.text for post in out.messages)
    assert len(await table.complete("dm", "encounter remove", "character")) == 25
    (tracker,) = table.pinned()
    assert tracker.text.count("**99") == npcs, "every seat keeps a place"

    # The longest run of automatic play: everyone is away, until it stops itself.
    await table.run("dm: /encounter pause", *(f"p{n}: /away" for n in range(players)), "dm: /away")
    assert len((await done(table, "dm: /encounter resume")).messages) == 1
    await done(table, "dm: /encounter end")


def in_utf16(value):
    """With each astral character made two, so that `len` counts as Discord may."""
    if isinstance(value, dict):
        return {key: in_utf16(inner) for key, inner in value.items()}
    return value.replace("🐉", "xx") if isinstance(value, str) else value


@pytest.mark.parametrize("lines", [0, 1, 3, 40, 900])
@pytest.mark.parametrize("width", [1, 70, 1100, 2400])
def test_any_reply_fits_and_nothing_is_lost(lines, width):
    def block(mark):
        return [f"{mark}{number}:" + "🐉" * width for number in range(lines)]

    story, card, closing = block("s"), block("c"), ["<@7>", *block("w")[:2]]
    reply = Reply("\n".join(story), card=Card("🐉" * 80, card, "f" * 99), pings=[7])
    reply.closing = "\n".join(closing)
    layout = lay_out(reply)
    embeds = [in_utf16(embed.to_dict()) for embed in layout.embeds]
    assert over_limits({"content": in_utf16(layout.content), "embeds": embeds}) == []
    assert "<@7>" in layout.content, "a mention in an embed notifies nobody"
    shown = [layout.content, *(embed.description or "" for embed in layout.embeds)]
    whole = "\n".join([*shown, *(file.data.decode() for file in layout.files)])
    assert set(story + card + closing) <= set(whole.split("\n"))
