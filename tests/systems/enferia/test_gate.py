"""Outside age-restricted channels there is no way to play this game or to learn of it.

The walk reads the commands off the running bot, so a new one is covered as soon as it exists.
"""

import json
import re

import pytest
from discord import AppCommandType

from bot.config import Settings
from bot.sandbox.posts import controls
from tests.kit.discord_table import Output, open_table
from tests.systems.enferia import walking
from tests.systems.enferia.walking import checkpoint, commands, registered, revealed

OWN_COMMANDS = {"enferia", "strip", "grapple", "exhaust", "escape"}
# They may change what is stored, since they only end or delete. They too must reveal nothing.
WAYS_OUT = {
    "encounter leave",
    "encounter end",
    "campaign end",
    "sheet delete",
    "privacy delete",
}
CHARACTERS = {"ana": "zyxmira", "bo": "zyxsophie", "ref": "zyxgolem", "gm": "zyxmira"}

SHEETS = """
    in arena adult
    gm: /settings system name:enferia enabled:true
    ana: /enferia create name:ZyxMira body:4 adult:true outfit:loincloth, hat
    bo: /enferia create name:ZyxSophie magic:4 adult:true outfit:loincloth, hat
"""
# A campaign whose duel has a hidden NPC, a queued move, a deadline, and bo's Last-Ditch open.
CAMPAIGN_DUEL = """
    ref: /campaign start name:ZyxLeague system:enferia
    ref: /campaign deadline hours:24 then:pass
    ref: /campaign option name:last_ditch value:on
    ref: /enferia create name:ZyxGolem body:6 adult:true outfit:robe, loincloth npc:true
    ref: /encounter start
    ana: [Join]
    bo: [Join]
    ref: /encounter add character:ZyxGolem hidden:true
    dice 6 4 2
    ref: [Begin]
    ref: /encounter pause
    ref: [Resume]
    ana: /roll 1d6+Cunning
    ana: /roll 1d6+Cunning secret:true
    ana: /macro set name:ZyxTrick dice:1d6+Cunning scope:character
    ref: /macro set name:ZyxRule dice:1d6 scope:campaign
    ana: /say ZyxWords [[1d6+Cunning]]
    dice 6
    ana: /strip garment:loincloth target:ZyxSophie say:ZyxWords
    ana: /orders queue move:grapple ZyxSophie
"""
# What a campaign keeps beside its fights. It ends on a check that is still open.
CAMPAIGN_THINGS = """
    ref: /scene title:ZyxScene
    ref: /clock set name:ZyxClock segments:4
    ref: /clock tick name:ZyxClock
    ref: /award what:ZyxCoin amount:3 who:stash
    ana: /give what:ZyxCoin to:ZyxMira
    ref: /enferia create name:ZyxBeast body:4 adult:true outfit:hat npc:true
    ref: /bestiary add character:ZyxBeast
    ana: /say text:ZyxWhisper to:GM
    ref: /ask check:1d6+Cunning who:ZyxMira secret:true
"""
# A duel with no GM that has ended, then a second that awaits ana and a vote to undo.
DUEL_WITH_NO_GM = """
    ana: /encounter start system:enferia
    ana: [Join]
    bo: [Join]
    dice 6 4 6
    ana: [Begin]
    ana: [Exhaust]
    bo: /encounter leave
    ana: [End encounter]
    ana: /encounter start system:enferia
    ana: [Join]
    bo: [Join]
    dice 4 6 6
    ana: [Begin]
    bo: /grapple say:ZyxWords
    bo: /encounter undo
"""
# Sheets that are spare, deleted and on offer.
SPARE_SHEETS = """
    ana: /enferia create name:ZyxGone body:4 adult:true
    ana: /sheet delete ZyxGone
    bo: /enferia create name:ZyxGift body:4 adult:true outfit:hat
    bo: /sheet transfer @ana character:ZyxGift
    gm: /enferia create name:ZyxSpare body:4 adult:true outfit:hat
    gm: /enferia check stat:cunning difficulty:3 as:ZyxSpare
"""
# Another game's fight, into which a character of this one might be smuggled.
OTHER_FIGHT = """
    ref: /campaign start name:Open system:freeform
    ref: /freeform create name:Ogre values:hp=9/9 npc:true
    ref: /encounter start
    ref: /encounter add character:Ogre
    ref: [Begin]
"""
TYPED_SHEET = {
    "system": "enferia",
    "name": "ZyxTyped",
    "build": {"body": 4, "outfit": ["loincloth"]},
}
# The set-up, the way there, and who tries. Other games' many commands fall to the first user
# alone, who is a GM, a player and a manager in turn.
WHOLE_CAMPAIGN = CAMPAIGN_DUEL + CAMPAIGN_THINGS
PLACES = {
    "an ordinary channel": (WHOLE_CAMPAIGN, "in table" + OTHER_FIGHT, ["ref", "ana", "gm"]),
    "a thread of one": (WHOLE_CAMPAIGN, "in table/side", ["ana", "ref", "gm"]),
    "a channel no longer restricted": (WHOLE_CAMPAIGN, "in arena ordinary", ["gm", "bo", "ref"]),
    "a thread no longer restricted": (
        "in arena/ring" + DUEL_WITH_NO_GM,
        "in arena ordinary\nin arena/ring",
        ["ana"],
    ),
}


