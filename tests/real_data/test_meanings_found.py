"""What the wording says of real scales whose faults are known from the literature."""

import pytest
from meanings import QUESTIONNAIRES

from psyloom.questionnaire import analyse


@pytest.fixture(scope="module")
def analysed(data_folder):
    def run(name, **more):
        responses, items, options = QUESTIONNAIRES[name]
        path = data_folder / responses
        return analyse(path, path.with_name(items), bootstrap=0, permutations=1_999, **options, **more)

    return run


@pytest.mark.parametrize(
    ("name", "options"),
    [("Rosenberg self-esteem", {"factors": "efa", "n_factors": 2}), ("Future consequences", {})],
)
def test_keying_is_not_passed_off_as_a_trait(analysed, name, options):
    result = analysed(name, **options)
    assert (result.tables["factor_content"]["confounded_with"] == "keying").all()
    (finding,) = (one for one in result.findings if one.code == "confounded_with_keying")
    assert "cannot tell" in finding


def test_the_four_facets_of_mindfulness_each_share_a_meaning(analysed):
    assert (analysed("Mindfulness (KIMS)").tables["factor_content"]["verdict"] == "shared").tolist() == [
        True
    ] * 4


def test_an_item_that_was_asked_twice_is_the_first_paraphrase(analysed):
    result = analysed("IPIP, four scales")
    assert result.tables["wording_residuals"].at[0, "model_line"] == "AS1 ~~ SC4"
    verdicts = result.tables["item_verdicts"].set_index("item")["verdict"]
    assert sorted(verdicts[["AS1", "SC4"]]) == ["keep", "reword"]
