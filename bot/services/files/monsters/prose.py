"""An action's text to steps. Clauses are read in order, and what is not understood is left over."""

import math
import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bot.systems.rulefile.format.parts import MAX_ABOUT
from bot.text import clip

Table = dict[str, Any]

_AMOUNT = r"(\d+ ?\(\d+d\d+(?: ?[+-] ?\d+)?\)|\d+d\d+(?: ?[+-] ?\d+)?|\d+)"
_DAMAGE = rf"{_AMOUNT} (\w+) damage"
_FEET = r"(\d{1,4})[ -]?(?:ft\b\.?|feet|foot)"
_SAVE = r"must (?:succeed on|make(?: on)?) an? DC (\d+) (Str|Dex|Con|Int|Wis|Cha)\w* saving throw"
_CONDITION = (
    r"(?:be|become) (?:magically |knocked )?"
    r"(blinded|charmed|deafened|frightened|paralyzed|poisoned|prone|restrained|stunned)"
)
_REPEAT = (
    r"(?:The|A) (?:\w+ )?(?:target|creature) can repeat the saving throw at the end of each of its "
    r"turns, (with disadvantage [^,.]+, )?ending the [\w ]+ on itself on a success\.?"
)
_ATTACK = (
    r"(?:\w+\. )?(melee or ranged|melee|ranged|(?=weapon))(?: ?weapon| spell)? attack: ?"
    r"([+-] ?\d+) to hit( \([^)]*\))?,? ([^:]{0,60}(?:ft\b\.?|feet))?,? ?([^:]{0,150}?)[.,]? Hit: ?"
)
_SAVER = (
    r"(?:^|\. )(Each (?:[\w-]+ )?creature|One creature|One humanoid|The target"
    r"|If the target can see the [\w ]+, (?:it|the target))((?:[^.]|ft\.){0,150}?) " + _SAVE
)
_SIZE = r"(?:Tiny|Small|Medium|Large|Huge) or smaller"
_WHO = rf"(?:an? )?{_SIZE}(?: creature)?|a creature(?: other than [a-z ]{{1,40}})?|a humanoid"
_NOT_AT_ONCE = r"grappl|charmed|frightened|engulf|thrown|attack|when|space|turn|each time|touch"
"""Before a save, these words show that something else must happen first."""
_FEET_EACH = {"cone": 10, "line": 30, "radius": 5, "aura": 5, "cube": 5}
"""With no map, an area takes one target unasked for each so many feet."""
SQUARE = 5
_ON_FAILURE = "On a failed save: "
_HELD = {"until": "end of fight"}
_HELPLESS = ("incapacitated", "paralyzed", "petrified", "stunned", "unconscious")


class Distance(NamedTuple):
    feet: int | None = None
    """A reach, a normal range, or how far an area extends from its maker."""
    shape: str = ""
    size: int = 0

    def lengths(self) -> dict[str, int]:
        """In feet. The format has no shapes, so each is a circle round the nearest target."""
        half = math.ceil(self.size / 2 / SQUARE) * SQUARE
        spreads = {"cone": half, "cube": half, "line": SQUARE, "radius": self.size}
        spread = (spreads | {"aura": 2 * self.size}).get(self.shape)
        lengths = {"range": self.feet, "spread": spread}
        return {key: max(SQUARE, feet) for key, feet in lengths.items() if feet is not None}


@dataclass
class Reading:
    table: Table
    left: list[str] = field(default_factory=list)
    """What the GM must apply."""
    distance: Distance = field(default_factory=Distance)
    variant: str = ""
    """Which way of making one attack this is, if not the first."""


def tidy(text: str) -> str:
    """Without Markdown's emphasis, typographic signs and stray spaces. Lines are kept."""
    text = text.translate(str.maketrans("’−–—", "'---", "*_\u00ad"))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return re.sub(r" (?=[.,])|(?<=\d) (?=d\d|\d-foot)", "", "\n".join(filter(None, lines)))


