"""The report on training."""

from collections.abc import Iterator
from functools import partial

from psyloom.distress._train import figures
from psyloom.distress._train.result import DistressTraining, TextTraining
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.dasentimental.learners import TREE_DEPTH
from psyloom.distress.dasentimental.neural import CELLS, DROPOUT, HIDDEN_UNITS
from psyloom.distress.scorer import ABOVE_CHANCE, BORDERLINE
from psyloom.doors import option
from psyloom.language.associations import DEFAULT_NAME, VECTORS
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, p_statement
from psyloom.report.columns import P_ADJUSTED, decimal, rows_view, share
from psyloom.report.component import Chapter, Component, Tables, compose
from psyloom.report.document import Column, Document, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations, software
from psyloom.stats import ALPHA

_LABEL = Column("label", "Label")
_ACCURACY = [decimal("mse", "MSE"), decimal("mse_sd", "SD"), share("r2", "R²"), share("r2_sd", "SD")]


def report(result: DistressTraining | TextTraining) -> Document:
    return _on_texts(result) if isinstance(result, TextTraining) else _on_words(result)


def _on_texts(result: TextTraining) -> Document:
    def describe(tables: Tables, cite: Citations) -> Iterator[Chapter]:
        methods = (
            f"{software(result.options.seed)} Markup was removed, texts that were empty or not in English "
            f"were left out, and names and contact details were hidden. {result.on_people}"
        )
        yield Chapter(methods=[methods.strip()], results=())
        rows = Section("The rows of the file", tables=[rows_view(tables["rows"])], folded=True)
        yield Chapter(sections=[rows], place=3, results=())

    model, count = result.model, result.summary["n_texts"]
    facts = {"Rows used": f"{count:,}", **result.study.facts, "Read": f"text in {listed(model.columns)}"}
    subtitle = f"{result.source}: {counted(count, 'text')}, {listed(model.predictors)}"
    components = [Component({}, describe), *result.components]
    return compose(components, "Predicting scores from texts", subtitle, facts, result.notes)


def _on_words(result: DistressTraining) -> Document:
    model, network, summary, cite = result.model, result.model.network, result.summary, Citations()
    study = result.study
    by = study.columns["person"] if result.n_people < len(study.table) and "person" in study.columns else ""
    facts = {
        f"{study.unit.capitalize()}s used": f"{summary['n_rows']:,}",
        **study.facts,
        "Read": result.layout,
        "Words": f"{summary['n_words']:,}: {len(model.spellings):,} different, {summary['n_forms']:,} folded",
        "Network": f"{network.name}: {len(network.words):,} words, {len(network.links):,} links",
        "Saved": listed(
            f"the {saved['method']} for {label}" for label, saved in model.about["labels"].items()
        ),
        "Kept in one fold": f"{study.unit}s that share {by}" if by else f"each {study.unit} is a person",
    }
    title, findings = "Predicting scores from recalled words", list(_findings(result))
    subtitle = f"{result.source}: {counted(result.n_people, 'person', 'people')}, {listed(result.labels)}"
    sections = [_accuracy_section(result), _features_section(result), _network_section(result)]
    sections.append(Section("The rows of the file", tables=[rows_view(result.tables["rows"])], folded=True))
    methods = [f"{_methods(result, cite)} {study.methods(unit='recall')}".rstrip()]
    return Document(title, subtitle, findings, facts, result.notes, sections, methods, cite.references)


