"""Rules that the source itself must keep."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[2]


def nodes(kind, *folders):
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, kind):
                yield path.relative_to(ROOT).as_posix(), node


def test_no_wording_is_an_f_string():
    """Braces in a user's text would be taken for a fact."""
    found = [
        (path, call.lineno)
        for path, call in nodes(ast.Call, "bot")
        if getattr(call.func, "attr", "") == "report"
        and any(isinstance(part, ast.JoinedStr) for arg in call.args for part in ast.walk(arg))
    ]
    assert found == []


def test_no_code_reads_an_events_text():
    """Only the filter hands it out, and only an erasure rewrites it."""
    # A game may sift events by whether they have any words.
    filters = {
        (path, test.lineno, test.col_offset)
        for path, loop in nodes(ast.comprehension, "bot/systems")
        for test in loop.ifs
        if isinstance(test, ast.Attribute)
    }
    found = {
        path
        for path, read in nodes(ast.Attribute, "bot", "cogs")
        if read.attr == "unveiled" or (read.attr == "text" and "event" in ast.unparse(read.value))
        if (path, read.lineno, read.col_offset) not in filters
    }
    makers = {"bot/engine/reporting.py", "bot/engine/scene.py"}
    assert found == makers | {"bot/engine/events.py", "bot/services/privacy/redaction.py"}


def test_games_tell_only_in_facts_and_never_read_the_words():
    banned = ("tell", "tell_gm", "tell_owner", "read_by")
    assert {p for p, use in nodes(ast.Attribute, "bot/systems") if use.attr in banned} == set()


def test_the_only_import_circle_is_that_of_scene_and_system():
    graph = grimp.build_graph("bot", "cogs", cache_dir=None)
    graph.remove_import(importer="bot.engine.scene", imported="bot.engine.system")
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)
