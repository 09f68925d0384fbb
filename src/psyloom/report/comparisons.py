"""What every report says of a comparison by group and occasion."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import counted, listed, p_statement, shortened, signed
from psyloom.report.columns import P_ADJUSTED, P
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column, FigureView, Section, number, view
from psyloom.report.plot.comparisons import FEWEST_IN_A_MEAN, MOST_LINES, draw_by_group, draw_over_occasions
from psyloom.report.references import Citations
from psyloom.stats import ALPHA
from psyloom.stats.comparisons import PAIRED, TREND, Comparison

POOLED = (
    "Where a group had few people, or few who were off the commonest value or in a long tail, the standard "
    "error was the larger of Welch's and the pooled one."
)

_MOST_NAMED = 3
_GROUPS, _GIVEN, _N = Column("groups", "Groups"), Column("adjusted_for", "Given"), number("n", "n", str)
_TEST = [
    number("d", "d [95% CI]", str),
    number("t_df", "t (df)", str),
    P,
    P_ADJUSTED,
    Column("reason", "Why empty"),
]


class Caveat(NamedTuple):
    """What a comparison takes for granted."""

    brief: str  # for its finding and the methods
    full: str  # for its section, so it may give advice


@dataclass(frozen=True, eq=False)
class Compared:
    """A `Comparison` with the words for it."""

    comparison: Comparison
    labels: Mapping[str, str]  # of the measures, as they stand in a sentence
    columns: Mapping[str, str]  # those of the file that gave the `group` and the `occasion`
    noun: str = "score"  # what a measure is
    other_families: int = 0  # further kinds of test that the report makes of the same groups
    is_one_family: bool = False  # the p-values were adjusted over all of those already
    caveat: Callable[[str], Caveat] | None = None  # by "group" or "occasion"

    def component(self, place: float = 0, key: str = "measure", rank: float | None = None) -> Component:
        """`key` is what the tables call the column of measures."""
        tables = {"comparisons": self.comparison.groups, "changes": self.comparison.changes}
        tables = {
            name: table.rename(columns={"measure": key}) for name, table in tables.items() if len(table)
        }
        return Component(tables, partial(self._describe, place, rank), self.notes)

    def _describe(self, place: float, rank: float | None, tables: Tables, cite: Citations) -> list[Chapter]:
        return [Chapter(self.findings, self.sections, [self.methods(cite)], place, rank)]

    @property
    def families(self) -> int:
        """The kinds of test: of groups, of occasions, of change by group, and any others."""
        if self.is_one_family:
            return 1
        changes = self.comparison.changes.dropna(subset="p")
        return (
            int(self.comparison.groups["p"].notna().any())
            + changes["group_a"].isna().nunique()
            + self.other_families
        )

    @property
    def findings(self) -> list[Note]:
        return [*self.change_findings, *self.group_findings]

    @property
    def sections(self) -> list[Section]:
        return [*self.group_sections, *self.change_sections]

    @property
    def notes(self) -> list[Note]:
        notes, keys = [], self.comparison.cells.index.to_frame(index=False)
        for role in ("group", "occasion"):
            if role in keys and (count := keys.loc[keys[role].isna(), "person"].nunique()):
                lack = "fell into no group of" if role == "group" else "had no"  # the user may leave one out
                text = (
                    f"Rows of {counted(count, 'person', 'people')} {lack} {self._column(role)}, and so had "
                    f"no part in the comparison of {role}s."
                )
                notes.append(Note(f"no_{role}", text, "warning"))
        if "group" in keys and (count := int((keys.groupby("person")["group"].nunique() > 1).sum())):
            text = (
                f"{counted(count, 'person is', 'people are')} in more than one group of "
                f"{self._column('group')}. Two groups are compared within people if most are in both, and "
                "otherwise without those who are. If the IDs only start again in each group, name both "
                f"columns with {option('id')}."
            )
            notes.append(Note("people_in_several_groups", text, "warning"))
        if "group" in keys and (count := keys["group"].nunique()) < 2:
            text = f"{self._column('group')} holds {counted(count, 'group')}, so no groups were compared."
            notes.append(Note("groups_not_compared", text, "warning"))
        return notes

    @property
    def group_findings(self) -> list[Note]:
        if (tests := most_adjusted(self.comparison.groups)).empty:
            return []
        opening = f"By {self._column('group')}{_given(tests, self.comparison.groups)}"
        if tests["p"].isna().all():
            text = f"{opening}, the groups could not be compared: {tests['reason'].iloc[0]}."
            return [Note("groups_not_compared", text, "warning")]

        def clause(test: Any) -> str:
            side = "higher" if test.difference > 0 else "lower"
            return (
                f"{self.labels[test.measure]} is {side} in {self._group(test.group_a)} than in "
                f"{self._group(test.group_b)}"
            )

        if self._has_occasions:
            opening += ", averaged over the occasions"
        text, verdict = self._verdict(tests, clause, "differs significantly between the groups")
        return [Note(f"groups_{verdict}", f"{opening}, {text}{self._brief('group')}")]

    @property
    def change_findings(self) -> list[Note]:
        every, findings = self.comparison.changes, []
        is_overall = every["group_a"].isna()

        def overall(test: Any) -> str:
            way = "rose" if test.difference > 0 else "fell"
            return f"{self.labels[test.measure]} {way} by {_amount(abs(test.difference))} {self._span(test)}"

        def by_group(test: Any) -> str:
            return (
                f"{self.labels[test.measure]} changed by {_amount(test.change_a, '+')} in "
                f"{self._group(test.group_a)} and by {_amount(test.change_b, '+')} in "
                f"{self._group(test.group_b)} {self._span(test)}"
            )

        if len(tests := most_adjusted(every[~is_overall]).dropna(subset="p")):
            claim, given = (
                "changed significantly more in one group than in another",
                _given(tests, every[~is_overall]),
            )
            text, verdict = self._verdict(tests, by_group, claim)
            opening = (
                f"The groups differ in their change{given}:"
                if verdict == "differ"
                else f"By {self._column('group')}{given},"
            )
            findings.append(Note(f"changes_{verdict}", f"{opening} {text}"))
        if len(tests := most_adjusted(every[is_overall]).dropna(subset="p")):
            text, verdict = self._verdict(tests, overall, "differs significantly between the occasions")
            opening = f"By {self._column('occasion')}{_given(tests, every[is_overall])}"
            opening += ", over all groups" * ("group" in self.columns)
            findings.append(Note(f"occasions_{verdict}", f"{opening}, {text}{self._brief('occasion')}"))
        return findings

    def _verdict(self, tests: pd.DataFrame, clause: Any, claim: str) -> tuple[str, str]:
        """What is significant, or else how large a difference the data leave open, and its code's end."""
        clear = tests[tests["p_adjusted"] < ALPHA].sort_values("p", kind="stable")
        if clear.empty:
            text, ends = f"no {self.noun} {claim}", tests[["low", "high"]]
            text += ", after Holm's adjustment" if tests["p"].count() > 1 else ""
            if ends.isna().all(axis=None):
                return f"{text}.", "alike"
            span = f"{signed(ends['low'].min())} to {signed(ends['high'].max())}"
            return (
                f"{text}. The 95% {'intervals of d lie within' if len(ends) > 1 else 'interval of d is'} "
                f"{span}.",
                "alike",
            )
        strong = clear[clear["p_adjusted"] * self.families < ALPHA]
        shown = (strong if len(strong) else clear).drop_duplicates("measure").head(_MOST_NAMED)
        text = "; ".join(f"{clause(test)} ({_evidence(test)})" for test in shown.itertuples()) + "."
        if strong.empty:
            return f"there is only weak evidence that {text} {among_families(self.families)}", "unclear"
        if len(clear) > len(shown):
            text += f" In all, {len(clear)} of {tests['p'].count()} such tests are significant."
        return text, "differ"

    def _brief(self, role: str) -> str:
        return f" {self.caveat(role).brief}" if self.caveat else ""

    def _caveats(self, role: str) -> list[str]:
        return [self.caveat(role).full] if self.caveat else []

    def _column(self, role: str) -> str:
        return shortened(self.columns[role], 40)

    def _group(self, label: str) -> str:
        """A code says nothing without its column."""
        return label if any(map(str.isalpha, label)) else f"{self._column('group')} {label}"

    @property
    def _has_occasions(self) -> bool:
        keys = self.comparison.cells.index
        return "occasion" in keys.names and keys.get_level_values("occasion").nunique() > 1

    def _span(self, test: Any) -> str:
        """A number says nothing without its column."""
        is_bare = not any(map(str.isalpha, test.occasion_a))
        span = (
            f"from {self._column('occasion') + ' ' if is_bare else ''}{test.occasion_a} to {test.occasion_b}"
        )
        return f"{span}, on a straight line" if test.test == TREND else span

    @property
    def _measure(self) -> Column:
        return Column("measure", self.noun.capitalize(), self.labels.__getitem__)

    @property
    def group_sections(self) -> list[Section]:
        if (tests := self.comparison.groups).empty:
            return []
        columns = [self._measure, _GROUPS, _GIVEN, _N, number("mean", "Means", str), *_TEST]
        note = (
            "n counts people, and the means are not adjusted. d is the first group minus the second, in "
            "pooled SDs of people's means. Adjusted p-values are Holm's."
        )
        title = f"Differences in the {self.noun}s between groups"
        table = view(title, "comparisons", _in_cells(tests), columns, note=note, for_manuscript=True)
        caption = (
            f"Each dot is a person, in the groups of at least {FEWEST_IN_A_MEAN}. In black: the mean with "
            "its 95% interval."
        )
        draw = partial(draw_by_group, self.comparison.cells, self.labels, self.columns)
        title = f"{self.noun.capitalize()}s by group"
        return [Section(title, self._caveats("group"), [FigureView("groups", title, caption, draw)], [table])]

    @property
    def change_sections(self) -> list[Section]:
        if (tests := self.comparison.changes).empty:
            return []
        when = [self._measure, Column("occasions", "Occasions"), _GIVEN]
        note = (
            "n counts the people who gave both. A change is the later value minus the earlier one, and d "
            "is in SDs pooled over the two. Adjusted p-values are Holm's."
        )
        if (tests["test"] == TREND).any():
            note = (
                "A change is that of each person's straight line, and d is in SDs pooled over people's first "
                "and last values. Adjusted p-values are Holm's."
            )
        shown, is_overall = partial(view, note=note, for_manuscript=True), tests["group_a"].isna()
        columns, tables = [_N, number("change", "Change", str), *_TEST], []
        if is_overall.any():
            tables.append(
                shown("Changes between occasions", "changes", _in_cells(tests[is_overall]), [*when, *columns])
            )
        if not is_overall.all():
            title = "Differences in change between groups"
            tables.append(shown(title, "changes", _in_cells(tests[~is_overall]), [*when, _GROUPS, *columns]))
        caption = (
            f"Means with their 95% intervals, where at least {FEWEST_IN_A_MEAN} people took part on that "
            f"occasion of {self._column('occasion')}. The intervals show the spread between people, so they "
            "may overlap though a change is significant."
        )
        if self.comparison.cells.index.get_level_values("person").nunique() <= MOST_LINES:
            caption += " Each faint line is a person."
        draw, title = (
            partial(draw_over_occasions, self.comparison.cells, self.labels, self.columns),
            f"{self.noun.capitalize()}s by occasion",
        )
        return [
            Section(title, self._caveats("occasion"), [FigureView("occasions", title, caption, draw)], tables)
        ]

    def methods(self, cite: Citations, *, groups: bool = True) -> str:
        """Without `groups`, only of the occasions."""
        between, changes = self.comparison.groups.head(None if groups else 0), self.comparison.changes
        sentences = []
        if len(between):
            kinds = {PAIRED: "paired t-tests where the same people were in both"}
            tests = listed(
                (kinds.get(test, "Welch's t-tests") for test in between["test"].unique()), last="or"
            )
            level = ", less the effects of the occasions," * self._has_occasions
            sentences.append(f"The groups were compared on each person's mean {self.noun}{level} by {tests}.")
        if len(changes):
            sentences.append(how_changes_were_tested(changes))
        if not sentences:
            return ""
        both = pd.concat([between, changes])
        if both["is_pooled"].any():
            sentences.append(POOLED)
        if names := max(both["adjusted_for"], key=len):
            sentences.append(
                f"The tests were repeated as regressions that adjust for {listed(names.split(', '))}, with "
                f"HC2 standard errors and adjusted degrees of freedom ({cite('bell2002')})."
            )
        sentences.append(f"The p-values of each kind of test were adjusted together ({cite('holm1979')}).")
        return " ".join(sentences) + self._brief("group" if len(between) else "occasion")