def _findings(result: DistressTraining) -> Iterator[Note]:
    for label, saved in result.model.about["labels"].items():
        fit = (
            f"held-out people, r = {coefficient(saved['r'])} [{coefficient(saved['r_low'])}, "
            f"{coefficient(saved['r_high'])}] and R² = {coefficient(saved['r2'])}"
        )
        if saved["verdict"] == ABOVE_CHANCE:
            margin = f"Nine in ten predictions were within {saved['margin']:.3g}."
            yield Note("held_out_accuracy", f"{label}: on {fit}. {margin}")
        elif saved["verdict"] == BORDERLINE:
            text = f"{label}: it is borderline whether the model beats guessing the mean. On {fit}."
            yield Note("accuracy_borderline", f"{text} Try it on new people before you use it.", "warning")
        else:
            text = f"{label}: the model is not clearly better than guessing the mean, so do not use it."
            yield Note("not_above_chance", f"{text} On {fit}.", "warning")
    clear = result.distances[result.distances["p_adjusted"] < ALPHA]
    # The accuracy is a second chance of a false claim, so each has half the level. With a floor, a few
    # people can make an r, so the test by ranks must agree.
    is_strong = (clear["p_adjusted"] < ALPHA / 2) & (clear["split_p"] < ALPHA)
    clear = clear[is_strong] if is_strong.any() else clear
    strongest = clear.loc[clear["r"].abs().groupby(clear["label"], sort=False).idxmax()]
    related = listed(
        f"{figures.measure_name(row.measure)} for {row.label} (r = {coefficient(row.r)} "
        f"[{coefficient(row.low)}, {coefficient(row.high)}], adjusted {p_statement(row.p_adjusted)})"
        for row in strongest.itertuples()
    )
    if related and not is_strong.any():
        text = f"There is only weak evidence that the walk is related to a label: {related}."
        yield Note(
            "walk_unclear",
            f"{text} It does not hold both by ranks and once the accuracy is counted as a test.",
        )
    elif related:
        yield Note("walk_related", f"Of the measures of the walk, the most closely related is {related}.")
    else:
        text = "No measure of the walk is significantly related to a label, after Holm's adjustment."
        if (ends := result.distances[["low", "high"]].stack().dropna()).size:
            text += (
                f" The 95% intervals of r lie within {coefficient(ends.min())} to {coefficient(ends.max())}."
            )
        yield Note("walk_unrelated", text)
    text = (
        f"When you score new lists or texts, choose this model or its output folder with {option('model')}."
    )
    yield Note("how_to_apply", text)


def _accuracy_view(result: DistressTraining, title: str, source: str, column: Column, note: str) -> TableView:
    columns = [_LABEL, column, *_ACCURACY, share("r", "r")]
    return view(title, source, result.tables[source], columns, note=note, for_manuscript=True)


def _accuracy_section(result: DistressTraining) -> Section:
    text = [
        "These figures are for your data. The paper's own (R = .70 for depression, .44 for anxiety and .52 "
        "for stress) cannot be reproduced, because its DASS scores are not public. The model is for "
        "research, not diagnosis."
    ]
    caption, draw = "Held-out predictions from the first repeat.", partial(figures.draw_predictions, result)
    predictions = FigureView("predictions", "Predicted against observed", caption, draw)
    caption = "Lower is better. The lines are SDs over the repeats."
    draw = partial(figures.draw_validation, result)
    validation = FigureView("validation", "The models against guessing the mean", caption, draw)
    note = (
        "Means over the repeats; r is the mean of the folds' correlations. The SDs show the luck of the "
        "split, and not of the sample. The best of five models looks better than it is, so in the row "
        "“selected” each fold gets the model that did best on the others."
    )
    table = _accuracy_view(result, "The models", "validation", Column("method", "Model"), note)
    tables = [table]
    if result.group_accuracy is not None:
        columns = [_LABEL, Column("group", "Group"), number("n", "n"), decimal("bias", "Mean error")]
        columns += [decimal("mse", "MSE"), share("r2", "R²"), share("r", "r")]
        note = (
            "Held-out predictions of the one model that learnt from all groups. n counts people, and a group "
            "that is too small gets no figures. A mean error above 0 means predictions that are too high."
        )
        tables.append(
            view(
                "Within each group",
                "group_accuracy",
                result.group_accuracy,
                columns,
                note=note,
                for_manuscript=True,
            )
        )
    return Section("Accuracy", text, [predictions, validation], tables)


