"""The groups that the user chooses, labels and merges."""

import pandas as pd
import pytest

from psyloom import corpus, fluency
from psyloom.errors import SettingError
from psyloom.questionnaire import simulate
from psyloom.readers import read_survey


@pytest.fixture(scope="module")
def table():
    return simulate(120)[0].iloc[:, :6].assign(age=["<=25", "26-40", "41+", "Other"] * 30)


def test_they_are_labelled_merged_and_ordered_and_nobody_is_lost(table):
    survey = read_survey(
        table, group="age", groups=["41+ = older", "26-40=older", "<=25"], group_name="age band"
    )
    assert survey.study.table["group"].value_counts(sort=False).to_dict() == {"older": 60, "<=25": 30}
    assert list(survey.study.table["group"].cat.categories) == ["older", "<=25"]
    assert (len(survey.responses), survey.groups.name) == (120, "age band")
    assert [note.code for note in survey.notes if "30 people" in note] == ["groups_left_out"]


def test_a_slip_is_refused_with_the_values_that_there_are(table):
    with pytest.raises(SettingError, match=r"'41=older', which no row in use has\. age holds <=25, 26-40"):
        read_survey(table, group="age", groups=["41=older", "<=25"])
    with pytest.raises(SettingError, match="needs a column of groups"):
        read_survey(table, groups=["a"])


def test_texts_and_lists_take_them_too():
    posts = corpus.simulate_posts(60, sentences=1).assign(arm=[1, 2, 3] * 20)
    counted = corpus.count(posts, no_id=True, group="arm", groups=["3=drug", "1=placebo"]).tables[
        "comparisons"
    ]
    assert set(zip(counted["group_a"], counted["group_b"], strict=True)) <= {
        ("drug", "placebo"),
        ("placebo", "drug"),
    }
    lists = pd.DataFrame({"id": list("abc"), "arm": [1, 2, 3], "animals": "dog, cat, cow"})
    read = fluency.read_lists(lists, group="arm", groups=["3=drug", "1=placebo"]).lists
    assert read["group"].astype(object).fillna("").tolist() == ["placebo", "", "drug"]
