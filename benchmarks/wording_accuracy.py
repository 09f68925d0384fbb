"""How well the wording alone predicts the EGA factors of real English questionnaires."""

from peers import DATA

from psyloom.psychometrics import ega
from psyloom.questionnaire import review_wording
from psyloom.readers import read_survey
from psyloom.stats import adjusted_rand, purity

ENGAGEMENT, NATURE = (
    "exports/qualtrics_engagement_numeric.csv",
    "exports/qualtrics_nature_wellbeing_numeric.csv",
)
# The responses, their wording if it is in another file, and the columns.
QUESTIONNAIRES = {
    "DASS-42": ("questionnaires/dass42/dass42.csv.gz", "items.csv", None),
    "DASS-21, reworded": ("exports/googleforms_dass21_india.csv", None, None),
    "Rosenberg self-esteem": ("questionnaires/rse/data.csv.gz", "codebook.txt", None),
    "Short Dark Triad": ("questionnaires/sd3/data.csv.gz", "codebook.txt", None),
    "Humor Styles": ("questionnaires/hsq/data.csv.gz", "codebook.txt", None),
    "Protestant work ethic": ("questionnaires/pwe_raw_layout/data_first300.csv", "codebook.txt", None),
    "bfi": ("reference/bfi/responses.csv", "items.csv", None),
    "spi": ("reference/spi/responses.csv", "items.csv", None),
    "UWES-17": (ENGAGEMENT, None, "Q14:Q28"),
    "Connection to nature": (NATURE, None, "CTN_*"),
}

if __name__ == "__main__":
    print("| Questionnaire | Items | EGA factors | Predicted groups | Adjusted Rand | Purity |")
    for name, (responses, items, columns) in QUESTIONNAIRES.items():
        survey = read_survey(DATA / responses, items and (DATA / responses).with_name(items), columns=columns)
        found, predicted = (
            ega(survey.responses).factors,
            review_wording(survey.items["text"]).items["predicted"],
        )
        print(
            f"| {name} | {len(found)} | {found.nunique()} | {predicted.nunique()} "
            f"| {adjusted_rand(predicted, found):.2f} | {purity(predicted, found):.2f} |"
        )
