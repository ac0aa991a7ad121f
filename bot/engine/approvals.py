"""With `approvals` on, the GM rules on what a player would give themselves."""

from typing import Any

from bot.engine.actions import Ruling
from bot.engine.fight import AnyFight, ApprovalRequest
from bot.engine.performing import check, perform, report_request, seat_guests
from bot.engine.prompts import APPROVAL, Ask
from bot.engine.scene import AnyScene
from bot.errors import Refusal

REFUSED = "request refused"
MOST_QUOTED = 200


class RuleOnRequest(Ruling[Any, Any]):
    kind = "rule on request"
    answers = (APPROVAL,)
    anytime = False

    request: int
    approve: bool

    def perform(self, scene: AnyScene) -> None:
        fight = scene.fight
        request = next(each for each in fight.requests if each.id == self.request)
        fight.requests.remove(request)
        seat = fight.seat(request.seat)
        if not self.approve:
            report_request(scene, request, REFUSED, "⚖️ The GM refuses {seat}: {what}")
            return
        move, by_gm = scene.system.action(request.action), scene.by_gm
        prompt = next((p for p in fight.prompts if p.identity == request.answers), None)
        # It stays the player's move, within the player's budgets.
        scene.by_gm, scene.approved = False, True
        try:
            seat_guests(scene, move)
            check(scene, move, seat, prompt)
        except Refusal as refusal:
            line = "⚖️ {seat}'s request can no longer be carried out. {reason}"
            scene.report(REFUSED, line, seat=seat, reason=refusal)
        else:
            scene.report("request approved", "⚖️ The GM approves {seat}'s request.", seat=seat)
            perform(scene, move, seat, None, prompt)
        finally:
            scene.by_gm, scene.approved = by_gm, False


def with_requests(scene: AnyScene, asks: list[Ask]) -> list[Ask]:
    """Adds the GM's question. A prompt whose answer is with the GM waits on nobody else."""
    fight, open_now = scene.fight, {ask.identity for ask in asks}
    for request in list(fight.requests):
        if request.answers is not None and request.answers not in open_now:
            lapse(scene, request, "its moment has passed")
    held = {request.answers for request in fight.requests}
    asks = [ask.as_offer() if ask.identity in held else ask for ask in asks]
    # One question at a time, so that Approve can only mean one thing.
    if fight.requests and not any(ask.kind == APPROVAL for ask in asks):
        asks.append(_ask(fight, min(fight.requests, key=lambda request: not request.answers)))
    return asks


def lapse(scene: AnyScene, request: ApprovalRequest, why: str) -> None:
    scene.fight.requests.remove(request)
    line = "⚖️ {seat}'s request lapses, since {why}: {what}"
    report_request(scene, request, "request lapsed", line, why=why)


def _ask(fight: AnyFight, request: ApprovalRequest) -> Ask:
    verdicts = {"Approve": True, "Refuse": False}
    choices = [RuleOnRequest(request=request.id, approve=v).offer(k) for k, v in verdicts.items()]
    what = request.what if len(request.what) <= MOST_QUOTED and "\n" not in request.what else ""
    text = f"rule on {fight.seat(request.seat)}'s request" + (f": {what}" if what else "")
    return Ask(kind=APPROVAL, seat=None, text=text, choices=choices, key=f"request {request.id}")
