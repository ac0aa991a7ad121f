"""`/sheet portrait`."""

from collections.abc import Awaitable, Callable

from bot.engine import AnySystem
from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.characters import pictures
from bot.services.encounter import beasts, roster
from bot.services.reply import Button, Card, Reply, panel
from bot.storage import characters, portraits
from bot.storage.characters import Character
from bot.text import bold

REMOVE = "unportrait"


def require_allowed(system: AnySystem) -> None:
    if system.adults_only:
        raise Refusal("A game for adults takes no portraits.")


async def upload(
    services: Services,
    caller: Caller,
    name: str | None,
    size: int,
    download: Callable[[], Awaitable[bytes]],
) -> Reply:
    pictures.require_size(size)
    character = await services.read(caller, lambda call: _choose(call, name))
    image = await services.workers.run(pictures.shrink, await download())

    async def store(call: Call) -> Reply:
        await portraits.save(call.tx, {(await _by_id(call, character.id)).id: image})
        return _shown(character, image)

    return await services.write(caller, store)


async def show(call: Call, name: str | None, remove: bool) -> Reply:
    character = await _choose(call, name)
    if (image := await portraits.of(call.tx, character.id)) is None:
        raise Refusal(f"{bold(character.name)} has no portrait. Attach a picture as `file`.")
    return await press_remove(call, str(character.id)) if remove else _shown(character, image)


async def press_remove(call: Call, character_id: str) -> Reply:
    character = await _by_id(call, int(character_id))
    await portraits.save(call.tx, {character.id: None})
    return panel(f"The portrait of {bold(character.name)} is removed. Earlier posts keep theirs.")


async def _choose(call: Call, name: str | None) -> Character:
    character = await roster.choose(call, name, as_gm=True)
    require_allowed(call.system(character.system))
    return character


async def _by_id(call: Call, character_id: int) -> Character:
    character = await characters.by_id(call.tx, call.guild_id, character_id)
    if character is None or not (
        beasts.holds(call, character) or character in await roster.in_my_charge(call)
    ):
        raise Refusal("That character is gone, or is no longer yours to change.")
    call.system(character.system)
    return character


def _shown(character: Character, image: bytes) -> Reply:
    card = Card(character.name, ["This portrait is on the sheet, and on each `/say`."])
    button = Button("Remove portrait", REMOVE, str(character.id))
    return Reply(private=True, card=card, portrait=image, buttons=[button])
