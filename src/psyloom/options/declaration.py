"""What an option and an analysis say about themselves, and the checks that follow from it."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from os import PathLike
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from psyloom.doors import option
from psyloom.errors import SettingError, check_at_least, check_choice
from psyloom.options import kinds
from psyloom.options.kinds import Kind
from psyloom.progress import Progress, silent

_KINDS_BY_TYPE = {bool: kinds.SWITCH, int: kinds.WHOLE, float: kinds.NUMBER, str: kinds.TEXT}


@dataclass(frozen=True)
class Option:
    """It annotates a field: `folds: Annotated[int, Option("Folds", least=2)] = 4`."""

    label: str
    help: str = ""
    kind: Kind = kinds.OBJECT  # a switch, a number, a text or a `Literal` needs none
    _: KW_ONLY
    empty: str = ""  # what happens if it is not given
    least: float | None = None
    most: float | None = None
    between: tuple[float, float] | None = None  # the ends are refused
    labels: tuple[str, ...] = ()  # for the values of a `Literal`, in their order
    choices: Mapping[str, str] = field(default_factory=dict)  # what the page offers, with labels
    flag: str = ""  # if it is not the name with dashes; for a switch that is on, what turns it off
    made_by: tuple[str, ...] = ()  # the commands that save a model that it takes
    most_groups: int = 0  # of a column of groups
    is_advanced: bool = False  # the page folds it away
    is_recorded: bool = True  # in results.json, which leaves out what cannot change a result

    # `declared` takes these from the field.
    name: str = ""
    default: Any = None
    is_required: bool = False
    is_positional: bool = False
    allowed: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        bounds = ""
        if self.between:
            bounds = "It lies between {} and {}.".format(*self.between)
        elif self.most is not None:
            bounds = f"From {self.least:,} to {self.most:,}."
        elif (self.least or 0) > 1:
            bounds = f"At least {self.least:,}."
        return " ".join(filter(None, (f"{self.label}.", self.help, bounds)))

    @property
    def default_in_words(self) -> str:
        if self.kind == kinds.SWITCH:
            return "on" if self.default else "off"
        return self.empty or ("" if self.default in (None, ()) else str(self.default))

    def read(self, text: str) -> Any:
        """The value of what someone typed. That is a list, if the option may be repeated."""
        try:
            return self.kind.read(text)
        except ValueError:
            raise self._refusal(text) from None

    def arguments(self, value: Any) -> list[str]:
        """The words of a command that give the option this value."""
        if self.kind == kinds.SWITCH:
            return [self.flag if value != self.default else f"--{self.name.replace('_', '-')}"]
        texts = map(self.kind.write, several(value) if self.kind.is_many else [value])
        return [
            word
            for text in texts
            for word in ([f"{self.flag}={text}"] if text[:1] == "-" else [self.flag, text])
        ]

    def checked(self, value: Any) -> Any:
        if self.kind == kinds.WORDS:  # each entry may list several, in Python too
            return tuple(dict.fromkeys(word for entry in several(value) for word in self.read(str(entry))))
        if self.kind in (kinds.CODES, kinds.NUMBERS):  # as in "0,99"; a label stays whole
            return tuple(
                code
                for entry in several(value)
                for code in (self.read(entry) if kinds.lists_numbers(entry) else [entry])
            )
        if self.kind.is_many:
            return value if isinstance(value, Mapping) else several(value)
        if value is None and self.default is None and not self.is_required:
            return None
        if self.kind == kinds.RANGE and isinstance(value, str):
            return self.read(value)
        if self.allowed:
            check_choice(self.name, value, self.allowed)
        elif self.kind == kinds.SWITCH:
            if value not in (True, False):
                raise self._refusal(value)
        elif self.kind in (kinds.WHOLE, kinds.NUMBER):
            if not isinstance(value, Integral if self.kind == kinds.WHOLE else Real):
                raise self._refusal(value)
            self._check_bounds(value)
        return value

    def _check_bounds(self, value: Any) -> None:
        if self.between and not self.between[0] < value < self.between[1]:
            low, high = self.between
            raise SettingError(f"{option(self.name)} must be between {low} and {high}, but it is {value}.")
        if self.least is not None and self.most is not None and not self.least <= value <= self.most:
            raise SettingError(
                f"{option(self.name)} must be from {self.least} to {self.most}, but it is {value}."
            )
        if self.least is not None:
            check_at_least(self.name, value, self.least)

    def _refusal(self, value: Any) -> SettingError:
        return SettingError(f"{option(self.name)} needs {self.kind.needs}, but it is {value!r}.")


@dataclass(frozen=True)
class About:
    command: str
    function: str  # by its dotted name, so that nothing is loaded before it is needed
    title: str
    summary: str
    family: str  # its heading in the page
    layout: Literal["survey", "wording", "lists", "records"]  # of its data

    @property
    def out(self) -> str:
        return f"psyloom-{self.key}"

    @property
    def key(self) -> str:
        return self.command.replace(" ", "-")


@dataclass(frozen=True, kw_only=True, eq=False)
class BaseOptions:
    """What every analysis takes. Making one checks every value, so a slip is found before any work."""

    about: ClassVar[About]

    seed: Annotated[
        int, Option("Seed", "The same input and seed give the same tables.", least=0, is_advanced=True)
    ] = 0
    jobs: Annotated[
        int, Option("Cores to use", "It never changes the results.", least=1, is_recorded=False)
    ] = 1
    progress: Annotated[
        Progress,
        Option(
            "Progress",
            "It is called with a step's name, the units done and the units in all.",
            is_recorded=False,
        ),
    ] = silent

    def __getstate__(self) -> dict[str, Any]:
        """A result holds its options, and must pickle though the user's callback may not."""
        return vars(self) | {"progress": silent}

    def __post_init__(self) -> None:
        for name, one in declared(type(self)).items():
            object.__setattr__(self, name, one.checked(getattr(self, name)))

    def shortcut(self) -> str:
        """A sentence on what would shorten a long run."""
        return ""

    def pick(self, *names: str) -> dict[str, Any]:
        """Those options, for a step whose parameters have the same names."""
        return {name: getattr(self, name) for name in names}


