import hashlib
import json
import os
import unicodedata
import zipfile

import pytest

from forensics_core import Document, InputError
from forensics_core.corpus import limits, load
from formats import docx, docx_paragraph, write, zipped

FOLDERS = {"ann/1.txt": "one", "ann/old/2.txt": "two", "bo/3.txt": "three"}
FLAT = {"ann_One.txt": "one", "ann_Two_b.txt": "two", "bo_Three.txt": "three"}
MANIFEST = {"1.txt": "one", "x/2.txt": "two", "3.txt": "three"} | {
    "list.csv": "file,author\n1.txt,ann\n2,ann\n3.TXT,bo\n"
}
COLUMN = {"all.csv": "author,text\nann,one\nann,two\nbo,three\n"}
LABELS = [("ann", "one"), ("ann", "two"), ("bo", "three")]
LINES = {"all.jsonl": "\n".join(json.dumps({"Author": a, "text": t}) for a, t in LABELS)}
LITTER = dict.fromkeys(
    (".DS_Store", "ann/Thumbs.db", "ann/~$draft.docx", "__MACOSX/ann/._1.txt", ".git/HEAD"), b"\0"
) | {"out/.forensics-files.json": '{"a/b.csv": ""}', "out/a/b.csv": "document,author\nx,y"}


@pytest.fixture
def known(tmp_path, registry):
    def loaded(files, name="", **options):
        options = {"key": "known", "labelled": True} | options
        return load(write(tmp_path, files) / name, registry, **options)

    return loaded


def labels(corpus):
    return sorted((document.author, document.text) for document in corpus.documents)


def names(corpus):
    return [document.name for document in corpus.documents]


@pytest.mark.parametrize("files", [FOLDERS, FLAT, MANIFEST, COLUMN, LINES])
def test_every_layout_reads_alike_from_folder_and_zip(known, files):
    folder = known(files | LITTER)
    assert (labels(folder), folder.warnings) == (LABELS, ())
    for top in ("", "wrapped/twice/"):
        archive = zipped({top + name: content for name, content in (files | LITTER).items()})
        assert known({"a.zip": archive}, "a.zip") == folder


@pytest.mark.parametrize("files", [MANIFEST, COLUMN, LINES])
def test_a_table_can_be_the_corpus(known, files):
    assert labels(known(files, list(files)[-1])) == LABELS


def test_a_document_says_where_it_came_from(known):
    corpus = known(FOLDERS)
    assert names(corpus) == list(FOLDERS)
    digest = hashlib.sha256(b"one").hexdigest()
    assert corpus.documents[0] == Document(
        "ann/1.txt", "one", "ann", None, 0, digest, "ascii", "text"
    )


def test_large_files_get_their_own_digests(known):
    files = {"a_1.pdf": "x" * 200_000, "a_2": "y" * 200_000, "a_3": "z", "a_4": "w" * 200_000}
    documents = known(files, skip_unreadable=True).documents
    expected = [hashlib.sha256(text.encode()).hexdigest() for text in list(files.values())[1:]]
    assert [document.sha256 for document in documents] == expected
    kept = known({}, skip_unreadable=True, keep=lambda d: Document(d.name, d.sha256, d.author))
    assert [document.text for document in kept.documents] == expected


def test_a_single_or_empty_file_is_one_document(known):
    corpus = known({"letter_1.txt": ""}, "letter_1.txt", labelled=False)
    assert (names(corpus), labels(corpus)) == (["letter_1.txt"], [(None, "")])


def test_file_names_give_authors_unasked_only_if_there_are_several(known):
    assert labels(known({f"a/{n}": t for n, t in FLAT.items()}, "a", labelled=False)) == LABELS
    numbered = known({"b/text_1": "x", "b/text_2": "x"}, "b", labelled=False)
    assert labels(numbered) == [(None, "x")] * 2


def test_a_loose_file_among_author_folders_is_no_author(known):
    assert known(FOLDERS | {"README.md": "about"}).warnings[0].documents == ("README.md",)
    with pytest.raises(InputError, match=r"No author is given for 'my_notes\.txt'"):
        known({"my_notes.txt": "x"})


