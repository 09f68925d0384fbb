"""Short forms: planted truths, what the held-out people may not touch, and what is refused."""

import re
from itertools import combinations

import docx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import answers, factor_correlations, partition
from short_forms import by_alpha, with_paraphrases

from psyloom.cli import main
from psyloom.errors import DataError, ModelUnavailableError, SettingError
from psyloom.language import load_encoder
from psyloom.psychometrics import cfa, reliability
from psyloom.questionnaire import analyse, confirm, shorten
from psyloom.questionnaire._shorten import search


def table_of(responses, sizes, **columns):
    return pd.DataFrame(
        {"item": responses.columns, "subscale": np.repeat(list("ABCD")[: len(sizes)], sizes), **columns}
    )


def of_loadings(*loadings, people=1000, seed=0, between=0.3):
    """Each argument has one subscale's loadings."""
    sizes, every = list(map(len, loadings)), np.concatenate(loadings)
    correlations = factor_correlations(sizes, 1, between) * np.outer(every, every)
    np.fill_diagonal(correlations, 1)
    responses = answers(correlations, people, seed=seed)
    return responses, table_of(responses, sizes, reverse=every < 0)


def codes(notes):
    return [note.code for note in notes]


def reasons(result):
    return result.tables["short_form"].set_index("item")["reason"]


def is_held(result):
    return (result.tables["halves"]["half"] == "held out").to_numpy()


@pytest.fixture(scope="module")
def result(demo):
    return shorten(*demo, keep=14)


def test_the_strong_items_stay():
    found = shorten(*of_loadings([0.4, 0.8, 0.35, 0.8, 0.75, 0.4], [0.8, 0.8, 0.3, 0.4, 0.3, 0.75]), keep=6)
    assert found.kept == ["Q2", "Q4", "Q5", "Q7", "Q8", "Q12"]
    assert re.fullmatch(r"In place of Q\d, it would lower precision by \.\d{3}.*", reasons(found)["Q3"])
    assert "breadth_unknown" in codes(found.findings)
    assert found.tables["short_form_quality"]["breadth"].isna().all()


@pytest.mark.parametrize(
    ("count", "errors", "encoder"), [(2, 0.3, True), (2, 0.4, False), (2, 0.5, False), (3, 0.4, False)]
)
def test_alpha_is_not_bought_with_paraphrases(count, errors, encoder):
    responses, items = with_paraphrases(count, errors, 1500, seed=77)
    cluster, found = set(items["item"][:count]), shorten(responses, items, keep=4, encoder=encoder)
    assert cluster <= set(by_alpha(responses, 4))
    (kept,) = cluster.intersection(found.kept)
    assert all(f"overlaps with {kept} " in reasons(found)[item] for item in cluster - {kept})
    # An ordinary factor would give the cluster loadings near .8. In five categories, .75 shrinks to .71.
    assert found.tables["short_form"]["loading"][:count].mean() == pytest.approx(0.71, abs=0.05)


def test_paraphrases_that_are_forced_in_are_a_warning():
    found = shorten(*with_paraphrases(2, 0.5, 1000, seed=1), keep=4, include="Q1,Q2", encoder=False)
    (warning,) = [one for one in found.findings if one.code == "overlaps_kept"]
    assert "Q1 with Q2" in warning


def test_an_item_of_two_factors_goes():
    pattern = np.kron(np.eye(2), np.full((5, 1), 0.65))
    pattern[0] = 0.7, 0.45
    correlations = pattern @ pattern.T
    np.fill_diagonal(correlations, 1)
    responses = answers(correlations, 2000)
    found = shorten(responses, table_of(responses, (5, 5)), keep=8)
    assert "Q1" not in found.kept
    assert "would worsen the fit" in reasons(found)["Q1"]


