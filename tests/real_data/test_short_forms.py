"""A short form of the DASS, beside the published one."""

import numpy as np
import pytest
from short_forms import DASS_21, Yardstick

from psyloom.questionnaire import shorten
from psyloom.readers import read_survey


@pytest.fixture(scope="module")
def dass(data_folder):
    folder = data_folder / "questionnaires/dass42"
    return read_survey(folder / "dass42.csv.gz", folder / "items.csv")


@pytest.mark.parametrize("seed", [0, 41])
def test_21_items_do_as_well_as_the_published_21(dass, seed):
    result = shorten(dass, keep=21, seed=seed)
    yardstick, quality = Yardstick(result), result.tables["short_form_quality"].set_index("factor")
    ours, published = yardstick.scales(yardstick.chosen), yardstick.scales(DASS_21)
    assert {name: len(own) for name, own in yardstick.chosen.items()} == dict.fromkeys(DASS_21, 7)
    np.testing.assert_allclose(quality[ours.columns], ours, atol=1e-6)

    gain = ours - published
    assert (gain[["breadth", "omega"]] >= 0).all(axis=None)
    assert (gain["r_with_full"] >= -0.005).all()
    assert result.summary["fit"]["cfi"] == pytest.approx(yardstick.cfi(yardstick.chosen), abs=1e-5)
    assert result.summary["fit"]["cfi"] >= yardstick.cfi(DASS_21) - 0.005
    # Each pair asks one thing twice: being worthless, and life being meaningless.
    assert [len(pair & {*result.kept}) for pair in ({"Q17A", "Q34A"}, {"Q21A", "Q38A"})] == [1, 1]


def test_the_item_table_stands_in_for_a_codebook(data_folder, tmp_path):
    folder = data_folder / "questionnaires/kims"
    result = shorten(folder / "data.csv", folder / "items.csv", keep=16, missing=[0], encoder=False)
    result.items.to_csv(tmp_path / "short.csv", index=False)
    short = read_survey(folder / "data.csv", tmp_path / "short.csv")  # alone, it would ask what 0 means
    assert short.responses.loc[result.survey.responses.index].equals(result.survey.responses[result.kept])
    columns = ["text", "subscale", "reverse"]
    assert short.items[columns].equals(result.survey.items.loc[result.kept, columns])
