"""Base classes for everything that is stored as JSON."""

from collections.abc import Callable
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

Upgrade = Callable[[dict[str, Any]], dict[str, Any]]


class Model(BaseModel):
    # Schemas are built on first use: most processes never touch most games.
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Versioned(Model):
    """Carries its format version and is upgraded as it is read.

    `upgrades[0]` turns format 1 into format 2, and so on. Append only.
    """

    upgrades: ClassVar[tuple[Upgrade, ...]] = ()

    format: int = 1

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        current = len(cls.upgrades) + 1
        found = data.get("format", current)
        if not isinstance(found, int) or found < 1:
            raise ValueError("format must be a whole number from 1 up")
        if found > current:
            raise ValueError(f"format {found} comes from a newer Turnkeeper, which is needed")
        for upgrade in cls.upgrades[found - 1 :]:
            data = upgrade(data)
        return {**data, "format": current}
