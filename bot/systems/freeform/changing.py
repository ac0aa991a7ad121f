"""Changing a number or a pool, by an amount or by dice."""

import re
import unicodedata
from typing import Annotated

from bot.engine import Model, Param, Suggestion, secret
from bot.errors import Refusal
from bot.systems.freeform.rolling import roll
from bot.systems.freeform.state import FreeformFight, FreeformScene, FreeformSeat
from bot.systems.freeform.values import HP
from bot.text import candidates, clip, escape, find, fold, listing, one_line

MOST_QUOTED = 400
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1, "—": -1, "=": 0}
_AMOUNTS = [
    *(Suggestion(f"-{n}", "take away") for n in (1, 2, 3, 4, 5, 6, 8, 10)),
    *(Suggestion(f"+{n}", "add") for n in (1, 2, 3, 5, 10)),
    *(Suggestion(f"-{d}", "roll, take away") for d in ("1d4", "1d6", "1d8", "1d10", "2d6")),
    *(Suggestion(f"+{d}", "roll, add") for d in ("1d4", "1d6", "1d8")),
    Suggestion("=0", "set"),
]


def suggest_values(scene: FreeformScene, actor: FreeformSeat) -> list[Suggestion]:
    shown = [seat for seat in scene.fight.seats if scene.by_gm or not seat.hidden]
    names = [name for seat in [actor, *shown] for name in seat.sheet.values()]
    return [Suggestion(name) for name in sorted(names, key=lambda name: fold(name) != HP)]


class Change(Model):
    value: Annotated[str, Param("Which, such as hp", suggest=suggest_values)]
    amount: Annotated[str, Param("-5, +1d8+2, -2d6+3 (takes 2d6+3) or =7", suggest=_AMOUNTS)]

    def apply(
        self, scene: FreeformScene, targets: list[FreeformSeat], actor: FreeformSeat | None
    ) -> None:
        sign, expression = self.read_amount()
        names = [name_on(target, self.value, scene.by_gm) for target in targets]
        # A roll that sets a value is that value, so it is as secret as its targets.
        amount = _roll_amount(scene, expression, actor, [] if sign else targets)
        if sign:
            amount = max(0, amount)  # A poor roll of 1d4-3 deals nothing; it never heals.
        for target, name in zip(targets, names, strict=True):
            self._change(scene, target, name, sign, amount)

    def _change(
        self, scene: FreeformScene, target: FreeformSeat, name: str | None, sign: int, amount: int
    ) -> None:
        """Of a hidden target the table reads only what was typed, whether or not it has `name`."""
        sheet, was, result, pool = target.sheet, None, None, None
        was_down, now = sheet.down, "no such value, so nothing changes"
        if name is not None:
            was, pool = sheet.values()[name], sheet.pool(name)
            sheet.move_to(name, sheet.unaffected(name) + sign * amount if sign else amount)
            result, now = sheet.values()[name], sheet.show_changed(name)
        typed = escape(clip(one_line(self.value), 40))
        change = f"{'+' if sign > 0 else '−'}{amount}" if sign else None
        veiled = "{target}: {typed} {change}" if sign else "{target}: {typed} is set"
        guessed = fold(self.value) != HP
        private = [target] if guessed and scene.by_gm else []
        scene.report(
            "changed",
            "{target}: {value} {change} → {now}" if sign else "{target}: {value} {was} → {now}",
            veiled + (", if it has such a value" if guessed else ""),
            "{target}: a value changes",
            target=target,
            value=secret(typed if name is None else escape(name), target),
            typed=secret(typed, *private),
            change=secret(change, *private),
            was=secret(was, target),
            result=secret(result, target),
            now=secret(now, target),
        )
        if not report_fall(scene, target, was_down) and pool and sign < 0:
            scene.report_shortfall(target, pool, amount)

    def to_approve(
        self, fight: FreeformFight, actor: FreeformSeat, targets: list[FreeformSeat]
    ) -> str:
        if self.read_amount()[0] < 0:
            return ""
        words = one_line(f"{self.value} {self.amount}")
        if len(words) > MOST_QUOTED:
            raise Refusal(f"A request to the GM takes at most {MOST_QUOTED} characters.")
        return f"{escape(words)} on {listing(map(str, targets))}"

    def read_amount(self) -> tuple[int, str]:
        """The direction, which is 0 for setting, and the number or dice after it."""
        typed = unicodedata.normalize("NFKC", self.amount).strip()
        if typed[:1] not in _SIGNS:
            shown = escape(clip(typed, 40))
            raise Refusal(f"Say which way: -{shown} takes away, +{shown} adds and ={shown} sets.")
        return _SIGNS[typed[0]], typed[1:].strip()


def name_on(target: FreeformSeat, typed: str, by_gm: bool) -> str | None:
    """None in place of a refusal that would tell a player what a hidden target has."""
    sheet = target.sheet
    if target.hidden and not by_gm:
        found = candidates(typed, sheet.values())
        return found[0] if len(found) == 1 else None
    name = find(typed, sheet.field_names(), f"value of {target}")
    if name not in sheet.values():
        raise Refusal(f"{target}'s {escape(name)} is dice, which only `/sheet set` changes.")
    return name


def report_fall(scene: FreeformScene, target: FreeformSeat, was_down: bool) -> bool:
    """Whether the target has just gone down or got up."""
    down = target.sheet.down
    if down != was_down:
        line = "{target} is down." if down else "{target} is back up."
        scene.report("down", line, target=target, down=down)
    return down != was_down


def _roll_amount(
    scene: FreeformScene, expression: str, actor: FreeformSeat | None, about: list[FreeformSeat]
) -> int:
    if re.fullmatch(r"-?[0-9]{1,7}", expression):
        return int(expression)
    result, faces = roll(scene, expression, actor.sheet.values() if actor else {})
    if len(result.totals) != 1:
        raise Refusal("`amount` takes one roll, not several.")
    about = [actor, *about] if actor and result.used_names else about
    working = secret(result.text(400), *about)
    scene.report("rolled", "🎲 {working}", seat=actor, working=working, faces=secret(faces, *about))
    return result.totals[0]
