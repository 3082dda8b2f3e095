"""Each task's report in a real browser, with awkward names, at several sizes."""

import csv
import json
import re
import shutil
from xml.etree import ElementTree

import pytest

import definitions as plain
import forensics_core as forensics
from forensics_core import Document, InputError, Result
from forensics_plugins import tasks

HOSTILE = ["<script>alert(1)</script>", "=1+1", "[bold]$\\x$ \x1b[2J"]
SCRIPTS = [
    "Ἀλέξανδρος Παπαδιαμάντης",
    "Достоевский Фёдор Михайлович",
    "芥川龍之介と夏目漱石の全集の第一巻",
]
LABELS = """() => [...document.querySelectorAll('svg')]
  .filter(s => s.checkVisibility()).flatMap(s => {
    const frame = s.getBoundingClientRect();
    const boxes = [...s.querySelectorAll('text')]
        .map(t => [t.textContent, t.getBoundingClientRect()]);
    const scale = frame.width / s.viewBox.baseVal.width;
    const faults = scale * 10 < 7.5 ? ['too small'] : [];
    boxes.forEach(([text, b], at) => {
        if (b.left < frame.left - 1 || b.right > frame.right + 1 || b.top < frame.top - 1
            || b.bottom > frame.bottom + 1) faults.push('clipped: ' + text);
        for (const [other, c] of boxes.slice(0, at)) {
            const across = Math.min(b.right, c.right) - Math.max(b.left, c.left);
            const down = Math.min(b.bottom, c.bottom) - Math.max(b.top, c.top);
            if (across > 1 && down > 0.35 * b.height) faults.push(`overlap: ${text} / ${other}`);
        }
    });
    return faults;
})"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a report, and afterwards checks that it asked for nothing and complained of nothing."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.endswith("/report.html") or trouble.append(r.url))

    def opened(folder, width=1000):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((folder / "report.html").as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []


def documents(authors, texts, length=700, seed=0):
    corpus = plain.styled_corpus(seed, len(authors), texts, length).values()
    return [
        Document(f"{author}/{number}", f"{text} {' '.join(HOSTILE)}", author, columns=columns)
        for author, own in zip(authors, corpus, strict=True)
        for number, text in enumerate(own)
        for columns in [{"genre": ("verse", "prose")[number % 2]}]
    ]


def run(task, out):
    texts = documents([*HOSTILE, *SCRIPTS], 7)
    questioned, known = texts[::7], [text for at, text in enumerate(texts) if at % 7]
    long = {HOSTILE[0]: " ".join(text.text for text in texts[:4] + texts[7:11])}
    copied = {HOSTILE[0]: f"{questioned[0].text[:900]} {known[0].text[-900:]}"}
    arguments = {
        "attribute": (known, questioned),
        "evaluate": (known,),
        "verify": (known[:6], [*questioned, *documents("xy", 3, seed=0)], known[6:]),
        "distances": (known,),
        "cluster": (known,),
        "rolling": (long, known),
        "reuse": (copied, known),
        "features": (known,),
        "contrast": (known[:12], known[12:], questioned),
    }[task]
    methods = {"reuse": ["fcd"], "features": ["kcm"], "attribute": ["auto", "kcm", "ncd-zlib"]}
    methods["contrast"] = ["word-counts"]
    keys = {"cluster": {"bootstrap": 5}, "rolling": {"window": 700}}.get(task, {})
    chosen = methods.get(task, ["fcd", "cng"])
    return getattr(forensics, task)(*arguments, methods=chosen, language="en", out=out, **keys)


@pytest.fixture(scope="module", params=tasks.NAMES)
def folder(request, tmp_path_factory):
    run(request.param, out := tmp_path_factory.mktemp(request.param))
    return out


def each_view(page):
    """Opens every fold, and goes through every menu."""
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    yield
    for menu in page.locator("select").all():
        if menu.is_visible():
            for index in reversed(range(menu.locator("option").count())):
                menu.select_option(index=index)
                panels = menu.locator("xpath=../../div[@class='panel']").all()
                assert [p.is_visible() for p in panels] == [n == index for n in range(len(panels))]
                yield


@pytest.mark.parametrize("width", [360, 1000])
def test_the_page_fits_and_its_menus_work(visit, folder, width):
    page = visit(folder, width)
    assert page.locator("h2").first.inner_text() == "Finding"
    assert page.locator("h2").last.inner_text() == "Provenance"
    for _ in each_view(page):
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(LABELS) == []


def test_names_stay_text_everywhere(visit, folder):
    page = visit(folder)
    assert page.locator("script").count() == 1
    assert HOSTILE[0] in page.locator("body").text_content()
    assert "\x1b" not in (folder / "report.html").read_text("utf-8")
    for picture in folder.glob("figures/*.svg"):
        assert not [e for e in ElementTree.parse(picture).iter() if e.tag.endswith("script")]
    for table in folder.rglob("*.csv"):
        cells = [cell for row in csv.reader(table.open(encoding="utf-8-sig")) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=") or "\x1b" in cell]


def test_it_is_drawn_again_from_stored_results_alone(folder):
    drawn = {
        path: path.read_bytes() for path in (folder / "report.html", *folder.glob("figures/*"))
    }
    assert len(drawn) - 1 == drawn[folder / "report.html"].count(b"<figure")
    for path in drawn:
        path.unlink()
    forensics.report(folder)
    assert {path: path.read_bytes() for path in drawn} == drawn
    assert "<table>" in Result.open(folder)._repr_html_()


def test_highlights_switch_off_and_print_shows_every_alternative(visit, tmp_path):
    run("attribute", tmp_path)
    page = visit(tmp_path)
    mark = page.locator(".text mark.for").first
    shade = "element => getComputedStyle(element).backgroundColor"
    before = mark.evaluate(shade)
    page.locator("input.for").first.uncheck()
    assert mark.evaluate(shade) != before
    page.locator("summary", has_text="Concordance").first.click()
    assert page.locator(".concordance").first.is_visible()
    assert list(tmp_path.glob("figures/strips-kcm-*.svg"))
    page.emulate_media(media="print")
    assert all(panel.is_visible() for panel in page.locator(".panel").all())


@pytest.mark.parametrize(("authors", "texts"), [(5, 1), (10, 10), (50, 10)])
def test_labels_stay_readable_with_5_100_and_500_texts(visit, tmp_path, authors, texts):
    names = [f"{SCRIPTS[number % 3]} {number}" for number in range(authors)]
    corpus = documents(names, texts, length=150)
    forensics.cluster(corpus, methods="fcd", bootstrap=3, out=tmp_path / "cluster")
    forensics.evaluate(corpus, corpus, methods="fcd", out=tmp_path / "evaluate")
    for task in ("cluster", "evaluate"):
        page = visit(tmp_path / task)
        for _ in each_view(page):
            assert page.evaluate(LABELS) == []


def test_any_manifest_column_colours_the_pictures(tmp_path):
    forensics.cluster(documents("ab", 4), methods="fcd", bootstrap=0, out=tmp_path)
    assert "prose" in (tmp_path / "figures/tree-fcd-genre.svg").read_text(encoding="utf-8")
    page = forensics.report(tmp_path, colour_by="genre").read_text(encoding="utf-8")
    assert page.index("<option>genre") < page.index("<option>author")
    with pytest.raises(InputError, match="Did you mean 'genre'"):
        forensics.report(tmp_path, colour_by="gender")


def test_damaged_results_are_refused(tmp_path):
    forensics.distances(["a b", "b c"], methods="fcd", out=tmp_path, report=False)
    data = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    del data["documents"]
    (tmp_path / "results.json").write_text(json.dumps(data), encoding="utf-8")
    with pytest.raises(InputError, match="damaged"):
        forensics.report(tmp_path)


def exhibits(count):
    """Names that differ only in the middle."""
    corpus = documents(["Ann", "Bob"], count // 2, length=300)
    name = "Exhibit bundle for the hearing, item {:02}, letter as received by the registry".format
    return [Document(name(n), text.text, text.author) for n, text in enumerate(corpus)]


@pytest.mark.parametrize("count", [10, 58])
def test_a_tree_has_whole_names_and_every_branchs_support(visit, tmp_path, count):
    texts = exhibits(count)
    result = forensics.cluster(texts, methods="delta", bootstrap=10, out=tmp_path)
    page = visit(tmp_path, 360)
    written = page.locator("#evidence figure").first.locator("svg text").all_text_contents()
    joined = "".join(written).replace(" ", "")
    assert all(text.name.replace(" ", "") in joined for text in texts)
    support = result["methods"]["delta"]["tree"]["support"][count:-1]
    assert sorted(int(n) for n in written if n.isdecimal()) == sorted(
        round(100 * s) for s in support
    )
    for _ in each_view(page):
        assert page.evaluate(LABELS) == []
    assert "…" not in "".join(page.locator("svg text").all_text_contents())


def test_print_cuts_a_tall_tree_between_its_names(visit, tmp_path):
    import pypdfium2

    texts = documents(["Ann", "Bob"], 60, length=150)
    forensics.cluster(texts, methods="fcd", bootstrap=0, out=tmp_path)
    page = visit(tmp_path)
    page.evaluate("document.querySelector('#evidence figure').id = 'tree'")
    page.evaluate("document.body.replaceChildren(document.getElementById('tree'))")
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
    printed = "".join("".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets)
    # A name that was sliced would be on two sheets.
    assert len(sheets) > 1
    assert sorted(re.findall(r"(?:Ann|Bob)/\d+", printed)) == sorted(text.name for text in texts)
    heights = page.evaluate("[...document.querySelectorAll('svg')].map(s => s.clientHeight)")
    assert max(heights) < 600
