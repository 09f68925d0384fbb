"""What set two runs apart, and how their results differ."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from psyloom.app.forms import FILE_CONTROLS
from psyloom.app.record import Record
from psyloom.app.studies import Run
from psyloom.prose import counted, listed, shortened

_DEFAULT = "as by default"
_MOST_SHOWN = 4
_CAPITALS = {"cfi", "tli", "rmsea", "srmr", "efa", "ega", "kmo", "aic", "bic", "auc", "rmse", "f1", "tefi"}


class Difference(NamedTuple):
    what: str
    first: str
    second: str

    @property
    def is_apart(self) -> bool:
        return self.first != self.second


def of_choices(one_run: Run, other_run: Run) -> list[Difference]:
    first, second, found = one_run.record, other_run.record, []
    if (
        one_run.outcome
        and other_run.outcome
        and (made := one_run.outcome.release) != other_run.outcome.release
    ):
        found.append(Difference("Made by", made, other_run.outcome.release))
    if first.analysis != second.analysis:
        found.append(Difference("Analysis", first.form.about.title, second.form.about.title))
    if first.items and second.items and set(first.items) != set(second.items):
        found.append(Difference("Items", _items(first, second), _items(second, first)))
    for label in {**first.settings, **second.settings}:
        if (texts := [one.settings.get(label, _DEFAULT) for one in (first, second)])[0] != texts[1]:
            found.append(Difference(label, *texts))
    for name, control in first.form.fields.items():
        own, other = ({upload.sha256 for upload in one.files(name)} for one in (first, second))
        is_changed = control.kind.control in FILE_CONTROLS and own != other and "" not in own | other
        if is_changed and (text := first.settings.get(control.label)) == second.settings.get(control.label):
            found.append(Difference(control.label, str(text), f"{text}, with other contents"))
    return found


def _items(own: Record, other: Record) -> str:
    only = listed(shortened(item, 30) for item in own.items if item not in other.items)
    lacking = listed(shortened(item, 30) for item in other.items if item not in own.items)
    return counted(len(own.items), "item") + (f", with {only}" if only else f", without {lacking}")


def what_set_apart(run: Run) -> str:
    """From the study's last run of that analysis, or else from the defaults."""
    alike = [one for one in run.study.finished if one.record.analysis == run.record.analysis]
    if before := next((one for one in reversed(alike) if one.number < run.number), None):
        changes = [(one.what, one.second) for one in of_choices(before, run)]
        return f"As run {before.number}" + (f", but {_listed(changes)}" if changes else "")
    data = run.record.form.fields["data"].label
    return _listed([pair for pair in run.record.settings.items() if pair[0] != data]) or "The defaults"


def _listed(settings: list[tuple[str, str]]) -> str:
    shown = "; ".join(
        f"{shortened(label, 50)}: {shortened(text, 60)}" for label, text in settings[:_MOST_SHOWN]
    )
    return shown + (f"; and {len(settings) - _MOST_SHOWN} more" if len(settings) > _MOST_SHOWN else "")


def of_numbers(first: Run, second: Run) -> list[Difference]:
    """Those of the summaries that both runs have, the same or not."""
    one, other = (
        dict(_flat(run.outcome.results.get("summary") if run.outcome else {})) for run in (first, second)
    )
    return [Difference(what, text, other[what]) for what, text in one.items() if what in other]


def _flat(summary: Any, above: str = "") -> Iterator[tuple[str, str]]:
    for key, value in summary.items() if isinstance(summary, Mapping) else ():
        words = key.replace("n_", "number of ", key.startswith("n_")).replace("_", " ").split()
        name = " ".join(word.upper() if word in _CAPITALS else word for word in words)
        what = f"{above}: {name}" if above else name[:1].upper() + name[1:]
        if isinstance(value, Mapping):
            yield from _flat(value, what)
        elif isinstance(value, float):
            yield what, "< 0.001" if key == "p" and value < 0.001 else f"{value:,.3f}"
        elif isinstance(value, bool):
            yield what, "yes" if value else "no"
        elif isinstance(value, int | str):
            yield what, f"{value:,}" if isinstance(value, int) else value


def of_factors(first: Run, second: Run) -> list[Difference]:
    """Each set of items that has one factor in the first run and one in the second."""
    tables = (run.outcome.table("factors") if run.outcome else [] for run in (first, second))
    one, other = ({row.get("column") or row.get("item", ""): row for row in table} for table in tables)
    together: dict[tuple[str, str], list[str]] = {}
    for column, row in (one | other).items() if one and other else ():
        together.setdefault((_factor(one.get(column)), _factor(other.get(column))), []).append(
            row.get("item", "")
        )
    return [Difference(", ".join(items), *factors) for factors, items in sorted(together.items())]


def _factor(row: Mapping[str, str] | None) -> str:
    if row is None:
        return "not analysed"
    return f"F{row['factor']} {row.get('factor_name', '')}".strip() if row.get("factor") else "in no factor"
