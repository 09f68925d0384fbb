import json
import pickle
import re
from itertools import combinations
from xml.etree import ElementTree

import docx
import igraph
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from planted import answers, factor_correlations
from scipy.linalg import block_diag

from psyloom.errors import DataError
from psyloom.questionnaire import analyse, review_wording
from psyloom.readers import read_survey
from psyloom.report.plot.style import print_style

CONTRACT = {
    "factors": "item factor domain stability text",
    "words": "word community valence closeness",
    "semantic_loadings": "community factor loading expected p p_adjusted",
    "efa_loadings": "item factor loading se",
}


@pytest.fixture(scope="module")
def saved(demo_result, tmp_path_factory):
    return demo_result.save(tmp_path_factory.mktemp("report") / "out").parent


def page_text(folder):
    return re.sub(r'src="data:[^"]*"', "", (folder / "report.html").read_text("utf-8"))


def test_the_folder_holds_what_is_promised(saved):
    for name, columns in CONTRACT.items():
        assert list(pd.read_csv(saved / f"tables/{name}.csv"))[: len(columns.split())] == columns.split()
    results = json.loads((saved / "results.json").read_text("utf-8"))
    assert list(results) == [
        "format",
        "version",
        "command",
        "settings",
        "findings",
        "notes",
        "summary",
        "codes",
        "tables",
        "repeat",
    ]
    assert (results["summary"]["n_respondents"], results["summary"]["n_items"]) == (800, 24)
    page = page_text(saved)
    named = re.findall(r"<code>((?:tables|figures)/[^<]*)</code>", page)
    assert all((saved / name).is_file() for name in named)
    assert {f"figures/{path.stem}.svg" for path in (saved / "figures").glob("*.png")} <= set(named)
    assert not re.search(r'(src|href)="(?!#)|\b(nan|None|NaN)\b(?! of)|&lt;NA', page)
    assert (
        igraph.Graph.Read_GraphML(str(saved / "graphs/words.graphml")).vcount()
        == results["summary"]["n_words"]
    )


def test_the_word_file_has_the_tables_and_cites_only_what_was_run(saved):
    file = docx.Document(saved / "tables.docx")
    text = "\n".join(paragraph.text for paragraph in file.paragraphs)
    assert file.tables[0].cell(1, 0).text == "F1 Sleep"
    method, references = text.split("\nTable 1\n")[0].split("\nReferences\n")
    cited = set(re.findall(r"([A-Z][\w-]+)(?: & \w+| et al\.)?, (\d{4})", method))
    assert cited == set(re.findall(r"^([\w-]+),.*?\((\d{4})\)", references, re.MULTILINE))
    assert not {"Massara", "Westfall", "Higham"} & {author for author, _ in cited}


def overlapping_labels(figure):
    with print_style():
        canvas = FigureCanvasAgg(figure)
        drawn, draw_text = [], Text.draw
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                Text, "draw", lambda text, renderer: (drawn.append(text), draw_text(text, renderer))
            )
            canvas.draw()
        boxes = [
            (text.get_text(), text.get_window_extent().padded(-1))
            for text in drawn
            if text.get_text() and text.get_visible()
        ]
    cut_off = [
        label
        for label, box in boxes
        if not figure.bbox.contains(*box.min) or not figure.bbox.contains(*box.max)
    ]
    return cut_off + [
        (one, other) for (one, first), (other, second) in combinations(boxes, 2) if first.overlaps(second)
    ]


def test_no_label_overlaps_another_or_leaves_its_figure(demo, demo_result):
    responses, items = demo
    long_names = {item: f"{item}_a_rather_long_variable_name" for item in responses}
    survey = read_survey(
        responses.rename(columns=long_names).assign(site=["a", "b"] * 400),
        items.replace({"item": long_names}),
        group="site",
    )
    grouped = analyse(survey, bootstrap=20, group_permutations=19)
    for result in (demo_result, grouped, review_wording(items)):
        for name, draw in result.figures.items():
            assert not overlapping_labels(draw()), name


