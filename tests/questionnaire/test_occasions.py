"""Questionnaires that people answered more than once."""

import numpy as np
import pytest
from claims.questionnaire import floor, panel
from studies import ITEMS, repeated

from psyloom.errors import DataError
from psyloom.questionnaire import analyse

QUICK = {"bootstrap": 0, "group_permutations": 39}


def test_the_structure_comes_from_first_rows_and_every_row_is_scored():
    table = repeated(120, 3).sample(frac=1, random_state=0).reset_index(drop=True)
    result, firsts = (
        analyse(table, group="arm", **QUICK),
        analyse(table, where="wave=1", group="arm", **QUICK),
    )
    for name in ("factors", "scales", "group_tests"):
        assert result.tables[name].equals(firsts.tables[name])
    assert [result.summary[name] for name in ("n_rows", "n_people", "n_respondents")] == [360, 120, 120]
    scores = result.tables["scores"]
    assert (
        scores[["id", "occasion", "group"]].to_numpy().tolist()
        == table.iloc[:, :3].astype(str).to_numpy().tolist()
    )
    assert scores["factor_1"].tolist() == table[ITEMS[:4]].mean(axis=1).tolist()
    assert "The 360 rows came from 120 people, on 3 occasions." in result.document.methods[0]
    assert firsts.tables["rows"].to_numpy().tolist() == [["analysed", 120], ["not chosen with --where", 240]]


