"""Steering SQLite's choice of index. tests/faults/test_query_plans.py holds the choices."""

from typing import Any

from sqlalchemy import Column, ColumnElement, literal_column


def unindexed(column: Column[Any]) -> ColumnElement[Any]:
    """To check a number without searching by it, where another index holds far fewer rows."""
    return column + literal_column("0")
