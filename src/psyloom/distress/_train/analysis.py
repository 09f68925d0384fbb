"""Train the paper's models on recalled words and any numeric labels."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.distress._train.cross_validation import SELECTED, accuracy, best_methods, held_out_predictions
from psyloom.distress._train.evidence import weigh
from psyloom.distress._train.options import Options
from psyloom.distress._train.report import report
from psyloom.distress._train.result import DistressTraining, TextTraining
from psyloom.distress._train.sample import Sample, read_sample
from psyloom.distress._train.texts import train_on_texts
from psyloom.distress.builtin.ridge import COVERAGE
from psyloom.distress.contrasts import correlation, high_against_low
from psyloom.distress.dasentimental.features import FEATURE_SETS, FINAL, RecallFeatures
from psyloom.distress.dasentimental.model import TrainedModel
from psyloom.distress.dasentimental.regressor import RecallRegressor
from psyloom.distress.dasentimental.walks import MEASURES, TARGETS, Walk, take_walks
from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.language.associations import VECTORS, AssociationNetwork, default_network
from psyloom.notes import Note
from psyloom.prose import counted, listed, percent
from psyloom.readers.lexicons.associations import read_associations
from psyloom.readers.study.study import leading_columns
from psyloom.runs import analysis
from psyloom.stats import holm

_FEWEST_IN_NETWORK = 0.5  # as a share of the words
_FEWEST_IN_A_GROUP = 10  # people


@analysis(Options, report)
def train(options: Options) -> DistressTraining | TextTraining:
    """Cross-validate five models for each `label`, and fit the best of them, or `method`, to all rows.

    With `text` in the place of `words`, the model is that of `corpus.relate`.
    A person's rows, and those that share `by`, stay in one fold.

    Examples
    --------
    >>> from psyloom import distress
    >>> result = distress.train(distress.simulate(60), words="words", label="stress", folds=2, repeats=1)
    >>> list(result.model.regressors)
    ['stress']
    """
    if options.text:
        return train_on_texts(options)
    sample, method = read_sample(options), options.method
    labels, network = sample.labels, _network(options)
    options.progress("Walking the network", 0, 0)
    walks = take_walks(sample.recalls, network)
    notes = (*sample.notes, *_network_notes(walks, network))
    predictions = held_out_predictions(walks, labels, sample.people, options)
    methods: Mapping[str, str] = dict.fromkeys(labels, method) if method else best_methods(predictions)
    is_final = (predictions["features"] == FINAL) & (predictions["method"] == (method or SELECTED))
    held_out, whose = predictions[is_final], leading_columns(sample.study.table)
    model = _fit_to_all(walks, sample, network, methods, held_out, options)
    in_order = held_out.sort_values(["repeat", "row"], kind="stable", ignore_index=True)
    measures = pd.DataFrame([walk.measures(model.features.length) for walk in walks], columns=list(MEASURES))
    return DistressTraining(
        options=options,
        source=sample.source,
        notes=notes,
        found={"label": list(labels), "network": network.name, **sample.study.found},
        masked=sample.study.masked,
        study=sample.study,
        model=model,
        validation=accuracy(predictions),
        predictions=whose.loc[in_order["row"]]
        .reset_index(drop=True)
        .join(in_order[["label", "repeat", "observed", "predicted"]]),
        group_accuracy=_accuracy_by_group(held_out, sample) if "group" in whose else None,
        positions=_centrality_by_position(walks, network),
        walks=whose.join(measures).assign(
            n_words=[len(walk.forms) for walk in walks],
            n_not_in_network=[walk.nodes.count(None) for walk in walks],
            n_unreachable=[walk.n_unreachable for walk in walks],
        ),
        labels=labels,
        distances=_against_labels(measures, labels, sample.people),
        people=sample.people,
        layout=sample.layout,
    )


def _network(options: Options) -> AssociationNetwork:
    if (associations := options.associations) is None:
        return default_network(progress=options.progress)
    if isinstance(associations, AssociationNetwork):
        return associations
    return AssociationNetwork.from_pairs(Path(associations).resolve().name, read_associations(associations))


def _network_notes(walks: Sequence[Walk], network: AssociationNetwork) -> Iterator[Note]:
    total, absent = sum(len(walk.nodes) for walk in walks), sum(walk.nodes.count(None) for walk in walks)
    if absent > (1 - _FEWEST_IN_NETWORK) * total:
        raise DataError(
            f"{percent(absent / total)} of the words are not in the association network ({network.name}). "
            f"Check that {option('words')} names the recalled words. For another language than English, give "
            f"its norms with {option('associations')}."
        )
    if absent:
        yield Note(
            "words_not_in_network",
            f"{absent:,} of {total:,} words ({percent(absent / total)}) are not in the network. They count "
            "in the bag of words, and a walk passes over them.",
        )
    if unreachable := sum(walk.n_unreachable for walk in walks):
        text = f"{counted(unreachable, 'word')} could not be reached in the network, and added no distance."
        yield Note("unreachable_words", text)
    if lacking := [word for word in TARGETS if network.node(word) is None]:
        text = f"The network lacks {listed(lacking)}, so there are no distances to that."
        yield Note("no_distance_to_word", text, "warning")


def _fit_to_all(
    walks: Sequence[Walk],
    sample: Sample,
    network: AssociationNetwork,
    methods: Mapping[str, str],
    held_out: pd.DataFrame,
    options: Options,
) -> TrainedModel:
    features, labels = RecallFeatures.learn(walks), sample.labels
    inputs = features.inputs(walks, FEATURE_SETS[FINAL])
    regressors, accuracies = {}, {}
    for found in accuracy(held_out).set_index("label").loc[list(labels)].itertuples():
        name, rows = found.Index, np.flatnonzero(labels[found.Index].notna())
        regressor = RecallRegressor(methods[name], network=network, seed=options.seed)
        y = labels[name].to_numpy()[rows]
        regressors[name] = regressor.fit_inputs(features, inputs.take(rows), y, sample.people[rows])
        own = held_out[held_out["label"] == name]
        margin = (own["observed"] - own["predicted"]).abs().quantile(min(COVERAGE * (1 + 1 / len(rows)), 1))
        fit = {"r": found.r, "r2": found.r2, "margin": margin}
        fit |= weigh(found, len(set(sample.people[rows])), labels.shape[1], options.repeats)
        accuracies[name] = {"method": methods[name], "n": len(rows)} | fit
    spellings = {entry: form for walk in walks for entry, form in zip(walk.entries, walk.forms, strict=True)}
    sizes = np.quantile([len(walk.forms) for walk in walks], [0.025, 0.975], method="nearest")
    about = {"labels": accuracies, "sizes": [int(sizes[0]), int(sizes[1])], "vectors": VECTORS}
    return TrainedModel(regressors, features, network, dict(sorted(spellings.items())), about)


def _accuracy_by_group(held_out: pd.DataFrame, sample: Sample) -> pd.DataFrame:
    """Of the one model, which learnt from all groups. `bias` is how far it predicts too high."""
    lines, groups = [], sample.study.table["group"]
    held_out = held_out.assign(
        group=groups.array[held_out["row"].to_numpy()], person=sample.people[held_out["row"]]
    )
    for label in sample.labels:
        for group, rows in held_out[held_out["label"] == label].groupby("group"):
            line = {"label": label, "group": group, "n": rows["person"].nunique()}
            if line["n"] >= _FEWEST_IN_A_GROUP:
                line["bias"] = (rows["predicted"] - rows["observed"]).mean()
                line |= accuracy(rows).iloc[0][["mse", "r2", "r"]].to_dict()
            lines.append(line)
    return pd.DataFrame(lines, columns=["label", "group", "n", "bias", "mse", "r2", "r"])


def _centrality_by_position(walks: Sequence[Walk], network: AssociationNetwork) -> pd.DataFrame:
    """For each position, the quartiles of its words' degree and closeness."""
    pairs = (pair for walk in walks for pair in zip(walk.positions, walk.nodes, strict=True))
    known = [(position + 1, node) for position, node in pairs if node is not None]
    placed = pd.DataFrame(known, columns=["position", "node"])
    closeness = {node: network.closeness(node) for node in placed["node"].unique()}
    placed = placed.assign(degree=network.degrees[placed["node"]], closeness=placed["node"].map(closeness))
    by_position = placed.groupby("position")
    quartiles = {
        f"{measure}_{name}": by_position[measure].quantile(share)
        for measure in ("degree", "closeness")
        for name, share in (("q1", 0.25), ("median", 0.5), ("q3", 0.75))
    }
    return pd.DataFrame({"n": by_position.size(), **quartiles}).reset_index()


def _against_labels(measures: pd.DataFrame, labels: pd.DataFrame, groups: np.ndarray) -> pd.DataFrame:
    """Correlations, and high against low scorers.

    Rows of one person are averaged, so that each counts once.
    """
    measures, labels = measures.groupby(groups).mean(), labels.groupby(groups).mean()
    table = pd.DataFrame(
        {"label": label, "measure": measure}
        | correlation(values, scores)
        | {f"split_{key}": value for key, value in high_against_low(values, scores).items()}
        for label, scores in labels.items()
        for measure, values in measures.items()
    )
    table.insert(table.columns.get_loc("p") + 1, "p_adjusted", holm(table["p"]))
    return table.assign(split_p_adjusted=holm(table["split_p"]))