def _features_section(result: DistressTraining) -> Section:
    title, note = "Binary against weighted bags of words", "The perceptron, as in the paper's Table"
    bags = _accuracy_view(result, title, "bags", Column("features", "Features"), f"{note} 1.")
    title = "The weighted bag with measures of the walk"
    note += " 2. The models above use all but the distance to fear, which was the paper's choice."
    ablations = _accuracy_view(result, title, "ablations", Column("features", "Measures added"), note)
    return Section("Features", tables=[bags, ablations])


def _network_section(result: DistressTraining) -> Section:
    text = []
    if result.model.network.name == DEFAULT_NAME:
        agreement = listed(
            f"{coefficient(found['r_distance'])} for {words} ({found['n_words']:,})"
            for words, found in built_in_scorer().about["network_agreement"].items()
        )
        text.append(
            "This network only stands in for free associations. Its distances correlate with those in the "
            f"University of South Florida (USF) norms at {agreement}. Before you draw conclusions about "
            f"memory from these distances, give real norms with {option('associations')}."
        )
    caption, draw = "Medians, and the middle half of the words.", partial(figures.draw_positions, result)
    positions = FigureView("positions", "Centrality by position in the recall", caption, draw)
    caption, draw = "Pearson correlations with 95% intervals.", partial(figures.draw_distances, result)
    distances = FigureView("distances", "The walk against the labels", caption, draw)
    high_and_low = FigureView(
        "high_and_low",
        "High against low scorers",
        "Split at the median, on the distance to the label's name or else on the most related measure. "
        "In black: the mean with its 95% interval.",
        partial(figures.draw_high_and_low, result),
    )
    columns = [
        _LABEL,
        Column("measure", "Measure", figures.measure_name),
        number("n", "n"),
        share("r", "r"),
        P_ADJUSTED,
        decimal("split_median_high", "Median, high", 1),
        decimal("split_median_low", "Median, low", 1),
        decimal("split_h", "H", 1),
        number("split_p_adjusted", "Adjusted p", P_ADJUSTED.format),
    ]
    note = "H is Kruskal and Wallis's, between high and low scorers. Holm's adjustment is over each column."
    table = view(
        "Measures of the walk", "distances", result.distances, columns, note=note, for_manuscript=True
    )
    return Section("The recall as a walk", text, [positions, distances, high_and_low], [table])


def _methods(result: DistressTraining, cite: Citations) -> str:
    options, network = result.options, result.model.network
    source = (
        f"nearest neighbours among the word vectors of {VECTORS} and from WordNet's links"
        if network.name == DEFAULT_NAME
        else f"the free associations in {network.name} that two or more people gave"
    )
    return (
        f"{software(options.seed)} Names, contact details and any words that we chose to hide were left "
        f"out. Following DASentimental ({cite('fatima2021')}), the words of "
        f"{counted(len(result.walks), 'recall')} were folded to {len(result.model.features.vocabulary):,} "
        f"forms with WordNet ({cite('miller1995')}), and placed in a network of {len(network.words):,} "
        f"words built from {source}. The features were a bag of words, weighted by the median degree at "
        "each position, the walk's coverage and distance entropy, and its distances to depression, anxiety, "
        f"stress, happy and sad. We compared a perceptron (two layers of {HIDDEN_UNITS} units, dropout "
        f"{coefficient(DROPOUT, 1)}), a decision tree of depth {TREE_DEPTH}, an LSTM (two layers of {CELLS} "
        f"cells), ridge and lasso regression in {counted(options.repeats, 'repeat')} of "
        f"{options.folds}-fold cross-validation. Vocabulary, weights, scaling, penalties and stopping "
        "points were all set within the training folds, and no person was in two folds. The interval of a "
        "held-out r used Fisher's z with twice the usual variance, since each person was also learnt from. "
        "Tests of the "
        f"distances were adjusted by Holm's method ({cite('holm1979')})."
    )
