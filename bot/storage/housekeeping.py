"""Small tables that belong to the program rather than to any game."""

from sqlalchemy import delete, select, text

from bot.storage.database import Transaction
from bot.storage.tables import meta, requests

# Text, because SQLAlchemy compiles ON CONFLICT anew each time and every action runs this.
_CLAIM = text("INSERT INTO requests (id, at) VALUES (:id, :at) ON CONFLICT DO NOTHING")


async def recall(tx: Transaction, name: str) -> str | None:
    row = await tx.first(select(meta.c.value).where(meta.c.name == name))
    return row.value if row else None


async def remember(tx: Transaction, name: str, value: str) -> None:
    await tx.upsert(meta, name=name, value=value)


async def claim_request(tx: Transaction, request_id: int, now: int) -> bool:
    """False if this request has been carried out before."""
    return (await tx.write(_CLAIM, {"id": request_id, "at": now})).rowcount == 1


async def was_claimed(tx: Transaction, request_id: int) -> bool:
    return await tx.first(select(requests.c.id).where(requests.c.id == request_id)) is not None


async def forget_requests(tx: Transaction, before: int) -> None:
    await tx.write(delete(requests).where(requests.c.at < before))
