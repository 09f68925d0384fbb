"""What the report says of the tests between networks, whether of groups or of occasions."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, p_statement, shortened
from psyloom.psychometrics import EGA, GroupComparison, OccasionComparison
from psyloom.psychometrics.network.contrasts import JENSEN_SHANNON_TEST, LOADING_TEST, NETWORK_TEST
from psyloom.psychometrics.network.floors import UNEQUAL_FLOORS
from psyloom.questionnaire.groups.invariance import not_invariance
from psyloom.questionnaire.presentation import FACTOR, ITEM, PAIR, upper_first
from psyloom.report.columns import P_ADJUSTED, P, decimal, flag, share
from psyloom.report.comparisons import Caveat, among_families
from psyloom.report.component import Tables
from psyloom.report.document import Column, TableView, number, view
from psyloom.report.references import Citations
from psyloom.stats import ALPHA
from psyloom.stats.significance import is_borderline

_UNTESTED = "No overall test was significant, so pairs of groups were not tested."


@dataclass(frozen=True, eq=False)
class NetworkTests:
    comparison: GroupComparison | OccasionComparison
    role: str  # "group" or "occasion"

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            f"{self.role}_tests": self.comparison.tests,
            f"{self.role}_edge_differences": self.comparison.edges,
            f"{self.role}_loading_differences": self.comparison.loadings,
        }

    @property
    def scope(self) -> Caveat:
        return not_invariance(self.role, "the networks' edges and the items' network loadings")

    @property
    def _labels(self) -> list[str]:
        return [f"{self.role}_a", f"{self.role}_b"]

    @property
    def _pairs(self) -> int:
        return len(self.comparison.tests[self._labels].dropna().drop_duplicates())

    def _differing_pairs(self, test: str) -> list[str]:
        """A sentence on the pairs in which this test is significant and not borderline, if there are any."""
        tests = self.comparison.tests
        found = tests[(tests["test"] == test) & ~tests["overall"] & (tests["p_adjusted"] < ALPHA)]
        found = found[~is_borderline(found["p"], found["permutations"], found["p_adjusted"])]
        named = [
            " against ".join(shortened(str(label), 30) for label in pair)
            for pair in found[self._labels].to_numpy()
        ]
        return [
            f"The difference is clear in {len(named)} of the {self._pairs} pairs: {listed(named, most=6)}."
        ] * bool(named)

    @property
    def has_stopped_early(self) -> bool:
        counts = self.comparison.tests["permutations"]
        return bool(counts.between(1, self.comparison.permutations - 1).any())

    @property
    def how_often(self) -> str:
        return f"{'up to ' * self.has_stopped_early}{self.comparison.permutations:,} times"

    def finding(self, code: str, opening: str, families: int, *, advises: bool = True) -> Note:
        """`families` counts the kinds of comparison in the report. A manuscript takes no advice."""
        comparison, overall = self.comparison, self.comparison.tests.query("overall")
        sentences, level = [opening], ALPHA / families
        pairs = self._pairs
        doubts = [note for note in comparison.notes if note.code == UNEQUAL_FLOORS]
        setting = option("group_permutations") if advises else "number of permutations"
        details = {
            NETWORK_TEST: ("networks", "edge", comparison.edges, ["item_a", "item_b"]),
            LOADING_TEST: ("items' network loadings", "item", comparison.loadings, ["item"]),
        }
        for test in overall.itertuples():
            subject, unit, table, keys = details[test.test]
            evidence = (
                f"{'similarity' if test.test == NETWORK_TEST else 'root mean square difference'} "
                f"{coefficient(test.statistic, 3)} against {coefficient(test.expected, 3)} by chance, "
                f"adjusted {p_statement(test.p_adjusted)}"
            )
            among = f" among the {self.role}s" * (pairs > 1)
            if test.p_adjusted >= ALPHA:
                sentences.append(f"No clear difference was found between the {subject} ({evidence}).")
            elif test.p_adjusted >= level or doubts:
                sentences += [
                    f"There is only weak evidence that the {subject} differ{among} ({evidence}).",
                    doubts[0] if doubts else among_families(families),
                ]
            else:
                if differing := len(table[table["p_adjusted"] < ALPHA].drop_duplicates(keys)):
                    where = f"clearly so for {counted(differing, unit)}"
                elif pairs / (comparison.permutations + 1) >= ALPHA:
                    where = f"but {'the ' * (not advises)}{setting} is too low to test any single {unit}"
                else:
                    where = f"though no single {unit} stands out"
                sentences.append(f"The {subject} differ{among} ({evidence}), {where}.")
                sentences += self._differing_pairs(test.test)
        least = overall["p_adjusted"].min()
        code += "_differ" if least < level and not doubts else "_unclear" if least < ALPHA else "_alike"
        near = (
            is_borderline(overall["p"], overall["permutations"], overall["p_adjusted"], one)
            for one in ([ALPHA] if doubts else [level, ALPHA])
        )
        if any(marks.any() for marks in near):
            code += "_borderline"
            sentences.append(f"This is borderline, and a higher {setting} would settle it.")
        return Note(
            code, " ".join(dict.fromkeys([*sentences, self.scope.full if advises else self.scope.brief]))
        )

    def methods(self, fits: Iterable[EGA], cite: Citations) -> str:
        repairs = ""
        if any(fit.repaired for fit in fits):
            repairs = (
                "Where a correlation matrix was not positive definite, it was replaced by the nearest one "
                f"that is ({cite('higham2002')}). "
            )
        tests = self.comparison.tests
        overall = "An overall test came first, of the Frobenius similarity of the networks."
        if tests["overall"].sum() > 1:
            overall = (
                "Two overall tests came first: the Frobenius similarity of the networks, and the root mean "
                "square difference in the items' network loadings. They were adjusted together "
                f"({cite('holm1979')})."
            )
        if not tests["permutations"].all():
            further = _UNTESTED
        else:
            is_gated = self.role == "group" and self._pairs > 1
            further = "Pairs of groups were tested because an overall test was significant. " * is_gated + (
                f"Further tests were adjusted for the false discovery rate ({cite('benjamini1995')}), and "
                "tests of single edges and items by the maximum statistic "
                f"({cite('westfall1993')}){', times the number of pairs' * (self._pairs > 1)}."
            )
        if self.has_stopped_early:
            fewest = tests.loc[tests["permutations"] > 0, "permutations"].min()
            further += (
                " A comparison stopped early once it was plain, by a binomial test at .001, that none of its "
                f"adjusted p-values would be significant. The shortest took {fewest:,} permutations."
            )
        return f"{repairs}{overall} {further} {self.scope.brief}"

    def views(self, tables: Tables) -> list[TableView]:
        role, source = self.role, f"{self.role}_tests"
        columns = [Column(role, role.capitalize()), number("n", "n"), number("n_factors", "Factors")]
        columns += [number("edges", "Edges"), share("agreement", "Agreement")]
        note = (
            f"Agreement is the adjusted Rand index between each {role}'s EGA factors and the factors in use."
        )
        views = [
            view(f"The {role}s", f"{role}s", tables[f"{role}s"], columns, note=note, for_manuscript=True)
        ]

        pair = [Column(f"{role}_a", role.capitalize()), Column(f"{role}_b", "Against")]
        tests = tables[source][tables[source]["test"] != JENSEN_SHANNON_TEST]
        columns = [Column("test", "Test", upper_first), *pair, number("n", "n"), flag("overall", "Overall")]
        columns += [decimal("statistic", "Observed", 3), decimal("expected", "By chance", 3), P, P_ADJUSTED]
        if is_untested := not tests["permutations"].all():
            tests = tests[tests["overall"]]
        columns += [number("permutations", "Permutations")] * self.has_stopped_early
        note = f"{_UNTESTED} " * is_untested + (
            "Read what is marked as overall first. It is adjusted apart from the rest. " * (not is_untested)
            + "A comparison with fewer permutations stopped because it was plainly not significant. "
            * self.has_stopped_early
            + "The file also has EGAnet's Jensen-Shannon statistic. A test that finds no difference does not "
            "show that there is none. Thresholds and intercepts were not tested."
        )
        title = f"Permutation tests between the {role}s' networks"
        views.append(view(title, source, tests, columns, note=note, for_manuscript=True))

        note = (
            _UNTESTED
            if is_untested
            else (
                "Each adjusted p allows for every edge or item in every pair, so it is usually stricter "
                "than those of the tests above. An unadjusted p from a comparison that stopped early is "
                "rough."
            )
        )
        for title, source, which, value in (
            ("Edges that differ most", f"{role}_edge_differences", PAIR, "weight"),
            ("Network loadings that differ most", f"{role}_loading_differences", (ITEM, FACTOR), "loading"),
        ):
            columns = [*pair, *which, share(f"{value}_a", "First"), share(f"{value}_b", "Second")]
            columns += [share("difference", "Difference"), P, P_ADJUSTED]
            columns += [number("permutations", "Permutations")] * (self.has_stopped_early and not is_untested)
            views.append(view(title, source, tables[source], columns, most=20, folded=True, note=note))
        return views
