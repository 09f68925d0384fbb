"""A study over several days in Chromium: nothing that was typed is lost, and it opens again."""

import io
import re
import socket
import zipfile

import pandas as pd
import pytest
from browsing import begin, check_screen, download, fact, give, report, run, settle, written
from playwright.sync_api import expect

from psyloom import corpus, questionnaire

DRAFT = [
    ("I sleep well at night", "Sleep"),
    ("I wake up rested", "Sleep"),
    ("I lie awake for hours", "Sleep"),
    ("I enjoy parties", "Company"),
    ("I like to meet new people", "Company"),
    ("I visit my friends often", "Company"),
]


@pytest.fixture(scope="module")
def answers():
    """Twelve items of two factors, with no wording, so that runs are quick."""
    table = questionnaire.simulate(240)[0].iloc[:, :12].astype("Int64")
    return table.assign(sex=[1, 2, 1, 2, 3, 1] * 40)


@pytest.fixture
def export(answers, tmp_path):
    return written(tmp_path / "export.csv", answers)


def quickly(page):
    page.get_by_text("More options").click()
    page.get_by_label("Bootstrap draws").fill("0")
    page.get_by_label("Permutations between groups").fill("19")


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def tick(page, item):
    return page.locator("[data-items]").get_by_label(item, exact=True)


def rename(page, name):
    click(page, "Rename")
    settle(page)
    page.get_by_label("Your name for factor 1").fill(name)
    settle(page)


def table_of(page, name):
    with zipfile.ZipFile(io.BytesIO(download(page))) as archive:
        return pd.read_csv(archive.open(f"tables/{name}.csv"))


def test_a_study_goes_from_exploring_to_a_short_form_and_survives_a_crash(
    page, start_server, export, answers, tmp_path
):
    (temporary := tmp_path / "temporary").mkdir()
    with start_server(temporary, "--no-browser", "--jobs", "1") as server:
        page.goto(server.address)
        begin(page, export, "Analyse a questionnaire")
        quickly(page)
        page.get_by_label("Short name of S1").fill("awake")
        run(page)
        rename(page, "Bad nights")
        click(page, "Keep it for another day")
        page.get_by_label("Name of the study").fill("Nights <1>")
        page.get_by_label("Folder", exact=True).fill(str(tmp_path))
        click(page, "Keep it in this folder")
        expect(page.get_by_text("already holds something")).to_be_visible()
        page.get_by_label("Folder", exact=True).fill(str(tmp_path / "kept"))
        click(page, "Keep it in this folder")
        expect(page.locator("#kept")).to_be_visible()
        page.get_by_label("Name of run 1").fill("First look")
        check_screen(page)
        click(page, "1. Analyse a questionnaire")
        click(page, "Change the choices")
        page.get_by_label("Subscale of W1").fill("Fears")
        settle(page)
        tick(page, "S6").uncheck()
        settle(page)
        server.process.kill()
    export.unlink()

    with start_server(temporary, "--no-browser", "--jobs", "1") as server:
        page.goto(server.address)
        check_screen(page)
        page.get_by_role("button", name="Nights <1>", exact=True).click()
        expect(page.get_by_label("Name of run 1")).to_have_value("First look")
        page.locator("#forms").get_by_role("link").click()
        expect(page.get_by_label("Subscale of W1")).to_have_value("Fears")
        expect(tick(page, "S6")).not_to_be_checked()
        expect(page.locator("#undo")).to_contain_text("1 tick")
        page.get_by_label("Subscale of W1").fill("")
        expect(run(page).locator("#findings")).to_contain_text("Bad nights")
        factors = table_of(page, "factors").set_index("item")
        assert (len(factors), factors.at["awake", "factor_name"]) == (11, "Bad nights")

        click(page, "Next step")
        click(page, "Confirm these factors")
        expect(run(page).locator("body")).to_contain_text("Bad nights")
        click(page, "Next step")
        click(page, "Build a short form")
        page.get_by_label("Number of items to keep").fill("8")
        expect(run(page).locator("#findings")).to_contain_text(
            re.compile("keeps 8 of the 11 items.*Bad nights")
        )

        click(page, "Next step")
        click(page, "Confirm the short form")
        give(page, "data", written(tmp_path / "new.csv", answers.iloc[:, ::-1]))
        expect(fact(page, "Items")).to_have_text("8")

        click(page, "This study and its runs")
        expect(page.locator("#runs")).to_contain_text("As run 1, but Items: 11 items, without S6")
        page.get_by_label("Compare run").select_option(label="1. First look")
        page.get_by_label("with run").select_option(index=1)
        page.get_by_role("button", name="Compare").click()
        expect(page.locator("#factors tr", has_text="S6")).to_contain_text("not analysed")
        check_screen(page)
        click(page, "Quit")
        expect(page.get_by_text("Not saved")).to_have_count(0)
        page.get_by_role("button", name="Quit").click()
        assert server.process.wait(60) == 0

    with start_server(temporary, "--no-browser", "--jobs", "1") as server:
        page.goto(server.address)
        page.get_by_role("button", name="Nights <1>", exact=True).click()
        click(page, "4. Build a short form")
        expect(report(page).locator("body")).to_contain_text("keeps 8 of the 11 items")


