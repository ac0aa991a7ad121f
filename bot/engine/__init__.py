"""Seats, prompts, turn orders and events: everything a game is written against."""

from bot.engine.actions import (
    EVERYONE,
    Action,
    Aimed,
    GiveTurn,
    Move,
    Outside,
    Pass,
    Question,
    Reach,
    Ruling,
    Suggestion,
)
from bot.engine.checks import OwnCheck, Wanted
from bot.engine.commands import Archetype, Command, Form, filled
from bot.engine.durations import Duration, Moment, Timed
from bot.engine.events import PUBLIC, Event, Viewer
from bot.engine.fields import NumberField, PoolField, SheetField, TextField
from bot.engine.fight import AnyFight, AnySeat, Fight, Phase, Seat, SeatRef
from bot.engine.model import Model, Versioned
from bot.engine.options import Option, Options
from bot.engine.params import GuestsParam, Param, SeatParam
from bot.engine.phrases import Phrase
from bot.engine.prompts import (
    APPROVAL,
    ASKED,
    FINISH,
    TURN,
    Ask,
    Choice,
    OrderKind,
    Prompt,
    StandingOrder,
)
from bot.engine.reporting import secret
from bot.engine.rounds import RoundState, RoundSystem
from bot.engine.scene import AnyScene, Scene
from bot.engine.sheet import Creation, Edit, EditContext, Pool, Section, Sheet
from bot.engine.situation import Situation
from bot.engine.system import AnySystem, Standing, System
