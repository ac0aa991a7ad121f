"""What the Judge must approve: a suggested Odd or Even, a custom Threshold, an immunity."""

from bot.engine import Ask, secret
from bot.engine.performing import request_approval
from bot.engine.prompts import APPROVAL
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeRuling, FreeMove, asked_about, asked_id
from bot.systems.efe.rules import refereeing
from bot.systems.efe.sheet.abilities import CustomThreshold
from bot.systems.efe.sheet.drafts import Draft, same_name, store
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import Threshold
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat, Proposal, Stage
from bot.text import bold, hint, listing


class Propose(FreeMove):
    kind = "propose"

    draft: Draft

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        _store_on_sheet(scene, actor.model_copy(deep=True), self._threshold(actor))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        state, threshold = scene.state, self._threshold(actor)
        if scene.by_gm or actor.npc:
            return _grant(scene, actor, threshold)
        state.proposals = [proposal for proposal in state.proposals if proposal.seat != actor.id]
        state.proposals.append(Proposal(id=state.new_id(), seat=actor.id, threshold=threshold))
        line = "📝 {seat} proposes a Threshold. {threshold}"
        scene.report("proposal", line, seat=actor, threshold=threshold.describe())

    def _threshold(self, actor: EfeSeat) -> CustomThreshold:
        earlier = same_name(actor.sheet.condition.custom_thresholds, self.draft.name)
        if earlier is None and self.draft.text is None:
            raise Refusal(
                f"{bold(self.draft.name[:60])} is not a listed Threshold."
                f"{hint(self.draft.name, Threshold)} To write your own, say what it does in `text`."
            )
        return self.draft.written(CustomThreshold, earlier)


class Verdict(EfeRuling):
    kind = "verdict"
    answers = (APPROVAL,)
    anytime = False

    approve: bool

    def check(self, scene: EfeScene) -> None:
        if self.approve and (proposal := _asked_proposal(scene)):
            trial = scene.fight.seat(proposal.seat).model_copy(deep=True)
            _store_on_sheet(scene, trial, proposal.threshold)

    def perform(self, scene: EfeScene) -> None:
        proposal = _asked_proposal(scene)
        what = bold(proposal.threshold.name) if proposal else "the Odd or Even"
        line = "⚖️ The Judge approves {what}." if self.approve else "⚖️ The Judge refuses {what}."
        scene.report("verdict", line, what=what, approved=self.approve)
        if proposal:
            scene.state.proposals.remove(proposal)
            if self.approve:
                _grant(scene, scene.fight.seat(proposal.seat), proposal.threshold)
        elif self.approve:
            asked_about(scene).enter(Stage.CALLS)
        else:
            scene.state.contests.remove(asked_about(scene))


class KeepImmunities(FreeMove):
    kind = "keep immunities"

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        actor.sheet.condition.suspended = []


def suspend_immunities(scene: EfeScene, seat: EfeSeat) -> None:
    """Those that a player brings to a fight were on trust, so they wait for the Judge."""
    titles = list(dict.fromkeys(one.title for one in seat.sheet.statuses(StatusName.IMMUNE)))
    if titles and refereeing.binds(scene.fight, seat):
        seat.sheet.condition.suspended = titles
        request_approval(scene, seat, KeepImmunities(), f"being {listing(titles)}")


def _asked_proposal(scene: EfeScene) -> Proposal | None:
    return next((one for one in scene.state.proposals if one.id == asked_id(scene)), None)


def _store_on_sheet(scene: EfeScene, seat: EfeSeat, threshold: CustomThreshold) -> str:
    sheet = seat.sheet
    return store(sheet, sheet.condition.custom_thresholds, threshold, scene.edit_context(seat))


def _grant(scene: EfeScene, seat: EfeSeat, threshold: CustomThreshold) -> None:
    described = secret(_store_on_sheet(scene, seat, threshold), seat)
    scene.report("threshold", "{seat} claims the {described}", seat=seat, described=described)


def ask_judge(subject: int, what: str) -> Ask:
    choices = [Verdict(approve=True).offer("Approve"), Verdict(approve=False).offer("Refuse")]
    return Ask(kind=APPROVAL, seat=None, text=f"rule on {what}", choices=choices, key=str(subject))


def proposal_asks(fight: EfeFight) -> list[Ask]:
    return [
        ask_judge(one.id, f"{fight.seat(one.seat)}'s Threshold {bold(one.threshold.name)}")
        for one in fight.state.proposals
    ]
