"""Make an analysis's public function from its options, its driver and its report."""

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast, get_args

from threadpoolctl import threadpool_limits

from psyloom.options import BaseOptions, Option, declared
from psyloom.report.document import Document
from psyloom.report.result import Result
from psyloom.runs.forecast import forecasting
from psyloom.runs.inputs import files_of, recorded

Arguments = ParamSpec("Arguments")
Options = TypeVar("Options", bound=BaseOptions)
Outcome = TypeVar("Outcome", bound=Result)


def analysis(
    options: Callable[Arguments, Options], report: Callable[[Outcome], Document]
) -> Callable[[Callable[[Options], Outcome]], Callable[Arguments, Outcome]]:
    """The driver takes one `Options`, and the function that users call takes that class's fields.

    Type checkers and editors read those from the class, and `help()` from the signature that is set here.
    """

    def decorate(driver: Callable[[Options], Outcome]) -> Callable[Arguments, Outcome]:
        signature = _signature(options, inspect.signature(driver).return_annotation)

        @wraps(driver)
        def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Outcome:
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as slip:  # or it would name a class that the user has never heard of
                raise TypeError(f"{driver.__name__}() {slip}") from None
            given = options(*arguments, **keywords)
            # Sums are then rounded alike on any number of cores. The matrices are small, so it is faster too.
            with threadpool_limits(limits=1), forecasting(given.progress, given.shortcut()) as progress:
                result = driver(replace(given, progress=progress))
            used = replace(result.options, progress=given.progress)
            return replace(
                result,
                options=used,
                report=report,
                given=recorded(used),
                inputs=files_of(type(used), vars(used)),
            )

        vars(run).update(__signature__=signature)
        run.__annotations__ = {name: one.annotation for name, one in signature.parameters.items()}
        run.__doc__ = _with_parameters(inspect.cleandoc(driver.__doc__ or ""), declared(cast(type, options)))
        return run

    return decorate


def _signature(options: Any, returns: Any) -> inspect.Signature:
    found, parameters = inspect.signature(options).parameters, []
    for name in declared(options):
        annotation = get_args(found[name].annotation)[0]
        parameters.append(found[name].replace(annotation=getattr(annotation, "__forward_arg__", annotation)))
    return inspect.Signature(parameters, return_annotation=returns)


def _with_parameters(docstring: str, options: dict[str, Option]) -> str:
    lines = ["Parameters", "----------"]
    for name, one in options.items():
        text = one.description + (f" By default: {one.empty}." if one.empty else "")
        lines += [name, textwrap.fill(text, 100, initial_indent="    ", subsequent_indent="    ")]
    opening, *sections = re.split(r"\n\n(?=\w+\n---)", docstring)
    return "\n\n".join([opening, "\n".join(lines), *sections])
