"""The command line. Each command imports what it needs, so that `roll` starts quickly."""

import gc
import io
import json
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.errors import Refusal
from bot.terminal import for_terminal

app = typer.Typer(
    help="Turnkeeper: a Discord bot for tabletop fights played by post.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    # Typer's own tracebacks can print local variables, and one of them is the token.
    pretty_exceptions_enable=False,
)

Config = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The settings file.  [default: config.toml, if present]"),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Expression = Annotated[list[str], typer.Argument(metavar="EXPR", help="Dice, such as 4d6kh3+2.")]

# An expression may begin with a minus sign.
_DASHES_ALLOWED = {"ignore_unknown_options": True}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"turnkeeper {version('turnkeeper')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


@app.command()
def run(
    config: Config = None,
    sync: Annotated[
        bool, typer.Option("--sync", help="Sync the commands even if they have not changed.")
    ] = False,
) -> None:
    """Connect to Discord, after migrating the database and syncing changed commands."""
    from bot.config import load_settings
    from bot.running import run_bot

    run_bot(load_settings(config), sync=sync)


@app.command()
def demo(
    system: Annotated[str, typer.Option(metavar="NAME", help="The game to show.")] = "enneazatton",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The local port.  [default: any free one]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Try the bot in a local browser page, on a fight that is ready to play. Needs no token."""
    import asyncio

    from bot.sandbox.demo import serve_demo

    asyncio.run(serve_demo(system, port=port, browser=browser))


@app.command()
def play(
    script: Annotated[
        Path | None, typer.Argument(help="The lines to play.  [default: standard input]")
    ] = None,
    as_json: Json = False,
    database: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game in this SQLite file.")
    ] = None,
) -> None:
    """Play in the terminal, typed or scripted, on a simulated Discord. Needs no token."""
    import asyncio

    from bot.sandbox.play import play

    script = None if script == Path("-") else script
    raise typer.Exit(asyncio.run(play(script, as_json=as_json, database=database)))


@app.command()
def simulate(
    script: Annotated[Path, typer.Argument(help="A `play` script, or - for standard input.")],
    fights: Annotated[
        int, typer.Option(metavar="N", min=1, max=100_000, help="How many to play.")
    ] = 1000,
    seed: Annotated[
        int | None,
        typer.Option(metavar="S", min=0, help="The same seed gives the same result."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="W", min=1, max=256, help="Processes.  [default: one for each core]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a script, then have tactics play out the encounter that it leaves open, many times."""
    import secrets

    from bot.sandbox.simulate import simulate
    from bot.workers import cores

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    simulate(None if script == Path("-") else script, fights, seed, workers or cores(), as_json)


@app.command()
def rules(
    file: Annotated[Path | None, typer.Argument(help="A rule file, in TOML.")] = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of rule files instead.")
    ] = False,
) -> None:
    """Check a rule file, as /game install does. Needs no token."""
    from bot.systems import rulefile
    from bot.systems.rulefile.format.schema import json_schema
    from bot.text import escape

    if schema == (file is not None):
        raise typer.BadParameter("give either a FILE or --schema")
    if file is None:
        print(json_schema(), end="")
        return
    try:
        with file.open("rb") as opened:
            rulefile.LIMITS.require_size(file.stat().st_size)
            game = rulefile.read(opened.read((rulefile.LIMITS.kilobytes << 10) + 1))
    except OSError as error:
        raise Refusal(f"Cannot read {escape(str(file))}: {error.strerror}.") from None
    print(f"{game.title} ({game.name}) has no faults. {rulefile.contents(game.book)}")
    if any(game.name == each.name or game.title == each.title for each in rulefile.BUILT_IN):
        print("To install it, give it a name and a title that no built-in game has.")


@app.command(context_settings=_DASHES_ALLOWED)
def roll(
    expression: Expression,
    dice: Annotated[str, typer.Option(metavar="3,4,6", help="Force the first faces.")] = "",
    as_json: Json = False,
) -> None:
    """Roll dice."""
    import bot.dice
    from bot.dice.source import ScriptedDice
    from bot.sandbox.script import parse_faces

    result = bot.dice.roll(_joined(expression), ScriptedDice(parse_faces(dice)))
    text = for_terminal(str(result), colour=sys.stdout.isatty() and not as_json)
    print(json.dumps({"totals": list(result.totals), "text": text}) if as_json else text)


@app.command(context_settings=_DASHES_ALLOWED)
def odds(expression: Expression, as_json: Json = False) -> None:
    """Work out a roll's exact chances."""
    import bot.dice

    result = bot.dice.odds_within_limits(_joined(expression))
    colour = sys.stdout.isatty()
    print(json.dumps(result.as_json()) if as_json else for_terminal(str(result), colour))


@app.command()
def check(
    config: Config = None,
    channel: Annotated[
        int | None,
        typer.Option(
            metavar="ID", min=1, help="Also post, edit, pin and delete a trial message there."
        ),
    ] = None,
) -> None:
    """Check the settings, the database, the token and the application's install settings."""
    from bot.operating import checking

    _operate(checking.check, config, channel)


@app.command()
def invite(config: Config = None) -> None:
    """Print the link that adds the bot to a server."""
    from bot.operating import checking

    _operate(checking.invite, config)


@app.command()
def backup(
    file: Annotated[
        str, typer.Argument(help="A new file, or a folder to hold one with a dated name.")
    ] = ".",
    config: Config = None,
) -> None:
    """Save the whole database in one verified file. The bot may be running."""
    from bot.operating import maintenance

    _operate(maintenance.back_up, config, file)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `backup` wrote.")], config: Config = None
) -> None:
    """Verify a backup and make it the database. Stop the bot first."""
    from bot.operating import maintenance

    _operate(maintenance.restore, config, file)


@app.command()
def migrate(
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="Also copy this SQLite file into the empty database."
        ),
    ] = None,
    config: Config = None,
) -> None:
    """Create or upgrade the database's tables, as `run` does."""
    from bot.operating import maintenance

    _operate(maintenance.migrate, config, source)


def _operate(
    task: Callable[..., Coroutine[Any, Any, None]], config: Path | None, *args: Any
) -> None:
    import asyncio
    import logging

    from bot.config import load_settings

    logging.getLogger("bot").addHandler(logging.NullHandler())  # A refusal is the only output.
    asyncio.run(task(load_settings(config), *args))


def _joined(words: list[str]) -> str:
    for word in words:
        if word.startswith("--") and word[2:4].isalpha():
            raise typer.BadParameter(f"there is no option {word}")
    return " ".join(words)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every console can show bars and dice.
    # Start-up makes many objects and little garbage; Python's default would collect often.
    gc.set_threshold(50_000)
    try:
        app(prog_name="turnkeeper")
    except Refusal as refusal:
        print(for_terminal(str(refusal)), file=sys.stderr)
        sys.exit(2)
    except ConnectionError as error:  # Unlike a refusal, it may work if tried again.
        print(error, file=sys.stderr)
        sys.exit(1)
    finally:
        gc.freeze()  # Skips the last collection, which only delays the exit.
