"""`/game install` and `/game remove`."""

from dataclasses import dataclass
from functools import partial

from bot.errors import Refusal
from bot.services import in_worker
from bot.services.call import NO_SERVER, Call, Caller, Services
from bot.services.games import browsing, migrating
from bot.services.games.migrating import Migration
from bot.services.reply import Blank, Button, Dialog, Reply, channel_link, panel
from bot.services.views import verbs
from bot.storage import campaigns, encounters, rule_files, servers
from bot.storage.rule_files import RuleFile
from bot.systems import rulefile
from bot.systems.rulefile import RuledGame
from bot.systems.rulefile.sheet import versions
from bot.text import bold, fold, listing, plural

MAX_GAMES = 10
"""With the built-in ones, they fit one select menu."""
MOST_REMEMBERED = 100
"""Names of games, removed ones too, by which `/privacy export` knows they are not for adults."""


@dataclass
class Plan:
    game: RuledGame
    migration: Migration | None


def require_manager(call: Call) -> None:
    if not call.caller.manages_server or call.guild_id == NO_SERVER:
        raise Refusal(
            "Installing or removing a game needs the Manage Server permission. "
            "Ask a server manager."
        )


async def open_form(call: Call) -> Reply:
    require_manager(call)
    about = "A TOML file. /game export gives a built-in game's, to start from"
    blank = Blank("file", "Rule file", about, required=True, upload=True)
    return Reply(private=True, dialog=Dialog("Install a game", verbs.INSTALL, "", [blank]))


async def install(services: Services, caller: Caller, data: bytes) -> Reply:
    """A worker reads the file and fits the sheets, and only then is the write lock taken."""
    checked = await in_worker.read(services, caller, partial(_check, data))
    return await services.write(caller, partial(_install, checked))


async def _check(data: bytes, call: Call) -> Plan:
    require_manager(call)
    return await plan(call, rulefile.read(data))


async def plan(call: Call, game: RuledGame) -> Plan:
    """For the rest of this call, the game counts as installed."""
    _require_room(call, game)
    last = await rule_files.latest(call.tx, call.guild_id, game.name)
    migration = None
    if last is not None and last.digest != game.digest:
        migration = await migrating.prepare(call, rulefile.load(last.text), game)
    call.adopt(game)
    return Plan(game, migration)


def _require_room(call: Call, game: RuledGame) -> None:
    require_manager(call)
    others = [each for each in call.all_systems() if each.name != game.name]
    built_in = list(call.services.systems.values())
    for key, word in (("name", game.name), ("title", game.title)):
        for other in (*built_in, *others):
            if fold(word) in (fold(other.name), fold(other.title)):
                whose = "a built-in game" if other in built_in else "another game of this server"
                raise Refusal(
                    f"That `{key}` is taken by {whose}. Give your game a `name` "
                    'and a `title` of its own, such as `name = "house"` and '
                    '`title = "House Rules"`.'
                )
    if len({*call.server.installed, game.name}) > MAX_GAMES:
        raise Refusal(
            f"A server has at most {MAX_GAMES} games of its own. `/game remove` makes room."
        )


async def store(call: Call, planned: Plan) -> None:
    game, migration, tx, guild_id = planned.game, planned.migration, call.tx, call.guild_id
    _require_room(call, game)
    last, earlier = await rule_files.latest(tx, guild_id, game.name), {}
    if last is not None and last.digest != game.digest:
        if migration is None or migration.old.digest != last.digest:
            raise Refusal(f"Someone else has just installed {game.title}. Send the file again.")
        await migration.store(call)
        step = migration.renamed
        for digest, renamed in (await rule_files.renamings(tx, guild_id, game.name)).items():
            earlier[digest] = versions.chained(renamed, step)
    await rule_files.add(tx, RuleFile(guild_id, game.digest, game.name, game.text), earlier)
    call.adopt(game)
    await _save(call)


async def _save(call: Call) -> None:
    games = call.server.games
    removed = [name for name in games if games[name] is None]
    for name in removed[: max(0, len(games) - MOST_REMEMBERED)]:
        del games[name]
    await servers.save(call.tx, call.server)
    await rule_files.drop_unused(call.tx, call.guild_id, call.server.installed)


async def _install(planned: Plan, call: Call) -> Reply:
    game = planned.game
    was = call.server.installed.get(game.name)
    await store(call, planned)
    if was == game.digest:
        lines = [f"🎲 {bold(game.title)} is installed already, and this file is the same."]
    elif was is None:
        lines = [f"🎲 {bold(game.title)} is installed in this server, as `{game.name}`."]
    else:
        lines = [f"🎲 {bold(game.title)} has a new version, and its sheets follow it."]
    rows = await encounters.not_over(call.tx, call.guild_id)
    if any(row.live and row.system == game.name and row.rules != game.digest for row in rows):
        lines.append("Encounters that are open keep the earlier rules until they end.")
    if barrier := call.barrier(game.name):
        lines.append(barrier)
    else:
        lines.append("Make a character, or try a practice fight. `/setup` starts a campaign.")
    lines.append(f"-# {rulefile.contents(game.book)}")
    buttons = browsing.first_steps(call, game)
    return Reply("\n".join(lines), private=was == game.digest, buttons=buttons)


async def remove(call: Call, name: str, confirmed: str = "") -> Reply:
    """`confirmed` is the digest of the version that the warning was about."""
    require_manager(call)
    game = browsing.find(call, name)
    if game.name not in call.server.installed:
        raise Refusal(f"{game.title} is built in. `/settings system` turns it off.")
    await _require_idle(call, game)
    if confirmed != game.digest:
        count, _ = await rule_files.measure_sheets(call.tx, call.guild_id, game.name)
        kept = f"{plural(count, 'sheet')}, and its" if count else "Its"
        text = (
            f"⚠️ Remove {bold(game.title)}? {kept} past fights, rolls and posts, are put away "
            "until it is installed again. `/privacy` still exports and erases them."
        )
        sure = Button("Remove the game", verbs.UNINSTALL, f"{game.name}:{game.digest}", danger=True)
        return panel(text, buttons=[sure, Button("Keep it", verbs.CLOSE, "")])
    del call.server.games[game.name]  # So that it is the last to be forgotten.
    call.server.games[game.name] = None
    call.server.systems.pop(game.name, None)
    await _save(call)
    text = f"🗑️ {bold(game.title)} is removed. `/game install` with this file brings it all back."
    return Reply(text, private=True, files=[browsing.file_of(game)])


async def press_remove(call: Call, argument: str) -> Reply:
    """`NAME`, or `NAME:DIGEST` to confirm."""
    name, _, confirmed = argument.partition(":")
    return await remove(call, name, confirmed)


async def _require_idle(call: Call, game: RuledGame) -> None:
    rows = await encounters.not_over(call.tx, call.guild_id)
    if open_in := [channel_link(r.channel_id) for r in rows if r.live and r.system == game.name]:
        raise Refusal(
            f"{game.title} is being played in {listing(open_in[:5])}. `/encounter end` that first."
        )
    found = await campaigns.in_server(call.tx, call.guild_id)
    if playing := [bold(each.name) for each in found if each.system == game.name]:
        raise Refusal(
            f"{game.title} is the game of {listing(playing[:5])}. There, choose another in "
            "`/setup`, or `/campaign export` and then `/campaign end`."
        )
