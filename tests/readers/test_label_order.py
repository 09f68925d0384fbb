"""The order of worded answers and of labelled codes."""

import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from planted import answers, factor_correlations
from spss_files import with_value_labels

from psyloom.errors import DataError
from psyloom.readers import read_survey

TRUTH = answers(people=200).astype(float)
TRUTH[["Q2", "Q7", "Q12"]] = 6 - TRUTH[["Q2", "Q7", "Q12"]]
NOISE = answers(factor_correlations(loading=0), people=200)
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ANIMALS = ["Yak", "Zebra", "Vole", "Xerus", "Wolf"]


def coded(values, frame=TRUTH):
    values = values.split("|") if isinstance(values, str) else values
    return frame.map(lambda code: values[int(code) - 1])


def codes_of(survey):
    return {note.code for note in survey.notes}


@pytest.mark.parametrize(
    "labels",
    [
        "I never do that|I rarely do that|I sometimes do that|I often do that|I always do that",
        "Not at all stressful|Not very stressful|Somewhat stressful|Very stressful|Extremely stressful",
        "Very unhappy|Unhappy|Neither happy nor unhappy|Happy|Very happy",
        "Gar nicht belastend|Wenig belastend|Etwas belastend|Belastend|Äußerst belastend",
        "Pas du tout d'accord|Plutôt pas d'accord|Ni l'un ni l'autre|Plutôt d'accord|Tout à fait d'accord",
        "Pas du tout|Un peu|Moyennement|Beaucoup|Énormément",
        "Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens",
        "Discordo totalmente|Discordo|Nem concordo nem discordo|Concordo|Concordo totalmente",
        "Zdecydowanie się nie zgadzam|Raczej się nie zgadzam|Trudno powiedzieć|Raczej się zgadzam|"
        "Zdecydowanie się zgadzam",
        "Полностью не согласен|Скорее не согласен|Нейтрально|Скорее согласен|Полностью согласен",
        "Kesinlikle katılmıyorum|Katılmıyorum|Kararsızım|Katılıyorum|Kesinlikle katılıyorum",
        "Very low|Low|Moderate|High|Very high",
        "非常不同意|不同意|一般|同意|非常同意",
    ],
)
@pytest.mark.parametrize("truth", [TRUTH, NOISE], ids=["related", "unrelated"])
def test_labels_are_ordered_by_their_parts(labels, truth):
    assert_array_equal(read_survey(coded(labels, truth)).responses, truth)


@pytest.mark.parametrize(
    "labels",
    [
        "Never|Often|Frequently|Usually|Always",
        "Disagree|Mostly disagree|Neutral|Mostly agree|Agree",
        "Not divided|Low divided|Neutral|Somewhat divided|Strongly divided",
        "Not useful|Slightly useful|Useful|Very useful|Indispensable",
        "Not useful|Passably useful|Useful|Very useful|Extremely useful",
        "Not at all useful|Slightly useful|Neutral|Moderately useful|Very useful",
    ],
)
def test_the_answers_settle_what_the_words_leave_open(labels):
    survey = read_survey(coded(labels))
    assert_array_equal(survey.responses, TRUTH)
    assert "the answers settled it" in survey.notes[0]
    with pytest.raises(DataError, match="order cannot be known"):
        read_survey(coded(labels, NOISE))


def test_the_answers_can_refute_the_words():
    with pytest.raises(DataError, match="order cannot be known"):
        read_survey(coded("Not tasty|Very tasty|Somewhat tasty|Slightly tasty|Extremely tasty"))


def test_without_known_words_the_order_is_suggested_and_the_direction_asked_for():
    with pytest.raises(DataError) as stop:
        read_survey(coded(ANIMALS))
    assert set(re.findall(r"order=\['(.*?)'", str(stop.value))) == {
        " < ".join(ANIMALS),
        " < ".join(ANIMALS[::-1]),
    }


def test_an_unknown_refusal_is_not_taken_for_the_middle():
    frame = coded("Not tasty|Hardly tasty|Hardly tasty|Tasty|Very tasty")
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.1, "Ez dakit")
    with pytest.raises(DataError, match="Ez dakit"):
        read_survey(frame)


def test_items_that_lack_some_labels_stay_with_their_block():
    truth = TRUTH.assign(Q1=TRUTH["Q1"].clip(4), Q8=TRUTH["Q8"].clip(upper=3), Q9=TRUTH["Q9"].clip(3))
    frame = coded("Nicht wichtig|Kaum wichtig|Mäßig wichtig|Wichtig|Sehr wichtig", truth)
    assert_array_equal(read_survey(frame).responses, truth)


@pytest.mark.parametrize(
    "labels",
    [
        "(1) Yak|(2)|(3)|(4)|(5) Wolf",
        "1Yak|2|3|4|5Wolf",
        "Yak|2|3|4|Wolf",
        "Yak|2|3|Xerus|5",
        "Not tasty|2|Somewhat tasty|4|Very tasty",
        "Strongly agree|2|3|4|Strongly disagree",
    ],
)
def test_scales_with_only_some_words(labels):
    assert_array_equal(read_survey(coded(labels)).responses, TRUTH)