def among_families(families: int) -> str:
    """Why a significant result is weak evidence. Each kind of test is a chance of a false claim."""
    return (
        f"That is significant by itself, but not once the report's {families} kinds of comparison are "
        "counted together."
    )


def how_changes_were_tested(changes: pd.DataFrame) -> str:
    how = "Occasions were compared by paired t-tests, among the people who took part in both."
    if (changes["test"] == TREND).any():
        how = (
            "A straight line was fitted to each person's occasions, and the slopes were tested against 0 by "
            "t-tests."
        )
    if changes["group_a"].notna().any():
        how += " Groups were compared on these changes by Welch's t-tests."
    return how


def _in_cells(tests: pd.DataFrame) -> pd.DataFrame:
    """With what belongs together in one cell, so that the table fits a page."""

    def both(name: str, written: Callable[[Any], str], between: str = ", ") -> list[str]:
        sides = tests.filter([f"{name}_a", f"{name}_b"]).to_numpy(dtype=object)
        return [between.join(written(one) for one in pair if pd.notna(one)) for pair in sides]

    lines = list(tests.itertuples())
    return tests.assign(
        groups=both("group", str, " − "),
        occasions=both("occasion", str, " to "),
        n=both("n", "{:,.0f}".format),
        mean=both("mean", _amount),
        change=both("change", _amount),
        d=["" if pd.isna(one.effect) else _size(one) for one in lines],
        t_df=["" if pd.isna(one.t) else f"{signed(one.t)} ({one.df:,.1f})" for one in lines],
    )


