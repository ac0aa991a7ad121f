"""The Judge's commands. Players may use `status` and `damage` on their own characters."""

from bot.systems.efe import judging
from bot.systems.efe.challenges import AskForRoll
from bot.systems.efe.odd_even import AskForCalls
from bot.ui.client import Interaction
from cogs.efe.options import (
    GROUP,
    ODD_OR_EVEN,
    SEVERAL,
    STATUSES,
    EfeCog,
    RatingOrFate,
    TieCost,
    filled,
    options,
)

WHO = "Judge: names, or all"


class JudgeCommands(EfeCog):
    @GROUP.command(description="Set or remove a status, Momentum or Confliction")
    @options(
        {"name": STATUSES, "target": SEVERAL},
        name="Which",
        target=WHO,
        source="Such as fire, or the charmer",
    )
    async def status(
        self,
        interaction: Interaction,
        name: str,
        target: str | None = None,
        rounds: int | None = None,
        source: str | None = None,
        amount: int | None = None,
        remove: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        given = locals()
        own, ruling = filled(judging.TakeStatus, given), filled(judging.GiveStatus, given)
        await self.act(interaction, own, as_, say, ruling)

    @GROUP.command(description="Deal damage with no roll, through statuses and Shields")
    @options({"target": SEVERAL}, amount="Below 0 heals", target=WHO)
    async def damage(
        self,
        interaction: Interaction,
        amount: int,
        target: str | None = None,
        source: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        given = locals()
        own, ruling = filled(judging.TakeDamage, given), filled(judging.DealDamage, given)
        await self.act(interaction, own, as_, say, ruling)

    @GROUP.command(name="ask", description="Judge: ask for a roll, which can earn a Special Point")
    @options({"target": SEVERAL}, target="Names, or all")
    async def ask_for_roll(
        self,
        interaction: Interaction,
        rating: RatingOrFate,
        target: str = "all",
        modifier: int | None = None,
        judge: int | None = None,
        tie: TieCost | None = None,
        say: str | None = None,
    ) -> None:
        given = locals()
        ruling = filled(AskForCalls, given) if rating == ODD_OR_EVEN else filled(AskForRoll, given)
        await self.act(interaction, ruling, say=say)

    @GROUP.command(description="Judge: set your modifier and tie cost for this encounter")
    @options(modifier="Added to your d20")
    async def judge(
        self, interaction: Interaction, modifier: int | None = None, tie: TieCost | None = None
    ) -> None:
        await self.act(interaction, filled(judging.SetTerms, locals()))
