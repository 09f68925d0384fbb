"""What the report says of a confirmatory model and its rivals."""

from collections.abc import Mapping
from functools import partial
from itertools import chain

import pandas as pd

from psyloom.doors import command
from psyloom.prose import coefficient, counted, p_value
from psyloom.psychometrics.sem.syntax import COVARIES, REGRESSES, factors_of
from psyloom.questionnaire.confirmatory import estimates, findings, models
from psyloom.questionnaire.confirmatory.comparison import Comparison, factor_pairs, loadings_of
from psyloom.questionnaire.confirmatory.findings import Subject
from psyloom.questionnaire.confirmatory.methods import methods_of
from psyloom.questionnaire.presentation import PAIR, WORDED_PAIR, Rank, upper_first, with_texts
from psyloom.report.columns import P, decimal, share, with_intervals
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations

_MOST_WORDED, _LONGEST_WORDING = 24, 100  # in a diagram, which would otherwise outgrow a page
_MOST_SUGGESTED, _MOST_IN_A_MATRIX = 15, 12
_MODEL, _IMPROPER = Column("model", "Model"), " † The solution is improper."

CHI_SQUARE, DF = decimal("chi_square", "χ²"), number("df", "df", "{:,.0f}".format)
CHANGE = decimal("delta_chi_square", "Δχ²"), number("delta_df", "Δdf", "{:,.0f}".format)
CFI, RMSEA, SRMR = (
    share("cfi", "CFI", 3),
    number("rmsea_interval", "RMSEA [90% CI]", str),
    share("srmr", "SRMR", 3),
)


def with_rmsea(table: pd.DataFrame) -> pd.DataFrame:
    cells = with_intervals(table, "rmsea", "rmsea_low", "rmsea_high", partial(coefficient, digits=3))
    return table.assign(rmsea_interval=cells)


def describe(
    comparison: Comparison, subject: Subject, texts: pd.Series, tables: Tables, cite: Citations
) -> list[Chapter]:
    fit, place = comparison.declared, subject.place
    opening = [*filter(None, [subject.doubt]), findings.about_fit(comparison, subject)]
    wording, rivals = findings.about_wording(comparison), findings.about_rivals(comparison)
    # Estimates that are improper or mere noise are shown, but nothing is concluded from them.
    estimated_findings = (
        []
        if fit.notes or comparison.has_weak_items
        else [estimates.about_estimates(comparison), *estimates.about_regressions(comparison)]
    )
    general, misfit = findings.about_general(comparison, subject.has_total), estimates.about_misfit(fit)
    figures = [
        _diagram(
            comparison, models.DECLARED, "path_diagram", upper_first(subject.named(fit.statements)), texts
        )
    ]
    if wording:
        figures.append(
            _diagram(comparison, models.WORDING, "wording_diagram", "The model with a wording factor", texts)
        )
    estimated = [
        _loadings(comparison, texts),
        *_factor_correlations(comparison),
        *_other_parameters(comparison),
    ]
    chapters = [
        Chapter(
            sections=[
                Section(
                    "Confirmatory fit",
                    [f"{command('confirm')} adds rival models, and tests invariance."] * subject.is_brief,
                    tables=_fit_views(tables["fit"], subject.label),
                )
            ],
            methods=[methods_of(comparison, subject, cite)],
            place=place,
            results=[
                " ".join([*[subject.caveat] * bool(subject.doubt), opening[-1], *misfit]),
                *wording,
                *rivals,
            ],
        ),
        Chapter(
            sections=[Section("The model's estimates", figures=figures, tables=estimated)],
            place=place + 0.1,
            results=[" ".join(estimated_findings)],
        ),
        Chapter(
            sections=[_misfit(comparison, texts)],
            place=place + 0.2,
            results=[] if subject.is_brief else general,
        ),
        Chapter([*opening, *wording], rank=subject.rank, results=[]),
    ]
    if subject.is_brief:
        return chapters
    others = [*rivals, *general, *estimated_findings, *misfit]
    first = [one for one in others if one.level == "warning" or one.code == "regressions"]
    ranked = {Rank.MODEL_WARNINGS: first, Rank.RIVALS: [one for one in others if one not in first]}
    return chapters + [Chapter(found, rank=rank, results=[]) for rank, found in ranked.items()]