async def prepare(table, duel):
    table.grant("ref", manage_channels=True)
    out = await table.run(SHEETS, duel, SPARE_SHEETS)
    assert not [post.text for post in out.messages if "⛔" in post.text]
    return out


async def game_files(table):
    """Hand-typed files, and whatever the export commands give out where the game is open."""
    files = {
        "typed.json": json.dumps(TYPED_SHEET),
        "rows.csv": "name,body\nRowan,4",
        "rules.toml": 'name = "enferia"',
    }
    for command in commands(table):
        if command.name.endswith("export") and not command.name.startswith("privacy"):
            line = walking.lines(command, {}, "", [])[0]
            out = await table.run(f"ana: {line}", f"ref: {line}")
            files |= out.files
    return [
        table.attach(f"file{n}-{name[-5:]}", data) for n, (name, data) in enumerate(files.items())
    ]


class Walk:
    def __init__(self, table, saved, restricted=()):
        self.table, self.saved, self.restricted = table, saved, restricted
        self.holes, self.pressed = {}, set()

    def note(self, attempt, posts, typed="", may_change=False):
        # Leaving from elsewhere is announced in the duel's own channel, if that is restricted.
        shown = [post for post in posts if post.place not in self.restricted]
        found = sorted(set(revealed(shown, typed)))
        if self.saved.played() and not may_change:
            found.append("changed what is stored")
        if found:
            self.holes[attempt] = found
        self.saved.restore()

    async def commands(self, user, learnt, files, tried):
        for command in tried:
            lines = walking.lines(command, learnt, CHARACTERS[user], files)
            lines += [
                f"?/{command.name} {option['name']}:"
                for option in command.options
                if option.get("autocomplete")
            ]
            for line in lines:
                out = await self.table.run(f"{user}: {line}")
                # A command's own buttons, such as a confirmation, are part of it.
                fresh = [b for b in out.buttons if (user, command.name, b) not in self.pressed]
                for label in fresh:
                    self.pressed.add((user, command.name, label))
                    out.lines += (await self.table.press(user, label, on=out)).lines
                # An absence takes defaults wherever the game is still open, and is told only there.
                may_change = command.name in WAYS_OUT or (
                    command.name == "away" and self.restricted
                )
                self.note(f"{user}: {line}", out.messages, line, may_change)

    async def menus(self, user):
        for spec in registered(self.table, AppCommandType.message):
            out = await self.table.run(f'{user}: "[[1d6+cunning]]"', f"{user}: menu {spec['name']}")
            self.note(f"{user}: menu {spec['name']}", out.messages)

    async def buttons(self, user, posted):
        for post in posted.messages:
            for label in post.buttons if post.reader in (None, user) else ():
                out = await self.table.press(user, label, on=post)
                self.note(f"{user}: [{label}]", out.messages)

    async def panels(self, opened):
        """Each button, and the first and last pick of each menu, by whoever it was shown to."""
        for user, post in opened:
            for label in each_control(post):
                out = await self.table.press(user, label, on=post)
                self.note(f"{user}: [{label}] under {post.text[:40]!r}", out.messages)


