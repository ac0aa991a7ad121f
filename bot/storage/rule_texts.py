"""Installed rule files, kept in memory so that a request need not read them."""

from bot.storage import rule_files
from bot.storage.database import Transaction
from bot.storage.servers import Server

MOST_KEPT = 512


class RuleTexts:
    def __init__(self) -> None:
        self._kept: dict[tuple[int, str], str] = {}
        """By guild and digest, so none is ever stale. The last used is last."""

    async def installed_in(self, tx: Transaction, server: Server) -> dict[str, str]:
        """By the game's name. It updates `server.games` for a version that is gone."""
        kept, guild_id, wanted = self._kept, server.guild_id, server.installed
        found = {d: kept.pop((guild_id, d)) for d in wanted.values() if (guild_id, d) in kept}
        if missing := [digest for digest in wanted.values() if digest not in found]:
            found |= {f.digest: f.text for f in await rule_files.by_digests(tx, guild_id, missing)}
        kept |= {(guild_id, digest): text for digest, text in found.items()}
        while len(kept) > MOST_KEPT:
            del kept[next(iter(kept))]
        # Where each statement reads afresh, another writer may just have replaced a version.
        for name in [name for name, digest in wanted.items() if digest not in found]:
            latest = await rule_files.latest(tx, guild_id, name)
            server.games[name] = latest.digest if latest else None
            found |= {latest.digest: latest.text} if latest else {}
        return {name: found[digest] for name, digest in server.installed.items()}
