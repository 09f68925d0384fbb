"""Relate a measure to a score: by correlation, and between high and low scorers."""

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.stats import effect_size

_FEWEST = 4


def correlation(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """Pearson's r with its 95% interval, over the rows that have both."""
    both = first.notna() & second.notna()
    found = {"n": int(both.sum()), "r": np.nan, "low": np.nan, "high": np.nan, "p": np.nan}
    if both.sum() >= _FEWEST and min(first[both].std(), second[both].std()) > 1e-9:
        test = stats.pearsonr(first[both], second[both])
        found |= {"r": test.statistic, "p": test.pvalue} | test.confidence_interval()._asdict()
    return found


def split_point(scores: pd.Series) -> float:
    """The median. Where it is also the highest score, the next lower one, so that someone is above it."""
    median = scores.median()
    return float(median if median < scores.max() else scores[scores < median].max())


def high_against_low(values: pd.Series, scores: pd.Series, cut: float | None = None) -> dict[str, float]:
    """The paper's Kruskal-Wallis test between those above the cut and the rest, with Cohen's d."""
    cut = split_point(scores) if cut is None else cut
    high, low = values[scores > cut].dropna(), values[scores <= cut].dropna()
    can_test = min(len(high), len(low)) >= 2 and pd.concat([high, low]).nunique() > 1
    statistic, p = stats.kruskal(high, low) if can_test else (np.nan, np.nan)
    size = effect_size(high, low)
    return {
        "cut": cut,
        "n_high": len(high),
        "n_low": len(low),
        "median_high": high.median(),
        "median_low": low.median(),
        "d": size.effect,
        "d_low": size.low,
        "d_high": size.high,
        "h": statistic,
        "p": p,
    }
