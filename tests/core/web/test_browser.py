"""The local page in a real browser."""

import json
import shutil

import pytest

import forensics_core as forensics
from forensics_core import Registry
from serving import SAMPLE, files_of, findings, zipped

KNOWN, LETTER = SAMPLE / "known", SAMPLE / "questioned/letter-1.txt"
TASKS = [component.name for component in Registry().components("task")]
UNNAMED = """() => [...document.querySelectorAll('input, select, textarea, button, a, iframe')]
    .filter(e => e.checkVisibility() && !(e.labels?.length || e.ariaLabel || e.title
        || e.getAttribute('aria-labelledby') || e.matches('a, button') && e.textContent.trim()))
    .map(e => e.outerHTML)"""


@pytest.fixture
def tab(browser):
    """Opens tabs, and afterwards checks that no script failed and nothing came from elsewhere."""
    context, trouble, served = browser.new_context(), [], ["data:", "blob:", "file:"]
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: trouble.append(error.error))
    context.on(
        "console", lambda said: "Content Security" in said.text and trouble.append(said.text)
    )
    context.on("request", lambda r: r.url.startswith(tuple(served)) or trouble.append(r.url))
    context.on("dialog", lambda d: (d.type == "confirm" or trouble.append(d.message), d.accept()))

    def opened(server, case=None):
        served.append(server.address)
        page = context.new_page()
        page.goto(server.address + (f"cases/{case.folder.name}/" if case else ""))
        return page

    yield opened
    context.close()
    assert trouble == []


def sees(page, selector, text=""):
    page.locator(selector).filter(has_text=text).first.wait_for()


def add(page, path):
    before = page.locator("#uploads > li").count()
    page.set_input_files("#folder" if path.is_dir() else "#files", path)
    sees(page, f"#uploads > li:nth-child({before + 1}) select")


def run(page):
    page.click("#go button")
    return page.frame_locator("#report")


def run_folder(server, page):
    return server.root / page.url.partition("/cases/")[2]


def corpus_for(task, folder):
    """What a user might bring to each question."""
    if task == "classroom":
        essays = {
            f"{author.title()} Lee_900{at}_assignsubmission_file_/essay.txt": (
                KNOWN / author / "sea-wall.txt"
            ).read_bytes()
            for at, author in enumerate(["archivist", "skipper", "student"])
        }
        (folder / "Essay 1.zip").write_bytes(zipped(essays))
        return {"submissions": folder / "Essay 1.zip"}
    if task == "verify":
        shutil.copytree(KNOWN, folder / "others", ignore=lambda *_: ["skipper"])
        return {"known": KNOWN / "skipper", "questioned": LETTER, "reference": folder / "others"}
    if task == "contrast":
        return {"primary": KNOWN / "skipper", "secondary": KNOWN / "student"}
    if task in ("attribute", "rolling", "reuse"):
        return {"sources" if task == "reuse" else "known": KNOWN, "questioned": LETTER}
    fields = forensics.fields_of(Registry().task(task).settings).values()
    return {field.name: KNOWN for field in fields if field.corpus and field.required}


@pytest.mark.parametrize("task", TASKS)
def test_each_task_goes_from_upload_to_the_command_lines_report(server, tab, task, tmp_path):
    page, corpus = tab(server), corpus_for(task, tmp_path)
    for path in corpus.values():
        add(page, path)
    page.check(f"[type=radio][value={task}]")
    sees(page, f"#settings-{task}")
    for number, role in enumerate(corpus, 1):
        page.select_option(f"#use-{number}", role)
    report = run(page)
    sees(report, "h1")
    shown = json.loads((run_folder(server, page) / "results/results.json").read_bytes())
    forensics.run({"task": task, "corpus": corpus}, out=tmp_path / "out")
    stored = json.loads((tmp_path / "out/results.json").read_bytes())
    assert findings(shown) == findings(stored)
    if task == "classroom":
        report.locator("#handouts summary").click()
        report.locator("a[href$='.html']").first.click()
        sees(report, "h1", "Lee")


