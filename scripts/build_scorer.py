"""Rebuild the built-in distress scorer, and measure what its model card reports.

Usage: python scripts/build_scorer.py [DATA_FOLDER] [WORDNET_FOLDER]

It needs the real data (by default PSYLOOM_DATA) and Debian's wordnet-base, whose definitions of things serve
as emotionless prose. Only coefficients and summary figures are written, and no word of the training data.
"""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scorer_passages import Composer, entries, examples, passages, risk_sentences
from scorer_reader import fit_reader
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score

from psyloom.arrays import Vectors
from psyloom.distress.builtin.features import BETTER, UNTOLD, WORSE, Answer, feature_table
from psyloom.distress.builtin.model import ANSWER, FOLDER, OTHER, POST, BuiltInScorer
from psyloom.distress.builtin.reader import Reader
from psyloom.distress.builtin.ridge import Lessons, ScaleModel, held_out_accuracy
from psyloom.distress.entries import entries_of
from psyloom.distress.sentences import is_first_person, sentences_of, words_of
from psyloom.language import load_encoder
from psyloom.language.associations import AssociationNetwork, compare_networks, default_network
from psyloom.language.english import split_sentences
from psyloom.language.folding import is_feeling
from psyloom.learning import LinearProbabilities, grouped_folds
from psyloom.parallel import available_cores
from psyloom.readers.lexicons.associations import read_associations

EXAMPLES = examples("emotion")
# WordNet's files of animals, artefacts, food, places, objects, plants, quantities, shapes, substances and
# time.
THINGS = {5, 6, 13, 15, 17, 20, 23, 25, 27, 28}
OPENINGS = ["I am", "I am not", "I feel", "I do not feel", "Feeling", "So", "Lately I have been", "Not very"]
POSTS_FOR_LESSONS = (400, 150)  # the opposites and the passages weigh as much as this many posts
# A real sentence with none of these is taken to show no risk.
MAYBE_RISK = re.compile(
    r"suicid|kill|\bdie\b|dead|death|dying|harm|\bcut|overdos|alive|exist|born|worth living|to live|"
    r"(end|tak)\w* (it|my|things)|hurt\w* myself|better off|vanish|disappear|wake up again"
)
NOT_PLAIN = re.compile(
    r"\b(he|she|they|you|was|were|used|ago|would|could|should|if|wish|want|hope|try|but)\b|'d|\?"
)
GENERATOR = np.random.default_rng(0)


def of_texts(texts: list[str], writer: Reader | None = None) -> Vectors:
    return feature_table([Answer.of_text(text) for text in texts], load_encoder(), writer, available_cores())


def of_lists(cells: list[str]) -> Vectors:
    answers = [Answer.of_list(entries_of(cell, is_list=True)) for cell in cells]
    return feature_table(answers, load_encoder(), None, available_cores())


def opposite_sentences() -> list[list[str]]:
    """The worse sentence of each pair, and the better one."""
    pairs = []
    for kind in EXAMPLES["opposites"]:
        frames = [frame.split(" | ") for frame in kind["frames"]]
        for side in ("good", "bad"):
            for place, phrase in enumerate(kind[side].replace("\n", " ").strip().split(", ")):
                for turn in (0, 1):
                    affirmed, denied = (
                        frame.format(phrase) for frame in frames[(2 * place + turn) % len(frames)]
                    )
                    pairs.append((denied, affirmed) if side == "good" else (affirmed, denied))
    return [list(side) for side in zip(*pairs, strict=True)]


def lessons_for(writer: Reader) -> Lessons:
    """The passages are not those that the reader learnt from."""
    texts, labels = passages(700, seed=1)
    is_told = labels != UNTOLD
    opposites = np.stack([of_texts(side, writer) for side in opposite_sentences()])
    return Lessons(opposites, of_texts(texts, writer)[is_told], np.where(labels == WORSE, 1, -1)[is_told])


def plain_statements(real: list[str], sign: int) -> list[str]:
    """Real sentences in which the writer names a feeling, and whose rated words all have this sign."""
    found = []
    for sentence in (one for text in real for one in sentences_of(text) if not NOT_PLAIN.search(one)):
        words = words_of(sentence)
        rated = [word for word in words if word.valence]
        is_own = any(is_first_person(word.form) for word in words[:8])
        if (
            is_own
            and any(is_feeling(word.form) for word in rated)
            and all(sign * word.valence > 0 for word in rated)
        ):
            found.append(sentence)
    return found


def fit_writer(real: list[str], stressors: list[str], emotionless: list[str]) -> Reader:
    """It sees no total of Kjell's and no label of Dreaddit, so those are held out from it too."""
    texts, labels = passages(24_000)
    worse, better = opposite_sentences()
    # A stressor that is only named, as in "my job", does not tell how anyone is.
    complaints = [
        text
        for text in stressors
        if any(word.valence < 0 or word.is_negated for word in words_of(text.lower()))
    ]
    further = {
        WORSE: [*2 * worse, *complaints, *plain_statements(real, -1), *entries(examples("risk")["risk"])],
        BETTER: 3 * (better + plain_statements(real, 1)),
        UNTOLD: emotionless,
    }
    texts += [text for own in further.values() for text in own]
    labels = np.append(labels, np.repeat([*further], [*map(len, further.values())]))
    return fit_reader(texts, labels, epochs=3, dropout=0.3)


