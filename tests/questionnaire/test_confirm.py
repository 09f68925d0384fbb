import re
import shutil
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest
from claims.confirm import declared, groups, occasions, scale
from claims.questionnaire import answers, structure

from psyloom import questionnaire
from psyloom.cli import main
from psyloom.errors import DataError, FitError, SettingError
from psyloom.psychometrics import cfa
from psyloom.psychometrics.sem.composites import composite

confirm = questionnaire.confirm
QUICK = {"bootstrap": 0, "encoder": False}
MODEL = "a =~ Q1 + Q2 + Q3 + Q4 + Q5 + Q6\nb =~ Q7 + Q8 + Q9 + Q10 + Q11 + Q12\n"


def rng(seed=0):
    return np.random.default_rng(seed)


def said(result):
    return {finding.code: finding for finding in result.document.all_findings}


def noted(result):
    return {note.code: note for note in result.notes}


@pytest.fixture(scope="module")
def study():
    return scale(rng(), people=600)


@pytest.fixture(scope="module")
def confirmed(study):
    return confirm(**study)


@pytest.fixture(scope="module")
def biased():
    return confirm(**groups(rng(), shift=0.5, d=0.4))


def test_the_tables_have_their_columns(biased):
    contract = {
        "fit": "model estimator n chi_square df p cfi tli rmsea srmr",
        "parameters": "model group lhs op rhs estimate se std",
        "invariance": "step chi_square df cfi rmsea delta_chi_square delta_df p holds",
        "invariance_items": "item effect p_adjusted flagged",
    }
    for name, columns in contract.items():
        assert set(columns.split()) <= set(biased.tables[name]), name
    parameters = biased.tables["parameters"]
    assert set(parameters.query("model == 'intercepts'")["group"]) == {"a", "b"}
    assert biased.tables["fit"].at[0, "model"] == "declared"


def test_the_declared_model_is_that_of_the_reversed_answers(study, confirmed):
    turned = study["responses"].copy()
    turned.iloc[:, 2::3] = 6 - turned.iloc[:, 2::3]
    expected = cfa(turned, {name: list(own) for name, own in study["items"].groupby("subscale")["item"]})
    assert confirmed.tables["fit"].at[0, "chi_square"] == pytest.approx(expected.fit["chi_square"])
    assert confirmed.model.parameters.query("op == '=~'")["std"].between(0.45, 0.85).all()
    assert confirmed.findings[0].code == "fit_good"


def test_a_model_file_that_was_written_gives_its_fit_again(study, confirmed, tmp_path):
    confirmed.save(tmp_path / "out")
    fits = confirmed.tables["fit"].set_index("model")["chi_square"]
    for name in ("declared", "bifactor", "second order"):
        again = confirm(**study, model=tmp_path / "out/models" / f"{name.replace(' ', '_')}.lav")
        assert again.tables["fit"].at[0, "chi_square"] == pytest.approx(fits[name], rel=1e-5)
        scales = again.tables["scale_statistics"].set_index("label")["alpha"]
        assert scales["Scale_A"] == pytest.approx(confirmed.tables["scale_statistics"].at[0, "alpha"])


def test_a_written_file_keeps_the_keys_where_most_items_are_reversed(tmp_path):
    responses, items = answers(structure([6] * 2, rng(), 0.5), 400, rng()), declared([6] * 2)
    responses.iloc[:, :5], items.loc[:4, "reverse"] = 6 - responses.iloc[:, :5], True
    first = confirm(responses, items)
    first.save(tmp_path / "out")
    again = confirm(responses, model=tmp_path / "out/models/declared.lav")
    assert (
        again.tables["scale_correlations"].at[0, "r"] == first.tables["scale_correlations"].at[0, "r"] > 0.3
    )
    assert list(again.model.parameters["std"]) == pytest.approx(list(first.model.parameters["std"]))


def test_a_name_that_may_oppose_its_score_is_marked():
    responses, items = answers(structure([6] * 2, rng(), 0.5), 400, rng()), declared([6] * 2)
    responses.iloc[:, :2] = 6 - responses.iloc[:, :2]
    guessed = confirm(responses, items.drop(columns="reverse"))
    assert list(guessed.tables["scales"]["name"][:2]) == ["Scale A (direction unchecked)", "Scale B"]
    items["reverse"] = items["item"].isin(["Q1", "Q2"]) | items["subscale"].eq("Scale B")
    assert "Scale A and Scale B (items reversed) correlated −" in said(confirm(responses, items))["estimates"]


