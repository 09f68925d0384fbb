"""An analysis of simulated data, for `psyloom demo`, the page and the tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from psyloom.notes import Note
from psyloom.report.result import Result

Outcome = TypeVar("Outcome", bound=Result)


@dataclass(frozen=True)
class Demo(Generic[Outcome]):
    """Each analysis has one, as `DEMO` in its demo.py."""

    function: Callable[..., Outcome]
    inputs: Callable[
        [int], Mapping[str, Any]
    ]  # from a seed, the table or model for each option that needs one
    note: str  # says that the data are simulated
    options: Mapping[str, str | int | list[str]] = field(default_factory=dict)
    source: str = "Simulated data"

    def run(self, *, seed: int = 0, **options: Any) -> Outcome:
        result = self.function(**{**self.inputs(max(seed, 0)), **self.options, **options}, seed=seed)
        notes = (Note("simulated_data", self.note), *result.notes)
        return replace(result, source=self.source, notes=notes, is_demo=True)
