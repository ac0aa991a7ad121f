"""Rolling and fighting."""

from discord import app_commands

from bot.systems.efe import SYSTEM, abilities, suggestions
from bot.systems.efe.challenges import AskForRoll, Challenge
from bot.systems.efe.follow_ups import Continue
from bot.systems.efe.intentions import Intend
from bot.systems.efe.moves import read_then
from bot.systems.efe.odd_even import JudgeCalls, OddOrEven
from bot.systems.efe.odds import Odds
from bot.systems.efe.responses import Respond
from bot.systems.efe.using import Use
from bot.ui.autocomplete import Completer
from bot.ui.client import Interaction
from cogs.efe.options import GROUP, SEVERAL, Call, EfeCog, Effect, Rating, TieCost, filled, options
from cogs.game import from_rules

OPPONENT = "A character; the Judge if left out"


def _using(trigger: abilities.Trigger) -> dict[str, Completer]:
    return {"using": from_rules(SYSTEM, suggestions.means(trigger))}


class PlayCommands(EfeCog):
    @app_commands.command(description="EFE: call your d20 odd or even, alone or against others")
    @options({"against": SEVERAL}, against="Characters or @users, with commas between")
    async def oddeven(
        self,
        interaction: Interaction,
        call: Call,
        against: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        given = locals()
        await self.act(interaction, filled(OddOrEven, given), as_, say, filled(JudgeCalls, given))

    @GROUP.command(description="Roll a Rating against the Judge or a character")
    @options(target=OPPONENT, against="Their Rating, if another")
    async def challenge(
        self,
        interaction: Interaction,
        rating: Rating,
        target: str | None = None,
        modifier: int | None = None,
        against: Rating | None = None,
        judge: int | None = None,
        tie: TieCost | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        given = locals()
        await self.act(interaction, filled(Challenge, given), as_, say, filled(AskForRoll, given))

    @GROUP.command(description="Take your turn: state an Intention")
    @options(_using(abilities.Trigger.INTENTION), then="Your Continuation, if this succeeds")
    async def intend(
        self,
        interaction: Interaction,
        action: str,
        rating: Rating | None = None,
        target: str | None = None,
        die: int | None = None,
        effect: Effect | None = None,
        source: str | None = None,
        status: str | None = None,
        then: str | None = None,
        rounds: int | None = None,
        using: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        intention = filled(Intend, locals(), then=read_then(then) if then else None)
        await self.act(interaction, intention, as_, say)

    @GROUP.command(name="continue", description="Follow a successful Intention; like it by default")
    @options(_using(abilities.Trigger.CONTINUATION))
    async def continue_(
        self,
        interaction: Interaction,
        action: str | None = None,
        rating: Rating | None = None,
        target: str | None = None,
        die: int | None = None,
        effect: Effect | None = None,
        source: str | None = None,
        status: str | None = None,
        rounds: int | None = None,
        using: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, filled(Continue, locals()), as_, say)

    @GROUP.command(description="Oppose an action aimed at you or an ally")
    @options(_using(abilities.Trigger.RESPONSE), rating="Speed or Defense if left out")
    async def respond(
        self,
        interaction: Interaction,
        action: str | None = None,
        rating: Rating | None = None,
        using: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, filled(Respond, locals()), as_, say)

    @GROUP.command(description="Use a Feature, Special, Gear or Threshold")
    @options(
        {"name": from_rules(SYSTEM, suggestions.things_to_use)},
        target="On whom, or whose die",
        status="To inflict, or to shed",
        amount="Conviction points, or a recorded d20",
    )
    async def use(
        self,
        interaction: Interaction,
        name: str,
        target: str | None = None,
        rating: Rating | None = None,
        die: int | None = None,
        status: str | None = None,
        call: Call | None = None,
        amount: int | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, filled(Use, locals()), as_, say)

    @GROUP.command(description="Your chances with a Rating, in private")
    @options(target=OPPONENT)
    async def odds(
        self,
        interaction: Interaction,
        rating: Rating,
        target: str | None = None,
        modifier: int | None = None,
        judge: int | None = None,
        as_: str | None = None,
    ) -> None:
        await self.ask(interaction, filled(Odds, locals()), as_)