def _with_names(table: pd.DataFrame, label: str) -> pd.DataFrame:
    names = table["model"].str.capitalize().replace("Declared", label)
    return with_rmsea(table).assign(model=names + table["proper"].map({True: "", False: " †"}))


def fit_view(table: pd.DataFrame, label: str = "Declared") -> TableView:
    estimator = table.at[0, "estimator"]
    columns = [_MODEL, CHI_SQUARE, DF, P, CFI, share("tli", "TLI", 3), RMSEA, SRMR]
    note = f"{estimator.upper()}, n = {table.at[0, 'n']:,}." + " The χ², CFI, TLI and RMSEA are scaled." * (
        estimator != "ml"
    )
    if estimator != "ml" and table["cfi_robust"].notna().any():
        columns += [share("cfi_robust", "Robust CFI", 3), share("rmsea_robust", "Robust RMSEA", 3)]
        note += (
            " The robust indices estimate those of complete, continuous answers, for which the usual "
            "cut-offs were made."
        )
    return view(
        "Fit of the confirmatory models" if len(table) > 1 else "Fit of the confirmatory model",
        "fit",
        _with_names(table, label),
        columns,
        note=note + _IMPROPER * (not table["proper"].all()),
        for_manuscript=True,
    )


def _fit_views(table: pd.DataFrame, label: str) -> list[TableView]:
    estimator, shown, views = table.at[0, "estimator"], _with_names(table, label), [fit_view(table, label)]
    if len(table) > 1:
        columns = [
            _MODEL,
            *CHANGE,
            number("delta_p", "p", p_value),
            decimal("aic", "AIC", 0),
            decimal("bic", "BIC", 0),
        ]
        note = (
            "A difference test is given where one model is nested in the other. It is approximate where "
            "the simpler one lies on the edge of the other, as one factor does."
        )
        compared = shown if estimator != "wlsmv" else shown.dropna(subset="delta_p")
        views.append(
            view(
                "The rivals against the first model",
                "fit",
                compared,
                columns,
                note=note + _IMPROPER * (not compared["proper"].all()),
                for_manuscript=True,
            )
        )
    return views


def _item_labels(comparison: Comparison) -> Mapping[str, str]:
    return {item: f"{item} (R)" for item in comparison.specification.flipped}


def _diagram(comparison: Comparison, model: str, name: str, title: str, texts: pd.Series) -> FigureView:
    marks, fit = _item_labels(comparison), comparison.fits[model]
    is_short = (
        len(fit.prepared.samples.observed) <= _MOST_WORDED and not texts.str.len().max() > _LONGEST_WORDING
    )
    worded = {item: f"{marks.get(item, item)} {text}" for item, text in texts.dropna().items() if is_short}
    factors = {
        factor: upper_first(label) if label.startswith("the ") else label
        for factor, label in comparison.specification.labels.items()
    }
    caption = (
        "Standardised estimates. Ovals are factors, and boxes are observed variables."
        + " (R) marks an item that was reversed." * bool(marks)
    )
    return FigureView(name, title, caption, partial(fit.plot, {**marks, **worded, **factors}))


def _loadings(comparison: Comparison, texts: pd.Series) -> TableView:
    table, label, marks = (
        loadings_of(comparison.declared),
        comparison.specification.label,
        _item_labels(comparison),
    )
    table = table[table["estimate"] != 0]
    names, texts = table["rhs"].map(lambda name: marks.get(name, label(name))), table["rhs"].map(texts)
    cells = table.assign(
        name=names.where(texts.isna(), names + " " + texts.astype("str")),
        se=table["se"].where(table["free"]),
        loading=with_intervals(table, "std", "std_low", "std_high"),
    )
    # A line for each factor leaves the wording the room of a column.
    parts = (
        (pd.DataFrame({"name": [label(str(factor))]}), own)
        for factor, own in cells.groupby("lhs", sort=False)
    )
    shown = pd.concat(chain.from_iterable(parts), ignore_index=True)
    columns = [Column("name", "Factor and item"), decimal("estimate", "B"), decimal("se", "SE")]
    note = (
        "B is the unstandardised loading, and one without a standard error was fixed. λ is the "
        "standardised loading."
    )
    note += " (R) marks an item that was reversed before fitting." * bool(marks)
    columns.append(number("loading", "λ [95% CI]", str))
    return view(
        "Loadings of the confirmatory model",
        "parameters",
        shown,
        columns,
        most=1_000,
        note=note,
        for_manuscript=True,
    )