def test_omega_hierarchical_says_which_scale_it_turns_round():
    between = np.array([[1, 0.6, -0.6], [0.6, 1, -0.6], [-0.6, -0.6, 1]])
    result = confirm(answers(structure([5] * 3, rng(), between), 1_000, rng()), declared([5] * 3))
    assert "the sum of all items, with Scale C reversed (ωH = .7" in " ".join(result.document.results)


def test_a_declared_bifactor_model_is_named_and_is_not_its_own_rival(study, confirmed):
    result = confirm(**study, model=confirmed.models["bifactor"].syntax)
    assert result.findings[0].startswith("The declared bifactor model")
    assert list(result.models) == ["declared", "one factor", "correlated factors", "second order"]
    assert result.summary["general_factor"] == pytest.approx(confirmed.summary["general_factor"], abs=1e-4)
    assert result.tables["scale_statistics"]["composite_reliability"].isna().all()


def test_factors_that_are_hardly_distinct_are_merged_in_a_rival():
    between = np.array([[1, 0.95, 0.3], [0.95, 1, 0.3], [0.3, 0.3, 1]])
    result = confirm(answers(structure([5] * 3, rng(), between), 600, rng()), declared([5] * 3))
    assert re.search(
        "merged Scale A and Scale B was (not clearly worse|worse by its test, but)",
        said(result)["factors_distinct"],
    )


def test_configural_invariance_fails_only_where_the_groups_differ_in_fit():
    own, order = structure([6] * 3, rng()), np.roll(np.arange(18), -3)
    right, wrong = (answers(one, 800, rng()) for one in (own, own[np.ix_(order, order)]))
    arms = np.repeat(["a", "b"], 400)
    alike = confirm(wrong.assign(arm=arms), declared([6] * 3), group="arm")
    assert alike.tables["invariance"]["holds"].all()
    assert alike.findings[0].code == "fit_poor"
    assert said(alike)["invariance_holds"].startswith(
        "The model fit poorly, so its tests of invariance are weak"
    )
    unlike = confirm(pd.concat([right[:400], wrong[400:]]).assign(arm=arms), declared([6] * 3), group="arm")
    assert list(unlike.tables["group_fit"]["verdict"]) == ["good", "poor"]
    assert {"configural_fails", "means_not_compared"} <= set(said(unlike))


def test_of_many_occasions_the_best_attended_are_compared():
    data = occasions(rng())
    first = occasions(rng(1))["responses"].query("wave == 1")
    sparse = [first[at : at + 60].assign(wave=wave) for wave, at in ((1.3, 0), (1.6, 150))]
    result = confirm(
        pd.concat([data["responses"], *sparse], ignore_index=True), data["items"], estimator="mlr"
    )
    assert {"1", "2"} <= set(result.invariance["occasion"].sizes)
    assert "the best attended were used" in " ".join(result.document.results)


def test_a_few_impossible_outcomes_do_not_hide_a_relation(study):
    age = (40 + 4 * study["responses"]["Q1"].fillna(3) + rng(1).normal(0, 8, 600)).round()
    age[:3] = 44_849, 2_670, 442
    result = confirm(study["responses"].assign(age=age), study["items"], outcome="age")
    assert said(result)["outcomes_related"].startswith(
        "In age, 442, 2670 and 44849 lay far from all other values"
    )
    assert result.tables["validity"].at[0, "r"] > 0.25
    skewed = confirm(
        study["responses"].assign(cost=rng().lognormal(0, 0.7, 600)), study["items"], outcome="cost"
    )
    assert "outcome_pulled_in" not in noted(skewed)


def test_a_bifactor_model_that_fits_best_is_not_crowned():
    own = structure([5] * 3, rng(), 0.5)
    own[0, 1] = own[1, 0] = own[5, 6] = own[6, 5] = 0.7
    result = confirm(answers(own, 800, rng()), declared([5] * 3))
    assert result.tables["fit"].set_index("model")["cfi"].idxmax() == "bifactor"
    assert "no reason to prefer it" in said(result)["factors_distinct"]


def test_omega_hierarchical_and_the_rest_are_those_that_were_planted():
    general, own = 0.6, 0.45
    related = general**2 + own**2 * np.kron(np.eye(3), np.ones((4, 4)))
    np.fill_diagonal(related, 1)
    values = rng().multivariate_normal(np.zeros(12), related, 20_000).round(2)
    result = confirm(pd.DataFrame(values, columns=[f"Q{at}" for at in range(1, 13)]), declared([4] * 3))
    table = result.tables["scale_statistics"].set_index("score")
    assert result.model.estimator == "mlr"
    assert table.at["total", "omega_h"] == pytest.approx((12 * general) ** 2 / related.sum(), abs=0.015)
    assert table.at["total", "ecv"] == pytest.approx(general**2 / (general**2 + own**2), abs=0.02)
    assert table.at["factor_1", "ave"] == pytest.approx(general**2 + own**2, abs=0.01)
    assert table.at["factor_1", "omega_h"] == pytest.approx((4 * own) ** 2 / related[:4, :4].sum(), abs=0.04)
    assert "total_supported" in said(result)


