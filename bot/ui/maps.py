"""A map's picture as an attachment. A thread draws it, since a process would be slower to start."""

import asyncio
import hashlib
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import discord

from bot.services.call import Services
from bot.services.reply import File, MapView, Reply
from bot.services.views.map_words import alt_text
from bot.storage import backgrounds, portraits
from bot.storage.database import Transaction
from bot.ui import map_picture

log = logging.getLogger(__name__)

# One thread: the fonts and sprites that it caches are not safe to share.
_THREAD = ThreadPoolExecutor(1, "map")
_TURNS: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Picture:
    view: MapView
    background: bytes | None
    faces: dict[int, bytes]

    @property
    def name(self) -> str:
        """It changes with the picture, so a message's attachment tells whether it is current."""
        drawn = self.view._replace(enforced=True)
        digest = hashlib.sha256(ascii((drawn, bool(self.background))).encode())
        for _, face in sorted(self.faces.items()):
            digest.update(face)
        return f"map-{digest.hexdigest()[:10]}.png"

    async def draw(self, for_id: int) -> File | None:
        """A user, or a server's trackers, have one picture waiting at most, so none stalls others.

        None if it fails: the words beside it say the same.
        """
        run = asyncio.get_running_loop().run_in_executor
        try:
            async with _TURNS.setdefault(for_id, asyncio.Lock()):
                png = await run(_THREAD, map_picture.draw, self.view, self.background, self.faces)
        except Exception:
            log.exception("The map of encounter %d could not be drawn", self.view.encounter_id)
            return None
        return File(self.name, png, alt_text(self.view))


async def load(services: Services, view: MapView) -> Picture:
    ids = {each.portrait_of for each in view.figures if each.portrait_of}

    async def work(tx: Transaction) -> Picture:
        faces = await portraits.of_each(tx, ids) if map_picture.has_faces(view) else {}
        return Picture(view, await backgrounds.of(tx, view.encounter_id, view.background), faces)

    return await services.database.read(work)


async def added_to(reply: Reply, services: Services, interaction: discord.Interaction) -> Reply:
    if reply.map is None:
        return reply
    if not (reply.private or interaction.app_permissions.attach_files):
        note = "-# I need **Attach Files** to post the picture here. `/map show` has it."
        return replace(reply, text=f"{reply.text}\n{note}".strip())
    try:
        picture = await load(services, reply.map)
    except Exception:  # The step is stored, and must be announced.
        log.exception("The images of encounter %d could not be read", reply.map.encounter_id)
        return reply
    file = await picture.draw(interaction.user.id)
    return replace(reply, files=[*reply.files, replace(file, name="map.png")]) if file else reply