def test_the_sample_case_by_keyboard_on_a_phone(server, tab):
    page = tab(server)
    page.set_viewport_size({"width": 360, "height": 700})

    def press(text):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(text):
                return page.keyboard.press("Enter")
        pytest.fail(f"The Tab key does not reach '{text}'.")

    def check_page():
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert page.evaluate(UNNAMED) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    check_page()
    press("Open the sample case")
    sees(page, "#trouble", "note.txt")
    check_page()
    press("Show 1 text")
    sees(page, "#found", "1 of 20")
    press("note.txt")
    sees(
        page, "#reader .text", (SAMPLE / "questioned/note.txt").read_text(encoding="utf-8").strip()
    )
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "note.txt"
    press("Run")
    sees(page.frame_locator("#report"), "body", "fiction")
    page.frame_locator("#report").locator("select").first.select_option(index=1)
    page.frame_locator("#report").locator("nav a").first.click()
    check_page()


def test_the_private_file_leads_to_the_page_and_folders_can_be_dropped(start, tab):
    server = start("--port", "0", BROWSER="true")
    page = tab(server)
    page.goto((server.root / "open.html").as_uri(), wait_until="commit")
    page.wait_for_url(server.address)
    dropped = [str(path) for path in (KNOWN / "skipper", KNOWN / "student", LETTER)]
    data, mouse = {"items": [], "files": dropped, "dragOperationsMask": 1}, {"x": 300, "y": 300}
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "data": data, **mouse})
    sees(page, "#role-known", "10 texts")
    sees(page, "#role-questioned", "1 text")


def test_faults_stand_beside_the_thing_to_change(server, tab):
    page = tab(
        server,
        server.case({"a.txt": LETTER.read_text(encoding="utf-8"), "b.docx": "?"}, "attribute"),
    )
    sees(page, "#uploads .warning", "b.docx")
    run(page)
    sees(page, "#role-known #fault:focus", "No text is marked as Known")
    page.select_option("#use-1", "known")
    run(page)
    sees(page, "#role-known #fault", "needs an author")
    page.fill("#by-1", "Ann")
    page.click("text=Paste a text")
    page.fill("#pasted textarea", "Où est la lettre?")
    page.click("#pasted .primary")
    sees(page, "#role-questioned", "1 text")
    page.click("text=More settings")
    page.fill("#key-seed", "-1")
    page.click("text=More settings")
    run(page)
    sees(page, "#key-seed-setting #fault", "greater than or equal to 0")
    page.fill("#key-seed", "")
    run(page)
    sees(page, "#role-known #fault:focus", "single candidate, 'Ann'")
    page.click("#texts >> text=Pasted text.txt")
    sees(page, "#reader .text", "Où est la lettre?")


def test_a_run_shows_progress_survives_a_reload_and_can_be_cancelled(server, tab):
    page = tab(server, case := server.case({"a.txt": "One."}))
    page.select_option("#key-mood", "wait")
    run(page)
    sees(page, "#doing", "of 1,200")
    page.reload()
    page.click("text=Cancel the run")
    sees(page, ".state", "Cancelled")
    (case.folder / "runs/1/go").touch()
    page.click("text=Try this run again")
    sees(page.frame_locator("#report"), "td", "One.")
    page.click("text=Rename")
    page.fill("#rename [name=value]", "For the hearing")
    page.keyboard.press("Enter")
    sees(page, "h1", "For the hearing")
    page.click("summary")
    with page.expect_download() as download:
        page.click("text=as a zip")
    assert download.value.suggested_filename.endswith("run 1.zip")
    page.click("button:text-is('Delete')")
    sees(page, "#go")
    assert list((case.folder / "runs").iterdir()) == []