def _size(test: Any) -> str:
    return f"{signed(test.effect)} [{signed(test.low)}, {signed(test.high)}]"


def most_adjusted(tests: pd.DataFrame) -> pd.DataFrame:
    """Whoever names covariates wants the answer given those."""
    return tests[tests["adjusted_for"] == max(tests["adjusted_for"], key=len, default="")]


def _given(tests: pd.DataFrame, every: pd.DataFrame) -> str:
    """`every` has the unadjusted tests too, which may have had more people."""
    if not (names := tests["adjusted_for"].iloc[0]):
        return ""
    sizes = every[["n_a", "n_b"]].sum(axis=1).groupby(every["adjusted_for"]).max()
    return f", given {listed(names.split(', '))}" + " and only where that is known" * bool(
        sizes[names] < sizes.max()
    )


def _amount(value: float, sign: str = "") -> str:
    return f"{value:{sign}z,.{2 if abs(value) < 100 else 0}f}".replace("-", "−")


def _evidence(test: Any) -> str:
    size = "" if pd.isna(test.effect) else f"d = {_size(test)}, "
    people = (
        f"{test.n_a:,}"
        if pd.isna(test.n_b) or (test.test == PAIRED and "mean_a" in test._fields)
        else f"{test.n_a:,} and {test.n_b:,}"
    )
    return f"n = {people}, {size}adjusted {p_statement(test.p_adjusted)}"
