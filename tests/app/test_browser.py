"""The page in Chromium, as a user goes through it."""

import io
import json
import re
import zipfile

import igraph
import pandas as pd
import psutil
import pytest
from browsing import begin, check_screen, download, fact, give, report, run, settle, written
from playwright.sync_api import expect

from psyloom import corpus, distress, fluency
from psyloom.cli import main
from psyloom.report.document import Document, Section
from psyloom.report.interactive_graph import graph_view
from psyloom.report.page import render_page

PAINTED = """async (canvas) => {
    canvas.scrollIntoView();
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter(Boolean).length;
}"""


def drawn(page):
    """The number of painted pixels, once the graph has settled."""
    expect(page.locator(".drawing")).to_have_attribute("aria-busy", "false")
    return page.locator("canvas").evaluate(PAINTED)


def test_a_qualtrics_file_goes_from_upload_to_download(page, qualtrics, check_repeats):
    check_screen(page)
    begin(page, qualtrics, "Analyse a questionnaire")
    expect(page.locator("#question")).to_contain_text("several blocks of items")
    page.get_by_label("Tick all: Q1_1 to Q1_12").check()
    page.get_by_label("Further codes for no answer").fill("Skip me")
    settle(page)
    page.get_by_label("Q1_3", exact=True).uncheck()
    page.get_by_label("Wording of Q1_2").fill("I doze in the café at noon")
    page.get_by_label("Group column").select_option("Gender")
    page.get_by_text("More options").click()
    page.get_by_label("Bootstrap draws").fill("0")
    page.get_by_label("Permutations between groups").fill("19")
    settle(page)
    page.reload()
    settle(page)
    assert [fact(page, term).inner_text() for term in ("People", "Items", "Missing answers")] == [
        "149",
        "11",
        "5",
    ]
    expect(fact(page, "Groups")).to_have_text("Man (75) and Woman (74)")
    expect(page.get_by_label("Wording of Q1_12")).to_have_value(re.compile("</textarea>.*<script>"))

    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("button", name="Cancel the run")).to_be_visible()
    address = page.url
    page.reload()
    expect(report(page).locator("body")).to_contain_text("149 respondents, 11 items")
    assert page.url == address
    check_screen(page)
    page.get_by_role("link", name="Repeat this run").click()
    folder = check_repeats(download(page), qualtrics)
    assert page.locator("#command").inner_text() in (folder / "repeat.txt").read_text("utf-8")
    assert page.locator("#python").text_content() == (folder / "repeat.py").read_text("utf-8")
    texts = pd.read_csv(folder / "tables/factors.csv", index_col="item")["text"]
    assert set(texts.index) == {f"Q1_{number}" for number in range(1, 13)} - {"Q1_3"}
    assert texts["Q1_2"] == "I doze in the café at noon"
    assert "psyloom-app-" not in (folder / "results.json").read_text("utf-8")


def test_a_demo_is_run_and_renamed_by_keyboard(page, check_repeats):
    def tab_to(control):
        for _ in range(150):
            page.keyboard.press("Tab")
            if control.evaluate("one => one === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {control}")

    tab_to(page.get_by_role("button", name="Demo: Review a draft scale"))
    page.keyboard.press("Enter")
    settle(page)
    expect(page.get_by_text("These data are simulated")).to_be_visible()
    everything = page.get_by_label("Tick all")
    tab_to(everything)
    for count in ("0 of 24", "24 of 24"):
        page.keyboard.press("Space")
        expect(page.locator(".block summary")).to_contain_text(count)
        expect(everything).to_be_focused()
    tab_to(page.locator(".one").first)
    page.keyboard.press("Space")
    expect(fact(page, "Items")).to_have_text("23")
    tab_to(page.get_by_role("button", name="Run", exact=True))
    page.keyboard.press("Enter")
    report(page)
    tab_to(page.get_by_role("link", name="Rename"))
    page.keyboard.press("Enter")
    settle(page)
    tab_to(page.get_by_label("Your name for community 1", exact=True))
    page.keyboard.type("Nights <b>awake</b>")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(report(page).locator("body")).to_contain_text("Nights <b>awake</b>")
    assert "--names edited-names.csv" in (check_repeats(download(page)) / "repeat.txt").read_text("utf-8")


