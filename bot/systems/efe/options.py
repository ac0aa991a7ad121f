"""The switches a table may set."""

from typing import Annotated

from pydantic import AfterValidator

from bot.engine import Option, Param
from bot.engine.options import OptionValue
from bot.systems.efe.state import EfeFight

NO_REROLL = "none"

RESPONSE_COST = Option("response_cost", 1, "The SkP that a plain Response costs.", limits=(0, 5))
SPELL_COST = Option(
    "spell_cost",
    1,
    "The SP that a plain action rolled with Magic costs, before Garments. With 0 it is free.",
    limits=(0, 5),
)
UNANSWERED = Option(
    "unanswered",
    "judge",
    "With no Response, an action rolls against the `judge`, or simply `succeeds`.",
    choices=("judge", "succeeds"),
)
ODDEVEN = Option(
    "oddeven",
    "ask",
    "In an encounter, `/oddeven` must `ask` the Judge first, or is `free`.",
    choices=("ask", "free"),
)
JUDGE_MODIFIER = Option("judge_modifier", 0, "What the Judge adds to a d20.", limits=(-50, 50))
TIE_COST = Option(
    "tie_cost",
    "SkP",
    "What buys the reroll of a tie. With `none`, ties stand.",
    choices=("SkP", "SP", "HP", NO_REROLL),
)
OPTIONS = (RESPONSE_COST, UNANSWERED, ODDEVEN, JUDGE_MODIFIER, TIE_COST, SPELL_COST)

TieOption = Annotated[
    str | None,
    Param("Judge: what rerolls a tie", choices={cost: cost for cost in TIE_COST.choices}),
    AfterValidator(lambda cost: cost and TIE_COST.read(cost)),
]


def setting(fight: EfeFight, option: Option) -> OptionValue:
    return fight.options.get(option.name, option.default)
