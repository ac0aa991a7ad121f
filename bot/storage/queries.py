"""Parts that queries share. tests/faults/test_query_plans.py checks the indexes that they use."""

from dataclasses import fields
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, Table, literal_column, select, text

# As text, to match the partial indexes: SQLite would not equate `live = 1` with `live`.
LIVE, AWAITING = text("live"), text("awaiting")


def select_fields(table: Table, kind: Any) -> Select[Any]:
    """The columns that a dataclass has fields for, in its order."""
    return select(*(table.c[each.name] for each in fields(kind)))


def unindexed(column: Column[Any]) -> ColumnElement[Any]:
    """To check a number without searching by it, where another index holds far fewer rows."""
    return column + literal_column("0")
