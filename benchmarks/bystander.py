"""How long another server waits while one user sends the worst request of each kind.

Run with `python -m benchmarks.bystander [KIND...]`.
"""

import asyncio
import itertools
import json
import math
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from benchmarks.measuring import megabytes, scratch, serving, sql
from benchmarks.stand_in import StandIn
from bot.config import LimitsSettings
from bot.systems.rulefile import BUILT_IN

SECONDS, PAUSE = 2, 0.04
LOG_ROWS = 10_000
AUTOCOMPLETE, CHOICES = 4, 8

# Each of NAMES nearly reaches both limits on macros: 500 terms read, and 5,000 characters.
NAMES = ["".join(letters) for letters in itertools.product("zqwy", "bcghj", "bcghj")]
MACROS = {"one": "1", "long": "+".join(["q"] * 245), "wide": "+".join(["1"] * 240)}
MACROS |= dict.fromkeys(NAMES[:96], "+".join(["wide", *["long"] * 9]))
SHEET = {"system": "freeform", "name": "Hob", "build": {"numbers": {"q": 1}}, "macros": MACROS}
CAST = [SHEET | {"name": f"Hob {n}", "macros": dict.fromkeys(NAMES, "1d6")} for n in range(200)]
TWENTY, FORTY = (",".join(each["name"] for each in CAST[:count]) for count in (20, 40))
FILES = {
    "sheet.json": SHEET,
    "campaign.json": {"name": "Vale", "system": "freeform", "characters": CAST},
    "rules.toml": BUILT_IN[0].text.replace('"5e"', '"mine"').replace("Fifth Edition", "Mine", 1),
    "herd.csv": "name,hp,ac,action,attack,damage\n"
    + "".join(f"Wolf {n},11,13,Bite,+4,2d4+2\n" for n in range(1000)),
}

WITH_MACROS = ["/sheet import file:{sheet}"]
WITH_CAST = ["/campaign import file:{campaign}"]
FIGHT = [
    "/freeform create name:Me values:hp=9/9",
    "/freeform create name:X values:hp=9/9 npc:True",
    "/encounter start system:freeform",
    "/encounter join as:Me initiative:99",
    "/encounter add character:X count:7",
    "/encounter begin",
    "/freeform change value:hp amount:-1d4 target:Me as:Me say:" + "A long tale. " * 38,
]
AUTOMATIC = [
    *FIGHT[:2],
    "/orders set when:turn do:Me hp +250d1000000 as:X",
    *FIGHT[2:4],
    "/encounter add character:X count:20",
    "/encounter add character:X count:19",
    "/encounter begin",
]
BATTLE = [
    "/ennea create name:Me hp:999",
    "/ennea create name:X hp:999 npc:True",
    "/encounter start system:enneazatton",
    "/encounter join as:Me",
    "/encounter add character:X count:20 tactic:cautious",
    "/encounter add character:X count:19 side:party tactic:cautious",
    "/encounter begin",
]
WALLS = ",".join(f"{column}1-{column}39" for column in "JT") + ",O2-O40,Y2-Y40"
MAPPED = [
    "/sheet create name:Me system:5e archetype:fighter values:hp=999",
    "/sheet create name:X system:5e archetype:fighter values:hp=999 npc:True",
    "/encounter start system:5e",
    *BATTLE[3:-1],
    "/map set size:40x40",
    f"/map block squares:{WALLS}",
    BATTLE[-1],
]


@dataclass
class Kind:
    request: str
    setup: list[str] = field(default_factory=list)
    long_log: bool = False
    autocomplete: bool = False


KINDS = {
    "odds": Kind("/odds 1d400*1d400"),
    "wide odds": Kind("/odds 2d90000"),
    "sheet import": Kind("/sheet import file:{sheet} replace:True"),
    "campaign import": Kind(WITH_CAST[0]),
    "campaign export": Kind("/campaign export", WITH_CAST),
    "privacy export": Kind("/privacy export", FIGHT, long_log=True),
    "transcript": Kind("/encounter log", FIGHT, long_log=True),
    "recap": Kind("/encounter recap", FIGHT, long_log=True),
    "erasure": Kind("/privacy delete confirm:True", FIGHT, long_log=True),
    "roll": Kind("/roll 10000d1000000" + "".join(f"mi{999_900 + n}" for n in range(20))),
    "inline rolls": Kind("/say " + "[[long]] " * 10, WITH_MACROS),
    "macro": Kind(f"/macro set name:{NAMES[0]} dice:{MACROS[NAMES[0]]} as:Hob", WITH_MACROS),
    "automatic play": Kind("/encounter pass as:Me", AUTOMATIC),
    "autocomplete": Kind("/roll 1+", WITH_CAST, autocomplete=True),
    "tactics": Kind("/encounter skip character:Me", BATTLE),
    "simulation": Kind("/encounter simulate fights:10000", BATTLE[:-1]),
    "menu": Kind("/menu", BATTLE),
    "party": Kind("/party", WITH_CAST),
    "award": Kind("/award what:gold amount:1", WITH_CAST),
    "rest": Kind(f"/rest who:{TWENTY}", WITH_CAST),
    "ask": Kind(f"/ask check:10000d6 who:{FORTY}", WITH_CAST),
    "rule file": Kind("/game install file:{rules}"),
    "bestiary import": Kind(
        "/bestiary import file:{herd} existing:replace", ["/campaign start name:Vale system:5e"]
    ),
    "map": Kind("/map show", MAPPED),
    "tactics on a map": Kind("/encounter skip character:Me", MAPPED),
}