class _Text:
    def __init__(self, text: str) -> None:
        self.rest, self.skipped = " ".join(text.split()), list[str]()

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.match(pattern, self.rest, re.I):
            self.rest = self.rest[found.end() :]
        return found

    def left(self) -> list[str]:
        parts = (re.sub(r"^[ .,]*(and )?", "", part) for part in [*self.skipped, self.rest])
        return [part for part in parts if part]


def _dice(amount: str) -> str:
    return amount.rpartition("(")[2].rstrip(")").replace(" ", "").lower()


def _damage(found: re.Match[str]) -> Table:
    return {"damage": _dice(found[1]), "type": found[2].lower()}


def _ruling(left: list[str]) -> Table:
    return {"ruling": clip(" ".join(left), MAX_ABOUT)} if left else {}


def read(text: str) -> list[Reading]:
    """One for each way to use it, or none if it cannot be automated."""
    return _attack(_Text(text)) or _save_action(_Text(text)) or _healing(_Text(text))


def _attack(text: _Text) -> list[Reading]:
    if not (head := text.take(_ATTACK)):
        return []
    kind, bonus, aside, distances, whom = head.groups("")
    reach, far = (
        re.search(rf"{word} (\d{{1,4}})", distances, re.I) for word in ("reach", "ranged?")
    )
    kind = "melee or ranged" if reach and far else kind.lower() or ("melee" if reach else "ranged")
    if " or " not in kind:
        reach = far = reach or far  # Some files have the one word for the other.
    hit: Table = {"attack": "attack", "bonus": bonus.replace(" ", "").lstrip("+"), "then": []}
    if aside:
        text.skipped.append(aside.strip())
    ways = _hit_damage(text, hit)
    _riders(text, hit)
    if not (hit.get("damage") or hit["then"]) and re.match(rf"{_AMOUNT}|$", text.rest):
        return []
    left = text.left()
    plain = r"(one (prone )?(target|creature)( in the swarm's space)?)?"
    if not re.fullmatch(plain, whom, re.I):
        if not whom.lower().startswith("one "):
            return []
        left.append(f"Its target is {whom}.")
    if left:
        last = hit["then"][-1] if hit["then"] else {}
        follows = len(left) == 1 and text.rest.startswith(_ON_FAILURE) and "success" not in left[0]
        (last if follows else hit).setdefault("then", []).append(_ruling(left))
    melee, ranged = (Distance(int(each[1]) if each else None) for each in (reach, far))
    shot = {"attack": "ranged"} | ways.get("ranged", {})
    forms = [("", shot, ranged) if kind == "ranged" else ("", {}, melee)]
    forms += [("two hands", ways["two hands"], melee)] if "two hands" in ways else []
    forms += [("ranged", shot, ranged)] if " or " in kind else []
    return [
        Reading(_aimed(deepcopy(hit) | changes, whom), list(left), distance, variant)
        for variant, changes, distance in forms
    ]


def _hit_damage(text: _Text, hit: Table) -> dict[str, Table]:
    """Returns the damage of the other ways to make the attack."""
    ways: dict[str, Table] = {}
    if not (first := text.take(_DAMAGE)):
        return ways
    hit |= _damage(first)
    while True:
        if more := text.take(rf",? (?:plus|and) {_DAMAGE}(?=[.,]| plus| and|$)"):
            hit["then"].append(_damage(more))
        elif both := text.take(
            rf",? (?:or )?{_DAMAGE} if (?:used|wielded) with two hands(?: to make a melee attack)?"
        ):
            ways["two hands"] = _damage(both)
        elif thrown := text.take(rf" in melee,? or {_DAMAGE} at range"):
            ways["ranged"] = _damage(thrown)
        elif "damage" in hit and (
            weak := text.take(rf",? or {_DAMAGE} if the swarm has half of its hit points or fewer")
        ):
            whole = {
                "when": "hp * 2 > hp_max",
                "damage": hit.pop("damage"),
                "type": hit.pop("type"),
            }
            hit["then"][:0] = [whole, {"when": "hp * 2 <= hp_max", **_damage(weak)}]
        elif other := text.take(rf",? or {_DAMAGE} (?:while|with|in) [\w ]+"):
            text.skipped.append(other[0])
        else:
            return ways