def test_a_zip_opens_with_every_choice_and_gives_the_same_tables(page, export, answers, tmp_path):
    begin(page, export, "Analyse a questionnaire")
    quickly(page)
    page.get_by_label("Group column").select_option("sex")
    page.get_by_label("Compare 3").uncheck()
    page.get_by_label("Label of 1").fill("Women")
    page.get_by_label("Short name of the column of groups").fill("gender")
    page.get_by_label("Is S2 reversed?").select_option("yes")
    tick(page, "W6").uncheck()
    run(page)
    before = table_of(page, "scores")
    rename(page, "Bad nights")
    page.get_by_label("Score factor 2 the other way round").check()
    with page.expect_navigation():
        click(page, "Run again with these names")
    expect(report(page).locator("body")).to_contain_text("Women")
    assert table_of(page, "scores").corrwith(before, numeric_only=True).filter(like="factor").round(
        6
    ).tolist() == [1, -1]
    page.get_by_label("Name of this run").fill("For the paper")
    expected = table_of(page, "scores").drop(columns="id")
    (archive := tmp_path / "monday.zip").write_bytes(download(page))

    click(page, "Start page")
    page.locator("#file").set_input_files(archive)
    expect(report(page).locator("body")).to_contain_text("Bad nights")
    expect(page.get_by_label("Name of this run")).to_have_value("For the paper")
    click(page, "Change the choices")
    expect(page.locator("#question")).to_contain_text("give export.csv for “Responses” again")
    give(
        page,
        "data",
        written(tmp_path / "wider.csv", answers.assign(age=range(240)).iloc[:, [-1, *range(13)]]),
    )
    expect(page.locator("#notice")).to_contain_text("other contents")
    expect(fact(page, "Groups")).to_have_text("Women (120) and 2 (80)")
    expect(run(page).locator("body")).to_contain_text("Bad nights")
    pd.testing.assert_frame_equal(table_of(page, "scores").drop(columns="id"), expected)
    click(page, "This study and its runs")
    expect(page.locator("#runs td", has_text="As run 1")).to_have_text("As run 1, but Responses: wider.csv")


def test_a_folder_from_the_command_line_opens_and_keeps_its_withheld_words_in_mind(page, export, tmp_path):
    options = {"columns": "S1:W4", "bootstrap": 0, "seed": 7, "hide_words": ["Northfield"]}
    questionnaire.analyse(export, **options).save(tmp_path / "out")
    page.locator("#folder-of-results").set_input_files(tmp_path / "out")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("10 items")
    click(page, "Change the choices")
    give(page, "data", export)
    expect(page.locator("#question")).to_contain_text("“Words to hide”")
    click(page, "Go on without it")
    expect(fact(page, "Items")).to_have_text("10")
    expect(page.get_by_label("Seed")).to_have_value("7")
    expect(page.locator("#notice, #question")).to_have_count(0)


def test_names_outlive_a_cancelled_run(page, export):
    begin(page, export, "Analyse a questionnaire")
    quickly(page)
    run(page)
    first = page.url
    rename(page, "Bad nights")
    click(page, "Run again with these names")
    click(page, "Cancel the run")
    expect(page.locator("#notice")).to_contain_text("names are kept")
    page.goto(f"{first}#rename")
    expect(page.get_by_label("Your name for factor 1")).to_have_value("Bad nights")


