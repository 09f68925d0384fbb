"""What the report says of each factor's meaning, and of its confounds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, in_series, listed, p_statement, spanned
from psyloom.questionnaire.content.keying import LEAST_LOADING, KeyingEffect, Opposite
from psyloom.questionnaire.content.phrasing import Feature
from psyloom.questionnaire.presentation import WORDS, Rank, labels, upper_first
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.findings import theme_labels
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.report.columns import P_ADJUSTED, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, Section, view
from psyloom.report.references import Citations
from psyloom.stats.significance import is_borderline

SHARED, NOT_SHOWN, UNTESTED = "shared", "not shown", "untested"

_MOST_DESCRIBED, _WORDS_IN_A_FINDING = 5, 4


class Marked(NamedTuple):
    """A feature that picks out a factor, whose items share no clear meaning beyond it."""

    feature: Feature
    inside: int  # items that have it
    users: int
    p: float  # of the shared meaning without it


@dataclass(frozen=True, eq=False)
class Content:
    table: pd.DataFrame = field(repr=False)  # by factor
    opposed: dict[int, Opposite]
    marked: dict[int, Marked]
    keying: KeyingEffect | None
    raises: pd.Series = field(repr=False)  # by item, whether agreeing raises its factor's score
    permutations: int


def describe(
    content: Content, meanings: Meanings, factors: Factors, tables: Tables, cite: Citations
) -> list[Chapter]:
    table, themes = content.table, theme_labels(meanings.words)
    names = labels("F", factors.scales, 60)
    meaning = (
        _about_meaning(content, factors) if table["p"].count() else _description(table, meanings, factors)
    )
    confounds = [
        *_about_opposites(content, names),
        *_about_keying(content, factors, names),
        *_about_marks(content, names),
    ]
    shown = table.assign(
        label=pd.Series(names),
        themes=[
            "; ".join(themes[one] for one in own) if isinstance(own, tuple) else "" for own in table["themes"]
        ],
    )
    columns = [
        Column("label", "Factor"),
        Column("verdict", "Meaning", upper_first),
        share("coherence", "Cosine"),
    ]
    columns += [share("expected", "Expected"), P_ADJUSTED, Column("words", "Words that carry it")]
    columns += [Column("themes", "Main themes"), Column("confounded_with", "Confounded with")]
    note = (
        f"Cosine is the mean within the factor, between {meanings.source}. A main theme is a community that "
        "holds most of the words of at least two of its items."
    )
    if table["p"].count():
        note += (
            " Expected is what their cosines with the other factors' items would give. “Not shown” is no "
            "evidence against a factor, since items can express one trait in very different words."
        )
    views = [
        view("What each factor is about", "factor_content", shown, columns, note=note, for_manuscript=True)
    ]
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


def _about_meaning(content: Content, factors: Factors) -> Note:
    table = content.table
    names = {one: f"F{one} {name}".strip() for one, name in factors.scales["name"].fillna("").items()}
    shared, lacking, untested = (table[table["verdict"] == one] for one in (SHARED, NOT_SHOWN, UNTESTED))
    sentences, total = [], len(table)
    if len(shared):
        which = f"{len(shared)} of the {total} factors" if len(shared) < total else "every factor"
        each = [
            f"{names[one]} ({', '.join(words[:_WORDS_IN_A_FINDING])})".removesuffix(" ()")
            for one, words in shared["words"].items()
        ]
        largest = p_statement(shared["p_adjusted"].max()).replace("=", "≤" if len(shared) > 1 else "=")
        sentences.append(
            f"The items of {which} share a meaning, with mean cosines "
            f"{spanned(shared['coherence'] - shared['expected'], opening='')} above those expected "
            f"(adjusted {largest})" + (f": {listed(each)}." if len(shared) <= _MOST_DESCRIBED else ".")
        )
    if len(lacking):
        each = [
            f"{names[row.Index]} (cosine {coefficient(row.coherence)} against {coefficient(row.expected)} "
            f"expected, adjusted {p_statement(row.p_adjusted)})"
            for row in lacking.itertuples()
        ]
        sentences.append(
            f"No shared meaning could be shown for {listed(each, most=3, last='or')}, so the wording alone "
            "does not explain why those items go together."
        )
    if len(untested):
        sentences.append(
            f"There are too few items to test {listed((names[one] for one in untested.index), last='or')}."
        )
    near = table.index[is_borderline(table["p"], content.permutations, table["p_adjusted"])]
    if len(near):
        sentences.append(f"The verdict on {listed(f'F{one}' for one in near)} is borderline.")
    return Note(
        ("shared_meaning" if len(shared) else "no_shared_meaning") + "_borderline" * bool(len(near)),
        " ".join(sentences),
    )


def _description(table: pd.DataFrame, meanings: Meanings, factors: Factors) -> Note:
    table, themes = table[table["n_items"] > 0], theme_labels(meanings.words)
    if len(table) > 1:
        each = in_series(
            f"F{one}, {listed(words)}"
            for one, words in table["words"].items()
            if words or one == table.index[0]
        )
        return Note(
            "content_untested",
            f"There are too few items to test the factors' meanings. Their main words are, for {each}.",
        )
    (row,) = table.itertuples()
    own = meanings.themes[factors.membership.reindex(meanings.themes.index).isin([row.Index])]
    text = f"The wording of F{row.Index} centres on {listed(f'“{word}”' for word in row.words)}." * bool(
        row.words
    )
    if each := [f"{themes[one]}, in {counted(int((own == one).sum()), 'item')}" for one in row.themes]:
        text += f" Its main {'themes are' if len(each) > 1 else 'theme is'} {in_series(each)}."
    return Note(
        "content_untested",
        f"{text} This is a description, since a test needs another factor to compare with.".strip(),
    )


def _about_opposites(content: Content, names: dict[int, str]) -> Iterator[Note]:
    told = set()
    for factor, (other, correlation, within, between) in content.opposed.items():
        if (pair := frozenset((factor, other))) not in told:
            told.add(pair)
            text = (
                f"{names[factor]} and {names[other]} coincide with keying. Their items point opposite ways "
                f"(agreeing with the one and with the other correlate {coefficient(correlation)} as "
                f"factors), but are on much the same subject (mean cosine {coefficient(between)} between "
                f"them, and {coefficient(within)} within F{factor}). These data cannot tell whether they "
                "are two traits, or one trait and an effect of the wording's direction."
            )
            yield Note("confounded_with_keying", text, "warning")


def _about_keying(content: Content, factors: Factors, names: dict[int, str]) -> Iterator[Note]:
    if (effect := content.keying) and effect.factors:
        own = content.raises[factors.membership.isin(effect.factors)]
        evidence = f"loadings of about {coefficient(effect.loading)}, {p_statement(effect.p)}"
        mark = "_borderline" * bool(is_borderline(effect.p, content.permutations))
        text = (
            f"{listed((names[one] for one in effect.factors), most=3)} "
            f"{'are' if len(effect.factors) > 1 else 'is'} confounded with keying. The items that are "
            f"worded against the score ({listed(own.index[~own], most=7)}) differ from the others as if "
            f"they had a further factor of their own ({evidence}{', which is borderline' * bool(mark)}). "
            "These data cannot tell whether that is a way of answering or another trait."
        )
        yield Note(f"confounded_with_keying{mark}", text, "warning")


def _about_marks(content: Content, names: dict[int, str]) -> Iterator[Note]:
    sizes = content.table["n_items"]
    for factor, (feature, inside, users, p) in content.marked.items():
        what, has, beyond = {
            "keying": ("keying", "are reverse-keyed", "They"),
            "negation": ("negation", "are negated", "Without the negation they"),
            "phrasing": ("a phrase", f"say “{feature.phrase}”", "Without it they"),
        }[feature.kind]
        text = (
            f"{names[factor]} coincides with {what} more than with meaning: {inside} of its {sizes[factor]} "
            f"items {has}, against {users - inside} of the {sizes.sum() - sizes[factor]} in other factors. "
            f"{beyond} share no clear meaning{f' ({p_statement(p)})' * bool(pd.notna(p))}. These data "
            "cannot tell whether it is a trait or a way of answering such items."
        )
        yield Note(f"confounded_with_{feature.kind}", text, "warning")


def _methods(content: Content, meanings: Meanings, cite: Citations) -> str:
    encoder = meanings.words.encoder
    source = meanings.source[:-1] + f"; {cite(encoder.card.citation)})" if encoder else meanings.source
    text = f"Likeness of meaning was the cosine between {source}."
    if content.table["p"].count():
        text += (
            " For each factor, the mean cosine among its items, less the value expected from the cosines "
            f"across factors, was tested one-sidedly against {content.permutations:,} random assignments of "
            f"the items, and adjusted by a two-stage false discovery rate ({cite('benjamini2006')}). A "
            "factor was checked for coinciding with keying, with negation and with a shared phrase."
        )
    if content.keying:
        text += (
            " An effect of keying was tested by how far the residual correlations followed the items' "
            f"keys, against {content.permutations:,} random keys within the factors, and was reported from "
            f"loadings of {coefficient(LEAST_LOADING)}."
        )
    return text
