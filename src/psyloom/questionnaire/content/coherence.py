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
_FEWEST_ITEMS = 3  # two have only one cosine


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
    """Test for each factor whether its items have a meaning that sets them apart from the scale's others.

    By factor, the table has `coherence`, the mean cosine of its items after the scale's mean vector is taken
    away, with what chance gives as `expected`, and `p` and `p_adjusted`. A mixed factor can stand apart only
    because the others do. So `p_alike` also tests the plain `cosine` within the factor against
    `cosine_other`, that with the other factors' items. There is no test with one factor,
    nor of a factor with fewer than three items.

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
    own, sizes = vectors.loc[known.index].to_numpy(float), np.bincount(codes)
    centred = own - own.sum(axis=0) / max(len(own), 1)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    matrices = [one @ one.T * (1 - np.eye(len(own))) for one in (centred, own)]

    def measured(dealings: np.ndarray) -> Floats:
        """Dealings by measures by factors: the coherence, the cosine, and that with the others."""
        members = (dealings[:, None, :] == np.arange(len(sizes))[:, None]).astype(float)
        return np.stack(
            [_likeness(matrices[0], members, sizes)[0], *_likeness(matrices[1], members, sizes)], axis=1
        )

    observed, p = measured(codes[None])[0], np.full((2, len(sizes)), np.nan)
    is_possible = [
        size >= _FEWEST_ITEMS and math.comb(len(codes), size) > 1 / ALPHA for size in sizes.tolist()
    ]
    if any(is_possible):
        rng, total = np.random.default_rng(seed), enough_permutations(permutations, len(sizes))
        step = max(_CELLS_AT_ONCE // (len(codes) * len(sizes)), 1)
        counts = (min(step, total - done) for done in range(0, total, step))
        chance = np.concatenate([measured(rng.permuted(np.tile(codes, (one, 1)), axis=1)) for one in counts])
        contrasts = np.array([[1, 0, 0], [0, 1, -1]])
        p = np.where(is_possible, permutation_p(contrasts @ observed, contrasts @ chance), np.nan)
    by_chance = matrices[0].sum() / (len(own) * (len(own) - 1)) if len(own) > 1 else np.nan
    columns = {"n_items": sizes, "coherence": observed[0], "expected": by_chance, "p": p[0]}
    columns |= {"p_adjusted": two_stage_fdr(p[0]), "cosine": observed[1], "cosine_other": observed[2]}
    return pd.DataFrame(columns | {"p_alike": p[1]}, pd.Index(labels, name="factor"))


def _likeness(cosines: Floats, members: Floats, sizes: np.ndarray) -> tuple[Floats, Floats]:
    """Dealings by factors: the mean cosine within, and that with the other factors' items."""
    reach = (members.reshape(len(members) * len(sizes), len(cosines)) @ cosines).reshape(members.shape)
    inside = (reach * members).sum(axis=2)
    with np.errstate(divide="ignore", invalid="ignore"):
        return inside / (sizes * (sizes - 1)), (reach.sum(axis=2) - inside) / (sizes * (sizes.sum() - sizes))
