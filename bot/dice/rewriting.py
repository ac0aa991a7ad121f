"""What `adv`, `dis`, a critical hit and a game's own checks make of a finished tree."""

from dataclasses import replace

from bot.dice.limits import DiceError
from bot.dice.names import PlainPool
from bot.dice.tree import (
    D20_FACES,
    Chain,
    Explode,
    Group,
    If,
    Keep,
    Negative,
    Node,
    Number,
    Pool,
    RolledCount,
    SubRolls,
    pools_in,
    with_parts,
)


def with_advantage(node: Node, advantage: str) -> Node:
    """Rolls the d20, or else the only die, twice."""
    if not advantage:
        return node
    pools = list(pools_in(node))
    chosen = [pool for pool in pools if pool.faces == D20_FACES] or pools
    if len(chosen) != 1 or not _is_one_die(chosen[0]):
        keep = "kh" if advantage == "advantage" else "kl"
        raise DiceError(
            f"`{advantage[:3]}` needs one d20, or one die alone, to roll twice. Otherwise say "
            f"which dice to keep, as in `2d20{keep}1` or `4d6{keep}3`."
        )
    die = chosen[0]
    keep_one = Keep(1, highest=advantage == "advantage")
    return _swap(
        node, die, replace(die, count=2, count_from=None, operators=(*die.operators, keep_one))
    )


def with_any_advantage(node: Node, advantage: str) -> Node:
    """Where `with_advantage` would refuse, rolls the first pool twice."""
    try:
        return with_advantage(node, advantage)
    except DiceError:
        pools = list(pools_in(node))
        first = next((pool for pool in pools if pool.count), pools[0])
        keep_one = Keep(1, highest=advantage == "advantage")
        return _swap(node, first, SubRolls((first, first), (keep_one,)))


def multiplied(node: Node, times: int) -> Node:
    """With that many times the dice, rolled and kept, outside the test of an `if`."""
    if times == 1:
        return node
    if isinstance(node, Pool):
        operators = tuple(
            replace(each, count=each.count * times) if isinstance(each, Keep) else each
            for each in node.operators
        )
        return replace(node, count=node.count * times, count_from=None, operators=operators)
    if isinstance(node, RolledCount):
        pool = multiplied(node.pool, times)
        assert isinstance(pool, Pool)
        return RolledCount(Group(Chain(node.count, (("*", Number(times)),))), pool)
    if isinstance(node, If):
        return If(node.test, multiplied(node.then, times), multiplied(node.otherwise, times))
    return with_parts(node, lambda part: multiplied(part, times))


def _is_one_die(pool: Pool) -> bool:
    return pool.count == 1 and not any(
        isinstance(operator, Keep) or (isinstance(operator, Explode) and not operator.compound)
        for operator in pool.operators
    )


def _swap(node: Node, old: Pool, new: Node) -> Node:
    return new if node is old else with_parts(node, lambda part: _swap(part, old, new))


def as_plain_pool(node: Node) -> PlainPool | None:
    terms = _signed_terms(node, 1)
    others = [(sign, term) for sign, term in terms if not isinstance(term, Number)]
    match others:
        case [(1, Pool(count, faces) as pool)] if pool.is_plain:
            modifier = sum(sign * term.value for sign, term in terms if isinstance(term, Number))
            return PlainPool(count, len(faces), modifier)
    return None


def _signed_terms(node: Node, sign: int) -> list[tuple[int, Node]]:
    if isinstance(node, Group | Negative):
        return _signed_terms(node.inner, -sign if isinstance(node, Negative) else sign)
    if isinstance(node, Chain) and node.is_sum:
        return [
            signed
            for written, term in (("+", node.first), *node.rest)
            for signed in _signed_terms(term, sign if written == "+" else -sign)
        ]
    return [(sign, node)]