def test_users_text_stays_text_and_other_columns_stay_out(demo, tmp_path):
    responses, items = demo
    hostile = {"S1": "<script>alert(1)</script> at night", "S2": "=1+1", "S3": r"I pay $\frac{5 or $6 & more"}
    items = items.assign(text=items["item"].map(hostile).fillna(items["text"])).replace(
        {"Sleep": "<img src=x>", "S4": "=S4<b>$_$"}
    )
    private = {
        "IPAddress": "192.0.2.77",
        "LocationLatitude": 48.137154,
        "name": [f"Zyxwv{row}" for row in range(800)],
    }
    responses.rename(columns={"S4": "=S4<b>$_$"}).assign(**private).to_csv(tmp_path / "in.csv", index=False)
    out = analyse(tmp_path / "in.csv", items, bootstrap=0, encoder=False).save(tmp_path / "out").parent
    page = page_text(out)
    assert "&lt;script&gt;alert(1)" in page
    (script,) = re.findall(r"<script>(.*?)</script>", page, re.DOTALL)  # the linked figure's
    assert "alert" not in script
    assert not re.search("<script|<img src=x|<b>", page.replace(f"<script>{script}", ""))
    assert pd.read_csv(out / "tables/factors.csv").set_index("item").at["S2", "text"] == "'=1+1"
    for table in (out / "tables").iterdir():
        assert not pd.read_csv(table, header=None, dtype=str).stack().str.startswith("=", na=False).any(), (
            table.name
        )
    labels = [element.text for element in ElementTree.parse(out / "figures/item_network.svg").iter()]
    assert {"=S4<b>$_$", "F1 <img src=x>"} <= set(labels)
    everything = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert not re.search(rb"192\.0\.2\.77|48\.137154|Zyxwv|" + re.escape(str(tmp_path).encode()), everything)


SENTENCES = [
    f"The {animal} {action}."
    for animal in ("dog", "cat", "bird", "horse")
    for action in ("sleeps", "runs", "eats")
]


@pytest.mark.parametrize(
    ("correlations", "texts", "options", "said"),
    [
        (np.eye(6), SENTENCES, {"gamma": 0.5, "factors": "ega"}, "network is empty"),
        (np.eye(6), SENTENCES, {}, "Nothing is scored"),
        (block_diag(factor_correlations((5, 5)), 1), SENTENCES, {}, "Q11 is in no factor"),
        (factor_correlations((6,)), SENTENCES, {}, "No test is possible"),
        (factor_correlations((3,)), ["Sad", "Tired", "Lonely"], {}, "no two are linked"),
        (factor_correlations((3,)), ["It is.", "So it is.", "Is it?"], {}, "0 content words"),
        (factor_correlations((4, 4)), [], {}, "psyloom inspect"),
        (factor_correlations((4, 4)), SENTENCES[:5] + [""] * 3, {}, "no wording for Q6, Q7 and Q8"),
        (factor_correlations((4, 4)), SENTENCES, {"network": "tmfg", "test": "signed-rank"}, "Massara"),
        (factor_correlations((2, 2), between=0), SENTENCES, {}, "2 factors"),
        (
            factor_correlations((4, 4)),
            [],
            {"factors": "efa", "extraction": "paf", "rotation": "promax"},
            "principal axes",
        ),
    ],
)
def test_unusual_outcomes_get_a_whole_report(tmp_path, correlations, texts, options, said):
    responses = answers(correlations, people=2_000, seed=4)
    wording = dict(zip(responses, texts, strict=False)) or None
    result = analyse(responses, wording, bootstrap=10, **options)
    page = page_text(result.save(tmp_path / "out").parent)
    assert said in page
    assert not re.search(r"\b(nan|NaN)\b|&lt;NA", page)
    assert result.findings[0] in repr(result)
    assert "<li>" in result._repr_html_()


def test_plots_show_in_a_notebook_and_an_impossible_one_says_so(demo, demo_result):
    for plot in (
        demo_result.plot_correlations,
        demo_result.plot_item_network,
        demo_result.plot_semantic_loadings,
    ):
        assert plot()._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(DataError, match="no figure called 'word_network'"):
        analyse(demo[0], bootstrap=0).plot_word_network()


@pytest.mark.parametrize("factors", ["auto", "efa"])
def test_the_features_chapters_come_in_order(demo, factors):
    responses = demo[0].assign(site=["a", "b"] * 400)
    quick = {"bootstrap": 0, "permutations": 999, "group_permutations": 199}
    result = analyse(responses, demo[1], group="site", factors=factors, **quick)
    titles = [
        "Meanings and factors",
        "Is there a structure?",
        "Factors",
        "How many factors?",
        "Factor analysis",
        "Confirmatory fit",
        "The model's estimates",
        "Where the model misses",
        "The scales",
        "The items in detail",
        "What the factors mean",
        "Is it wording, or the trait?",
        "Which items should stay?",
        "Words",
        "Semantic loadings",
        "Scores by group",
        "Groups",
        "Wording against responses",
    ]
    titles += ["Items in the network", "The data in detail"]
    assert [section.title for section in result.document.sections] == titles
    codes = "factors fit_good reliability groups_alike shared_meaning items_flagged"
    assert [finding.code.removesuffix("_borderline") for finding in result.findings] == codes.split()
    assert [finding.code for finding in result.document.further_findings] == [
        "loadings_above_chance",
        "networks_alike",
        "no_wording_residuals",
        "wording_overlap",
        "agreement_of_solutions",
    ]
    assert pickle.loads(pickle.dumps(result)).findings == result.findings
