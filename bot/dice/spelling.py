"""A tree written out again, so that players see how their roll was read."""

from collections.abc import Callable

from bot.dice import tree
from bot.text import escape

# Typographic signs, because Markdown makes lists and italics of the plain ones.
_ARITHMETIC = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ "}
_TESTS = {">=": "vs", "<=": "vs at most", ">": "vs more than", "<": "vs less than"} | {
    "=": "vs exactly",
    "!=": "vs anything but",
}
_FACES = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}"}


def spell_pool(pool: tree.Pool) -> str:
    text = f"{pool.count}d{'F' if pool.faces == tree.FUDGE_FACES else len(pool.faces)}"
    for operator in pool.operators:
        spelling = _spell_operator(operator, pool.faces)
        if text[-1] == spelling[0] == "!":  # Two explosions must not read as one `!!`.
            text += str(pool.faces[-1])
        text += spelling
    if pool.success:
        text += f"cs{pool.success.sign}{pool.success.number}"
    if pool.failure:
        plain = pool.failure == tree.Condition("=", 1)
        text += "f1" if plain else f"f{pool.failure.sign}{pool.failure.number}"
    return text


def _spell_operator(operator: tree.Operator, faces: range) -> str:
    if isinstance(operator, tree.Keep):
        return f"{'d' if operator.drop else 'k'}{'h' if operator.highest else 'l'}{operator.count}"
    if isinstance(operator, tree.Clamp):
        return f"{'min' if operator.is_minimum else 'max'}{operator.bound}"
    on = operator.on
    which = str(on.number) if on.sign == "=" and on.number >= 0 else f"{on.sign}{on.number}"
    if isinstance(operator, tree.Reroll):
        return ("ro" if operator.once else "rr") + which
    if on == tree.Condition("=", faces[-1]):
        return "!!" if operator.compound else "!"
    return ("!!" if operator.compound else "e" if on.sign == "=" else "!") + which


def spell(node: tree.Node, pool_text: Callable[[tree.Pool], str] = spell_pool) -> str:
    """As Markdown."""
    if isinstance(node, tree.Pool):
        return pool_text(node)
    if isinstance(node, tree.Number):
        return f"{escape(node.name)} ({node.value})" if node.name else str(node.value)
    if isinstance(node, tree.Chain):
        return spell(node.first, pool_text) + "".join(
            _ARITHMETIC[sign] + spell(term, pool_text) for sign, term in node.rest
        )
    inner = spell(node.inner, pool_text)
    if isinstance(node, tree.Negative):
        return f"−{inner}"
    if node.label:
        return f"{inner} [{escape(node.label)}]"
    return f"{escape(node.macro)} ({inner})" if node.macro else f"({inner})"


def spell_target(target: tree.Target, pool_text: Callable[[tree.Pool], str] = spell_pool) -> str:
    return f"{_TESTS[target.sign]} {spell(target.node, pool_text)}"


def describe_faces(condition: tree.Condition) -> str:
    return _FACES.get(condition.sign, "exactly {}").format(condition.number)
