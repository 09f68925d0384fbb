"""What the report says of the exploratory factor analysis."""

from functools import partial

from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, p_statement, percent
from psyloom.psychometrics import EFA
from psyloom.psychometrics.factor.figures import draw_scree
from psyloom.psychometrics.factor.rotation import GEOMIN_EPSILON, RANDOM_STARTS
from psyloom.questionnaire.presentation import CORRELATION_NAMES, DETAIL, FACTORS, ITEM, Rank, numbered
from psyloom.report.columns import decimal, flag, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import FigureView, Section, TableView, number, view
from psyloom.report.references import Citations

_ROTATIONS = {
    "geomin": f"oblique geomin rotation (epsilon = {GEOMIN_EPSILON}, {RANDOM_STARTS} random starts)",
    "oblimin": f"direct oblimin rotation (gamma = 0, {RANDOM_STARTS} random starts)",
    "varimax": "Kaiser-normalised varimax rotation",
    "promax": "promax rotation (power 4, from a Kaiser-normalised varimax solution)",
}
_POOR_RMSEA, _POOR_CFI, _POOR_SRMR = 0.08, 0.9, 0.08
_CLEARLY = 0.001
_ROOMY_SCALING = 4.0  # where none is estimated, as for polychoric correlations
_ERRORS = {
    "information": " Standard errors came from the expected information matrix.",
    "bootstrap": " Standard errors came from resampling respondents.",
    "none": "",
}


def describe(efa: EFA, is_used: bool, tables: Tables, cite: Citations) -> list[Chapter]:
    text, figures = _about_fit(efa), []
    if not is_used:
        text.append(
            "This EFA is shown for comparison, and its factors, E1 and onwards, have their own order. To "
            f"use them, set {option('factors', 'efa')}."
        )
    if "efa_parallel_analysis" in tables:
        caption = "Leading components above the line of chance set the number of factors."
        draw = partial(draw_scree, tables["efa_parallel_analysis"])
        figures.append(FigureView("efa_parallel_analysis", "Parallel analysis for the EFA", caption, draw))
    views = _views(efa, "F" if is_used else "E", tables)
    section = Section("Factor analysis", text, figures, views, folded=not is_used)
    return [
        Chapter(
            _about_bad_fit(efa, is_used), methods=[_methods(efa, cite)], place=FACTORS - 1, rank=Rank.BAD_FIT
        ),
        Chapter(sections=[section], place=FACTORS + 5 if is_used else DETAIL),
    ]


def _about_bad_fit(efa: EFA, is_used: bool) -> list[Note]:
    """An index counts only where sampling error cannot explain it."""
    fit, faults = efa.fit, []
    if fit.get("robust_p", 1) < _CLEARLY:
        if (rmsea := fit["robust_rmsea"]) > _POOR_RMSEA:
            faults.append(
                f"robust RMSEA = {coefficient(rmsea, 3)}, where over {coefficient(_POOR_RMSEA)} is poor"
            )
        if (cfi := fit["robust_cfi"]) < _POOR_CFI:
            faults.append(f"robust CFI = {coefficient(cfi, 3)}, where under {coefficient(_POOR_CFI)} is poor")
    if fit["srmr"] ** 2 - fit.get("scaling", _ROOMY_SCALING) / efa.n > _POOR_SRMR**2:
        faults.append(f"SRMR = {coefficient(fit['srmr'], 3)}, where over {coefficient(_POOR_SRMR)} is poor")
    if not faults:
        return []
    text = (
        f"The EFA{' for comparison' * (not is_used)}, with {counted(efa.n_factors, 'factor')}, fits badly "
        f"({'; '.join(faults)})."
    )
    return [Note("bad_fit", f"{text} The items have more in common than it explains.", "warning")]