def test_the_reliability_of_ordinal_items_is_that_of_their_sum():
    """Two forms share a person's factor and nothing else, so their sums correlate by the reliability."""
    loadings, factor = np.linspace(0.5, 0.85, 6), rng().standard_normal((60_000, 1))
    forms = factor * loadings + rng(1).standard_normal((2, 60_000, 6)) * np.sqrt(1 - loadings**2)
    first, second = np.digitize(forms, [0.6, 1.5])
    fit = cfa(pd.DataFrame(first, columns=list("abcdef")), {"F": list("abcdef")})
    expected = np.corrcoef(first.sum(axis=1), second.sum(axis=1))[0, 1]
    assert composite(fit, "F", list("abcdef")).reliability == pytest.approx(expected, abs=0.006)


def test_factors_that_the_model_lacks_are_no_wording_effect():
    between = np.where(np.eye(4), 1, 0.2) * np.outer([1, 1, 1, -1], [1, 1, 1, -1])
    result = confirm(answers(structure([5] * 4, rng(), between), 800, rng()))
    assert "wording_effect" not in said(result)
    assert "no effect of wording can be concluded" in said(result)["rivals"]


def test_a_bias_is_that_of_the_score_as_it_is_reported():
    data = groups(rng(), shift=0.6)
    data["responses"]["Q1"] = 6 - data["responses"]["Q1"]
    data["items"].loc[0, "reverse"] = True
    for result in (confirm(**data), confirm(**data, model=MODEL)):
        assert (result.tables["latent_means"]["score_bias"][:2] > 0.05).all()


def test_nothing_is_concluded_from_an_improper_rival_or_summed_over_a_regression():
    related = np.where(np.eye(6), 1, 0.25)
    related[0, 1:] = related[1:, 0] = 0.6
    result = confirm(answers(related, 900, rng()), declared([3] * 2))
    assert not result.tables["fit"].set_index("model").at["one factor", "proper"]
    assert said(result)["rivals"].startswith("A single factor gave an improper solution.")
    close = answers(structure([6] * 2, rng(), 0.7), 400, rng())
    assert "total" in confirm(close, model=MODEL).tables["scores"]
    assert "total" not in confirm(close, model=MODEL + "b ~ a").tables["scores"]


def test_a_subscale_that_is_all_reversed_is_no_wording_effect():
    items = declared([6] * 3).assign(reverse=lambda table: table["subscale"] == "Scale C")
    responses = answers(structure([6] * 3, rng()), 500, rng())
    responses.iloc[:, 12:] = 6 - responses.iloc[:, 12:]
    assert "wording factor" not in confirm(responses, items).models


def test_a_factor_that_points_against_its_scale_says_so():
    data = groups(rng(), d=0.6)
    data["responses"]["Q1"] = 6 - data["responses"]["Q1"]
    data["items"].loc[0, "reverse"] = True
    written = confirm(**data, model=MODEL)
    assert (
        "the mean of a (reversed) was lower in the group with arm b" in said(written)["latent_means_differ"]
    )
    assert "factor_reversed" in noted(written)
    assert (
        "the mean of Scale A was higher in the group with arm b"
        in said(confirm(**data))["latent_means_differ"]
    )


def test_items_that_differ_are_named_and_do_not_bias_the_latent_means(biased):
    items = biased.tables["invariance_items"].query("flagged").set_index("item")
    assert list(items.index) == ["Q2", "Q8"]
    assert items["points"].between(0.35, 0.75).all()
    assert re.search(
        r"Q2 was answered 0\.\d\d points higher in the group with arm b", said(biased)["items_differ"]
    )
    holds = biased.tables["invariance"].set_index("step")["holds"]
    assert (holds["intercepts"], holds["partial intercepts"]) == (False, True)
    means = biased.tables["latent_means"].set_index("factor")
    assert ((means["low"] < [0.4, 0, 0]) & (means["high"] > [0.4, 0, 0])).all()
    assert means.at["Scale_B", "score_bias"] == pytest.approx(items.at["Q8", "points"] / 6)


def test_a_reversed_item_differs_in_the_direction_of_its_answers():
    data = groups(rng(), shift=0.6)
    data["responses"]["Q2"] = 6 - data["responses"]["Q2"]
    data["items"].loc[1, "reverse"] = True
    assert re.search(
        r"Q2 was answered \S+ points lower in the group with arm b", said(confirm(**data))["items_differ"]
    )


