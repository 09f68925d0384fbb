"""What the measures show, in plain words."""

from typing import Any

import numpy as np
import pandas as pd

from psyloom.fluency.catalogue import MEASURES, in_order_of_use, level_of, lowered
from psyloom.fluency.family import adjusted_over
from psyloom.fluency.measures.comparisons import t_tests
from psyloom.fluency.scope import (
    ALL_LETTERS,
    COUNT,
    MOST_PAIRS,
    N_LISTS,
    NO_VECTOR,
    Scope,
    adjustment_in_words,
    group_in_words,
    level_in_words,
)
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, interval, listed, p_statement, percent, signed
from psyloom.stats import ALPHA

_MOST_NAMED = 2


def findings_of(scope: Scope, changes: list[Note], is_listed: bool) -> list[Note]:
    """`changes` are those on occasions, over which the rest are averages."""
    between = [*_about_pairs(scope), *_about_distance(scope)]
    if changes:
        between = [one.prefixed("These are means over the occasions. ") for one in between]
    return [Note("word_counts", _about_lists(scope, is_listed)), *changes, *between]


def _about_lists(scope: Scope, is_listed: bool) -> str:
    """Without a written list, what WordNet lacks is mostly no intrusion."""
    is_letter_task = scope.is_of_letters
    count, kind = ("n_correct", "correct") if is_letter_task else (COUNT, "different")
    words, people = scope.people.groupby("id")[count].mean(), scope.lists_in("people")
    text = f"{counted(len(words), 'person', 'people')} said {words.mean():.1f} {kind} words on average"
    text += " in a list" * bool(scope.people[N_LISTS].max() > 1 and scope.category != ALL_LETTERS)
    text += f" (SD {words.std():.1f})" if len(words) > 1 else ""
    if len(by_group := scope.people.groupby("group")[count].mean()) > 1:
        text += ": " + listed(f"{by_group[name]:.1f} in {name}" for name in scope.groups if name in by_group)
        if apart := scope.people.loc[scope.people["group"].isna(), "id"].nunique():
            text += f", with {counted(apart, 'person', 'people')} in no group"
    responses = people["n_responses"].sum()
    shares = people[["perseverations", "intrusions"]].sum() / responses
    text += f". Of {counted(responses, 'response')}, {percent(shares['perseverations'])} were repeats"
    if people["intrusions"].notna().any():
        what = (
            "rule breaks"
            if is_letter_task
            else "intrusions"
            if is_listed
            else "not among WordNet's members, which omit many real ones"
        )
        text += f" and {percent(shares['intrusions'])} were {what}"
    if (
        people["distance"].notna().any()
        and not is_letter_task
        and (lacking := people[NO_VECTOR].sum() / people[COUNT].sum()) > 0.1
    ):
        text += f". Paths leave out the {percent(lacking)} of words that have no vector in {scope.space}"
    return text + "."


def _about_distance(scope: Scope) -> list[Note]:
    """The paper's best measure is always reported, for the pair of groups that is furthest apart in it."""
    r = scope.r_distance_words
    if np.isnan(r) or scope.is_of_letters:
        return []
    text = f"Total distance ({scope.space}) correlated {coefficient(r)} with the number of words"
    text += ", so it mostly counts words." if r > 0.8 else "."
    tests = t_tests(scope).query("measure == 'distance'").dropna(subset="effect")
    if len(raw := tests[tests["adjusted_for"] == ""]):
        a, b = raw.loc[raw["effect"].abs().idxmax(), ["group_a", "group_b"]]
        own = tests[(tests["group_a"] == a) & (tests["group_b"] == b)]
        parts = [
            f"{'not ' * (test.p_adjusted >= ALPHA)}significant "
            + (f"given {adjustment_in_words(test.adjusted_for)}" if test.adjusted_for else "as measured")
            + f" ({_evidence(test)})"
            for test in own.itertuples()
        ]
        text += f" The difference of {a} minus {b}{', the largest,' * (len(raw) > 1)} was "
        text += f"{listed(parts)}. {adjusted_over(scope)}"
    return [Note("distance", text)]


def _about_pairs(scope: Scope) -> list[Note]:
    found, alike, notes = [], {}, []
    for (a, b), tests in t_tests(scope).groupby(["group_a", "group_b"], sort=False):
        if tests["p"].isna().all():
            text = f"{a} and {b} could not be compared: {tests['reason'].iloc[0]}."
            notes.append(Note("groups_not_compared", text, "warning"))
        elif (tests["p_adjusted"] < ALPHA).any():
            found.append((tests["p"].min(), f"{_about_pair(scope, tests)} {adjusted_over(scope)}"))
        else:
            alike[f"between {a} and {b}"] = tests
    notes[:0] = [Note("groups_differ", text) for _, text in sorted(found)]
    if len(notes) > MOST_PAIRS:
        text = f"For {counted(len(notes) - MOST_PAIRS, 'more pair')}, see the comparisons."
        notes[MOST_PAIRS:] = [Note("more_pairs", text)]
    if alike:
        pairs = "between any groups" if len(alike) > 1 and not notes else listed(alike, most=5, last="or")
        tests = pd.concat(alike.values())
        text = f"No measure differed significantly {pairs}.{_left_open(tests, scope.count)}"
        for adjusted_for, rows in _by_level(tests):
            if rows["p"].isna().all():
                text += f" {_not_compared(adjusted_for, rows)}"
        notes.append(Note("groups_alike", f"{text} {adjusted_over(scope)}"))
    return notes


