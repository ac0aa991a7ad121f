"""Many characters at once, in a few statements, since other tables wait for the writer."""

from sqlalchemy import insert

from bot.storage.characters import Character, owned_by
from bot.storage.database import Transaction
from bot.storage.tables import characters, presences
from bot.storage.tool_tables import macros
from bot.text import fold


async def add_characters(
    tx: Transaction, cast: list[tuple[Character, dict[str, str]]], scope: str
) -> None:
    """One owner's, each with its macros. Those not on offer are also brought to the scope."""
    if not cast:
        return
    guild_id, owner_id = cast[0][0].guild_id, cast[0][0].owner_id
    rows = [vars(each) | {"folded_name": fold(each.name)} for each, _ in cast]
    await tx.write(insert(characters), [{k: row[k] for k in row if k != "id"} for row in rows])
    ids = {each.name: each.id for each in await owned_by(tx, guild_id, owner_id)}
    brought, saved = [], []
    for character, named in cast:
        held = {"guild_id": guild_id, "character_id": ids[character.name]}
        if character.offered_to is None:
            brought.append(held | {"scope": scope, "chosen": False})
        saved += [held | {"name": name, "dice": dice} for name, dice in named.items()]
    for table, values in ((presences, brought), (macros, saved)):
        if values:
            await tx.write(insert(table), values)
