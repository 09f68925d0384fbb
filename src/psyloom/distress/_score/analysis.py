"""From a file of word lists and texts to their scores, and the tests on those."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from os import PathLike
from typing import Any

import pandas as pd

from psyloom.distress._score.circumplex import DIMENSIONS, Norms, circumplex_check, read_cuts
from psyloom.distress._score.levels import levels_of
from psyloom.distress._score.options import Options
from psyloom.distress._score.people import check_groups, frequent_words, scores_of_people
from psyloom.distress._score.report import report
from psyloom.distress._score.result import DistressScores
from psyloom.distress._score.units import calibrated, columns_of_totals
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.contrasts import correlation
from psyloom.distress.loading import load_model
from psyloom.distress.responses import ROWS_A_BATCH, Layout, Response, Responses
from psyloom.distress.scorer import SCORED, Scorer
from psyloom.distress.text_scorer import TextScorer
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.learning.text.model import TextModel
from psyloom.notes import Note
from psyloom.options import declared
from psyloom.parallel.parts import ROWS, Parts, map_in_parts
from psyloom.privacy import Privacy
from psyloom.prose import counted, listed
from psyloom.readers import Study
from psyloom.readers.study.design import Design
from psyloom.readers.study.study import leading_columns, typists, unused_covariates
from psyloom.readers.tables.streams import RecordStream
from psyloom.report.comparisons import Compared
from psyloom.runs import analysis
from psyloom.runs.inputs import as_input
from psyloom.stats import compare_measures

_UNSAVED = "unsaved"  # the table of who typed each row, and of the words that moved its scores

_Batch = tuple[list[Response], pd.DataFrame]  # with their part of the study's table


@analysis(Options, report)
def score(options: Options) -> DistressScores:
    """Score each row's `words`, `text` or both, with the built-in scorer or a `model` from `train`.

    Examples
    --------
    >>> from psyloom import distress
    >>> result = distress.score(distress.simulate(20), words="words", id="id", group="group")
    >>> list(result.scores)[:5]
    ['id', 'row', 'group', 'status', 'depression_z']
    """
    privacy, model = Privacy.of(options.keep_words, options.hide_words, options.quotes), options.model
    model = load_model(model) if isinstance(model, str | PathLike) else model
    scorer: Scorer = TextScorer(model) if isinstance(model, TextModel) else model or built_in_scorer()
    named = _columns_for(model, options) if isinstance(model, TextModel) else list(options.text)
    totals = columns_of_totals(options)
    if options.points:
        scorer = replace(built_in_scorer(), has_training_prompts=True)
    # Only a calibration can change the scales, so without one a wrong cut is refused before any work.
    cuts = {} if totals else read_cuts(options, scorer.scales)
    norms = None if options.lexicon is None else Norms.read(options.lexicon)
    texts = [*options.words, *named]
    stream = RecordStream(options.data, texts=texts, sheet=options.sheet, rows=ROWS_A_BATCH)
    columns = {"words": list(options.words), "text": named}
    if not texts:  # a column that is called words or text needs no naming
        columns = {kind: [name for name in stream.first.names if name.casefold() == kind] for kind in columns}
    layout = Layout.find(stream.first, columns["words"], columns["text"], options.missing, privacy)
    responses = Responses.read(
        stream, layout, Design.of(options), {"calibrate": [*totals.values()]} if totals else {}
    )
    study, notes = responses.study, [*stream.notes, *responses.study.notes]
    check_groups(study)
    scorer.fetch_models(bool(columns["text"]), options.progress)
    if totals:
        scorer = calibrated(built_in_scorer(), responses, totals, options)
        cuts = read_cuts(options, scorer.scales)
    names = [scale.name for scale in scorer.scales]

    def origin() -> dict[str, Any]:
        inputs = {"input": stream.checksum(), "model": scorer.checksum, "lexicon": norms and norms.checksum}
        design = options.pick("sheet", "id", "no_id", "occasion", "covariates", "where", "missing")
        design |= options.pick("group", "groups")
        people = None if options.people is None else as_input(declared(Options)["people"], options.people)
        return columns | design | {"people": people} | privacy.origin | inputs

    parts = map_in_parts(
        partial(_score_batch, scorer, norms),
        responses.batches(),
        folder=options.parts,
        origin=origin,
        jobs=options.jobs,
        step="Scoring",
        n_rows=len(study.table),
        progress=options.progress,
    )
    sample = parts.sample(options.seed)
    unsaved = parts.sample(options.seed, name=_UNSAVED)[sample["status"] == SCORED]
    uses = list(dict.fromkeys(scale.use for scale in scorer.scales))
    measures = [*names, *(DIMENSIONS if norms else ())]
    scored = scores_of_people(parts, study, [*measures, *uses], len(sample), options.seed)
    means = scored[measures].groupby(study.table["person"]).mean().reset_index(drop=True)
    compared, about_tests = _compare(scored[names], study, is_trained=model is not None)

    notes += [*(norms.notes if norms else ()), *about_tests, *_about_rows(parts, len(sample), study, scorer)]
    return DistressScores(
        options=options,
        source=stream.source,
        notes=tuple(notes),
        found=columns | study.found | {"cut": cuts} | _models_used(options, has_texts=bool(columns["text"])),
        masked=study.masked,
        study=study,
        parts=parts,
        sample=sample,
        people=means,
        scorer=scorer,
        statuses=parts.counts("status"),
        uses={column: parts.counts(column) for column in uses},
        n_marked=int(parts.counts("risk_language").get(True, 0)),
        levels=levels_of(scored, study.table["person"], scorer),
        correlations=pd.DataFrame(
            {"score_a": a, "score_b": b} | correlation(means[a], means[b]) for a, b in combinations(names, 2)
        ),
        compared=compared,
        circumplex=circumplex_check(means, names, cuts) if norms and len(means) else None,
        words=frequent_words(unsaved, names, privacy.judge()),
        layout=responses.described,
    )


def _columns_for(model: TextModel, options: Options) -> list[str]:
    if options.words:
        raise SettingError(
            f"This model learnt from the text in {listed(model.columns)}, and reads no {option('words')}. "
            f"Name the columns with {option('text')}."
        )
    return model.columns_for(options.text)


def _score_batch(scorer: Scorer, norms: Norms | None, batch: _Batch) -> dict[str, pd.DataFrame]:
    rows, who = batch
    scores, words = scorer.score_and_explain(rows)
    table = pd.concat([leading_columns(who), scores, norms and norms.rate(rows)], axis=1)
    words["typist"] = typists(who, (" ".join(row.texts) for row in rows))
    words["has_hidden"] = [bool(row.private) for row in rows]
    return {ROWS: table.round(6), _UNSAVED: words}  # further digits differ between processors


def _compare(scores: pd.DataFrame, study: Study, *, is_trained: bool) -> tuple[Compared | None, list[Note]]:
    if scores.empty or not {"group", "occasion"} & set(study.table):
        return None, unused_covariates(study, "scores to compare by group or occasion")
    comparison = compare_measures(scores, study.table.loc[scores.index], study.covariates.loc[scores.index])
    # A trained model's scores have the names of measures that the file may hold too.
    labels = {name: f"{'predicted ' * is_trained}{name}" for name in scores}
    compared = Compared(comparison, labels, study.columns)
    return compared, compared.notes


def _about_rows(parts: Parts, n_described: int, study: Study, scorer: Scorer) -> Iterator[Note]:
    if count := sum(int(part["has_hidden"].sum()) for part in parts.each(_UNSAVED, ["has_hidden"])):
        fate = (
            "Names and details were hidden from the model, as they were in its training."
            if isinstance(scorer, TextScorer)
            else "Such words were scored with the rest, and are never named."
        )
        yield Note(
            "hidden_words",
            f"{counted(count, 'row')} held a name, a contact detail or a word that you hid. {fate}",
        )
    if n_described < parts.n_rows:
        everyone = f"{n_described:,} people, drawn at random" if study.n_people > n_described else "everyone"
        yield Note(
            "sampled_rows",
            f"All {parts.n_rows:,} rows were scored and counted. The distributions and the words describe a "
            f"random sample of {n_described:,} of them. Means and tests use all the rows of {everyone}.",
        )


def _models_used(options: Options, *, has_texts: bool) -> dict[str, str]:
    """A model's folder is among the settings by its name."""
    used = {}
    if not isinstance(options.model, str | PathLike):
        used["model"] = "built-in" if options.model is None else "trained"
    if options.model is None or has_texts:  # a trained model asks the encoder which texts are emotional
        used |= built_in_scorer().encoder.settings
    return used
