"""The lines of the table `validation`, as the table and the report call them."""

MEAN, LENGTH, COVARIATES, BOTH = "mean", "length", "covariates", "covariates+length"
UNION, FULL = "union", "union+covariates"

TITLES = {
    MEAN: "The mean",
    LENGTH: "Text length",
    COVARIATES: "Covariates",
    BOTH: "Covariates and length",
    "words": "Words",
    "phrases": "Phrases",
    "themes": "Clusters of sentences",
    "categories": "Dictionary categories",
    "tone": "Tone",
    "meaning": "Sentence embeddings",
    UNION: "All language",
    FULL: "All language and covariates",
}
BASELINES = (MEAN, LENGTH, COVARIATES, BOTH)
