"""What each button, menu and form does. Verbs and their arguments must be honoured for ever."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.engine import Phase
from bot.errors import Refusal
from bot.services import campaign_setup, campaigns, help, progress_clocks
from bot.services.bestiary import browsing, keeping
from bot.services.call import Call, Caller, Services, UseCase
from bot.services.characters import ownership, portraits
from bot.services.encounter import model as fights
from bot.services.games import browsing as games
from bot.services.games import installing
from bot.services.panels import (
    composer,
    map_tools,
    menu,
    move_list,
    new_character,
    sheet_panel,
    standing,
    walk_list,
)
from bot.services.panels.menu_layout import TO_MENU
from bot.services.party import overview, undoing
from bot.services.play import (
    answers,
    asking,
    autopilot,
    calling,
    ending,
    gm,
    history,
    lending,
    lobby,
    practice,
    silent,
    undo,
    walking,
)
from bot.services.posts import changing, showing
from bot.services.privacy import deleting
from bot.services.reply import Reply, panel
from bot.services.rolls import history as roll_history
from bot.services.views import verbs

Press = Callable[[Call, str], Awaitable[Reply]]
Handler = Callable[[Services, str, Caller], Awaitable[Reply]]
FormHandler = Callable[[Services, str, dict[str, str], Caller], Awaitable[Reply]]


def _while_live(use_case: UseCase[Reply]) -> Press:
    """Keeps an old encounter's button from acting on the channel's next one."""

    async def press(call: Call, encounter_id: str) -> Reply:
        encounter = await fights.of_button(call, int(encounter_id))
        if encounter.fight.phase is Phase.ENDED:
            raise Refusal("That button belongs to an encounter that has ended.")
        return await use_case(call)

    return press


async def _discard(call: Call, encounter_id: str) -> Reply:
    return await ending.discard(await fights.of_button(call, int(encounter_id)))


async def _move(call: Call, argument: str) -> Reply:
    encounter_id, seat, value = argument.split(":")
    if value.startswith(move_list.NEXT_PAGE):
        page = value.removeprefix(move_list.NEXT_PAGE)
        return await menu.press(call, f"{encounter_id}:{seat}:{page}:0")
    return await move_list.make_move(await fights.of_button(call, int(encounter_id)), seat, value)


async def _walk(call: Call, argument: str) -> Reply:
    who, value = argument.split(":", 1)
    if value.startswith(TO_MENU) or value in walk_list.WALK_TOOLS:
        return await menu.pick(call, argument)
    return await walk_list.make_walk(call, who, value)


async def _close(call: Call, argument: str) -> Reply:
    return panel("Nothing was done.")


async def _set_up(
    services: Services, argument: str, texts: dict[str, str], caller: Caller
) -> Reply:
    return await services.write(caller, lambda call: campaign_setup.submit(call, argument, texts))


def _writes(press: Press) -> Handler:
    return lambda services, argument, caller: services.write(caller, lambda c: press(c, argument))


def _reads(press: Press) -> Handler:
    return lambda services, argument, caller: services.read(caller, lambda c: press(c, argument))


def _or_menu(press: Press) -> Handler:
    """A button that cannot be used opens the presser's own menu, under the reason."""

    async def handler(services: Services, argument: str, caller: Caller) -> Reply:
        try:
            return await _writes(press)(services, argument, caller)
        except Refusal as refusal:
            note = str(refusal) if isinstance(refusal, answers.NotYours) else f"⛔ {refusal}"
            with suppress(Refusal):
                return await services.read(caller, partial(menu.show, note=note))
            raise

    return handler


