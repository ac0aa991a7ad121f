"""The operator's settings: a TOML file, overridden by the environment."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)

from bot.decoding import decode_text
from bot.errors import Refusal
from bot.text import escape, hint

DEFAULT_FILE = Path("config.toml")

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}


def _as_list(value: object) -> object:
    """The environment holds only text, so a list may be written `a,b` or as JSON."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith("["):
        return json.loads(value)
    return value.replace(",", " ").split()


def _lowercase(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _address(url: str | None, *schemes: str) -> str | None:
    if not url:
        return None
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in schemes and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ValueError(f"it must be an address that begins {schemes[0]}:// or {schemes[1]}://")
    return url.strip()


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class DiscordSettings(_Section):
    token: SecretStr | None = None
    api_url: str | None = None
    gateway_url: str | None = None
    shard_count: PositiveInt | None = None
    shard_ids: Annotated[list[NonNegativeInt] | None, BeforeValidator(_as_list)] = None

    @field_validator("token")
    @classmethod
    def _trim_token(cls, token: SecretStr | None) -> SecretStr | None:
        text = token.get_secret_value().strip() if token else ""
        return SecretStr(text) if text else None

    @field_validator("api_url")
    @classmethod
    def _check_api_url(cls, url: str | None) -> str | None:
        url = _address(url and url.strip().rstrip("/"), "https", "http")
        if url and not url.endswith("/api/v10"):
            raise ValueError("it must end in /api/v10")
        return url

    @field_validator("gateway_url")
    @classmethod
    def _check_gateway_url(cls, url: str | None) -> str | None:
        return _address(url, "wss", "ws")

    @model_validator(mode="after")
    def _check_shards(self) -> Self:
        ids = self.shard_ids
        if ids is None:
            return self
        if self.shard_count is None:
            raise ValueError("shard_ids needs shard_count, the number of shards in all")
        if not ids or max(ids) >= self.shard_count or len(set(ids)) < len(ids):
            last = self.shard_count - 1
            raise ValueError(f"shard_ids must list different numbers from 0 to {last}")
        return self


class DatabaseSettings(_Section):
    url: str = "sqlite+aiosqlite:///turnkeeper.db"

    @field_validator("url")
    @classmethod
    def _name_the_driver(cls, url: str) -> str:
        scheme, found, rest = url.strip().partition("://")
        driver = _DRIVERS.get(scheme, scheme)
        if not found or driver not in _DRIVERS.values():
            raise ValueError("it must begin sqlite:/// or postgresql://")
        return f"{driver}://{rest}"


class SystemsSettings(_Section):
    disabled: Annotated[list[str], BeforeValidator(_as_list)] = []


class LimitsSettings(_Section):
    command_burst: Annotated[int, Field(ge=60)] = 90
    commands_per_minute: PositiveInt = 60


class PrivacySettings(_Section):
    purge_after_days: Annotated[int, Field(ge=1, le=3650)] = 30


class LogSettings(_Section):
    format: Annotated[Literal["text", "json"], BeforeValidator(_lowercase)] = "text"


class MonitoringSettings(_Section):
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"


class Settings(_Section):
    """Built directly, it holds only its arguments. `load_settings` reads file and environment."""

    discord: DiscordSettings = DiscordSettings()
    database: DatabaseSettings = DatabaseSettings()
    systems: SystemsSettings = SystemsSettings()
    limits: LimitsSettings = LimitsSettings()
    privacy: PrivacySettings = PrivacySettings()
    log: LogSettings = LogSettings()
    monitoring: MonitoringSettings = MonitoringSettings()


def load_settings(path: Path | None = None) -> Settings:
    """Read `path`, or else config.toml if there is one, then the environment."""
    if path is None and DEFAULT_FILE.exists():
        path = DEFAULT_FILE
    values = {name.lower(): keys for name, keys in _read_toml(path).items()} if path else {}
    if token := os.environ.get("DISCORD_TOKEN", "").strip():
        _override(values, "discord", "token", token)
    _apply_environment(values)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise Refusal(_explain(error)) from None


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise Refusal(f"Cannot read {escape(str(path))}: {error.strerror}.") from None


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{escape(str(path))} is not valid TOML: {escape(str(error))}.") from None


def _apply_environment(values: dict[str, Any]) -> None:
    """Other names are ignored, since container platforms set the likes of TURNKEEPER_PORT."""
    given = {name.lower(): value for name, value in os.environ.items() if value}
    for name, value in given.items():
        if setting := re.fullmatch("turnkeeper_(.+?)__(.*)", name):
            _override(values, setting[1], setting[2], value)
    for section in Settings.model_fields:
        if value := given.get(f"turnkeeper_{section}", ""):
            values[section] = value  # It lacks a key, which validation then reports.


def _override(values: dict[str, Any], section: str, key: str, value: str) -> None:
    if not isinstance(values.get(section), dict):
        values[section] = {}
    values[section][key] = value


def _explain(error: ValidationError) -> str:
    """The first problem as a sentence. It never repeats a value, which may be a secret."""
    problem = error.errors()[0]
    name = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        if isinstance(keys := problem["input"], dict) and keys:
            name += f".{next(iter(keys))}"
        known = [f"{part}.{key}" for part, held in Settings().model_dump().items() for key in held]
        return f"There is no setting called {escape(name)}.{hint(name, known)}"
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if problem["type"] == "model_type":
        reason = f"it should be a section, headed [{name}]"
    return f"The setting {escape(name)} is wrong: {escape(reason)}."