def each_control(post):
    labels = {}
    for label, custom_id, _ in controls(post.message):
        labels.setdefault(custom_id, []).append(label)
    return dict.fromkeys(label for each in labels.values() for label in (each[0], each[-1]))


async def tap(table, user, *steps):
    """The posts with buttons that each step gives."""
    out = await table.run(*(f"{user}: {s}" if s[0] == "/" else f"{user}: [{s}]" for s in steps))
    assert "⛔" not in out.text
    return [(user, post) for post in out.messages if post.buttons]


@pytest.fixture(scope="module")
def learnt():
    """Each user's arguments, kept from walk to walk because learning them is slow."""
    return {}


@pytest.mark.parametrize("place", PLACES)
async def test_nothing_plays_or_reveals_the_game_in(table, place, learnt):
    duel, journey, users = PLACES[place]
    lifted = "arena ordinary" in journey
    posted = await prepare(table, duel)
    for user in users:
        if user not in learnt:
            learnt[user] = await walking.learn_arguments(table, user)
    files = await game_files(table)
    await table.run(journey)
    assert not registered(table, AppCommandType.user), "The walk must learn to open user menus."
    with checkpoint(table) as saved:
        walk = Walk(table, saved, restricted=[] if lifted else ["arena"])
        for user in users:
            tried = commands(table, other_games=user == users[0] and len(users) > 1)
            await walk.commands(user, learnt[user], files, tried)
            await walk.menus(user)
            if lifted:
                await walk.buttons(user, posted)
    assert walk.holes == {}


async def test_the_walk_finds_the_game_where_it_is_open(table):
    posted = await prepare(table, WHOLE_CAMPAIGN)
    learnt = await walking.learn_arguments(table, "bo")
    files = await game_files(table)
    only = {"sheet show", "sheet import", "encounter log", "privacy export", "rolls", "help"}
    only |= {"party", "inventory", "recap", "clock list"}
    with checkpoint(table) as saved:
        walk = Walk(table, saved)
        await walk.commands("bo", learnt, files, [c for c in commands(table) if c.name in only])
        await walk.buttons("bo", posted)
    assert "Zyx" in walk.holes["bo: /sheet show"]
    assert "Zyx" in walk.holes["bo: ?/sheet show character:"]
    assert "loincloth" in walk.holes["bo: /encounter log"]
    assert "Zyx" in walk.holes["bo: /privacy export"]
    assert "Zyx" in walk.holes["bo: /rolls"]
    for command in ("party", "inventory", "recap", "clock list"):
        assert "Zyx" in walk.holes[f"bo: /{command}"]
    imports = [found for attempt, found in walk.holes.items() if "import" in attempt]
    assert sum("changed what is stored" in found for found in imports) >= 2
    assert "Meepo" in walk.holes["bo: /help topic:enferia"]
    assert "changed what is stored" in walk.holes["bo: [Cancel]"]


async def test_the_walk_reaches_the_game_through_commands_that_serve_other_games(table):
    await prepare(table, WHOLE_CAMPAIGN)
    files = await game_files(table)
    only = {"game show", "game export", "game remove", "game list", "bestiary import"}
    only |= {"check", "use", "condition", "sheet action", "move"}
    only |= {f"map {each}" for each in ("set", "place", "block", "allow", "show", "clear")}
    tried = [each for each in commands(table, other_games=False) if each.name in only]
    table.grant("ref", manage_guild=True)
    with checkpoint(table) as saved:
        walk = Walk(table, saved)
        await walk.commands("ref", {}, files, tried)
    assert {name for name in only if not any(f": /{name}" in each for each in walk.holes)} == set()
    imports = [found for attempt, found in walk.holes.items() if "bestiary import" in attempt]
    assert sum("changed what is stored" in found for found in imports) >= 2