def _about_fit(efa: EFA) -> list[str]:
    fit, adequacy = efa.fit, efa.adequacy
    text = [
        f"{counted(efa.n_factors, 'factor')} (n = {efa.n:,}) "
        f"{'explains' if efa.n_factors == 1 else 'explain'} {percent(efa.variance['cumulative'].iloc[-1])} "
        f"of the variance. KMO is {coefficient(adequacy.kmo)}, and Bartlett's test gives "
        f"χ²({adequacy.bartlett_df:,}) = {adequacy.bartlett_chi_square:,.1f}, "
        f"{p_statement(adequacy.bartlett_p)}."
    ]
    if "rmsea" in fit:
        text.append(
            f"Fit: χ²({fit['df']:,.0f}) = {fit['chi_square']:,.1f}, {p_statement(fit['p'])}, CFI = "
            f"{coefficient(fit['cfi'], 3)}, TLI = {coefficient(fit['tli'], 3)}, RMSEA = "
            f"{coefficient(fit['rmsea'], 3)}, 90% CI [{coefficient(fit['rmsea_lower'], 3)}, "
            f"{coefficient(fit['rmsea_upper'], 3)}], SRMR = {coefficient(fit['srmr'], 3)}, AIC = "
            f"{fit['aic']:,.0f}, BIC = {fit['bic']:,.0f}. Floors inflate this chi-square. Allowing for the "
            f"answers' distributions, the robust CFI is {coefficient(fit['robust_cfi'], 3)} and the robust "
            f"RMSEA {coefficient(fit['robust_rmsea'], 3)}."
        )
    elif "aic" in fit:
        text.append("The model has no degrees of freedom left, so its fit cannot be tested.")
    else:
        text.append(
            f"SRMR = {coefficient(fit['srmr'], 3)}. The other fit indices need maximum likelihood on "
            "Pearson correlations."
        )
    return text


def _views(efa: EFA, prefix: str, tables: Tables) -> list[TableView]:
    stars = efa.loadings["significant"].fillna(False).map({True: "*", False: "\u2007"})
    marked = efa.loadings.assign(cell=efa.loadings["loading"].map(coefficient) + stars)
    wide = marked.pivot(index="item", columns="factor", values="cell").add_prefix(prefix)
    items = efa.items.join(wide).assign(size=efa.pattern.abs().max(axis=1))
    items = items.sort_values(["factor", "size"], ascending=[True, False]).reset_index()
    shown = partial(view, for_manuscript=True)

    columns = [ITEM, *(number(name, name, str) for name in wide.columns)]
    columns += [share("communality", "Communality"), flag("heywood", "Heywood")]
    note = f"{efa.rotation.capitalize()} rotation. " if efa.n_factors > 1 else ""
    note += "" if efa.errors == "none" else "* p < .01."
    views = [shown("Standardised pattern loadings", "efa_loadings", items, columns, most=1_000, note=note)]

    columns = [numbered("factor", "Factor", prefix), decimal("sum_of_squares", "Sum of squares")]
    columns += [share("share", "Share", 3), share("cumulative", "Cumulative", 3)]
    views.append(shown("Variance explained", "efa_factors", tables["efa_factors"], columns))

    columns = [numbered("factor_a", "Factor", prefix), numbered("factor_b", "With", prefix)]
    columns += [share("correlation", "r"), share("se", "SE", 3)]
    note = "These are the model's correlations between factors, not correlations between scores."
    source, pairs = "efa_factor_correlations", efa.factor_correlations
    return [*views, shown("Factor correlations", source, pairs, columns, note=note, folded=len(pairs) > 10)]


def _methods(efa: EFA, cite: Citations) -> str:
    rotation = f" with {_ROTATIONS[efa.rotation]}" if efa.n_factors > 1 else ""
    extraction = "maximum likelihood" if efa.extraction == "ml" else "principal axes"
    number = (
        f"as suggested by parallel analysis of components ({cite('horn1965')}) at the 95th percentile "
        f"({cite('glorfeld1995')})"
        if efa.parallel
        else "as specified"
    )
    sample = f"n = {efa.n:,}"
    if any(note.code == "pairwise_efa" for note in efa.notes):
        sample = f"pairwise, with the mean pairwise {sample}"
        sample += " and a chi-square that was scaled for the pairwise deletion" * ("chi_square" in efa.fit)
    return (
        f"An exploratory factor analysis (EFA) of the {CORRELATION_NAMES[efa.correlation]} correlations "
        f"({sample}) extracted {counted(efa.n_factors, 'factor')}, {number}, by "
        f"{extraction}{rotation}.{_ERRORS[efa.errors]}"
    )