def test_a_model_is_confirmed_from_the_demo_and_from_a_file(page, tmp_path, check_repeats):
    page.get_by_role("button", name="Demo: Confirm a questionnaire's model").click()
    settle(page)
    check_screen(page)
    (model := tmp_path / "model.txt").write_text("worry =~ W1 + W2 + W3 + W4 + W6\nsleep =~ S1 + S2 + S4")
    give(page, "model", model)
    page.get_by_role("button", name="Run", exact=True).click()
    body = report(page).locator("body")
    expect(body).to_contain_text("The declared two-factor model")
    expect(body).to_contain_text("did not work alike across mode")
    assert (check_repeats(download(page), model) / "models/declared.lav").is_file()


def test_a_short_form_is_built_from_the_demo(page):
    page.get_by_role("button", name="Demo: Build a short form").click()
    settle(page)
    check_screen(page)
    page.get_by_label("Number of items to keep").fill("12")
    page.get_by_label("Items that must stay").fill("S6, W6")
    page.get_by_role("button", name="Run", exact=True).click()
    body = report(page).locator("body")
    expect(body).to_contain_text("The short form keeps 12 of the 26 items")
    expect(body).to_contain_text("We forced S6 and W6 into the form.")


def test_fluency_runs_with_a_second_file(page, tmp_path, check_repeats):
    lists = written(tmp_path / "lists.csv", fluency.simulate(24))
    corrections = tmp_path / "spelling.csv"
    corrections.write_text("cat,dog\n")
    begin(page, lists, "Score verbal fluency")
    expect(fact(page, "People")).to_have_text("24")
    page.get_by_role("link", name="Group column").click()
    expect(page.get_by_label("Group column")).to_be_focused()
    page.get_by_label("Group column").select_option("group")
    page.get_by_text("More options").click()
    page.get_by_label("Word vectors").select_option("none")
    page.get_by_label("Semantic network").select_option(label="Naive random walk")
    page.get_by_label("Permutations").fill("19")
    give(page, "corrections", corrections)
    expect(run(page).get_by_role("heading", name="Semantic networks")).to_be_visible()
    check_repeats(download(page), lists, corrections)


def test_a_distress_model_is_trained_and_then_scores(page, tmp_path, check_repeats):
    recalls = written(tmp_path / "recalls.csv", distress.simulate(40))
    begin(page, recalls, "Train a distress model")
    page.locator("#field-words").get_by_label("words").check()
    page.locator("#field-label").get_by_label("stress").check()
    page.get_by_text("More options").click()
    page.get_by_label("Folds").fill("2")
    page.get_by_label("Repeats").fill("1")
    run(page)
    check_repeats(download(page), recalls)

    page.get_by_role("link", name="Next step").click()
    page.get_by_role("button", name="Use this model").click()
    settle(page)
    give(page, "data", recalls)
    page.locator("#field-words").get_by_label("words").check()
    run(page)
    assert "--model saved-model" in (check_repeats(download(page), recalls) / "repeat.txt").read_text("utf-8")


def test_a_downloaded_classifier_is_uploaded_and_predicts(page, tmp_path, check_repeats):
    posts = written(
        tmp_path / "posts.csv", corpus.simulate_posts(90).rename(columns={"text": "Tell us more"})
    )
    begin(page, posts, "Train a text classifier")
    expect(page.get_by_label("Column of texts")).to_have_value("Tell us more")
    page.get_by_label("Column of classes").select_option("label")
    page.get_by_text("More options").click()
    page.get_by_label("Model to save").select_option("tfidf-linear")
    page.get_by_label("Test the other methods too").uncheck()
    run(page)
    model = tmp_path / "classifier.zip"
    model.write_bytes(download(page))
    check_repeats(model.read_bytes(), posts)

    begin(page, posts, "Apply a model to new texts")
    give(page, "model", model)
    run(page)
    check_repeats(download(page), posts)


