"""Files that hold many texts: their names, their authors, and choosing among them."""

import json
from datetime import UTC, date, datetime

import pytest

from forensics_core import Document, Index, InputError, Reading, inspect, load
from forensics_core.testing import check
from formats import write

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def read_log(data, encoding):
    """A line for each message: sender, date and text."""
    for line in data.decode().splitlines()[1:]:
        sender, day, text = line.split("|")
        yield Document(
            "", text, sender, columns={"possible_dates" if " or " in day else "date": day}
        )


def log(*senders, day="2020-01-01"):
    return "LOG\n" + "".join(f"{sender}|{day}|by {sender}\n" for sender in senders)


DAYS = "LOG\nAnn|2020-01-31T23:30+02:00|a\nBo|2020-02-01|b\nAnn|2020-02-02T10:00|c\nCy||d\n"


@pytest.fixture
def loaded(tmp_path, registry):
    registry.add("reader", "log", read_log, claims=lambda data: data.startswith(b"LOG\n"))
    return lambda files, **options: load(write(tmp_path, files), registry=registry, **options)


def test_a_claimed_file_gives_numbered_documents_whatever_its_suffix(loaded):
    found = loaded({"a.json": log(*"ABCDEFGHIJ"), "b": log("K"), "c.txt": "LOGS"})
    assert [(d.name, d.author, d.reader) for d in (found[0], *found[-2:])] == [
        ("a.json/01", "A", "log"),
        ("b", "K", "log"),
        ("c.txt", None, "text"),
    ]
    assert found[0].date == datetime(2020, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ann/1": log("x@y.org"), "ann/2": log("x@y.org")}, {"x@y.org": "ann"}),
        ({"ann/chat": log("Ann Lee", "Bo")}, {"Ann Lee": "ann"}),
        ({"Lee/1": log("ann.lee@y.org"), "Lee/2": log("bo@lee.org")}, {"ann.lee@y.org": "Lee"}),
        ({"ann/box": log("ann@x.org", "ann@y.org")}, {"ann@x.org": "ann", "ann@y.org": "ann"}),
        ({"ann/chat": log("Ann", "~ Ann", "Ann (2)")}, {"Ann": "ann"}),
        ({"ann/chat": log("Ann Lee", "Ann Roy")}, {"Ann Lee": "Ann Lee", "Ann Roy": "Ann Roy"}),
        ({"chats/1": log("Ann", "Ann", "Bo")}, {"Ann": "Ann", "Bo": "Bo"}),
        ({"Group_chat.txt": log("Ann", "Bo")}, {"Ann": "Ann", "Bo": "Bo"}),
        ({"in/1": log("A"), "in/2": log("A"), "in/3": log("B")}, {"A": "A", "B": "B"}),
        (
            {"x/1": log("A"), "x/2": log("A"), "x/3": log("B"), "y/1": log("C")},
            {"A": "x", "B": "x", "C": "y"},
        ),
        (
            {"1": log("Ann"), "2": log("Bo"), "m.csv": "file,author\n1,ann\n2,ann"},
            {"Ann": "ann", "Bo": "ann"},
        ),
    ],
)
def test_whose_a_message_in_an_authors_folder_is(loaded, files, expected):
    found = loaded(files, labelled=True)
    assert {(d.columns["sender"], d.author) for d in found} == set(expected.items())


def test_others_messages_go_aloud_and_only_from_known_texts(loaded):
    with pytest.warns(UserWarning, match="from 'Bo' are left out"):
        loaded({"ann/chat": log("Ann", "Bo")}, labelled=True)
    assert [d.author for d in loaded({})] == ["ann", "Bo"]
    assert [d.author for d in loaded({}, labelled=True, senders="bo")] == ["Bo"]


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ({"senders": " ann"}, "ac"),
        ({"senders": ["Bo", "Cy"]}, "bd"),
        ({"before": "2020-02-01"}, "a"),
        ({"since": date(2020, 2, 1)}, "bc"),
        ({"since": "2020-01-31T23:00"}, "abc"),
        ({"since": "2020-01-31T23:00Z"}, "bc"),
        ({"senders": "Ann", "since": "2020-02-01", "before": "2021-01-01"}, "c"),
    ],
)
def test_choosing_senders_and_dates(loaded, options, texts):
    assert "".join(d.text for d in loaded({"chat": DAYS}, **options)) == texts


