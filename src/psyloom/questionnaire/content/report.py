"""What the report says of each factor's meaning, and of its confounds."""

import pandas as pd

from psyloom.prose import coefficient, p_value
from psyloom.questionnaire.content.findings import about_confounds, about_meaning
from psyloom.questionnaire.content.keying import LEAST_LOADING
from psyloom.questionnaire.content.result import NOT_SHOWN, Content
from psyloom.questionnaire.presentation import WORDS, Rank, labels, upper_first
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.findings import theme_labels
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.report.columns import P_ADJUSTED, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, Section, number, view
from psyloom.report.references import Citations


def describe(
    content: Content, meanings: Meanings, factors: Factors, tables: Tables, cite: Citations
) -> list[Chapter]:
    table, themes = content.table, theme_labels(meanings.words)
    meaning, confounds = about_meaning(content, meanings, factors), about_confounds(content, factors)
    shown = table.assign(
        label=pd.Series(labels("F", factors.scales, 60)),
        themes=[
            "; ".join(themes[one] for one in own) if isinstance(own, tuple) else "" for own in table["themes"]
        ],
    )
    factor = Column("label", "Factor")
    columns = [factor, Column("verdict", "Meaning", upper_first), Column("words", "Telling words")]
    columns += [Column("themes", "Main themes"), Column("confounded_with", "Confounded with")]
    note = "A main theme is a community that holds most of the words of at least two of the factor's items."
    if (table["verdict"] == NOT_SHOWN).any():
        note += (
            " “Not shown” is no evidence against a factor, since very different sentences can express one "
            "trait."
        )
    views = [
        view("What each factor is about", "factor_content", shown, columns, note=note, for_manuscript=True)
    ]
    if table["p"].count():
        columns = [factor, share("coherence", "Coherence"), share("expected", "Chance"), P_ADJUSTED]
        columns += [
            share("cosine", "Within"),
            share("cosine_other", "With others"),
            number("p_alike", "p", p_value),
        ]
        note = (
            f"These are mean cosines between {meanings.source}. Coherence is that within the factor, after "
            "taking away what the whole scale shares, and its test asks whether the items are set apart "
            "from the rest. Their meaning is shared if they are also more like each other than like the "
            "other items, which the last p tests."
        )
        views.append(
            view(
                "Tests of the factors' meanings",
                "factor_content",
                shown,
                columns,
                note=note,
                for_manuscript=True,
            )
        )
    return [
        Chapter(
            [meaning],
            [Section("What the factors mean", tables=views)],
            [_methods(content, meanings, cite)],
            WORDS - 3,
            Rank.MEANING,
        ),
        Chapter(confounds, place=WORDS - 2.9, rank=Rank.CONFOUNDS),
    ]


def _methods(content: Content, meanings: Meanings, cite: Citations) -> str:
    encoder = meanings.words.encoder
    source = meanings.source[:-1] + f"; {cite(encoder.card.citation)})" if encoder else meanings.source
    text = f"Likeness of meaning was the cosine between {source}."
    if content.table["p"].count():
        text += (
            " A factor's coherence was the mean cosine of its items after centring on the scale's mean "
            f"vector. It was tested one-sidedly against {content.permutations:,} random assignments of the "
            f"items, and adjusted by a two-stage false discovery rate ({cite('benjamini2006')}). A meaning "
            "counted as shared only if, by the same assignments, the items' uncentred cosines with each "
            "other also exceeded those with the other factors' items. Each factor was checked for "
            "coinciding with keying, with negation and with a shared phrase."
        )
    if content.keying:
        text += (
            " An effect of keying was tested by how far the residual correlations followed the items' "
            f"keys, against {content.permutations:,} random keys within the factors, and was reported from "
            f"loadings of {coefficient(LEAST_LOADING)}."
        )
    return text
