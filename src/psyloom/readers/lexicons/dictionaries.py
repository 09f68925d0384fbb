"""Read a dictionary for counting words: LIWC's .dic or .dicx, or a table of terms, categories and weights."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import counted, listed, shortened
from psyloom.readers.cells import as_text, folded, to_numbers
from psyloom.readers.lexicons.liwc import WordDictionary, as_entry, is_liwc, parse_liwc
from psyloom.readers.tables.delimited import parse_grid
from psyloom.readers.tables.files import FilePath, SeveralSheetsError, read_grid, read_text
from psyloom.readers.tables.formats import file_format

_INTERCEPT = "_intercept"
_TERM = re.compile(
    r"(?:.* )?(?:(?:dic)?terms?|words?|entry|entries|tokens?|lemma|phrase|feat|ngram|wort|palabra|parola|mot)"
)
_CATEGORY = re.compile(
    r"categor(?:y|ies|ia|ie)|kategorie|cat|class|label|emotion|sentiment|affect ?(?:dimension|category)|topic"
)
_WEIGHT = re.compile(r"(?:.* )?(?:weights?|score|value|association|associationflag|intensity|gewicht|peso)")
_ROW_NUMBERS = ("", "id", "index", "unnamed 0")
_MARKS = {"x": 1.0, "true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_MOST_CATEGORIES = 2_500
_LAYOUTS = (
    "A dictionary is a LIWC .dic file, a table with the columns term, category and perhaps weight, or a "
    "table with the column term and a column of X or weights for each category, as a .dicx file is."
)


def read_dictionary(path: FilePath) -> WordDictionary:
    """The contents tell the layout, whatever the file's ending."""
    path = Path(path)
    if file_format(path) == "Excel":
        try:
            grid, _ = read_grid(path, None)
        except SeveralSheetsError as reason:
            raise DataError(
                f"{path.name} has several sheets that could hold a dictionary. Save each as its own file."
            ) from reason
    elif is_liwc(text := read_text(path)) or (
        path.suffix.lower() == ".dic" and "dicterm" not in text.lower()
    ):
        return parse_liwc(text, path.name)
    elif _is_a_list(lines := text.splitlines()):
        grid = pd.DataFrame(lines, range(1, len(lines) + 1))
    else:
        grid = parse_grid(text, path.name)
    cells = grid.astype(object).map(as_text).astype("str")
    cells = cells.loc[cells.ne("").any(axis=1), cells.ne("").any()]
    if cells.empty:
        raise DataError(f"{path.name} is empty. {_LAYOUTS}")
    return _dictionary(*_long_table(cells, path.name), path.name)


def _is_a_list(lines: list[str]) -> bool:
    """One entry a line. A few, such as ;) or "well, yes", may hold what would part a table's cells."""
    return 10 * sum(bool(re.search(r'[\t,;|"]| [-+]?[\d.]+$', line)) for line in lines) < len(lines)


def _long_table(cells: pd.DataFrame, source: str) -> tuple[pd.DataFrame, list[Note]]:
    """Term, category and weight, as they are written, under the number of their row in the file."""
    cells = _from_header(cells)
    header, body, own_name = cells.iloc[0], cells.iloc[1:], source.split(".")[0] or source
    names = header.map(folded)
    terms, categories, weights = (
        list(names.index[names.map(lambda name, kind=kind: bool(kind.fullmatch(name)))])
        for kind in (_TERM, _CATEGORY, _WEIGHT)
    )
    is_numeric = (body if len(body) else cells).apply(_holds_weights).astype(bool)
    is_numeric.iloc[0] &= not is_numeric.all()  # yes, no and 1 can be terms too
    texts, numbers = list(cells.columns[~is_numeric]), list(cells.columns[is_numeric])
    terms, categories = ([place for place in places if place in texts] for places in (terms, categories))
    has_a_number = _values(header[numbers]).notna().any() and (len(numbers) == 1 or not terms)
    recurs = not terms and any(body[place].eq(header[place]).any() for place in texts)  # cat,animal
    if has_a_number or recurs or not (terms or categories or numbers):
        return _without_header(cells, texts, numbers, own_name, source), []
    # A translated lexicon has the English word first, and the translation after it.
    terms = terms or [place for place in texts if place not in categories][:1]
    if body.empty or not terms:
        raise DataError(f"{source} lists no words. {_LAYOUTS}")
    term, others = terms[-1], [place for place in texts if place not in terms]
    numbers = [place for place in numbers if names[place] not in _ROW_NUMBERS]
    if not categories and weights and len(numbers) <= 2:  # topics may be numbered
        categories = [place for place in numbers if _CATEGORY.fullmatch(names[place])]
    if not categories and len(others) == 1 and (not numbers or numbers == weights):
        categories = others
    if categories:
        numbers = [place for place in numbers if place not in categories]
        weights = [place for place in weights if place not in categories] or numbers
        if len(weights) > 1:
            raise DataError(
                f"{source} has several columns that could hold the weights: {listed(header[weights])}. "
                "Call one of them weight, and the others something else."
            )
        used = [term, categories[0], *weights]
        columns = {"category": body[categories[0]], "weight": body[weights[0]] if weights else "1"}
        table = pd.DataFrame({"term": body[term], **columns})
    elif numbers:
        used = [term, *numbers]
        titles = header[numbers].replace(dict.fromkeys(header[names.isin(["weight", "score"])], own_name))
        if len(twice := titles[titles.duplicated()]):
            raise DataError(f"{source} has two columns called {twice.iloc[0]}. Give each its own name.")
        table = pd.concat(
            pd.DataFrame({"term": body[term], "category": title, "weight": body[place].replace("", "none")})
            for place, title in titles.items()
        )
    elif others:
        raise DataError(f"{source} has no column of categories or of weights. {_LAYOUTS}")
    else:
        used, table = [term], pd.DataFrame({"term": body[term], "category": own_name, "weight": "1"})
    unused = header.drop(used)[~names.drop(used).isin(_ROW_NUMBERS)]
    text = f"The words of {source} are from its column {header[term]}. Not used: {listed(unused)}."
    return table, [Note("dictionary_columns_unused", text)] * bool(len(unused))


