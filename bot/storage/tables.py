"""The schema. Times are Unix seconds. Every change here needs a new migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
)

metadata = MetaData()


def required(name: str, kind: Any, *extra: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *extra, nullable=False, **options)


def key(name: str, kind: Any, *extra: Any) -> Column[Any]:
    return Column(name, kind, *extra, primary_key=True, autoincrement=False)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    condition = text(where)
    return Index(name, *columns, unique=unique, sqlite_where=condition, postgresql_where=condition)


meta = Table("meta", metadata, key("name", Text), required("value", Text))

requests = Table("requests", metadata, key("id", BigInteger), required("at", BigInteger))

servers = Table(
    "servers",
    metadata,
    key("guild_id", BigInteger),
    Column("gm_role_id", BigInteger),
    required("systems", JSON),
    Column("removed_at", BigInteger),
    required("games", JSON, server_default="{}"),
)

# Each version of a server's own games that is installed, or that a sheet or an encounter needs.
rule_files = Table(
    "rule_files",
    metadata,
    key("guild_id", BigInteger),
    key("digest", Text),
    required("name", Text),
    required("text", Text),
    Column("renamed", JSON(none_as_null=True)),
)

# Servers that have been told that the bot is not a member, since it last joined.
servers_told = Table("servers_told", metadata, key("guild_id", BigInteger))

# Ids appear in posted buttons, so SQLite must never hand one out twice: hence AUTOINCREMENT.
campaigns = Table(
    "campaigns",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger, index=True),
    required("name", Text),
    required("system", Text),
    required("gm_ids", JSON),
    required("options", JSON),
    Column("deadline_hours", Float),
    required("on_deadline", Text),
    Column("called_at", BigInteger),
    required("open_sheets", Boolean, server_default=false()),
    sqlite_autoincrement=True,
)

campaign_channels = Table(
    "campaign_channels",
    metadata,
    key("channel_id", BigInteger),
    required("guild_id", BigInteger),
    required("campaign_id", Integer, ForeignKey("campaigns.id", ondelete="CASCADE"), index=True),
)

IN_BESTIARY = "owner_id < 0 AND deleted_at IS NULL"

characters = Table(
    "characters",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("owner_id", BigInteger),
    required("system", Text),
    required("name", Text),
    required("folded_name", Text),
    required("npc", Boolean),
    required("sheet", Text),
    required("orders", JSON),
    required("chosen", Integer),
    Column("offered_to", BigInteger),
    Column("deleted_at", BigInteger),
    Column("lent_to", BigInteger),
    required("goods", JSON, server_default="{}"),
    Index("characters_by_owner", "owner_id", "guild_id"),
    partial_index(
        "one_name_per_owner",
        "guild_id",
        "folded_name",
        "owner_id",
        where="deleted_at IS NULL",
        unique=True,
    ),
    partial_index("characters_on_offer", "guild_id", "offered_to", where="offered_to IS NOT NULL"),
    partial_index("characters_on_loan", "lent_to", "guild_id", where="lent_to IS NOT NULL"),
    partial_index(
        "bestiary_by_name", "owner_id", "folded_name", "system", "name", where=IN_BESTIARY
    ),
    sqlite_autoincrement=True,
)

# They are the campaign's, as the sheet is, so they name no author.
bestiary_notes = Table(
    "bestiary_notes",
    metadata,
    key("character_id", Integer, ForeignKey("characters.id", ondelete="CASCADE")),
    required("guild_id", BigInteger),
    required("folded", Text),
    required("text", Text),
)

progress_clocks = Table(
    "progress_clocks",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("campaign_id", Integer, ForeignKey("campaigns.id", ondelete="CASCADE"), index=True),
    required("name", Text),
    required("segments", Integer),
    required("filled", Integer),
    required("secret", Boolean),
    required("ticks", JSON),
    sqlite_autoincrement=True,
)

portraits = Table(
    "portraits",
    metadata,
    key("character_id", Integer, ForeignKey("characters.id", ondelete="CASCADE")),
    required("image", LargeBinary),
)

# A scope is `campaign:ID` or, without a campaign, `channel:ID`.
presences = Table(
    "presences",
    metadata,
    key("scope", Text),
    key("character_id", Integer, ForeignKey("characters.id", ondelete="CASCADE")),
    required("guild_id", BigInteger),
    required("chosen", Boolean),
    Index("presences_by_character", "character_id"),
)

sheet_changes = Table(
    "sheet_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("campaign_id", Integer, ForeignKey("campaigns.id", ondelete="CASCADE"), index=True),
    required("character_id", Integer, ForeignKey("characters.id", ondelete="CASCADE"), index=True),
    Column("actor_id", BigInteger),
    required("at", BigInteger),
    required("text", Text),
)

# What `/sheet undo` takes back.
sheet_edits = Table(
    "sheet_edits",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("character_id", Integer, ForeignKey("characters.id", ondelete="CASCADE"), index=True),
    Column("actor_id", BigInteger, index=True),
    required("at", BigInteger),
    Column("fight_id", Integer),
    required("before", Text),
    required("after", Text),
    required("text", Text),
    Column("passage_id", Integer),
    sqlite_autoincrement=True,
)

stashes = Table(
    "stashes",
    metadata,
    key("campaign_id", Integer, ForeignKey("campaigns.id", ondelete="CASCADE")),
    required("guild_id", BigInteger),
    required("goods", JSON),
)

# What undoes an award or a gift. A row outlives its character, so that no gift is half undone.
goods_changes = Table(
    "goods_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("passage_id", Integer, ForeignKey("story.id", ondelete="CASCADE"), index=True),
    Column("character_id", Integer, index=True),
    required("name", Text),
    required("amount", Integer),
    required("after_edit", Integer),
)

table_states = Table(
    "table_states",
    metadata,
    key("scope", Text),
    key("system", Text),
    required("guild_id", BigInteger),
    required("numbers", JSON),
    required("gm_orders", JSON),
)

absences = Table(
    "absences",
    metadata,
    key("guild_id", BigInteger),
    key("user_id", BigInteger),
    Column("until", BigInteger),
)

encounters = Table(
    "encounters",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("channel_id", BigInteger),
    required("root_id", BigInteger),
    required("system", Text),
    Column("starter_id", BigInteger),
    required("started_at", BigInteger),
    required("aside", Boolean),
    required("live", Boolean),
    required("awaiting", Boolean),
    required("state", Text),
    required("version", Integer),
    required("clocks", Text),
    Column("next_due", BigInteger),
    Column("tracker_id", BigInteger),
    Column("trouble", Text),
    required("troubles_named", JSON),
    required("practice", Boolean, server_default=false()),
    Column("rules", Text),
    Index("encounters_by_channel", "guild_id", "channel_id"),
    partial_index("one_live_encounter", "channel_id", where="live", unique=True),
    partial_index("encounters_awaiting", "guild_id", where="awaiting"),
    partial_index("encounters_due", "next_due", where="next_due IS NOT NULL"),
    sqlite_autoincrement=True,
)

seats = Table(
    "seats",
    metadata,
    key("encounter_id", Integer, ForeignKey("encounters.id", ondelete="CASCADE")),
    key("seat_id", Integer),
    required("guild_id", BigInteger),
    Column("user_id", BigInteger),
    Column("character_id", Integer, ForeignKey("characters.id", ondelete="SET NULL"), index=True),
    required("npc", Boolean),
    required("live", Boolean),
    Column("fingerprint", Text),
    Column("replaced_sheet", Text),
    Column("lent_to", BigInteger),
    Index("seats_by_user", "user_id", "guild_id"),
    partial_index("seats_on_loan", "lent_to", where="lent_to IS NOT NULL"),
    partial_index("one_live_seat", "character_id", where="live", unique=True),
)

# A fight's states hold these ids, so none is handed out twice.
backgrounds = Table(
    "backgrounds",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger, index=True),
    required("encounter_id", Integer, ForeignKey("encounters.id", ondelete="CASCADE"), index=True),
    required("user_id", BigInteger, index=True),
    required("image", LargeBinary),
    sqlite_autoincrement=True,
)

log = Table(
    "log",
    metadata,
    key("encounter_id", Integer, ForeignKey("encounters.id", ondelete="CASCADE")),
    key("version", Integer),
    required("guild_id", BigInteger),
    Column("actor_id", BigInteger),
    required("at", BigInteger),
    required("entry", Text),
    Column("before", LargeBinary),
    required("undone", Boolean),
    Column("post_after", BigInteger),
    partial_index(
        "log_by_actor", "actor_id", "encounter_id", "version", where="actor_id IS NOT NULL"
    ),
    partial_index("log_unposted", "post_after", where="post_after IS NOT NULL"),
)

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

# Commands that are being put together on a private panel.
drafts = Table(
    "drafts",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    required("user_id", BigInteger, index=True),
    required("at", BigInteger),
    Column("system", Text),
    required("data", Text),
    sqlite_autoincrement=True,
)

story = Table(
    "story",
    metadata,
    Column("id", Integer, primary_key=True),
    required("guild_id", BigInteger),
    Column("campaign_id", Integer, ForeignKey("campaigns.id", ondelete="CASCADE")),
    required("channel_id", BigInteger),
    required("at", BigInteger),
    Column("user_id", BigInteger, index=True),
    required("kind", Text),
    required("text", Text),
    Column("speaker", Text),
    Column("readers", JSON(none_as_null=True)),
    Column("system", Text),
    required("adult", Boolean),
    required("undone", Boolean),
    required("data", JSON),
    Index("story_by_campaign", "campaign_id", "id"),
    Index("story_by_time", "campaign_id", "at", "id"),
    partial_index("story_secrets", "guild_id", where="readers IS NOT NULL"),
    sqlite_autoincrement=True,
)

TABLES = metadata.sorted_tables
"""Each comes after those it refers to."""
