"""The chances of a roll, as `/efe odds` tells them."""

from bot.dice.outcomes import percent
from bot.engine import Question
from bot.systems.efe.moves.challenges import Terms
from bot.systems.efe.options import UNANSWERED, setting
from bot.systems.efe.rules import deeds, rolling
from bot.systems.efe.rules.chances import chances
from bot.systems.efe.rules.live import live_sheet
from bot.systems.efe.sheet.dice import Modifier, total
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.tables import Rating
from bot.systems.efe.state import Act, Deed, EfeScene, EfeSeat, EfeState


class Odds(Terms, Question[EfeSheet, EfeState]):
    def answer(self, scene: EfeScene, actor: EfeSeat) -> str:
        side, judge = self.contest(scene.fight, actor).sides

        def added(seat: EfeSeat, act: Act, rating: Rating) -> list[Modifier]:
            return rolling.modifiers_for(live_sheet(scene.fight, seat), act, rating)

        challenge = added(actor, Act.CHALLENGE, self.rating) + side.extra
        action = added(actor, Act.INTENTION, self.rating) + side.extra
        lines = [f"{actor} rolls d20 {' '.join(map(str, action))}."]
        lines.append(_line("Against the Judge", action, judge.extra))
        if action != challenge:
            lines.append(_line("In a plain Challenge", challenge, judge.extra))
        follow_up = Deed(act=Act.CONTINUATION, rating=self.rating)
        if late := deeds.lingering_modifiers(scene.fight, actor, follow_up):
            lines.append(_line("Following up the last turn", action + late, judge.extra))
        for target in scene.guests[:1]:
            if setting(scene.fight, UNANSWERED) == "succeeds":
                lines.append(f"If {target} makes no Response, an action succeeds.")
            if target.hidden and not scene.by_gm:
                lines.append(f"{target}'s numbers are hidden.")
                continue
            best = target.sheet.best(deeds.RESPONSE_RATINGS)
            response = added(target, Act.RESPONSE, best)
            lines.append(_line(f"If {target} responds with {best}", action, response))
            same = added(target, Act.CHALLENGE, self.rating)
            lines.append(_line(f"A {self.rating} Challenge against {target}", challenge, same))
        lines.append("-# Before any reroll or Threshold.")
        return "\n".join(lines)


def _line(title: str, own: list[Modifier], opposing: list[Modifier]) -> str:
    exact = chances(total(0, own), total(0, opposing))
    odds = {name: percent(chance) for name, chance in exact.items()}
    return (
        f"{title} ({total(0, opposing):+}): win **{odds['win']}** "
        f"(Critical {odds['Critical']}), tie {odds['tie']}, lose {odds['lose']}"
    )
