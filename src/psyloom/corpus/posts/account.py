"""What became of the rows of a corpus: as counts, in notes, and for the methods paragraphs."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.language import cleaning
from psyloom.language.rules import Language
from psyloom.notes import Note
from psyloom.privacy import FEWEST_PEOPLE
from psyloom.prose import counted, listed
from psyloom.readers.study.study import Study
from psyloom.report.columns import rows_view
from psyloom.report.document import Section

_REASONS = {
    cleaning.EMPTY: "empty or deleted",
    cleaning.SPREADSHEET_ERROR: "holding a spreadsheet's error such as #NAME?",
    cleaning.NO_WORDS: "without words",
    cleaning.NOT_ENGLISH: "not in English",
    cleaning.OTHER_LANGUAGE: "not in {language}",
    cleaning.NON_ANSWER: "holding a non-answer such as “No comment”",
}

CLEANING = (
    "Markup was removed, texts that were empty or not in the corpus's language were left out, and names, "
    "links and contact details were hidden."
)


@dataclass(frozen=True)
class Account:
    source: str
    column: str
    statuses: Mapping[str, int]  # rows, by `cleaning.STATUSES`
    found: Mapping[str, int]  # how many rows held each of `cleaning.FOUND`
    reader_notes: tuple[Note, ...]
    study: Study
    on_people: str  # for the methods: how many people the usable texts are from, if fewer than texts
    language: Language

    @property
    def n_rows(self) -> int:
        return sum(self.statuses.values())

    @property
    def n_texts(self) -> int:
        return self.statuses.get(cleaning.USED, 0)

    def facts(self, source: str) -> dict[str, str]:
        """For a report's "What was read". `source` is the result's, since a demo renames it."""
        return {
            "Source": f"{source}, column {self.column}",
            "Texts": f"{self.n_texts:,} usable, in {counted(self.n_rows, 'row')}",
            **({} if self.language.code == "en" else {"Language": self.language.name}),
        } | self.study.facts

    @property
    def summary(self) -> dict[str, object]:
        foreign = cleaning.NOT_ENGLISH if self.language.code == "en" else cleaning.OTHER_LANGUAGE
        usual = (cleaning.EMPTY, cleaning.SPREADSHEET_ERROR, cleaning.NO_WORDS, foreign)
        return self.study.summary | {
            "n_texts": self.n_texts,
            "left_out": {
                status: self.statuses.get(status, 0)
                for status in _REASONS
                if status in usual or status in self.statuses
            },
            "texts_with": {kind: self.found.get(kind, 0) for kind in cleaning.FOUND},
        }

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = [*self.reader_notes, *self.study.notes]
        if self._left_out:
            text = f"{counted(self.n_rows - self.n_texts, 'row')} had no text to analyse: {self._left_out}."
            notes.append(Note("rows_without_text", text, "warning"))
        if self.statuses.get(cleaning.SPREADSHEET_ERROR):
            text = (
                "A spreadsheet writes #NAME? over a text that starts with -, + or =. The original export may "
                "still have those texts."
            )
            notes.append(Note("spreadsheet_errors", text, "warning"))
        if self.statuses.get(cleaning.NON_ANSWER):
            text = (
                "The status in tables/posts.csv shows which texts were taken for non-answers. To analyse "
                f"them, add {option('keep_non_answers', True)}."
            )
            notes.append(Note("non_answers", text))
        return (*notes, *cleaning.about_found(self.found))

    def require(self, fewest: int, purpose: str, *, in_any_language: bool = False) -> None:
        """`purpose` completes "... needs at least so many texts", as "Finding themes" does."""
        if self.n_texts < fewest:
            texts = counted(fewest, "text" if in_any_language else f"{self.language.name} text")
            raise DataError(
                f"{purpose} needs at least {texts}, and the column {self.column} "
                f"of {self.source} has {self.n_texts:,}"
                + (f" (left out: {self._left_out})" if self._left_out else "")
                + f". Check that {option('text')} names the column of texts, or add more rows."
            )

    @property
    def _left_out(self) -> str:
        return listed(
            f"{self.statuses[status]:,} {why.format(language=self.language.name)}"
            for status, why in _REASONS.items()
            if self.statuses.get(status)
        )


def rows_section(rows: pd.DataFrame) -> Section:
    return Section("The data in detail", tables=[rows_view(rows)], folded=True)


def left_out_words(of: str, quotes: bool, n_hide_words: int) -> str:
    """Sentences to follow another, each after a space."""
    rare = f" Words that no dictionary had and fewer than {FEWEST_PEOPLE} people used were left out of {of}."
    chosen = f" We also hid {counted(n_hide_words, 'word or phrase', 'words or phrases')} of our choice."
    return ("" if quotes else rare) + (chosen if n_hide_words else "")
