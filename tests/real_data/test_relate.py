"""`corpus relate` on the Kjell texts. benchmarks/relate.py has the other corpora."""

from psyloom.corpus import relate


def test_two_texts_predict_the_phq9(data_folder):
    path = data_folder / "text/kjell_dep_wor_texts.csv.gz"
    result = relate(path, text=["Deptext", "Wortext"], outcome="PHQ9tot")
    line = result.validation.set_index("method").loc["union"]
    assert 0.64 < line["r"] < 0.72  # higher would mean a leak
    assert 0.87 < line["coverage"] < 0.93
    effects = result.associations.query("p_adjusted < 0.05").set_index("feature")["effect"]
    assert effects["not depressed"] < 0