def fit_risk(real: list[str], emotionless: list[str]) -> Reader:
    """Real sentences teach it that most distress is no risk language."""
    texts, labels = risk_sentences(9_000)
    composer = Composer(2)
    harmless = [one for text in real for one in sentences_of(text) if not MAYBE_RISK.search(one)]
    harmless += [*(composer.now("worse") for _ in range(1_500)), *passages(2_000, seed=2)[0], *emotionless]
    harmless += 3 * entries(examples("passages")["better"]) + [composer.now("better") for _ in range(700)]
    harmless += [one for side in opposite_sentences() for one in side if not MAYBE_RISK.search(one)]
    return fit_reader(
        texts + harmless, np.append(labels, np.zeros(len(harmless), int)), epochs=4, dropout=0.15
    )


def mixtures(parts: list[str], count: int, most: int, joiner: str) -> list[str]:
    return [joiner.join(GENERATOR.choice(parts, GENERATOR.integers(1, most + 1))) for _ in range(count)]


def emotionless_examples(wordnet_folder: Path) -> tuple[list[list[str]], list[str]]:
    """Texts of four sources, and lists."""
    lines = (wordnet_folder / "data.noun").read_text("utf-8").splitlines()
    things = [line for line in lines if line[0] != " " and int(line.split()[1]) in THINGS]
    things = list(GENERATOR.choice(things, 1_500, replace=False))
    names = [line.split()[4].replace("_", " ") for line in things]
    definitions = [
        f"{name} is {line.partition('| ')[2].partition(';')[0].strip()}."
        for name, line in zip(names, things, strict=True)
    ]
    paragraphs = EXAMPLES["emotionless"].strip().splitlines()
    sentences = [sentence for paragraph in paragraphs for sentence in split_sentences(paragraph)]
    routines = split_sentences(EXAMPLES["routines"])
    texts = [
        paragraphs + mixtures(paragraphs, 100, 3, " "),
        sentences,
        routines + mixtures(routines, 150, 4, " "),
        mixtures(definitions, 800, 4, " "),
    ]
    return texts, mixtures(EXAMPLES["plain_words"].split(), 300, 8, ", ") + mixtures(names, 300, 8, ", ")


def fit_stress(posts: Vectors, train: pd.DataFrame, lessons: Lessons) -> LinearProbabilities:
    folds = [(fold.train, fold.test) for fold in grouped_folds(train["post_id"], folds=5)]
    search = LogisticRegressionCV(
        Cs=[0.3, 1, 3, 10],
        l1_ratios=[0],
        cv=folds,
        scoring="neg_log_loss",
        max_iter=1_000,
        use_legacy_attributes=False,
    )
    worse, better = lessons.opposites
    sizes = np.array([2 * len(worse), len(lessons.sides)])
    weights = np.append(np.ones(len(posts)), np.repeat(POSTS_FOR_LESSONS / sizes, sizes))
    labels = np.concatenate([train["label"], np.repeat([1, 0], len(worse)), lessons.sides > 0])
    fitted = LogisticRegression(C=search.fit(posts, train["label"]).C_, max_iter=1_000)
    return LinearProbabilities.of(
        fitted.fit(np.vstack([posts, worse, better, lessons.passages]), labels, weights)
    )


def fit_classes(classes: list[list[Vectors]], strength: float) -> LinearProbabilities:
    """Each class counts equally, and so does each source within it."""
    sources = [
        (label, rows[~np.isnan(rows[:, 0])], len(members))
        for label, members in enumerate(classes)
        for rows in members
    ]
    y = np.concatenate([np.full(len(rows), label) for label, rows, _ in sources])
    weights = np.concatenate(
        [np.full(len(rows), 1_000 / len(rows) / siblings) for _, rows, siblings in sources]
    )
    fitted = LogisticRegression(C=strength, max_iter=2_000).fit(
        np.vstack([rows for _, rows, _ in sources]), y, weights
    )
    return LinearProbabilities.of(fitted)


def stress_accuracy(truth: pd.Series, probabilities: Vectors) -> dict[str, object]:
    bins = pd.DataFrame({"predicted": probabilities, "observed": truth.to_numpy()}).groupby(
        pd.qcut(probabilities, 10, labels=False)
    )
    return {
        "n": len(truth),
        "auc": roc_auc_score(truth, probabilities),
        "f1": f1_score(truth, probabilities >= 0.5),
        "brier": brier_score_loss(truth, probabilities),
        "calibration": bins.mean().assign(n=bins.size()).to_dict("list"),
    }


