"""The next analysis of a study, with the files and choices that it can take over."""

from pathlib import Path
from typing import NamedTuple

from psyloom.app.choices import COLUMNS_SEEN, WITHHELD, Choices, Upload, entries
from psyloom.app.forms import Form, Typed, forms
from psyloom.app.studies import Draft, Run, new_id

# These say how the data are read, and so mean the same in every analysis that has them.
_READING = {
    *("data", "items", "columns", "sheet", "text", "words", "missing", "scale", "order", "language", "seed"),
    *("id", "no_id", "by", "occasion", "structure_occasion", "where", "people", "covariates", "outcome"),
    *("group", "groups", "group_name", "min_answered", "keep_careless", "quotes", "keep_words", "hide_words"),
}
_USUAL = {
    "questionnaire": {"confirm": "Confirm these factors", "shorten": "Build a short form"},
    "confirm": {"shorten": "Build a short form"},
    "shorten": {"confirm": "Confirm the short form in a new sample"},
    "corpus-themes": {"corpus-relate": "Relate these themes to scores"},
}


_TAKING = {("questionnaire", "confirm"): "model", ("corpus-themes", "corpus-relate"): "themes"}


class Onward(NamedTuple):
    form: Form
    label: str
    has_new_data: bool = False  # it applies the run's model


def usual_steps(run: Run) -> list[Onward]:
    about = run.record.form.about
    steps = [Onward(forms()[key], label) for key, label in _USUAL.get(about.key, {}).items()]
    for form in forms().values() if run.model else ():
        if "model" in form.fields and about.command in form.fields["model"].made_by:
            steps.append(Onward(form, "Use this model", has_new_data=True))
    return steps


def other_steps(run: Run) -> list[Onward]:
    """Every further analysis that reads such data."""
    about, usual = run.record.form.about, _USUAL.get(run.record.analysis, {})
    alike = (form for key, form in forms().items() if form.about.layout == about.layout and key not in usual)
    return [Onward(form, form.about.title) for form in alike if form.about is not about]


def takes_results(run: Run, form: Form) -> str:
    """The field that gets the run's factors or themes, if there is one."""
    return _TAKING.get((run.record.analysis, form.about.key), "")


def draft_after(run: Run, form: Form, *, has_new_data: bool) -> Draft:
    study, before, values = run.study, run.record.choices.values, dict[str, Typed]()
    if has_new_data:
        hidden = {name: before[name] for name in ("hide_words", WITHHELD) if name in before}
        return study.add_draft(form, Choices({"model": [run.model], **hidden}))
    for name in before.keys() & _READING & form.fields.keys():
        values[name] = before[name]
        if (control := form.fields[name].kind.control) == "ticks":
            values[name] = entries(before[name])
        elif control == "choice":
            values[name] = "".join(entries(before[name])[:1])
    values |= {name: before[name] for name in (COLUMNS_SEEN, WITHHELD) if name in before}
    if (name := takes_results(run, form)) and run.model:
        values[name] = [run.model]
    elif name and run.outcome:
        values[name] = [_offered(run, run.outcome.folder, "The factors")]
    if (run.record.analysis, form.about.key) == ("shorten", "confirm") and run.outcome:
        table = run.outcome.folder / "tables/short_form_items.csv"
        values |= {"data": [], "columns": "", "items": [_offered(run, table, "The short form")]}
        return study.add_draft(form, Choices(values))
    return study.add_draft(form, Choices(values, run.record.choices.ticks))


def _offered(run: Run, path: Path, what: str) -> str:
    """Its ID among the study's uploads."""
    label, uploads = f"{what} of run {run.number}", run.study.uploads
    key = next((own for own, one in uploads.items() if one.label == label), new_id())
    uploads.setdefault(key, Upload(path, label, made_by=run.record.form.about.command))
    return key
