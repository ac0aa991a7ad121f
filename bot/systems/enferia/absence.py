"""What a duellist takes along on leaving, and brings back."""

from bot.engine import Model
from bot.systems.enferia.state import EnferiaFight, EnferiaScene, EnferiaSeat, Hold, Threat, Waiver

KEY = "ties"


class Ties(Model):
    holds: list[Hold] = []
    threats: list[Threat] = []
    waivers: list[Waiver] = []


def mid_strip(fight: EnferiaFight) -> int | None:
    """The seat whose turn is spent, and stays open only for a Last-Ditch answer."""
    threat = fight.state.threat
    return threat.attacker if threat and not threat.late else None


def ties_of(fight: EnferiaFight, seat: EnferiaSeat) -> Ties:
    state, spent = fight.state, mid_strip(fight)
    threats = [*filter(None, [state.threat]), *state.delayed]
    return Ties(
        holds=[hold for hold in state.holds if seat.id in hold.seats and hold.holder != spent],
        threats=[t.model_copy(update={"late": True}) for t in threats if seat.id in t.seats],
        waivers=[waiver for waiver in state.waivers if waiver.wearer == seat.id],
    )


def restore(scene: EnferiaScene, ties: Ties) -> None:
    fight, state = scene.fight, scene.state
    state.waivers += ties.waivers
    for hold in ties.holds:
        if _both_here(fight, hold):
            holder, held = map(fight.seat, hold.seats)
            if not (holder.sheet.defeated or held.sheet.defeated):
                state.holds.append(hold)
                scene.report("held", "🪢 {seat} holds {target} again.", seat=holder, target=held)
    state.delayed += [threat for threat in ties.threats if _both_here(fight, threat)]


def _both_here(fight: EnferiaFight, tie: Hold | Threat) -> bool:
    """If the other has left as well, the tie waits for their return."""
    field = "holds" if isinstance(tie, Hold) else "threats"
    for departure in filter(None, map(fight.departure, tie.seats)):
        departure.kept[KEY][field].append(tie.model_dump())
    return all(map(fight.has_seat, tie.seats))
