"""Time an EFA with standard errors beside lavaan, one core each, and check that the fits agree."""

import statistics
import sys
import time

from peers import call_r, load
from threadpoolctl import threadpool_limits

from psyloom.psychometrics import efa

FACTORS = {"dass42": 3, "spi": 5}
REPEATS = 5


def compare(name: str) -> bool:
    responses = load(name)
    version, peer_seconds, peer_aic = call_r("factor_analysis_lavaan.R", responses, FACTORS[name])
    times = []
    with threadpool_limits(limits=1):
        for _ in range(REPEATS):
            start = time.process_time()
            model = efa(responses, n_factors=FACTORS[name])
            times.append(time.process_time() - start)
    seconds, agree = statistics.median(times), abs(model.fit["aic"] - float(peer_aic)) < 0.05
    print(
        f"{name}: lavaan {version} {float(peer_seconds):.2f} s, psyloom {seconds:.3f} s of CPU, "
        f"ratio {float(peer_seconds) / seconds:.0f}, same AIC: {agree}"
    )
    return agree


if __name__ == "__main__":
    agreements = [compare(name) for name in sys.argv[1:] or FACTORS]
    sys.exit(not all(agreements))
