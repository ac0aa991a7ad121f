"""A game's slash commands, as data. `cogs.declared` turns them into Discord's."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar, get_args, get_type_hints

from bot.engine.actions import AnyAction, Move, Question, Ruling
from bot.engine.model import Model
from bot.engine.params import Param, parameters
from bot.engine.sheet import Creation, Edit

ModelT = TypeVar("ModelT", bound=Model)
Request = AnyAction | Question[Any, Any] | Edit[Any] | Creation[Any]

NAME = Param("The name", required=True)
NPC = Param("An NPC: free of budgets, private to you, and seated with /encounter add", type=bool)
AS = Param("Which character, if not your usual one")
SAY = Param("A line of narration, shown and logged")


class Form(Model):
    """The options of a command that leads to one of several requests."""

    narrated: ClassVar[bool] = True
    """Whether the command takes `say`."""

    @abstractmethod
    def request(self) -> Request: ...


@dataclass(frozen=True)
class Command:
    name: str
    """In full, as in `freeform change`."""
    description: str
    form: type[Model]
    """A Move, Ruling, Question, Edit, Creation or Form."""
    options: str = ""
    """The parameters to take, with spaces between, if not all of them in their order."""
    required: str = ""
    """Parameters that this command needs although their fields have defaults."""
    help: Mapping[str, str] = field(default_factory=dict)
    """Other words for some options, `as` and `say` included."""
    label: str = ""
    """What menus call it, if not the last word of its name."""

    @property
    def title(self) -> str:
        return self.label or self.name.rpartition(" ")[2].capitalize()

    def requests(self) -> list[type[Model]]:
        """The kinds of request that it can lead to."""
        if not issubclass(self.form, Form):
            return [self.form]
        made = get_type_hints(self.form.request)["return"]
        return list(get_args(made) or [made])

    def params(self) -> dict[str, Param]:
        """With `name`, `npc`, `as` and `say`, as far as the kind of request takes them."""
        form, declared = self.form, parameters(self.form)
        params = {name: declared[name] for name in self.options.split() or declared}
        params |= {name: replace(params[name], required=True) for name in self.required.split()}
        if issubclass(form, Creation):
            params = {"name": NAME, **params, "npc": NPC}
        elif not issubclass(form, Ruling):
            params["as"] = AS
        if issubclass(form, Move | Ruling | Form) and form.narrated:
            params["say"] = SAY
        return {name: replace(p, help=self.help.get(name, p.help)) for name, p in params.items()}


@dataclass(frozen=True)
class Archetype:
    """A sound character to start from."""

    name: str
    about: str
    """Plain text, at most 100 characters."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """For the options of the game's `create` command."""
    edits: Sequence[Edit[Any]] = ()
    """Applied afterwards: gear, training, abilities."""


def filled(model: type[ModelT], values: Mapping[str, Any]) -> ModelT:
    """A model from the values that it has fields for. None leaves a field at its default."""
    known = model.model_fields
    return model.model_validate({k: v for k, v in values.items() if k in known and v is not None})
