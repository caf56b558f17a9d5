import re

from playwright.sync_api import expect

from adasre.methods.interface import Selected, Step
from adasre.outputs.marking import marked
from adasre.outputs.report.render import MATCHES_IN_ALL
from tests.outputs.runs import AWKWARD, founded, pair, result, write_run


def test_search_and_the_picture_lead_to_matches(page, tmp_path):
    rows = [founded(f"P{number}", f"Firm{number}", document=f"d{number}.txt") for number in range(30)]
    write_run(tmp_path, result("founder", [founded("Zoë", "Acme"), *rows]), result("owner", [founded("Bo", "Zed")]))
    page.goto((tmp_path / "report.html").as_uri())
    shown = page.locator(".match:visible")
    expect(shown).to_have_count(11)

    page.click(".more:visible")
    expect(shown).to_have_count(32)
    for query, heads in [("acme zoe", ["Zoë"]), ("d29.txt", ["P29"]), ("owner", ["Bo"]), ("nobody", [])]:
        page.fill("#search", query)
        expect(shown.locator("mark.head")).to_have_text(heads)
    expect(page.locator("#nothing")).to_be_visible()

    page.fill("#search", "")
    page.locator(".node", has_text="Acme").click()
    expect(shown.locator("mark.tail")).to_have_text(["Acme"])


def test_the_users_text_stays_text(page, tmp_path):
    markup = AWKWARD[2] + AWKWARD[1]
    rows = [founded(name, "Acme", id=markup, document=markup) for name in AWKWARD]
    write_run(
        tmp_path, result(markup, rows, doubts={0: markup}), corpus=markup, notes=[markup], failures={markup: markup}
    )
    page.goto((tmp_path / "report.html").as_uri())

    expect(page.locator(".match mark.head")).to_have_text(AWKWARD)
    expect(page.locator(".relation h2")).to_have_text(markup)
    assert (page.locator("img").count(), page.locator("script").count(), page.title()) == (0, 1, "adasre report")


def test_growth_doubts_and_scarcity_are_shown(page, tmp_path):
    first, second = Selected(0, 0.9, 1), Selected(1, 0.8, 1)
    trace = [Step(1, 1, 0.5, None, None, [first]), Step(1, 2, 0.625, None, None, [first, second])]
    rows = [founded("Ada", "Acme"), founded("Bo", "Zed")]
    write_run(tmp_path, result("founder", rows, trace=trace, doubts={1: "It looks swapped."}), result("owner", []))
    page.goto((tmp_path / "report.html").as_uri())

    expect(page.locator("#relation-1 tr").last.locator("td")).to_have_text(["1", "2", "0.625", "1", "", "4"])
    expect(page.locator("#relation-1 .seed", has_text="Omar")).to_contain_text("It looks swapped.")
    expect(page.locator(".relation > .warning")).to_have_text([re.compile('"owner" found nothing')])


def test_the_report_of_a_large_run_stays_small_and_says_what_it_leaves_out(tmp_path):
    rows = [pair(f"P{number} founded Acme. {'And so on. ' * 200}", f"P{number}", "Acme") for number in range(3000)]
    write_run(tmp_path, result("founder", rows), result("owner", rows[:50]))

    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count('class="match"') == MATCHES_IN_ALL
    assert "the best 1,950 of 3,000" in report
    assert len(report) < 1_500_000


def test_nested_mentions_and_long_text_are_marked():
    nested = pair("🙂 Bank of Oslo", "Bank of Oslo", "Oslo")
    distant = pair(f"{'a' * 20}Tail{'b' * 20}Head", "Head", "Tail")

    assert marked(nested) == [("🙂 ", ""), ("Bank of ", "head"), ("Oslo", "head tail")]
    assert marked(distant, context=2) == [(" … aa", ""), ("Tail", "tail"), ("bb … bb", ""), ("Head", "head")]
