"""Simulated data with a known truth, and ways to compare with it."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment


def factor_correlations(sizes=(5, 5, 5), loading=0.7, between=0.2):
    factor = np.repeat(range(len(sizes)), sizes)
    matrix = loading**2 * np.where(factor[:, None] == factor, 1.0, between)
    np.fill_diagonal(matrix, 1.0)
    return matrix


def answers(correlations=None, people=500, categories=5, seed=0):
    """Items Q1, Q2, ... coded from 1. With `categories=None` they are continuous."""
    correlations = factor_correlations() if correlations is None else correlations
    rng = np.random.default_rng(seed)
    values = rng.standard_normal((people, len(correlations))) @ np.linalg.cholesky(correlations).T
    if categories:
        values = np.digitize(values, np.linspace(-1.6, 1.6, categories + 1)[1:-1]) + 1
    return pd.DataFrame(values, columns=[f"Q{number}" for number in range(1, len(correlations) + 1)])


def partition(factors):
    """The groups as sets, whatever their labels."""
    return {frozenset(members) for members in factors.dropna().groupby(factors).groups.values()}


def matched_columns(ours, theirs):
    """The order and signs that bring their factors into line with ours."""
    cosines = ours.T @ theirs / np.outer(np.linalg.norm(ours, axis=0), np.linalg.norm(theirs, axis=0))
    rows, order = linear_sum_assignment(np.abs(cosines), maximize=True)
    return order, np.sign(cosines[rows, order])


def lined_up(ours, theirs):
    order, signs = matched_columns(np.asarray(ours), np.asarray(theirs))
    return np.asarray(theirs)[:, order] * signs
