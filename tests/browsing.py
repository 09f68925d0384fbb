"""What a user does in the page, and what holds on every screen."""

import re
from pathlib import Path

from playwright.sync_api import expect

UNLABELLED = """() => [...document.querySelectorAll("input, select, textarea, button, iframe")]
    .filter((one) => one.type !== "hidden" && !(one.labels?.length || one.ariaLabel || one.title))
    .filter((one) => !(one.matches("button") && one.textContent.trim()))
    .map((one) => one.outerHTML)"""
WORDS = """() => [...document.querySelectorAll("main > :not([data-tab='#repeat'])")]
    .map((one) => one.textContent).join(" ")"""
FLAG_OR_COMMAND = re.compile(
    r"(?<![\w-])--[a-z][a-z-]+|`psyloom|psyloom (?:confirm|corpus|distress|inspect|models)"
    r"|command line|terminal"
)


def settle(page):
    expect(page.locator("[data-live]")).to_have_attribute("aria-busy", "false")


def begin(page, path, title):
    page.get_by_role("link", name="Start page").click()
    page.locator("#file").set_input_files(path)
    expect(page.get_by_role("heading", name="What would you like to do with it?")).to_be_visible()
    page.get_by_role("button", name=title, exact=True).click()
    settle(page)


def give(page, field, path):
    page.locator(f"#field-{field}").set_input_files(path)
    expect(page.locator(f"#box-{field} .file-name")).to_have_text(path.name)
    settle(page)


def check_screen(page):
    assert page.evaluate(UNLABELLED) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert not FLAG_OR_COMMAND.findall(page.evaluate(WORDS))


def fact(page, term):
    return page.locator("#facts div").filter(has=page.get_by_text(term, exact=True)).locator("dd")


def report(page):
    page.locator("iframe, #failure").wait_for()
    assert not page.locator("#failure").all_inner_texts()
    frame = page.frame_locator("iframe")
    expect(frame.get_by_role("heading", name="Findings")).to_be_visible()
    assert not FLAG_OR_COMMAND.findall(frame.locator("main").text_content())
    return frame


def run(page):
    settle(page)
    check_screen(page)
    assert not page.locator("#question").all_inner_texts()
    page.get_by_role("button", name="Run", exact=True).click()
    return report(page)


def download(page):
    with page.expect_download() as started:
        page.get_by_role("link", name="Download everything").click()
    return Path(started.value.path()).read_bytes()


def written(path, table):
    table.to_csv(path, index=False)
    return path
