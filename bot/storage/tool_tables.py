"""The schema of macros and recorded rolls. Every change here needs a new migration."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text

from bot.storage.tables import key, metadata, partial_index, required

# Exactly one of user, character and campaign holds a macro. A user's own go everywhere with them,
# so their `guild_id` is 0.
macros = Table(
    "macros",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    Column("user_id", BigInteger),
    Column("character_id", Integer, ForeignKey("characters.id", ondelete="CASCADE")),
    Column("campaign_id", Integer, ForeignKey("campaigns.id", ondelete="CASCADE")),
    required("name", Text),
    required("dice", Text),
    *(
        partial_index(
            f"macros_of_{holder}",
            f"{holder}_id",
            "name",
            where=f"{holder}_id IS NOT NULL",
            unique=True,
        )
        for holder in ("user", "character", "campaign")
    ),
)

# Numbers appear in posted buttons, so they must not start again when old rolls are deleted.
roll_counts = Table(
    "roll_counts", metadata, key("guild_id", BigInteger), required("last", BigInteger)
)

rolls = Table(
    "rolls",
    metadata,
    key("guild_id", BigInteger),
    key("number", BigInteger),
    required("channel_id", BigInteger),
    Column("user_id", BigInteger, index=True),
    required("at", BigInteger, index=True),
    required("text", Text),
    required("secrecy", Text),
    Column("speaker", Text),
    Column("system", Text),
    required("adult", Boolean),
    Column("campaign_id", Integer),
    Column("encounter_id", Integer),
)

# Messages whose inline dice have been rolled.
rolled_posts = Table(
    "rolled_posts",
    metadata,
    key("message_id", BigInteger),
    required("guild_id", BigInteger),
    required("at", BigInteger),
)
