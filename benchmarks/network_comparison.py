"""Time a permutation of the network comparison beside EGAnet, on bfi by gender, and check the statistic."""

import sys

import pandas as pd
from peers import DATA, SETS, call_r, cpu_seconds, has_r_package, load, recorded_seconds, report

from psyloom.psychometrics import compare_groups, ega

PERMUTATIONS, PEER_PERMUTATIONS = 499, 100


def compare() -> bool:
    responses, gender = load("bfi"), pd.read_csv(DATA / SETS["bfi"][0])["gender"]
    fit, work = ega(responses), "Network comparison, one permutation, bfi"
    made = compare_groups(fit, gender, permutations=PERMUTATIONS).tests["permutations"].max()
    seconds = cpu_seconds(lambda: compare_groups(fit, gender, permutations=PERMUTATIONS)) / made
    if not has_r_package("EGAnet"):
        return report(work, "EGAnet", recorded_seconds("bfi", "network.compare by gender"), seconds, None)
    version, peer_seconds, peer_difference = call_r(
        "network_comparison_eganet.R", responses.assign(gender=gender), PEER_PERMUTATIONS
    )
    first, second = (ega(rows).network.abs().to_numpy().sum() for _, rows in responses.groupby(gender))
    agree = abs(abs(first - second) - float(peer_difference)) < 0.01
    return report(work, f"EGAnet {version}", float(peer_seconds), seconds, bool(agree))


if __name__ == "__main__":
    sys.exit(not compare())
