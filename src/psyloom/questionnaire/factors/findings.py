"""The findings on the factors, in plain words."""

import math

import pandas as pd

from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, percent
from psyloom.psychometrics import EGA, BootstrapEGA
from psyloom.psychometrics.network.boot_ega import STABLE
from psyloom.questionnaire.domains.analysis import Domains
from psyloom.questionnaire.domains.report import TOTAL
from psyloom.questionnaire.presentation import SUGGESTED, UNCHECKED, labels
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.scales.solutions import Choice, Solution
from psyloom.questionnaire.structure.findings import BORDERLINE, about_count, about_doubt
from psyloom.questionnaire.structure.verdict import Structure
from psyloom.stats.significance import is_borderline

_ACCEPTABLE_ALPHA = 0.7
_USUAL_COUNT = 0.5  # of the draws
_SMALL_SAMPLE = 100
_MOST_DESCRIBED, _MOST_QUOTED = 10, 5


def about_factors(
    factors: Factors, chosen: Solution, fit: EGA, structure: Structure, domains: Domains
) -> Note:
    """The report's first finding. A doubt comes before the factors that it concerns."""
    scales, items, is_supported = factors.scales, len(factors.items), chosen is structure.supported
    opening = about_doubt(structure, items) if is_supported else _about_forced(structure, chosen, items)
    levels, doubt, is_close = _about_levels(factors, chosen, domains), "", False
    if is_supported and structure.verdict in ("one", "several"):
        doubt, is_close = doubt_of_count(structure, fit, domains_lead(domains))
    levels.insert(domains_lead(domains), doubt)  # it concerns the factors, and not the domains above them
    sentences = [opening, *levels]
    if len(scales) and len(alone := factors.items.index[factors.membership.isna()]):
        sentences.append(f"{listed(alone)} {'is' if len(alone) == 1 else 'are'} in no factor.")
    if is_supported:
        sentences.append(about_count(structure, fit))
    if TOTAL in domains.scales.index:
        total = domains.scales.loc[TOTAL]
        text = "Only a total is scored" if scales.empty else "A total is scored too"
        text += f" ({percent(total['common'])} of its variance is common to its parts)"
        if len(scales) and total["reversed"]:  # its keys are its own
            text += f", with {listed(total['reversed'], most=6)} reversed"
            text += f": high means {total['high_means']}" * pd.notna(total["high_means"])
        sentences.append(f"{text}.")
    elif domains.broad.empty and len(domains.scales):
        sentences.append(
            f"Of {counted(domains.membership.nunique(), 'broad domain')}, {len(domains.scales)} held up, "
            "and were scored too."
        )
    elif scales.empty:
        sentences.append("Nothing is scored.")
    if scales.empty and structure.doubt:
        ways = f"declare subscales in {option('items')}, or explore EGA's with {option('factors', 'ega')}"
        sentences.append(f"For factors, {ways}.")
    code = {"none": "no_factors", "unclear": "structure_unclear"}.get(structure.verdict, "factors")
    may_turn = structure.is_borderline and (is_supported or bool(opening))
    text = " ".join(filter(None, [*sentences, BORDERLINE * may_turn]))
    return Note(
        code + "_borderline" * bool(may_turn or is_close),
        text,
        "warning" if opening or doubt else "info",
    )


def _about_forced(structure: Structure, chosen: Solution, items: int) -> str:
    """The user chose these factors, but should know where the evidence is against them."""
    count = chosen.factors.nunique()
    if structure.verdict == "one" and count > 1 and chosen.is_estimated:
        return "The evidence supports only one factor, so these may not replicate."
    if structure.verdict == "several" and chosen.key == "ega":
        return "These factors did not hold up, and may not replicate."
    if doubt := about_doubt(structure, items):
        return doubt + " The factors that follow are used only because you chose them." * bool(count)
    return ""


