"""Standing orders, queued moves, and the bound on automatic play."""

from tests.kit.setups import awaited, done, fight, refused, status, transcript


async def leave_behind(table, line):
    out = await table.run(line)
    assert out.refused and "⛔" not in out.text, out
    return out


async def test_a_queued_move_is_private_until_it_is_played(table):
    await fight(table)
    await refused(table, "cy: /orders queue move:pass", "seated here")
    await refused(table, "bo: /orders queue move:dance", "Ogre hp -1d8")
    await refused(table, "bo: /orders queue move:Orc hp -2", "Orc")
    await refused(table, "bo: /orders queue move:Ogre mana -2", "mana")
    await refused(table, "bo: /orders queue move:Ogre hp -1d8+luck", "luck")
    await leave_behind(table, "bo: /orders queue move:Ogre hp -1d8+1 say:Surprise!")
    assert "1d8" in (await table.run("restart\nbo: /orders show")).private
    for user in ("ana", "dm"):
        seen = await table.run(f"{user}: /encounter recap\n{user}: /encounter status")
        assert "1d8" not in seen.text + await transcript(table, user)

    out = await done(table, "dice 6\nana: [Pass]")
    assert len(out.messages) == 1 and out.pings == ["dm"]
    assert "Surprise!" in out.text and "hp 23/30" in out.plain

    # One undo takes back Kira's pass and all that followed, and Bram's move is queued again.
    assert (await done(table, "dm: /encounter undo")).pings == ["ana"]
    assert "1d8" in (await table.run("bo: /orders show")).private
    await done(table, "ana: [Pass]\ndm: [Pass]")
    assert (await done(table, "ana: [Pass]")).pings == ["bo"], "it is played once"

    await leave_behind(table, "ana: /orders queue move:pass")
    await leave_behind(table, "ana: /orders clear when:queue")
    assert (await done(table, "bo: /orders queue move:pass")).pings == ["dm"]
    assert (await done(table, "dm: [Pass]")).pings == ["ana"]


async def test_a_queued_move_that_is_no_longer_legal_pings_with_the_reason(table):
    await fight(table)
    await done(table, "dm: /encounter add character:Ogre count:2 initiative:1")
    await leave_behind(table, "bo: /orders queue move:Ogre 3 hp -4")
    await done(table, "ana: /freeform change value:hp amount:=0 target:Ogre 3")
    out = await done(table, "ana: [Pass]")
    assert out.pings == ["bo"] and "Ogre 3 is already down" in out.plain

    await done(table, "dm: /encounter remove character:Ogre 3\nbo: [Pass]")
    await leave_behind(table, "ana: /orders queue move:Ogre hp -4")
    await done(table, "dm: /encounter remove character:Ogre")
    out = await done(table, "dm: [Pass]")
    assert out.pings == ["ana"] and "has left the fight" in out.plain
    assert "hp 30/30" in out.plain, "it does not fall on Ogre 2 instead"


async def test_automatic_play_is_bounded_and_arrives_as_one_post(table):
    await fight(table)
    await leave_behind(table, "bo: /orders set when:turn do:Bram hp +1d4")
    await leave_behind(table, "dm: /orders set when:turn do:pass as:Ogre")
    out = await done(table, "ana: /orders set when:turn do:pass")
    (post,) = [post for post in out.messages if not post.private]
    assert "Automatic play stops" in post.text and len(post.pings) == 1
    assert not (await table.run("wait 2d\nrestart")).messages and len(await awaited(table)) == 1

    for user in ("ana", "bo", "dm"):
        await leave_behind(table, f"{user}: /orders clear")
    assert "None" in (await table.run("ana: /orders show")).private
    assert "Standing" not in (await done(table, "dm: /encounter skip")).text


async def test_a_standing_order_keeps_its_reserve(table):
    await done(
        table,
        """
        ana: /ennea create name:Kira agility:6 fortitude:6 willpower:6 hp:40
        bo: /ennea create name:Bram agility:6
        """,
    )
    await refused(table, "ana: /orders set when:ambushed do:parry", "attacked")
    await refused(table, "ana: /orders set when:attacked do:flee", "arry")
    await refused(table, "ana: /orders set when:turn do:pass keep:3", "reserve")
    await leave_behind(table, "ana: /orders set when:attacked do:parry keep:3")
    await done(
        table,
        """
        dm: /encounter start system:enneazatton
        ana: /encounter join initiative:20
        bo: /encounter join initiative:1 side:foes
        dm: /encounter begin
        restart
        """,
    )
    assert "arry" not in await transcript(table, "dm")

    # A parry costs 3: from 6 stamina it leaves the reserve, and from 3 it would not.
    out = await done(table, "dice 2 3 4 5 5 4\nbo: /ennea attack")
    assert out.pings == ["bo"] and "Standing order" in out.text and len(out.messages) == 1
    assert "Stamina 3/12" in await status(table)
    out = await done(table, "dice 2 3 4\nbo: /ennea attack")
    assert out.pings == ["ana"] and "Standing order" not in out.text
    assert any(label.startswith("Parry") for label in out.buttons)

    out = await table.run("ana: /orders set when:attacked do:parry, take it keep:3")
    assert out.pings == ["bo"] and "Take it" in out.public and "keeping" not in out.public
    await done(table, "dm: /encounter end")
    assert "keeping 3 stamina" in (await table.run("ana: /orders show")).private
    await leave_behind(table, "ana: /orders clear when:attacked")
    assert "None" in (await table.run("ana: /orders show")).private
