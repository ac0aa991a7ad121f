"""A server's settings, and who in it is away."""

from dataclasses import dataclass, field

from sqlalchemy import bindparam, delete, or_, select

from bot.storage.database import Transaction
from bot.storage.tables import absences, servers


@dataclass
class Server:
    guild_id: int
    gm_role_id: int | None = None
    systems: dict[str, bool] = field(default_factory=dict)
    """Only those a manager has switched."""
    removed_at: int | None = None


_SERVER = select(servers).where(servers.c.guild_id == bindparam("guild"))
_AWAY = select(absences.c.user_id, absences.c.until).where(
    absences.c.guild_id == bindparam("guild"),
    or_(absences.c.until.is_(None), absences.c.until > bindparam("now")),
)


async def load(tx: Transaction, guild_id: int) -> Server:
    row = await tx.first(_SERVER, {"guild": guild_id})
    return Server(**row._mapping) if row else Server(guild_id)


async def save(tx: Transaction, server: Server) -> None:
    await tx.upsert(servers, **vars(server))


async def away(tx: Transaction, guild_id: int, now: int) -> dict[int, int | None]:
    """Each absent user, with the time they are back if they gave one."""
    return {row.user_id: row.until for row in await tx.all(_AWAY, {"guild": guild_id, "now": now})}


async def mark_away(tx: Transaction, guild_id: int, user_id: int, until: int | None) -> None:
    await tx.upsert(absences, guild_id=guild_id, user_id=user_id, until=until)


async def mark_back(tx: Transaction, guild_id: int, user_id: int) -> None:
    await tx.write(delete(absences).filter_by(guild_id=guild_id, user_id=user_id))