def doubt_of_count(structure: Structure, fit: EGA, has_domains: bool) -> tuple[str, bool]:
    """Why the number of factors is uncertain, if it is, and whether another seed might not say so."""
    count, bootstrap, reasons, is_close = (
        structure.supported.factors.nunique(),
        structure.supported.bootstrap,
        [],
        False,
    )
    if fit.n < _SMALL_SAMPLE:
        reasons.append(f"{fit.n:,.0f} people are few")
    if count > structure.parallel.plausible[1] > 0 and not has_domains:  # it tends to count those
        reasons.append("parallel analysis finds fewer")
    if bootstrap and bootstrap.is_summarised and count > 1:
        share = bootstrap.frequencies.set_index("n_factors")["share"].get(count, 0.0)
        is_close = bool(is_borderline(share, bootstrap.draws, level=_USUAL_COUNT))
        if share < _USUAL_COUNT or is_close:
            reasons.append(
                f"it came back in {'a borderline' if is_close else 'only'} {percent(share)} of the "
                "bootstrap draws"
            )
    return f"The number of factors is uncertain: {listed(reasons)}." * bool(reasons), is_close


def domains_lead(domains: Domains) -> bool:
    """They do, unless they merely set single factors apart from the rest."""
    return sum(len(own) > 1 for own in domains.broad.get("factors", ())) > 1


def _about_levels(factors: Factors, chosen: Solution, domains: Domains) -> list[str]:
    scales, broad = factors.scales, domains.broad
    if scales.empty:
        return []
    counts = {
        "factors": counted(len(scales), "factor"),
        "subscales": counted(len(scales), "declared subscale"),
    }
    text = chosen.finding.format(items=len(factors.items), **counts)
    if broad.empty:
        is_bare = len(scales) == 1 and scales[["name", "top_words"]].isna().all(axis=None)
        return [f"{text}." if is_bare else f"{text}: {_described('F', scales)}."]
    kind = counted(len(broad), "declared domain" if domains.are_declared else "broad domain")
    if domains_lead(domains):
        narrow = counts["factors" if chosen.is_estimated else "subscales"]
        each = f": {_described('F', scales)}" * (len(scales) <= _MOST_DESCRIBED)
        return [
            f"The {len(factors.items)} items {'are in' if domains.are_declared else 'form'} {kind}: "
            f"{_described('D', broad)}.",
            f"Below them are {narrow}{each}.",
        ]
    held = (
        f"D{domain} is {'mostly ' * _is_rough(domain, own, factors)}{listed(f'F{one}' for one in own)}"
        for domain, own in broad["factors"].items()
        if own
    )
    return [f"{text} in {kind}: {_described('F', scales)}.", f"{'; '.join(held)}."]


def _is_rough(domain: int, own: tuple[int, ...], factors: Factors) -> bool:
    return bool((factors.items["domain"].isin([domain]) != factors.membership.isin(own)).any())


def _described(prefix: str, scales: pd.DataFrame) -> str:
    """A suggested name stands beside its words, and a scale with no name shows an item."""
    described, high = [], scales["high_means"].head(0 if len(scales) > _MOST_QUOTED else None)
    for number, label in labels(prefix, scales, 60).items():
        scale, is_suggested = scales.loc[number], label.endswith(SUGGESTED)
        label = label.removesuffix(SUGGESTED)
        details = "suggested name; " * is_suggested + counted(scale["n_items"], "item")
        if is_suggested and pd.notna(scale["top_words"]):
            details += f": {scale['top_words']}"
        elif (pd.isna(scale["name"]) or label.endswith(UNCHECKED)) and pd.notna(high.get(number)):
            details += f"; high means {high[number]}"
        described.append(f"{label} ({details})")
    return listed(described, most=_MOST_DESCRIBED)


