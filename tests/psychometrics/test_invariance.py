"""Measurement invariance on planted differences."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from psyloom.errors import DataError, FitError
from psyloom.psychometrics import measurement_invariance
from psyloom.psychometrics.sample.asymptotic import sample_statistics

ITEMS = [f"q{at}" for at in range(1, 9)]
MODEL = {"f": ITEMS}
CUTS = [-1.2, -0.4, 0.4, 1.2]


def planted(n=1000, *, cuts=CUTS, shifts=0.0, loadings=0.7, d=0.0, seed=0, are_occasions=False):
    """The second half of the rows has the `shifts`, the `loadings`, and a factor that is higher by `d`."""
    random, by = np.random.default_rng(seed), np.repeat([0, 1], n)
    draws = random.normal(size=(2 * n, 9))
    if are_occasions:
        draws[n:] = 0.6 * draws[:n] + 0.8 * draws[n:]
    is_second = by[:, None] == 1
    values = (draws[:, :1] + d * is_second) * np.where(is_second, loadings, 0.7) + 0.7 * draws[:, 1:]
    values += np.where(is_second, shifts, 0)
    values = values if cuts is None else np.digitize(values, cuts) + 1.0
    return pd.DataFrame(values, columns=ITEMS).assign(by=by, id=np.tile(np.arange(n), 2))


def analysed(data, *, are_occasions=False, **options):
    people = data["id"] if are_occasions else None
    return measurement_invariance(data, MODEL, data["by"], people=people, **options)


@pytest.mark.parametrize("cuts", [CUTS, None])
@pytest.mark.parametrize("are_occasions", [False, True])
def test_a_difference_in_the_factor_is_no_bias(cuts, are_occasions):
    found = analysed(planted(cuts=cuts, d=0.5, are_occasions=are_occasions), are_occasions=are_occasions)
    assert found.steps["holds"].all()
    assert not found.items["flagged"].any()
    assert found.means["low"].item() < 0.5 < found.means["high"].item() < 0.7


@pytest.mark.parametrize("cuts", [CUTS, None])
@pytest.mark.parametrize("are_occasions", [False, True])
@pytest.mark.parametrize("is_reference", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_a_marker_that_is_noise_in_one_copy_is_named(cuts, are_occasions, is_reference, seed):
    data = planted(400, cuts=cuts, loadings=[0, *[0.7] * 7], seed=seed, are_occasions=are_occasions)
    found = analysed(data.assign(by=1 - data["by"]) if is_reference else data, are_occasions=are_occasions)
    assert found.items.query("flagged")["item"].tolist() == ["q1"]
    assert found.steps["holds"].iloc[-2:].all()


@pytest.mark.parametrize("cuts", [CUTS, None])
@pytest.mark.parametrize("are_occasions", [False, True])
def test_shifted_items_are_named_and_freed_even_the_marker(cuts, are_occasions):
    data = planted(cuts=cuts, shifts=[0.4, 0, 0, 0.4, 0, 0, 0, 0], are_occasions=are_occasions)
    found = analysed(data, are_occasions=are_occasions)
    flagged, holds = found.items.query("flagged"), found.steps.set_index("step")["holds"]
    assert flagged[["item", "differs_in"]].to_numpy().tolist() == [["q1", "intercepts"], ["q4", "intercepts"]]
    assert_allclose(flagged["effect"], 0.4, atol=0.1)
    assert holds[["loadings", "intercepts", "partial intercepts"]].tolist() == [True, False, True]
    assert abs(found.means["d"].item()) < 0.12


def test_a_weaker_loading_is_named_as_that():
    found = analysed(planted(loadings=[0.7, 0.7, 0.25, 0.7, 0.7, 0.7, 0.7, 0.7]))
    assert found.items.query("flagged")[["item", "differs_in"]].to_numpy().tolist() == [["q3", "loadings"]]


def test_means_are_not_compared_where_most_items_differ():
    found = analysed(planted(shifts=np.linspace(-1.4, 1.4, 8)))
    assert found.incomparable == ("f",)
    assert found.means.empty


@pytest.mark.parametrize(
    ("cuts", "merged"),
    [([0.0], "thresholds + loadings + intercepts"), ([-0.5, 0.5], "thresholds + loadings")],
)
def test_steps_that_cannot_be_tested_apart_are_merged(cuts, merged):
    data = planted(cuts=None)
    data[ITEMS] = np.digitize(data[ITEMS] + np.linspace(-0.8, 0.8, 8), cuts)
    assert analysed(data).steps["step"].tolist()[:2] == ["configural", merged]


def test_binary_items_of_one_difficulty_are_named_as_the_cause():
    half = planted(cuts=[0.0]).query("by == 0")
    mirrored = pd.concat([half, half.assign(**(3 - half[ITEMS]))], ignore_index=True)  # every threshold is 0
    with pytest.raises(FitError, match="only items that differ in how often they are endorsed"):
        analysed(pd.concat([mirrored, mirrored.assign(by=1)], ignore_index=True))


def test_the_reference_group_and_the_order_of_rows_do_not_matter():
    data = planted(shifts=[0, 0.4, 0, 0, 0, 0, 0, 0], d=0.3)
    found, other = analysed(data), analysed(data.assign(by=1 - data["by"]).sample(frac=1, random_state=0))
    assert_allclose(other.steps["chi_square"], found.steps["chi_square"], rtol=1e-4)
    assert_allclose(other.items["chi_square"], found.items["chi_square"], rtol=1e-3)
    assert other.means["d"].item() == pytest.approx(-found.means["d"].item(), abs=1e-4)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_units_do_not_matter(unit):
    data = planted(cuts=None, shifts=[0, 0.4, 0, 0, 0, 0, 0, 0])
    found, other = analysed(data), analysed(data.assign(**data[ITEMS] * unit))
    names = ["chi_square", "df", "effect"]
    assert_allclose(other.items[names], found.items[names], rtol=1e-4)


def test_a_category_that_one_group_never_chose_is_merged_and_noted():
    data = planted()
    lacking = data.assign(q2=data["q2"].mask((data["by"] == 1) & (data["q2"] == 5), 4))
    found = analysed(lacking)
    assert "5 with 4 for q2 (nobody in 1 scored 5)" in found.notes[0]
    assert found.steps.equals(analysed(data.assign(q2=data["q2"].clip(upper=4))).steps)


def test_listwise_occasions_count_only_people_who_came_to_all():
    data = planted(are_occasions=True)
    leavers = data.query("by == 0 and q2 == 5")["id"]
    found = analysed(data[~data["id"].isin(leavers) | (data["by"] == 0)], are_occasions=True, listwise=True)
    assert set(found.sizes.values()) == {1000 - len(leavers)}
    assert found.notes[0].code == "categories_merged"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"by": 0}, "invariance needs two"),
        ({"by": ["few"] * 10 + ["many"] * 1990}, "few has 10 people"),
        ({"q1": "often"}, "q1 are not numbers"),
        ({"q1": np.repeat([1, 2], 1000)}, "q1 in 0 hardly vary"),
    ],
)
def test_bad_input_is_refused_by_name(change, said):
    with pytest.raises(DataError, match=said):
        analysed(planted().assign(**change))


def test_a_person_has_one_row_on_an_occasion():
    with pytest.raises(DataError, match="several rows on the occasion 0"):
        analysed(planted().assign(id=np.arange(2000) // 2), are_occasions=True)


def heavy_tailed(people, rng):
    """Some people answer at the extremes, so the variables behind the answers are not normal."""
    latent = 0.8 * rng.standard_normal((people, 1)) + 0.6 * rng.standard_normal((people, 6))
    latent = np.where(rng.random(latent.shape) < 0.06, rng.choice([-3, 3], latent.shape), latent)
    return np.digitize(latent, [-1.2, 0, 1.2]).astype(float)


def test_sandwich_errors_hold_where_lavaans_are_too_small():
    rng, ordinal = np.random.default_rng(0), np.ones(6, dtype=bool)
    samples = [heavy_tailed(600, rng) for _ in range(150)]
    usual, sandwich = (
        [sample_statistics(one, ordinal, is_sandwich=flag) for one in samples] for flag in (False, True)
    )
    true = np.std([one.estimates[18:] for one in usual], axis=0).mean()
    assert np.mean([one.errors[18:] for one in sandwich]) == pytest.approx(true, rel=0.05)
    assert np.mean([one.errors[18:] for one in usual]) < 0.85 * true


def test_the_robust_p_holds_its_level_where_lavaans_does_not():
    rng, names = np.random.default_rng(0), list("abcdef")
    steps = pd.concat(
        measurement_invariance(
            pd.DataFrame(heavy_tailed(800, rng), columns=names), {"F": names}, np.arange(800) % 2
        ).steps
        for _ in range(30)
    ).query("step == 'residuals'")
    assert (steps["p_robust"] < 0.05).sum() <= 4 < (steps["p"] < 0.05).sum()
    assert steps["holds"].sum() >= 28
