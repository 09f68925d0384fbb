"""Whether the items of a factor share a meaning."""

import math

import numpy as np
import pandas as pd

from psyloom.arrays import Floats
from psyloom.errors import check_at_least
from psyloom.parallel import DEFAULT_SEED
from psyloom.questionnaire.options import Options
from psyloom.stats import ALPHA, permutation_p
from psyloom.stats.significance import two_stage_fdr

_CELLS_AT_ONCE = 2_000_000


def enough_permutations(asked: int, tests: int) -> int:
    """So many that one test alone can stay well below .05 after adjustment."""
    return max(asked, math.ceil(4 * tests / ALPHA) - 1)


def factor_coherence(
    vectors: pd.DataFrame,
    factors: pd.Series,
    *,
    permutations: int = Options.permutations,
    seed: int = DEFAULT_SEED,
) -> pd.DataFrame:
    """Test for each factor whether its items are more alike in meaning than they are like other items.

    By factor, the table has `n_items`, `coherence` (their mean cosine), `expected` (what their cosines with
    the other factors' items would give), `p` and `p_adjusted`. With one factor there is no test.

    Parameters
    ----------
    vectors
        A vector of unit length for each item.
    factors
        Each item's factor, by item.
    permutations
        How often the items are dealt to the factors at random. It is raised if it would allow no test.
    seed
        The same seed gives the same p-values.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom import language, questionnaire
    >>> items = questionnaire.simulate()[1].set_index("item")
    >>> vectors = pd.DataFrame(language.load_encoder().encode(list(items["text"])), index=items.index)
    >>> table = questionnaire.factor_coherence(vectors, items["subscale"])
    >>> bool((table["p_adjusted"] < 0.05).all())
    True
    """
    check_at_least("permutations", permutations, 1)
    # Sorting makes the permutations independent of the order of the columns.
    known = factors[factors.index.isin(vectors.index)].dropna().sort_index()
    codes, labels = pd.factorize(known, sort=True)
    own = vectors.loc[known.index].to_numpy(float)
    cosines, sizes = own @ own.T, np.bincount(codes)
    np.fill_diagonal(cosines, 0)
    within, expected = (one[0] for one in _likeness(cosines, codes[None], sizes))
    p = np.full(len(sizes), np.nan)
    if len(sizes) > 1:
        rng, total = np.random.default_rng(seed), enough_permutations(permutations, len(sizes))
        step = max(_CELLS_AT_ONCE // (len(codes) * len(sizes)), 1)
        dealings = (
            rng.permuted(np.tile(codes, (min(step, total - done), 1)), axis=1)
            for done in range(0, total, step)
        )
        chance = np.concatenate([np.subtract(*_likeness(cosines, dealt, sizes)) for dealt in dealings])
        is_possible = [size > 1 and math.comb(len(codes), size) > 1 / ALPHA for size in sizes.tolist()]
        p = np.where(is_possible, permutation_p(within - expected, chance), np.nan)
    columns = {
        "n_items": sizes,
        "coherence": within,
        "expected": expected,
        "p": p,
        "p_adjusted": two_stage_fdr(p),
    }
    return pd.DataFrame(columns, pd.Index(labels, name="factor"))


def _likeness(cosines: Floats, dealings: np.ndarray, sizes: np.ndarray) -> tuple[Floats, Floats]:
    """Dealings by factors: the mean cosine within, and what it would be with no meaning of its own.

    Some items are near to everything, so the second comes from pairs across factors alone. Centring on the
    whole scale would make a mixed factor look coherent, only because it is unlike a coherent one.
    """
    members = (dealings[:, None, :] == np.arange(len(sizes))[:, None]).astype(float)
    reach = (members.reshape(len(dealings) * len(sizes), len(cosines)) @ cosines).reshape(members.shape)
    inside = (reach * members).sum(axis=2)
    across, pairs = reach.sum(axis=2) - inside, sizes * (sizes.sum() - sizes)
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = across / pairs
        if len(sizes) > 2:
            elsewhere = (across.sum(axis=1, keepdims=True) - 2 * across) / (pairs.sum() - 2 * pairs)
            expected = 2 * expected - elsewhere
        return inside / (sizes * (sizes - 1)), expected
