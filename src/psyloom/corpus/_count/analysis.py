"""Count the words of each text that fall in a dictionary's categories."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from psyloom.corpus._count.comparing import study_components
from psyloom.corpus._count.counting import MEAN_WEIGHT, OWN_COLUMNS, count_batch, coverage_of, totals_of
from psyloom.corpus._count.doubts import doubts_about, notes_on
from psyloom.corpus._count.matches import commonest_matches, privacy_in
from psyloom.corpus._count.options import Options
from psyloom.corpus._count.report import report
from psyloom.corpus._count.result import Counts
from psyloom.corpus.posts.streaming import PostStream
from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.language.cleaning import language_code_of
from psyloom.language.dictionaries import Dictionary, load_dictionaries
from psyloom.language.rules import Language, get_language, languages
from psyloom.parallel.parts import ROWS, discarding_on_refusal
from psyloom.privacy import Privacy
from psyloom.readers.study.design import Design
from psyloom.runs import analysis

_BATCH = 1_000_000  # characters
_TEXTS_READ = 20_000  # to tell their language


@analysis(Options, report)
def count(options: Options) -> Counts:
    """Give each text's rate of each category of words, per 100 words.

    Without a `dictionary`, English texts are scored by built-in lists, which a language model wrote. The
    scores are compared by `group` and occasion, and related to each `outcome`.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus import count
    >>> counts = count(pd.DataFrame({"text": ["I worry about my rent."]})).counts
    >>> counts[["n_words", "i_words", "anxiety", "housing"]].to_numpy().tolist()
    [[5.0, 40.0, 20.0, 20.0]]
    """
    # A faulty dictionary is refused before a long corpus is read.
    dictionary = _with_free_names(load_dictionaries(options.dictionary, "en"))
    privacy = Privacy.of(options.keep_words, options.hide_words)
    stream = PostStream(options.data, options.text, options.sheet, Design.of(options), privacy)
    study, language = stream.study, _language(options.language, stream.texts())
    if dictionary.is_built_in and language.code != "en":
        raise DataError(
            f"The built-in lists are English, and the texts {'are' if options.language else 'seem to be'} in "
            f"{language.name}. Give a dictionary for their language with {option('dictionary')}."
            + f" If they are English, add {option('language', 'en')}."
            * (not options.language)
        )
    privacy = privacy_in(language, privacy)
    task = partial(count_batch, dictionary=dictionary, privacy=privacy, language=language.code)
    rows = stream.map(
        task,
        pd.DataFrame({"place": study.table.index}),
        _BATCH,
        options.parts,
        {"dictionary": dictionary.checksum, "language": language.code},
        processes=True,
        step="Counting",
        **options.pick("jobs", "progress"),
    )
    account, used = stream.account(rows, ROWS)
    with discarding_on_refusal(options.parts):
        account.require(1, "Counting", in_any_language=not dictionary.is_built_in)
        categories, totals = coverage_of(rows, dictionary), totals_of(rows)
        components, on_tests = study_components(rows, categories, used, study, options.seed)
    matches, on_matches = commonest_matches(rows, stream.texts(), dictionary, privacy, language.code)
    lengths = np.concatenate([part["n_words"] for part in rows.each(columns=["n_words"])])
    median, account = float(np.median(lengths[used])), replace(account, language=language)
    doubts = doubts_about(dictionary, categories, median, language)
    on_reading = (note for note in account.notes if note.code != "emoji_found")  # here they may match
    return Counts(
        options=options,
        source=account.source,
        notes=(
            *on_reading,
            *dictionary.notes,
            *doubts,
            *notes_on(categories, totals),
            *on_matches,
            *on_tests,
        ),
        components=tuple(components),
        found={"text": account.column, "language": language.code} | study.found,
        masked=study.masked,
        rows=rows,
        categories=categories,
        matches=matches,
        totals=totals | {"median_words": median},
        doubts=tuple(doubts),
        dictionary=dictionary,
        account=account,
    )


def _with_free_names(dictionary: Dictionary | None) -> Dictionary:
    assert dictionary, "English has lists."
    return dictionary.without_names([*OWN_COLUMNS, *map(MEAN_WEIGHT.format, dictionary.weighted)])


def _language(name: str | None, texts: Iterable[str]) -> Language:
    """Counting needs no pipeline, so a language for which spaCy has none will do."""
    code = name.strip().lower() if name else language_code_of(islice(texts, _TEXTS_READ))
    if code not in languages() and re.fullmatch("[a-z]{2,3}", code):
        return Language(code, f"the language {code!r}", pipeline="")
    return get_language(code)
