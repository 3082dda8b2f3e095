import csv
import io
import json
import random

import pytest

from forensics_core import Document, InputError
from forensics_core.corpus import load
from forensics_plugins.layouts.truth import read_truth
from formats import write

DOCUMENTS = [Document("in/a.txt", ""), Document("b.txt", "")]


@pytest.fixture
def truth(tmp_path):
    def read(content, name="truth.csv"):
        return read_truth(write(tmp_path, {name: content}) / name, DOCUMENTS, ["Zoé", "Bo"])

    return read


@pytest.mark.parametrize(
    "content",
    [
        "document,author\nin/a.txt,Zoé\nb.txt,Bo",
        "\ufeffDocument;Author\r\nin/a.txt;Zoé\r\nb.txt;Bo\r\n;\r\n",
        "sep=;\nFile Name ; AUTHOR\n a.txt ; zoé \n\n;\nb;BO\n",
        "Authors, as we know them,\nText,\n,\nauthor,document,\nZoé,in\\a.txt,\nBo,./b.txt,\n",
        'document, author\r"questioned/in/a.txt", "Zoé"\rb.txt,Bo\rb.txt,bo\rc.txt,Cy\r',
        "document\tauthor\nin/a.txt\tZoé\nb.txt\tBo\n".encode("utf-16"),
        "document,author\nin/a.txt,Zoé\nb.txt,Bo\n".encode("cp1252"),
        "document,author\nin/a.txt,Zoé\0\nb.txt,Bo\u200b\n",
        "text,author\nin/a.txt,Zoé\nb.txt,Bo\n",
    ],
)
def test_a_table_reads_alike_however_it_was_saved(truth, content):
    assert truth(content) == {"in/a.txt": "Zoé", "b.txt": "Bo"}


def test_pans_ground_truth(truth):
    rows = [
        {"unknown-text": "a.txt", "true-author": "<UNK>"},
        {"unknown-text": "b.txt", "true-author": "Cy"},
    ]
    content = json.dumps({"ground_truth": rows}, indent=4)
    assert truth(content, "ground-truth.json") == {"in/a.txt": None, "b.txt": "Cy"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "It is empty"),
        ("a.txt,Zoé\nb.txt,Bo", "no column headed 'author'"),
        ("what,author\na.txt,Bo", "no column headed 'document'. Its columns are 'what', 'author'"),
        ("document,author\na.txt,Bo\nb.txt,", r"no author for 'b\.txt'"),
        ("document,author\na.txt,Bo\nb.txt,Bo\na,Cy", "Lines 2 and 4"),
        ("document,author\na.txt,Roy, Zoé\nb.txt,Bo", "Line 2 has more cells"),
        ("document,author,\na.txt,Roy, Zoé,\nb.txt,Bo,", "Line 2 has more cells"),
        ('title\ndocument,author\na.txt,"Bo\nb.txt,Bo', "line 3 is not closed"),
        ("document,author\na.txt,Zoė\nb.txt,Bo", "where the known texts have 'Zoé'"),
        ("document,author,Author\na.txt,Bo,Cy", "Two columns"),
    ],
)
def test_an_ambiguous_table_is_refused(truth, content, cause):
    with pytest.raises(InputError, match=rf"truth\.csv.*{cause}"):
        truth(content)


def texts_of(path, registry, **options):
    return [d.text for d in load(path, registry, key="k", labelled=False, **options).documents]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_any_text_survives_a_column(tmp_path, registry, delimiter):
    pieces = [*'ab é,;\t"|\r\n', "\r\n", "\u2028", "\nauthor,text\n", "\nid;author;text\n"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(pieces, k=chance.randrange(30))) for _ in range(200)]
    texts.append("long " * 50_000)
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows(
        [("author", "text"), *(("a", t) for t in texts)]
    )
    found = texts_of(write(tmp_path, {"t.csv": table.getvalue()}), registry)
    assert [text.lstrip(" ") for text in found] == [text.lstrip(" ") for text in texts]


def test_tsv_without_quoting_keeps_its_quotation_marks(tmp_path, registry):
    write(tmp_path, {"t.tsv": 'author\ttext\na\t"No," I said.\na\t"Open\n'})
    assert texts_of(tmp_path, registry) == ['"No," I said.', '"Open']


def test_the_tasks_encoding_is_for_texts_and_not_for_manifests(tmp_path, registry):
    write(tmp_path, {"m.csv": "file,author\nй.txt,a", "й.txt": b"\xe9", "t/t.csv": b"text\n\xe9"})
    assert texts_of(tmp_path / "m.csv", registry, encoding="cp1251") == ["й"]
    assert texts_of(tmp_path / "t", registry, encoding="cp1251") == ["й"]


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
@pytest.mark.parametrize(
    "content", ['{"text": "a"}\r{"text": 1}\r', '[\n{"text": "a"},\n{"text": 1}]']
)
def test_json_as_lines_or_as_a_list(tmp_path, registry, suffix, content):
    assert texts_of(write(tmp_path, {f"t.{suffix}": content}), registry) == ["a", "1"]


def test_faulty_json_lines(tmp_path, registry):
    write(tmp_path, {"half.jsonl": '{"text": "a\\ud83d"}', "bad.jsonl": '{"text": "a"}\n\n{"text"'})
    assert texts_of(tmp_path / "half.jsonl", registry) == ["a?"]
    with pytest.raises(InputError, match="Line 3 is not valid JSON"):
        texts_of(tmp_path / "bad.jsonl", registry)