@pytest.mark.parametrize("codes", [[1, 8, 2, 3, 4], [1, 2, 5, 3, 4], [1, 2, 3, 6, 7]])
@pytest.mark.parametrize("labels", [AGREEMENT, ["1Yak", "2", "3", "4", "5Wolf"]])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_value_labels_outrank_their_codes(tmp_path, codes, labels, is_sorted):
    pairs = list(zip(codes, labels, strict=True))
    survey = read_survey(
        with_value_labels(tmp_path, coded(codes), dict(sorted(pairs) if is_sorted else pairs))
    )
    assert_array_equal(survey.responses, TRUTH)
    assert codes_of(survey) == {"code_gaps_closed" if codes == sorted(codes) else "codes_out_of_order"}
    assert (survey.items["highest"] == 5).all()


def test_unknown_labels_follow_the_files_list_if_the_answers_agree(tmp_path):
    codes = [1, 8, 2, 3, 4]
    assert_array_equal(
        read_survey(
            with_value_labels(tmp_path, coded(codes), dict(zip(codes, ANIMALS, strict=True)))
        ).responses,
        TRUTH,
    )
    with pytest.raises(DataError, match=r"8 \('Zebra'\).*`order="):
        read_survey(with_value_labels(tmp_path, coded(codes), dict(sorted(zip(codes, ANIMALS, strict=True)))))
    ends_first = {code: ANIMALS[code - 1] for code in (1, 5, 2, 3, 4)}
    assert_array_equal(read_survey(with_value_labels(tmp_path, TRUTH, ends_first)).responses, TRUTH)


def test_unknown_labels_follow_the_other_items():
    frame = coded([f"{label} ({code})" for code, label in enumerate(ANIMALS, 1)])
    odd = coded([f"{label} ({code})" for code, label in zip([1, 2, 8, 3, 4], ANIMALS, strict=True)])
    assert_array_equal(read_survey(frame.assign(Q14=odd["Q14"], Q15=odd["Q15"])).responses, TRUTH)


@pytest.mark.parametrize("codes", [[5, 4, 3, 2, 1], [4, 3, 8, 2, 1]])
def test_labels_that_run_downwards_are_not_flipped(tmp_path, codes):
    survey = read_survey(with_value_labels(tmp_path, coded(codes), dict(zip(codes, AGREEMENT, strict=True))))
    assert_array_equal(survey.responses, 6 - TRUTH)
    assert survey.items["descending"].all()


def test_labelled_ends_show_that_codes_run_downwards(tmp_path):
    labels = dict(enumerate(["Strongly agree", "2", "3", "4", "Strongly disagree"], 1))
    assert read_survey(with_value_labels(tmp_path, TRUTH, labels)).items["descending"].all()


@pytest.mark.parametrize(
    "labels",
    [
        "To a very slim extent|To a slim extent|Somewhat|To a wide extent|To a very wide extent",
        "Very gloomy|Gloomy|Neutral|Merry|Very merry",
        "I am very sad|I am sad|I am so-so|I am fit|I am very fit",
    ],
)
@pytest.mark.parametrize("truth", [TRUTH, NOISE], ids=["related", "unrelated"])
def test_two_unknown_poles_leave_their_codes_alone(tmp_path, labels, truth):
    survey = read_survey(with_value_labels(tmp_path, truth, dict(enumerate(labels.split("|"), 1))))
    assert_array_equal(survey.responses, truth)
    assert codes_of(survey) <= {"unconfirmed_end"}


def test_labels_that_the_answers_contradict_are_asked_about(tmp_path):
    stale = ["Strongly disagree", "Strongly agree", "Disagree", "Neutral", "Agree"]
    path = with_value_labels(tmp_path, TRUTH, dict(enumerate(stale, 1)))
    with pytest.raises(DataError, match=f"{' < '.join(AGREEMENT)}.*{' < '.join(stale)}"):
        read_survey(path)
    assert_array_equal(read_survey(path, order=[" < ".join(stale)]).responses, TRUTH)


@pytest.mark.parametrize("codes", [[1, 2, 8, 3, 4], [1, 8, 2, 3, 4], [1, 6, 7, 2, 3]])
def test_bare_codes_out_of_order_are_asked_about(codes):
    with pytest.raises(DataError, match="`order="):
        read_survey(coded(codes))
    assert_array_equal(read_survey(coded(codes), order=[" < ".join(map(str, codes))]).responses, TRUTH)


def test_a_code_with_two_labels_is_noted_and_the_words_decide():
    labels = [f"{label} ({code})" for code, label in zip([1, 2, 3, 4, 4], AGREEMENT, strict=True)]
    survey = read_survey(coded(labels))
    assert_array_equal(survey.responses, TRUTH)
    assert "code_with_two_labels" in codes_of(survey)