def _riders(text: _Text, hit: Table) -> None:
    """One that depends on the target's size or kind is applied to anyone, and says so."""
    lead = rf"(?:,? and |\. |^)(?:If the target is ({_WHO}), it|the (?:target|creature)) "
    if found := text.take(lead + _SAVE):
        if not (step := _outcome(text, found[2], found[3])):
            text.rest = found[0] + text.rest
            return
        hit["then"].append(step)
        steps = step.setdefault("then", [])
    elif found := text.take(lead + r"is grappled \(escape DC (\d+)\)(?=\.|$| and restrained)"):
        steps = hit["then"]
        steps.append({"effect": "grappled", **_HELD})
        held = r"\. Until th\w+ grapple ends, the (?:target|creature) is restrained(?=[.,]| and|$)"
        if text.take(held) or text.take(r" and restrained until the grapple ends"):
            steps.append({"effect": "restrained", **_HELD})
        text.skipped.append(f"Ending the grapple (escape DC {found[2]}).")
    elif found := text.take(lead + r"is restrained by webbing(?=\.)"):
        steps = hit["then"]
        steps.append({"effect": "restrained", **_HELD})
    else:
        return
    if found[1] and found[1].lower() != "a creature":
        steps.append({"say": f"Only if the target is {found[1]}. If not, the GM takes it back."})


def _aimed(hit: Table, whom: str) -> Table:
    """An attack that needs a condition on its target is made only then."""
    needed = re.findall(r"(?<!not )\b(prone|grappled|incapacitated|restrained)\b", whom)
    if not needed:
        return hit
    keys = dict.fromkeys([*needed, *(_HELPLESS if "incapacitated" in needed else ())])
    held = " + ".join(f"target.{key}" for key in keys)
    miss = {"when": f"{held} = 0", "say": f"Its target must be {' or '.join(needed)}."}
    return {"then": [miss, {"when": f"{held} > 0", **hit}]}


def _outcome(text: _Text, number: str, ability: str) -> Table | None:
    """The save that has just been read, with what follows from it."""
    step: Table = {"save": f"{ability.lower()}_save", "against": number}
    text.take(r" against (?:this magic|disease|poison|being magically petrified)")
    half = r" on a fail\w+(?: save)?,? or half as much(?: damage)? on a success\w*(?: one)?"
    if harm := text.take(rf",? taking {_DAMAGE}{half}") or text.take(
        rf"\. On a failed save, (?:it|the \w+|a \w+) takes {_DAMAGE}\. On a success\w*(?: save)?, "
        r"(?:it|the \w+) takes half as much damage(?=\.|$)"
    ):
        return step | _damage(harm) | {"half": True}
    if re.search(r"\bhalf\b", text.rest):
        return None
    if harm := text.take(rf" or take {_DAMAGE}(?=[.,]| and|$)"):
        step |= _damage(harm)
    ends = (
        r"(?: for (1|10) minutes?| for (1) hour| until the (start|end) of (its|the [\w ]+'s) "
        r"next turn|(?= for \d+ (?:hour|day)| until the disease))?"
    )
    joined = " and " if harm else " or "
    if effect := text.take(rf"{joined}{_CONDITION}{ends}(?=\.|$| for \d+ [hd]| until the dis)"):
        name, minutes, hour, moment, whose = effect.groups()
        step["effect"] = name.lower()
        if minutes or hour:
            step["rounds"] = int(minutes or 60) * 10
        elif moment:
            is_theirs = whose.lower() in ("its", "the target's", "the creature's")
            step["until"] = f"{moment} of {'their' if is_theirs else 'my'} turn"
        if repeat := re.search(_REPEAT, text.rest):
            step["save_ends"] = True
            text.rest = text.rest if repeat[1] else text.rest.replace(repeat[0], "")
    elif not harm:
        if not text.take(r" or |\. (?=On a fail)"):
            return None
        text.rest = re.sub(r"^(On a fail\w+( save)?, )?", _ON_FAILURE, text.rest, count=1)
    return step