def usual_sizes(texts: list[str]) -> list[int]:
    return (
        np.quantile([Answer.of_text(text).size for text in texts], [0.005, 0.995])
        .round()
        .astype(int)
        .tolist()
    )


def build(data: Path, wordnet_folder: Path) -> BuiltInScorer:
    words, texts = (
        pd.read_csv(data / f"kjell_dep_wor_{name}", keep_default_na=False)
        for name in ("words.csv", "texts.csv.gz")
    )
    people = words.merge(texts, on=["id", "PHQ9tot", "GAD7tot"], validate="1:1")
    train, test = (pd.read_csv(data / f"dreaddit-{name}.csv.gz") for name in ("train", "test"))
    train = train[train["text"] != "#NAME?"]
    test = test[(test["text"] != "#NAME?") & ~test["text"].isin(train["text"])]
    stressors = pd.read_csv(data / "sad_stressors.csv.gz").query("is_stressor == 1")["sentence"]
    emotion_words = EXAMPLES["emotion_words"].split()
    own = [
        of_texts(EXAMPLES["emotional"].strip().splitlines()),
        of_texts([f"{GENERATOR.choice(OPENINGS)} {word}" for word in emotion_words * 3]),
        of_lists(emotion_words + mixtures(emotion_words, 200, 10, ", ")),
    ]
    plain_texts, plain_lists = emotionless_examples(wordnet_folder)
    emotionless = [*map(of_texts, plain_texts), of_lists(plain_lists)]
    plain = [text for source in plain_texts for text in source]
    # Half of Kjell's people and a quarter of the stressors stay unseen, to show how real answers fare.
    real, seen = (
        [*train["text"], *people["Deptext"][::2], *people["Wortext"][::2]],
        list(stressors.drop(stressors.index[::4])),
    )
    writer, risk = fit_writer(real, seen, plain), fit_risk(real + seen, plain)

    lists = np.stack([of_lists(list(people[column])) for column in ("Depword", "Worword")], axis=1)
    answers = np.stack([of_texts(list(people[column]), writer) for column in ("Deptext", "Wortext")], axis=1)
    X, y = np.stack([lists, answers], axis=1), people[["PHQ9tot", "GAD7tot"]].to_numpy(float)
    posts, lessons = of_texts(list(train["text"]), writer), lessons_for(writer)
    short = of_texts(list(stressors.sample(800, random_state=0)))
    totals, stress = ScaleModel().fit(X, y, lessons), fit_stress(posts, train, lessons)
    own.append(np.vstack([of_texts(side) for side in opposite_sentences()]))
    pairs = read_associations(data / "usf_associations")
    recalled = pd.read_csv(data / "ert_recalls_long.csv")["lemma"].dropna()
    usf, cues = AssociationNetwork.from_pairs("USF", pairs), sorted({cue for cue, _ in pairs})
    # Whether there is emotion, and of what genre a text is, are judged without the reader.
    all_answers = of_texts([*people["Deptext"], *people["Wortext"]])
    all_posts = of_texts(list(train["text"]))
    about = {
        "n_people": len(people),
        "sd": y.std(axis=0, ddof=1),
        "score_sd": totals.predict(X).std(axis=0, ddof=1),
        "r_totals": np.corrcoef(y.T)[0, 1],
        "accuracy": held_out_accuracy(X, y, lessons, repeats=5).to_dict("list"),
        "n_posts": len(train),
        "stress_rate": train["label"].mean(),
        "stress": stress_accuracy(
            test["label"], stress.predict_proba(of_texts(list(test["text"]), writer))[:, 1]
        ),
        "list_sizes": [4, 6],  # they asked for five words
        "text_sizes": [
            usual_sizes([*people["Deptext"], *people["Wortext"]]),
            usual_sizes(list(train["text"])),
        ],
        "network_agreement": {
            "USF's cues": compare_networks(default_network(), usf, cues[1::2]),
            "recalled emotion words": compare_networks(default_network(), usf, recalled),
        },
    }
    genres = {ANSWER: [all_answers], POST: [all_posts], OTHER: [short, own[0], *emotionless[:-1]]}
    return BuiltInScorer(
        totals,
        stress,
        fit_classes([emotionless, [np.vstack(lists), all_answers, all_posts, short, *own]], strength=3),
        fit_classes([genres[genre] for genre in sorted(genres)], strength=3),
        writer,
        risk,
        posts.mean(axis=0),
        about,
        load_encoder().identity,
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else os.environ.get("PSYLOOM_DATA", "../shared/data"))
    scorer = build(folder / "text", Path(sys.argv[2] if len(sys.argv) > 2 else "/usr/share/wordnet"))
    scorer.save(FOLDER)
    print(pd.DataFrame(scorer.about["accuracy"]).round(3).to_string(index=False))
    print(scorer.about["stress"], scorer.about["network_agreement"], sep="\n")
