"""What the features' tables and chapters share, so that one thing is shown in one way."""

from enum import IntEnum, auto

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import shortened
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column
from psyloom.report.references import Citations

# The report's main parts. A chapter's `place` is one of these, or lies a little before or after one.
SAMPLE, FACTORS, WORDS, GROUPS, DETAIL = 0, 10, 20, 30, 40
SCALES = FACTORS + 2


class Rank(IntEnum):
    """The order of the findings, the most useful first. Only the first six open the report."""

    STRUCTURE = auto()
    CONFIRMATION = auto()
    CHANGED_BY_CARELESS = auto()
    MODEL_WARNINGS = auto()
    INVARIANCE = auto()
    BAD_FIT = auto()
    CONFOUNDS = auto()
    RELIABILITY = auto()
    VALIDITY = auto()
    RIVALS = auto()
    SCORES = auto()
    CONSTRUCTS = auto()
    MEANING = auto()
    PARAPHRASES = auto()
    ITEMS = auto()
    SEMANTIC_LOADINGS = auto()
    NETWORKS = auto()
    STABILITY = auto()
    REDUNDANCY = auto()
    NO_PARAPHRASES = auto()
    WORDING_OVERLAP = auto()
    NO_WORDING = auto()
    AGREEMENT = auto()


SUGGESTED, UNCHECKED = " (suggested)", " (direction unchecked)"

CORRELATION_NAMES = {
    "polychoric": "polychoric",
    "pearson": "Pearson",
    "spearman": "Spearman",
    "mixed": "polychoric, polyserial and Pearson",
}

ITEM, TEXT = Column("item", "Item"), Column("text", "Wording")
PAIR = (Column("item_a", "Item"), Column("item_b", "With"))
WORDED_PAIR = (PAIR[0], Column("text_a", "Wording"), PAIR[1], Column("text_b", "Wording"))


def numbered(key: str, heading: str, prefix: str = "F") -> Column:
    return Column(key, heading, f"{prefix}{{:.0f}}".format)


FACTOR = numbered("factor", "Factor")


def upper_first(name: str) -> str:
    return name[0].upper() + name[1:]


def labels(prefix: str, table: pd.DataFrame, width: int = 40) -> dict[int, str]:
    """'F1 Stress', or with its top words where it has no name."""
    return {
        number: short_label(f"{prefix}{number} {name}".strip(), width)
        for number, name in table["name"].fillna(table["top_words"]).fillna("").items()
    }


def sentence_labels(scales: pd.DataFrame) -> dict[int, str]:
    """Where a label runs on into a sentence, a factor's words need brackets."""
    return labels("F", scales.assign(top_words="(" + scales["top_words"].astype("str") + ")"), 80)


def short_label(label: str, width: int) -> str:
    """Shortening spares a name's mark."""
    mark = next((mark for mark in (SUGGESTED, UNCHECKED) if label.endswith(mark)), "")
    return shortened(label.removesuffix(mark), width) + mark


def with_texts(pairs: pd.DataFrame, texts: pd.Series) -> pd.DataFrame:
    return pairs.assign(text_a=pairs["item_a"].map(texts), text_b=pairs["item_b"].map(texts))


def matrix_table(matrix: pd.DataFrame) -> pd.DataFrame:
    return matrix.rename_axis("item").reset_index(allow_duplicates=True)


def absent(*notes: Note) -> tuple[None, Component]:
    """What a feature hands over when it was not run, with the notes that say why."""
    return None, Component({}, _no_chapters, notes)


def _no_chapters(tables: Tables, cite: Citations) -> list[Chapter]:
    return []