def _from_header(cells: pd.DataFrame) -> pd.DataFrame:
    """Without the lines of a title or a licence, which fill one cell each."""
    is_full = cells.ne("").sum(axis=1) > 1
    return cells.loc[is_full.idxmax() :] if is_full.mean() > 0.5 else cells


def _without_header(
    cells: pd.DataFrame, texts: list[int], numbers: list[int], own_name: str, source: str
) -> pd.DataFrame:
    """NRC's word, emotion and number, a word and its weight, a word and its category, or words alone."""
    if not 1 <= len(texts) <= 2 or len(numbers) > 1:
        raise DataError(f"The first row of {source} should name its columns. {_LAYOUTS}")
    category = min(reversed(texts), key=lambda place: cells[place].nunique())
    term = next((place for place in texts if place != category), category)
    if len(texts) == 2 and len(cells) > 20 and cells[category].nunique() > 0.5 * len(cells):
        raise DataError(f"No column of {source} holds categories, since few values repeat. {_LAYOUTS}")
    return pd.DataFrame(
        {
            "term": cells[term],
            "category": cells[category] if len(texts) == 2 else own_name,
            "weight": cells[numbers[0]] if numbers else "1",
        }
    )


def _values(cells: pd.Series) -> pd.Series:
    return cells.str.lower().map(_MARKS).astype(float).fillna(to_numbers(cells))


def _holds_weights(cells: pd.Series) -> bool:
    filled = cells[cells != ""]
    return filled.empty or bool(_values(filled).notna().mean() >= 0.5)


def _dictionary(table: pd.DataFrame, notes: list[Note], source: str) -> WordDictionary:
    # Joy, joy and "joy." are one category, under its first spelling.
    alike = table["category"].astype("str").str.normalize("NFKC").str.casefold().str.rstrip(".").to_numpy()
    table = table.assign(category=table["category"].groupby(alike).transform("first"))
    categories = tuple(name for name in table["category"].unique() if name)
    if len(categories) > _MOST_CATEGORIES:
        raise DataError(
            f"{source} would have {len(categories):,} categories, and at most {_MOST_CATEGORIES:,} can be "
            f"counted. {_LAYOUTS}"
        )
    table = table[~table["weight"].str.lower().isin(["none", "na", "nan"])]
    table = table.assign(term=table["term"].map(as_entry), value=_values(table["weight"]))
    for is_faulty, fault in (
        (table["term"] == "", "has no term. Add the term, or delete the row"),
        (table["category"] == "", "gives {term!r} no category. Add one, or delete the row"),
        (~np.isfinite(table["value"]), "gives {term!r} the weight {weight!r}. Write a number or X there"),
    ):
        if is_faulty.any():
            first = table[is_faulty].sort_index(kind="stable").iloc[0]
            problem = fault.format(term=shortened(first["term"], 30), weight=shortened(first["weight"], 20))
            raise DataError(f"Row {first.name} of {source} {problem}.")
    is_intercept = table["term"] == _INTERCEPT
    intercepts = dict(table.loc[is_intercept, ["category", "value"]].itertuples(index=False))
    entries: dict[str, frozenset[str]] = defaultdict(frozenset)
    weights, doubled = {}, set[str]()
    for category, own in table[~is_intercept].groupby("category", sort=False):
        is_graded = bool(intercepts) or not own["value"].isin([0, 1]).all()
        # Among ratings 0 is a rating. Where most values are 0, it says that a word is not in the category.
        if not is_graded or own["value"].eq(0).mean() > 0.5:
            own = own[own["value"] != 0]
        by_term = own.groupby("term", sort=False)["value"]
        for term in own["term"].tolist():
            entries[term] |= {str(category)}
        if is_graded:
            weights[str(category)] = by_term.mean().to_dict()
            doubled.update(own["term"][by_term.transform("nunique") > 1])
    if not entries:
        raise DataError(f"{source} puts no word in any category. {_LAYOUTS}")
    if doubled:
        text = (
            f"In {source}, {counted(len(doubled), 'term')} had several weights in one category, and got "
            "their mean."
        )
        notes = [*notes, Note("weights_averaged", text, "warning")]
    return WordDictionary(source, categories, dict(entries), tuple(notes), weights, intercepts)
