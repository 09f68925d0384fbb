"""The sections on the factors, the EFA and the item network."""

from typing import TYPE_CHECKING

import pandas as pd

from psyloom.prose import coefficient, counted, p_statement, percent
from psyloom.psychometrics import EFA
from psyloom.questionnaire.figures.diagnostics import MOST_ITEMS_IN_CENTRALITY, measure_name
from psyloom.questionnaire.figures.item_network import MOST_EDGES_DRAWN
from psyloom.questionnaire.labels import labels
from psyloom.questionnaire.reporting.columns import (
    ITEM,
    PAIR,
    TEXT,
    WORDED_PAIR,
    decimal,
    factor,
    flag,
    share,
)
from psyloom.questionnaire.reporting.methods import CORRELATION_NAMES
from psyloom.questionnaire.reporting.plain_words import FEWEST_FOR_REDUNDANCY
from psyloom.report.document import Column, FigureView, Section, TableView, number, view

if TYPE_CHECKING:
    from psyloom.questionnaire.result import QuestionnaireResult


def factors_section(result: "QuestionnaireResult") -> Section:
    tables, fit = result.tables, result.ega
    order = "subscale" if result.survey.items["subscale"].notna().any() else "factor"
    possible = len(fit.network) * (len(fit.network) - 1) // 2
    weights = "partial correlations" if fit.model == "glasso" else "correlations"
    is_cut = len(fit.edges) > MOST_EDGES_DRAWN
    drawn = f", of which the strongest {MOST_EDGES_DRAWN:,} are drawn" if is_cut else ""
    network = (
        f"Lines are {weights}, from {CORRELATION_NAMES[fit.correlation]} correlations: blue if positive, "
        f"dashed orange if negative, and thicker if stronger. The network has {len(fit.edges):,} of "
        f"{possible:,} possible "
        f"edges{drawn}. "
        "Items are grouped by factor, and distances have no meaning."
    )
    if result.factors.items["stability"].notna().any():
        network += (
            " Below: the share of bootstrap draws in which each item stayed in its factor. The dashed line "
            "marks .75."
        )
    scales = tables["scales"].assign(label=list(labels("F", result.scales, 80).values()))
    consistency = (
        " Consistency is the share of bootstrap draws that kept all of a factor's items together, and "
        "Exact the share with no others among them."
    )
    views = [
        view(
            "Factors and their reliability",
            "scales",
            scales,
            [
                Column("label", "Factor"),
                Column("top_words", "Telling words"),
                number("n_items", "Items"),
                share("alpha", "Alpha"),
                share("omega", "Omega"),
                share("structural_consistency", "Consistency"),
                share("exact_replication", "Exact"),
            ],
            note="Alpha and omega follow the reversal of reverse-keyed items. Omega needs three items."
            + consistency * ("structural_consistency" in scales),
            for_manuscript=True,
        ),
        view(
            "What a high score means",
            "scales",
            scales,
            [
                factor(),
                Column("high_end", "Items at the high end"),
                Column("high_end_text", "For example"),
                Column("reversed", "Reverse-keyed"),
            ],
            note=(
                "A high score means high answers to these items. Each person's scores are in "
                "tables/scores.csv."
            ),
        ),
        view(
            "Items by factor",
            "factors",
            tables["factors"].sort_values("factor", kind="stable"),
            [
                ITEM,
                TEXT,
                factor(),
                Column("subscale", "Subscale"),
                flag("reversed", "Reversed"),
                share("stability", "Stability"),
            ],
            most=1_000,
            folded=True,
            for_manuscript=True,
        ),
        view(
            "Solutions side by side",
            "solutions",
            tables["solutions"],
            [
                Column("solution", "Solution"),
                flag("used", "In use"),
                number("n_factors", "Factors"),
                share("purity", "Purity"),
                decimal("tefi", "TEFI"),
                share("agreement", "Agreement"),
                Column("differing_items", "Items placed differently"),
            ],
            note=(
                "Purity is against the declared subscales. A lower total entropy fit index (TEFI) is "
                "better, and only solutions that place the same items can be compared by it. Agreement is "
                "the adjusted Rand index with the solution in use."
            ),
            folded=True,
            for_manuscript=True,
        ),
    ]
    if "factor_counts" in tables:
        counts = [number("n_factors", "Factors"), number("draws", "Draws"), number("share", "Share", percent)]
        views.append(
            view(
                "Number of EGA factors in the bootstrap",
                "factor_counts",
                tables["factor_counts"],
                counts,
                folded=True,
            )
        )
    figures = [
        FigureView(
            "correlations",
            "Correlations between the items",
            f"Spearman correlations of the answers as given, ordered by {order}.",
        ),
        FigureView("item_network", "The network of items", network),
    ]
    return Section("Factors", figures=figures, tables=views)


