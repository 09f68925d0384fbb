"""Print the table of docs/claims.md.

Usage: PYTHONPATH=benchmarks python -m claims [ANALYSIS ...] [--trial WORDS] [--samples N] [--series N]

Series 0 is for development and for the tests. Series 1 gives the published table, so never tune on it.
"""

import argparse
from importlib import import_module

from claims.trial import measure

ANALYSES = ("questionnaire", "meanings", "confirm", "distress", "fluency", "corpus", "outcomes")
RESEEDED = 0.2  # of the samples

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("analyses", nargs="*", default=ANALYSES)
    parser.add_argument("--trial", default="")
    parser.add_argument("--samples", type=int)
    parser.add_argument("--series", type=int, default=0)
    asked = parser.parse_args()
    print(
        "| Data | Claim | Samples | Made when false | Made when true | Same at another seed |\n"
        + "|---" * 6
        + "|"
    )
    for analysis in asked.analyses:
        for trial in import_module(f"claims.{analysis}").TRIALS:
            if asked.trial not in trial.name:
                continue
            samples = asked.samples or trial.samples
            table = measure(trial, samples, reseeded=round(samples * RESEEDED), series=asked.series)
            for place, line in enumerate(table.itertuples()):
                share = f"{line.made / samples:.0%}"
                rates = ["", share] if line.is_true else [share, ""]
                same = f"{line.agreed} of {line.reseeded}" if line.reseeded else "No seed is used"
                cells = ["" if place else trial.name, line.Index, "" if place else samples, *rates, same]
                print("| " + " | ".join(map(str, cells)) + " |", flush=True)
