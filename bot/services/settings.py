"""`/settings`: what a server's managers decide."""

from bot.engine import AnySystem, Suggestion
from bot.engine.options import spell
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.reply import Card, Reply, private
from bot.storage import servers


async def show(call: Call) -> Reply:
    _require_manager(call)
    role = call.server.gm_role_id
    lines = [f"GM role: {f'<@&{role}>' if role else 'none'}"]
    for system in _listed(call):
        lines.append(f"`{system.name}`: {spell(call.is_switched_on(system.name))}")
    if not call.place.adult:
        lines.append("Games for adults are listed in age-restricted channels only.")
    return Reply(private=True, card=Card("Server settings", lines))


async def switch_system(call: Call, name: str, enabled: bool) -> Reply:
    """A game for adults can be switched from anywhere, but only by its exact name."""
    _require_manager(call)
    exact = [system for system in call.all_systems() if system.name == name.strip().lower()]
    system = exact[0] if exact else call.system_among(name, _listed(call))
    call.server.systems[system.name] = enabled
    await servers.save(call.tx, call.server)
    title = system.title if system in _listed(call) else "That game"
    text = f"⚙️ {title} is now {spell(enabled)} in this server."
    if enabled and system.adults_only:
        text += " It works only in age-restricted channels and their threads."
    return private(text)


async def set_gm_role(call: Call, role_id: int | None) -> Reply:
    _require_manager(call)
    call.server.gm_role_id = role_id
    await servers.save(call.tx, call.server)
    if role_id is None:
        return private("⚙️ This server has no GM role now.")
    return private(f"⚙️ Members with <@&{role_id}> can now start campaigns and link channels.")


async def suggest_systems(call: Call) -> list[Suggestion]:
    return [Suggestion(system.name, system.title) for system in _listed(call)]


def _listed(call: Call) -> list[AnySystem]:
    return [system for system in call.all_systems() if call.place.adult or not system.adults_only]


def _require_manager(call: Call) -> None:
    if not call.caller.manages_server:
        raise Refusal("Settings need the Manage Server permission.")
