"""Rules that the source itself must keep."""

import ast
from pathlib import Path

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
