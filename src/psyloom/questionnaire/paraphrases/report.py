"""What the report says of the paraphrases."""

import math

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, p_statement, shortened
from psyloom.questionnaire.paraphrases.residuals import LEAST_RESIDUAL, WordingResiduals
from psyloom.questionnaire.presentation import WORDED_PAIR, WORDS, Rank
from psyloom.questionnaire.scales.basis import Basis
from psyloom.report.columns import P_ADJUSTED, flag, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, number, view
from psyloom.report.references import Citations
from psyloom.stats import ALPHA
from psyloom.stats.significance import is_borderline

MODEL = "with_paraphrases"

_LONGEST_QUOTE = 90


def describe(
    found: WordingResiduals,
    related: float,
    basis: Basis,
    has_model: bool,
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    pairs, names = tables["wording_residuals"], basis.names
    owed, paraphrases = tables.get("paraphrase_reliability", pd.DataFrame()), pairs[pairs["paraphrase"]]
    finding = _finding(found, paraphrases, owed, names)
    if basis.is_total:
        finding = finding.prefixed(
            "The total stood in as the one factor, so facets may explain part of what it leaves. "
        )
    text = [
        "A factor model assumes that items are related only through their factors. Two items that say nearly "
        "the same thing break this, and make a scale look more reliable than it is. Many such pairs on one "
        "subject may also be a facet that the factors miss."
    ]
    if len(paraphrases):
        text.append(
            "To allow for them, keep one item of each pair, or add the lines of the last column to the "
            "confirmatory model."
            + f" The file models/{MODEL}.lav has the factors in use with these lines." * has_model
            + " The lines were chosen on these people, so a fair test of that model needs new ones."
        )
    columns = [*WORDED_PAIR, share("similarity", "Cosine"), share("residual", "Residual r"), P_ADJUSTED]
    note = (
        "The residual is the correlation of the two items' errors, with their factors judged from the other "
        "items. It is negative for an item and its opposite. No adjusted p is below that of the overall test."
    )
    views = [
        view(
            "Pairs that are worded alike and correlate beyond their factors",
            "wording_residuals",
            paraphrases,
            [*columns, number("model_line", "Line to add", str)],
            note=note,
            for_manuscript=True,
        )
    ]
    if len(owed):
        about = [Column("factor", "Factor", names.__getitem__), number("pairs", "Pairs"), share("alpha", "α")]
        about += [
            share("alpha_without", "α without"),
            share("omega", "ω"),
            share("omega_without", "ω without"),
        ]
        how = (
            "Without means that what the paraphrases share beyond the factor counts as error. No item is "
            "dropped. It is empty where that model has no proper solution, as with too few other items. "
            "Two items that are keyed alike also share any effect of keying."
        )
        views.append(
            view(
                "Reliability that is owed to paraphrase",
                "paraphrase_reliability",
                owed,
                about,
                note=how,
                for_manuscript=True,
            )
        )
    columns.append(flag("paraphrase", "Paraphrase"))
    views.append(view("The most alike pairs", "wording_residuals", pairs, columns, note=note, folded=True))
    caption = (
        "Each point is a pair of items. Above zero it correlates more strongly, in either direction, than "
        "the factors imply. The factors here were fitted to all pairs, so a residual is smaller than in "
        "the table."
    )
    figure = FigureView("wording_residuals", "Wording against what the factors leave", caption, found.plot)
    section = Section("Is it wording, or the trait?", text, [figure], views)
    rank = Rank.PARAPHRASES if found.p < ALPHA else Rank.NO_PARAPHRASES
    return [Chapter([finding], [section], [_methods(found, related, len(owed) > 0, cite)], WORDS - 2, rank)]


def _finding(
    found: WordingResiduals, paraphrases: pd.DataFrame, owed: pd.DataFrame, names: dict[int, str]
) -> Note:
    mark = "_borderline" * bool(is_borderline(found.p, found.permutations))
    size, doubt = f"r = {coefficient(found.r)}", ", which is borderline" * bool(mark)
    if not found.p < ALPHA:
        evidence = f"{size}, " * (not math.isnan(found.r)) + p_statement(found.p) + doubt
        text = (
            "Likeness of wording does not clearly explain the correlations that the factors leave "
            f"({evidence})."
        )
        return Note(f"no_wording_residuals{mark}", text)
    if found.p_of_r < ALPHA:
        evidence = f"{size} over all pairs, {p_statement(max(found.p, found.p_of_r))}{doubt}"
        sentences = [f"Items that are worded alike correlate beyond their factors ({evidence})."]
    else:
        sentences = [
            f"The largest correlations that the factors leave are between items that are worded alike "
            f"({p_statement(found.p)}{doubt}), though there is no clear trend over all pairs ({size})."
        ]
    if paraphrases.empty:
        return Note(f"wording_residuals{mark}", f"{sentences[0]} No single pair stands out as a paraphrase.")
    first, count = next(paraphrases.itertuples()), len(paraphrases)
    pair = " with ".join(
        f"{item} (“{shortened(text, _LONGEST_QUOTE).rstrip('.')}”)"
        for item, text in ((first.item_a, first.text_a), (first.item_b, first.text_b))
    )
    opening = f"This is clear for {counted(count, 'pair')}, most of all" if count > 1 else "This is clear for"
    sentences.append(f"{opening} {pair}, whose errors correlate {coefficient(first.residual)}.")
    if len(owed) and len(known := owed.dropna()):
        most = (
            known.assign(fall=known["omega"] - known["omega_without"])
            .nlargest(1, "fall")
            .to_dict("records")[0]
        )
        changes = listed(_change(name, most[name], most[f"{name}_without"]) for name in ("alpha", "omega"))
        sentences.append(
            f"With what {'such pairs' if count > 1 else 'the two'} share counted as error, {changes} in "
            f"{names[most['factor']]}"
            + f", the most affected of {len(known)} scales" * (len(known) > 1)
            + "."
        )
    return Note(f"paraphrases{mark}", " ".join(sentences))


def _change(name: str, before: float, after: float) -> str:
    old, new = coefficient(before), coefficient(after)
    return (
        f"{name} stays at {old}"
        if old == new
        else f"{name} {'falls' if after < before else 'rises'} from {old} to {new}"
    )


def _methods(found: WordingResiduals, related: float, has_reliability: bool, cite: Citations) -> str:
    text = (
        "Residual correlations came from the factors in use, by the multiple-group method "
        f"({cite('guttman1952')}). Their relation to the items' cosines was tested by dealing the wording "
        f"to the items {found.permutations:,} times. The test took the smaller p of two statistics, the "
        "correlation over all pairs and one that weighs the largest residuals and cosines, and referred it "
        "to the same dealings. The most alike pairs, as many as there were items, with a cosine of at "
        f"least {coefficient(related)} and well above the scale's median, were then tested singly, with "
        f"control of the false discovery rate ({cite('benjamini1995')}). A pair was called a paraphrase if "
        f"both tests were significant and its errors correlated at least {coefficient(LEAST_RESIDUAL)}."
    )
    if has_reliability:
        text += (
            " Alpha and omega were recomputed from a one-factor model of each scale, in which those errors "
            "could correlate."
        )
    return text