def test_language_is_related_to_a_score_and_its_model_is_applied(page, tmp_path):
    table = corpus.simulate_posts(200, sentences=2)
    table["more"] = corpus.simulate_posts(200, sentences=1, seed=1)["text"]
    table["rating"] = 4 * (table["label"] == "stress") + table["id"] % 3
    posts = written(tmp_path / "posts.csv", table)
    begin(page, posts, "Relate language to scores")
    page.locator("#box-text").get_by_label("more").check()
    page.locator("#box-outcome").get_by_label("rating").check()
    page.get_by_text("More options").click()
    page.get_by_label("Use the sentence encoder").uncheck()
    expect(run(page).get_by_text("The language predicted rating").first).to_be_visible()
    model = tmp_path / "related.zip"
    model.write_bytes(download(page))

    begin(page, posts, "Apply a model to new texts")
    give(page, "model", model)
    page.locator("#box-text").get_by_label("more").check()
    run(page)
    with zipfile.ZipFile(io.BytesIO(download(page))) as results:
        predicted = pd.read_csv(results.open("tables/predictions.csv"))
    assert predicted["predicted"].corr(table["rating"]) > 0.7

    begin(page, posts, "Count words by category")
    expect(run(page).get_by_text("i_words").first).to_be_attached()


def test_the_graph_of_themes_works_but_cannot_reach_the_app(page, server, tmp_path, check_repeats):
    posts = written(tmp_path / "posts.csv", corpus.simulate_posts(120))
    begin(page, posts, "Find themes")
    page.get_by_text("All rows").click()
    page.get_by_role("group", name="label", exact=True).get_by_label("stress").check()
    page.get_by_text("More options").click()
    page.get_by_label("Number of clusters").fill("3")
    frame = run(page)
    frame.get_by_label("Search the graph").fill("anxiety")
    expect(frame.locator(".graph [type=range]")).to_be_disabled()  # the report's script did that
    assert drawn(frame) > 0

    inside = page.frames[1]
    assert server.token not in inside.evaluate("location.href + document.referrer")
    attempt = "async (code) => { try { await code(); return 'reached' } catch { return 'refused' } }"
    for code in ("parent.location.href", f"fetch({json.dumps(server.address)})"):
        assert inside.evaluate(f"({attempt})(() => {code})") == "refused"
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the report in a new tab").click()
    opened.value.wait_for_load_state()
    assert opened.value.evaluate("[origin, opener, document.referrer]") == ["null", None, ""]
    check_repeats(download(page), posts)


def test_any_network_is_drawn_offline_and_the_same_each_time(chromium, tmp_path):
    word = "</script><b>bold</b> 'it' <!--"
    graph = igraph.Graph.Ring(12) + 1
    graph.vs["name"] = [*(f"word {number}" for number in range(12)), word]
    graph.es["label"] = ["next", None]
    section = Section("Graph", graphs=[graph_view("ring", "Ring", "", graph, shown_at_first=8)])
    path = tmp_path / "report.html"
    path.write_text(render_page(Document("Report", "", [], {}, [], [section]), {}), "utf-8")
    with chromium.new_context() as context:
        page, faults, pictures = context.new_page(), [], set()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        for _ in range(2):
            page.goto(path.as_uri())
            at_first = drawn(page)
            pictures.add(page.locator("canvas").evaluate("canvas => canvas.toDataURL()"))
        assert len(pictures) == 1
        page.get_by_label("Zoom out").click()
        assert 0 < drawn(page) < at_first
        page.get_by_role("slider").fill("12")
        expect(page.locator("output")).to_have_text("12 of 12")

        page.get_by_label("Search the graph").fill("BOLD")
        page.get_by_text("The graph as text").click()
        expect(page.locator(".graph li:visible")).to_have_text([word])
        drawn(page)
        page.locator("canvas").hover()
        expect(page.locator(".vis-tooltip")).to_have_text(word)
        assert faults == []


def test_a_word_network_runs_from_a_dropped_file(page, tmp_path, check_repeats):
    posts = written(tmp_path / "posts.csv", corpus.simulate_posts(30, sentences=2))
    drag = "text => { const it = new DataTransfer(); it.items.add(new File([text], 'posts.csv')); return it }"
    page.dispatch_event("h1", "drop", {"dataTransfer": page.evaluate_handle(drag, posts.read_text("utf-8"))})
    expect(page.locator(".large .file-name")).to_have_text("posts.csv")
    page.get_by_role("button", name="Map words and emotions", exact=True).click()
    page.get_by_label("Words to look at closely").fill("anxiety")
    run(page)
    check_repeats(download(page), posts)


