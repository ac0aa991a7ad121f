"""Saved rolls."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, delete, insert, or_, select

from bot.storage.database import Transaction
from bot.storage.tables import macros

Kind = Literal["user", "character", "campaign"]


@dataclass(frozen=True)
class Holder:
    kind: Kind
    id: int
    guild_id: int
    """0 for a user, whose macros belong to no one server."""

    @property
    def column(self) -> str:
        return f"{self.kind}_id"


def _of(holder: Holder) -> ColumnElement[bool]:
    return (macros.c[holder.column] == holder.id) & (macros.c.guild_id == holder.guild_id)


async def held_by(tx: Transaction, *holders: Holder) -> list[dict[str, str]]:
    """Each holder's dice by name."""
    rows = await tx.all(select(macros).where(or_(*map(_of, holders))).order_by(macros.c.id))
    return [
        {row.name: row.dice for row in rows if getattr(row, holder.column) == holder.id}
        for holder in holders
    ]


async def add(tx: Transaction, holder: Holder, named: dict[str, str]) -> None:
    held = {"guild_id": holder.guild_id, holder.column: holder.id}
    if named:
        await tx.write(insert(macros), [held | {"name": n, "dice": d} for n, d in named.items()])


async def remove(tx: Transaction, holder: Holder, *names: str) -> None:
    await tx.write(delete(macros).where(_of(holder), macros.c.name.in_(names)))