def about_stability(stability: pd.Series, bootstrap: BootstrapEGA | None, draws: int) -> list[Note]:
    stability, text = stability.dropna().sort_values(kind="stable"), ""
    if stability.empty:
        return []
    if bootstrap:
        shares, found = bootstrap.frequencies.set_index("n_factors")["share"], bootstrap.ega.n_factors
        text = f"{percent(shares.get(found, 0))} of {len(bootstrap.memberships):,} bootstrap draws gave "
        text, others = text + counted(found, "factor"), shares.drop(found, errors="ignore")
        text += f", and {percent(others.max())} gave {others.idxmax()}. " if others.max() >= 0.1 else ". "
    is_close = is_borderline(stability, draws, level=STABLE)
    unstable, close = stability[(stability < STABLE) & ~is_close], stability[is_close]

    def named(shares: pd.Series) -> str:
        return listed((f"{item} ({coefficient(share)})" for item, share in shares.items()), most=5)

    if len(unstable):
        text += f"{counted(len(unstable), 'item')} stayed in place in under {percent(STABLE)} of the draws, "
        text += f"and may not replicate: {named(unstable)}."
        text += f" {len(close)} more {'is' if len(close) == 1 else 'are'} borderline." * bool(len(close))
        return [Note("unstable_items" + "_borderline" * bool(len(close)), text, "warning")]
    if len(close):
        text += (
            f"No item is clearly unstable, but {named(close)} {'is' if len(close) == 1 else 'are'} borderline"
        )
        return [
            Note(
                "unstable_items_borderline",
                f"{text}, at about the customary {coefficient(STABLE)}.",
                "warning",
            )
        ]
    if len(shown := stability[stability < 0.99].head(2)):
        return [Note("stable_items", f"{text}Every item is stable, the least so {named(shown)}.")]
    return [Note("stable_items", f"{text}Every item stayed in its factor in at least 99% of the draws.")]


def _span(values: pd.Series) -> str:
    low, high = coefficient(values.min()), coefficient(values.max())
    return f"is {low}" if low == high else f"runs from {low} to {high}"


def about_reliability(factors: Factors, domains: Domains, items: pd.DataFrame) -> list[Note]:
    """Of the factors, or of the total if only that is scored. `items` are the survey's."""
    scales, names = factors.scales, {factor: f"F{factor}" for factor in factors.scales.index}
    if scales.empty and len(domains.scales):
        scales, names = domains.scales, {TOTAL: "the total"}
    if scales["alpha"].isna().all():
        return []
    text = f"Alpha {_span(scales['alpha'])}"
    text += f", and omega {_span(scales['omega'])}." if scales["omega"].notna().any() else "."
    if len(scales) > 1 and len(weak := scales.index[scales["alpha"].round(2) < _ACCEPTABLE_ALPHA]):
        text += f" Alpha is below .70 for {listed(names[factor] for factor in weak)}."
    reverse = [item for own in scales["reversed"] for item in own]
    if items["descending"].any():
        text += (
            f" In {counted(int(items['descending'].sum()), 'item')} a high code means less of what the item "
            "says."
        )
    where = " in the factors" * (TOTAL not in names and any(domains.scales.get("reversed", [])))
    text += (
        f" Reverse-keyed{where}: {listed(reverse, most=12)}."
        if reverse
        else f" No item is reverse-keyed{where}."
    )
    is_plain = (
        ~scales["low_end"].astype(bool) & ~scales["reversed"].astype(bool) & items["descending"].notna().all()
    )
    is_quoted_above = (
        scales["name"].isna()
        & scales["top_words"].notna()
        & (len(scales) <= _MOST_QUOTED)
        & (TOTAL not in names)
    )
    if len(high := scales.loc[~is_plain & ~is_quoted_above, "high_means"].dropna()):
        ends = "; ".join(f"for {names[factor]}, {item}" for factor, item in high.head(_MOST_QUOTED).items())
        text += f" A high score means, {ends}{'; and so on' if len(high) > _MOST_QUOTED else ''}."
    disputes = [
        note for note in factors.notes if note.code == "keys_disputed"
    ]  # they make every score doubtful
    return [*disputes, Note("reliability", text)]


def about_agreement(factors: Factors, choice: Choice) -> list[Note]:
    if factors.scales.empty:
        return []
    sentences = []
    if choice.chosen.is_estimated and not math.isnan(factors.purity):
        declared = int(factors.items["subscale"].count())
        sentences.append(
            f"Of the {declared} items, {round(factors.purity * declared)} are in a factor that is mostly "
            f"their declared subscale (purity {coefficient(factors.purity)})."
        )
    for solution, row in zip(choice.solutions, factors.solutions.summary.itertuples(), strict=True):
        if solution.is_estimated and not row.used:
            moved = len(row.differing_items)
            how = f"and places {counted(moved, 'item')} differently" if moved else "with the same items"
            sentences.append(
                f"An {solution.name} puts the items in {counted(row.n_factors, 'factor')}, {how}."
            )
    return [Note("agreement_of_solutions", " ".join(sentences))] if sentences else []
