"""A tree written out again, so that players see how their roll was read."""

from collections.abc import Callable
from dataclasses import replace

from bot.dice import tree
from bot.text import escape

# Typographic signs, because Markdown makes lists and italics of the plain ones.
_ARITHMETIC = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ ", tree.EXACT_DIVISION: " ÷ "}
_COMPARISONS = {">=": " ≥ ", "<=": " ≤ ", ">": " > ", "<": " \\< ", "=": " is ", "!=": " ≠ "}
_SIGNS = _ARITHMETIC | _COMPARISONS
_TESTS = {">=": "vs", "<=": "vs at most", ">": "vs more than", "<": "vs less than"} | {
    "=": "vs exactly",
    "!=": "vs anything but",
}
_FACES = {">=": "{} or more", "<=": "{} or less", ">": "more than {}", "<": "less than {}"}


def spell_pool(pool: tree.Pool) -> str:
    count = spell(pool.count_from) if pool.count_from else pool.count
    sides = "F" if pool.faces == tree.FUDGE_FACES else len(pool.faces)
    return f"{count}d{spell(pool.size_from) if pool.size_from else sides}{spell_operators(pool)}"


def spell_operators(pool: tree.Pool) -> str:
    text = ""
    for operator in pool.operators:
        spelling = _spell_operator(operator, pool.faces)
        if text[-1:] == spelling[0] == "!":  # Two explosions must not read as one `!!`.
            text += str(pool.faces[-1])
        text += spelling
    if pool.success:
        text += f"cs{pool.success.sign}{pool.success.number}"
    if pool.double:
        text += f"ds{pool.double.number}"
    if pool.failure:
        plain = pool.failure == tree.Condition("=", 1)
        text += "f1" if plain else f"f{pool.failure.sign}{pool.failure.number}"
    return text


def _spell_operator(operator: tree.Operator, faces: range) -> str:
    if isinstance(operator, tree.Unique):
        return "u"
    if isinstance(operator, tree.Keep) and operator.middle:
        return f"km{operator.count}"
    if isinstance(operator, tree.Keep):
        return f"{'d' if operator.drop else 'k'}{'h' if operator.highest else 'l'}{operator.count}"
    if isinstance(operator, tree.Clamp):
        return f"{'min' if operator.is_minimum else 'max'}{operator.bound}"
    on = operator.on
    which = str(on.number) if on.sign == "=" and on.number >= 0 else f"{on.sign}{on.number}"
    if isinstance(operator, tree.Reroll):
        return ("ro" if operator.once else "rr") + which
    word = "!!" if operator.compound else "!"
    word += "o" if operator.once else "p" if operator.penalty else ""
    if on == tree.Condition("=", faces[-1]):
        return word
    return ("e" if word == "!" and on.sign == "=" else word) + which


def spell_keeps(node: tree.SubRolls) -> str:
    return "".join(_spell_operator(keep, range(0)) for keep in node.keeps)


def spell_dice(node: tree.Pool | tree.Branching) -> str:
    """As it stands before it is rolled."""
    if isinstance(node, tree.Pool):
        return spell_pool(node)
    if isinstance(node, tree.If):
        return f"if({spell(node.test)}, {spell(node.then)}, {spell(node.otherwise)})"
    if isinstance(node, tree.RolledCount):
        return spell_pool(replace(node.pool, count_from=node.count))
    return "{" + ", ".join(map(spell, node.items)) + "}" + spell_keeps(node)


DiceText = Callable[[tree.Pool | tree.Branching], str]


def spell(node: tree.Node, pool_text: DiceText = spell_dice) -> str:
    """As Markdown."""
    if isinstance(node, tree.Pool | tree.Branching):
        return pool_text(node)
    if isinstance(node, tree.Number):
        return f"{escape(node.name)} ({node.value})" if node.name else str(node.value)
    if isinstance(node, tree.Chain):
        return _spell_chain(node, pool_text)
    if isinstance(node, tree.Call):
        return f"{node.function}({', '.join(spell(item, pool_text) for item in node.items)})"
    if isinstance(node, tree.Variable):
        return escape(node.name)
    if isinstance(node, tree.Computed):
        return "…"  # Only in a refusal: a tree is settled before it is rolled.
    inner = spell(node.inner, pool_text)
    if isinstance(node, tree.Negative):
        return f"−{inner}"
    if node.label:
        return f"{inner} [{escape(node.label)}]"
    return f"{escape(node.macro)} ({inner})" if node.macro else f"({inner})"


def _spell_chain(chain: tree.Chain, pool_text: DiceText) -> str:
    text = spell(chain.first, pool_text)
    for sign, term in chain.rest:
        spelt = spell(term, pool_text)
        # Some bots work from left to right, so the precedence is shown.
        is_product = chain.is_sum and isinstance(term, tree.Chain) and not term.is_sum
        text += _SIGNS[sign] + (f"({spelt})" if is_product else spelt)
    return text


def spell_target(target: tree.Target, pool_text: DiceText = spell_dice) -> str:
    return f"{_TESTS[target.sign]} {spell(target.node, pool_text)}"


def describe_faces(condition: tree.Condition) -> str:
    return _FACES.get(condition.sign, "exactly {}").format(condition.number)
