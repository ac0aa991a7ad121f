"""Tables that play by reading the bot's messages: four players, and a GM with three NPCs."""

import re

from benchmarks.stand_in import is_private

HEROES = ("Kira", "Brom", "Tam", "Isolde")
PRIMARY = 1

_AWAITED = re.compile(r"^⏳ \*\*(.+?)\*\*.*?<@(\d+)>", re.MULTILINE)


class Table:
    system: str
    create: str

    def __init__(self, discord, number):
        self.discord, self.room = discord, discord.rooms[number]
        # Everyone sits at one table only, which keeps them under the limit on commands per user.
        self.gm, *self.players = (10**17 + 10 * number + seat for seat in range(1 + len(HEROES)))
        self.moves = 0

    async def type(self, user, text):
        message, exchange = await self.discord.type(self.room, user, text, user == self.gm)
        if message["content"].startswith(("⛔", "Sorry")):
            raise SystemExit(f"{text} failed: {message['content']}")
        return message, exchange

    async def open(self):
        await self.type(self.gm, f"/campaign start name:Bridge system:{self.system}")
        await self.type(self.gm, "/campaign deadline hours:24 then:pass")
        await self.type(self.gm, f"{self.create} name:Ogre npc:True")
        await self.type(self.gm, "/encounter start")
        for player, name in zip(self.players, HEROES, strict=True):
            await self.type(player, f"{self.create} name:{name}")
            await self.type(player, "/encounter join")
        await self.type(self.gm, "/encounter add character:Ogre count:3")
        await self.type(self.gm, "/encounter begin")

    async def move(self):
        """Whoever is awaited presses the leading button or, every other time, types a command."""
        prompt = self.room.prompt
        name, user = _AWAITED.search(prompt["content"]).groups()
        buttons = [button for row in prompt["components"] for button in row["components"]]
        tags = [b for b in buttons if b.get("disabled") and name in b["label"][:-1].split(", ")]
        own = buttons[buttons.index(tags[0]) :] if tags else buttons
        button = next(button for button in own if button["style"] == PRIMARY)
        if button["label"].startswith("Keep attacking"):  # It would play many moves.
            button = own[own.index(button) + 1]
        self.moves += 1
        if self.moves % 2:
            message, exchange = await self.type(int(user), self.command(name, button["label"]))
        else:
            message, exchange = await self.discord.click(self.room, int(user), button)
        if is_private(message):
            raise SystemExit(f"A move was not made: {message['content']}")
        return exchange

    def command(self, name, label):
        raise NotImplementedError


class Enneazatton(Table):
    system, create = "enneazatton", "/ennea create hp:99"

    def command(self, name, label):
        if label.startswith("Attack "):
            return f"/ennea attack target:{label.removeprefix('Attack ')} as:{name}"
        return f"/encounter answer choice:{label} as:{name}"


class Freeform(Table):
    system, create = "freeform", "/freeform create values:hp=9999/9999 ac=15 init=2"

    def command(self, name, label):
        target = "Ogre 2" if name in HEROES else "Brom"
        return f"/freeform change value:hp amount:-1d8+2 target:{target} as:{name}"


def seat_tables(discord):
    return [(Enneazatton, Freeform)[n % 2](discord, n) for n in range(len(discord.rooms))]