def test_small_groups_and_unchosen_answers_are_handled_and_noted():
    data = groups(rng(), sizes=(300, 200, 20))
    data["responses"].loc[data["responses"]["arm"].eq("b") & data["responses"]["Q3"].eq(5), "Q3"] = 4
    result = confirm(**data)
    assert "“c” (n = 20)" in noted(result)["small_groups_left_out"]
    assert "5 with 4 for Q3" in noted(result)["categories_merged"]
    assert dict(result.invariance["group"].sizes) == {"a": 300, "b": 200}
    too_small = confirm(**groups(rng(), sizes=(300, 20)))
    assert "invariance_untested" in said(too_small)
    assert "invariance" not in too_small.tables


def test_few_people_are_weak_evidence_of_invariance():
    assert said(confirm(**groups(rng(), sizes=(70, 70))))["invariance_unclear"].startswith(
        "The evidence is weak"
    )


def test_occasions_are_compared_within_people():
    result = confirm(**occasions(rng(), d=0.4))
    assert result.tables["fit"].at[0, "n"] == 300
    across = result.tables["parameters"].query("model == 'configural' and op == '~~' and lhs == 'Q1_t1'")
    assert across.set_index("rhs").at["Q1_t2", "std"] == pytest.approx(0.3, abs=0.15)
    assert "Scale A was higher at wave 2 than at wave 1" in said(result)["latent_means_differ"]
    assert "retest" in result.tables


def test_a_written_model_chooses_its_columns_and_takes_predictors(study, tmp_path):
    table = study["responses"].assign(
        age=rng().integers(18, 70, 600), site=rng().choice(["north", "south"], 600)
    )
    table.loc[:9, "age"] = np.nan
    table.to_csv(tmp_path / "data.csv", index=False)
    (tmp_path / "model.R").write_text(
        f"model <- '\n{MODEL.lower()}b ~ a + Age + site # a comment\n'\n", "utf-16"
    )
    result = confirm(tmp_path / "data.csv", model=tmp_path / "model.R")
    assert len(result.survey.items) == 12
    assert list(result.model.parameters.query("op == '~'")["rhs"]) == ["a", "age", "site"]
    assert result.tables["fit"].at[0, "n"] == len(result.survey.responses)
    assert "regressions" in said(result)
    for part in ("site was 0 for north and 1 for south", "on age and b"):
        assert part in " ".join(result.document.methods)
    assert not {"unused_covariates", "missing_covariate"} & set(noted(result))


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (MODEL + "d := 1", DataError, "Line 3 .* operator :="),
        (MODEL + "a =~ Q99", SettingError, "`model=` asks for 'Q99'"),
        ("a =~ NA*Q1 + Q2 + Q3 + Q4", FitError, "not identified.* a has no scale"),
    ],
)
def test_a_bad_model_gets_its_cause(study, model, error, message):
    with pytest.raises(error, match=message):
        confirm(study["responses"], model=model)


def test_an_improper_solution_comes_first_and_concludes_nothing():
    related = np.array([[1, 0.7, 0.7, 0.4], [0.7, 1, 0.3, 0.15], [0.7, 0.3, 1, 0.15], [0.4, 0.15, 0.15, 1]])
    result = confirm(answers(related, 500, rng()), model="f =~ Q1 + Q2 + Q3 + Q4")
    assert re.match("The solution was improper.* Q1 .* is negative", result.findings[0])
    assert "factor_scores" not in result.tables
    assert "estimates" not in said(result)


def test_unrelated_items_confirm_nothing():
    for seed in range(4):
        try:
            result = confirm(answers(np.eye(12), 300, rng(seed)), declared([6] * 2))
        except FitError as problem:
            assert "did not converge" in str(problem) or "do not identify" in str(problem)  # noqa: PT017
        else:
            assert result.findings[0].code in ("fit_uninformative", "model_improper")


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("earlier")
    people = scale(rng(2), people=1_000)["responses"]
    questionnaire.analyse(people[:500], **QUICK).save(folder / "run")
    return people, folder / "run"


def test_the_people_who_gave_a_model_do_not_confirm_it(explored, tmp_path):
    people, folder = explored
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as archive:
        for file in folder.rglob("*"):
            archive.write(file, file.relative_to(folder))
    shuffled = people[:500].sample(frac=1, random_state=0).reset_index(drop=True)
    for same, model in (
        (people[:500], folder),
        (shuffled, tmp_path / "run.zip"),
        (people, folder / "report.html"),
    ):
        result = confirm(same, model=model)
        assert result.findings[0].code == "no_confirmation"
        assert "`holdout=True`" in result.findings[0]
        assert any(text.startswith("This is no confirmation") for text in result.document.results)
    assert re.search("about (49|50|51)% of these people", result.findings[0])
    assert confirm(people[500:].reset_index(drop=True), model=folder).findings[0].code == "fit_good"


