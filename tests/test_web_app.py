"""The web app, in Chromium."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from web_server import Server
from workbench_data import HTML, SPELLINGS, build_dictionary

import gogi
from gogi.io.formats import read_metadata, read_table, write_table

pytestmark = [
    pytest.mark.xdist_group("workbench"),
    pytest.mark.skipif(not shutil.which("chromium"), reason="no Chromium"),
]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--no-proxy-server"])


@pytest.fixture
def server(workbench_directory):
    yield (server := Server(workbench_directory))
    server.kill_process()


@pytest.fixture
def page(browser, server):
    """A test fails if its page throws an error, or requests anything from another origin."""
    context, violations = browser.new_context(base_url=server.url, locale="en-US"), []
    context.on("weberror", lambda error: violations.append(error.error))
    context.on("request", lambda request: server.url[:-1] in request.url or violations.append(request.url))
    context.request.get(f"?token={server.token}")
    yield context.new_page()
    context.close()
    assert violations == []


def submit_form(page, **values):
    for label, value in values.items():
        page.get_by_label(label).first.fill(value)
    page.keyboard.press("Enter")


def open_queue(page, kind="misplaced"):
    page.goto(f"#audit?kind={kind}")
    expect(page.locator(".finding").first).to_be_visible()
    return page.locator('.finding[aria-current="true"] .sense-id').first


def test_search_leads_to_a_sense_with_its_hierarchy_and_each_settings_text(page):
    page.goto("")
    submit_form(page, Description="水から出て陸に行った")
    page.locator(".senses a").first.click()
    expect(page.locator("h1")).to_have_text(SPELLINGS)
    expect(page.locator("tr", has_text="B12345").locator("del")).to_have_text(["<ア>", "「泳ぎ疲れて岸（きし）に―」"])
    page.locator(".path a").last.click()
    expect(page.locator(".tree .sense-id").first).to_have_text("101-0-0-1-1")
    page.go_back()
    page.go_back()
    expect(page.get_by_label("Description")).to_have_value("水から出て陸に行った")


def test_printed_address_opens_the_app_and_leaves_no_token_in_it(page, server):
    page.context.clear_cookies()
    assert page.goto("").status == 403
    page.goto(f"?token={server.token}#hierarchy")
    expect(page.locator(".tree > li").first).to_be_visible()
    assert page.url == f"{server.url}#hierarchy"


def test_export_counts_a_change_that_the_edited_source_no_longer_allows(page, server):
    review = gogi.load_review()
    for sense_id in ("copy", "paraphrase-1"):
        review.record_decision(next(item for item in gogi.audit_dictionary() if item.sense_id == sense_id), "accepted")
    source = server.directory / "dictionary.csv"
    source.write_bytes(re.sub(rb"\ncopy,", b"\ncopy,x", source.read_bytes()))
    page.goto("#audit?kind=decided")
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Corrected copy of the source").click()
    expect(page.locator(".export-summary")).to_contain_text("Accepted changes applied: 1. Not applied: 1.")
    assert (b"\ncopy," in (content := download.value.path().read_bytes()), b"\nparaphrase-1," in content) == (
        True,
        False,
    )
    assert [row[2] == "applied" for row in review.list_decision_rows()] == [False, True]


def test_hierarchy_expands_a_root(page):
    page.goto("#hierarchy")
    root = page.locator(".tree > li", has_text="101-0-0-0-0")
    root.locator("summary").click()
    expect(root.locator(".tree .sense-id").first).to_have_text("101-0-0-1-0")


def test_pattern_edit_shows_its_changes_and_an_invalid_one_its_error(page):
    page.goto("#edit")
    submit_form(page, Replacement="地面", Pattern="(?<=から)陸")
    expect(page.locator("h2")).to_contain_text("changes 1 of 366")
    expect(page.locator("del, ins")).to_have_text(["陸", "地面"])
    submit_form(page, Pattern="(")
    expect(page.get_by_role("alert")).to_contain_text("is invalid")


def test_definition_and_uploaded_spreadsheet_are_placed_as_by_the_model(page, tmp_path):
    (expected,) = gogi.load_model().place(["あがる\t<4>評判が高くなる。"])
    page.goto("#place")
    submit_form(page, Headword="あがる", Definition="<4>評判が高くなる。")
    expect(page.locator(".sense-id")).to_have_text([parent.sense_id for parent in expected])

    rows = {"見出し語": ["あがる", "さがる"], "語釈": ["<4>評判が高くなる。", "=1+1"]}
    pd.DataFrame(rows).to_csv(tmp_path / "新語.csv", index=False, encoding="cp932")
    page.locator("input[type=file]").set_input_files(tmp_path / "新語.csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download for Excel").click()
    table = pd.read_excel(download.value.path(), engine="calamine")
    assert table.query("line == 2")["parent_id"].tolist() == [parent.sense_id for parent in expected]
    assert set(table.query("line == 3")["definition"]) == {"=1+1"}


def test_sentence_is_disambiguated(page):
    (expected,) = gogi.load_disambiguator().disambiguate("気温が上がった", "上がる")
    page.goto("#disambiguate")
    submit_form(page, Sentence="気温が上がった", Word="上がる")
    expect(page.locator("main h2")).to_have_text("上がっ")
    expect(page.locator(".sense-id")).to_have_text([sense.sense_id for sense in expected.senses])


def test_report_opens(page):
    page.goto("")
    with page.context.expect_page() as report:
        page.get_by_role("link", name="Report").click()
    expect(report.value.locator("h1")).to_contain_text("dictionary.csv")


def test_language_follows_the_browser_and_a_choice_persists(browser, server):
    page = browser.new_page(locale="ja-JP")
    page.goto(f"{server.url}?token={server.token}")
    expect(page.locator("h1")).to_have_text("検索")
    page.get_by_role("button", name="English").click()
    page.reload()
    expect(page.locator("h1")).to_have_text("Search")
    page.close()


def test_keyboard_decisions_survive_a_kill_and_are_undone_and_exported(page, server):
    (workbench_table := server.directory / "results/tables/audit.parquet").unlink()
    page.goto("#audit?kind=misplaced")
    page.get_by_role("button", name="Run the audit").click()
    selected = open_queue(page)
    findings = pd.read_parquet(workbench_table)
    for key in "ajr":  # without waiting, so each key has to apply after the one before it
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Decided 2")).to_be_visible()
    expect(selected).to_have_text(findings["sense_id"][3])

    server.kill_process()
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("does not respond")
    server.start_process()
    page.reload()
    expect(page.get_by_role("button", name="Decided 2")).to_be_visible()
    page.keyboard.press("u")
    expect(selected).to_have_text(findings["sense_id"][2])

    page.get_by_text("Export").click()
    for name, file in (("Decisions", "decisions.xlsx"), ("WN-LMF", "corrected.xml")):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        download.value.save_as(file)
    assert pd.read_excel("decisions.xlsx", engine="calamine")[["verdict", "sense_id"]].to_numpy().tolist() == [
        ["accepted", findings["sense_id"][0]]
    ]
    child, new_parent, old_parent = findings.loc[0, ["sense_id", "other_id", "parent_id"]]
    expected_edges = set(build_dictionary()[0].edges) - {(child, old_parent)} | {(child, new_parent)}
    assert set(gogi.read_dictionary("corrected.xml", "wn-lmf", "ja").edges) == expected_edges


def test_two_tabs_lose_no_decision_and_cannot_contradict_each_other(page):
    other_page = page.context.new_page()
    for tab in (page, other_page):
        open_queue(tab)
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_contain_text("Accepted")
    other_page.keyboard.press("r")
    expect(other_page.get_by_role("alert")).to_contain_text("Another tab")
    other_page.keyboard.press("r")
    expect(other_page.get_by_role("button", name="Decided 2")).to_be_visible()
    page.keyboard.press("u")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert list(gogi.load_review().read_verdicts().values()) == ["rejected"]


def test_change_that_makes_a_cycle_is_refused(page, server):
    path = server.directory / "results/tables/audit.parquet"
    table = read_table(path)
    table.loc[0, ["sense_id", "other_id", "parent_id"]] = ["101-0-0-1-0", "101-0-0-1-1", "101-0-0-0-0"]
    write_table(path, table, **read_metadata(path))
    open_queue(page)
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("would make a cycle")
    assert gogi.load_review().read_verdicts() == {}


def test_html_in_the_dictionary_stays_text_on_every_page(page):
    pages = ["search?text=罠", "sense?id=html%2F2%3F%23%26", "edit?setting=A&pattern=語釈。$&replacement=語釈。<u>"]
    for fragment in [*pages, "disambiguate?text=罠", "audit?kind=duplicate"]:
        page.goto(f"#{fragment}")
        page.reload()
        expect(page.locator("main")).to_contain_text(HTML)
        expect(page.locator("main :is(img, script, b, i, u)")).to_have_count(0)
        expect(page).to_have_title(re.compile("gogi$"))