SHUTTING = ["in arena ordinary", "gm: /settings system name:enferia enabled:false"]
PANELS = [
    ("bo", "More…"),
    ("bo", "Always do this"),
    ("bo", "/menu", "Orders", "last ditch"),
    ("ana", "/menu", "Odds…"),
    ("ana", "/menu", "Queue a move"),
    ("ref", "/menu", "As the GM", "Waive layers…"),
]


@pytest.mark.parametrize("shut", SHUTTING)
async def test_panels_drafts_and_forms_show_nothing_once_the_game_is_shut(table, shut):
    await prepare(table, CAMPAIGN_DUEL)
    opened = [post for user, *steps in PANELS for post in await tap(table, user, *steps)]
    # Five turns play themselves, which is long enough to be summed up.
    await table.run("bo: /orders set when:turn do:exhaust ZyxGolem")
    await table.run("ref: /orders set when:turn do:exhaust ZyxMira as:ZyxGolem")
    summed_up = await table.run("dice 1 1 6 1 1", "bo: /encounter answer choice:Cancel")
    assert "Details" in summed_up.buttons
    opened += [("ana", post) for post in summed_up.messages if post.buttons]
    # A move is on the menu only in its seat's turn.
    opened += await tap(table, "ana", "/menu", "Strip…", "hat from ZyxSophie")
    await tap(table, "ana", "/menu", "Strip…", "Something else…")
    await table.run("ref: /orders clear as:ZyxGolem", "ref: /encounter turn ZyxGolem")
    opened += await tap(table, "ref", "/menu", "Exhaust…", "ZyxMira")
    assert all(revealed([post]) for _, post in opened if "Waive" not in post.text)
    await tap(table, "bo", "/menu", "Narrate")
    await tap(table, "ref", "/menu", "As the GM", "Narrate")
    await table.run(shut)
    with checkpoint(table) as saved:
        walk = Walk(table, saved)
        for line in ("ana: form Garment:hat", "bo: form Text:hello", "ref: form Text:hello"):
            out = await table.run(line)
            assert out.refused
            walk.note(line, out.messages)
        await walk.panels(opened)
    assert walk.holes == {}


@pytest.mark.parametrize("shut", SHUTTING)
async def test_a_draft_of_a_gms_tool_shows_nothing_once_the_game_is_shut(table, shut):
    await prepare(table, CAMPAIGN_DUEL)
    opened = await tap(table, "ref", "/menu", "Set a value…", "ZyxSophie")
    opened += await tap(table, "ref", "/menu", "Add NPCs…", "ZyxGolem")
    await table.run(shut)
    with checkpoint(table) as saved:
        walk = Walk(table, saved)
        await walk.panels(opened)
    assert walk.holes == {}


@pytest.mark.parametrize("shut", SHUTTING)
async def test_the_campaigns_panels_show_nothing_once_the_game_is_shut(table, shut):
    await prepare(table, WHOLE_CAMPAIGN)
    opened = await tap(table, "ana", "/menu", "Everything else", "Give…", "ZyxCoin")
    for tool in ("Party…", "Inventory…", "Award…", "Clocks…", "Bestiary…", "Ask for a check…"):
        opened += (await tap(table, "ref", "/menu", "As the GM", tool))[-1:]
    opened += await tap(table, "ref", "/menu", "As ZyxGolem", "/recap", "/bestiary show ZyxBeast")
    await table.run(shut)
    with checkpoint(table) as saved:
        walk = Walk(table, saved)
        await walk.panels(opened)
    assert walk.holes == {}