def test_undated_texts_are_left_out_aloud(loaded):
    with pytest.warns(UserWarning, match="1 text with no date: 'chat/4'"):
        loaded({"chat": DAYS}, since="2020-01-01")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (DAYS, {"senders": "Di"}, "sender 'Di'. Choose from 'Ann', 'Bo', 'Cy'"),
        (DAYS, {"since": "2021-01-01"}, "run from 2020-01-31 to 2020-02-02"),
        (DAYS, {"since": "1/2/2020"}, "which is no date"),
        (DAYS, {"since": "2021-01-01", "before": "2020-01-01"}, "must come before"),
        ("prose", {"since": "2021-01-01"}, "have no dates"),
        (log("A", day="1/2/2020"), {"since": "2020-01-01"}, "'1/2/2020' of 'chat' cannot"),
        (log("A", day="2020-01-02 or 2020-02-01"), {"since": "2020-01-15"}, "day or the month"),
    ],
)
def test_a_choice_that_cannot_be_made_is_refused(loaded, content, options, cause):
    with pytest.raises(InputError, match=cause):
        loaded({"chat": content}, **options)


def test_an_ambiguous_date_serves_if_both_readings_agree(loaded):
    assert loaded({"chat": log("A", day="2020-01-02 or 2020-02-01")}, before="2020-03-01")


def test_load_opens_an_index_with_its_dates(tmp_path):
    table = write(tmp_path, {"t.csv": "author,date,text\na,2020-01-01,one\nb,2021-01-01,two"})
    Index(tmp_path / "index").add(table / "t.csv")
    assert [(d.author, d.text) for d in load(tmp_path / "index", since="2020-06-01")] == [
        ("b", "two")
    ]


def test_hidden_text_is_kept_apart_and_reported(tmp_path, registry):
    registry.add("reader", "x", lambda d, e: Reading("seen", hidden=("white",)), suffixes=".x")
    (document,) = load(write(tmp_path, {"a.x": "x"}), registry=registry)
    assert (document.text, document.hidden) == ("seen", ("white",))
    warnings = {w.kind: w.message for w in inspect(tmp_path, registry=registry).warnings}
    assert "'white'" in warnings["hidden"]


def by_sidecar(corpus):
    """NAME.json gives the author of NAME."""
    files = {file.name: file for file in corpus.files}
    for name, file in files.items():
        if about := files.get(f"{name}.json"):
            corpus.take(file, json.loads(about.read())["by"])
            corpus.drop([about])


def test_a_plugins_layout_takes_its_files_and_leaves_the_rest(loaded, registry):
    registry.add("layout", "sidecar", by_sidecar)
    found = loaded({"x": "one", "x.json": '{"by": "Ann"}', "bo/y": "two"}, labelled=True)
    assert [(d.name, d.author) for d in found] == [("bo/y", "bo"), ("x", "Ann")]


def test_check_tries_layouts_and_readers_of_many(tmp_path, registry):
    registry.add("layout", "sidecar", by_sidecar)
    registry.add("layout", "returns", lambda corpus: corpus.files)
    registry.add("reader", "lines", lambda d, e: [Document("", d.decode())], suffixes=".a")
    registry.add("reader", "strings", lambda d, e: [d.decode()], suffixes=".b")
    faults = check("script", registry=registry).faults
    assert {(f.name, f.check) for f in faults} == {("returns", "shape"), ("strings", "shape")}
