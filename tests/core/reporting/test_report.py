"""Each task's report in a real browser, with awkward names, at several sizes."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest

import definitions as plain
import forensics_core as forensics
from forensics_core import Document, InputError, Result
from forensics_core.demo import SAMPLE_TASK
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
    const faults = scale * 10 < 10 ? ['too small'] : [];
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


@pytest.fixture
def visit(browser):
    """Opens a report, and afterwards checks that it asked for nothing and complained of nothing."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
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
        "classroom": (questioned, known),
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


VIEWS = """() => {
    document.querySelectorAll('details').forEach(fold => fold.open = true);
    const faults = [], look = () => {
        faults.push(...LABELS());
        if (document.documentElement.scrollWidth > innerWidth) faults.push('too wide');
    };
    look();
    for (const menu of [...document.querySelectorAll('select')].filter(m => m.checkVisibility())) {
        const panels = [...menu.closest('.choice').querySelectorAll(':scope > .panel')];
        for (const at of [panels.length - 1, 0]) {
            menu.selectedIndex = at;
            menu.dispatchEvent(new Event('change'));
            if (panels.some((p, n) => p.checkVisibility() !== (n === at))) faults.push('menu');
            if (at) look();
        }
    }
    return faults;
}""".replace("LABELS", f"({LABELS})")
"""Opens every fold, tries both ends of every menu, and lists what is amiss."""


@pytest.mark.parametrize("width", [360, 1000])
def test_the_page_fits_and_its_menus_work(visit, folder, width):
    page = visit(folder, width)
    assert page.locator("h2").first.inner_text() == "Finding"
    assert page.locator("h2").last.inner_text() == "Provenance"
    assert page.evaluate(VIEWS) == []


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


def test_highlights_switch_off_and_print_shows_every_text(visit, tmp_path):
    run("attribute", tmp_path)
    page = visit(tmp_path)
    mark = page.locator(".text mark.for").first
    shade = "element => getComputedStyle(element).backgroundColor"
    before = mark.evaluate(shade)
    page.locator("input.for").first.uncheck()
    assert mark.evaluate(shade) != before
    assert list(tmp_path.glob("figures/strips-kcm-*.svg"))
    page.emulate_media(media="print")
    assert all(panel.is_visible() for panel in page.locator(".every > .panel").all())


@pytest.mark.parametrize(("authors", "texts"), [(5, 1), (10, 10), (50, 10)])
def test_labels_stay_readable_with_5_100_and_500_texts(visit, tmp_path, authors, texts):
    names = [f"{SCRIPTS[number % 3]} {number}" for number in range(authors)]
    corpus = documents(names, texts, length=150)
    forensics.cluster(corpus, methods="fcd", bootstrap=3, out=tmp_path / "cluster")
    forensics.evaluate(corpus, corpus, methods="fcd", out=tmp_path / "evaluate")
    for task in ("cluster", "evaluate"):
        page = visit(tmp_path / task)
        assert page.evaluate(VIEWS) == []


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
    assert page.evaluate(VIEWS) == []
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


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    forensics.run(SAMPLE_TASK, out=(out := tmp_path_factory.mktemp("demo")))
    return out


def menu(page, label):
    return page.locator(f"select[data-label='{label}']:visible")


def seen(page, section="evidence"):
    return page.locator(f"#{section}").inner_text()


def test_back_and_reload_show_the_panel_that_the_menu_names(visit, demo):
    def shows(name):
        page.wait_for_function(
            "name => document.querySelector('.every > .panel:not([hidden]) p').innerText"
            ".includes(name) && document.querySelector('select').value === name",
            arg=name,
        )
        assert menu(page, "Text").input_value() == name

    page = visit(demo)
    menu(page, "Text").select_option("letter-3.txt")
    page.goto("about:blank")
    page.go_back()
    shows("letter-3.txt")
    page.locator("#finding").get_by_role("link", name="note.txt").click()
    shows("note.txt")
    page.go_back()
    shows("letter-3.txt")
    page.get_by_role("link", name="Validation").click()
    menu(page, "Text").select_option("letter-2.txt")
    page.reload()
    shows("letter-2.txt")
    page.go_back()
    shows("letter-3.txt")


def test_the_text_and_the_method_are_chosen_apart(visit, demo):
    page = visit(demo)
    menu(page, "Text").select_option("letter-2.txt")
    menu(page, "Method").select_option("fcd")
    assert "letter-2.txt is attributed to archivist" in seen(page)
    menu(page, "Text").select_option("letter-3.txt")
    assert menu(page, "Method").input_value() == "fcd"


def test_a_declined_text_gets_its_reason_and_no_evidence(visit, demo):
    page = visit(demo)
    for name, reason in (("note.txt", "only 7 words"), ("letter-4.txt", "does not fit any")):
        menu(page, "Text").select_option(name)
        panel = page.locator(".every > .panel:visible")
        assert reason in panel.inner_text()
        assert panel.locator(".panel:visible").locator("mark, table").count() == 0
    rows = page.locator("#methods tr").all_inner_texts()
    assert "all 4 for no one" in next(row for row in rows if "note.txt" in row)