def test_among_equal_items_every_topic_stays():
    topics = [
        ["I sleep badly.", "My sleep is poor.", "I have trouble sleeping."],
        ["I have no appetite for food.", "I do not feel like eating.", "I skip my meals."],
        ["I avoid my friends.", "I stay away from my friends.", "I rarely see my friends."],
    ]
    responses, items = of_loadings([0.72] * 3 + [0.68] * 6, people=4000)
    items["text"] = np.concatenate(topics)
    found = shorten(responses, items, keep=3)
    assert sorted((int(item[1:]) - 1) // 3 for item in found.kept) == [0, 1, 2]
    assert shorten(responses, items, keep=3, encoder=False).kept == ["Q1", "Q2", "Q3"]

    vectors, (quality,) = (
        load_encoder().encode(list(items["text"])),
        found.tables["short_form_quality"].itertuples(),
    )
    cosines = vectors @ vectors.T
    assert quality.breadth == pytest.approx(cosines[:, items["item"].isin(found.kept)].max(axis=1).mean())
    every = [cosines[:, list(some)].max(axis=1).mean() for some in combinations(range(9), 3)]
    assert quality.breadth_at_random == pytest.approx(np.mean(every))


@pytest.mark.parametrize("is_declared", [True, False])
def test_weaker_reversed_items_keep_their_share(is_declared):
    responses, items = of_loadings([0.8] * 6 + [-0.5] * 3)
    found = shorten(responses, items if is_declared else items.drop(columns="reverse"), keep=6)
    assert found.items["reverse"].value_counts().to_dict() == {"no": 4, "yes": 2}


def test_a_wrong_key_is_the_first_thing_said():
    responses, items = of_loadings([0.7] * 9 + [-0.7])
    assert (
        shorten(responses, items.assign(reverse=False), keep=5).findings[0].startswith("Some declared keys")
    )


def test_an_outcome_is_weighed_and_checked_on_others():
    responses, items = of_loadings([0.75] * 5 + [0.62], people=2000)
    rng = np.random.default_rng(1)
    age = rng.normal(size=2000)
    data = responses.assign(sick=responses["Q6"] + age + rng.normal(size=2000), age=age)
    assert "Q6" not in shorten(data, items, keep=3).kept
    found = shorten(data, items, keep=3, outcome="sick", covariates="age")
    assert "lower the correlation with the outcomes" in reasons(found)["Q6"]

    held, (row,) = data[is_held(found)], found.tables["short_form_outcomes"].itertuples()
    both = [held["sick"], held[found.kept].mean(axis=1), held[items["item"]].mean(axis=1)]
    left = [one - np.polyval(np.polyfit(held["age"], one, 1), held["age"]) for one in both]
    assert [row.r, row.r_full] == pytest.approx(np.corrcoef(left)[0, 1:])
    draws = [np.corrcoef(np.array(left)[:, rng.integers(1000, size=1000)]) for _ in range(1000)]
    reach = 1.96 * np.std([one[0, 1] - one[0, 2] for one in draws])
    assert row.difference_high - row.difference == pytest.approx(reach, rel=0.1)
    assert row.difference_low > 0


def test_the_figures_are_those_of_the_held_out_people(demo, result):
    table, held = result.tables["short_form"].set_index("item"), demo[0][is_held(result)].copy()
    held[table.index[table["reversed"]]] = 6 - held[table.index[table["reversed"]]]
    model = {name: list(own.index) for name, own in table[table["kept"]].groupby("factor", sort=False)}
    for row in result.tables["short_form_quality"].itertuples():
        short, full = held[model[row.factor]], held[table.index[table["factor"] == row.factor]]
        assert (row.alpha, row.omega) == pytest.approx(reliability(short))
        assert (row.alpha_full, row.omega_full) == pytest.approx(reliability(full))
        scores = [one.mean(axis=1).where(one.count(axis=1) >= 0.8 * one.shape[1]) for one in (short, full)]
        assert row.r_with_full == pytest.approx(scores[0].corr(scores[1]))
        assert row.omega_low < row.omega < row.omega_high
    assert result.tables["fit"].at[0, "cfi"] == pytest.approx(cfa(held, model).fit["cfi"], abs=1e-6)
    assert result.tables["fit"][["model", "n"]].to_numpy().tolist() == [
        ["short form", 400],
        ["full form", 400],
    ]


def test_the_corrected_correlation_is_that_of_a_form_answered_afresh():
    rng = np.random.default_rng(0)
    trait = rng.normal(size=(20_000, 1))
    first, again = (
        np.digitize(trait + rng.normal(size=(20_000, 8)), [-1.5, -0.5, 0.5, 1.5]) + 1 for _ in "12"
    )
    responses = pd.DataFrame(first).add_prefix("Q")
    (row,) = shorten(responses, table_of(responses, [8]), keep=3).tables["short_form_quality"].itertuples()
    afresh = np.corrcoef(again[:, :3].sum(axis=1), first.sum(axis=1))[0, 1]
    assert row.r_corrected == pytest.approx(afresh, abs=0.01)
    assert row.r_with_full > afresh + 0.1


@pytest.mark.parametrize("is_declared", [True, False])
def test_the_held_out_people_have_no_say(is_declared):
    responses, items = of_loadings([0.7, 0.7, -0.7, 0.7, 0.7], [0.7] * 5, people=500)
    data = responses.assign(sick=np.random.default_rng(0).normal(size=500))
    arguments = {
        "items": items.drop(columns="reverse") if is_declared else None,
        "keep": 6,
        "outcome": "sick",
    }
    first = shorten(data, **arguments)
    held = is_held(first)
    others = of_loadings([0.9, -0.9, 0.9], [0.3, 0.9, -0.9, 0.2, 0.8, 0.8, 0.8], people=250, seed=9)[0]
    data.loc[held] = others.assign(sick=others["Q1"] * 1.5).to_numpy()
    second = shorten(data, **arguments)
    pd.testing.assert_frame_equal(first.tables["short_form"], second.tables["short_form"])
    assert first.tables["short_form_curve"]["items"].equals(second.tables["short_form_curve"]["items"])
    assert not np.allclose(*(one.tables["short_form_quality"]["alpha"] for one in (first, second)), atol=0.05)
    assert partition(first.tables["short_form"].set_index("item")["factor"]) == partition(
        items.set_index("item")["subscale"]
    )


def test_a_person_is_in_one_half_and_counts_once():
    responses, items = of_loadings([0.7] * 6, people=600)
    diary = responses.assign(id=np.tile(np.arange(300), 2), wave=np.repeat([1, 2], 300))
    found = shorten(diary, items, keep=3, id="id", occasion="wave")
    halves = found.tables["halves"]
    assert (len(halves), halves.groupby("id")["half"].nunique().max()) == (600, 1)
    assert found.tables["short_form_quality"]["n"].tolist() == [150]
    assert found.tables["scores"]["factor_1"].tolist() == pytest.approx(
        diary[found.kept].mean(axis=1).tolist()
    )
    assert found.findings[0].startswith("With only 300 people, the choice of items is partly chance")
    assert reasons(found).equals(reasons(shorten(responses[:300], items, keep=3)))


def test_careless_rows_are_set_aside_and_counted(demo):
    careless = pd.DataFrame(5.0, range(60), demo[0].columns)
    found = shorten(pd.concat([demo[0], careless], ignore_index=True), demo[1], keep=12, encoder=False)
    assert found.tables["rows"]["rows"].tolist() == [800, 60]
    assert len(found.tables["halves"]) == 800
    assert "careless_rows" in codes(found.notes)


def test_the_order_of_the_columns_and_the_cores_change_nothing(demo, result):
    order = np.random.default_rng(0).permutation(24)
    other = shorten(demo[0].iloc[:, order], demo[1].iloc[order], keep=14, jobs=2)
    assert reasons(other).to_dict() == reasons(result).to_dict()


def test_the_curve_holds_the_form_that_each_length_would_give(demo, result):
    curve = result.tables["short_form_curve"]
    assert curve.groupby("length")["n_items"].sum().to_dict() == {length: length for length in range(8, 25)}
    for one in (result, shorten(*demo, keep=9)):
        own, quality = curve[curve["length"] == len(one.kept)], one.tables["short_form_quality"]
        assert set(own["items"].explode()) == set(one.kept)
        np.testing.assert_allclose(*(table[["omega", "r_with_full", "breadth"]] for table in (own, quality)))
    assert set(curve.loc[curve["is_chosen"], "length"]) == {14}
    np.testing.assert_allclose(curve.loc[curve["length"] == 24, ["r_with_full", "breadth"]], 1)


def test_exchange_finds_what_trying_every_set_does(demo, result, monkeypatch):
    monkeypatch.setattr(search, "_MOST_CELLS", 0)
    exchanged = shorten(*demo, keep=14)
    assert exchanged.kept == result.kept
    assert "Items were exchanged" in " ".join(exchanged.document.methods)


@settings(max_examples=12)
@given(st.lists(st.integers(2, 7), min_size=1, max_size=3), st.integers(0, 999), st.booleans())
def test_any_form_obeys_its_constraints(sizes, seed, is_exchanged):
    rng, sizes = np.random.default_rng(seed), [*sizes, 5]
    loadings = [rng.uniform(0.5, 0.8, size) * rng.choice([1, 1, -1], size) for size in sizes]
    responses, items = of_loadings(*loadings, people=240, seed=seed)
    include, exclude = rng.choice(responses.columns[-5:], 2, replace=False)
    keep = int(rng.integers(2 * len(sizes), sum(sizes)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "_MOST_CELLS", 0 if is_exchanged else 10**6)
        found = shorten(responses, items, keep=keep, include=include, exclude=exclude, keep_careless=True)
    table, quality = found.tables["short_form"], found.tables["short_form_quality"]
    assert (list(table["item"]), table["kept"].sum()) == (list(responses), keep)
    assert table.set_index("item")["kept"][[include, exclude]].tolist() == [True, False]
    assert table["reason"].str.fullmatch(r"[A-Z].+\.").all()
    enough = np.minimum(sizes, 3)
    assert (quality["n_items"] >= (enough if keep >= enough.sum() else 2)).all()
    free = quality.iloc[:-1]
    assert (
        (free["n_reversed"] - free["n_items"] * free["n_reversed_full"] / free["n_items_full"]).abs() <= 0.5
    ).all()


def test_subscales_share_by_size_and_stray_items_stay_only_if_named():
    responses, items = of_loadings([0.7] * 12, [0.7] * 6, [0.7] * 2, people=400)
    items["subscale"] = [*items["subscale"][:18], "Alone", None]
    found = shorten(responses, items, keep=13, include="q20")
    assert found.tables["short_form_quality"]["n_items"].tolist() == [8, 4]
    assert (len(found.kept), found.kept[-1]) == (13, "Q20")
    assert reasons(found)["Q19"] == "It is in no subscale of two items or more."


def test_groups_are_checked_and_lone_covariates_are_not_ignored_in_silence():
    responses, items = of_loadings([0.75] * 6, people=800)
    noise, rng = answers(np.eye(6), 300, seed=1), np.random.default_rng(0)
    data = pd.concat([responses, noise], ignore_index=True).assign(age=rng.normal(size=1100))
    data["site"] = np.repeat(["few", "sound", "noise"], [20, 780, 300])
    found = shorten(data, items, keep=4, group="site", covariates="age")
    alphas = found.tables["short_form_groups"].set_index("group")["alpha"]
    assert alphas["sound"] > 0.75 > 0.3 > alphas["noise"]
    assert {"small_groups", "unused_covariates"} <= set(codes(found.notes))
    assert found.kept == shorten(data, items, keep=4).kept


def test_noise_gives_a_doubt_or_no_form():
    noise = answers(np.eye(10), 600)
    found = shorten(noise, table_of(noise, (5, 5)), keep=6)
    assert found.findings[0].startswith("Even in the full form, the items of A and B had little in common")
    assert "short_form_unreliable" in codes(found.findings)
    assert not {"fit_good", "fit_acceptable"} & set(codes(found.findings))
    assert found.tables["overlapping_pairs"].empty
    with pytest.raises(DataError, match="show no common factor"):
        shorten(noise, keep=6)


def test_a_lack_of_wording_or_of_the_encoder_is_said(demo, monkeypatch):
    responses, items = demo
    found = shorten(responses, items.assign(text=items["text"].mask(items["item"] == "W2")), keep=12)
    assert found.tables["short_form_quality"]["breadth"].isna().tolist() == [False, True, False, False]
    assert any(one.startswith("Breadth was not weighed for Worry.") for one in found.findings)

    def absent(*_, **__):
        raise ModelUnavailableError("It is not here.")

    monkeypatch.setattr("psyloom.questionnaire._shorten.meaning.load_encoder", absent)
    found = shorten(responses, items, keep=12)
    assert "Breadth of meaning was not weighed. It is not here." in found.notes
    assert "readth" not in " ".join(found.document.methods)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"keep": 24}, "would shorten nothing"),
        ({"keep": 7}, "each of the 4 subscales needs 2 items. Keep at least 8"),
        ({"keep": 9, "include": "S1,S2,S3,S4"}, "names 4 items. Keep at least 10"),
        ({"keep": 23, "exclude": "S1,W1"}, "only 22 items can be chosen"),
        ({"keep": 12, "include": "S9"}, "names S9, but there is no such item"),
        ({"keep": 12, "include": "S1", "exclude": "s1"}, "both name S1"),
        ({"keep": 12, "exclude": "S1,S2,S3,S4,S5"}, "fewer than 2 items of Sleep"),
    ],
)
def test_what_cannot_be_done_is_refused(demo, arguments, message):
    with pytest.raises(SettingError, match=message):
        shorten(*demo, **arguments, encoder=False)


