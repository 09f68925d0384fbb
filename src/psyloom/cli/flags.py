"""Turn declared options into a command's flags, and what was typed into their values."""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from psyloom.doors import through
from psyloom.options import BaseOptions, Option, declared, kinds

Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", help=f"{declared(BaseOptions)['jobs'].description}  [default: up to 8]"),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Work on this Dask cluster, or on 'local' processes. Its workers see the data.",
    ),
]
Quiet = Annotated[bool, typer.Option("--quiet", help="Print nothing but errors.")]


def flags_of(options: type[BaseOptions], only: Collection[str] | None = None) -> dict[str, Option]:
    """The options that are typed alike in every command."""
    return {
        name: one for name, one in declared(options).items() if one.is_recorded and name in (only or [name])
    }


def taking(options: Mapping[str, Option], door: Mapping[str, Option]) -> Callable[[Callable[..., None]], Any]:
    """Add flags to a command. Its first parameter gets the values of those that were given.

    Messages spell the options of `door` as flags.
    """

    def decorate(function: Callable[..., None]) -> Any:
        def command(**typed: Any) -> None:
            with through(partial(spell, door)):
                given = {name: text for name in options if (text := typed.pop(name)) is not None}
                function({name: _value(options[name], text) for name, text in given.items()}, **typed)

        own = list(inspect.signature(function).parameters.values())[1:]
        parameters = [
            *map(_parameter, options.values(), range(len(options))),
            *(one.replace(kind=one.KEYWORD_ONLY) for one in own),
        ]
        vars(command).update(__signature__=inspect.Signature(parameters))
        command.__annotations__ = {one.name: one.annotation for one in parameters}
        command.__doc__ = function.__doc__
        return command

    return decorate


def spell(options: Mapping[str, Option], name: str, value: Any) -> str:
    """The terminal's `Door`."""
    known = options.get(name) or Option(name, flag=f"--{name.replace('_', '-')}", name=name)
    if value is None:
        return known.flag
    if isinstance(value, bool):
        return f"--{name.replace('_', '-')}" if value else known.flag
    return " ".join(f'"{word}"' if " " in word else word for word in known.arguments(value))


def usage(option: Option) -> str:
    """The flag with what follows it, as the manual shows it."""
    return f"{option.flag} {_metavar(option)}".strip()


def explanation(option: Option) -> str:
    text = option.description
    if option.made_by:
        text += f" The folder that {' or '.join(f'`psyloom {name}`' for name in option.made_by)} wrote."
    return text + (" It may be repeated." if option.kind.is_many and option.kind != kinds.WORDS else "")


def _metavar(option: Option) -> str:
    return "|".join(option.allowed) or option.kind.metavar


def _parameter(option: Option, place: int) -> inspect.Parameter:
    """Typer gets only text, so that the page and the terminal read it by one grammar."""
    is_data, text = option.is_positional and not place, explanation(option)
    text += f"  [default: {option.default_in_words}]" if option.default_in_words else ""
    kind: Any = list[str] if option.kind.is_many else str
    if is_data:
        info = typer.Argument(metavar=option.name.upper().replace("DATA", "FILE"), help=text)
    elif option.kind == kinds.SWITCH:
        flags = f"--{option.name.replace('_', '-')}/{option.flag}" if option.default else option.flag
        kind, info = bool, typer.Option(flags, help=text, show_default=False)
    else:
        info = typer.Option(option.flag, metavar=_metavar(option), help=text, show_default=False)
    default = inspect.Parameter.empty if option.is_required else None
    annotation = cast(Any, Annotated)[kind if option.is_required else kind | None, info]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _value(option: Option, typed: Any) -> Any:
    if option.kind.is_many:
        entries = [entry for text in typed for entry in option.read(text)]
        return list(dict.fromkeys(entries)) if option.kind == kinds.CODES else entries
    return typed if option.kind == kinds.SWITCH else option.read(typed)