def test_the_scripts_of_a_saved_page_are_no_texts(known):
    files = {"ann/page.html": "<p>one", "ann/page_files/a.js": "x()", "bo_files/1.txt": "two"}
    assert names(known(files)) == ["ann/page.html", "bo_files/1.txt"]
    assert names(known({"a.zip": zipped(files)}, "a.zip")) == ["ann/page.html", "bo_files/1.txt"]


def test_spellings_of_one_author_are_merged_aloud(known):
    decomposed = unicodedata.normalize("NFD", "Zoé  Roy")
    rows = f"author,text\nZoé Roy,a\n{decomposed} ,b\nZOÉ ROY,c\n"
    corpus = known({"t.csv": rows}, "t.csv")
    assert {document.author for document in corpus.documents} == {"Zoé Roy"}
    assert [(w.kind, w.documents) for w in corpus.warnings] == [("authors-merged", ("t-3",))]


def test_a_manifest_gives_groups_and_columns_and_names_what_it_omits(known):
    files = {"texts/a.txt": "a", "texts/b.txt": "b", "other/c.txt": "c"}
    table = "Path,Author,Group,Year\n..\\texts\\a.txt,ann,novel,1850\n"
    corpus = known(files | {"lists/m.csv": table}, "lists/m.csv")
    (document,) = corpus.documents
    assert (document.text, document.group, document.columns) == ("a", "novel", {"Year": "1850"})
    assert corpus.warnings[0].documents == ("../texts/b.txt",)


def test_a_manifest_without_authors_adds_to_the_folders(known):
    corpus = known(FOLDERS | {"years.csv": "file,year\n1.txt,1850\n"})
    assert labels(corpus) == LABELS
    assert corpus.documents[0].columns == {"year": "1850"}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a/1.txt,ann\nb/1.txt,bo\ngone.txt,bo", r"gone\.txt: Line 4 of 'm\.csv' lists it"),
        ("1.txt,ann", r"'1\.txt' could be any of 'a/1\.txt', 'b/1\.txt'"),
        ("a/1.txt,ann\na/1.txt,bo", "Lines 2 and 3 give"),
        ("a/1.txt,ann\nb/1.txt,", r"No author is given for 'b/1\.txt'"),
        ("a/1.txt,ann", r"No author is given for 'b/1\.txt'.*'m\.csv'"),
    ],
)
def test_a_faulty_manifest_is_refused(known, rows, cause):
    with pytest.raises(InputError, match=cause):
        known({"a/1.txt": "a", "b/1.txt": "b", "m.csv": f"file,author\n{rows}"})


def test_rows_are_named_by_their_ids_if_those_differ(known):
    assert names(known({"a.csv": "id,author,text\nx,a,1\ny,a,2"}, "a.csv")) == ["x", "y"]
    repeated = known({"b.csv": "id,author,text\nx,a,1\nx,a,2"}, "b.csv")
    assert (names(repeated), repeated.documents[0].columns) == (["b-1", "b-2"], {"id": "x"})


def test_tables_in_author_folders(known):
    corpus = known({"ann/posts.csv": "text\none\ntwo", "bo/3.txt": "three"})
    assert (labels(corpus), names(corpus)[0]) == (LABELS, "ann/posts.csv/1")