def test_an_earlier_run_without_its_scores_is_doubted(explored, tmp_path):
    people, folder = explored
    shutil.copytree(folder, tmp_path / "shared", ignore=shutil.ignore_patterns("scores.csv"))
    assert confirm(people, model=tmp_path / "shared").findings[0].code == "no_confirmation_unchecked"


def test_a_held_out_half_confirms_what_the_other_found(explored, tmp_path):
    people = explored[0].assign(id=np.arange(1_000) + 1)
    result = questionnaire.analyse(people, holdout=True, **QUICK)
    halves = result.tables["halves"]
    held = people[people["id"].isin(halves.query("half == 'held out'")["id"].astype(int))]
    assert (result.ega.estimator.people, len(held), len(result.tables["scores"])) == (500, 500, 1_000)
    assert result.tables["fit"].at[0, "n"] == 500
    assert said(result)["fit_good"].startswith("In the held-out half")
    assert result.tables["congruence"]["congruence"].between(0.95, 1).all()
    assert list(result.tables["efa_comparison"]["n_factors"]) == [1, 2, 3, 4]
    # Nothing that is explored may depend on the held-out answers.
    spoilt = people.copy()
    spoilt.loc[held.index, "Q1"] = rng().permutation(held["Q1"])
    other = questionnaire.analyse(spoilt, holdout=True, **QUICK)
    pd.testing.assert_frame_equal(other.ega.network, result.ega.network)
    assert other.factors.reverse == result.factors.reverse

    result.save(tmp_path / "run")
    again = confirm(people, model=tmp_path / "run")
    assert noted(again)["explored_left_out"] in again.document.methods
    assert again.tables["fit"].at[0, "chi_square"] == pytest.approx(result.tables["fit"].at[0, "chi_square"])
    mixed = pd.concat([people.drop(held.index)[:200], scale(rng(3), people=300)["responses"]]).drop(
        columns="id"
    )
    assert (
        270
        <= len(confirm(mixed.sample(frac=1, random_state=0), model=tmp_path / "run").survey.responses)
        <= 300
    )
    with pytest.raises(DataError, match="100 people in each half"):
        questionnaire.analyse(people[:150], holdout=True, **QUICK)


def test_an_exploratory_report_tests_only_declared_subscales(study, confirmed):
    result = questionnaire.analyse(**study, **QUICK)
    assert result.tables["fit"].at[0, "chi_square"] == pytest.approx(
        confirmed.tables["fit"].at[0, "chi_square"]
    )
    assert "fit_good" in [finding.code for finding in result.findings]
    undeclared = questionnaire.analyse(study["responses"], **QUICK)
    assert "fit" not in undeclared.tables
    for one in (result, undeclared):
        assert sorted(one.tables["scale_statistics"]["ave"].dropna()) == pytest.approx(
            sorted(confirmed.tables["scale_statistics"]["ave"].dropna())
        )


def test_the_word_file_holds_a_results_section_without_advice(tmp_path):
    with pytest.raises(SystemExit, match="0"):
        main(["demo", "confirm", "--out", str(tmp_path / "out"), "--quiet"])
    text = "\n".join(paragraph.text for paragraph in docx.Document(tmp_path / "out/tables.docx").paragraphs)
    for part in (
        "Results",
        "WLSMV χ²(246)",
        "W2 (“Anxious",
        "partial scalar invariance",
        "Wu and Estabrook (2016)",
        "fatigue",
    ):
        assert part in text
    assert not re.search(r"--\w|`", text)


def test_declared_keys_turn_a_factor_of_an_earlier_run_and_others_are_noted(demo, demo_result, tmp_path):
    (responses, items), earlier = demo, demo_result.save(tmp_path / "earlier")
    keys = demo_result.tables["factors"].set_index("item")["reversed"][items["item"]]
    opposed = keys != (keys.index.str.startswith("S") | (keys.index == "W1"))
    result = confirm(responses, items.assign(reverse=opposed.to_numpy()), model=earlier)
    scores = result.tables["scores"].corrwith(demo_result.tables["scores"], numeric_only=True)
    assert scores[["factor_1", "factor_2"]].round(6).tolist() == [-1, 1]
    assert {"factor_turned", "keys_of_earlier_run"} <= {note.code for note in result.notes}
