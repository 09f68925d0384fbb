"""What the report says of which items should stay."""

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, in_series, listed
from psyloom.psychometrics.network.boot_ega import STABLE
from psyloom.questionnaire.confirmatory.comparison import WEAK_LOADING
from psyloom.questionnaire.presentation import FACTOR, ITEM, TEXT, WORDS, Rank, upper_first
from psyloom.report.columns import decimal, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, Section, view
from psyloom.report.references import Citations

KEEP, REWORD, REVIEW = "keep", "reword", "review"

_FEW_PEOPLE = 200
_FAULTS = {
    "misfiled": "answers that go with another subscale than the declared one",
    "opposed": "running against the key",
    "unplaced": "belonging to no factor",
    "split off": "a factor of fewer than three items",
    "weak": "a weak loading",
    "improper": "a loading that could not be estimated",
    "biased": "a lack of invariance",
    "redundant": "redundancy",
    "unstable": "an unstable place among the factors",
    "paraphrase": "overlap with an item that is worded alike",
    "stray": "wording that points to another factor",
    "off construct": "wording that is nearer to another construct",
}


def describe(people: int, is_total: bool, tables: Tables, cite: Citations) -> list[Chapter]:
    table = tables["item_verdicts"]
    if table["factor"].isna().all() and not is_total:
        return []
    checks = ["loading", "redundancy"] + [
        name
        for name, column in (
            ("stability", "stability"),
            ("invariance", "invariance_effect"),
            ("fit of meaning", "meaning_other"),
        )
        if table[column].count()
    ]
    text = [
        f"Each item was judged on its {listed(checks)}. Review means that its answers show a problem, and "
        "reword that the problem lies in what it says. These are prompts for your judgement: an item may "
        "be worth keeping for content that no other covers."
    ]
    text += ["No grouping of the items held up, so the total stands in for their factor."] * is_total
    if "invariance" not in checks:
        text.append(
            "Invariance was not judged. That needs groups of 50 people, at most 60 items, and "
            "a model that can be fitted."
        )
    ordered = table.sort_values(
        "verdict", key=lambda one: one.map([REVIEW, REWORD, KEEP].index), kind="stable"
    )
    verdict = Column("verdict", "Verdict", upper_first)
    flagged = ordered[ordered["verdict"] != KEEP]
    columns = [
        ITEM,
        FACTOR,
        share("loading", "Loading"),
        share("stability", "Stability"),
        Column("redundant_with", "Overlaps"),
    ]
    columns += [
        decimal("invariance_effect", "dMACS"),
        share("meaning_own", "Own cosine"),
        share("meaning_other", "Other cosine"),
        verdict,
    ]
    note = (
        "The loading is the item's correlation with the factor of its scale's other items, after reversing."
    )
    note += " The cosines are its means with those items, and with the nearest other factor's." * bool(
        table["meaning_own"].count()
    )
    views = [
        view(
            "Items to reword or review",
            "item_verdicts",
            flagged,
            [ITEM, TEXT, verdict, Column("reason", "Why")],
            most=1_000,
        ),
        view(
            "The evidence on each item",
            "item_verdicts",
            table,
            columns,
            most=1_000,
            note=note,
            folded=True,
            for_manuscript=True,
        ),
    ]
    methods = (
        f"Each item was judged on its {listed(checks)}. A loading was weak below {coefficient(WEAK_LOADING)}"
    )
    methods += f", and an item unstable below {coefficient(STABLE)}" * ("stability" in checks) + "."
    if "invariance" in checks:
        methods += (
            " Each item's loading and thresholds were tested for invariance in a confirmatory model of the "
            f"factors in use, with dMACS as the effect ({cite('nye2011')})."
        )
    finding = _finding(table, checks, people)
    rank = Rank.ITEMS if len(flagged) else Rank.NO_PARAPHRASES
    return [
        Chapter(
            [finding], [Section("Which items should stay?", text, tables=views)], [methods], WORDS - 1, rank
        )
    ]


def _finding(table: pd.DataFrame, checks: list[str], people: int) -> Note:
    doubt = f"With only {people} people, the evidence on single items is weak. " * (people < _FEW_PEOPLE)
    if (flagged := table[table["verdict"] != KEEP]).empty:
        return Note("items_sound", f"{doubt}No item was flagged on its {listed(checks, last='or')}.")
    sentences = [f"{doubt}Of the {len(table)} items, {len(table) - len(flagged)} raised no flag."]
    for verdict, action in ((REVIEW, "review"), (REWORD, "rewording")):
        own = flagged[flagged["verdict"] == verdict]
        if len(own):
            main = own["item"].groupby(own["faults"].str[0]).agg(list)
            each = in_series(
                f"{listed(main[code], most=3)} for {what}" for code, what in _FAULTS.items() if code in main
            )
            sentences.append(f"Flagged for {action} {'were' if len(own) > 1 else 'was'} {each}.")
    return Note("items_flagged", " ".join(sentences))
