"""What the held-out people say of the form, in sentences that a manuscript can take as they are."""

from collections.abc import Callable

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, in_series, interval, listed, spanned
from psyloom.questionnaire._shorten.halves import Halves
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.questionnaire._shorten.views import three_digits

RELIABLE = 0.7

_LITTLE_IN_COMMON = 0.5  # the full form's alpha
_FEW_PEOPLE, _MOST_NAMED = 200, 4


def about_form(items: pd.DataFrame, quality: pd.DataFrame, subscales: Subscales, halves: Halves) -> Note:
    """`quality` has each subscale's `label`, here and below."""
    choosing, held, doubts = len(halves.choosing.responses), len(halves.held.responses), []
    if len(weak := quality[quality["alpha_full"].round(2) < _LITTLE_IN_COMMON]):
        doubts.append(
            f"Even in the full form, the items of {listed(weak['label'])} had little in common as they were "
            f"keyed (α = {spanned(weak['alpha_full'], opening='')}), so a choice among them means little."
        )
    if any(note.code == "keys_disputed" for note in subscales.notes):
        doubts.append("Some declared keys disagreed with the data, which distorts the choice and the scores.")
    if held < _FEW_PEOPLE:
        doubts.append(
            f"With only {choosing + held} people, the choice of items is partly chance, and the figures are "
            "imprecise."
        )
    if subscales.structure and subscales.structure.is_borderline:
        doubts.append("The number of factors was a close call, so another split may give other scales.")
    counts, shares = quality["n_items"], ""
    if len(quality) > _MOST_NAMED:
        shares = f", with {spanned(counts, str, '')} in each of {len(quality)} subscales"
    elif len(quality) > 1 and counts.nunique() == 1:
        shares = f", with {counts.iloc[0]} each for {listed(quality['label'])}"
    elif len(quality) > 1:
        shares = f", with {listed(counts.astype('str') + ' for ' + quality['label'])}"
    if len(apart := items.loc[items["kept"] & items["factor"].isna(), "item"]):
        shares += f", and with {listed(apart)} outside any scale"
    text = (
        f"The short form keeps {items['kept'].sum()} of the {len(items)} items{shares}. It was chosen on "
        f"{choosing:,} people, and tested on the other {held:,}."
    )
    if subscales.structure and len(quality) > 1:
        text += " Its subscales are the factors that were found in the first of these halves."
    return Note("short_form", " ".join([*doubts, text]), "warning" if doubts else "info")


def about_reliability(quality: pd.DataFrame) -> list[Note]:
    name = "omega" if quality[["omega", "omega_full"]].notna().all(axis=None) else "alpha"
    if (known := quality.dropna(subset=name)).empty:
        return []
    text = (
        f"In the held-out half, the short form's {name} was {_each(known, name)}. The full form's was "
        f"{_plain(known, f'{name}_full')}."
    )
    if name == "omega" and (known["n_items"] == 2).any():
        text += " For a scale of two items, omega is the Spearman–Brown coefficient."
    if len(low := known[known[name].round(2) < RELIABLE]):
        which = f" for {listed(low['label'], most=6)}" * (len(quality) > 1)
        doubt = f"The short form's reliability was below {coefficient(RELIABLE)}{which}."
        return [Note("short_form_unreliable", f"{doubt} {text}", "warning")]
    return [Note("short_form_reliability", text)]


def about_agreement(quality: pd.DataFrame) -> list[Note]:
    """A subscale that lost no item has nothing to be compared with."""
    known = quality[quality["n_items"] < quality["n_items_full"]].dropna(subset="r_with_full")
    if known.empty:
        return []
    text = (
        "The correlation of the short score with the full one, which their shared items inflate, was "
        f"{_each(known, 'r_with_full', three_digits)}."
    )
    if known["r_corrected"].notna().all():
        text += f" Corrected for the error that they share, it was {_plain(known, 'r_corrected')}."
    return [Note("short_form_agreement", text)]


def about_breadth(quality: pd.DataFrame) -> Note:
    if (known := quality.dropna(subset="breadth")).empty:
        text = "Breadth of meaning was not weighed, so the short form may cover less than the full one does."
        return Note("breadth_unknown", text, "warning")
    which = f" for {listed(known['label'])}" * (len(quality) > 1 and len(known) <= _MOST_NAMED)
    text = (
        "Breadth of meaning, the mean cosine of a scale's items with the nearest kept item, was "
        f"{_plain(known, 'breadth')}{which}. Items drawn at random would give "
        f"{_plain(known, 'breadth_at_random')}."
    )
    if len(narrow := known[known["breadth"].round(2) < known["breadth_at_random"].round(2)]):
        text += (
            " So the form is narrower than a random one"
            + f" for {listed(narrow['label'])}" * (len(quality) > 1)
            + "."
        )
    if len(others := quality.loc[quality["breadth"].isna(), "label"]):
        return Note("short_form_breadth", f"Breadth was not weighed for {listed(others)}. {text}", "warning")
    return Note("short_form_breadth", text)


def about_overlaps(pairs: pd.DataFrame) -> list[Note]:
    if (kept := pairs[pairs["both_kept"]]).empty:
        return []
    named = listed((f"{one.item_a} with {one.item_b}" for one in kept.itertuples()), most=4)
    text = (
        f"The short form keeps items whose answers overlap beyond their factor ({named}; residual r = "
        f"{spanned(kept['residual'], opening='')}), so alpha and omega may overstate its precision."
    )
    return [Note("overlaps_kept", text, "warning")]


def _each(table: pd.DataFrame, name: str, written: Callable[[float], str] = coefficient) -> str:
    """With intervals: of every subscale if they are few, and else of the lowest."""
    cells = table[[name, f"{name}_low", f"{name}_high"]].to_numpy()
    parts = [interval(value, low, high, written, named=True) for value, low, high in cells]
    if len(table) > _MOST_NAMED:
        at = int(table[name].argmin())
        return f"{spanned(table[name], written)}, and lowest for {table['label'].iloc[at]} ({parts[at]})"
    if len(table) == 1 and table["label"].iloc[0] == "the scale":
        return parts[0]
    return in_series(f"{part}, for {label}" for part, label in zip(parts, table["label"], strict=True))


def _plain(table: pd.DataFrame, name: str) -> str:
    """In the order of `_each`."""
    return spanned(table[name]) if len(table) > _MOST_NAMED else listed(map(coefficient, table[name]))