def test_too_few_people_are_refused(demo):
    with pytest.raises(DataError, match="each half needs 50 people, and there are 99"):
        shorten(demo[0][:99], demo[1], keep=12)
    rare = demo[0].assign(sick=pd.Series(np.arange(40.0)))
    with pytest.raises(DataError, match="The outcome sick cannot be weighed"):
        shorten(rare, demo[1], keep=12, outcome="sick")


def test_the_command_writes_an_item_table_that_others_read(demo, tmp_path):
    responses, items = demo
    items = items.assign(domain=np.repeat(["Strain", "Support"], 12), text="=" + items["text"])
    responses.to_csv(data := tmp_path / "data.csv", index=False)
    items.to_csv(tmp_path / "items.csv", index=False)
    arguments = [
        "--items",
        tmp_path / "items.csv",
        "--keep",
        16,
        "--exclude",
        "S1",
        "--out",
        tmp_path / "out",
    ]
    with pytest.raises(SystemExit, match="0"):
        main(["shorten", *map(str, [data, *arguments]), "--no-encoder", "--quiet"])
    chosen = pd.read_csv(tmp_path / "out/tables/short_form.csv").query("kept").set_index("item")
    path, columns = tmp_path / "out/tables/short_form_items.csv", ["text", "subscale", "domain"]
    for again in (confirm(data, path), analyse(data, path, bootstrap=0, permutations=99, encoder=False)):
        assert again.survey.items[columns].equals(items.set_index("item").loc[chosen.index, columns])
        assert again.survey.items["reverse"].tolist() == chosen["reversed"].tolist()
    text = " ".join(one.text for one in docx.Document(tmp_path / "out/tables.docx").paragraphs)
    assert "We forced S1 out of the form." in text
    assert "The short form keeps 16 of the 24 items" in text
    assert not re.search(r"--[a-z]|\bnan\b", text)


def test_a_short_form_and_its_model_find_their_items_in_a_file_with_other_columns(demo, tmp_path):
    responses, items = demo[0].iloc[:400, :12], demo[1][:12]
    questions = responses.set_axis(items["text"], axis=1)
    table = items.assign(item=items["text"], short_name=items["item"].where(items.index < 6))
    form = shorten(questions, table, keep=8, encoder=False).tables["short_form_items"]
    again = confirm(questions[form["item"][::-1]], form)
    found = again.survey.items
    assert dict(zip(found["column"], found["subscale"], strict=True)) == dict(
        zip(form["item"], form["subscale"], strict=True)
    )
    short = form["short_name"].dropna().tolist()
    assert set(confirm(questions, form, model=f"sleep =~ {' + '.join(short)}").survey.items.index) == set(
        short
    )