def efa_section(result: "QuestionnaireResult", efa: EFA) -> Section:
    tables, fit, adequacy = result.tables, efa.fit, efa.adequacy
    text = [
        f"{counted(efa.n_factors, 'factor')} from {efa.n:,} complete rows "
        f"explain{'s' * (efa.n_factors == 1)} {percent(efa.variance['cumulative'].iloc[-1])} of the "
        f"variance. KMO is {coefficient(adequacy.kmo)}, and Bartlett's test gives "
        f"χ²({adequacy.bartlett_df:,}) = {adequacy.bartlett_chi_square:,.1f}, "
        f"{p_statement(adequacy.bartlett_p)}."
    ]
    if "rmsea" in fit:
        text.append(
            f"Fit: χ²({fit['df']:,.0f}) = {fit['chi_square']:,.1f}, {p_statement(fit['p'])}, CFI = "
            f"{coefficient(fit['cfi'], 3)}, TLI = {coefficient(fit['tli'], 3)}, RMSEA = "
            f"{coefficient(fit['rmsea'], 3)}, 90% CI [{coefficient(fit['rmsea_lower'], 3)}, "
            f"{coefficient(fit['rmsea_upper'], 3)}], SRMR = {coefficient(fit['srmr'], 3)}, AIC = "
            f"{fit['aic']:,.0f}, BIC = {fit['bic']:,.0f}."
        )
    elif "aic" in fit:
        text.append("The model has no degrees of freedom left, so its fit cannot be tested.")
    else:
        text.append(
            f"SRMR = {coefficient(fit['srmr'], 3)}. The other fit indices need maximum likelihood on "
            "Pearson correlations."
        )
    is_used = result.settings.factors == "efa"
    prefix = "F" if is_used else "E"
    if not is_used:
        text.append(
            "This EFA is shown for comparison, and its factors, E1 and onwards, have their own order. To "
            "use them, set --factors efa."
        )
    marked = efa.loadings.assign(
        cell=efa.loadings["loading"].map(coefficient)
        + efa.loadings["significant"].fillna(False).map({True: "*", False: "\u2007"})
    )
    wide = marked.pivot(index="item", columns="factor", values="cell").add_prefix(prefix)
    ordered = (
        efa.items.join(wide)
        .assign(size=efa.pattern.abs().max(axis=1))
        .sort_values(["factor", "size"], ascending=[True, False])
    )
    which = [
        Column(key, heading, f"{prefix}{{:.0f}}".format)
        for key, heading in (("factor", "Factor"), ("factor_a", "Factor"), ("factor_b", "With"))
    ]
    views = [
        view(
            "Standardised pattern loadings",
            "efa_loadings",
            ordered.reset_index(),
            [
                ITEM,
                *(number(name, name, str) for name in wide.columns),
                share("communality", "Communality"),
                flag("heywood", "Heywood"),
            ][: None if efa.items["heywood"].any() else -1],
            most=1_000,
            note=f"{efa.rotation.capitalize()} rotation. " * (efa.n_factors > 1)
            + "* p < .01." * (efa.errors != "none"),
            for_manuscript=True,
        ),
        view(
            "Variance explained",
            "efa_factors",
            tables["efa_factors"],
            [
                which[0],
                decimal("sum_of_squares", "Sum of squares"),
                share("share", "Share", 3),
                share("cumulative", "Cumulative", 3),
            ],
            for_manuscript=True,
        ),
        view(
            "Factor correlations",
            "efa_factor_correlations",
            tables["efa_factor_correlations"],
            [*which[1:], share("correlation", "r"), share("se", "SE", 3)],
            note="These are the model's correlations between factors, not correlations between scores.",
            folded=len(tables["efa_factor_correlations"]) > 10,
            for_manuscript=True,
        ),
    ]
    scree = FigureView(
        "parallel_analysis",
        "Parallel analysis",
        "Leading components above the line of chance set the number of factors.",
    )
    return Section("Factor analysis", text, [scree], views, folded=not is_used)


