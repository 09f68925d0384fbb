"""What a corpus's word network shows in plain words, and how it was made."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from psyloom.corpus.network.counts import EVERYONE
from psyloom.corpus.network.graph import LOUVAIN_RUNS, PRONOUNS, links_among
from psyloom.corpus.network.profiles import CORPUS
from psyloom.corpus.network.rates import FEWEST_EMOTION_WORDS, SCORED, TOO_LITTLE
from psyloom.corpus.network.result import CorpusNetwork
from psyloom.corpus.posts.account import CLEANING, left_out_words
from psyloom.doors import option
from psyloom.language.lexicons.emotions import NRC
from psyloom.notes import Note
from psyloom.prose import counted, listed, p_statement, percent
from psyloom.report.comparisons import Compared, most_adjusted
from psyloom.report.references import Citations, software
from psyloom.stats import ALPHA

_WORDS_NAMED = 6

NEGATION_RULES = {
    "drop": "Negated emotion words, as in “not happy”, counted for no emotion.",
    "opposite": "Negated emotion words, as in “not happy”, counted for their opposites on the wheel.",
    "ignore": "Negated emotion words, as in “not happy”, counted as if they were not negated.",
}


def findings(result: CorpusNetwork) -> Iterator[Note]:
    if result.compared:
        yield from result.compared.change_findings
    yield from (
        deciding.group_findings if (deciding := deciding_comparison(result)) else _groups(result, CORPUS)
    )
    for target in result.targets:
        yield _frame(result, target)
        yield from _groups(result, target)
    for start, end in result.pairs:
        if (paths := result.paths_of(start, end)).empty:
            yield Note(
                "no_path", f"No path joins “{start}” and “{end}”, unless through a pronoun or a rarer link."
            )
        else:
            best = paths.iloc[0]
            length = f"{counted(best['steps'], 'step')}, by {counted(best['n_paths'], 'path')}"
            text = f"From “{start}” to “{end}” is {length}. The best supported: {' – '.join(best['path'])}."
            yield Note("shortest_path", text)
    yield _network(result)
    yield Note("emotions", _emotions(result, CORPUS))
    if (null := result.profiles.lexicon_null) is not None:
        whole = null[(null["scope"] == CORPUS) & (null["group"] == EVERYONE) & (null["p_adjusted"] < ALPHA)]
        named = listed(f"{row.emotion} (z = {row.z:.1f})".replace("-", "−") for row in whole.itertuples())
        caution = "EmoAtlas's test ignores how common words are, so ordinary texts stand out in it too."
        yield Note("lexicon_null", f"{caution} Against the lexicon, {named or 'no emotion'} stands out.")


def deciding_comparison(result: CorpusNetwork) -> Compared | None:
    """One test speaks on groups. It is the permutation test, unless that ignores something or was not run."""
    is_permuted = result.comparisons is not None and CORPUS in set(result.comparisons["scope"])
    return result.compared if result.groups and (allowed_for(result) or not is_permuted) else None


def allowed_for(result: CorpusNetwork) -> str:
    """What the comparison of people's means allows for."""
    study = result.account.study
    return listed([*study.covariates, *[study.columns.get("occasion")] * ("occasion" in study.table)])


def starred(result: CorpusNetwork, scope: str) -> list[str]:
    """The emotions in which the groups differ, by the test that the findings give."""
    if scope != CORPUS or not (deciding := deciding_comparison(result)):
        return list(_differing(result, scope).index)
    tests = most_adjusted(deciding.comparison.groups)
    return tests.loc[tests["p_adjusted"] < ALPHA, "measure"].tolist()


def _differing(result: CorpusNetwork, scope: str) -> pd.DataFrame:
    """By emotion: the comparisons that hold after adjustment."""
    if (tests := _tests(result, scope)).empty:
        return tests
    return tests[tests["p_adjusted"] < ALPHA].set_index("emotion")


def _tests(result: CorpusNetwork, scope: str) -> pd.DataFrame:
    """A permutation test that ignores a covariate or the occasion gives no finding and no star."""
    if (tests := result.comparisons) is None or allowed_for(result):
        return pd.DataFrame()
    return tests[tests["scope"] == scope]


def _network(result: CorpusNetwork) -> Note:
    """Communities are not named here: Louvain finds some in any network, and others at another seed."""
    network = result.network
    text = (
        f"From {counted(result.account.n_texts, 'text')} comes a network of "
        f"{counted(len(network.words), 'word')} and {counted(len(network.links), 'link')}."
    )
    links = links_among(network.words.index.difference(list(PRONOUNS)), network.links)
    pairs = links.set_index(links["word_a"] + " – " + links["word_b"])["support"]
    if named := _commonest(result, pairs):
        text += f" Pronouns aside, the commonest links are {named}."
    return Note("network", text)


def _frame(result: CorpusNetwork, target: str) -> Note:
    frame, texts = result.frame_of(target), counted(result.words.at[target, "n_texts"], "text")
    if result.is_by_people:
        texts += f" by {counted(result.words.at[target, 'n_people'], 'person', 'people')},"
    text = f"“{target}” is in {texts} and has {counted(len(frame), 'neighbour')}."
    if named := _commonest(result, frame.loc[~frame.index.isin(PRONOUNS), "support"]):
        text += f" Pronouns aside, it is linked most often to {named}."
    return Note("frame", f"{text} {_emotions(result, target)}")


def _commonest(result: CorpusNetwork, support: pd.Series) -> str:
    unit = ("person", "people") if result.is_by_people else ("text", "texts")
    first = support[support > 1].sort_values(ascending=False, kind="stable").head(_WORDS_NAMED)
    return listed(f"{name} ({counted(count, *unit)})" for name, count in first.items())