def test_a_wrong_file_a_second_tab_and_a_reload_lose_nothing(page, export, tmp_path):
    begin(page, export, "Analyse a questionnaire")
    page.get_by_label("Wording of S1").fill("I lie awake")
    tick(page, "S2").uncheck()
    page.get_by_label("Group column").select_option("sex")
    give(page, "data", written(tmp_path / "other.csv", questionnaire.simulate(60)[0].iloc[:, 12:]))
    expect(page.locator("#notes")).to_contain_text("You edited 1 item that the present items do not include")
    page.get_by_label("Wording of C1").fill("A slip")
    give(page, "data", export)
    expect(page.get_by_label("Wording of S1")).to_have_value("I lie awake")
    expect(tick(page, "S2")).not_to_be_checked()
    expect(page.get_by_label("Group column")).to_have_value("sex")

    second = page.context.new_page()
    second.goto(page.url)
    settle(second)
    page.get_by_label("Wording of S3").fill("From the first tab")
    settle(page)
    second.get_by_label("Wording of S1").fill("From the second tab")
    second.keyboard.press("Control+Enter")
    expect(second.locator("#trouble")).to_contain_text("changed in another tab")
    expect(second.get_by_label("Wording of S3")).to_have_value("From the first tab")
    second.locator("#undo").click()
    expect(second.get_by_label("Wording of S1")).to_have_value("I lie awake")
    expect(second.get_by_label("Wording of S3")).to_have_value("From the first tab")
    click(second, "Clear my edits to these items")
    expect(second.get_by_label("Wording of S3")).to_have_value("")
    second.locator("#undo").click()
    expect(second.get_by_label("Wording of S3")).to_have_value("From the first tab")
    second.get_by_label("Wording of S4").fill("The last letters")
    second.reload()
    expect(second.get_by_label("Wording of S4")).to_have_value("The last letters")


def test_a_pasted_draft_can_be_mended_and_its_groups_named(page):
    page.get_by_role("button", name="Review a draft scale", exact=True).click()
    paste = page.get_by_label("Or paste your items")
    paste.fill("I sleep well")
    expect(page.locator("#question")).to_contain_text("a review needs 3")
    paste.fill("\n".join(f"{text}\t{subscale}" for text, subscale in DRAFT))
    expect(fact(page, "Subscales")).to_have_text("Sleep (3) and Company (3)")
    expect(page.get_by_label("Wording of 1")).to_have_value(DRAFT[0][0])
    paste.fill("\n".join(text for text, _ in DRAFT))
    run(page)
    rename(page, "Slumber")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(report(page).locator("#findings")).to_contain_text("Slumber")


def test_themes_lead_to_relate(page, tmp_path):
    posts = corpus.simulate_posts(100, sentences=2)
    posts["rating"] = 4 * (posts["label"] == "stress") + posts["id"] % 3
    begin(page, written(tmp_path / "posts.csv", posts), "Find themes")
    page.get_by_text("More options").click()
    page.get_by_label("Number of clusters").fill("2")
    run(page)
    click(page, "Rename")
    page.get_by_label("Your name for theme t1", exact=True).fill("Burdens")
    settle(page)
    click(page, "Next step")
    click(page, "Relate these themes to scores")
    expect(page.locator("#wants-names")).to_be_visible()
    settle(page)
    with page.expect_navigation():
        click(page, "Run again with these names")
    report(page)
    click(page, "Next step")
    click(page, "Relate these themes to scores")
    page.locator("#box-outcome").get_by_label("rating").check()
    run(page)
    assert table_of(page, "associations")["feature"].str.contains("Burdens").any()


def test_a_question_is_settled_by_a_click_and_run_is_in_reach_in_a_narrow_window(page, answers, tmp_path):
    table = answers.drop(columns="sex").assign(
        id=[*range(1, 121)] * 2, site=["north"] * 120 + ["south"] * 120
    )
    page.set_viewport_size({"width": 900, "height": 700})
    begin(page, written(tmp_path / "sites.csv", table), "Analyse a questionnaire")
    expect(page.locator("#run")).to_be_in_viewport()
    click(page, "See what to settle")
    click(page, "ID column: site,id")
    expect(fact(page, "People")).to_have_text("240")
    check_screen(page)


def test_a_first_download_that_fails_is_explained_without_a_command(page, start_server, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # it does not listen, so it refuses
        hub = f"http://127.0.0.1:{silent.getsockname()[1]}"
        variables = {
            "HF_ENDPOINT": hub,
            "PSYLOOM_CACHE": str(tmp_path / "cache"),
            "PSYLOOM_DOWNLOAD_TIMEOUT": "1",
        }
        with start_server(temporary, "--no-browser", "--jobs", "1", **variables) as server:
            page.goto(server.address)
            begin(page, written(tmp_path / "posts.csv", corpus.simulate_posts(9)), "Score distress")
            page.get_by_role("button", name="Run", exact=True).click()
            expect(page.locator("#failure")).to_contain_text(
                re.compile("could not be fetched.*choose Run again")
            )
            expect(page.locator("#field-text").get_by_label("text")).to_be_checked()
            check_screen(page)
