"""Which words of a text are negated: `negated_tokens` with a parse, and `negated_words` without one.

With a parse, a negator lands on the word that carries the meaning: it passes through light words ("couldn't
seem to feel") to their complement, and spreads over "or" and "nor" but not "but". The dependency labels are
those of spaCy's English, German and Universal Dependencies pipelines.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from psyloom.language.rules import Language, is_content, is_negator_token, lemma

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_OBJECTS = {"dobj", "obj", "oa"}
_COMPLEMENTS = _OBJECTS | {"acomp", "attr", "oprd", "xcomp", "ccomp", "pd", "oc"}
_PREPOSITION_OBJECTS = {"pobj", "pcomp", "nk"}
_ADVERBIALS = {"advmod", "prt", "prep", "mo", "obl"}
_RELATIVE_CLAUSES = {"relcl", "acl", "acl:relcl", "rc"}
_SUBJECTS = {"nsubj", "nsubjpass", "nsubj:pass", "sb"}
_ADJECTIVES = {"amod", "nk"}
_VERBS = {"VERB", "AUX"}
# Deeper than any real scope, and it keeps a runaway list from exhausting the stack.
_DEEPEST_SCOPE = 50

# For English without a parse, and model-written. A change here needs scripts/build_scorer.py to run again.
_NEGATORS = {"not", "no", "never", "cannot", "without", "neither", "nor", "nothing", "nobody", "none"}
_NEGATORS |= {"hardly", "barely", "scarcely", "rarely", "seldom", "unable", "lack", "lacking"}
SCOPE_ENDS = {"and", "but", "because", "although", "though", "while", "since", "yet", "however", "when", "as"}
# These use up the negator before them: whoever cannot stop worrying, worries.
_STOPPERS = {"only", "stop", "stopped", "help", "shake", "escape", "control", "rid", "wait", "believe", "why"}
_NO_COMPLAINT = re.compile(r"(?:could ?n[o']t|never) (?:have )?(?:be|been|felt|feel) (?:\w+er|more|so)\b")


def negated_tokens(doc: "Doc", language: Language) -> set[int]:
    """The positions of the negated tokens. Two negators cancel, where the language works that way."""
    negated: set[int] = set()
    for token in doc:
        scope = {word.i for start in _starts(token, language) for word in _scope(start, language, 0)}
        negated = negated | scope if language.negative_concord else negated ^ scope
    return negated


def negators(doc: "Doc", language: Language) -> list["Token"]:
    """The tokens that really negate something, which the "not" of "not only" does not."""
    return [token for token in doc if _starts(token, language)]


def _starts(cue: "Token", language: Language) -> list["Token"]:
    """Where the negation enters the tree, if `cue` is a negator."""
    if lemma(cue) in language.negative_predicates:
        return _complements(cue, language) or _adverbials(cue, language)
    if not is_negator_token(cue, language) or cue.pos_ == "INTJ":
        return []
    following = cue.nbor() if cue.i + 1 < len(cue.doc) else cue
    # "Not all dogs bark" denies neither, but "I am not all alone" does.
    if following.lower_ in language.negation_stoppers and following.dep_ not in _OBJECTS | {"advmod"}:
        return []
    # "I could not be happier" is no complaint.
    tags = {(child.lower_ if child.dep_ == "aux" else child.tag_) for child in cue.head.children}
    is_superlative = lemma(cue.head) == "be" and {"could", "JJR"} <= tags
    is_open = cue.doc[max(cue.i - 2, 0) : cue.i].text.lower() == "whether or"
    if following.lower_ == "only" or is_superlative or is_open:
        return []
    if cue.pos_ in ("ADP", "SCONJ") and (objects := _children(cue, _PREPOSITION_OBJECTS)):
        return objects
    if cue.lower_ in language.negative_pronouns and (described := _described(cue)):
        return described
    if language.negates_next_word and following.pos_ in ("ADV", "ADJ") and is_content(following, language):
        return [following]
    is_contrast = cue.i > cue.head.i + 1 and cue.nbor(-1).text == ","  # "helps me, not others"
    if is_contrast and following.pos_ not in _VERBS:
        return [following if following.head == cue.head or following.head.i < cue.i else following.head]
    # In "no longer" and "no one" the negator hangs on a function word, and belongs to what that modifies.
    start = cue.head
    while start.head != start and not (is_content(start, language) or _is_light(start, language)):
        start = start.head
    return [start]


def _described(pronoun: "Token") -> list["Token"]:
    """What there is none of: "nothing good", "nothing to hope for"."""
    clauses = _children(pronoun, _RELATIVE_CLAUSES | _ADJECTIVES)
    # The parser often hangs that infinitive on the verb instead.
    infinitives = [
        clause
        for clause in _children(pronoun.head, {"advcl"})
        if clause.i > pronoun.i and any(child.tag_ == "TO" for child in clause.children)
    ]
    return clauses or infinitives


def _scope(word: "Token", language: Language, depth: int) -> list["Token"]:
    if depth > _DEEPEST_SCOPE:
        return []
    passed_to = []
    if _is_light(word, language):
        passed_to = _complements(word, language) or _adverbials(word, language)
    elif not is_content(word, language):  # "not much to be proud of"
        passed_to = _children(word, _RELATIVE_CLAUSES)
    inside = [] if passed_to else [word]
    if word.pos_ in ("NOUN", "PROPN"):
        inside += [child for child in _children(word, _ADJECTIVES) if child.pos_ in ("ADJ", "VERB")]
    if not passed_to:
        inside += _children(word, {"prt"})  # "not calm down" is one idea
        passed_to = [
            thing
            for thing in _children(word, _OBJECTS)
            if any(child.lower_ in language.any_words for child in thing.children)
        ]
    for further in passed_to + _shared_conjuncts(word, language):
        inside += _scope(further, language, depth + 1)
    return inside


def _is_light(word: "Token", language: Language) -> bool:
    return word.pos_ == "AUX" or (word.pos_ != "NOUN" and lemma(word) in language.light_words)


def _complements(word: "Token", language: Language) -> list["Token"]:
    """At most one: "not wise to tell" denies that it is wise, and says nothing of telling."""
    complements = [
        child
        for child in _children(word, _COMPLEMENTS)
        if is_content(child, language) or _is_light(child, language) or _children(child, _RELATIVE_CLAUSES)
    ]
    return sorted(complements, key=lambda child: child.pos_ != "ADJ")[:1]


def _adverbials(word: "Token", language: Language) -> list["Token"]:
    """What stands in for a missing complement: "not feel well", "not be in control"."""
    takes_phrase = word.pos_ != "VERB" or lemma(word) in ("be", "get", "feel")
    for child in word.rights:
        if child.dep_ in _ADVERBIALS:
            if child.pos_ != "NOUN" and is_content(child, language):
                return [child]
            if takes_phrase and (objects := _children(child, _PREPOSITION_OBJECTS)):
                return objects
    return []


def _shared_conjuncts(word: "Token", language: Language) -> list["Token"]:
    shared = []
    for conjunct in conjuncts(word):
        joiner = _joiner(word, conjunct)
        if joiner is None or any(
            is_negator_token(child, language) and child.pos_ != "CCONJ" for child in conjunct.children
        ):
            continue
        is_clause = bool(_children(conjunct, _SUBJECTS))
        is_bare = conjunct.pos_ not in _VERBS and conjunct.i - joiner.i <= 1
        if (
            joiner.lower_ in language.nor_words
            or (joiner.lower_ in language.or_words and not is_clause)
            or (joiner.lower_ in language.and_words and is_bare and not is_clause)
        ):
            shared.append(conjunct)
    return shared


def conjuncts(word: "Token") -> list["Token"]:
    through_conjunction = [last for joiner in _children(word, {"cd"}) for last in _children(joiner, {"cj"})]
    return _children(word, {"conj", "cj"}) + through_conjunction


def _joiner(word: "Token", conjunct: "Token") -> "Token | None":
    """The conjunction before `conjunct`. In "sad, tired or lonely" the last one speaks for the commas."""
    for _ in range(_DEEPEST_SCOPE):
        joiners = [
            child
            for child in (*word.children, *conjunct.children)
            if child.dep_ in ("cc", "cd") and word.i < child.i
        ]
        before = [joiner for joiner in joiners if joiner.i < conjunct.i]
        if joiners:
            return max(before, key=lambda joiner: joiner.i) if before else joiners[0]
        later = conjuncts(conjunct)
        if not later:
            break
        word, conjunct = conjunct, later[0]
    return None


def _children(word: "Token", labels: set[str]) -> list["Token"]:
    return [child for child in word.children if child.dep_ in labels]


def negated_words(chunks: Sequence[str], forms: Sequence[str]) -> Iterator[tuple[bool, bool]]:
    """Without a parse, an English negation reaches to the next punctuation mark or conjunction.

    `chunks` are what stands between spaces, in lower case, and `forms` are their bare words. For each, this
    gives whether it is in a negation, and whether it is inert: the cue itself, or an aside just after it.
    """
    is_negated, aside_ends = False, -1
    for place, (chunk, form) in enumerate(zip(chunks, forms, strict=True)):
        if form in SCOPE_ENDS or chunk[0] in "(-–—":
            is_negated = False
        if is_negator(form) or (not is_negated and _ends_something(forms, place)):
            is_negated = negates(forms, place)
            yield is_negated, True
            if form != "no" and chunk[-1] == ",":  # "I do not, to be fair, feel happy"
                later = enumerate(chunks[place + 1 : place + 4], place + 1)
                aside_ends = next((at for at, other in later if other[-1] == ","), -1)
        else:
            yield is_negated and place > aside_ends, place <= aside_ends
        if chunk.rstrip("\"'”")[-1:] in tuple(",;:.!?)") and place > aside_ends:
            is_negated = False


def is_negator(form: str) -> bool:
    return form in _NEGATORS or form.endswith("n't")


def negates(forms: Sequence[str], place: int) -> bool:
    following = [
        form for form in forms[place + 1 : place + 5] if form not in ("to", "seem", "get", "been", "able")
    ]
    if following and following[0] in _STOPPERS:
        return False
    return not any(
        _NO_COMPLAINT.match(" ".join(forms[start : place + 5])) for start in (max(place - 1, 0), place)
    )


def _ends_something(forms: Sequence[str], place: int) -> bool:
    """As in "stopped worrying" and "free of fear", unless a negator came just before."""
    form, following = forms[place], "".join(forms[place + 1 : place + 2])
    if any(map(is_negator, forms[max(place - 3, 0) : place])):
        return False
    is_ended = form in ("stop", "stopped", "quit") and following.endswith("ing")
    return is_ended or (form, following) in (("free", "of"), ("free", "from"), ("far", "from"))
