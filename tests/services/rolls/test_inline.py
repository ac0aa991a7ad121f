"""`/say`, and the menu that rolls a post."""

import asyncio

import pytest

from bot.errors import Refusal
from bot.services.call import Caller, Place
from bot.services.rolls import inline

FIGHT = """
ana: /freeform create name:Kira values:hp=12/12 Power=3
gm: /encounter start system:freeform
ana: /encounter join
gm: /encounter begin
"""


async def test_say_rolls_in_place_and_enters_the_transcript(table):
    await table.run(FIGHT)
    out = await table.run("dice 11 6", "ana: /say I leap [[1d20+Power]] and cut [[1d8[fire]]].")
    assert "Kira\nI leap 14 [1d20 (11) + Power (3)] and cut 6 [1d8 (6) [fire]]." in out.plain
    assert "Roll #2: **6**" in out.messages[-1].message.content and not out.pings
    [log] = (await table.run("bo: /encounter log")).files.values()
    assert "I leap **14**" in log.decode()


async def test_say_costs_no_turn_and_undo_passes_over_it(table):
    await table.run(FIGHT, "ana: /encounter pass", "ana: /say Onward", "gm: /encounter undo")
    assert "Round 1" in (await table.run("bo: /encounter status")).text
    assert "\n> **Kira**: Onward" in (await table.run("bo: /encounter recap")).text


async def test_typed_text_cannot_pass_for_a_roll_or_ping(table):
    out = await table.run(r"ana: /say **20** \[1d20 (20)\] -# 🎲 1 roll: #9 @everyone @bo")
    assert not out.messages[-1].message.content and not out.pings


@pytest.mark.parametrize("text", ["a [[1d]] b", "a [[1d6 b", "a [[]] b", "a " + "[[1d6]]" * 11])
async def test_a_bad_inline_roll_posts_and_records_nothing_and_returns_the_text(table, text):
    out = await table.run(f"ana: /say [[1d4]] {text}")
    assert out.refused and text in out.plain
    assert "no rolls" in (await table.run("gm: /rolls")).text


async def test_only_the_gm_speaks_for_others_and_is_seen_to(table):
    await table.run(FIGHT)
    assert (await table.run("bo: /say text:I yield as:Kira", "bo: /say text:Hm as:GM")).refused
    assert "The GM speaks for" in (await table.run("gm: /say text:I yield as:Kira")).public
    assert "GM\nNight falls" in (await table.run("gm: /say text:Night falls as:GM")).plain


async def test_a_post_is_rolled_by_its_author_once(table):
    await table.run('ana: "I strike [[1d20+3]]"')
    assert (await table.run("bo: menu Roll inline dice")).refused
    assert "**14**" in (await table.run("dice 11", "ana: menu Roll inline dice")).public
    assert "already" in (await table.run("restart", "ana: menu Roll inline dice")).private
    await table.run("wait 91d")
    assert "days old" in (await table.run("ana: menu Roll inline dice")).private


async def test_a_typo_leaves_the_post_rollable_but_edits_and_double_clicks_do_not(table):
    services = table.bot.services

    def click(request, text):
        caller = Caller(Place(1, 2, 2), user_id=3, name="ana", request_id=request)
        post = inline.Post(99, 3, services.clock(), text, "link")
        return services.write(caller, lambda call: inline.roll_post(call, post))

    with pytest.raises(Refusal, match="1d"):
        await click(1, "[[1d]]")
    clicks = click(2, "[[1d20]]"), click(3, "[[1d20]]"), click(4, "edited [[1d20+5]]")
    outcomes = await asyncio.gather(*clicks, return_exceptions=True)
    assert [isinstance(each, Refusal) for each in outcomes] == [False, True, True]
