"""What waits for the Judge's word: a suggested Odd or Even, and a custom Threshold."""

from bot.engine import Ask, Outside
from bot.errors import Refusal
from bot.systems.efe import rolling
from bot.systems.efe.abilities import CustomThreshold
from bot.systems.efe.edits import Draft, put, same_name
from bot.systems.efe.state import (
    APPROVAL,
    EfeFight,
    EfeMove,
    EfeRuling,
    EfeScene,
    EfeSeat,
    Proposal,
    Stage,
)
from bot.systems.efe.tables import Threshold
from bot.text import bold, hint


class Propose(EfeMove):
    kind = "propose"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    draft: Draft

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        earlier = same_name(actor.sheet.condition.custom_thresholds, self.draft.name)
        if earlier is None and self.draft.text is None:
            raise Refusal(
                f"{bold(self.draft.name[:60])} is not a listed Threshold."
                f"{hint(self.draft.name, Threshold)} To write your own, say what it does in `text`."
            )
        threshold = self.draft.written(CustomThreshold, earlier)
        if scene.by_gm or actor.npc:
            return _grant(scene, actor, threshold)
        trial = actor.sheet.model_copy(deep=True)
        put(trial, trial.condition.custom_thresholds, threshold, scene.edit_context(actor))
        state = scene.state
        state.proposals = [proposal for proposal in state.proposals if proposal.seat != actor.id]
        state.proposals.append(Proposal(id=state.new_id(), seat=actor.id, threshold=threshold))
        scene.tell("proposal", f"📝 {actor} proposes a Threshold. {threshold.describe()}")


class Verdict(EfeRuling):
    kind = "verdict"
    answers = (APPROVAL,)
    anytime = False
    outside = Outside.ASIDE

    approve: bool

    def perform(self, scene: EfeScene) -> None:
        state, word = scene.state, "approves" if self.approve else "refuses"
        proposal = next((p for p in state.proposals if p.id == rolling.asked_id(scene)), None)
        if proposal is not None:
            scene.tell("verdict", f"⚖️ The Judge {word} {bold(proposal.threshold.name)}.")
            state.proposals.remove(proposal)
            if self.approve:
                _grant(scene, scene.fight.seat(proposal.seat), proposal.threshold)
            return
        scene.tell("verdict", f"⚖️ The Judge {word} the Odd or Even.")
        contest = rolling.asked_about(scene)
        if self.approve:
            contest.enter(Stage.CALLS)
        else:
            state.contests.remove(contest)


def _grant(scene: EfeScene, seat: EfeSeat, threshold: CustomThreshold) -> None:
    sheet = seat.sheet
    text = put(sheet, sheet.condition.custom_thresholds, threshold, scene.edit_context(seat))
    scene.tell("threshold", f"{seat} claims the {text}", about=[seat])


def ask(subject: int, what: str) -> Ask:
    choices = [Verdict(approve=True).offer("Approve"), Verdict(approve=False).offer("Refuse")]
    return Ask(kind=APPROVAL, seat=None, text=f"rule on {what}", choices=choices, key=str(subject))


def proposal_asks(fight: EfeFight) -> list[Ask]:
    return [
        ask(one.id, f"{fight.seat(one.seat)}'s Threshold {bold(one.threshold.name)}")
        for one in fight.state.proposals
    ]
