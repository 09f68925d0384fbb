"""Train on free text, with the estimator of `corpus relate`."""

from dataclasses import replace

from psyloom.distress._score.people import check_groups
from psyloom.distress._train.options import Options
from psyloom.distress._train.result import TextTraining
from psyloom.distress._train.sample import read_labels
from psyloom.language.cleaning import about_found
from psyloom.language.dictionaries import load_dictionaries
from psyloom.language.encoders import load_encoder
from psyloom.learning.text.report import prediction_component
from psyloom.learning.text.sample import read_sample
from psyloom.learning.text.training import read_texts, train
from psyloom.privacy import Privacy
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.reading import read_study
from psyloom.readers.tables.records import read_records
from psyloom.report.component import Component, no_chapters


def train_on_texts(options: Options) -> TextTraining:
    privacy, progress = Privacy.of(options.keep_words, options.hide_words), options.progress
    records = read_records(options.data, texts=options.text, sheet=options.sheet)
    places = list(dict.fromkeys(place for name in options.text for place in records.places(name, "text")))
    study = read_study([records], Design.of(options), Content(places), privacy, {"label": options.label})
    check_groups(study)
    labels, notes = read_labels(study.further["label"], options.missing, study.unit)
    sample = read_sample(
        records.only(study.chosen), places, study, labels, "label", privacy, "en", progress, options.jobs
    )
    dictionary, encoder = load_dictionaries((), "en"), load_encoder(progress=progress)
    training = train(sample, read_texts(sample, dictionary, encoder, options), dictionary, encoder, options)
    training = training._replace(model=replace(training.model, kind=options.about.command))
    rows = {"rows": study.account(sample.statuses.value_counts().to_dict())}
    own = Component(rows, no_chapters, summary=study.summary | {"n_texts": len(sample.texts)})
    notes = [*notes, *about_found(sample.found), *sample.notes, *sample.shown.notes]
    return TextTraining(
        options=options,
        source=records.source,
        notes=(*records.notes, *study.notes, *notes),
        found={"text": list(sample.texts), "label": list(labels)} | study.found | encoder.identity.settings,
        masked=study.masked,
        components=(own, prediction_component(training, sample.adjusted_for)),
        model=training.model,
        adjusted_for=sample.adjusted_for,
        study=study,
        on_people=study.methods(sample.texts.index, "text"),
    )