def _emotions(result: CorpusNetwork, scope: str) -> str:
    """No emotion is set against another, since the lexicon has more and commoner words for some."""
    rates, where = result.emotions_of(scope).iloc[0], "" if scope == CORPUS else " around it"
    if rates["status"] != SCORED:
        return (
            f"For emotions{where} there is {TOO_LITTLE}: "
            f"{counted(rates['n_emotion_words'], 'emotion word')}, and a profile needs "
            f"{FEWEST_EMOTION_WORDS}."
        )
    words = result.profiles.words[result.profiles.words["scope"] == scope].drop_duplicates("word")
    named = _commonest(result, words.set_index("word")["n_people" if result.is_by_people else "n_texts"])
    return (
        f"Of the {rates['n_words']:,} words{where}, {rates['n_emotion_words']:,} "
        f"({percent(rates['n_emotion_words'] / rates['n_words'])}) have an emotion in the lexicon"
        + (f", such as {named}." if named else ".")
    )


def _groups(result: CorpusNetwork, scope: str) -> list[Note]:
    if result.groups is None or result.comparisons is None or (every := _tests(result, scope)).empty:
        return []
    opening = "The groups" if scope == CORPUS else f"Around “{scope}”, the groups"
    tests, title = _differing(result, scope), result.groups.title
    adjusted = f"adjusted for {len(result.comparisons)} tests"

    def clause(row: Any) -> str:
        ends = sorted([(row.rate_a, row.group_a), (row.rate_b, row.group_b)], reverse=True)
        rates = " and ".join(f"{rate:.1f} in {title(group)}" for rate, group in ends)
        return f"{row.Index} is {rates} ({p_statement(row.p_adjusted)}{', borderline' * row.borderline})"

    if tests.empty:
        code, is_unsure = "groups_alike", every["borderline"].any()
        text = (
            f"do not differ clearly in any emotion (smallest {p_statement(every['p_adjusted'].min())}, "
            f"{adjusted})"
        )
    else:
        code, is_unsure = "groups_differ", tests["borderline"].all()
        text = (
            f"differ in emotion words per 100 words, {adjusted}: {'; '.join(map(clause, tests.itertuples()))}"
        )
        if near := listed(every.loc[every["borderline"] & (every["p_adjusted"] >= ALPHA), "emotion"]):
            text += f". Borderline, and not significant at this seed: {near}"
    if is_unsure:
        caution = f"Borderline, so another seed may decide otherwise (raise {option('permutations')})."
        return [Note(f"{code}_borderline", f"{caution} {opening} {text}.", "warning")]
    return [Note(code, f"{opening} {text}.")]


def methods(result: CorpusNetwork, cite: Citations) -> list[str]:
    settings = result.settings
    kinds = [kind for kind in ("synonyms", "hypernyms") if settings[kind]]
    valence = settings.lexicon or f"VADER ({cite('hutto2014')})"
    left_out = left_out_words("the network", settings.quotes, settings.n_hide_words)
    unit = ("person", "people") if result.is_by_people else ("text", "texts")
    network = (
        f"{software(settings.seed)} {CLEANING}{left_out} {result.account.on_people}".strip()
        + f" We built a textual forma mentis network ({cite('stella2020')}) from "
        f"{counted(result.account.n_texts, 'text')}, parsed with spaCy ({settings.pipeline}). Lemmas of "
        f"content words and personal pronouns were linked if at most {settings.max_distance} steps apart in "
        "a dependency tree, and negated words were nodes of their own. Links were weighted by their number "
        f"of {unit[1]}, and words and links needed {counted(settings.min_posts, *unit)}. "
        + (f"Links between {listed(kinds)} were added from WordNet ({cite('miller1995')}). " if kinds else "")
        + f"Valence came from {valence}. Communities were the best of {LOUVAIN_RUNS} runs of the "
        f"weighted Louvain method ({cite('blondel2008')}), without pronouns."
    )
    units = "texts" if result.n_units == result.account.n_texts else "people"
    lexicon = result.lexicon
    if lexicon == NRC:
        lexicon += f" ({cite('mohammad2013')}) and a model-labelled list of words for feelings that it lacks"
    emotions = (
        f"Words of eight emotions ({cite('plutchik1980')}) were counted with {lexicon}. "
        f"{NEGATION_RULES[settings.negation]} Rates are per 100 words, with 95% intervals for a ratio over "
        f"independent {units} (delta method, log scale)."
    )
    if result.comparisons is not None:
        emotions += (
            f" The groups' pooled rates were compared by {result.profiles.permutations:,} permutations of "
            "the labels among "
            f"{units}{', or within a person who was in several groups' * (units == 'people')}, with a "
            f"studentised statistic, and p-values were adjusted for all {len(result.comparisons)} tests of "
            f"the eight emotions{' in the corpus and around the targets' * bool(result.targets)} "
            f"({cite('holm1979')})."
        )
    if result.compared and (on_means := result.compared.methods(cite)):
        emotions += (
            f" Each text's own rates were analysed too, with 0 for a text without such words. {on_means}"
        )
    if deciding_comparison(result):
        emotions += " Conclusions on the groups' emotions rest on these tests of people's means."
    elif result.comparisons is not None:
        emotions += " These tests give the effect sizes, and conclusions on groups rest on the permutations."
    if settings.null == "lexicon":
        emotions += (
            " Distinct emotion words were also tested against random draws from the lexicon, as in EmoAtlas "
            f"({cite('semeraro2025')}), with exact binomial tails in place of simulation."
        )
    return [network, emotions]