def test_a_server_killed_during_a_run_loses_nothing(start, tab):
    case = (first := start()).case({"a.txt": "One.", "b.txt": "Two."})
    page = tab(first, case)
    page.get_by_label("Author of a.txt", exact=True).fill("Ann")
    page.select_option("#key-mood", "wait")
    run(page)
    sees(page, "#doing", "Waiting")
    first.kill()
    sees(page, "#offline", "lost touch")

    page = tab(start())
    page.click(".list a")
    sees(page, "#runs .state", "Running")
    assert page.input_value("#key-mood") == "wait"
    page.click("#runs a")
    (case.folder / "runs/1/go").touch()
    sees(page.frame_locator("#report"), "tr", "Ann")


def test_two_tabs_keep_each_others_changes(server, tab):
    case = server.case({"a.txt": "One.", "b.txt": "Two.", "c.txt": "Three."})
    one, other = tab(server, case), tab(server, case)
    for page in (one, other):
        sees(page, "#trouble", "Too short")
    one.get_by_label("Role of a.txt", exact=True).select_option("-")
    sees(one, "#role-texts", "2 texts")
    other.click("#go button")
    sees(other, "#fault", "changed in another tab")
    other.get_by_label("Role of b.txt", exact=True).select_option("-")
    sees(other, "#role-texts", "1 text")
    one.dispatch_event("body", "focus", {"bubbles": True})
    sees(one, "#role-texts", "1 text")
    one.click("button:text-is('Delete')")
    sees(one, "h1", "Start a case")
    other.dispatch_event("body", "focus", {"bubbles": True})
    sees(other, "#fault", "may have been deleted")


def test_thousands_of_dropped_messages_are_marked_by_sender_and_date(server, tab):
    lines = [
        f"{13 + n % 2}/03/2021, 10:{n % 60:02} - {['Ann', 'Bob'][n >= 3000]}: Message {n}\n"
        for n in range(5000)
    ]
    page = tab(server, server.case(task="attribute"))
    page.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "chat.txt"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        "".join(lines),
    )
    sees(page, "#role-known", "5,000 texts")
    page.click("#authors >> text=2,000 texts")
    sees(page, "#found", "2,000 of 5,000")
    page.fill("[name=since]", "2021-03-14")
    page.click("#find")
    sees(page, "#found", "1,000 of 5,000")
    assert page.locator("#texts tbody tr").count() == 50
    page.check("#every")
    page.select_option("[name=mark]", "questioned")
    page.click("text=Set role")
    sees(page, "#role-questioned", "1,000 texts")
    page.click("#later")
    sees(page, "#pages", "Page 2 of 20")
    page.locator("[name=text][type=checkbox]").nth(1).click()
    page.locator("[name=text][type=checkbox]").nth(7).click(modifiers=["Shift"])
    page.get_by_label("Author for the ticked texts").fill("Cy")
    page.keyboard.press("Enter")
    page.click("#authors >> text=7 texts")
    sees(page, "#texts", "was Bob")
    page.check("#every")
    page.click("#restore")
    sees(page, "#authors", "2,000 texts")


def test_users_text_stays_text(server, tab):
    hostile = "\"'><img src=x onerror=alert(1)>{{7*7}}&amp;`a`"
    text = f"</div><script>alert(1)</script> {hostile} \x1b[2J"
    case = server.case({f"{hostile}/{hostile}.txt": text, "b/b.txt": "B", f"{hostile}.pdf": "?"})
    case.do("rename", value=hostile)
    page = tab(server, case)
    sees(page, "#trouble", "Too short")
    assert page.inner_text("h1") == hostile
    sees(page, "#uploads .warning", f"{hostile}.pdf")
    assert page.locator("#authors input").first.input_value() == hostile
    page.locator("#texts a").first.click()
    sees(page, "#reader .text", text.replace("\x1b", "\\x1b"))
    assert page.locator("img, main script, dialog script").count() == 0
    page.keyboard.press("Escape")
    sees(run(page), "td", hostile)
    assert page.frames[1].evaluate("origin") == "null"
    assert files_of(case.folder / "uploads/1/texts")[f"{hostile}/{hostile}.txt"] == text.encode()