def network_section(result: "QuestionnaireResult") -> Section:
    tables = result.tables
    measures = [name for name in tables["centrality"].columns if name != "item"]
    text = [
        "Centrality is worth interpreting where its CS coefficient is at least .25, and better above .50. "
        "Edges are associations, not causes."
    ]
    if "centrality_stability" not in tables:
        text.append("The bootstrap was skipped, so nothing is known about how stable these values are.")
    shown = (
        f" The {MOST_ITEMS_IN_CENTRALITY} strongest items are shown."
        if len(tables["centrality"]) > MOST_ITEMS_IN_CENTRALITY
        else ""
    )
    figures = [
        FigureView(
            "centrality",
            "Centrality of the items",
            "Raw values, ordered by strength and coloured by factor. Expected influence uses the answers "
            f"as given, not reversed.{shown}",
        ),
        FigureView(
            "network_accuracy",
            "Accuracy of the network",
            "Left: bootstrap intervals of the edges. The network keeps only some edges, so these are no "
            "tests against zero. Right: how well centrality holds as people are dropped.",
        ),
    ]
    views: list[TableView] = []
    if len(tables["network_loadings"]):
        wide = (
            tables["network_loadings"].pivot(index="item", columns="factor", values="loading").add_prefix("F")
        )
        wide = wide.reindex(tables["factors"].sort_values("factor", kind="stable")["item"])
        columns = [ITEM, *(share(name, name) for name in wide.columns)]
        note = "Standardised, by the revised formula. They run smaller than factor loadings."
        views.append(
            view(
                "Network loadings",
                "network_loadings",
                wide.reset_index(),
                columns,
                most=1_000,
                note=note,
                folded=True,
                for_manuscript=True,
            )
        )
    columns = [
        *WORDED_PAIR,
        share("overlap", "Overlap"),
        flag("redundant", "Redundant"),
        Column("remove", "To drop"),
    ]
    note = (
        "Weighted topological overlap from .20 up. From .25, unique variable analysis calls a pair "
        f"redundant. In a factor of under {FEWEST_FOR_REDUNDANCY} items, ordinary pairs reach that too. No "
        "item was dropped."
    )
    views.append(view("Redundant items", "redundant_pairs", tables["redundant_pairs"], columns, note=note))
    digits = {"closeness": 6, "betweenness": 0}
    columns = [ITEM, *(decimal(name, measure_name(name), digits.get(name, 2)) for name in measures)]
    views.append(view("Centrality", "centrality", tables["centrality"], columns, folded=True))
    stability = tables.get("centrality_stability", pd.DataFrame())
    note = (
        "The largest share of people that can be dropped while 95% of subsamples correlate above .70 with "
        "the whole sample. The most tried is .75."
    )
    columns = [Column("measure", "Measure", measure_name), share("cs", "CS")]
    views.append(
        view(
            "Stability of centrality",
            "centrality_stability",
            stability,
            columns,
            note=note,
            folded=True,
            for_manuscript=True,
        )
    )
    columns = [
        *PAIR,
        share("weight", "Weight"),
        share("lower", "2.5%"),
        share("upper", "97.5%"),
        number("share_present", "In draws", percent),
    ]
    views.append(view("Strongest edges", "edges", tables["edges"], columns, most=40, folded=True))
    return Section("Items in the network", text, figures, views, folded=True)
