"""The report on scores."""

from functools import partial

from psyloom.distress._score import figures
from psyloom.distress._score.findings import about_rows, findings
from psyloom.distress._score.model_card import built_in_card, built_in_method, trained_card, trained_method
from psyloom.distress._score.result import DistressScores
from psyloom.prose import counted, percent
from psyloom.report.columns import P_ADJUSTED, decimal, rows_view, share
from psyloom.report.document import Column, Document, FigureView, Section, number, view
from psyloom.report.references import Citations, software

_SCORE = Column("score", "Score")


def report(result: DistressScores) -> Document:
    tables, cite = result.tables, Citations()
    scoring = built_in_method(result, cite) if result.is_built_in else trained_method(result, cite)
    method = f"{software(result.options.seed)} {scoring} {about_rows(result)}"
    if people := result.study.methods(unit=result.study.unit):
        method += f" {people} Means, SDs and correlations are those of each person's mean score."
    sections = [_scores_section(result)]
    if "words" in tables:
        caption = (
            "Each word's mean effect, in the rows where it was among the five that moved the score most. "
            "In brackets: how many people. A word's effect depends on the words around it."
        )
        draw = partial(figures.draw_words, result)
        figure = FigureView("words", "The words that moved the scores", caption, draw)
        sections.append(Section("Words", figures=[figure]))
    if compared := result.compared:
        sections += compared.sections
        method = f"{method} {compared.methods(cite)}".rstrip()
    if "circumplex" in tables and tables["circumplex"]["p"].notna().any():
        sections.append(_circumplex_section(result))
        method += (
            f" As in DASentimental ({cite('fatima2021')}), the valence and arousal of high and low scorers' "
            "words were compared by Kruskal–Wallis tests, with one mean for each person and Holm's "
            f"adjustment ({cite('holm1979')})."
        )
    sections.append(built_in_card(result) if result.is_built_in else trained_card(result))
    recognised = result.sample["recognised"].mean()
    facts = {
        f"{result.study.unit.capitalize()}s": f"{result.parts.n_rows:,}",
        **result.study.facts,
        "Read": result.layout,
        "Model": "built in" if result.is_built_in else "trained on your own data",
        "Words recognised": percent(recognised) if recognised >= 0 else "none",
    }
    title = "Depression, anxiety and stress" if result.is_built_in else "Scores from a trained model"
    subtitle, found = (
        f"{result.source}: {counted(result.parts.n_rows, result.study.unit)}",
        [*findings(result)],
    )
    return Document(title, subtitle, found, facts, result.notes, sections, [method], cite.references)


def _scores_section(result: DistressScores) -> Section:
    tables, drawn = result.tables, []
    if len(result.people):
        caption = "The dashed line is the training sample's mean."
        draw = partial(figures.draw_distributions, result)
        drawn.append(FigureView("distributions", "Distribution of the scores", caption, draw))
    described = [
        _SCORE,
        Column("unit", "Unit"),
        number("n", "n"),
        *(decimal(key, heading) for key, heading in (("mean", "Mean"), ("sd", "SD"), ("median", "Median"))),
        decimal("training_mean", "Training mean"),
        Column("use", "Use"),
    ]
    note = (
        "n counts people. Where the use is “ranking only”, the mean is no level of distress. Each row's "
        "scores and telling words are in tables/scores.csv."
    )
    views = [
        view("The scores", "descriptives", tables["descriptives"], described, note=note, for_manuscript=True)
    ]
    if "correlations" in tables and tables["correlations"]["r"].notna().any():
        caption = "All come from the same words, so they correlate more than questionnaires would."
        draw = partial(figures.draw_correlations, result)
        drawn.append(FigureView("correlations", "The scores against each other", caption, draw))
        pairs = [Column("score_a", "Score"), Column("score_b", "With"), share("r", "r")]
        pairs += [share("low", "95% from"), share("high", "to")]
        views.append(view("Correlations", "correlations", tables["correlations"], pairs, folded=True))
    views.append(rows_view(tables["rows"]))
    return Section("Scores", figures=drawn, tables=views)


def _circumplex_section(result: DistressScores) -> Section:
    text = [
        "The circumplex model expects depression to go with unpleasant, calm words, and anxiety with "
        "unpleasant, aroused ones. Scores and ratings come from the same words, so this checks their "
        "consistency. It does not validate the scores."
    ]
    columns = [
        _SCORE,
        Column("dimension", "Rating"),
        decimal("cut", "Cut"),
        number("n_high", "n above"),
        number("n_low", "n up to"),
        share("median_high", "Median above"),
        share("median_low", "Median up to"),
        decimal("d", "d"),
        decimal("h", "H", 1),
        P_ADJUSTED,
    ]
    caption = "A small mark is the mean rating of one person's words, from −1 to 1. Large marks are medians."
    draw = partial(figures.draw_circumplex, result)
    figure = FigureView("circumplex", "High and low scorers' words", caption, draw)
    title = "High against low scorers"
    note = "Kruskal–Wallis tests, with Holm's adjustment over the whole table."
    table = view(title, "circumplex", result.circumplex, columns, note=note, for_manuscript=True)
    return Section("Valence and arousal", text, [figure], [table])