def _factor_correlations(comparison: Comparison) -> list[TableView]:
    if (pairs := factor_pairs(comparison.declared)).empty:
        return []
    names = [
        name for name in factors_of(comparison.declared.statements) if name in {*pairs["lhs"], *pairs["rhs"]}
    ]
    has_room = len(names) <= 5
    cells = with_intervals(pairs, "std", "std_low", "std_high") if has_room else pairs["std"].map(coefficient)
    matrix = pd.DataFrame(None, names, [str(place) for place in range(1, len(names))], dtype="str")
    for first, second, cell in zip(pairs["lhs"], pairs["rhs"], cells.reindex(pairs.index), strict=True):
        early, late = sorted(map(names.index, (first, second)))
        matrix.iat[late, early] = cell
    columns = [Column("label", "Factor"), *(number(place, place, str) for place in matrix)]
    matrix["label"] = [
        f"{place}. {comparison.specification.label(name)}" for place, name in enumerate(names, 1)
    ]
    note = (
        "They are free of the items' measurement error"
        + ", and 95% confidence intervals are in brackets" * has_room
        + "."
    )
    return [
        view(
            "Correlations between the factors",
            "parameters",
            matrix,
            columns,
            note=note,
            for_manuscript=True,
            folded=len(names) > _MOST_IN_A_MATRIX,
        )
    ]


def _other_parameters(comparison: Comparison) -> list[TableView]:
    table = comparison.declared.parameters.drop(factor_pairs(comparison.declared).index)
    table = table[table["op"].isin([REGRESSES, COVARIES]) & (table["lhs"] != table["rhs"]) & table["free"]]
    shown = table.assign(
        name=estimates.in_words(table, comparison), size=with_intervals(table, "std", "std_low", "std_high")
    )
    columns = [
        Column("name", "Parameter"),
        decimal("estimate", "B"),
        decimal("se", "SE"),
        P,
        number("size", "Standardised [95% CI]", str),
    ]
    note = (
        "“On” marks a regression, and “with” a covariance, which is that of the residuals where a variable "
        "is predicted."
    )
    return (
        [view("Regressions and covariances", "parameters", shown, columns, note=note, for_manuscript=True)]
        if len(table)
        else []
    )


def _misfit(comparison: Comparison, texts: pd.Series) -> Section:
    fit = comparison.declared
    residuals = with_texts(fit.residuals, texts)
    suggestions = fit.modification_indices.head(_MOST_SUGGESTED)
    lines = suggestions.assign(
        line=suggestions["lhs"] + " " + suggestions["op"] + " " + suggestions["rhs"],
        name=estimates.in_words(suggestions, comparison),
    )
    columns = [
        Column("name", "Parameter"),
        Column("line", "Line to add"),
        decimal("mi", "Index", 1),
        share("epc_std", "Expected size"),
    ]
    note = "The index is the expected fall in the unscaled χ², and the size is standardised."
    text = (
        "A model that is changed after these tables was fitted to the data, and needs new people to "
        f"confirm it. They show the largest of {counted(len(residuals), 'residual')}, and the first "
        "suggestions."
    )
    pair = WORDED_PAIR if texts.notna().any() else PAIR
    views = [
        view(
            "The largest residual correlations",
            "residuals",
            residuals.head(_MOST_SUGGESTED),
            [*pair, share("residual", "Residual")],
        ),
        view("Modification indices", "modification_indices", lines, columns, note=note),
    ]
    return Section("Where the model misses", [text], tables=views, folded=True)