def _declared(options: Any) -> dict[str, Option]:
    """The options of a dataclass by name: the data first, then its own, then those that it inherits.

    The advanced ones come after all others.
    """

    def place(one: Any) -> tuple[bool, bool, int]:
        owner = next(
            at for at, base in enumerate(options.__mro__) if one.name in inspect.get_annotations(base)
        )
        return one.kw_only, one.kw_only and get_args(one.type)[1].is_advanced, owner

    found = {}
    for one in sorted(fields(options), key=place):
        annotation, written = get_args(one.type)
        types = [annotation, *get_args(annotation)]
        allowed = next((get_args(each) for each in types if get_origin(each) is Literal), ())
        kind = kinds.CHOICE if allowed else written.kind
        if kind == kinds.OBJECT:
            kind = next((known for plain, known in _KINDS_BY_TYPE.items() if plain in types[:2]), kind)
        labels = written.labels or map(str.capitalize, allowed)
        dashed = one.name.replace("_", "-")
        found[one.name] = replace(
            written,
            name=one.name,
            default=None if one.default is MISSING else one.default,
            is_required=one.default is MISSING,
            is_positional=not one.kw_only,
            kind=kind,
            allowed=allowed,
            choices=written.choices or dict(zip(allowed, labels, strict=True)),
            flag=written.flag or (f"--no-{dashed}" if one.default is True else f"--{dashed}"),
        )
    return found


declared: Callable[[type], dict[str, Option]] = cache(_declared)


def several(value: Any) -> tuple[Any, ...]:
    """One value needs no list around it."""
    is_one = isinstance(value, str | PathLike) or hasattr(value, "columns") or not isinstance(value, Iterable)
    return () if value is None else (value,) if is_one else tuple(value)
