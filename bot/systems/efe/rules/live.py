"""A sheet together with what the fight counts for it: the source of all that is shown."""

from bot.engine import Pool
from bot.systems.efe.rules import costs
from bot.systems.efe.sheet.dice import Modifier, modifier
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import Status
from bot.systems.efe.sheet.tables import Rating
from bot.systems.efe.state import EfeFight, EfeSeat, SeatState


class LiveSheet(EfeSheet):
    """It is never stored."""

    record: SeatState
    conviction: Pool
    on_turn: bool

    @property
    def readied(self) -> int:
        return self.record.conviction_readied * self.build.bonus(Rating.WILL)

    def modifiers(self, rating: Rating) -> list[Modifier]:
        return super().modifiers(rating) + modifier("Conviction", self.readied)

    def shown(self, status: Status) -> str:
        note = " (needs the Judge)" if self.is_suspended(status) else ""
        return status.shown(self.on_turn) + note

    def counters(self) -> list[str]:
        left = max(0, self.responses - self.record.responses)
        counters = [f"MS {self.movement}", str(Pool("Responses", left, self.responses))]
        if self.conviction.maximum:
            counters.append(str(self.conviction))
        if self.readied:
            counters.append(f"+{self.readied} on the next d20")
        if self.record.influence:
            counters.append(f"Influence {', '.join(map(str, self.record.influence))}")
        return counters

    def changed_counters(self) -> list[str]:
        """Without a full MS and unspent Responses, which the sheet shows."""
        usual = f"MS {self.build.movement}", str(Pool("Responses", self.responses, self.responses))
        return [counter for counter in self.counters() if counter not in usual]


def live_sheet(fight: EfeFight, seat: EfeSeat) -> LiveSheet:
    return LiveSheet(
        build=seat.sheet.build,
        condition=seat.sheet.condition,
        record=fight.state.of(seat),
        conviction=costs.conviction(fight, seat),
        on_turn=seat.id in fight.state.rounds.started,
    )
