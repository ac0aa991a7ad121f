"""What each shared option suggests, and that none fails whatever has been typed."""

from tests.kit.command_tree import command_tree, leaves
from tests.kit.setups import campaign, done, fight


async def offered(table, user, command, option, typed="", **filled):
    choices = await table.complete(user, command, option, typed, **filled)
    return [choice.split(" · ")[0] for choice in choices]


async def test_suggestions_in_a_fight(table):
    await campaign(table)
    await fight(table)
    await table.run("ana: /freeform create name:Éowyn\nana: /freeform effect name:Blessed")
    seats = ["Kira", "Bram", "Ogre"]
    for user, command, option, typed, filled, expected in [
        ("ana", "sheet show", "character", "", {}, ["Éowyn", "Kira"]),
        ("ana", "sheet use", "character", "EOW", {}, ["Éowyn"]),
        ("dm", "sheet set", "character", "ra", {}, ["Kira", "Bram"]),
        ("dm", "sheet delete", "character", "", {}, ["Ogre"]),
        ("bo", "sheet set", "field", "", {}, ["hp", "ac"]),
        ("bo", "sheet set", "field", "", {"character": "Kira"}, []),
        ("dm", "encounter start", "system", "free", {}, ["freeform"]),
        ("cy", "encounter join", "as", "", {}, ["Cass"]),
        ("dm", "encounter join", "as", "", {}, []),
        ("cy", "encounter join", "side", "", {}, ["party", "foes"]),
        ("dm", "encounter add", "character", "", {}, ["Ogre"]),
        ("ana", "encounter answer", "choice", "", {}, ["Pass"]),
        ("bo", "encounter answer", "choice", "", {"as": "Kira"}, []),
        ("dm", "encounter answer", "choice", "", {"as": "Kira"}, ["Pass"]),
        ("bo", "encounter pass", "as", "", {}, ["Bram"]),
        ("dm", "encounter pass", "as", "", {}, seats),
        ("ana", "encounter leave", "as", "", {}, ["Kira"]),
        ("dm", "encounter skip", "character", "", {}, seats),
        ("dm", "encounter turn", "character", "Kira, b", {}, ["Kira, Bram"]),
        (
            "dm",
            "encounter set",
            "field",
            "",
            {"character": "Kira"},
            ["hp", "ac", "init", "side", "initiative"],
        ),
        ("dm", "campaign link", "campaign", "", {}, ["Saga"]),
        ("bo", "campaign link", "campaign", "", {}, []),
        ("ana", "freeform change", "target", "", {}, ["Bram", "Ogre", "Kira"]),
        ("dm", "freeform change", "value", "", {}, ["hp", "ac", "init"]),
        ("bo", "freeform effect", "name", "bl", {}, ["Blessed"]),
        ("bo", "orders set", "when", "", {}, ["asked", "turn"]),
        ("bo", "orders queue", "move", "", {}, ["Pass"]),
        ("gm", "settings system", "name", "en", {}, ["enneazatton"]),
        ("bo", "help", "topic", "freef", {}, ["freeform"]),
    ]:
        assert await offered(table, user, command, option, typed, **filled) == expected, command


async def test_rule_options_are_suggested_explained_and_inherited(table):
    await campaign(table, system="enneazatton")
    names = await table.complete("dm", "campaign option", "name", "dice")
    assert len(names) == 1 and names[0].startswith("dice_needed · ")
    assert await offered(table, "dm", "campaign option", "value", name="dice") == ["1", "2", "3"]
    assert (await table.run("dm: /campaign option name:dice_needed value:4")).refused
    await done(table, "dm: /campaign option name:dice needed value:3")
    assert "dice_needed 3" in (await done(table, "in table/bridge\ndm: /encounter start")).plain

    assert await offered(table, "dm", "encounter option", "value", "on", name="ask") == ["on_hit"]
    out = await done(table, "dm: /encounter option name:dice_needed value:1")
    assert "dice_needed 1" in out.plain
    assert "dice_needed 3" in (await done(table, "bo: /campaign show")).plain
    await done(table, "ana: /ennea create name:Kira\nana: [Join]\ndm: [Begin]")
    assert "lobby" in (await table.run("dm: /encounter option name:dice_needed value:2")).private
    when = {"when": "attacked"}
    assert await offered(table, "ana", "orders set", "when") == [
        "attacked",
        "asked",
        "tactic",
        "turn",
    ]
    assert [s.lower() for s in await offered(table, "ana", "orders set", "do", "p", **when)] == [
        "parry"
    ]


async def test_no_autocomplete_fails_on_a_stranger_or_on_nonsense(table):
    """The fixture fails on an error, or on a choice over Discord's limits."""
    completing = [
        (name, option["name"], [other["name"] for other in options if other["type"] == 3])
        for name, options in leaves(command_tree(table))
        for option in options
        if option.get("autocomplete")
    ]
    assert len(completing) > 50
    await fight(table)
    for name, option, _ in completing:
        await table.complete("zed", name, option)
    for name, option, texts in completing:
        filled = {
            other: "*, ,🐉" for other in texts if other in ("as", "character", "when", "name")
        }
        filled.pop(option, None)
        assert await table.complete("dm", name, option, "§" * 150, **filled) == [], (name, option)
