"""Many characters at once, in three statements, since every other writer waits meanwhile."""

import json

from sqlalchemy import false, insert, literal, select, text

from bot.storage.characters import Character
from bot.storage.database import Transaction
from bot.storage.tables import characters, presences
from bot.text import fold

# The database unpacks `{character id: {name: dice}}` itself. Sending 20,000 rows one by one would
# take several times as long, much of it on the event loop.
_ADD_MACROS = """
    INSERT INTO macros (guild_id, character_id, name, dice)
    SELECT :guild, CAST(holder.key AS INTEGER), macro.key, macro.value
    FROM json_each(:macros) AS holder, {each_text}(holder.value) AS macro
"""


async def add_characters(
    tx: Transaction, cast: list[tuple[Character, dict[str, str]]], scope: str
) -> None:
    """One owner's, each with its macros. Those not on offer are also brought to the scope."""
    if not cast:
        return
    rows = [vars(each) | {"folded_name": fold(each.name)} for each, _ in cast]
    add = insert(characters).returning(characters.c.name, characters.c.id)
    added = await tx.write(add, [{k: row[k] for k in row if k != "id"} for row in rows])
    ids = {row.name: row.id for row in added}
    for each, _ in cast:
        each.id = ids[each.name]

    brought = select(literal(scope), characters.c.id, characters.c.guild_id, false())
    brought = brought.where(characters.c.id.in_(ids.values()), characters.c.offered_to.is_(None))
    columns = ["scope", "character_id", "guild_id", "chosen"]
    await tx.write(insert(presences).from_select(columns, brought))

    add_macros = _ADD_MACROS.format(each_text="json_each" if tx.is_sqlite else "json_each_text")
    macros = json.dumps({ids[each.name]: named for each, named in cast}, ensure_ascii=False)
    await tx.write(text(add_macros), {"guild": cast[0][0].guild_id, "macros": macros})
