"""List the name that is suggested for each real factor, at both of its ends, for a reader to judge.

Usage: python benchmarks/names.py [ITEMS]

The rule was set on these questionnaires. To test it, give an item table with text, subscale and reverse.
"""

import sys

import pandas as pd
from peers import DATA

from psyloom.psychometrics import correlate, ega, keyed_loadings
from psyloom.questionnaire.options import WordOptions
from psyloom.questionnaire.renaming import Renaming
from psyloom.questionnaire.scales.naming import name_factors
from psyloom.questionnaire.words.communities import fit_words
from psyloom.readers import read_survey, read_wording

SETS = {
    "questionnaires/dass42/dass42.csv.gz": {"items": "items.csv"},
    "questionnaires/wpi/data.csv": {"items": "codebook.html"},
    "questionnaires/pwe_raw_layout/data_first300.csv": {"items": "codebook.txt"},
    **{f"questionnaires/{name}/data.csv.gz": {"items": "codebook.txt"} for name in ("rse", "sd3", "hsq")},
    **{
        f"questionnaires/{name}/data.csv": {"items": "codebook.txt"} for name in ("kims", "cfcs", "ipip_disc")
    },
    "reference/bfi/responses.csv": {"items": "items.csv"},
    "reference/spi/responses.csv": {"items": "items.csv"},
    "exports/qualtrics_engagement_numeric.csv": {"columns": "col30:col46"},
    "exports/qualtrics_nature_wellbeing_numeric.csv": {"columns": "CTN_*"},
    "exports/googleforms_dass21_india.csv": {},
}


def names_of(texts: pd.Series, scales: list[pd.Series]) -> pd.DataFrame:
    """Each of `scales` has its items' loadings."""
    words, lines = fit_words(texts, Renaming(), WordOptions()), []
    for end in (sign * loadings for loadings in scales for sign in (1, -1)):
        if (end > 0).any():
            unnamed = pd.Series(None, end.index, dtype="str")
            named = name_factors(pd.Series(1, end.index), unnamed, words, raises=end > 0)
            lines.append((named.at[1, "suggested_name"], " ".join(texts[end[end > 0].nlargest(2).index])))
    return pd.DataFrame(lines, columns=["name", "high end"])


def from_answers(path: str, settings: dict[str, str]) -> pd.DataFrame:
    """For EGA's factors, and for the declared subscales as if they had no names."""
    items = (DATA / path).with_name(settings["items"]) if "items" in settings else None
    survey = read_survey(DATA / path, items, columns=settings.get("columns"))
    pearson, groups = correlate(survey, method="pearson"), [ega(survey).factors, survey.items["subscale"]]
    scales = dict.fromkeys(tuple(own) for one in groups for own in one.groupby(one).groups.values())
    return names_of(
        survey.items["text"], [keyed_loadings(pearson.loc[list(own), list(own)]) for own in scales]
    )


def from_keys(path: str) -> pd.DataFrame:
    items, _ = read_wording(path)
    signs = 1.0 - 2 * items["reverse"].astype(float)
    return names_of(items["text"], [own for _, own in signs.groupby(items["subscale"])])


if __name__ == "__main__":
    table = (
        from_keys(sys.argv[1]) if sys.argv[1:] else pd.concat([from_answers(*one) for one in SETS.items()])
    )
    print(table.dropna().to_csv(sep="\t", index=False))
    print(f"{table['name'].count()} of {len(table)} high ends got a name")