@pytest.mark.parametrize("user", ["ana", "ref", "gm"])
async def test_no_menu_reaches_another_players_seat(table, user):
    """Two taps deep from the post that awaits bo's Sophie, nothing acts for her."""
    await prepare(table, CAMPAIGN_DUEL)
    (post,) = (await table.run("bo: /encounter status")).messages
    assert {"Cancel", "More…", "Always do this"} <= set(post.buttons)
    pressed, as_sophie = set(), re.compile(r"^ZyxSophie(:|$)|(does|order \w+) ZyxSophie", re.M)
    with checkpoint(table) as saved:
        for label in post.buttons:
            out = await table.press(user, label, on=post)
            assert out.refused and not saved.played()
            assert not {"Cancel", "Allow", "As ZyxSophie"} & set(out.buttons)
            for panel in (each for each in out.messages if each.buttons not in pressed):
                pressed.add(panel.buttons)
                # A forecast is slow, acts for nobody, and lists her side by her name.
                for inner in (each for each in each_control(panel) if each != "Simulate"):
                    out.lines += (await table.press(user, inner, on=panel)).lines
            assert not as_sophie.search(out.plain)
            saved.restore()


async def test_it_is_off_until_a_manager_turns_it_on_and_off_again_at_once(table):
    out = await table.run("in arena adult", "ana: /enferia create name:Mira body:4 adult:true")
    assert out.refused and "/settings system" in out.text
    assert (await table.run("ana: /settings system name:enferia enabled:true")).refused
    assert (await table.run("ana: /encounter start system:enferia")).refused
    await prepare(table, DUEL_WITH_NO_GM)
    await table.run("gm: /settings system name:enferia enabled:false")
    out = await table.run("ana: /exhaust", "ana: [Escape]", "ana: /encounter status")
    assert out.refused and not revealed(out.messages)


async def test_reminders_timeouts_and_absences_wait_for_the_restriction_to_return(table):
    await prepare(table, CAMPAIGN_DUEL)
    await table.run("bo: [Allow]", "in arena ordinary")
    with checkpoint(table) as saved:
        out = await table.run("wait 13h", "restart", "wait 13h", "bo: /away 1h", "wait 2h")
        assert [post.text[0] for post in out.messages] == ["💤"]
        assert not revealed(out.messages) and not saved.played()
    out = await table.run("in arena adult", "wait 14h")
    assert "Reminder" in out.public and "Time ran out" not in out.public
    assert "Time ran out for **ZyxSophie**: Pass" in (await table.run("wait 12h")).public


@pytest.mark.parametrize("journey", ["in table", "in arena ordinary"])
async def test_leaving_and_deleting_always_work(table, journey):
    await prepare(table, CAMPAIGN_DUEL)
    await table.run(journey)
    out = await table.run("bo: /encounter leave", "bo: /sheet delete zyxsophie", "wait 2m")
    here = Output([[post for post in out.messages if post.place == journey.split()[1]]])
    assert "You have left" in here.text and "is deleted" in here.text
    assert not revealed(here.messages)
    out = await table.run("in arena adult", "bo: /sheet list", "bo: /encounter status")
    assert "ZyxSophie" not in out.private
    assert "**ZyxSophie**\n" not in out.public


async def test_erasing_ones_data_works_where_the_game_is_shut(table):
    await prepare(table, CAMPAIGN_DUEL)
    out = await table.run("in arena ordinary", "bo: /privacy delete confirm:true", "wait 2m")
    assert out.messages and not revealed(out.messages)
    out = await table.run("in arena adult", "bo: /privacy export", "ana: /encounter status")
    assert "nothing about you" in out.private
    assert "ZyxMira" in out.last.public and "ZyxSophie" not in out.last.public


async def test_only_this_games_commands_are_age_restricted(table):
    assert {spec["name"] for spec in registered(table) if spec.get("nsfw")} == OWN_COMMANDS
    others = [spec for spec in registered(table) if spec["name"] not in OWN_COMMANDS]
    assert not walking.SECRET.search(json.dumps(others))


async def test_an_operator_can_remove_the_game(tmp_path, migrated_database):
    settings = Settings(systems={"disabled": ["enferia"]})
    async with open_table(
        tmp_path / "t.db", settings=settings, template=migrated_database
    ) as table:
        assert not OWN_COMMANDS & {spec["name"] for spec in registered(table)}
        await table.run("in arena adult", "gm: /settings system name:enferia enabled:true")
        out = await table.run("gm: /encounter start system:enferia", "gm: /help")
        assert out.refused and not revealed(out.messages)
