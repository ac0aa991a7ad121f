"""`/bestiary import`: storing the NPCs of a file, and reporting on them."""

from functools import partial
from itertools import count
from typing import Literal

from bot.errors import Refusal
from bot.services import in_worker
from bot.services.bestiary import keeping
from bot.services.call import Call, Caller, Services
from bot.services.files import keepers
from bot.services.files.npc_files import Batch, read_batch
from bot.services.reply import File, Reply
from bot.storage import bestiary
from bot.storage.characters import Character
from bot.text import MAX_NAME, bold, escape, fold, plural

_SHORT = 900
"""Characters of a report that the reply shows, and past which it is attached."""

Existing = Literal["skip", "replace", "keep both"]


async def import_beasts(
    services: Services,
    caller: Caller,
    data: bytes,
    existing: Existing | None = None,
    adult: bool = False,
) -> Reply:
    """A worker reads and checks the file, and only then is the write lock taken."""
    batch = await in_worker.read(services, caller, partial(read_batch, data, adult))
    return await services.write(caller, partial(_store, batch, existing))


async def _store(batch: Batch, existing: Existing | None, call: Call) -> Reply:
    call.require_games(batch.games)
    campaign = keeping.shelf_here(call).campaign
    held = await bestiary.ids_by_name(call.tx, campaign)
    beasts = batch.beasts
    clashes = [each.character for each in beasts if fold(each.character.name) in held]
    lines, room = [], keeping.MAX_BEASTS - len(held)
    if clashes and existing in (None, "skip"):
        beasts = [each for each in beasts if fold(each.character.name) not in held]
        lines.append(f"Skipped, as they are here already: {_some(clashes)}.")
        if existing is None:
            lines.append("-# To replace them, import again with `existing:replace`.")
    elif clashes and existing == "replace":
        await bestiary.remove_all(call.tx, [held[fold(each.name)] for each in clashes], call.now)
        room += len(clashes)
        lines.append(
            f"Replaced: {_some(clashes)}. To have one back, `/sheet rename` its successor, "
            "then `/bestiary restore` it."
        )
    elif clashes:
        taken = {*held, *(fold(each.character.name) for each in beasts)}
        for clash in clashes:
            numbered = (f"{clash.name[: MAX_NAME - 7].rstrip()} ({n})" for n in count(2))
            clash.name = next(each for each in numbered if fold(each) not in taken)
            taken.add(fold(clash.name))
        lines.append(f"Renamed, as their names were taken: {_some(clashes)}.")
    if len(beasts) > room:
        raise Refusal(
            f"That is {plural(len(beasts), 'NPC')}, and the bestiary has room for {room:,} "
            f"of its {keeping.MAX_BEASTS:,}."
        )
    await keepers.shelve(call, beasts)
    if not beasts:
        return Reply("\n".join(["📖 Nothing is imported.", *lines]), private=True)
    taken_in = f"📖 Imported {plural(len(beasts), 'NPC')}: {_some([b.character for b in beasts])}."
    lines, files = [taken_in, *lines, *batch.summary], []
    if len(report := "\n".join(batch.details)) > _SHORT or len(escape(report)) > _SHORT:
        files = [File("import-report.txt", f"{report}\n".encode())]
        lines.append("The attached file lists all that was left out or left to you.")
    else:
        lines += map(escape, batch.details)
    return Reply("\n".join(lines), private=True, files=files, buttons=[keeping.TO_LIST])


def _some(beasts: list[Character]) -> str:
    more = f" and {len(beasts) - 3} more" if len(beasts) > 3 else ""
    return ", ".join(bold(each.name) for each in beasts[:3]) + more