def _left_open(tests: pd.DataFrame, count: str) -> str:
    """That nothing is significant does not make the groups equal."""
    counts = tests[(tests["measure"] == count) & (tests["adjusted_for"] == "")].dropna(subset="effect")
    if counts.empty:
        return ""
    test = next(counts.loc[[counts["effect"].abs().idxmax()]].itertuples())
    return (
        f" That does not show them to be equal: in {lowered(count)}, {test.group_a} minus {test.group_b} was "
        f"{_evidence(test)}."
    )


def _by_level(tests: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """As measured, given word count, and given the covariates too."""
    levels = tests.groupby(tests["adjusted_for"].map(level_of))
    return [(rows["adjusted_for"].mode().iloc[0], rows) for _, rows in levels]


def _about_pair(scope: Scope, tests: pd.DataFrame) -> str:
    """The group that said less is the subject, as patients are in a paper."""
    if tests.loc[tests["measure"] == scope.count, "effect"].iloc[0] > 0:
        tests = _turned(tests)
    a, b = (group_in_words(tests[f"group_{side}"].iloc[0]) for side in "ab")
    # The groups' sizes are given once.
    sized = [f"{a} (n = {tests['n_a'].max():,})", f"{b} (n = {tests['n_b'].max():,})"]
    sentences: list[str] = []
    for adjusted_for, rows in _by_level(tests):
        clear = in_order_of_use(rows[rows["p_adjusted"] < ALPHA], scope.count)
        if rows["p"].isna().all():
            sentences.append(_not_compared(adjusted_for, rows))
        elif clear.empty:
            who = "the groups" if sentences else " and ".join(sized)
            sentences.append(f"{level_in_words(adjusted_for)}, {who} differed significantly in no measure.")
        for given, own in clear.groupby("adjusted_for", sort=False):  # a word count is not given itself
            text = _contrast(own, *((a, b) if sentences else sized), things=scope.things)
            sentences.append(f"{level_in_words(str(given))}, {text}" if given else text[0].upper() + text[1:])
    count = next(tests[(tests["measure"] == scope.count) & (tests["adjusted_for"] == "")].itertuples())
    if count.p_adjusted >= ALPHA:
        sentences.append(
            f"The groups did not differ significantly in {lowered(scope.count)} ({_evidence(count)})."
        )
    return " ".join(sentences)


def _turned(tests: pd.DataFrame) -> pd.DataFrame:
    sides = {
        f"{name}_{one}": tests[f"{name}_{other}"]
        for name in ("group", "n", "mean")
        for one, other in ("ab", "ba")
    }
    sizes = {
        "effect": -tests["effect"],
        "effect_low": -tests["effect_high"],
        "effect_high": -tests["effect_low"],
    }
    return tests.assign(**sides, **sizes)


def _contrast(tests: pd.DataFrame, subject: str, other: str, *, things: str) -> str:
    first, *others = named = list(tests.head(_MOST_NAMED).itertuples())
    did = [MEASURES[test.measure].did(test.effect > 0, things) for test in named]
    means = f"M = {_means(first.mean_a, first.mean_b)}, " * (not first.adjusted_for)
    text = f"{subject} {did[0]} than {other}{':' if other.endswith(')') else ','} {means}{_evidence(first)}."
    parts = [f"{phrase} ({_evidence(test)})" for phrase, test in zip(did[1:], others, strict=True)]
    if more := len(tests) - len(named):
        parts.append(f"differed in {counted(more, 'more measure')}")
    return text + f" They also {listed(parts)}." * bool(parts)


def _means(*values: float) -> str:
    size = max(map(abs, values))
    return " against ".join(f"{one:z,.{1 + (size < 10) + (size < 1)}f}" for one in values).replace("-", "−")


def _not_compared(adjusted_for: str, tests: pd.DataFrame) -> str:
    return f"{level_in_words(adjusted_for)}, the groups could not be compared: {tests['reason'].iloc[0]}."


def _evidence(test: Any) -> str:
    size = interval(test.effect, test.effect_low, test.effect_high, signed, named=True)
    return f"d = {size}, adjusted {p_statement(test.p_adjusted)}"


def about_spaces(scope: Scope) -> list[Note]:
    """The other spaces can bear a difference out, but add none: that would be a second chance."""
    table = scope["across_spaces"]
    if table.empty:
        return []
    text = f"The other findings are for {scope.space}."
    own = table.loc[[scope.space in spaces for spaces in table["significant_in"]]]
    if own.empty:
        text += " No measure that needs vectors differs there, so the other spaces have nothing to confirm."
    for adjusted_for, rows in own.groupby("adjusted_for", sort=False):
        held = rows[rows["holds_in_all"]]
        names = (f"{lowered(row.measure)} ({row.group_a}, {row.group_b})" for row in held.itertuples())
        text += (
            f" {level_in_words(str(adjusted_for))}, of its {counted(len(rows), 'difference')} in measures "
            f"that need vectors, {len(held) or 'none'} held in every space"
            + (f": {listed(names, most=5)}." if len(held) else ".")
        )
    return [Note("across_spaces", text)]
