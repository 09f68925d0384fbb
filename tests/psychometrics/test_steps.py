"""What the single steps share: their input, their notes and messages, and their plots."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal
from planted import answers

from psyloom.doors import renamed, through
from psyloom.errors import DataError, SettingError
from psyloom.psychometrics import (
    bootstrap_ega,
    centrality_stability,
    correlate,
    efa,
    ega,
    parallel_analysis,
    reliability,
)
from psyloom.psychometrics.kernels import ebic
from psyloom.readers import read_survey

TABLES = {
    "correlate": correlate,
    "ega": lambda responses: ega(responses).network,
    "bootstrap_ega": lambda responses: bootstrap_ega(responses, draws=3).edges,
    "efa": lambda responses: efa(responses, n_factors=3).loadings,
    "parallel_analysis": lambda responses: parallel_analysis(responses).eigenvalues,
    "reliability": lambda responses: pd.DataFrame([reliability(responses)]),
}
RESULTS = {
    "ega": ega,
    "efa": lambda responses: efa(responses, n_factors=3),
    "parallel_analysis": parallel_analysis,
    "centrality_stability": lambda responses: centrality_stability(ega(responses), draws=100),
    "bootstrap_ega": lambda responses: bootstrap_ega(responses, draws=5),
}


@pytest.mark.parametrize("step", TABLES)
def test_a_step_takes_a_survey_and_says_how_to_read_a_file(step):
    survey = read_survey(answers())
    assert_frame_equal(TABLES[step](survey), TABLES[step](survey.responses), check_exact=True)
    with pytest.raises(DataError, match=r"not str\. .*read_survey"):
        TABLES[step]("answers.csv")


def test_a_message_names_the_parameter_of_the_step_that_was_called():
    with pytest.raises(DataError, match="Use `model='glasso'`"):
        ega(answers().iloc[:, :3], model="tmfg")
    with pytest.raises(DataError, match="Use `method='auto'`"):
        correlate(answers(categories=None), method="polychoric")
    with pytest.raises(SettingError, match="`method=` must be one of"):
        correlate(answers(), method="kendall")
    assert "(`draws=`)" in efa(answers(), n_factors=3, extraction="paf").notes[0]
    with renamed(draws="bootstrap"):
        assert "(`bootstrap=`)" in efa(answers(), n_factors=3, extraction="paf").notes[0]


@pytest.mark.parametrize("step", [correlate, ega, efa])
def test_a_refusal_names_the_steps_own_parameter(step):
    with pytest.raises(DataError, match="leave them out with `responses=`"):
        step(answers().assign(constant=1))


def test_the_reasons_for_failed_draws_are_the_same_through_every_door(monkeypatch):
    fit = ega(answers())
    monkeypatch.setattr(ebic, "_search", lambda *_: (None, 0, 0, np.nan, np.nan))
    with through(lambda name, value: f"--{name} {value}"):
        in_a_terminal = bootstrap_ega(fit, draws=2).failures
    assert in_a_terminal == bootstrap_ega(fit, draws=2).failures
    assert [reason.rpartition(", ")[2] for reason in in_a_terminal] == ["or try the pearson correlation."]


def test_notes_have_a_code_and_a_level():
    responses = answers().astype(float)
    responses.iloc[:50, 0] = np.nan
    notes = (
        *efa(responses, n_factors=3, extraction="paf").notes,
        *ega(responses, model="tmfg").notes,
        *bootstrap_ega(responses, draws=2, bootstrap_type="parametric").notes,
    )
    assert [(note.code, note.level) for note in notes] == [
        ("pairwise_efa", "info"),
        ("no_standard_errors", "info"),
        ("tmfg_keeps_weak_edges", "warning"),
        ("parametric_bootstrap", "warning"),
    ]


@pytest.mark.parametrize("step", RESULTS)
def test_a_result_is_drawn_alone_or_on_the_given_axes(step):
    result = RESULTS[step](answers().set_axis(range(15), axis=1))  # names need not be text
    assert all(axes.has_data() for axes in result.plot().axes)
    figure = Figure()
    other, ax = figure.subplots(1, 2)
    assert result.plot(ax=ax) is figure
    assert figure.axes == [other, ax]
    assert not other.has_data()
    assert not figure.legends
    if step == "bootstrap_ega":
        assert [panel.has_data() for panel in ax.child_axes] == [True] * 3  # network, key and stability
    else:
        assert ax.has_data()


def test_an_empty_network_is_drawn_without_a_key():
    figure = bootstrap_ega(ega(answers(np.eye(8), people=200, seed=3), gamma=0.5), draws=2).plot()
    assert [text.get_text() for axes in figure.axes for text in axes.texts] == [
        f"Q{at}" for at in range(1, 9)
    ]
    assert not figure.legends


def test_the_drawing_code_loads_only_for_a_plot():
    """igraph imports matplotlib by itself, so this looks for psyloom's modules."""
    code = (
        "import sys; from psyloom.psychometrics import *;"
        "assert not [name for name in sys.modules if name.startswith('psyloom.report.plot')]"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_edges_alone_place_the_items_and_no_label_covers_another():
    fit = ega(answers())
    shuffled = replace(fit, factors=fit.factors.sample(frac=1, random_state=0).set_axis(fit.factors.index))
    labels, others = (one.plot().axes[0].texts for one in (fit, shuffled))
    assert [label.get_position() for label in labels] == [label.get_position() for label in others]
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in combinations(labels, 2))