def test_any_rival_is_chosen_and_one_feature_picked_out(visit, demo):
    page, result = visit(demo), Result.open(demo)
    entry, scores = result["methods"]["auto"]["evidence"][0], result.answers()[0]["scores"]
    menu(page, "Pick out").select_option("few “,”")
    assert page.locator(".text:visible mark.picked").count() == entry["text"].count(",") > 0
    assert page.locator(".text:visible mark.picked:is(.for, .against)").count() == 0
    (other,) = entry["rivals"]
    menu(page, "Rival").select_option(other["runner_up"])
    assert f"For skipper, against {other['runner_up']}" in seen(page)
    words = [f for f in other["features"] if f["kind"] == "words" and f["counts"][0]]
    feature = next(f for f in words if f["feature"].isalpha() and not f["scarce"])
    link = page.locator("#evidence").get_by_role("link", name=f"“{feature['feature']}”", exact=True)
    cells = link.locator("xpath=../../td").all_inner_texts()
    lead = scores["skipper"] - scores[other["runner_up"]]
    assert cells[-1] == f"{feature['share'] / lead:.1%}"
    link.click()
    lit = "".join(page.locator(".text:visible mark.picked").all_inner_texts())
    text = page.locator(".text:visible").inner_text()
    recounted = re.findall(rf"(?i)\b{feature['feature']}\b", text)
    assert (int(cells[1]), lit) == (len(recounted), "".join(recounted))
    assert page.locator(".concordance:visible").count() == 1


def test_a_text_that_is_also_known_is_the_finding(visit, tmp_path):
    known = plain.styled_corpus(0)
    forensics.attribute(known, {"q": known["author1"][2]}, methods="fcd", out=tmp_path)
    page = visit(tmp_path)
    assert "q is also among the known texts" in page.locator("#finding > p").first.inner_text()
    assert "trials" not in seen(page, "finding")
    assert "attributed" not in seen(page, "finding") + seen(page)


def test_a_passage_that_was_left_out_shows_as_a_gap(visit, tmp_path):
    known = plain.styled_corpus(0, 2, 6)
    words, shared = known["author0"].pop().split(), known["author1"][0].split()[:40]
    text = " ".join([*words[:200], *shared, *words[200:]])
    forensics.attribute(known, {"q": text}, methods="fcd", open_set=False, out=tmp_path)
    page = visit(tmp_path)
    assert "1 passage shared word for word" in seen(page, "finding")
    assert "left out here" in page.locator("mark.gap").inner_text()


def test_verify_names_the_candidate_and_shows_its_errors_and_features(visit, tmp_path):
    texts = documents(["Ann Lee", *"bcdefg"], 6, length=400)
    forensics.verify(texts[1:6], {"letter": texts[0].text}, texts[6:], methods="fcd", out=tmp_path)
    page = visit(tmp_path)
    assert "Ann Lee as the author of letter" in page.locator("#finding > p").first.inner_text()
    assert re.search(r"wrong\?.*about \d+ times? in \d+", seen(page, "finding"))
    assert "Cllr" not in seen(page, "finding") + seen(page)
    assert "For Ann Lee, against other writers" in seen(page)
    assert page.locator(".text mark.for").first.is_visible()


def test_rolling_shows_every_text_and_both_sides_of_a_change(visit, tmp_path):
    known = plain.styled_corpus(0, 2, 7, 600)
    first, second = (" ".join([own.pop(), own.pop()]) for own in known.values())
    texts = {f"t{n:02}": first for n in range(13)} | {"t13": f"{first} {second}"}
    result = forensics.rolling(
        texts, known, methods="fcd", window=300, open_set=False, out=tmp_path
    )
    (change,) = result["methods"]["fcd"]["changes"]
    page = visit(tmp_path)
    assert f"passes to author1 at about word {change['word']:,}" in seen(page, "finding")
    assert page.locator("figure").count() == menu(page, "Text").locator("option").count() == 14
    before, after = page.locator(".sides .text:visible").all_inner_texts()
    assert f"{before[1:]} {after[:-1]}" in texts["t13"]
    assert len(before.split()) == len(after.split()) == 100


def test_evaluate_names_ties_and_the_most_confused_pairs(visit, tmp_path):
    known = plain.styled_corpus(0, 30, 4, 300)
    tested = {author: [texts.pop()] for author, texts in known.items()}
    tested["author3"] += tested.pop("author7")
    twins = [{"name": name, "extends": "cosine"} for name in ("one", "two")]
    forensics.evaluate(known, tested, methods=twins, out=tmp_path)
    page = visit(tmp_path, 360)
    assert "No one method is best: one and two tie" in seen(page, "finding")
    assert "author3 taken for author7 (1 time)" in seen(page, "finding")
    named = page.locator("#evidence svg:visible text").all_text_contents()
    assert named.count("author3") == named.count("author7") == 2
    assert "of the 30 names are drawn" in seen(page)


def test_the_federalist_prints_as_a_case_file_or_one_paper_alone(visit, corpora, tmp_path):
    import pypdfium2

    def printed():
        sheets = pypdfium2.PdfDocument(page.pdf(format="A4"))
        return len(sheets), " ".join(
            " ".join(s.get_textpage().get_text_range() for s in sheets).split()
        )

    papers = corpora / "federalist"
    result = forensics.attribute(papers / "known", papers / "questioned", out=tmp_path)
    page = visit(tmp_path)
    pages, text = printed()
    assert pages < 30
    assert all(f"Text: {answer['document']}" in text for answer in result.answers())
    menu(page, "Text").select_option("federalist_63.txt")
    page.get_by_label("Print only this one").first.check()
    pages, text = printed()
    assert pages < 6
    assert "federalist_62" not in text
    assert "A FIFTH desideratum" in text
    assert "Limits" in text
