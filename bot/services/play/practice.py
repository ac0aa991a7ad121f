"""`/practice`: one person, as its GM and its only player, against a foe that plays itself."""

from bot.engine import AnySystem, EditContext, Suggestion, lifecycle
from bot.engine.options import APPROVALS, in_force
from bot.engine.situation import AGGRESSIVE, NPC_TACTIC
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import creation
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.play import ending
from bot.services.reply import Button, Reply, mention, panel
from bot.services.views import verbs
from bot.services.views.turn_card import render
from bot.storage import encounters
from bot.storage.encounters import SeatRow
from bot.text import listing

FOE, NAMELESS = "Rival", "Learner"
KEPT_FOR = 86400
"""Seconds after which one person's practice gives way to another's."""


async def start(call: Call, system_name: str | None = None) -> Reply:
    await _require_room(call)
    games = _games(call)
    if system_name:
        system = call.find_system(system_name)
    elif played := [g for g in games if call.campaign and g.name == call.campaign.system]:
        system = played[0]
    elif games:
        buttons = [Button(game.title, verbs.PRACTICE, game.name) for game in games]
        return panel("🎓 Which game would you like to practise?", buttons=buttons)
    else:
        raise Refusal("No game with attacks is on here, so there is none to practise.")
    if not system.has_attacks:
        others = listing((f"`{game.name}`" for game in games), "or")
        advice = f" Try {others}." if games else ""
        raise Refusal(f"{system.title} has no attacks, so no foe can play it against you.{advice}")
    return await _begin(call, system)


async def suggest_games(call: Call) -> list[Suggestion]:
    return [Suggestion(game.name, game.title) for game in _games(call)]


def _games(call: Call) -> list[AnySystem]:
    return [game for game in call.open_systems() if game.has_attacks]


async def _require_room(call: Call) -> None:
    row = await encounters.live_in(call.tx, call.guild_id, call.place.channel_id)
    elsewhere = "Practise in another channel, or in a thread."
    if row is not None and not row.practice:
        raise Refusal(f"This channel has an encounter. {elsewhere}")
    others = row is not None and row.starter_id != call.user_id
    if row and row.starter_id and others and call.now < row.started_at + KEPT_FOR:
        raise Refusal(f"{mention(row.starter_id)} is practising here. {elsewhere}")


async def _begin(call: Call, system: AnySystem) -> Reply:
    chosen = {**system.recommended_options, NPC_TACTIC.name: AGGRESSIVE, APPROVALS.name: False}
    options = in_force(system.options, chosen)
    fight = lifecycle.open_fight(system, options, exhibition=True)
    fight.practice = True
    encounter = await fights.create(call, system, fight, call.user_id)
    await ending.end_practice(encounter)
    scene, archetype = encounter.scene, next(iter(system.archetypes), None)
    name = archetype.name if archetype else NAMELESS
    told = len(scene.events)
    for seat_name, npc in ((name, False), (FOE, True)):
        sheet = creation.build(system, archetype, "", EditContext(options, npc), adult=True)
        seat = lifecycle.take_seat(scene, seat_name, sheet, npc=npc)
        encounter.bind(SeatRow(seat.id, call.user_id, npc=npc))
    del scene.events[told:]
    line = "🎓 Practice at **{game}**. You are {seat}, and {foe} plays itself. No sheet changes."
    if system.adults_only:
        line += " Both characters are adults."
    scene.report("opened", line, game=system.title, seat=fight.seats[0], foe=fight.seats[1])
    lifecycle.begin(scene)
    return render(await commit(encounter, undoable=False))
