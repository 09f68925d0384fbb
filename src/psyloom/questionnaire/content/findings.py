"""The findings on what the factors mean, and on their confounds."""

import math
from collections.abc import Iterator

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, in_series, listed, p_statement, spanned
from psyloom.questionnaire.content.result import APART, NOT_SHOWN, OF_FORM, SHARED, UNTESTED, Content
from psyloom.questionnaire.presentation import sentence_labels
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.findings import theme_labels
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.stats.significance import ALPHA, is_borderline

_MOST_DESCRIBED, _WORDS_IN_A_FINDING = 5, 3


def about_meaning(content: Content, meanings: Meanings, factors: Factors) -> Note:
    table, names = content.table, sentence_labels(factors.scales)
    if not table["p"].count():
        return _description(table[table["n_items"] > 0], meanings, factors)
    shared, apart, lacking, untested = (
        table[table["verdict"] == one] for one in (SHARED, APART, NOT_SHOWN, UNTESTED)
    )
    sentences = ["Without a sentence encoder, meanings were compared only by the items' words."] * (
        not meanings.words.encoder
    )

    def named(part: pd.DataFrame, last: str) -> str:
        return listed((names[one] for one in part.index), most=4, last=last)

    if len(shared):
        which = f"{len(shared)} of the {len(table)} factors" if len(shared) < len(table) else "every factor"
        sentences.append(f"The items of {which} share a meaning ({_evidence(shared)}).")
        sentences += [_carried_by(shared)] * (len(shared) <= _MOST_DESCRIBED)
    if len(apart):
        sentences.append(
            f"The items of {named(apart, 'and of')} stand apart from the rest in meaning "
            f"({_evidence(apart)}), but are not clearly more like each other than like other items "
            f"({_p(apart['p_alike'])})."
        )
    if len(formal := table[table["verdict"] == OF_FORM]):
        sentences.append(
            f"The items of {named(formal, 'and of')} could be shown to be alike only in their form."
        )
    if len(lacking):
        sentences.append(
            f"No shared meaning could be shown for {named(lacking, 'or')}, with adjusted "
            f"{_p(lacking['p_adjusted'])}."
        )
    if len(untested):
        sentences.append(f"{listed(f'F{one}' for one in untested.index)} had too few items for a test.")
    is_near = is_borderline(table["p"], content.permutations, table["p_adjusted"])
    is_near |= is_borderline(table["p_alike"].where(table["p_adjusted"] < ALPHA), content.permutations)
    if is_near.any():
        sentences.append(f"The verdict on {listed(f'F{one}' for one in table.index[is_near])} is borderline.")
    code = "shared_meaning" if len(shared) else "meaning_set_apart" if len(apart) else "no_shared_meaning"
    return Note(code + "_borderline" * bool(is_near.any()), " ".join(filter(None, sentences)))


def _evidence(table: pd.DataFrame) -> str:
    excess = spanned(table["coherence"] - table["expected"], opening="")
    return f"coherence {excess} above chance, adjusted {_p(table['p_adjusted'])}"


def _p(values: pd.Series) -> str:
    """Of several, the one that is nearest to .05."""
    if len(values) == 1 or values.max() < 0.001 or values.min() > 0.999:
        return p_statement(values.max())
    if values.max() < ALPHA:
        return f"p ≤ {coefficient(math.ceil(1_000 * values.max()) / 1_000, 3)}"
    return f"p ≥ {coefficient(math.floor(1_000 * values.min()) / 1_000, 3)}"


def _quoted(words: tuple[str, ...]) -> str:
    return listed(f"“{word}”" for word in words)


def _carried_by(table: pd.DataFrame) -> str:
    each = [
        f"{_quoted(row.words[:_WORDS_IN_A_FINDING])} for "
        f"F{row.Index}{f' {row.name}' * bool(pd.notna(row.name))}"
        for row in table.itertuples()
        if row.words
    ]
    return f"The most telling words are {in_series(each)}." if each else ""


def _description(table: pd.DataFrame, meanings: Meanings, factors: Factors) -> Note:
    if len(table) > 1:
        text = (
            "There are too few items to test whether those of each factor share a meaning. "
            f"{_carried_by(table)}"
        )
        return Note("content_untested", text.strip())
    (row,), themes = table.itertuples(), theme_labels(meanings.words)
    own = meanings.themes[factors.membership.reindex(meanings.themes.index).isin([row.Index])]
    sentences = [f"The wording of F{row.Index} centres on {_quoted(row.words)}."] * bool(row.words)
    if each := [f"{themes[one]}, in {counted(int((own == one).sum()), 'item')}" for one in row.themes]:
        sentences.append(f"Its main {'themes are' if len(each) > 1 else 'theme is'} {in_series(each)}.")
    sentences.append(
        "Whether its items share a meaning was not tested, since no other factor's wording could be compared."
    )
    return Note("content_untested", " ".join(sentences))


def about_confounds(content: Content, factors: Factors) -> list[Note]:
    names = sentence_labels(factors.scales)
    return [
        *_about_opposites(content, names),
        *_about_marks(content, names),
        *_about_keying(content, factors, names),
    ]


def _about_opposites(content: Content, names: dict[int, str]) -> Iterator[Note]:
    told = set()
    for factor, (other, correlation, within, between) in content.opposed.items():
        if (pair := frozenset((factor, other))) not in told:
            told.add(pair)
            text = (
                f"The split between {names[factor]} and {names[other]} coincides with keying. Their items "
                f"point opposite ways, and the factors correlate {coefficient(correlation)} before any item "
                f"is reversed. In meaning, the items of F{factor} are about as close to those of F{other} "
                f"as to each other (mean cosine {coefficient(between)} against {coefficient(within)}). "
                "These data cannot tell whether they are two traits, or one trait and an effect of the "
                "wording's direction."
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
            "These data cannot tell whether that is a method effect or another trait."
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
            "cannot tell whether it is a trait or a method effect of such items."
        )
        yield Note(f"confounded_with_{feature.kind}", text, "warning")
