"""The reports of `reuse` and `classroom` in a browser, opened from their files."""

import re

import pytest

from forensics_core import Batch, Document, Pipeline, classroom, load, reuse
from forensics_plugins.tasks.reuse import evidence

# Model-written.
SCRIPTS = {
    "en": "The keeper climbed the narrow stairs each evening, trimmed the wick, polished the "
    "great lens {} and wrote the state of the weather in a ledger.",
    "ru": "Смотритель каждый вечер поднимался по узкой лестнице, подрезал фитиль, протирал "
    "большую линзу {} и записывал погоду в старый журнал у окна.",
    "ja": "灯台守は毎晩階段を上り、芯を切り、レンズを磨いて、{} 古い帳面に天気を書いた。",
}


@pytest.fixture
def opened(browser, tmp_path):
    page = browser.new_page(viewport={"width": 380, "height": 800})

    def run(task, *corpora, **keys):
        task(*corpora, out=tmp_path, **keys)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield run
    page.close()


def marks(page, side, kind="shared"):
    return page.locator(f".sides:visible > div:nth-child({side}) mark.{kind}").all_inner_texts()


def test_every_flagged_text_can_be_reached_with_its_passages_in_order(opened, prose):
    parts = {f"t{n:03}": (prose(20), prose(45)) for n in range(131)}
    texts = {name: f"{short} {'own ' * 40}{long}" for name, (short, long) in parts.items()}
    page = opened(reuse, texts, [part for both in parts.values() for part in both])
    assert page.locator("select option").count() == 131
    for index in (0, 100, 130):
        page.locator("select").select_option(index=index)
        name = page.locator("select option").nth(index).inner_text().partition(":")[0]
        assert marks(page, 1) == marks(page, 2) == list(parts[name])
    assert "the first 25 of 131" in page.locator("figcaption").inner_text()


def test_a_long_passage_is_shown_whole_on_screen_and_on_paper(opened, prose):
    page = opened(reuse, [text := prose(8000)], [text])
    assert len(text) > 20_000 and marks(page, 1) == marks(page, 2) == [text]
    page.emulate_media(media="print")
    assert page.locator(".sides .text").first.evaluate("e => e.scrollHeight <= e.clientHeight + 1")


def test_a_tie_is_shown_as_a_tie(opened, prose):
    text, names = prose(100), [f"copy-{n:02}" for n in range(12)]
    page = opened(reuse, dict.fromkeys(names, text))
    headline = page.locator("#finding p").first.inner_text()
    assert "12 tie" in headline and all(name in headline for name in names)
    page = opened(reuse, {"essay": text}, dict.fromkeys(names, text))
    headline = page.locator("#finding p").first.inner_text()
    assert "equally" in headline and all(name in headline for name in ("essay", *names))
    page.get_by_text("beside 11 other sources").click()
    assert marks(page, 2) == [text] * 12


def test_a_crowded_report_says_what_it_leaves_undrawn(opened, prose, monkeypatch):
    monkeypatch.setattr(evidence, "ROOM", 100)
    page = opened(reuse, [text := prose(100)], dict.fromkeys(("one", "two", "three"), text))
    said = page.locator("main").inner_text()
    assert marks(page, 2) == [text] and "one, three and two" in said and "passages.csv" in said


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_counts_shown_equal_a_recount_of_the_marked_words(opened, script, registry):
    def recount(texts):
        return int(Batch.of(Pipeline(registry), load(texts)).lengths.sum())

    text = SCRIPTS[script].format("zz yy xx")
    page = opened(reuse, [Document("essay", text, "Ann")], {"book": SCRIPTS[script].format("ww")})
    said, matched = page.locator("main").inner_text(), recount(marks(page, 1))
    assert matched == recount([text]) - 3 == recount(marks(page, 2))
    assert f"{matched} of {matched + 3} words matched" in said
    assert f"{matched} of its {matched + 3} words" in said
    assert re.search(r"essay \(by Ann\).*book", page.locator("#finding p").first.inner_text())


def test_a_cut_copy_is_not_called_reworded_and_a_quotation_is_set_apart(opened, prose):
    first, second, quoted = prose(40), prose(40), prose(30)
    text = f"{first} {second} {'own ' * 40}“{quoted}” (Adair, 1998)"
    page = opened(reuse, [text], [f"{first} {prose(9)} {second}", quoted])
    copy, quotation = page.get_by_role("heading", name="Passage").all_inner_texts()
    assert "80 words, all matched" in copy and "Not counted: marked quotation" in quotation
    assert (marks(page, 1), marks(page, 1, "for")) == ([f"{first} {second}"], [quoted])


def test_a_class_report_leads_to_each_students_page_and_back(opened, prose):
    shared = prose(100)
    essays = {"Ann #1": f"{shared} a", "Bo <i>": f"{shared} {'b ' * 100}", "Cy": prose(100)}
    page = opened(classroom, essays)
    assert "Ann #1 and Bo <i> share 100 words" in page.locator("#finding").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("select").select_option(index=1)
    page.get_by_text("pages to hand out").click()
    page.get_by_role("link", name="work by Ann #1").click()
    assert marks(page, 1) == marks(page, 2) == [shared]
    assert "Classmate 1" in (said := page.locator("body").inner_text()) and "Bo" not in said
    page.go_back()
    chosen = page.locator("select option:checked").inner_text().partition(":")[0]
    assert f"words by {chosen}" in page.locator(".panel:visible").inner_text()