def test_a_pan_problem_gives_each_key_its_part(known):
    info = {"unknown-folder": "unknown", "candidate-authors": [{"author-name": "c1"}]}
    files = {"problem-info.json": json.dumps(info), "ground-truth.json": "{}"}
    files |= {"c1/k.txt": "k", "unknown/u.txt": "u"}
    assert labels(known(files)) == [("c1", "k")]
    assert labels(known({}, key="questioned", labelled=False)) == [(None, "u")]
    assert names(known({}, key="documents", labelled=False)) == ["c1/k.txt", "unknown/u.txt"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_unreadable_files_are_listed_together_or_skipped_aloud(known, tmp_path, link):
    write(tmp_path, FOLDERS | {"ann/a.pdf": "x", "bo/b.docx": "x"})
    link(tmp_path / "bo/link.txt", tmp_path / "gone")
    link(tmp_path / "bo/loop", tmp_path)
    os.mkfifo(tmp_path / "bo/pipe")
    bad = ("ann/a.pdf", "bo/b.docx", "bo/link.txt", "bo/pipe")
    with pytest.raises(InputError, match="(?s)" + ".*".join([*bad, "skip_unreadable"])):
        known({})
    corpus = known({}, skip_unreadable=True)
    assert labels(corpus) == LABELS
    assert [(w.kind, w.documents) for w in corpus.warnings] == [("unreadable", bad)]


@pytest.mark.parametrize(("name", "cause"), [("gone", "no such file"), ("", "no texts in `known`")])
def test_a_missing_or_empty_folder_is_refused(known, name, cause):
    with pytest.raises(InputError, match=cause):
        known({".DS_Store": "x"}, name)


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"../a_b.txt": "x"}), "points outside"),
        (zipped({"/a_b.txt": "x"}), "points outside"),
        (zipped({"a_b.txt": bytes(51_000_000)}), "would unpack to 51 MB"),
        (zipped({"a_b.txt": "x"}, zipfile.ZIP_BZIP2), "not packed with deflate"),
        (zipped({"a_b.txt": "words"}, zipfile.ZIP_STORED).replace(b"words", b"worse"), "damaged"),
        (zipped({"m.csv": "file,author\n../a_b.txt,a"}), "no such file"),
        (b"not a zip", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused(known, archive, cause):
    with pytest.raises(InputError, match=cause):
        known({"in/a.zip": archive, "a_b.txt": "outside"}, "in/a.zip")


def test_small_files_cannot_add_up_to_a_flood(known):
    swollen = docx(docx_paragraph("a" * 9_000_000))
    with pytest.raises(InputError, match="100 times their size"):
        known({f"a_{n}.docx": swollen for n in range(20)}, skip_unreadable=True)


def test_names_in_a_zip_without_the_utf8_flag(known):
    archive = zipped({"BrontXX_a.txt": "x"}).replace(b"BrontXX", "Brontë".encode())
    assert labels(known({"a.zip": archive}, "a.zip")) == [("Brontë", "x")]


def test_a_file_past_the_limit_is_refused_unread(known, tmp_path):
    with open(tmp_path / "a_b.txt", "wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 1,000 MB"):
        known({})


@pytest.mark.parametrize(
    ("header", "licence"),
    [
        (
            "The Project Gutenberg eBook of X\r\n\r\n*** START OF THE PROJECT GUTENBERG EBOOK A\r\n"
            "LONG TITLE ***\r\n\r\nProduced by A and\r\nB\r\n\r\n",
            "End of Project Gutenberg's X\r\n\r\n*** END OF THE PROJECT GUTENBERG EBOOK ***\r\nLaw",
        ),
        (
            "Project Gutenberg\n*END*THE SMALL PRINT! Ver.04*END*\n",
            "End of the Project Gutenberg Etext",
        ),
        ("", "***END OF THIS PROJECT GUTENBERG EBOOK***\nLaw"),
        ("", ""),
    ],
)
def test_gutenbergs_words_are_cut_and_positions_still_count_the_file(known, header, licence):
    work = "Gutenberg printed. It was the end of Project Gutenberg's rivals.\n"
    (document,) = known({"a_b.txt": f"\ufeff{header}{work}{licence}"}).documents
    assert (document.text, document.offset) == (work, len(header))
    assert known({}, keep_gutenberg=True).documents[0].text == header + work + licence


def test_texts_in_memory(registry):
    def loaded(texts, labelled):
        return load(texts, registry, key="known", labelled=labelled)

    by_author = {"ann": ["one", "two"], "bo": "three"}
    assert labels(loaded(by_author, True)) == LABELS
    assert [d.author for d in loaded(by_author, False).documents] == ["ann", "ann", None]
    texts = [str(n) for n in range(12)]
    assert [d.text for d in loaded(texts, False).documents] == texts
    for faulty, cause in (
        (["a"], "No author"),
        ({"a": [b"x"]}, "type bytes"),
        ([Document("a", "", "x")] * 2, "Several texts"),
        ([], "no texts"),
        ("Dear Sir,\nI write", "Put a text in a list"),
    ):
        with pytest.raises(InputError, match=cause):
            loaded(faulty, True)


def test_a_plugin_takes_over_a_suffix_and_is_blamed_for_its_faults(known, registry):
    registry.add("reader", "aaa", lambda data, encoding: str(1 // int(data)), suffixes=(".PDF",))
    assert labels(known({"a_1.pdf": "1"})) == [("a", "1")]
    with pytest.raises(InputError, match=r"reader 'aaa' .* failed on a_2\.pdf"):
        known({"a_2.pdf": "0"})
