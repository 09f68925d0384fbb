"""The verdicts, domains and rows set aside on real questionnaires, and on the files that once misled."""

import pandas as pd
import pytest

from psyloom.psychometrics import efa, hierarchical_ega
from psyloom.questionnaire import analyse
from psyloom.readers import read_survey

# From benchmarks/hierarchy_eganet.R, with EGAnet 2.5.0.
HIER_EGA = {
    "dass42": "112121111211211221112112121111211211221112",
    "bfi": "1111111111111112222211111",
    "spi": "1121311344323521224433543151121311344323521224433543151121311344323521"
    "22443354315112131134432352122443354315112131134432352122443354315",
}


@pytest.fixture
def case(data_folder):
    return lambda name: analyse(data_folder.parent / f"cases/findings/{name}.csv", bootstrap=50)


@pytest.mark.parametrize("name", HIER_EGA)
def test_domains_are_those_of_eganet(reference, name):
    domains = hierarchical_ega(reference(name).responses).domains
    assert "".join(map(str, pd.factorize(domains)[0] + 1)) == HIER_EGA[name]


def test_spi_has_five_domains(reference):
    result = analyse(reference("spi").responses, bootstrap=0, n_factors=5)
    assert result.findings[0].startswith("The 135 items form 5 broad domains")
    assert result.tables["scores"].filter(like="domain").shape == (4_000, 5)


def test_rows_of_rse_match_by_chance_and_stay(data_folder):
    folder = data_folder / "questionnaires/rse"
    result = analyse(folder / "data.csv.gz", folder / "codebook.txt", bootstrap=0)
    assert result.survey.responses.duplicated().mean() > 0.5
    assert (result.summary["structure"], result.summary["n_copied"]) == ("one", 0)
    assert result.scales.loc[1, ["name", "reversed"]].tolist() == [
        "Self-esteem (suggested)",
        ("Q3", "Q5", "Q8", "Q9", "Q10"),
    ]


def test_in_wpi_a_high_code_is_no(data_folder):
    folder = data_folder / "questionnaires/wpi"
    assert read_survey(folder / "data.csv", folder / "codebook.html").items["descending"].all()


def test_the_robust_fit_is_lavaans(data_folder):
    """As lavaan 0.6-14 prints it for `efa(estimator = "MLM")`."""
    folder = data_folder / "questionnaires/hsq"
    fit = efa(
        read_survey(folder / "data.csv.gz", folder / "codebook.txt").responses.dropna(), n_factors=4
    ).fit
    assert [fit[name] for name in ("scaling", "robust_cfi", "robust_rmsea")] == pytest.approx(
        [1.181, 0.904, 0.051], abs=0.001
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("floor_noise", ["none", 0, 0, 1_000]),
        ("straight_liners", ["several", 4, 6, 340]),
        ("duplicated_noise", ["none", 0, 0, 100]),
        ("congeneric6", ["one", 1, 0, 1_000]),
    ],
)
def test_the_files_that_misled(case, name, expected):
    result = case(name)
    summary = result.summary
    assert [
        summary["structure"],
        summary["n_factors"],
        len(result.factors.reverse),
        summary["n_respondents"],
    ] == expected
    assert "redundant_items" not in [finding.code for finding in result.document.all_findings]
