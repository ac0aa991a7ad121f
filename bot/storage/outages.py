"""Failures of the database itself, told apart from faults in a query and put into plain words."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from bot.errors import Refusal

log = logging.getLogger(__name__)

FULL = "The bot's disk is full"
UNREACHABLE = "The bot cannot reach its database"
BUSY = "The bot's database is too busy"
FAILING = "The bot's disk is failing or full"
READ_ONLY = "The bot's database cannot be written to"
DAMAGED = "The bot's database is damaged"
STOPPING = "The bot is restarting"

_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FAILING,
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: UNREACHABLE,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
# By the start of PostgreSQL's SQLSTATE. The first that fits wins.
_POSTGRES_CAUSES = {
    "53100": FULL,
    "53": BUSY,
    "40": BUSY,
    "55P03": BUSY,
    "57014": BUSY,
    "57": UNREACHABLE,
    "08": UNREACHABLE,
    "25006": READ_ONLY,
    "58": FAILING,
    "XX00": DAMAGED,
}
_NUL_IN_TEXT = "22021"
# After these, a commit may have taken effect without the answer arriving.
_LEAVE_DOUBT = (UNREACHABLE, FAILING)


class Outage(Refusal):
    """The database failed. It needs no restart: the next request tries afresh."""

    def __init__(self, cause: str, *, in_doubt: bool = False) -> None:
        self.cause, self.in_doubt = cause, in_doubt
        outcome = (
            "I cannot tell whether that was stored. Look before you repeat it, with "
            "`/encounter status` or `/sheet show`."
            if in_doubt
            else "nothing was changed. Try again in a minute."
        )
        super().__init__(f"{cause}, so {outcome} If this lasts, tell whoever hosts the bot.")


def driver_error(error: BaseException) -> BaseException:
    """Without SQLAlchemy's wrapping, which repeats the statement."""
    return (error.orig or error) if isinstance(error, exc.DBAPIError) else error


@contextmanager
def explained(*, connecting: bool = False, committing: bool = False) -> Iterator[None]:
    """Goes around calls to the database alone, so that no other OSError is blamed on it."""
    try:
        yield
    except Exception as error:
        original = driver_error(error)
        if getattr(original, "sqlstate", None) == _NUL_IN_TEXT:
            raise Refusal("That text holds a null character. Type it again without one.") from None
        cause = _cause(error, original) or (UNREACHABLE if connecting else None)
        if cause is None:
            raise
        log.error("%s: %s", cause, str(original) or type(original).__name__)
        raise Outage(cause, in_doubt=committing and cause in _LEAVE_DOUBT) from error


def _cause(error: Exception, original: BaseException) -> str | None:
    if isinstance(original, sqlite3.Error):
        return _SQLITE_CAUSES.get(getattr(original, "sqlite_errorcode", 0) & 0xFF)
    state = getattr(original, "sqlstate", None) or ""
    for start, cause in _POSTGRES_CAUSES.items():
        if state.startswith(start):
            return cause
    if isinstance(error, exc.TimeoutError):
        return BUSY
    lost = isinstance(error, exc.DBAPIError) and error.connection_invalidated
    return UNREACHABLE if lost or isinstance(original, OSError) else None
