"""What the measures show, in plain words."""

from typing import Any

import numpy as np
import pandas as pd

from psyloom.fluency.family import adjusted_over
from psyloom.fluency.measures.comparisons import MEASURES, label_of, t_tests
from psyloom.fluency.options import NO_SPACE
from psyloom.fluency.scope import COUNT, MOST_PAIRS, NO_VECTOR, Scope, adjustment_in_words
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, p_statement, percent, signed
from psyloom.stats import ALPHA

_MOST_NAMED = 3


def findings_of(scope: Scope, changes: list[Note], is_letter_task: bool, is_listed: bool) -> list[Note]:
    """`changes` are those on occasions, over which the rest are averages."""
    between = [*_about_pairs(scope), *_about_distance(scope)]
    if changes:
        between = [one.prefixed("These are means over the occasions. ") for one in between]
    return [Note("word_counts", _about_lists(scope, is_letter_task, is_listed)), *changes, *between]


def _about_lists(scope: Scope, is_letter_task: bool, is_listed: bool) -> str:
    """Without a written list, what WordNet lacks is mostly no intrusion."""
    count, kind = ("n_correct", "correct") if is_letter_task else (COUNT, "different")
    words, people = scope.people.groupby("id")[count].mean(), scope["people"]
    text = f"{counted(len(words), 'person', 'people')} said {words.mean():.1f} {kind} words on average"
    text += f" (SD {words.std():.1f})" if len(words) > 1 else ""
    if len(by_group := scope.people.groupby("group")[count].mean()) > 1:
        text += ": " + listed(f"{by_group[name]:.1f} in {name}" for name in scope.groups if name in by_group)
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
    if scope.space != NO_SPACE and (lacking := people[NO_VECTOR].sum() / people[COUNT].sum()) > 0.1:
        text += f". Paths leave out the {percent(lacking)} of words that have no vector in {scope.space}"
    return text + "."


def _about_distance(scope: Scope) -> list[Note]:
    """The paper's best measure is always reported, for the pair of groups that is furthest apart in it."""
    r = scope.r_distance_words
    if np.isnan(r):
        return []
    text = f"Total distance in {scope.space} correlates {coefficient(r)} with the number of words"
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
        text += f" {a} minus {b}{', the largest difference in it' * (len(raw) > 1)}: "
        text += f"{'; '.join(parts)}. {adjusted_over(scope)}"
    return [Note("distance", text)]


def _about_pairs(scope: Scope) -> list[Note]:
    found, alike, notes = [], {}, []
    for (a, b), tests in t_tests(scope).groupby(["group_a", "group_b"], sort=False):
        if tests["p"].isna().all():
            text = f"{a} and {b} could not be compared: {tests['reason'].iloc[0]}."
            notes.append(Note("groups_not_compared", text, "warning"))
        elif (tests["p_adjusted"] < ALPHA).any():
            found.append((tests["p"].min(), f"{_about_pair(str(a), str(b), tests)} {adjusted_over(scope)}"))
        else:
            alike[f"between {a} and {b}"] = tests
    notes[:0] = [Note("groups_differ", text) for _, text in sorted(found)]
    if len(notes) > MOST_PAIRS:
        text = f"For {counted(len(notes) - MOST_PAIRS, 'more pair')}, see the comparisons."
        notes[MOST_PAIRS:] = [Note("more_pairs", text)]
    if alike:
        pairs = "between any groups" if len(alike) > 1 and not notes else listed(alike, most=5, last="or")
        tests = pd.concat(alike.values())
        text = f"No measure differs significantly {pairs}.{_left_open(tests)}"
        for adjusted_for, rows in _by_level(tests):
            if rows["p"].isna().all():
                text += f" {_not_compared(adjusted_for, rows)}"
        notes.append(Note("groups_alike", f"{text} {adjusted_over(scope)}"))
    return notes


def _left_open(tests: pd.DataFrame) -> str:
    """That nothing is significant does not make the groups equal."""
    counts = tests[(tests["measure"] == COUNT) & (tests["adjusted_for"] == "")].dropna(subset="effect")
    if counts.empty:
        return ""
    test = next(counts.loc[[counts["effect"].abs().idxmax()]].itertuples())
    return (
        f" That does not show them to be equal: in different words, {test.group_a} minus {test.group_b} is "
        f"{_evidence(test)}."
    )


def _by_level(tests: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """As measured, given word count, and given the covariates too."""
    turn = tests.groupby(["group_a", "group_b", "measure"]).cumcount()
    is_count = tests["measure"].map(lambda name: MEASURES[name].is_count)
    levels = tests.groupby(turn.where(~is_count, 2 * turn))
    return [(max(rows["adjusted_for"], key=len), rows) for _, rows in levels]


def _about_pair(a: str, b: str, tests: pd.DataFrame) -> str:
    sentences = [f"{a} (n = {tests['n_a'].max():,}) against {b} (n = {tests['n_b'].max():,})."]
    for adjusted_for, rows in _by_level(tests):
        significant = rows[rows["p_adjusted"] < ALPHA]
        if rows["p"].isna().all():
            sentences.append(_not_compared(adjusted_for, rows))
        elif significant.empty:
            sentences.append(f"{_level(adjusted_for)}, no measure differs significantly.")
        else:  # a word count is not given itself
            by_given = significant.groupby("adjusted_for", sort=False)
            sentences += [f"{_level(str(given))}, {a} is {_directions(own)}." for given, own in by_given]
    return " ".join(sentences)


def _not_compared(adjusted_for: str, tests: pd.DataFrame) -> str:
    return f"{_level(adjusted_for)}, the groups could not be compared: {tests['reason'].iloc[0]}."


def _level(adjusted_for: str) -> str:
    return f"Given {adjustment_in_words(adjusted_for)}" if adjusted_for else "As measured"


def _evidence(test: Any) -> str:
    size = f"d = {signed(test.effect)} [{signed(test.effect_low)}, {signed(test.effect_high)}]"
    return f"{size}, adjusted {p_statement(test.p_adjusted)}"


def _directions(tests: pd.DataFrame) -> str:
    """The word counts first, and then the clearest."""
    is_other = tests["measure"].map(lambda name: not MEASURES[name].is_count)
    named = tests.assign(is_other=is_other).sort_values(["is_other", "p"], kind="stable").head(_MOST_NAMED)
    parts = []
    for is_higher, rows in named.groupby(named["effect"] > 0, sort=False):
        names = (f"{label_of(row.measure).lower()} ({_evidence(row)})" for row in rows.itertuples())
        parts.append(f"{'higher' if is_higher else 'lower'} in {listed(names)}")
    if more := len(tests) - len(named):
        parts.append(f"differs in {counted(more, 'more measure')}")
    return ", and ".join(parts)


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
        names = (
            f"{label_of(row.measure).lower()} ({row.group_a}, {row.group_b})" for row in held.itertuples()
        )
        text += (
            f" {_level(str(adjusted_for))}, of its {counted(len(rows), 'difference')} in measures that need "
            f"vectors, {len(held) or 'none'} held in every space"
            + (f": {listed(names, most=5)}." if len(held) else ".")
        )
    return [Note("across_spaces", text)]