def _distance(text: str) -> Distance:
    within = [int(feet) for feet in re.findall(rf"within {_FEET}", text)]
    if area := re.search(rf"{_FEET}[ -](cone|line|radius|cube)", text):
        size, shape = int(area[1]), area[2]
        if within and shape in ("radius", "cube"):
            return Distance(within[0], shape, size)
        return Distance(size, shape.replace("radius", "aura"), size)
    if line := re.search(rf"line [\w ]*?that is {_FEET} long", text):
        return Distance(int(line[1]), "line", int(line[1]))
    if within and "Each " in text:
        return Distance(within[0], "radius" if within[1:] else "aura", within[-1])
    return Distance(within[0] if within else None)


def _save_action(text: _Text) -> list[Reading]:
    if not (found := re.search(_SAVER, text.rest)):
        return []
    before, text.rest = text.rest[: found.end(2)], text.rest[found.end() :]
    distance = _distance(before)
    is_area = found[1].startswith("Each")
    if re.search(rf"{_NOT_AT_ONCE}|damage|saving", before, re.I) and "provided" not in before:
        return []
    if is_area != bool(distance.shape) or not (step := _outcome(text, found[3], found[4])):
        return []
    left = text.left()
    if left and re.match(r"[^.]*immune to", left[0]):
        step["otherwise"] = [_ruling(left)]
    told = len(left) if "otherwise" in step else 0
    if re.search(r"provided|isn't|non-|humanoid|can see (it|the)|can hear", before):
        left.append(f"Who is affected: {before}.")
    if left[told:]:
        step["then"] = [_ruling(left[told:])]
    if is_area:
        step["area"] = True
        step["most"] = max(2, min(40, math.ceil(distance.size / _FEET_EACH[distance.shape])))
    return [Reading(step, left, distance)]


def _healing(text: _Text) -> list[Reading]:
    touch = r"The [\w ]+ touches another creature[\w ]*\. The target (?:magically )?"
    if not (found := text.take(rf"{touch}regains {_AMOUNT} hit points")):
        return []
    table = {"heal": _dice(found[1]), "others_only": True} | _ruling(text.left())
    return [Reading(table, text.left(), Distance(SQUARE))]


def read_reaction(text: str, guard: int | None) -> list[Reading]:
    """`guard` is what the game's `parrying` adds to its AC. Any other bonus cancels the hit."""
    if not (found := re.match(r"The [\w ]+ adds (\d\d?) to its AC against one melee attack", text)):
        return []
    table: Table = {"reaction": "hit", "requires": [f"margin < {found[1]}", "natural < 20"]}
    parrying = {"effect": "parrying", "until": "end of attack"}
    table |= parrying if guard == int(found[1]) else {"cancel": True}
    return [Reading(table, ["It is offered against ranged attacks too: decline it then."])]


def read_regeneration(text: str) -> list[Reading]:
    """A free action, since the format cannot tell what has suspended it."""
    if not (
        found := re.match(r"The [\w ]+ regains (\d+) hit points at the start of its turn", text)
    ):
        return []
    table = {"heal": found[1], "takes": "free", "targets": "self"}
    return [Reading(table, [f"Use it once as each turn starts. {text}"])]


def limits(name: str) -> tuple[str, Table, list[str]]:
    """A name without its brackets, the uses that they allow, and whatever else they say."""
    table: Table = {}
    left = []
    for said in re.findall(r"\(([^()]*)\)", name):
        if roll := re.fullmatch(r"recharge ([1-6])(?: ?- ?6)?", said, re.I):
            table |= {"uses": 1, "recharge": f"1d6 >= {roll[1]}"}
        elif daily := re.fullmatch(r"([1-9]\d?) ?/ ?day", said, re.I):
            table |= {"uses": int(daily[1]), "back_after": "long"}
        elif rest := re.fullmatch(r"recharges after a (short|long)[\w ]* rest", said, re.I):
            table |= {"uses": 1, "back_after": rest[1].lower()}
        else:
            left.append(f"{said}.")
    return " ".join(re.sub(r"\([^()]*\)", "", name).split()).strip(" ."), table, left
