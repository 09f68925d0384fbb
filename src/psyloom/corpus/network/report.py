"""The report on a corpus's word network."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from psyloom.corpus.network.figures import (
    draw_communities,
    draw_flowers,
    draw_frames,
    draw_groups,
    draw_paths,
)
from psyloom.corpus.network.findings import (
    NEGATION_RULES,
    allowed_for,
    deciding_comparison,
    findings,
    methods,
    starred,
)
from psyloom.corpus.network.groups import Groups
from psyloom.corpus.network.profiles import CORPUS
from psyloom.corpus.network.rates import SCORED
from psyloom.corpus.network.result import GROUP_EFFECTS, CorpusNetwork, file_name
from psyloom.corpus.posts.account import rows_section
from psyloom.corpus.posts.writers import FEWEST_FOR_AN_INTERVAL
from psyloom.prose import coefficient, counted, listed
from psyloom.report.columns import P_ADJUSTED, P, decimal, flag, share
from psyloom.report.document import Column, Document, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations

_WORD, _GROUP, _EMOTION = Column("word", "Word"), Column("group", "Group"), Column("emotion", "Emotion")
_TEXTS, _WORDS, _VALENCE = number("n_texts", "Texts"), number("n_words", "Words"), share("valence", "Valence")
_COMMUNITY = Column("community", "Community", "C{}".format)
_STRENGTH = decimal("association", "Association", 1)
_COLOURS = "Blue words are positive and orange ones negative."
_ASSOCIATION = (
    "Association is large for a link that is common, and more so than its words' frequencies predict."
)


def report(result: CorpusNetwork) -> Document:
    account, options, cite = result.account, result.options, Citations()
    facts = account.facts(result.source)
    facts |= {"Words": f"{result.summary['n_words']:,}", "Emotions": f"from {result.lexicon}"}
    sections = [_network_section(result), _emotions_section(result)]
    if result.groups:
        sizes = (f"{row.group} ({row.n_texts:,})" for row in result.groups.table.itertuples())
        facts["Groups"] = f"{result.groups.column}: {listed(sizes, most=12)}"
        sections.append(_groups_section(result, result.groups))
        sections += _effects_sections(result)
    if result.compared:
        sections += result.compared.change_sections
    sections += [_frame_section(result, target) for target in result.targets]
    if len(result.paths):
        sections.append(_paths_section(result))
    if options.null == "lexicon":
        sections.append(_null_section(result))
    sections.append(rows_section(result.tables["rows"]))
    title, subtitle = "Word network and emotions", f"{result.source}: {counted(account.n_texts, 'text')}"
    found, paragraphs = list(findings(result)), methods(result, cite)
    return Document(title, subtitle, found, facts, result.notes, sections, paragraphs, cite.references)


def _unit(result: CorpusNetwork) -> str:
    return "people" if result.is_by_people else "texts"


def _sizes(result: CorpusNetwork) -> list[Column]:
    return [_TEXTS, number("n_people", "People")] if result.is_by_people else [_TEXTS]


def _network_section(result: CorpusNetwork) -> Section:
    settings, tables = result.settings, result.tables
    text = (
        f"Two words are linked if a sentence has them at most {settings.max_distance} steps apart in its "
        f"parse tree. A link's weight is its number of {_unit(result)}, and it needs {settings.min_posts}. "
        "A negated word, such as “not sleep”, is a word of its own."
    )
    caption = (
        "The most telling words of the largest communities, with their strongest links. Larger words are "
        f"{'used by more people' if result.is_by_people else 'in more texts'}. {_COLOURS} Pronouns belong "
        "to no community."
    )
    if len(result.network.communities):
        text += (
            f" The communities (modularity {coefficient(result.network.modularity)}, agreement between runs "
            f"{coefficient(result.network.agreement)}) arrange the figure. Any network has some, so they are "
            "no evidence of topics."
        )
    draw = partial(draw_communities, result.network)
    figure = FigureView("word_network", "The communities of the word network", caption, draw)
    communities = [_COMMUNITY, _WORDS, Column("words", "The most telling")]
    words = [
        _WORD,
        _COMMUNITY,
        *_sizes(result),
        number("degree", "Links"),
        share("closeness", "Closeness"),
        _VALENCE,
    ]
    links = [Column("word_a", "Word"), Column("word_b", "With"), *_sizes(result), _STRENGTH]
    strongest = tables["links"].dropna().sort_values("association", ascending=False, kind="stable")
    views = [
        view("Communities", "communities", tables["communities"], communities, most=15, for_manuscript=True),
        view("The commonest words", "words", tables["words"], words, most=100, folded=True),
        view("The strongest links", "links", strongest, links, most=100, note=_ASSOCIATION, folded=True),
    ]
    return Section("The network", [text], [figure] if len(tables["communities"]) else [], views)


def _emotions_section(result: CorpusNetwork) -> Section:
    text = (
        "The lexicon lists the emotions that people associate with a word, whatever its sentence: “money” "
        "counts for joy and for anger. A word can count for several. So compare one emotion between groups "
        "rather than emotions with each other, and look at the words behind each. "
        f"{NEGATION_RULES[result.options.negation]} There were {result.n_negated:,} here. Each text's own "
        "counts are in tables/texts.csv."
    )
    figures = _flower(result, CORPUS, "flower", "Plutchik's emotions in the corpus")
    return Section("Emotions", [text], figures, [_rates_view(result, CORPUS, "Emotions in the corpus")])


def _groups_section(result: CorpusNetwork, groups: Groups) -> Section:
    figures = _group_flowers(result, CORPUS, "group_flowers", "Emotions by group")
    if len(result.network.communities):
        caption = (
            "The same words in the same places, each with its two most closely associated links. A line's "
            f"width is the share of the group's {_unit(result)} with that link. {_COLOURS}"
        )
        draw = partial(draw_groups, result.network, groups)
        figures.append(FigureView("group_networks", "Each group's links among the main words", caption, draw))
    columns = [
        _GROUP,
        *_sizes(result),
        _WORDS,
        number("n_links", "Links"),
        share("mean_valence", "Mean valence", 3),
    ]
    columns.append(Column("distinctive", "Distinctive words"))
    note = "A group with more text has more links for that reason alone."
    table = view("The groups' networks", "groups", groups.table, columns, note=note)
    return Section("The groups side by side", [], figures, [*_comparison_views(result, CORPUS), table])


def _effects_sections(result: CorpusNetwork) -> Iterator[Section]:
    text = (
        "Here each person's texts are averaged, and every person has the same weight, so the means can "
        "differ from the pooled rates above. "
    )
    if deciding_comparison(result):
        text += "The finding on groups rests on these tests"
        text += f", since they allow for {ignored}." if (ignored := allowed_for(result)) else "."
    else:
        text += (
            "Take the sizes of the effects from here. The finding on groups rests on the permutation test."
        )
    for section in result.compared.group_sections if result.compared else ():
        yield replace(
            section, text=[text], tables=[replace(one, source=GROUP_EFFECTS) for one in section.tables]
        )


def _frame_section(result: CorpusNetwork, target: str) -> Section:
    text = (
        f"The semantic frame of “{target}” is its neighbours in the network. Its emotions are counted among "
        f"the words at most {result.options.max_distance} steps from it in each sentence, without the word "
        "itself."
    )
    caption = (
        f"The most closely associated neighbours, pronouns aside. Numbers are {_unit(result)}. {_COLOURS} "
        "Faint curves join neighbours with each other, and a dashed line is a link from WordNet alone."
    )
    frame, around = result.frame_of(target), f"Emotions around “{target}”"
    figures = _flower(result, target, f"flower_{target}", around)
    if len(frame):
        title, draw = f"The frame of “{target}”", partial(draw_frames, target, {"": frame}, result.links)
        figures.insert(0, FigureView(file_name(f"frame_{target}"), title, caption, draw))
        if groups := result.groups:
            frames = {groups.title(group): result.frame_of(target, group) for group in groups.links}
            name, title = file_name(f"group_frames_{target}"), f"{title} by group"
            draw = partial(draw_frames, target, frames, result.links[:0])
            figures.append(FigureView(name, title, f"Numbers are {_unit(result)}.", draw))
    figures += _group_flowers(result, target, f"group_flowers_{target}", f"{around} by group")
    columns = [
        _WORD,
        *_sizes(result),
        _STRENGTH,
        _VALENCE,
        flag("synonym", "Synonym"),
        flag("hypernym", "Hypernym"),
    ]
    title = f"The neighbours of “{target}”"
    table = view(title, "frames", frame.reset_index(), columns, most=100, note=_ASSOCIATION, folded=True)
    views = [_rates_view(result, target, around), *_comparison_views(result, target), table]
    return Section(f"Around “{target}”", [text], figures, views)


def _paths_section(result: CorpusNetwork) -> Section:
    text = (
        "The fewest steps from one word to the other, never through a pronoun. A path joins links from "
        "different texts, so no one person need have thought it."
    )
    caption = (
        f"The best-supported ones. Numbers are {_unit(result)}. A dashed link is WordNet's alone. {_COLOURS}"
    )
    figures = []
    for start, end in result.pairs:
        if len(paths := result.paths_of(start, end)):
            name, draw = file_name(f"paths_{start}_{end}"), partial(draw_paths, paths, result.words["tone"])
            figures.append(FigureView(name, f"From “{start}” to “{end}”", caption, draw))
    columns = [_GROUP] if result.groups else []
    columns += [Column("path", "Path"), Column("support", f"{_unit(result).capitalize()} behind each link")]
    best = result.paths.groupby(["start", "end", "group"]).head(3 if result.groups else 10)
    table = view("The best-supported shortest paths", "paths", best, columns)
    return Section("Paths", [text], figures, [table])


def _null_section(result: CorpusNetwork) -> Section:
    text = (
        "EmoAtlas compares the distinct emotion words with as many drawn at random from the lexicon. "
        "Common words are more often words of trust, joy and anticipation than rare ones are, so ordinary "
        "texts stand out in those emotions. Use this to compare with published results, and prefer a "
        "comparison between groups."
    )
    columns = [Column("scope", "Scope"), *([_GROUP] if result.groups else []), _EMOTION]
    columns += [number("count", "Distinct words"), decimal("expected", "Expected", 1), decimal("z", "z")]
    tests = result.tables["lexicon_null"]
    scored, is_long = tests[tests["status"] == SCORED], len(tests) > 16
    table = view("EmoAtlas's z-scores", "lexicon_null", scored, [*columns, P, P_ADJUSTED], folded=is_long)
    return Section("Against the lexicon", [text], [], [table])


def _flower(result: CorpusNetwork, scope: str, name: str, title: str) -> list[FigureView]:
    if (rates := result.emotions_of(scope))["status"].iloc[0] != SCORED:
        return []
    caption = (
        "A petal's length is that emotion's words per 100 words, and the line at its tip is the 95% "
        f"interval, which needs {FEWEST_FOR_AN_INTERVAL} people. Opposite emotions face each other."
    )
    return [FigureView(file_name(name), title, caption, partial(draw_flowers, {"": rates}))]


def _group_flowers(result: CorpusNetwork, scope: str, name: str, title: str) -> list[FigureView]:
    if not (groups := result.groups) or result.emotions_of(scope)["status"].iloc[0] != SCORED:
        return []
    rates = {groups.title(group): result.emotions_of(scope, group) for group in groups.links}
    caption = (
        "All flowers have one scale. A star marks an emotion in which the groups differ after adjustment."
    )
    draw = partial(draw_flowers, rates, starred(result, scope))
    return [FigureView(file_name(name), title, caption, draw)]


def _rates_view(result: CorpusNetwork, scope: str, title: str) -> TableView:
    words = result.profiles.words[result.profiles.words["scope"] == scope]
    commonest = words.groupby("emotion")["word"].agg(lambda found: ", ".join(found.head(6)))
    rates = result.emotions_of(scope).assign(words=commonest).reset_index()
    columns = [_EMOTION, number("count", "Words"), decimal("per_100_words", "Per 100 words")]
    columns += [decimal("low", "95% from"), decimal("high", "to"), Column("words", "Its commonest words")]
    return view(title, "emotions", rates, columns, for_manuscript=True)


def _comparison_views(result: CorpusNetwork, scope: str) -> Iterator[TableView]:
    if (every := result.comparisons) is None or (tests := every[every["scope"] == scope]).empty:
        return
    first, name = tests.iloc[0], result.groups.title if result.groups else str
    note = (
        "Rates are per 100 words. The p-values are from shuffling the groups, and adjusted for all "
        f"{len(every)} such tests of this report."
    )
    if ignored := allowed_for(result):
        note += f" They do not allow for {ignored}, so they give no finding."
    columns = [decimal("rate_a", name(first["group_a"])), decimal("rate_b", name(first["group_b"]))]
    columns.append(decimal("difference", "Difference"))
    if first["n_groups"] > 2:
        columns = [Column("group_a", "Highest"), decimal("rate_a", "Its rate")]
        columns += [Column("group_b", "Lowest"), decimal("rate_b", "Its rate")]
        note += " Each tests for any difference among all the groups, and not for that between the two named."
    title = "Emotions compared between groups" + ("" if scope == CORPUS else f", around “{scope}”")
    columns = [_EMOTION, *columns, P, P_ADJUSTED]
    yield view(title, "comparisons", tests, columns, note=note, for_manuscript=True)
