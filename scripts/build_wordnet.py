"""Rebuild the table of synonyms from WordNet 3.0 (Debian's wordnet-base).

Usage: python scripts/build_wordnet.py [WORDNET_FOLDER]

Each line is one sense: its part of speech, then the single lower-case words that have it.
"""

import gzip
import re
import sys
from pathlib import Path

TABLE = Path(__file__).parents[1] / "src/psyloom/language/data/synonyms.txt.gz"
PARTS_OF_SPEECH = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


def senses(data_file: Path) -> set[str]:
    found = set()
    for line in data_file.read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):  # the licence
            continue
        fields = line.split()
        names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        words = {re.sub(r"\(\w+\)$", "", name) for name in names}  # adjectives carry position marks
        single = sorted(word for word in words if re.fullmatch(r"[a-z][a-z-]+", word))
        if len(single) > 1:
            found.add(" ".join(single))
    return found


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet")
    lines = [
        f"{tag} {sense}\n"
        for name, tag in PARTS_OF_SPEECH.items()
        for sense in sorted(senses(folder / f"data.{name}"))
    ]
    TABLE.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    print(f"{len(lines):,} senses written to {TABLE}")
