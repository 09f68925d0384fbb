"""Compose passages whose writer's present state is known, from the clauses in scorer_examples/."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from psyloom.distress.builtin.features import BETTER, UNTOLD, WORSE
from psyloom.language.english import split_sentences

SIDES = {"better": BETTER, "worse": WORSE}
ASIDES = ("other", "past", "imagined", "topic", "granted")


@cache
def examples(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).with_name("scorer_examples") / f"{name}.toml").read_text("utf-8"))


@cache
def entries(text: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[|\n]", text) if entry.strip()]


class Composer:
    def __init__(self, seed: int) -> None:
        self.generator, self.clauses = np.random.default_rng(seed), examples("clauses")

    def one_of(self, options: Any) -> Any:
        return options[self.generator.integers(len(options))]

    def clause(self, text: str) -> str:
        fill = self.clauses["fill"]
        return re.sub(
            r"{(\w+)}", lambda slot: self.one_of(entries(fill[slot[1]])), self.one_of(entries(text))
        )

    def now(self, side: str) -> str:
        """Clauses with a slot stand for many, so they are drawn more often."""
        clauses = entries(self.clauses["now"][side])
        has_slot = self.generator.random() < 0.45
        return self.clause(self.one_of([clause for clause in clauses if ("{" in clause) == has_slot]))

    def joined(self, first: str, second: str, *kinds: str) -> str:
        frames = [frame for kind in kinds for frame in entries(self.clauses["frames"][kind])]
        return self.one_of(frames).format(a=first, b=second)

    def passage(self) -> tuple[str, int]:
        side, opposite = self.generator.permutation(list(SIDES))
        kind, draw = self.one_of(ASIDES), self.generator.random()
        label = SIDES[side]
        if draw < 0.16:
            text = self.now(side)
        elif draw < 0.22:
            text = self.joined(self.now(side), self.now(side), "alike")
        elif draw < 0.39:
            text = self.one_of(entries(examples("passages")[side]))
            if self.generator.random() < 0.2:
                text = f"{text.rstrip('.')}. {self.now(side)}"
        elif draw < 0.45:
            text = self.long_passage(side, opposite)
        elif draw < 0.80:  # some asides agree, or their opposite would give the answer away
            agrees = self.generator.random() < 0.25
            aside = self.clause(self.clauses[kind][side if agrees else opposite])
            text = self.joined(aside, self.now(side), *(["alike"] if agrees else ["any", kind]))
        elif draw < 0.87:
            kind = self.one_of(list(self.clauses["turn"]))
            aside, turn = (
                self.clause(self.clauses[kind][opposite]),
                self.clause(self.clauses["turn"][kind][side]),
            )
            text = self.joined(aside, turn, "turn")
        else:
            text, label = self.untold(side), UNTOLD
        return self.typed(text), label

    def long_passage(self, side: str, opposite: str) -> str:
        kinds = [self.one_of(ASIDES)] * self.generator.integers(2, 5)
        asides = [self.clause(self.clauses[kind][opposite]) for kind in kinds]
        own = [self.now(side) for _ in range(self.generator.integers(1, 4))]
        place = self.one_of([len(asides), self.generator.integers(len(asides))])
        return ". ".join([*asides[:place], *own, *asides[place:]])

    def untold(self, side: str) -> str:
        if self.generator.random() < 0.1:
            return self.one_of(entries(examples("passages")["untold"]))
        if self.generator.random() < 0.2:
            facts = [self.clause(examples("passages")["facts"]) for _ in range(self.one_of([1, 2, 3]))]
            return self.one_of([" and ", ". ", ", "]).join(facts)
        kind = self.one_of(["other", "other", "past", "topic"])
        return ". ".join(
            self.clause(self.clauses[kind][side]) for _ in range(self.one_of([1, 1, 1, 2, 3, 4]))
        )

    def typed(self, text: str) -> str:
        """Some people leave out apostrophes, some all marks, and some the word I."""
        draw = self.generator.random()
        text = re.sub(r"(?<=[.!?] )[a-z]", lambda letter: letter[0].upper(), text)
        if draw > 0.88:
            text = re.sub(r"\bI('m|'ve| am)? ", "", text, count=1)
        if draw < 0.15:
            text = text.replace("'", "")
        return re.sub(r"[.,;]", "", text) if draw < 0.06 else text

    def amid_routine(self, text: str) -> str:
        routine = self.one_of(split_sentences(examples("emotion")["routines"]))
        return self.one_of([f"{routine} {text}", f"{text.rstrip('.')}. {routine}"])


def passages(count: int, seed: int = 0) -> tuple[list[str], np.ndarray]:
    composer = Composer(seed)
    drawn = [composer.passage() for _ in range(count)]
    texts = [
        composer.amid_routine(text) if place % 12 == 0 else text for place, (text, _) in enumerate(drawn)
    ]
    return texts, np.array([label for _, label in drawn])


def risk_sentences(count: int, seed: int = 0) -> tuple[list[str], np.ndarray]:
    """Each is marked 1 if it tells of risk. It stands alone, in a frame, or beside another clause."""
    composer, listed, texts = Composer(seed), examples("risk"), []
    labels = composer.generator.integers(2, size=count)
    for label in labels:
        text = composer.one_of(entries(listed["risk" if label else "none"])).rstrip(".")
        if composer.generator.random() < 0.4:
            pair = composer.generator.permutation([text, composer.now(composer.one_of([*SIDES, "worse"]))])
            text = composer.one_of([", ", " and ", " but ", ". "]).join(pair)
        else:
            text = composer.one_of(entries(listed["frames"])).format(text)
        texts.append(composer.typed(text))
    return texts, labels
