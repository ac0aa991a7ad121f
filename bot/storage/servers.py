"""A server's settings, and who in it is away."""

from dataclasses import dataclass, field, fields

from sqlalchemy import BigInteger, bindparam, delete, or_, select, true

from bot.storage.campaigns import LINKED, Campaign
from bot.storage.database import Transaction
from bot.storage.tables import absences, encounters, log, rolls, servers, servers_told


@dataclass
class Server:
    guild_id: int
    gm_role_id: int | None = None
    systems: dict[str, bool] = field(default_factory=dict)
    """Only those a manager has switched."""
    removed_at: int | None = None
    """While the bot is not a member: when it left or, if later, when the server last used it."""
    games: dict[str, str | None] = field(default_factory=dict)
    """Its own: the digest of each one's rule file, or None once it is removed."""

    @property
    def installed(self) -> dict[str, str]:
        return {name: digest for name, digest in self.games.items() if digest}


# Joined to one made-up row, since a server has none until a manager changes something.
_ASKED = select(bindparam("guild", type_=BigInteger).label("guild_id")).subquery()
_CAMPAIGN = LINKED.subquery()
_SERVER_COLUMNS = [servers.c[each.name] for each in fields(Server)]
_WITH_CAMPAIGN = select(*_SERVER_COLUMNS, *_CAMPAIGN.c).select_from(
    _ASKED.outerjoin(servers, servers.c.guild_id == _ASKED.c.guild_id).outerjoin(_CAMPAIGN, true())
)
AWAY = select(absences.c.user_id, absences.c.until).where(
    absences.c.guild_id == bindparam("guild"),
    or_(absences.c.until.is_(None), absences.c.until > bindparam("now")),
)


async def with_campaign(
    tx: Transaction, guild_id: int, root_id: int
) -> tuple[Server, Campaign | None]:
    """The server, and the campaign that a channel is linked to. Every command asks for both."""
    (row,) = await tx.all(_WITH_CAMPAIGN, {"guild": guild_id, "channel": root_id})
    server, campaign = row[: len(_SERVER_COLUMNS)], row[len(_SERVER_COLUMNS) :]
    return (
        Server(guild_id) if server[0] is None else Server(*server),
        None if campaign[0] is None else Campaign(*campaign),
    )


async def save(tx: Transaction, server: Server) -> None:
    await tx.upsert(servers, **vars(server))


async def was_told(tx: Transaction, guild_id: int) -> bool:
    return await tx.first(select(servers_told).filter_by(guild_id=guild_id)) is not None


async def mark_told(tx: Transaction, guild_id: int) -> None:
    await tx.write(tx.insert(servers_told).on_conflict_do_nothing(), {"guild_id": guild_id})


async def forget_telling(tx: Transaction, guild_id: int) -> None:
    await tx.write(delete(servers_told).filter_by(guild_id=guild_id))


async def played_since(tx: Transaction, guild_id: int, since: int) -> bool:
    fights = select(encounters.c.id).filter_by(guild_id=guild_id)
    moves = select(log.c.at).where(log.c.encounter_id.in_(fights), log.c.actor_id.is_not(None))
    rolled = select(rolls.c.at).where(rolls.c.guild_id == guild_id, rolls.c.at > since)
    return await tx.first(moves.where(log.c.at > since).union_all(rolled).limit(1)) is not None


async def away(tx: Transaction, guild_id: int, now: int) -> dict[int, int | None]:
    """Each absent user, with the time they are back if they gave one."""
    return {row.user_id: row.until for row in await tx.all(AWAY, {"guild": guild_id, "now": now})}


async def mark_away(tx: Transaction, guild_id: int, user_id: int, until: int | None) -> None:
    await tx.upsert(absences, guild_id=guild_id, user_id=user_id, until=until)


async def mark_back(tx: Transaction, guild_id: int, user_id: int) -> None:
    await tx.write(delete(absences).filter_by(guild_id=guild_id, user_id=user_id))
