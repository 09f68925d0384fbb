"""The user's own definitions."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from psyloom.errors import DataError, SettingError
from psyloom.questionnaire import analyse, review_wording
from psyloom.readers import read_constructs

DEFINITIONS = pd.DataFrame(
    [
        ("Sleep", "Waking", "Lying awake or waking up during the night.", False),
        ("Sleep", "Snoring", "Loud breathing that annoys a partner.", False),
        ("Worry", None, "Anxious thoughts about the future.", False),
        ("Company", None, "Having friends and family to talk to.", False),
        ("Drive", None, "Working on tasks and goals with energy.", False),
        ("Thrift", None, "Saving money and spending little.", True),
    ],
    columns=["construct", "facet", "definition", "rival"],
)


@pytest.fixture(scope="module")
def items(demo):
    return demo[1].assign(
        text=demo[1]["text"].mask(demo[1]["item"] == "D4", "I save money and spend little.")
    )


def test_a_study_and_a_draft_name_the_bare_facet_and_the_rival_item(demo, items):
    study = analyse(demo[0], items, constructs=DEFINITIONS, bootstrap=0, permutations=999)
    for result in (study, review_wording(items, constructs=DEFINITIONS)):
        tables = result.tables
        assert len(tables["construct_loadings"]) == 24 * 5
        assert tables["facet_coverage"].query("n_items == 0")["facet"].tolist() == ["Snoring"]
        assert tables["construct_strays"].query("is_rival")["item"].tolist() == ["D4"]
        by_factor = tables["factor_constructs"].pivot(index="factor", columns="construct", values="loading")
        assert by_factor.idxmax(axis=1).tolist() == ["Sleep", "Worry", "Company", "Drive"]
        (finding,) = (one for one in result.findings if one.code == "constructs_flagged")
        assert "Snoring (Sleep)" in finding
        assert "D4 to the rival Thrift" in finding
        assert result.plot("construct_loadings").axes
    verdict, reason = study.tables["item_verdicts"].set_index("item").loc["D4", ["verdict", "reason"]]
    assert (verdict, "definition of Thrift" in reason) == ("reword", True)
    assert any(
        text.get_text().split()[-2:] == ["→", "Thrift"] for text in study.plot("item_map").axes[0].texts
    )


def test_subscales_with_other_names_are_meant_for_their_nearest_construct(items):
    renamed = items.assign(subscale=items["subscale"].str[0])
    intended = review_wording(renamed, constructs=DEFINITIONS).constructs.intended
    assert intended.tolist() == items["subscale"].tolist()


def test_a_subscale_without_a_definition_is_given_no_other_subscales(items):
    review = review_wording(items, constructs=DEFINITIONS.query("construct not in ('Worry', 'Thrift')"))
    assert review.constructs.intended.filter(like="W").isna().all()
    assert "no definition for Worry" in review.findings[0]


def test_a_rival_may_be_marked_in_its_name_or_in_any_column(tmp_path):
    (lines := tmp_path / "lines.txt").write_text(
        "1. Worry: Anxious thoughts.\n2) Fatigue (Rival): No energy.\n"
    )
    typed = pd.DataFrame(
        {"construct": ["Worry", "Fatigue"], "type": ["target", "Rival"], "definition": "Words."}
    )
    for source in (lines, typed):
        assert read_constructs(source).set_index("construct")["rival"].to_dict() == {
            "Worry": False,
            "Fatigue": True,
        }


def test_definitions_need_wording_and_the_encoder(demo):
    with pytest.raises(SettingError, match="read by the sentence encoder"):
        review_wording(demo[1], constructs=DEFINITIONS, encoder=False)
    with pytest.raises(DataError, match="wording, and there is none"):
        analyse(demo[0], constructs=DEFINITIONS)


def test_files_as_people_save_them_give_the_same_definitions(tmp_path):
    clean, marked = read_constructs(DEFINITIONS), DEFINITIONS.assign(rival=[""] * 5 + ["X"])
    marked.rename(columns=str.upper).to_csv(tmp_path / "semicolons.csv", sep=";", index=False)
    (tmp_path / "titled.txt").write_text("Our definitions\n\n" + marked.to_csv(sep="\t", index=False))
    marked.assign(construct=marked["construct"].mask(marked["construct"].duplicated())).to_excel(
        tmp_path / "merged.xlsx", index=False
    )
    for path in tmp_path.iterdir():
        assert_frame_equal(read_constructs(path), clean, obj=path.name)
    (lines := tmp_path / "lines.txt").write_text(
        "- Worry: Thoughts, mostly anxious.\n\nSelf-care – Rest: and food.\n"
    )
    assert read_constructs(lines)[["construct", "definition"]].to_numpy().tolist() == [
        ["Worry", "Thoughts, mostly anxious."],
        ["Self-care", "Rest: and food."],
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"definition": [None] + ["Words."] * 5}, "no definition of Waking"),
        ({"construct": ["Sleep", "Sleep", None, "A", "B", "C"]}, "names no construct"),
        ({"facet": None}, "Sleep is defined twice"),
        ({"rival": "maybe"}, "rival column has 'maybe' for Sleep"),
        ({"rival": True}, "Every construct"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(change, message):
    with pytest.raises(DataError, match=message):
        read_constructs(DEFINITIONS.assign(**change))
