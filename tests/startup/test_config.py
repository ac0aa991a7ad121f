import codecs
import os
from pathlib import Path

import pytest

from bot.config import Settings, load_settings
from bot.errors import Refusal
from bot.text import plain

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"
TEXT = '# Zoë’s bot\n[discord]\ntoken = "from-file"\n[systems]\ndisabled = ["enferia"]\n'


@pytest.fixture(autouse=True)
def clean_surroundings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("TURNKEEPER_") or name == "DISCORD_TOKEN":
            monkeypatch.delenv(name)


def load(text):
    Path("config.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return load_settings()


def test_the_example_file_holds_the_defaults():
    assert load_settings(EXAMPLE) == load_settings() == Settings()


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-32"),
    ],
    ids=["BOM", "UTF-16 CRLF", "CR", "UTF-16 BE", "UTF-16 without BOM", "UTF-32"],
)
def test_the_file_may_come_from_any_editor(data):
    settings = load(data)
    assert settings.discord.token.get_secret_value() == "from-file"
    assert settings.systems.disabled == ["enferia"]


def test_the_environment_overrides_the_file_key_by_key(monkeypatch):
    monkeypatch.setenv("TURNKEEPER_DISCORD__SHARD_COUNT", "4")
    monkeypatch.setenv("TURNKEEPER_PORT", "set by a container platform")
    assert load(TEXT).discord.token.get_secret_value() == "from-file"
    monkeypatch.setenv("DISCORD_TOKEN", "short-name\n")
    assert load(TEXT).discord.token.get_secret_value() == "short-name"
    monkeypatch.setenv("TURNKEEPER_DISCORD__TOKEN", "12345")
    assert load(TEXT).discord.token.get_secret_value() == "12345"
    assert load(TEXT).discord.shard_count == 4


@pytest.mark.parametrize("written", ["0,2", "0, 2", "[0, 2]"])
def test_a_list_in_the_environment(monkeypatch, written):
    monkeypatch.setenv("TURNKEEPER_DISCORD__SHARD_IDS", written)
    assert load("discord.shard_count = 3").discord.shard_ids == [0, 2]


def test_settings_built_directly_ignore_the_environment(monkeypatch):
    monkeypatch.setenv("TURNKEEPER_DATABASE__URL", "sqlite:///real.db")
    assert Settings().database.url == "sqlite+aiosqlite:///turnkeeper.db"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("sqlite:////data/a.db", "sqlite+aiosqlite:////data/a.db"),
        ("postgres://u:p@db/x", "postgresql+asyncpg://u:p@db/x"),
        ("postgresql://db/x", "postgresql+asyncpg://db/x"),
    ],
)
def test_plain_database_urls_get_their_driver(written, meant):
    assert Settings(database={"url": written}).database.url == meant


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('[discord]\ntokn = "hush"', "no setting called discord.tokn. Did you mean discord.token"),
        ('[discrod]\ntoken = "hush"', "no setting called discrod.token"),
        ('token = "hush"', "Did you mean discord.token"),
        ('discord = "hush"', "headed [discord]"),
        ("[discord]\ntoken = hush", "not valid TOML"),
        ('database.url = "mysql://u:hush@db/x"', "must begin sqlite:/// or postgresql://"),
        ('discord.api_url = "http://127.0.0.1/hush"', "must end in /api/v10"),
        ('discord.gateway_url = "hush"', "ws://"),
        ('discord.gateway_url = "ws://127.0.0.1:hush"', "ws://"),
        ("discord.shard_count = 0", "discord.shard_count"),
        ("limits.command_burst = 59", "greater than or equal to 60"),
        ("privacy.purge_after_days = 0", "privacy.purge_after_days"),
        ('log.format = "hush"', "'text' or 'json'"),
        ("monitoring.port = 70000", "monitoring.port"),
        ("discord.shard_ids = [0]", "needs shard_count"),
        ("[discord]\nshard_count = 2\nshard_ids = [2]", "from 0 to 1"),
        ("# é\n".encode() + b"# \xe9", "Line 2 of config.toml is not UTF-8"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_repeated(text, said):
    with pytest.raises(Refusal) as refusal:
        load(text)
    assert said in plain(str(refusal.value))
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize("written", ["JSON", "Json", " json"])
def test_the_log_format_in_any_case(written):
    assert load(f'log.format = "{written}"').log.format == "json"


def test_only_the_gateway_keeps_a_trailing_slash():
    given = {"api_url": "http://127.0.0.1/api/v10/", "gateway_url": "ws://127.0.0.1/gateway/"}
    found = Settings(discord=given).discord
    assert (found.api_url + "/", found.gateway_url) == tuple(given.values())


def test_a_misspelt_section_in_the_environment_is_an_error(monkeypatch):
    monkeypatch.setenv("TURNKEEPER_DATABSE__URL", "sqlite:///x.db")
    with pytest.raises(Refusal, match=r"databse\.url"):
        load_settings()


def test_a_section_without_a_key_in_the_environment_is_an_error(monkeypatch):
    monkeypatch.setenv("TURNKEEPER_DATABASE", "postgresql://db/x")
    with pytest.raises(Refusal, match="database is wrong: it should be a section"):
        load_settings()


def test_sections_and_variables_in_any_case_and_empty_variables(monkeypatch):
    monkeypatch.setenv("turnkeeper_monitoring__port", "81")
    monkeypatch.setenv("TURNKEEPER_LOG__FORMAT", "")
    settings = load('[Log]\nformat = "json"')
    assert (settings.log.format, settings.monitoring.port) == ("json", 81)


def test_a_named_file_must_exist():
    with pytest.raises(Refusal, match=r"Cannot read gone\.toml"):
        load_settings(Path("gone.toml"))
