"""Seats, prompts, turn orders and events: everything a game is written against."""

from bot.engine.actions import (
    EVERYONE,
    Action,
    GiveTurn,
    Move,
    Outside,
    Pass,
    Question,
    Ruling,
    Suggestion,
)
from bot.engine.fight import Fight, Phase, Seat
from bot.engine.model import Model, Versioned
from bot.engine.options import Option, Options
from bot.engine.prompts import TURN, Ask, Choice, OrderKind
from bot.engine.rounds import RoundState, RoundSystem
from bot.engine.scene import Scene
from bot.engine.sheet import Creation, Edit, EditContext, Pool, Section, Sheet
from bot.engine.system import Standing, System

__all__ = [
    "EVERYONE",
    "TURN",
    "Action",
    "Ask",
    "Choice",
    "Creation",
    "Edit",
    "EditContext",
    "Fight",
    "GiveTurn",
    "Model",
    "Move",
    "Option",
    "Options",
    "OrderKind",
    "Outside",
    "Pass",
    "Phase",
    "Pool",
    "Question",
    "RoundState",
    "RoundSystem",
    "Ruling",
    "Scene",
    "Seat",
    "Section",
    "Sheet",
    "Standing",
    "Suggestion",
    "System",
    "Versioned",
]
