"""Which rows can be learnt from, which belong together, and which class is the positive one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from psyloom.corpus.classification.measures import Codes
from psyloom.corpus.posts.reading import Posts
from psyloom.doors import command, option
from psyloom.errors import DataError, SettingError
from psyloom.learning.folds import independent_units
from psyloom.notes import Note
from psyloom.privacy import label_notes, token_of
from psyloom.prose import counted, listed, shortened
from psyloom.readers.cells import to_numbers
from psyloom.readers.study.study import WORDS_OF_A_COPY
from psyloom.readers.study.traits import hidden_labels
from psyloom.readers.tables.labels import in_order

FOLDS = 5
NO_LABEL, RARE_CLASS = "no label", "rare class"

_FEWEST_TEXTS = 20
_MOST_CLASSES = 50
_STEPS_OF_A_RATING = 5
_MOST_IN_RARE_CLASSES = 0.1
_ABSENT = re.compile(
    r"false|n|neg(ative)?|controls?|none|normal|neutral|healthy|calm|other|absent|low|ham|non.*|(no|not)([\W_].*)?"
)
_PRESENT = re.compile(r"true|y|yes|pos(itive)?|present|high|cases?")


class TrainingSet(NamedTuple):
    table: pd.DataFrame  # every row: the leading columns, status, label
    column: str  # of the labels
    rows: pd.Index  # those to learn from
    classes: list[str]
    actual: Codes  # by row of `rows`
    units: pd.Series  # likewise: those with one number stay in one fold
    copies: pd.Series  # likewise: one number for those that count as one text
    hidden: dict[str, str]  # the stand-ins for labels, by `token_of`
    notes: list[Note]


def training_set(posts: Posts, labels: pd.Series) -> TrainingSet:
    if (column := str(labels.name)) == posts.column:
        raise SettingError(
            f"{option('label')} and {option('text')} both name {column}. Give {option('label')} the column "
            "of classes."
        )
    posts.require(_FEWEST_TEXTS, "Training a classifier")
    hidden = hidden_labels(labels, posts.study.table["typist"], posts.shown.privacy, "class")
    labels = labels.replace(hidden)
    table = posts.table.drop(columns="text").assign(label=labels)
    unlabelled = posts.used[labels[posts.used].isna()]
    table.loc[unlabelled, "status"] = NO_LABEL
    rows, notes = posts.used.difference(unlabelled), []
    if len(unlabelled):
        text = f"{counted(len(unlabelled), 'text')} had no label, and played no part."
        notes.append(Note("no_label", text, "warning"))
    notes += label_notes(hidden, column)

    wording = posts.table.loc[rows, "text"].map(lambda text: " ".join(re.findall(r"\w+", text.casefold())))
    repeats = pd.Series(pd.factorize(wording)[0], index=rows)
    if rare := _rare_classes(labels[rows], repeats):
        is_rare = labels[rows].isin(rare).to_numpy()
        table.loc[rows[is_rare], "status"] = RARE_CLASS
        rows, repeats = rows[~is_rare], repeats[~is_rare]
        text = (
            f"Classes with fewer than {FOLDS} different texts cannot be tested in {FOLDS} folds, and were "
            f"left out with their {counted(is_rare.sum(), 'text')}: {_named(rare)}."
        )
        notes.append(Note("rare_classes", text, "warning"))
    labels, people = labels[rows], posts.people[rows]
    units = pd.Series(independent_units(people, repeats), index=rows)
    _check_spread(units.groupby(labels).nunique(), posts)
    # People in different units who gave the same short answer each gave it of their own accord.
    owners = units.where(wording[rows].str.count(" ") + 1 < WORDS_OF_A_COPY, -1)
    copies = repeats.groupby([repeats, owners]).ngroup()
    if count := copies.duplicated().sum():
        text = (
            f"{counted(count, 'text')} repeated an earlier one. No model was tested on a copy of what it "
            "learnt."
        )
        if disputed := (labels.groupby(copies).nunique() > 1).sum():
            text += f" The copies of {counted(disputed, 'text')} differ in their labels."
        notes.append(Note("repeated_texts", text, "warning" if disputed else "info"))
    classes, tokens = in_order(labels.unique().tolist()), {token_of(name): hidden[name] for name in hidden}
    actual = pd.Index(classes).get_indexer(labels)
    return TrainingSet(table, column, rows, classes, actual, units, copies, tokens, notes)


def refuse_a_rating(labels: pd.Series) -> None:
    """As classes, a 7 that is called 8 would be as wrong as one that is called 1."""
    numbers = to_numbers(labels.dropna())
    if numbers.nunique() >= _STEPS_OF_A_RATING and numbers.notna().mean() > 1 - _MOST_IN_RARE_CLASSES:
        raise SettingError(
            f"Is {labels.name} a rating? It holds {numbers.nunique():,} different numbers, from "
            f"{numbers.min():g} to {numbers.max():g}. If it is, use {command('corpus relate')} with "
            f"{option('outcome', str(labels.name))}, which keeps their order. If they stand for classes in "
            f"no order, add {option('as_classes', True)}."
        )


def _check_spread(units: pd.Series, posts: Posts) -> None:
    """`units` counts those of each class."""
    if units.min() < FOLDS:
        raise DataError(
            f"Rows that share {posts.study.columns['person']} or a text stay in one fold, and the class "
            f"{units.idxmin()} has only {counted(units.min(), 'such set')} of rows. {FOLDS} folds need "
            f"{FOLDS}. If another column marks people, name it with {option('by')}. To test the model only "
            f"on further texts of the same people, add {option('no_id', True)}."
        )


def choose_positive(labels: pd.Series, classes: Sequence[str], named: str | None) -> str | None:
    """None for more than two classes, unless one is named."""
    if named is not None:
        matches = [name for name in classes if name.casefold() == named.strip().casefold()]
        if not matches:
            raise SettingError(f"{option('positive')} must be one of {_named(classes)}, but it is {named!r}.")
        return matches[0]
    if len(classes) > 2:
        return None
    if to_numbers(pd.Series(classes, dtype="str")).notna().all():
        return classes[1]
    sizes = labels.value_counts()

    def evidence(name: str) -> tuple[int, int]:
        folded = name.casefold()
        return bool(_PRESENT.fullmatch(folded)) - bool(_ABSENT.fullmatch(folded)), -sizes.get(name, 0)

    return max(reversed(classes), key=evidence)


def _rare_classes(labels: pd.Series, repeats: pd.Series) -> list[str]:
    """Refuse labels that leave nothing to learn."""
    column, sizes = labels.name, repeats.groupby(labels).nunique()
    rare = sizes.index[sizes < FOLDS].tolist()
    if len(labels) < _FEWEST_TEXTS:
        raise DataError(
            f"Training a classifier needs at least {_FEWEST_TEXTS} labelled texts, and {column} labels "
            f"{len(labels)}. Label more rows, or name another column with {option('label')}."
        )
    if len(sizes) == 1:
        raise DataError(
            f"There is only one class: every text has the label {_named(sizes.index)} in {column}. A "
            "classifier needs examples of at least two. Add rows of another class, or name another column "
            f"with {option('label')}."
        )
    if len(sizes) - len(rare) > _MOST_CLASSES or len(rare) > _MOST_CLASSES:
        raise DataError(
            f"{column} has {len(sizes):,} different values, and the limit is {_MOST_CLASSES} classes. Merge "
            f"some, or name another column with {option('label')}."
        )
    if len(sizes) - len(rare) < 2 or labels.isin(rare).mean() > _MOST_IN_RARE_CLASSES:
        raise DataError(
            f"Each class needs at least {FOLDS} different texts, one for each fold. In {column} there are "
            f"too few for {_named(rare)}. Add texts, or merge classes."
        )
    return rare


def _named(classes: Sequence[str]) -> str:
    return listed(shortened(name, 30) for name in classes)
