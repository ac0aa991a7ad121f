"""The dice that a sheet holds: an NPC's pools, and initiative."""

from collections.abc import Mapping

from bot import dice
from bot.dice.names import Names
from bot.engine import secret
from bot.systems.freeform.state import FreeformScene, FreeformSeat
from bot.systems.freeform.values import INIT, within_pool_limits
from bot.text import escape

MOST_FACES_KEPT = 100


def roll(
    scene: FreeformScene, text: str, values: Mapping[str, int]
) -> tuple[dice.Result, list[int]]:
    """The result, and the faces for its event."""
    drawn = len(scene.dice.drawn)
    result = dice.roll(text, scene.dice, Names(values))
    return result, [face for _, face in scene.dice.drawn[drawn:][:MOST_FACES_KEPT]]


def roll_pools(scene: FreeformScene, seat: FreeformSeat) -> None:
    """The copy keeps the number in place of the dice, and lacks as much as the sheet lacked."""
    sheet = seat.sheet
    if not seat.npc or scene.fight.aside:
        return
    for name, text in sheet.pool_dice().items():
        result, faces = roll(scene, text, sheet.build.plain_numbers())
        left = sheet.condition.pools[name]
        lacking = sheet.maximum(name) - left
        sheet.build.pools[name] = within_pool_limits(name, result.totals[0])
        if left or not lacking:
            sheet.move_to(name, max(1, sheet.maximum(name) - lacking))
        scene.report(
            "rolled",
            "🎲 {seat}: {pool} {working}",
            seat=seat,
            pool=secret(escape(name), seat),
            working=secret(result.text(200), seat),
            faces=secret(faces, seat),
        )


def roll_initiative(scene: FreeformScene, seat: FreeformSeat) -> int:
    if text := seat.sheet.initiative_dice:
        result, faces = roll(scene, text, seat.sheet.values())
        total, line = result.totals[0], "🎲 {seat}: initiative {working}"
        facts = {"working": result.text(200)}
    else:
        faces = [scene.dice.roll(20)]
        bonus = next((n for n in map(seat.sheet.named, INIT) if n is not None), 0)
        total, line = faces[0] + bonus, "🎲 {seat}: initiative 1d20 ({faces}){bonus} = **{total}**"
        facts = {"bonus": f" {'+' if bonus > 0 else '−'} init {abs(bonus)}" if bonus else ""}
    told = {k: secret(v, seat) for k, v in {"faces": faces, **facts, "total": total}.items()}
    scene.report("initiative", line, "🎲 {seat} rolls initiative.", seat=seat, **told)
    return total
