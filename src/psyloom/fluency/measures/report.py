"""What the report says about the measures."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import pandas as pd

from psyloom.doors import option
from psyloom.downloads import EncoderId
from psyloom.fluency.catalogue import MEASURES, label_of
from psyloom.fluency.cleaning.categories import Category
from psyloom.fluency.family import SMIRNOV, how_adjusted, table_note
from psyloom.fluency.measures import figures
from psyloom.fluency.measures.changes import Changes
from psyloom.fluency.measures.findings import about_spaces, findings_of
from psyloom.fluency.measures.geometry import MOST_STEPS
from psyloom.fluency.options import Options
from psyloom.fluency.scope import ALL_LETTERS, GIVEN, MOST_PAIRS, PAIR, Scope, scopes_of
from psyloom.fluency.spaces import THROUGH_ENGLISH
from psyloom.language.encoders import card_of
from psyloom.prose import listed, p_value
from psyloom.readers import Study
from psyloom.report.columns import P_ADJUSTED, P, decimal, flag, share
from psyloom.report.comparisons import POOLED, how_changes_were_tested
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations
from psyloom.stats.comparisons import PAIRED

_MEASURE = Column("measure", "Measure", label_of)
_MOST_COLUMNS = 8  # of groups by occasions


def describe(
    spaces: Mapping[str, EncoderId | None],
    study: Study,
    people: Mapping[str, str],
    categories: Mapping[str, Category],
    options: Options,
    tables: Tables,
    cite: Citations,
) -> Iterator[Chapter]:
    """`people` says what the map calls those whose paths the user asked for."""
    scopes = scopes_of(tables)
    paths = _paths(spaces, bool(tables["people"]["density"].notna().any()), options, cite) if spaces else ""
    yield Chapter(methods=[_letters(categories, tables, cite), paths], place=-1)
    yield Chapter(methods=[_tests(tables, list(study.covariates), cite)], place=-0.95)
    for scope in scopes:
        changes = Changes(scope, study)
        yield Chapter(sections=[_section(scope, people), *changes.sections], place=scope.place)
        if scope.is_first_space and not scope.is_part:
            is_listed = scope.category in categories and categories[scope.category].has_written_list
            found = findings_of(scope, changes.findings, is_listed)
            yield from scope.chapters([*found, *about_spaces(scope)])
    if "across_spaces" in tables:
        yield Chapter(sections=[_across_spaces(tables["across_spaces"])], place=len(scopes))


def _figures(scope: Scope, people: Mapping[str, str]) -> list[FigureView]:
    averaged = ", averaged over the occasions" * ("occasion" in scope["person_means"])
    caption = f"Each dot is a person{averaged}. Beside them, the mean and its 95% interval."
    views = scope.figure("measures", "person_means", figures.draw_measures, "Measures by group", caption)
    title = "Differences between groups, as measured and adjusted"
    caption = (
        "With 95% intervals, which are not corrected. A filled mark is significant after adjustment. "
        f"At most {MOST_PAIRS} pairs are drawn."
    )
    views += scope.figure("effects", "comparisons", figures.draw_effects, title, caption)
    if not scope.is_first_space:
        return views
    title = "Distance and farness against the number of words"
    caption = "Each word adds a jump to the distance. Farness is the mean jump."
    views += scope.figure("word_count", "elbow", figures.draw_word_count, title, caption)
    caption = (
        "Words that are alike lie near each other (t-SNE, moved to keep labels apart), but long distances "
        f"on this map mean little. Numbers give the order of a person's first {MOST_STEPS} words, skipping "
        f"any that are not shown. Choose people with {option('paths')}."
    )
    draw = partial(figures.draw_map, people=people)
    return views + scope.figure("map", "map", draw, "Paths through the space", caption)


def _means(title: str, described: pd.DataFrame, headings: Sequence[str]) -> TableView:
    cells = [
        f"{row.mean:,.2f}" + ("" if pd.isna(row.sd) else f" ({row.sd:,.2f})")
        for row in described.itertuples()
    ]
    table = described.assign(cell=cells).pivot(index="measure", columns="group", values="cell")
    table = table.reindex([name for name in MEASURES if name in table.index], columns=headings or None)
    columns = [number(f"group {place}", group, str) for place, group in enumerate(table.columns)]
    table = table.set_axis([column.key for column in columns], axis=1).reset_index()
    return view(title, "descriptives", table, [_MEASURE, *columns], for_manuscript=True)


def _section(scope: Scope, people: Mapping[str, str]) -> Section:
    described = scope["descriptives"]
    is_overall = described.reindex(columns=["occasion"])["occasion"].isna()
    views = [_means("Means (SD)", described[is_overall], scope.groups)]
    if len(each := described[~is_overall].sort_values("group", kind="stable")):
        each = each.assign(
            group=each["group"] + ", " + each["occasion"] if scope.groups else each["occasion"]
        )
        if len(headings := list(each["group"].unique())) <= _MOST_COLUMNS:
            views.append(_means("Means (SD) by occasion", each, headings))
    if len(tests := scope["comparisons"]):
        views.append(_comparisons(scope, tests))
    text = [
        "Maximum jump is the longest step from one word to the next, distance the sum of the steps, and "
        "farness their mean. Diameter (Euclidean) and amplitude (cosine) are the largest gap between any "
        "two words. Density counts the category's members within half that gap of the words' centre. A "
        "switch is a step from one cluster of related words into another."
    ]
    if scope.is_of_letters:
        text = [
            "Words are in one phonemic cluster if each begins with the same two letters as the one before, "
            "rhymes with it or differs from it only in a vowel. A distance is the share of the sounds or the "
            "letters that change from one word to the next. Intrusions are the rule breaks."
            + " Counts are sums over the letters, and the other measures are means."
            * (scope.category == ALL_LETTERS)
        ]
    is_first = scope.is_first_space and not scope.is_part
    drawn = [] if scope.is_part and not len(scope["map"]) else _figures(scope, people)
    return Section(scope.title("Measures"), text if is_first else [], drawn, views, not is_first)


def _comparisons(scope: Scope, tests: pd.DataFrame) -> TableView:
    keys, is_smirnov = ["measure", "group_a", "group_b", "adjusted_for"], tests["test"] == SMIRNOV
    smirnov = tests[is_smirnov].set_index(keys)[["statistic", "p_adjusted"]]
    table = tests[~is_smirnov].join(smirnov.set_axis(["ks", "ks_adjusted"], axis=1), on=keys)
    columns = [_MEASURE, *PAIR, GIVEN, decimal("effect", "d"), decimal("effect_low", "From")]
    columns += [decimal("effect_high", "To"), decimal("statistic", "t"), decimal("df", "df", 1)]
    columns += [P, P_ADJUSTED, share("ks", "KS D"), number("ks_adjusted", "KS adjusted p", p_value)]
    columns.append(Column("reason", "Why empty"))
    note = (
        "d is group A minus group B, in pooled SDs of the unadjusted measure, with its 95% interval. "
        f"{table_note(scope)} The Kolmogorov-Smirnov tests are adjusted likewise, among themselves."
    )
    title = "All comparisons"
    return view(title, "comparisons", table, columns, most=400, note=note, folded=True, for_manuscript=True)


def _across_spaces(table: pd.DataFrame) -> Section:
    columns = [Column("category", "Category")] if table["category"].nunique() > 1 else []
    columns += [_MEASURE, *PAIR, GIVEN]
    columns += [decimal("lowest_effect", "Lowest d"), decimal("highest_effect", "Highest d")]
    columns += [Column("significant_in", "Significant in"), flag("holds_in_all", "In all")]
    found = table[table["n_significant"] > 0].sort_values("holds_in_all", ascending=False, kind="stable")
    text = (
        "A finding holds in all spaces if Welch's test is significant in each after adjustment, and "
        "in one direction." + ("" if len(found) else " No measure that needs vectors differs in any space.")
    )
    shown = view("Findings by space", "across_spaces", found, columns, for_manuscript=True)
    return Section("Which findings hold in all spaces", [text], tables=[shown])


def _letters(categories: Mapping[str, Category], tables: Tables, cite: Citations) -> str:
    if not (tasks := [category for category in categories.values() if category.letter]):
        return ""
    text = "In a letter task, neighbouring words were in one cluster if they began with the same two letters"
    if is_english := tasks[0].language == "en":
        text += (
            ", or, by the CMU Pronouncing Dictionary, rhymed, sounded the same or differed only in one vowel"
        )
    return (
        f"{text} ({cite('troyer1997')}). Repeats and rule breaks were included, and a single word was a "
        f"cluster of one. Distances in {'sound and ' * is_english}spelling were edit distances over the "
        "longer word's length."
        + " Counts were summed over the letters, and the other measures averaged."
        * ("letter_totals" in tables)
    )


def _paths(
    spaces: Mapping[str, EncoderId | None], has_density: bool, options: Options, cite: Citations
) -> str:
    cards = {space: encoder and card_of(encoder.name) for space, encoder in spaces.items()}
    names = listed(
        f"the sentence encoder {card.title} ({cite(card.citation)})" if card else space
        for space, card in cards.items()
    )
    return (
        f"Each list's different words, {'without' if options.drop_intrusions else 'including'} "
        f"intrusions, were placed in the vectors of {names}, and words with no vector were skipped. "
        f"Maximum jump, {'density, ' * has_density}distance and farness used "
        f"{'cosine' if options.metric == 'cosine' else 'Euclidean'} "
        f"distances, amplitude cosine and diameter Euclidean distances ({cite('benigni2021')}). "
        + "The English names of the Italian animals came from psyloom's LLM-generated list. "
        * any(space.startswith(THROUGH_ENGLISH) for space in spaces)
        + f"Similarity-drop and delta switches (rise {options.rise:g}, fall {options.fall:g}) were scored as "
        f"in forager ({cite('kumar2023')}), on the lists with their repeated words kept."
    )


def _tests(tables: Tables, covariates: Sequence[str], cite: Citations) -> str:
    between, changes, sentences = tables["comparisons"], tables.get("changes"), []
    adjusted = (
        f"{how_adjusted(tables)} ({cite('holm1979')})."
        if len(between) or {"changes", "associations"} & {*tables}
        else ""
    )
    if len(between):
        level = ", less the effects of the occasions," * (changes is not None)
        kinds = ["Welch's t and Kolmogorov-Smirnov tests"] * bool((between["test"] != PAIRED).any())
        kinds += ["paired t-tests where the same people were in both"] * bool(
            (between["test"] == PAIRED).any()
        )
        sentences.append(f"Groups were compared on each person's mean{level} by {', or by '.join(kinds)}.")
    if changes is not None:
        sentences.append(how_changes_were_tested(changes))
    if not sentences:
        return f"The family-wise error rate was held at 5%. {adjusted}" if "associations" in tables else ""
    if between["is_pooled"].any() or (changes is not None and changes["is_pooled"].any()):
        sentences.append(POOLED)
    further = f", and then also for {listed(covariates)}" if covariates else ""
    return (
        f"{' '.join(sentences)} The tests were repeated as regressions that adjust for the number of words"
        f"{further}, with HC2 standard errors and adjusted degrees of freedom ({cite('bell2002')}). Effects "
        "are differences over the pooled SD of the unadjusted measure"
        f"{', which for a change is pooled over both occasions' * (changes is not None)}. The family-wise "
        "error rate was held at 5% over all t-tests and permutation tests"
        f"{' of a space' * (tables['people']['space'].nunique() > 1)}: all categories, measures, pairs "
        f"{'of groups or occasions' if changes is not None else 'of groups'} and adjustments"
        f"{', and the outcomes' * ('associations' in tables)}. {adjusted}"
    )