def test_a_treatment_that_works_is_found_though_its_groups_are_too_small_for_networks():
    table = repeated(50, 2, share=0.8).assign(age=lambda rows: 20 + rows.index // 2)
    treated = (table["arm"] == "drug") & (table["wave"] == 2)
    table.loc[treated, ITEMS[:4]] = np.maximum(table.loc[treated, ITEMS[:4]] - 1, 1)
    result = analyse(table, group="arm", covariates="age", **QUICK)
    (finding,) = (one for one in result.findings if one.code == "changes_differ")
    assert finding.startswith("The groups differ in their change, given age: F1 changed by −")
    assert "F2" not in finding
    assert "networks_not_compared" in [note.code for note in result.notes]
    assert {"groups", "occasions"} <= set(result.figures)


def test_a_group_that_is_an_occasion_is_compared_within_people():
    result = analyse(repeated(60, 2), group="wave", **QUICK)
    assert set(result.tables["comparisons"]["test"]) == {"paired"}
    assert result.groups is None
    assert any("same people's networks, name the column with `occasion=`" in note for note in result.notes)


def test_many_rows_do_not_make_up_for_few_people():
    with pytest.raises(DataError, match="gives 12 such rows by person"):
        analyse(repeated(12, 30), **QUICK)


@pytest.mark.parametrize("has_id", [True, False])
def test_waves_side_by_side_give_what_stacked_waves_do(has_id):
    long = repeated(80, 2).assign(wave=lambda rows: "T" + rows["wave"].astype(str))
    wide = long.pivot(index=["person", "arm"], columns="wave", values=ITEMS).sort_index(axis=1, level=1)
    wide = wide.set_axis([f"{item}_{wave}" for item, wave in wide], axis=1).reset_index()
    arm = wide.pop("arm")
    wide = wide.assign(age=wide.index // 2 + 20, arm=arm).iloc[:, int(not has_id) :]
    items = {item: f"Statement {item}" for item in ITEMS}
    options = {"group": f"col{wide.shape[1]}", "encoder": False, **QUICK}
    result = analyse(wide, items, **options)
    expected = analyse(long, items, **options | {"group": "arm"})
    assert (result.summary["n_people"], result.summary["n_rows"]) == (80, 160)
    assert result.tables["changes"]["p"].tolist() == pytest.approx(expected.tables["changes"]["p"].tolist())
    assert result.tables["scores"]["row"].tolist() == [*range(1, 81)] * 2
    assert result.tables["rows"].to_numpy().tolist() == [["analysed", 80]]


def findings_of(result):
    return {one.code.removesuffix("_borderline"): one for one in result.document.all_findings}


def test_a_network_that_changes_is_found_within_people(tmp_path):
    table = panel(np.random.default_rng(0), weakened=1.0, dropout=0.1)["responses"]
    result = analyse(table, bootstrap=0, group_permutations=199)
    both = (table["wave"] == 2).sum()
    assert findings_of(result)["occasion_networks_differ"].startswith(
        f"By wave: 1 and 2, in the same {both} people (of 200). The networks differ"
    )
    assert result.tables["occasions"]["n"].tolist() == [both, both]
    assert result.tables["occasion_loading_differences"].nlargest(1, "difference")["item"].item() == "Q1"
    assert "paired permutation test (van Borkulo et al., 2023)" in " ".join(result.document.methods)
    assert (result.save(tmp_path / "out").parent / "figures/occasion_networks.png").exists()


def test_a_diary_is_told_why_its_networks_were_not_compared():
    result = analyse(repeated(60, 20), **QUICK)
    (note,) = (one for one in result.notes if one.code == "occasion_networks_not_compared")
    assert "20 occasions, and the limit is 8" in note
    assert (result.occasions, "changes" in result.tables) == (None, True)


def test_a_test_that_would_take_too_long_is_not_started(monkeypatch):
    monkeypatch.setattr("psyloom.questionnaire.occasions.analysis.MOST_EDGES", 83)
    assert analyse(repeated(60, 2), **QUICK).occasions is not None
    result = analyse(repeated(60, 3), **QUICK)
    assert result.occasions is None
    assert any("8 items in 3 pairs of occasions give 84 edges" in note for note in result.notes)


def test_both_kinds_of_network_test_count_among_the_comparisons():
    """With 79 permutations the least adjusted p is .025, which is too large for five kinds."""
    table = panel(np.random.default_rng(0), weakened=1.0)["responses"].assign(arm=lambda rows: rows["id"] % 2)
    finding = findings_of(analyse(table, group="arm", bootstrap=0, group_permutations=79))
    assert "the report's 5 kinds of comparison" in finding["occasion_networks_unclear"]
    assert finding["occasion_networks_unclear"].startswith("By wave, over all groups:")


@pytest.mark.parametrize("people", [40, 300])
def test_no_comparison_passes_for_a_test_of_invariance(people):
    """Two items are shifted by a whole category. With 40 people the groups are too small for networks."""
    table = repeated(people, 2)
    table.loc[table["arm"] == "drug", ITEMS[:2]] += 1
    result = analyse(table, group="arm", **QUICK)
    claims = [
        one for code, one in findings_of(result).items() if code.startswith(("group", "occ", "networks"))
    ]
    assert len(claims) == (4 if people == 300 else 3)
    assert all("measurement invariance" in one.lower() for one in claims)
    sections = {section.title: " ".join(section.text) for section in result.document.sections}
    manuscript = " ".join([*result.document.methods, *result.document.results])
    assert "This comparison is no test of measurement invariance." in manuscript
    assert "`" not in manuscript
    texts = [sections["Scores by group"]]
    assert all("It compares mean scores, but not the items' thresholds or intercepts" in one for one in texts)
    if people == 300:
        texts = [findings_of(result)["networks_alike"], sections["Groups"]]
        assert all("edges and the items' network loadings, but not" in one for one in texts)
    assert all("`psyloom confirm` with the same `group=` tests that." in one for one in texts)


@pytest.mark.parametrize("role", ["group", "occasion"])
def test_networks_are_not_said_to_differ_where_one_sample_is_at_a_floor(role):
    """The item's change makes the test significant, and the floor alone often would."""
    table = panel(np.random.default_rng(0), weakened=1.0, shift=-1.0, shares=floor(0.4))["responses"]
    options = {"group": "wave", "no_id": True} if role == "group" else {}
    table = table.drop(columns="id") if role == "group" else table
    found = findings_of(analyse(table, bootstrap=0, group_permutations=199, **options))
    finding = found["networks_unclear" if role == "group" else "occasion_networks_unclear"]
    assert "only weak evidence" in finding
    assert f"The {role}s differ in how many people give an item's commonest answer" in finding
