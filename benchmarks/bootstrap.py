"""Time a resampled bootstrap draw beside EGAnet, one core each, and check that the factors agree."""

import sys
import time

from peers import SETS, call_r, load

from psyloom.psychometrics import bootstrap_ega, ega

DRAWS, PEER_DRAWS = 500, 40


def compare(name: str) -> bool:
    responses = load(name)
    version, peer_seconds, *peer_factors = call_r("bootstrap_eganet.R", responses, PEER_DRAWS)
    fit = ega(responses)
    start = time.process_time()
    bootstrap_ega(fit, draws=DRAWS, jobs=1)
    seconds = (time.process_time() - start) / DRAWS
    agree = fit.factors.astype(str).tolist() == peer_factors
    print(
        f"{name}: EGAnet {version} {float(peer_seconds) * 1000:.1f} ms, psyloom {seconds * 1000:.2f} ms "
        f"of CPU per draw, ratio {float(peer_seconds) / seconds:.0f}, same factors: {agree}"
    )
    return agree


if __name__ == "__main__":
    agreements = [compare(name) for name in sys.argv[1:] or SETS]
    sys.exit(not all(agreements))
