"""From a file of texts and scores to what goes with the scores, and a model that predicts them."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike

from psyloom.corpus._relate.associations import associate
from psyloom.corpus._relate.features import features_of
from psyloom.corpus._relate.options import Options
from psyloom.corpus._relate.report import report
from psyloom.corpus._relate.result import Relation
from psyloom.corpus.posts.account import Account
from psyloom.corpus.posts.reading import study_of, text_places
from psyloom.corpus.themes.levels.saved import about_distance, check_language
from psyloom.corpus.themes.model import ThemeModel
from psyloom.doors import option
from psyloom.language.dictionaries import Dictionary, load_dictionaries
from psyloom.language.encoders import Encoder, load_encoder, load_same_encoder
from psyloom.learning.text.report import prediction_component
from psyloom.learning.text.sample import Sample, read_sample
from psyloom.learning.text.training import read_texts, train
from psyloom.notes import Note
from psyloom.privacy import Privacy
from psyloom.prose import listed
from psyloom.readers.study.design import Design
from psyloom.readers.tables.records import read_records
from psyloom.report.component import Component, no_chapters
from psyloom.runs import analysis


@analysis(Options, report)
def relate(options: Options) -> Relation:
    """Test words, phrases, themes and categories against each `outcome`, and train a model to predict it.

    All effects are given the `covariates` and the length of the text. A person's rows stay in one fold.

    Examples
    --------
    >>> from psyloom.corpus import relate, simulate_posts
    >>> result = relate(simulate_posts(120), outcome="label", no_id=True, encoder=False)
    >>> result.findings[0].code
    'language_predicts'
    """
    privacy, progress = Privacy.of(options.keep_words, options.hide_words, options.quotes), options.progress
    themes = ThemeModel.load(options.themes) if isinstance(options.themes, str | PathLike) else options.themes
    given = load_dictionaries(options.dictionary, "en") if options.dictionary else None
    records = read_records(options.data, texts=options.text or ["text"], sheet=options.sheet)
    places = text_places(records, options.text)
    study = study_of([records], places, replace(Design.of(options), compares_groups=False), privacy, None)
    chosen = records.only(study.chosen)
    sample = read_sample(
        chosen, places, study, study.outcomes, "outcome", privacy, options.language, progress, options.jobs
    )
    dictionary, encoder = (
        given or load_dictionaries((), sample.language.code),
        _encoder(sample, themes, options),
    )

    readings = read_texts(sample, dictionary, encoder, options)
    progress("Finding themes", 0, 0)
    features = features_of(sample, readings, dictionary, themes, encoder, options.min_people, options.seed)
    effects, tests = associate(sample, features, options)
    training = train(sample, readings, dictionary, encoder, options)

    statuses, on_people = sample.statuses.value_counts().to_dict(), study.methods(sample.texts.index, "text")
    columns = listed(sample.texts)
    account = Account(
        records.source, columns, statuses, sample.found, records.notes, study, on_people, sample.language
    )
    tables = {"associations": effects, "association_tests": tests, "rows": study.account(statuses)}
    summary = account.summary | {"n_tested": len(effects), "n_significant": int(tests["n_significant"].sum())}
    found = {"text": list(sample.texts), "outcome": list(sample.outcomes), "language": sample.language.code}
    return Relation(
        options=options,
        source=records.source,
        notes=(*account.notes, *sample.notes, *sample.shown.notes, *_about_dictionary(dictionary, sample)),
        found=found | study.found | (encoder.identity.settings if encoder else {}),
        masked=study.masked,
        components=(
            *(about_distance(features.n_far, len(sample.texts)) if themes else ()),
            Component(tables, no_chapters, summary=summary),
            prediction_component(training, sample.adjusted_for),
        ),
        model=training.model,
        adjusted_for=sample.adjusted_for,
        account=account,
    )


def _encoder(sample: Sample, themes: ThemeModel | None, options: Options) -> Encoder | None:
    if not options.encoder:
        return None
    run = options.pick("encoder_model", "progress")
    if themes is None:
        return load_encoder(sample.language, **run)
    check_language(themes, sample.language)
    return load_same_encoder(themes.encoder, **run)


def _about_dictionary(dictionary: Dictionary | None, sample: Sample) -> Iterator[Note]:
    if dictionary:
        yield from dictionary.notes
        return
    text = (
        f"The built-in word lists are English, so no categories were counted. {option('dictionary')} takes "
        f"one in {sample.language.name}."
    )
    yield Note("no_dictionary", text)
