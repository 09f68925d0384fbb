"""What depends on which factors are in use: the EFA, the items' stability, and the direction of scores."""

import pandas as pd

from psyloom.errors import DataError, FitError
from psyloom.progress import Progress
from psyloom.prose import listed
from psyloom.psychometrics import EFA, BootstrapEGA, efa
from psyloom.questionnaire.renaming import unmerged_groups
from psyloom.questionnaire.settings import Settings
from psyloom.readers import Survey

# Past this, an EFA that only stands beside the chosen factors would take longer than all the rest.
_MOST_ITEMS_FOR_UNASKED_EFA = 200


def fit_efa(
    survey: Survey, settings: Settings, jobs: int, progress: Progress, notes: list[str]
) -> EFA | None:
    """An EFA that nobody asked for must not end the run."""
    is_chosen = settings.factors == "efa"
    is_asked_for = is_chosen or settings.n_factors is not None
    if not is_asked_for and len(survey.items) > _MOST_ITEMS_FOR_UNASKED_EFA:
        notes.append(
            f"With more than {_MOST_ITEMS_FOR_UNASKED_EFA} items, an EFA is fitted only for --factors efa "
            "or --n-factors."
        )
        return None
    needs_draws = is_chosen or settings.extraction != "ml" or settings.efa_correlation != "pearson"
    try:
        fitted = efa(
            survey.responses,
            n_factors=settings.n_factors,
            extraction=settings.extraction,
            rotation=settings.rotation,
            correlation=settings.efa_correlation,
            draws=settings.bootstrap if needs_draws else 0,
            seed=settings.seed,
            jobs=jobs,
            progress=progress,
        )
    except (DataError, FitError) as reason:
        if is_asked_for:
            raise
        notes.append(f"There is no EFA to compare the factors with. {reason}")
        return None
    notes += fitted.notes
    if is_asked_for and not is_chosen:
        notes.append(
            "--n-factors sets only the EFA that is shown for comparison. To use its factors, add --factors "
            "efa."
        )
    if is_chosen and (empty := sorted(set(fitted.variance.index) - set(fitted.factors))):
        notes.append(
            f"No item has its largest loading on EFA factor {listed(empty)}, which so has no scale and no "
            "semantic loadings."
        )
    return fitted


def stability_of_items(
    settings: Settings, bootstrap: BootstrapEGA | None, factor_model: EFA | None, membership: pd.Series
) -> pd.Series | None:
    """Declared subscales are not estimated, so they have none."""
    if settings.factors == "efa" and factor_model:
        unmerged = membership.isin(unmerged_groups(factor_model.factors, membership))
        return factor_model.items["stability"].where(unmerged)
    if settings.factors != "ega" or not bootstrap:
        return None
    # After a merger, an item has stayed if it is in any of the merged factors.
    parts = bootstrap.ega.factors.groupby(membership).unique()
    shares = {
        item: bootstrap.allocation.loc[item, [f"factor_{part}" for part in parts[factor]]].sum(skipna=False)
        for item, factor in membership.dropna().items()
    }
    return pd.Series(shares, dtype=float).reindex(membership.index)


def orientation_of_items(settings: Settings, factor_model: EFA | None) -> pd.Series | None:
    """Scores of EFA factors point the way that their loadings do."""
    if settings.factors != "efa" or not factor_model:
        return None
    pattern = factor_model.pattern
    return pd.Series({item: pattern.at[item, factor] < 0 for item, factor in factor_model.factors.items()})
