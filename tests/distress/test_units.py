"""Standard scores by default, and points only on stated grounds."""

import numpy as np
import pandas as pd
import pytest

from psyloom import distress
from psyloom.distress.builtin.calibration import Calibration
from psyloom.errors import DataError, SettingError

PEOPLE = distress.simulate(240)
# A healthier population than the training sample. Every third person was measured.
TOTALS = (PEOPLE["depression"] - 5).clip(lower=0)
MEASURED = PEOPLE.assign(phq9=TOTALS.where(PEOPLE.index % 3 == 0))
IN_POINTS = {f"{name}{end}" for name in ("depression", "anxiety") for end in ("", "_low", "_high", "_words")}


def codes(result):
    return [finding.code for finding in result.document.all_findings]


def finding(result, code):
    (found,) = (one for one in result.document.all_findings if one.code == code)
    return found


@pytest.fixture(scope="module")
def plain():
    return distress.score(PEOPLE, words="words", group="group")


@pytest.fixture(scope="module")
def calibrated():
    return distress.score(MEASURED, words="words", calibrate="phq9")


def test_by_default_there_are_no_points_and_no_level(plain):
    assert not IN_POINTS & set(plain.scores)
    assert set(plain.scores["use"]) == set(plain.tables["descriptives"]["use"]) == {"ranking only"}
    assert codes(plain) == ["rows_scored", "groups_differ", "ranking_only", "not_a_diagnosis"]


def test_a_standard_score_does_not_depend_on_the_file(plain):
    happiest = plain.scores.nsmallest(20, "depression_z")
    alone = distress.score(PEOPLE.loc[happiest.index], words="words").scores
    np.testing.assert_array_equal(
        alone[["depression_z", "anxiety_z"]], happiest[["depression_z", "anxiety_z"]]
    )


def test_points_add_columns_and_change_none(plain):
    result = distress.score(PEOPLE, words="words", group="group", points=True)
    assert set(result.scores) - set(plain.scores) == IN_POINTS
    pd.testing.assert_frame_equal(
        result.scores[list(plain.scores)].drop(columns="use"), plain.scores.drop(columns="use")
    )
    assert set(result.scores["use"]) == {"scale"}
    slope, intercept = np.polyfit(result.scores["depression_z"], result.scores["depression"], 1)
    assert (intercept, slope) == pytest.approx((11.5, result.scorer.about["score_sd"][0]), abs=0.05)
    assert all(unit in finding(result, "mean_score") for unit in ("PHQ-9 points", "GAD-7 points", "only if"))
    assert "mean_stress" not in codes(result)


def test_stated_prompts_give_no_level_to_rows_that_cannot_have_answered_them():
    result = distress.score(pd.DataFrame({"text": ["I am sad.", "I am happy."]}), text="text", points=True)
    assert "mean_score" not in codes(result)
    assert finding(result, "ranking_only").level == "warning"


def test_depression_and_anxiety_are_one_finding(plain):
    assert (plain.comparisons["p_adjusted"] < 0.05).all()
    told = finding(plain, "groups_differ")
    assert told.count(" is higher in ") == 2
    assert told.count("depression with anxiety") == 1


def test_calibration_finds_the_level_of_people_who_were_not_measured(calibrated):
    scores, is_new = calibrated.scores, MEASURED["phq9"].isna()
    error = calibrated.calibration.at[0, "margin"] / 1.64 * np.sqrt(1 / 80 + 1 / 160)  # of the two samples
    assert scores["depression"][is_new].mean() == pytest.approx(TOTALS[is_new].mean(), abs=2.5 * error)
    assert 0.84 < TOTALS.between(scores["depression_low"], scores["depression_high"])[is_new].mean() < 0.97
    assert IN_POINTS & set(scores) == {name for name in IN_POINTS if name.startswith("depression")}
    (level,) = calibrated.levels.itertuples()
    assert level.low < TOTALS.mean() < level.high
    assert level.high - level.low > 4 * level.sd / np.sqrt(level.n)  # the line's own error counts
    assert "in 80 people" in finding(calibrated, "calibrated")


def test_totals_may_come_from_a_table_of_people_and_count_once_for_each(calibrated):
    rows = pd.concat([PEOPLE[["id", "words"]]] * 2)
    result = distress.score(
        rows, words="words", people=MEASURED[["id", "phq9"]], calibrate={"depression": "phq9"}
    )
    pd.testing.assert_frame_equal(result.calibration, calibrated.calibration)


def test_the_line_and_its_margin_are_those_of_refitting_without_each_person():
    rng = np.random.default_rng(0)
    z = pd.Series(rng.normal(size=39))
    totals = 13 + 3 * z + rng.normal(size=39)
    line = Calibration.fit(z, totals, pd.Series(range(39)), 27)
    errors = [
        abs(totals[at] - np.polyval(np.polyfit(z.drop(at), totals.drop(at), 1), z[at])) for at in z.index
    ]
    assert line.points(0, 27)[0] == pytest.approx(np.polyfit(z, totals, 1)[1])
    assert line.margin == pytest.approx(sorted(errors)[35])  # the 36th of 39, which is 90% of 40


@pytest.mark.parametrize(
    "totals", [27 - TOTALS, 3, np.arange(240) // 2 % 9], ids=["opposed", "same", "chance"]
)
def test_totals_that_the_scores_do_not_follow_give_no_points(totals):
    result = distress.score(PEOPLE.assign(phq9=totals), words="words", calibrate="phq9")
    assert not IN_POINTS & set(result.scores)
    assert codes(result)[1] == "calibration_failed"


def test_other_units_have_another_checksum_so_that_no_run_resumes_with_them():
    first, second = (
        distress.score(
            MEASURED.assign(other=MEASURED["phq9"] + 3), words="words", calibrate=f"depression={name}"
        ).scorer
        for name in ("phq9", "other")
    )
    assert (
        len({first.checksum, second.checksum, distress.score(PEOPLE[:2], points=True).scorer.checksum}) == 3
    )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"cut": 10}, SettingError, "no points to cut"),
        ({"cut": "depression=1"}, SettingError, "no points to cut"),
        ({"cut": "anxiety=10", "calibrate": "phq9"}, SettingError, "anxiety_z=0.5"),
        ({"points": True, "calibrate": "phq9"}, SettingError, "Give one of them"),
        ({"calibrate": "stress"}, SettingError, "depression=COLUMN"),
        ({"calibrate": ["depression=phq9", "anxiety=phq9"]}, SettingError, "of its own"),
        ({"calibrate": "depression=coded"}, DataError, "run from 0 to 27"),
        ({"calibrate": "depression=few"}, DataError, "Only 19 people"),
        ({"calibrate": "depression=coded", "missing": [99]}, DataError, "Only 0 people"),
    ],
)
def test_what_would_mix_units_is_refused(options, error, message):
    rows = MEASURED.assign(coded=99, few=TOTALS[:19])
    with pytest.raises(error, match=message):
        distress.score(rows, words="words", **options)


def test_a_bare_cut_is_never_read_as_a_standard_score(tmp_path):
    (tmp_path / "vad.txt").write_text("sad\t0.1\t0.3\t0.5\nhappy\t0.9\t0.6\t0.5\ncalm\t0.8\t0.1\t0.5\n")
    result = distress.score(PEOPLE, words="words", lexicon=tmp_path / "vad.txt", cut=["0.5", "anxiety_z=-1"])
    assert result.settings.cut == {"stress": 0.5, "anxiety_z": -1}
    assert finding(result, "circumplex").count("valence for") == 2