VERBS: dict[str, Handler] = {
    verbs.CHOOSE: _or_menu(answers.press),
    verbs.CONFIRM: _or_menu(partial(answers.press, confirmed=True)),
    "answer": _or_menu(answers.press_by_label),
    verbs.JOIN: _or_menu(_while_live(lobby.join)),
    verbs.BEGIN: _or_menu(_while_live(lobby.begin)),
    verbs.RESUME: _or_menu(_while_live(gm.resume)),
    verbs.CALL: _or_menu(_while_live(calling.call_players)),
    verbs.START: _or_menu(lambda call, _: lobby.start(call)),
    verbs.PRACTICE: _writes(practice.start),
    verbs.SETUP: _reads(lambda call, _: campaign_setup.open_form(call)),
    verbs.HELP: _reads(help.press),
    verbs.DETAILS: _reads(history.details),
    verbs.RESULTS: _reads(asking.results),
    verbs.RECAP: _reads(lambda call, _: history.recap(call)),
    verbs.MAP: _reads(map_tools.press),
    verbs.CLOSE: _reads(_close),
    verbs.MENU: _reads(menu.press),
    verbs.MOVE: _or_menu(_move),
    verbs.WALK: _or_menu(_walk),
    verbs.CLOSE_IN: _or_menu(walking.close_in),
    verbs.ALWAYS: _reads(standing.offer),
    verbs.ORDER: _writes(standing.give),
    verbs.OPEN: _writes(menu.pick),
    verbs.PICK: _writes(composer.pick),
    verbs.PAGE: _writes(composer.turn_page),
    verbs.TYPE: _reads(composer.open_form),
    verbs.SEND: composer.send,
    verbs.SHEET: _reads(sheet_panel.press),
    verbs.FIELD: _reads(sheet_panel.pick_field),
    verbs.STEP: sheet_panel.step,
    verbs.VALUE: _reads(sheet_panel.open_form),
    verbs.UNDO_EDIT: sheet_panel.undo,
    verbs.JOIN_AS: _writes(sheet_panel.join),
    verbs.INSTEAD: _writes(sheet_panel.instead),
    verbs.NEW: _writes(new_character.press),
    verbs.PARTY: _reads(lambda call, _: overview.show(call)),
    verbs.PARTY_SHEET: _reads(overview.open_sheet),
    verbs.OPEN_SHEETS: _writes(lambda call, to: overview.share_sheets(call, to == "1")),
    verbs.UNDO_GOODS: _writes(undoing.undo_goods),
    verbs.UNDO_REST: _writes(undoing.undo_rest),
    verbs.PILOT_NPCS: _writes(autopilot.press_for_npcs),
    verbs.TAKE_BACK: _or_menu(_while_live(autopilot.take_back)),
    verbs.PLAY_ON: _or_menu(autopilot.play_on),
    verbs.UNLEND: _writes(lending.press_take_back),
    verbs.COVER: _writes(silent.cover),
    verbs.LEND: _writes(silent.lend),
    verbs.BENCH: _writes(silent.bench),
    verbs.BEASTS: _reads(browsing.turn_page),
    verbs.BEAST: _reads(browsing.press),
    verbs.BEAST_OUT: _writes(keeping.press_remove),
    verbs.BEAST_BACK: _writes(keeping.press_restore),
    verbs.GAME: _reads(games.press),
    verbs.GAME_FILE: _reads(games.export),
    verbs.INSTALL: _reads(lambda call, _: installing.open_form(call)),
    verbs.UNINSTALL: _writes(installing.press_remove),
    verbs.CLOCK: _writes(progress_clocks.press),
    verbs.END_CAMPAIGN: _writes(campaigns.end),
    ending.DISCARD: _writes(_discard),
    undo.AGREE: _writes(undo.undo),
    ownership.TAKE: _writes(partial(ownership.press, take=True)),
    ownership.DECLINE: _writes(partial(ownership.press, take=False)),
    portraits.REMOVE: _writes(portraits.press_remove),
    showing.READ: _reads(changing.read),
    showing.EDIT: _reads(changing.open_form),
    showing.DELETE: _writes(changing.delete),
    roll_history.REVEAL: _writes(roll_history.reveal),
    roll_history.PEEK: _writes(roll_history.peek),
    deleting.ERASE: deleting.press,
}

FORMS: dict[str, FormHandler] = {
    verbs.SETUP: _set_up,
    showing.EDIT: changing.submit,
    verbs.TYPE: composer.submit,
    verbs.VALUE: sheet_panel.submit,
    verbs.NEW: new_character.submit,
    verbs.BEASTS: browsing.submit_search,
    verbs.BEAST: browsing.submit_notes,
}


async def press(services: Services, verb: str, argument: str, caller: Caller) -> Reply:
    if verb not in VERBS:
        raise Refusal("That button comes from a newer Turnkeeper than this one.")
    return await VERBS[verb](services, argument, caller)


async def submit(
    services: Services, verb: str, argument: str, texts: dict[str, str], caller: Caller
) -> Reply:
    if verb not in FORMS:
        raise Refusal("That form comes from a newer Turnkeeper than this one.")
    return await FORMS[verb](services, argument, texts, caller)
