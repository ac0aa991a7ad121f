"""Every table, for work that must not miss one."""

from bot.storage import tables, tool_tables

_DECLARED_IN = (tables, tool_tables)

metadata = tables.metadata
TABLES = metadata.sorted_tables
"""Each comes after those it refers to."""