def test_a_run_is_cancelled_and_the_choices_stay(page, server, qualtrics, eventually):
    begin(page, qualtrics, "Analyse a questionnaire")
    page.get_by_label("Tick all: Q2_1 to Q2_6").check()
    page.get_by_text("More options").click()
    page.get_by_label("Bootstrap draws").fill("1,000,000")
    settle(page)
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("#step")).to_contain_text("Bootstrapping factors")
    expect(page.locator("#estimate")).to_contain_text(
        "for the rest of the run. For a quicker first look, lower “Bootstrap draws”"
    )
    check_screen(page)
    job = eventually(server.job)
    page.get_by_role("button", name="Cancel the run").click()
    expect(page.get_by_text("The run was cancelled")).to_be_visible()
    assert not psutil.pid_exists(job.pid)
    expect(page.get_by_label("Bootstrap draws")).to_have_value("1,000,000")
    expect(fact(page, "Items")).to_have_text("6")
    eventually(lambda: not list(server.temporary.glob("*/*/inputs")))


def test_bad_input_is_explained_as_in_a_terminal_but_with_the_controls_labels(
    page, qualtrics, tmp_path, capsys, monkeypatch
):
    def refusal(*arguments):
        with pytest.raises(SystemExit):
            main(["questionnaire", *map(str, arguments), "--quiet"])
        return capsys.readouterr().err.removeprefix("Error: ").strip()

    monkeypatch.chdir(tmp_path)
    damaged = tmp_path / "damaged.sav"
    damaged.write_bytes(b"%PDF-1.7 and so on")
    project = tmp_path / "study.spv"
    project.write_bytes(b"PK")
    begin(page, qualtrics, "Analyse a questionnaire")
    page.get_by_label("Tick all: Q2_1 to Q2_6").check()
    page.get_by_label("Wording of Q2_1").fill("I like my own words")
    page.get_by_label("Group column").select_option("Gender")
    page.locator("#field-data").set_input_files(project)
    expect(page.locator("#refusal-data")).to_contain_text("SPSS output")
    give(page, "data", damaged)
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("#messages")).to_be_focused()
    expect(page.locator("#question .message")).to_have_text(refusal(damaged))

    give(page, "data", qualtrics)
    expect(page.locator("#question")).to_have_count(0)
    expect(page.get_by_label("Wording of Q2_1")).to_have_value("I like my own words")
    expect(page.get_by_label("Group column")).to_have_value("Gender")
    page.get_by_text("More options").click()
    page.get_by_label("Factors to use").select_option("subscales")
    page.get_by_role("button", name="Run", exact=True).click()
    expected = refusal(qualtrics, "--columns", "Q2_1:Q2_6", "--factors", "subscales")
    expected = expected.replace("--factors subscales", "“Factors to use” set to “The subscales that I give”")
    expected = expected.replace("--items", "“Wording of the items”")
    expect(page.locator("#failure .links a")).to_have_text(["Wording of the items", "Factors to use"])
    expect(page.locator("#failure .message")).to_have_text(expected)
    expect(page.get_by_label("Factors to use")).to_have_value("subscales")
    expect(fact(page, "Items")).to_have_text("6")


def test_choosing_a_part_of_the_item_map_lights_up_the_other_two(chromium, demo_result, tmp_path):
    report = demo_result.save(tmp_path / "out")
    with chromium.new_context(offline=True) as context:
        page, problems = context.new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.goto(report.as_uri())

        def lit(kind):
            return page.locator(f"[id^=linked-{kind}-][role=button]:not(.dimmed)")

        expect(lit("item")).to_have_count(24)
        page.locator("#linked-factor-1").click()
        expect(lit("item")).to_have_count(6)
        assert all(item.get_attribute("aria-label").startswith("S") for item in lit("item").all())
        expect(lit("theme").first).to_have_attribute("aria-label", re.compile("night"))
        lit("theme").first.click()
        expect(lit("factor").first).to_have_attribute("aria-label", re.compile("Sleep"))
        page.locator("#linked-item-23").press("Enter")
        for kind in ("item", "factor", "theme"):
            expect(lit(kind)).to_have_count(1)
        page.keyboard.press("Escape")
        expect(lit("item")).to_have_count(24)
        assert not problems
