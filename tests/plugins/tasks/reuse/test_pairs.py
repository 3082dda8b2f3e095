import pytest

from forensics_core import InputError
from forensics_plugins.tasks.reuse.pairs import read_pairs

QUESTIONED, SOURCES = ["a.txt", "class/my essay.txt"], ["b.txt", "café, old.txt"]


def read(tmp_path, text, encoding="utf-8", names=(QUESTIONED, SOURCES)):
    (tmp_path / "pairs").write_bytes(text.encode(encoding))
    return read_pairs(tmp_path / "pairs", *names)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "a.txt b.txt\nclass/my essay.txt café, old.txt\n",
        "my essay.txt\tcafé, old.txt\r\n\r\n  a.txt   b.txt  \r\na.txt b.txt",
        'questioned,source\na.txt, b.txt,\nclass\\my essay.txt,"café, old.txt"\n,,\n',
        "sep=;\nDocument;Source\nA.TXT;b\nmy essay;café, old\n",
        '# to check\nsusp/a.txt src/b.txt\n"my essay.txt" "café, old.txt"\n',
    ],
)
def test_lists_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a.txt b.txt\na.txt c.txt", "Line 2 names 'c.txt', which is not among the sources"),
        ("c.txt b.txt", "Line 1 names 'c.txt', which is not a questioned text"),
        ("a.txt b.txt\ndocument-1 source-2", "Line 2 names 'document-1'"),
        ("document-1 source-2\na.txt b.txt", "Line 1 names 'document-1'"),
        ("b.txt a.txt", "Line 1 names the source first"),
        ("a.txt", "Line 1 is 'a.txt'"),
        ("\n", "lists no pair"),
        ("word " * 2000, "Line 1 is too long"),
    ],
    ids=range(8),
)
def test_a_fault_names_the_file_and_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=f"Cannot use `pairs` .*pairs.*{message}"):
        read(tmp_path, text)


def test_an_ambiguous_line_is_refused(tmp_path):
    with pytest.raises(InputError, match="two ways"):
        read(tmp_path, "a b c", names=(["a", "a b"], ["c", "b c"]))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_pairs(tmp_path / "pairs", QUESTIONED, SOURCES)


def test_pairs_in_memory():
    assert read_pairs([("my essay.txt", "café, old.txt")], QUESTIONED, SOURCES)[0] == [(1, 1)]
    with pytest.raises(InputError, match="list of"):
        read_pairs(["a.txt", "b.txt"], QUESTIONED, SOURCES)