class Discord(StandIn):
    """Also serves attachments, and takes autocompletes."""

    def __init__(self, rooms, folder):
        super().__init__(rooms)
        self.paths = {Path(name).stem: folder / name for name in FILES}
        for name, content in FILES.items():
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def command_data(self, user, text, channel):
        data = super().command_data(user, text.format(**self.paths), channel)
        for file in data["resolved"].get("attachments", {}).values():
            file["url"] = file["proxy_url"] = f"{self.api_url}/files/{file['filename']}"
        return data

    async def complete(self, room, user_id, text):
        data = self._data(text)
        data = data | {"options": [data["options"][0] | {"focused": True}]}
        return await self._ask(room, user_id, True, type=AUTOCOMPLETE, data=data)

    async def _rest(self, request):
        match request.method, *request.match_info["path"].split("/")[1:]:
            case "GET", "files", name:
                return web.FileResponse(self.paths[Path(name).stem])
        return await super()._rest(request)

    def _acknowledge(self, id_, body):
        if body["type"] == CHOICES:
            self._open[id_].done.set_result({"content": ""})
        return super()._acknowledge(id_, body)


def refusal_in(message):
    return message["content"] if message["content"].startswith(("⛔", "Sorry")) else None


def lengthen_log(folder, room):
    """Copies the last step. The newer half is nobody's, so that a recap has many to show."""
    [(id_, last)] = sql(folder, "SELECT id, version FROM encounters WHERE channel_id = ?", room.id)
    sql(
        folder,
        "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < ?1) "
        "INSERT INTO log (encounter_id, version, guild_id, actor_id, at, entry, before, undone) "
        "SELECT encounter_id, version + n, guild_id, iif(2 * n < ?1, actor_id, NULL), at, entry, "
        "before, undone FROM copies, log WHERE encounter_id = ?2 AND version = ?3",
        *(LOG_ROWS, id_, last),
    )
    sql(folder, "UPDATE encounters SET version = ? WHERE id = ?", last + LOG_ROWS, id_)


def workers_megabytes(bot):
    """Of all the bot's descendants, with the pages that they share counted once."""
    total, waiting = 0, [bot.process.pid]
    while waiting:
        process = Path(f"/proc/{waiting.pop()}")
        with suppress(OSError):
            for children in process.glob("task/*/children"):
                waiting += children.read_text().split()
            if process.name != str(bot.process.pid):
                lines = (process / "smaps_rollup").read_text().splitlines()
                total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return total * 1024 / 1e6


async def pester(discord, room, user_id, kind):
    """A whole burst at once, then the steady rate. Gives how many requests were accepted."""
    limit = LimitsSettings()

    async def send(delay):
        await asyncio.sleep(delay)
        if kind.autocomplete:
            return await discord.complete(room, user_id, kind.request)
        return await discord.type(room, user_id, kind.request, manager=True)

    steady = [
        60 * n / limit.commands_per_minute
        for n in range(1, SECONDS * limit.commands_per_minute // 60 + 1)
    ]
    answers = await asyncio.gather(*map(send, [0] * limit.command_burst + steady))
    refusals = [text for message, _ in answers if (text := refusal_in(message))]
    if len(refusals) == len(answers):
        raise SystemExit(f"{kind.request[:60]} was never accepted: {set(refusals)}")
    return len(answers) - len(refusals)


async def stand_by(discord, bot, pestering):
    """Writes and reads in turn, on a fixed beat. Gives the waits, and the workers' peak memory."""
    asked, peak = [], 0
    for number, text in enumerate(itertools.cycle(["/roll 1d20+5", "/sheet list"])):
        if pestering.done():
            break
        user_id = 2 * 10**17 + time.monotonic_ns()  # A crowd, so that no rate limit applies.
        asked.append(asyncio.create_task(discord.type(discord.rooms[0], user_id, text)))
        if number % 5 == 0:
            peak = max(peak, await asyncio.to_thread(workers_megabytes, bot))
        await asyncio.sleep(PAUSE)
    return [exchange.seconds for _, exchange in await asyncio.gather(*asked)], peak


def report(name, accepted, waits, bot, workers):
    median, p99 = (sorted(waits)[math.ceil(share * len(waits)) - 1] for share in (0.5, 0.99))
    print(
        f"{name:16} {accepted:8} {len(waits):6} {median:7.3f} {p99:6.3f} {max(waits):6.3f} "
        f"{megabytes(bot, 'VmHWM'):7.0f} {workers:10.0f}",
        flush=True,
    )


async def measure(folder, names):
    async with Discord(1 + len(names), folder) as discord:
        # Each kind has a server and a user of its own, whose burst is therefore whole.
        cases = [(name, discord.rooms[n], 10**17 + n) for n, name in enumerate(names, 1)]
        async with serving(discord, folder) as bot:
            for name, room, user_id in cases:
                for line in KINDS[name].setup:
                    message, _ = await discord.type(room, user_id, line, manager=True)
                    if refusal := refusal_in(message):
                        raise SystemExit(f"{line[:60]} failed: {refusal}")
            await bot.stop()
        for name, room, _ in cases:
            if KINDS[name].long_log:
                lengthen_log(folder, room)

        print(f"{'kind':16} accepted  waits  median    p99  worst  bot MB workers MB")
        every_wait, peaks, total = [], [], 0
        async with serving(discord, folder) as bot:
            for name, room, user_id in cases:
                pestering = asyncio.create_task(pester(discord, room, user_id, KINDS[name]))
                waits, peak = await stand_by(discord, bot, pestering)
                report(name, await pestering, waits, bot, peak)
                every_wait += waits
                peaks.append(peak)
                total += await pestering
            report("all", total, every_wait, bot, max(peaks))
            await bot.stop()


def main():
    with scratch() as folder:
        asyncio.run(measure(folder, sys.argv[1:] or list(KINDS)))


if __name__ == "__main__":
    main()
