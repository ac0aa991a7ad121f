"""`/efe` and `/oddeven`."""

from typing import Annotated

from bot.engine import EVERYONE, Command, Form, Model, Param, filled
from bot.systems.efe.moves import by_hand, challenges, follow_ups, intentions, responses
from bot.systems.efe.moves.approvals import Propose
from bot.systems.efe.moves.odd_even import AskForCalls, OddOrEven
from bot.systems.efe.moves.using import Use
from bot.systems.efe.odds import Odds
from bot.systems.efe.sheet import edits
from bot.systems.efe.sheet.drafts import Claim, Draft, WriteFeature, WriteGear, WriteSpecial
from bot.systems.efe.sheet.tables import Rating

ODD_OR_EVEN = "Odd or Even"
_ROLLS = {str(one): str(one) for one in (*Rating, ODD_OR_EVEN)}
_SHORT = {"as": "Which character", "say": "Narration"}
"""For Discord's limit on the size of a command."""
_LABELS = {
    "levelup": "Level up",
    "use": "Use an ability",
    "status": "Set a status",
    "damage": "Damage or heal",
    "ask": "Ask for a roll",
    "judge": "Judge's terms",
}
_POINTS = {rating.lower(): "Points to add" for rating in Rating}

# Each command's options, in the order that Discord shows them.
# A panel shows four menus at a time, so the most used come first.
_EXTRAS = "source rounds bonus momentum"
_RARE = f"{_EXTRAS} uses sustained equipped"
_FEATURE = f"name text die status trigger theme rating effect cost remove {_RARE} reach"
_SPECIAL = (
    "name text die rating bonus status trigger effect remove source rounds momentum gift reach"
)
_GEAR = (
    f"name kind text die effect status rating uses remove trigger {_EXTRAS} theme cost gift reach"
)
_THRESHOLD = f"name text remove trigger cost die status rating effect {_EXTRAS} uses reach"
_ACTION = "action target die rating"
_RESULT = "using status effect source rounds"


class AskForm(challenges.AskForRoll, Form):
    rating: Annotated[str, Param("The Rating rolled", choices=_ROLLS)]  # type: ignore[assignment]

    def request(self) -> challenges.JudgeAsks:
        given = {**dict(self), "target": self.target or EVERYONE}
        return filled(AskForCalls if self.rating == ODD_OR_EVEN else challenges.AskForRoll, given)


class ThresholdForm(Claim, Form):
    narrated = False

    def request(self) -> Claim | Propose:
        if self.remove or self.listed_threshold():
            return self
        return Propose(draft=filled(Draft, dict(self)))


def _efe(name: str, about: str, form: type[Model], options: str = "", /, **help: str) -> Command:
    label = _LABELS.get(name, "")
    return Command(f"efe {name}", about, form, options, help=_SHORT | help, label=label)


COMMANDS = (
    _efe(
        "create",
        "Make a character: 18 points, at most 6 in a Rating",
        edits.Create,
        npc="An NPC, free of budgets",
    ),
    _efe("levelup", "Gain a level, and spend its Rating points", edits.LevelUp, **_POINTS),
    _efe("rest", "Refill HP, Shield, SkP, SP and uses", edits.Rest),
    _efe("feature", "Write, change or equip a Feature", WriteFeature, _FEATURE),
    _efe("special", "Write a Special, paid for with a Special Point", WriteSpecial, _SPECIAL),
    _efe("gear", "Write or change Gear", WriteGear, _GEAR),
    _efe(
        "threshold",
        "Claim a listed Threshold, or propose your own",
        ThresholdForm,
        _THRESHOLD,
        text="For one of your own",
    ),
    Command(
        "efe intend",
        "Take your turn: state an Intention",
        intentions.Intend,
        f"{_ACTION} then {_RESULT}",
        required="action",
        label="Any action",
        help=_SHORT,
    ),
    _efe(
        "continue",
        "Follow a successful Intention; like it by default",
        follow_ups.Continue,
        f"{_ACTION} {_RESULT}",
    ),
    _efe("respond", "Oppose an action aimed at you or an ally", responses.Respond),
    _efe("use", "Use a Feature, Special, Gear or Threshold", Use, status="To inflict, or to shed"),
    _efe(
        "challenge",
        "Roll a Rating against the Judge or a character",
        challenges.Challenge,
        "rating target modifier against judge tie",
    ),
    _efe("odds", "Your chances with a Rating, in private", Odds, "rating target modifier judge"),
    _efe(
        "status",
        "Set or remove a status, Momentum or Confliction",
        by_hand.TakeStatus,
        "name target rounds remove source amount",
        source="Such as fire, or the charmer",
    ),
    _efe("damage", "Deal damage with no roll, through statuses and Shields", by_hand.TakeDamage),
    _efe("ask", "Judge: ask for a roll, which can earn a Special Point", AskForm),
    _efe("judge", "Judge: set your modifier and tie cost for this encounter", by_hand.SetTerms),
    Command(
        "oddeven",
        "EFE: call your d20 odd or even, alone or against others",
        OddOrEven,
        required="call",
        label=ODD_OR_EVEN,
        help=_SHORT,
    ),
)
