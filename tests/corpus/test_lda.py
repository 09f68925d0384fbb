import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.decomposition import LatentDirichletAllocation

from psyloom.corpus.themes.clusters.lda import PASSES, STEPS_A_DOCUMENT, fit_lda


@pytest.mark.parametrize("topics", [1, 2, 6])
def test_the_topics_are_scikit_learns(topics):
    rng = np.random.default_rng(topics)
    counts = rng.poisson(8 * rng.dirichlet([0.3] * 3, 80) @ rng.dirichlet([0.2] * 40, 3))
    counts[0] = 0
    peer = LatentDirichletAllocation(
        topics, max_iter=PASSES, max_doc_update_iter=STEPS_A_DOCUMENT, random_state=7
    )
    np.testing.assert_allclose(fit_lda(csr_array(counts), topics, 7), peer.fit(counts).components_, rtol=1e-5)
