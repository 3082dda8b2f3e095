"""Texts in a column: workbooks, data frames, chosen headings, TSV and dates."""

import csv
import io
import zipfile
from datetime import datetime

import pytest

from forensics_core import InputError, load
from formats import write, zipped

ROWS = [
    ("Author", "Date", "Text"),
    (7, datetime(2020, 1, 2, 3, 4), ' "Hi",\nyou'),
    ("bo", None, 12),
]
READ = [("7", "2020-01-02T03:04", ' "Hi",\nyou'), ("bo", None, "12")]


def rows(corpus, **options):
    found = load(corpus, **options)
    return [(d.author, d.date and d.date.isoformat()[:16], d.text) for d in found]


def xlsx(**sheets):
    book, saved = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in cells:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_a_workbook_with_a_title_notes_and_a_hidden_sheet(tmp_path):
    book = xlsx(notes=[["About"]], posts=[["Posts"], [], *ROWS], hidden=ROWS)
    assert rows(write(tmp_path, {"t.xlsx": book})) == READ


def test_every_sheet_with_texts_is_read(tmp_path):
    write(tmp_path, {"t.xlsx": xlsx(one=ROWS, two=[("body", "writer"), ("more", "cy")])})
    assert rows(tmp_path) == [*READ, ("cy", None, "more")]
    assert [d.columns["sheet"] for d in load(tmp_path)] == ["one", "one", "two"]


def test_a_workbook_as_a_manifest(tmp_path):
    write(tmp_path, {"m.xlsx": xlsx(one=[("file", "author"), (1, "ann")]), "1.txt": "one"})
    assert rows(tmp_path) == rows(tmp_path / "m.xlsx") == [("ann", None, "one")]


def test_opendocument(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in (("author", "text"), ("Zoé", "one</text:p><text:p>two"))
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="a">{body}</table:table>',
    }
    assert rows(write(tmp_path, {"t.ods": zipped(parts, zipfile.ZIP_STORED)})) == [
        ("Zoé", None, "one\ntwo")
    ]
    many = '<table:table-row table:number-rows-repeated="99000000">'
    parts["content.xml"] = parts["content.xml"].replace("<table:table-row>", many)
    with pytest.raises(InputError, match="20,000,000 cells"):
        load(write(tmp_path, {"t.ods": zipped(parts, zipfile.ZIP_STORED)}))


def test_a_damaged_or_vast_workbook_is_refused(tmp_path):
    vast = xlsx(one=[*ROWS, *[[]] * 3000, {"XFD": "stray"}])
    for content, cause in ((b"words", "cannot be opened as a workbook"), (vast, "stray cell")):
        with pytest.raises(InputError, match=cause):
            load(write(tmp_path, {"t.xlsx": content}))


def test_a_data_frame():
    frame = pytest.importorskip("pandas").DataFrame(ROWS[1:], columns=ROWS[0])
    assert rows(frame) == rows(frame.rename(columns={"Text": 5}), text_column="5") == READ
    with pytest.raises(InputError, match="`text_column`"):
        load(frame.drop(columns="Text"))


def test_chosen_columns_outrank_the_usual_headings(tmp_path):
    write(tmp_path, {"t.csv": "My posts\nlabel;User Name;text;Tweet\nspam;ann;raw;one\n"})
    assert rows(tmp_path, text_column="tweet", author_column="user name") == [("ann", None, "one")]
    for key in ("text_column", "author_column"):
        with pytest.raises(InputError, match="no column headed 'twit'"):
            load(tmp_path / "t.csv", labelled=True, **{key: "twit"})


@pytest.mark.parametrize(
    "texts",
    [['"I am off, she said.', "Second.", 'He is 6 foot 2"', "last"], ['"Quoted"', 'a 5" nail']],
)
def test_a_tsv_reads_alike_quoted_or_not(tmp_path, texts):
    cells, quoted = [("author", "text"), *(("a", text) for text in texts)], io.StringIO()
    csv.writer(quoted, delimiter="\t").writerows(cells)
    for content in (quoted.getvalue(), "\n".join(map("\t".join, cells))):
        assert [d.text for d in load(write(tmp_path, {"t.tsv": content}))] == texts


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2020.03.04 9:05"], "2020-03-04T09:05"),
        (["04/03/2020", "13/03/2020"], "2020-03-04T00:00"),
        (["3/4/2020 12:05 AM", "3/13/2020"], "2020-03-04T00:05"),
        (["4 Mar 2020"], "2020-03-04T00:00"),
        (['"March 4, 2020 1:05 PM"'], "2020-03-04T13:05"),
        (["4.3.2020"], "2020-03-04T00:00"),
        (["04/03/2020", "05/03/2020"], None),
        (["13/03/2020", "03/13/2020"], None),
    ],
)
def test_dates_are_read_only_where_the_column_settles_their_order(tmp_path, cells, first):
    write(tmp_path, {"t.csv": "Timestamp,text\n" + "".join(f"{cell},x\n" for cell in cells)})
    assert rows(tmp_path)[0][1] == first
