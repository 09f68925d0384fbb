"""Time a resampled bootstrap draw beside EGAnet, one core each, and check that the factors agree."""

import sys

from peers import SETS, call_r, cpu_seconds, has_r_package, load, recorded_seconds, report

from psyloom.psychometrics import bootstrap_ega, ega

DRAWS = 500
PEER_DRAWS = {"dass42": 40, "bfi": 200, "spi": 15}


def compare(name: str) -> bool:
    responses = load(name)
    fit = ega(responses)
    bootstrap_ega(fit, draws=PEER_DRAWS[name])  # the peer is warmed up too
    seconds = cpu_seconds(lambda: bootstrap_ega(fit, draws=DRAWS, jobs=1)) / DRAWS
    work = f"Bootstrap draw, {name}"
    if not has_r_package("EGAnet"):
        return report(work, "EGAnet", recorded_seconds(name, "bootEGA resampling corr=auto"), seconds, None)
    version, peer_seconds, *peer_factors = call_r("bootstrap_eganet.R", responses, PEER_DRAWS[name])
    agree = fit.factors.astype(str).tolist() == peer_factors
    return report(work, f"EGAnet {version}", float(peer_seconds), seconds, agree)


if __name__ == "__main__":
    agreements = [compare(name) for name in sys.argv[1:] or SETS]
    sys.exit(not all(agreements))
