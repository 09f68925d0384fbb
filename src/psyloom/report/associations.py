"""What every report says of how its measures relate to outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import (
    coefficient,
    counted,
    interval,
    listed,
    p_statement,
    percent,
    shortened,
    signed,
    spanned,
)
from psyloom.report.columns import P_ADJUSTED, P, share, with_intervals
from psyloom.report.comparisons import among_families, most_adjusted
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column, Section, TableView, number, view
from psyloom.report.references import Citations
from psyloom.stats import ALPHA
from psyloom.stats.associations import ALONE, LINEAR, LOGISTIC, TOGETHER, Associations

_MOST_IN_A_FINDING, _MOST_IN_A_PARAGRAPH, _MOST_PARAGRAPHS = 3, 6, 8
_WHY = Column("reason", "Why empty")


@dataclass(frozen=True, eq=False)
class Related:
    """`Associations` with the words for them."""

    associations: Associations
    labels: Mapping[str, str]  # of the measures, as they stand in a sentence
    outcomes: pd.DataFrame  # each person's first row. A categorical holds the order of two values
    is_averaged: bool  # over each person's rows
    families: int = 1  # the kinds of test in the report, of which this is one
    noun: str = "score"
    occasion: str | None = None  # the only one that was used

    def component(
        self, name: str, place: float, rank: float, key: str = "measure", doubts: Sequence[Note] = ()
    ) -> Component:
        """`name` is that of the main table, and `key` that of its column of measures. `doubts` lead."""
        effects, gains = self.associations
        high = {outcome: kind.categories[1] for outcome, kind in self._two_valued.items()}
        tables = {name: effects.rename(columns={"measure": key}), f"{name}_models": gains.copy()}
        for table in tables.values():
            table.insert(1, "event", table["outcome"].map(high).astype("str"))
        return Component(tables, partial(self._describe, name, place, rank, doubts), doubts)

    def _describe(
        self, name: str, place: float, rank: float, doubts: Sequence[Note], tables: Tables, cite: Citations
    ) -> list[Chapter]:
        section = Section("Relations to the outcomes", tables=self._views(name))
        finding = self.finding
        if doubts:
            finding = Note(finding.code, " ".join([*doubts, finding]), "warning")
        results = [*doubts, *self._results()]
        return [Chapter([finding], [section], [self._methods(cite)], place, rank, results)]

    @property
    def _two_valued(self) -> dict[str, Any]:
        return {
            str(name): kind
            for name, kind in self.outcomes.dtypes.items()
            if isinstance(kind, pd.CategoricalDtype)
        }

    @property
    def _tests(self) -> pd.DataFrame:
        """Those that the finding rests on: each measure alone, given any covariates."""
        effects = self.associations.effects
        return most_adjusted(effects[effects["model"] == ALONE])

    @property
    def _covariates(self) -> str:
        return listed(self._tests["adjusted_for"].iloc[0].split(", "))

    def _outcome(self, name: str) -> str:
        if name not in self._two_valued:
            return shortened(name, 60)
        low, high = (shortened(label, 30) for label in self._two_valued[name].categories)
        return f"{shortened(name, 60)} ({high} vs. {low})"

    def _evidence(self, test: Any) -> str:
        if test.regression == LOGISTIC and pd.notna(test.effect):
            size = f"OR = {interval(test.effect, test.low, test.high, _ratio, named=True)} per SD"
        elif test.model == TOGETHER and pd.notna(test.effect):
            size = f"β = {interval(test.effect, test.low, test.high, signed, named=True)}"
        else:
            size = f"{'partial ' * bool(test.adjusted_for)}r = "
            size += interval(test.r, test.r_low, test.r_high, named=True)
        return f"{size}, adjusted {p_statement(test.p_adjusted)}"

    @property
    def finding(self) -> Note:
        tests = self._tests.dropna(subset="p")
        opening = listed(["on each person's means"] * self.is_averaged + self._given)
        if tests.empty:
            text = f"No {self.noun} could be related to an outcome: {self._tests['reason'].iloc[0]}."
            return Note("outcomes_not_tested", text, "warning")
        clear = _significant(tests)
        strong = clear[clear["p_adjusted"] * self.families < ALPHA]
        if clear.empty:
            outcomes = listed(map(self._outcome, tests["outcome"].unique()), most=4, last="or")
            text = f"no {self.noun} is significantly related to {outcomes}"
            text += ", after Holm's adjustment" * (len(tests) > 1)
            code, text = "outcomes_unrelated", f"{text}. {_left_open(tests, 'lie')}"
        else:
            ranked = strong if len(strong) else clear
            turns = ranked.groupby("outcome").cumcount()  # each outcome's strongest comes first
            shown = ranked.loc[turns.sort_values(kind="stable").index].head(_MOST_IN_A_FINDING)
            text = "; ".join(
                f"{self.labels[test.measure]} is {_way(test)} related to {self._outcome(test.outcome)} "
                f"(n = {test.n:,}, {self._evidence(test)})"
                for test in shown.itertuples()
            )
            code, text = "outcomes_related", f"{text}."
            if strong.empty:
                code = "outcomes_unclear"
                text = f"there is only weak evidence that {text} {among_families(self.families)}"
            elif len(tests) > len(shown):
                text += f" In all, {len(clear)} of {len(tests)} such tests {_is(len(clear))} significant."
        if len(untested := set(self._tests["outcome"]) - set(tests["outcome"])):
            text += f" No test was possible for {listed(sorted(untested), most=4)}."
        return Note(code, _sentence(opening, text))

    @property
    def _given(self) -> list[str]:
        return [f"given {self._covariates}"] if self._covariates else []

    def _results(self) -> list[str]:
        outcomes = self._tests["outcome"].unique()
        if len(outcomes) > _MOST_PARAGRAPHS:
            return [self.finding]
        paragraphs = [self._paragraph(outcome) for outcome in outcomes]
        adjusted = self._tests["p_adjusted"]
        if weak := int(((adjusted < ALPHA) & (adjusted * self.families >= ALPHA)).sum()):
            paragraphs[-1] += (
                f" Of the significant relations of single {self.noun}s, {weak} would not be so if the "
                f"study's {self.families} kinds of test were counted together."
            )
        return paragraphs

    def _paragraph(self, outcome: str) -> str:
        effects, gains = self.associations
        own, name = self._tests[self._tests["outcome"] == outcome], self._outcome(outcome)
        if (tests := own.dropna(subset="p")).empty:
            return f"No test was possible for {name}, since {own['reason'].iloc[0]}."
        people = f"n = {spanned(tests['n'], '{:,}'.format, '')}"
        opening = listed(self._given) or ("taken one by one" if len(own) > 1 else "")
        if len(clear := _significant(tests)):
            text = f"{name} was related to {self._named(clear)}"
            text += f", with {people}."
            if len(clear) < len(tests):
                text += f" It was not significantly related to any other {self.noun}."
        elif len(tests) == 1:
            [test] = tests.itertuples()
            text = f"{name} was not significantly related to {self.labels[test.measure]} "
            text += f"({people}, {self._evidence(test)})."
        else:
            text = (
                f"{name} was not significantly related to any {self.noun} ({people}). "
                f"{_left_open(tests, 'lay')}"
            )
        text = _sentence(opening, text) if opening else f"The outcome {text}"
        text = f"{self._described(outcome)} {text}"
        joint = effects[(effects["model"] == TOGETHER) & (effects["outcome"] == outcome)]
        for gain in gains[gains["outcome"] == outcome].dropna(subset="p").itertuples():
            if len(joint) or self._covariates:
                text += f" {self._about_gain(gain, len(joint))}"
        if joint["p"].notna().any():
            unique = _significant(joint)
            text += (
                f" In that model, {self._named(unique) if len(unique) else f'no {self.noun}'} contributed "
            )
            text += "significantly beyond the others."
        return text

    def _described(self, outcome: str) -> str:
        values, when = self.outcomes[outcome].dropna(), " in people's first rows" * self.is_averaged
        if outcome in self._two_valued:
            high = values.cat.categories[1]
            return (
                f"The outcome {shortened(outcome, 60)} was “{shortened(high, 30)}” for "
                f"{percent(values.eq(high).mean())}{when}."
            )
        return (
            f"The mean of {shortened(outcome, 60)} was {signed(values.mean())} (SD = "
            f"{signed(values.std())}){when}."
        )

    def _named(self, tests: pd.DataFrame) -> str:
        shown = tests.head(_MOST_IN_A_PARAGRAPH)
        each = [f"{self.labels[test.measure]} ({self._evidence(test)})" for test in shown.itertuples()]
        more = len(tests) - len(shown)
        return listed(each + [counted(more, f"further {self.noun}")] * bool(more))

    def _about_gain(self, gain: Any, count: int) -> str:
        symbol = f"{'Δ' * bool(self._covariates)}R²"
        size = interval(gain.added, gain.low, gain.high, _three_digits, named=True)
        if gain.regression == LOGISTIC:
            symbol = f"McFadden's {symbol}"
        who = f"The {count} {self.noun}s together" if count else f"The {self.noun}"
        beyond = f" beyond the covariates (R² = {_three_digits(gain.r_squared_covariates)})" * bool(
            self._covariates
        )
        return (
            f"{who} gave {symbol} = {size}{',' * bool(beyond)}{beyond}, {_test(gain)}, adjusted "
            f"{p_statement(gain.p_adjusted)}."
        )

    def _views(self, source: str) -> list[TableView]:
        effects, gains = self.associations
        shown, views = partial(view, for_manuscript=True), []
        effects = effects.assign(r=with_intervals(effects, "r", "r_low", "r_high"))
        effects["auc"] = with_intervals(effects, "auc", "auc_low", "auc_high")
        for kind, written in ((LINEAR, signed), (LOGISTIC, _ratio)):
            effects[kind] = with_intervals(effects[effects["regression"] == kind], "effect", written=written)
        headings = {key: "Total" if label == "the total" else label for key, label in self.labels.items()}
        outcome = Column("outcome", "Outcome", self._outcome)
        leading = [outcome, Column("measure", self.noun.capitalize(), headings.__getitem__), number("n", "n")]
        sizes = {LINEAR: number(LINEAR, "β [95% CI]", str), LOGISTIC: number(LOGISTIC, "OR [95% CI]", str)}
        given = f", given {self._covariates}" * bool(self._covariates)
        titles = {
            (ALONE, False): f"Correlations of the {self.noun}s with the outcomes",
            (ALONE, True): f"Regressions of the outcomes on each {self.noun} alone{given}",
            (TOGETHER, bool(given)): f"Regressions of the outcomes on the {self.noun}s together{given}",
        }
        for (model, is_adjusted), title in titles.items():
            rows = effects[(effects["model"] == model) & (effects["adjusted_for"].ne("") == is_adjusted)]
            if rows.empty:
                continue
            is_bare, kinds = model == ALONE and not is_adjusted, set(rows["regression"])
            columns = [number("r", "r [95% CI]" if is_bare else "Partial r [95% CI]", str)]
            columns += [sizes[LOGISTIC], number("auc", "AUC [95% CI]", str)] if is_bare else sizes.values()
            note = "β is the standardised slope. " * (LINEAR in kinds and not is_bare)
            note += f"OR is the odds ratio of the first-named value for one SD of the {self.noun}. " * (
                LOGISTIC in kinds
            )
            note += "AUC is the area under the ROC curve. " * (LOGISTIC in kinds and is_bare)
            note += (
                "n counts people. Adjusted p-values are Holm's, over this table. The intervals are not "
                "adjusted."
            )
            rows = rows.assign(outcome=rows["outcome"].mask(rows["outcome"].duplicated()))
            views.append(shown(title, source, rows, [*leading, *columns, P, P_ADJUSTED, _WHY], note=note))
        if not (given or (effects["model"] == TOGETHER).any()):
            return views
        cells = gains.assign(
            added=with_intervals(gains, "added", written=_three_digits),
            test=["" if pd.isna(gain.statistic) else _test(gain) for gain in gains.itertuples()],
        )
        columns = [share("r_squared_covariates", "R² of covariates", 3), share("r_squared", "R² in all", 3)]
        columns = [*columns[: 2 * bool(given)], number("added", f"{'Δ' * bool(given)}R² [95% CI]", str)]
        columns = [outcome, number("n", "n"), *columns, Column("test", "Test"), P, P_ADJUSTED, _WHY]
        note = "For an outcome with two values, R² is McFadden's. " * bool(
            (gains["regression"] == LOGISTIC).any()
        )
        note += "R² is not corrected for the number of predictors, but its interval allows for that."
        title = f"Variance in the outcomes that the {self.noun}s explain{given}"
        return [*views, shown(title, f"{source}_models", cells, columns, note=note)]

    def _methods(self, cite: Citations) -> str:
        effects = self.associations.effects
        kinds, joint = set(effects["regression"]), effects.loc[effects["model"] == TOGETHER, "measure"]
        text = f"Each outcome was correlated with each {self.noun}, and regressed on it"
        text += f", with and without adjusting for {self._covariates}." if self._covariates else "."
        if len(joint):
            others = " other than totals and domains" * (joint.nunique() < len(self.labels))
            text += (
                " A further model held all the "
                f"{self.noun}s{others}{' and the covariates' * bool(self._covariates)}."
            )
        if self.occasion is not None:
            text += f" The {self.noun}s were those of the occasion {self.occasion}."
        if self.is_averaged:
            text += " Each person's rows were averaged first, less the effects of any occasions."
        if effects.loc[effects["regression"] == LINEAR, "outcome"].isin(self._two_valued).any():
            text += " An outcome with two values that changed within people thus became a share."
        text += " Each model used the people who lacked none of its variables."
        has_gains = not self.associations.gains.empty
        if LINEAR in kinds:
            text += (
                " In linear models, the standard error was the larger of the classical and the HC2 one, with "
                f"adjusted degrees of freedom ({cite('bell2002')})"
                f"{', and a joint F was the smaller of the classical and the HC3 one' * has_gains}."
            )
        if LOGISTIC in kinds:
            text += (
                " Outcomes with two values were modelled by logistic regression, with Wald tests of single "
                f"{self.noun}s{' and a likelihood ratio test of all' * has_gains}."
            )
        return (
            f"{text} Intervals of correlations were Fisher's, or distribution-free where that was wider. The "
            f"p-values of each kind of model were adjusted together ({cite('holm1979')})."
        )


def _significant(tests: pd.DataFrame) -> pd.DataFrame:
    """The strongest first."""
    return tests[tests["p_adjusted"] < ALPHA].sort_values("r", key=abs, ascending=False, kind="stable")


def _left_open(tests: pd.DataFrame, lie: str) -> str:
    span = f"{coefficient(tests['r_low'].min())} to {coefficient(tests['r_high'].max())}"
    r = "the partial r" if tests["adjusted_for"].iloc[0] else "r"
    if len(tests) == 1:
        return f"The 95% interval of {r} is {span}."
    return f"The 95% intervals of {r} {lie} within {span}."


def _sentence(opening: str, text: str) -> str:
    """A user's name for a scale keeps its first letter."""
    if not opening and not text.startswith(("no ", "the ", "there ")):
        return text
    text = f"{opening}, {text}" if opening else text
    return text[0].upper() + text[1:]


def _way(test: Any) -> str:
    return "positively" if test.r > 0 else "negatively"


def _is(count: int) -> str:
    return "is" if count == 1 else "are"


def _test(gain: Any) -> str:
    if gain.regression == LOGISTIC:
        return f"χ²({gain.df:.0f}) = {gain.statistic:,.2f}"
    return f"F({gain.df:.0f}, {gain.df_error:.0f}) = {gain.statistic:,.2f}"


def _ratio(value: float) -> str:
    return f"{value:.2f}" if 0.01 <= value < 1_000 else f"{value:.1e}"


def _three_digits(value: float) -> str:
    return coefficient(value, 3)
