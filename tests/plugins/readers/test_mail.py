import json
import mailbox
import re
from email.message import EmailMessage

import pytest

from forensics_core import InputError, load
from formats import write, zipped
from outlook import msg

DATE = "Fri, 23 Feb 2024 09:10:00 +0100"


def raw(body, kind="text/plain", sender="Ann <ann@example.org>", more=""):
    head = f"From: {sender}\nDate: {DATE}\nSubject: no\n{more}Content-Type: {kind}\n\n"
    return head.encode() + (body.encode() if isinstance(body, str) else body)


def parts(kind, *pieces):
    body = "".join(f"--{kind}\nContent-Type: {piece}\n" for piece in pieces)
    return f"multipart/{kind}; boundary={kind}\n\n{body}--{kind}--"


@pytest.fixture
def read(tmp_path):
    return lambda content, name="a.eml": load(write(tmp_path, {name: content}) / name)


def said(documents):
    return [(document.author, document.text) for document in documents]


@pytest.mark.parametrize("name", ["a.eml", "17.", "a.txt", "a.msg"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_mail_is_known_whatever_its_name(read, name, encoding):
    [document] = read(raw("Déjà vu.\n").decode().replace("\n", "\r\n").encode(encoding), name)
    assert (document.author, document.text) == ("ann@example.org", "Déjà vu.")
    assert document.columns["date"] == "2024-02-23T09:10:00+01:00"


def test_apple_mail_and_outlooks_saved_text(read):
    assert read(b"%d   \n%b<?xml ?>" % (len(raw("Yes.")), raw("Yes.")), "a.emlx")[0].text == "Yes."
    saved = "From:\tAnn Lee\nSent:\t23 February 2024 09:10\nTo:\tBob\nSubject:\tno\n\nYes."
    assert said(read(saved, "a.txt")) == [("Ann Lee", "Yes.")]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gb18030", "喆𠀀"),
        ("ks_c_5601-1987", "cp949", "똠"),
        ("shift_jis", "cp932", "①髙"),
        ("iso-2022-jp", "iso2022_jp_ext", "港ｱ"),
        ("iso-8859-1", "cp1252", "“à”"),
        ("iso-8859-1", "utf-8", "“à”"),
        ("iso-8859-9", "cp1254", "“ğ”"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("windows-874", "cp874", "ไทย"),
        ("utf-7", "utf-7", "à"),
        ("unknown-8bit", "utf-8", "à"),
        ("us-ascii", "ascii", "Add +Michelle now."),
        ("utf-8", "cp1252", "Le cœur a ses raisons, dit-il à l’élève déçu."),
    ],
)
def test_charset_labels(read, label, codec, text):
    assert read(raw(text.encode(codec), f"text/plain; charset={label}"))[0].text == text


@pytest.mark.parametrize(
    "content",
    [
        parts("mixed", "text/plain\n\nYes.", "image/png\n\nx", "text/html\n\n<p>No."),
        parts("mixed", "text/plain\n\nYes. No.", "text/plain; name=a.txt\n\ntheirs"),
        parts("mixed", "text/plain\n\nYes. No.", "message/rfc822\n\nFrom: b@b.org\n\ntheirs"),
        parts("alternative", "text/plain\n\n ", parts("related", "text/html\n\nYes. No.")),
        parts("alternative", "text/plain\n\nThis message is in HTML.", "text/html\n\nYes. No."),
        parts(
            "alternative",
            "text/plain\n\nYes. No.\nThe Trust",
            'text/html\n\nYes. No.<div class="gmail_signature">The Trust</div>',
        ),
        "text/plain\n\n-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nYes. No.\n"
        "-----BEGIN PGP SIGNATURE-----\nabc\n-----END PGP SIGNATURE-----",
    ],
)
def test_the_parts_that_a_mail_program_shows(read, content):
    kind, _, body = content.partition("\n\n")
    assert read(raw(body, kind))[0].text.split() == ["Yes.", "No."]


@pytest.mark.parametrize(
    ("sender", "author"),
    [
        ('"Lee, Ann" <Ann@Example.ORG>', "ann@example.org"),
        ("Lee, Ann <ann@example.org>", "ann@example.org"),
        ("ann@example.org (Ann Lee)", "ann@example.org"),
        ("Ann <ann+shop@googlemail.com>", "ann@gmail.com"),
        ('"Ann <ann@example.org>" <eve@example.net>', "eve@example.net"),
        ("ann@example.org <eve@example.net>", "eve@example.net"),
        ("eve@example.net (Ann <ann@example.org>)", "eve@example.net"),
        ("=?utf-8?q?=3Cann=40example=2Eorg=3E?= <eve@example.net>", "eve@example.net"),
        ("=?utf-8?q?Zo=C3=AB?=", "Zoë"),
        ("Ann via Quay <q@b.org>\nList-Id: q\nReply-To: ann@a.org", "q@b.org (ann@a.org)"),
        ("Ann via Quay <eve@example.net>\nReply-To: ann@a.org", "eve@example.net"),
        ("'Bob' via Quay <q@b.org>\nList-Id: q\nReply-To: q@b.org", "q@b.org (bob)"),
    ],
)
def test_the_sender_is_the_address(read, sender, author):
    assert read(raw("Yes.", sender=sender))[0].author == author


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (raw("x", "application/pkcs7-mime"), "encrypted"),
        (raw("-----BEGIN PGP MESSAGE-----\nx"), "encrypted"),
        (raw("x", "multipart/mixed; boundary=b"), "damaged"),
        (raw("Content-Type: message/rfc822\n\n" * 2000, "message/rfc822"), "nest too deeply"),
    ],
    ids=["s-mime", "pgp", "boundary", "nesting"],
)
def test_a_message_is_refused_but_not_its_mailbox(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
    box = b"".join(b"From - Fri Feb 23 09:10:00 2024\n%b\n\n" % m for m in (content, raw("Yes.")))
    assert [document.text for document in read(box, "Inbox") if document.text] == ["Yes."]


def test_an_mbox_splits_only_between_messages(read):
    bodies = [
        raw("Yes.\n\nFrom here we walked.\nNote: far"),
        raw("Away.", more="Auto-Submitted: auto-replied\n"),
    ]
    box = b"".join(b"From a@b Fri Feb 23 09:10:00 2024\n%b\n\n" % body for body in bodies)
    texts = [document.text for document in read(box, "a.mbox") if document.text]
    assert texts == ["Yes.\n\nFrom here we walked.\nNote: far"]


def as_three_kinds(folder, messages):
    (folder / "eml").mkdir()
    box, maildir = mailbox.mbox(folder / "a.mbox"), mailbox.Maildir(folder / "maildir")
    for number, message in enumerate(messages):
        (folder / "eml" / f"{number}.eml").write_bytes(message)
        box.add(message)
        (maildir.add_folder("Sent") if number % 2 else maildir).add(message)
    box.close()
    write(folder, {"maildir/dovecot.index": b"\0\1", "maildir/tmp/1": "half a message"})
    loaded = (load(folder / name) for name in ("eml", "a.mbox", "maildir"))
    return [sorted((d.author, d.columns["date"], d.text) for d in found) for found in loaded]


def test_maildir_mbox_and_eml_give_the_same_texts(tmp_path):
    messages = []
    for sender, transfer in [("ann", "8bit"), ("bob", "base64"), ("cy", "quoted-printable")]:
        message = EmailMessage()
        message["From"], message["Date"] = f"{sender}@example.org", DATE
        message.set_content("Déjà.\n>one\n>From them\n\nFrom me.\n", cte=transfer)
        messages.append(message.as_bytes())
    single, box, maildir = as_three_kinds(tmp_path, messages)
    assert single == box == maildir
    assert [text for *_, text in single] == ["Déjà.\n\nFrom me."] * 3


def test_a_maildir_in_an_authors_folder_is_theirs_but_new_may_be_an_author(tmp_path):
    files = {"ann/Maildir/cur/1708679400.1.host": raw("Yes."), "new/essay.txt": "No."}
    assert sorted(said(load(write(tmp_path, files)))) == [("ann", "Yes."), ("new", "No.")]


def test_outlook(read):
    sent = (1708679400 + 11644473600) * 10**7
    properties = {0x0C1A: "Ann", 0x0C1F: "/O=PORT/CN=ANN", 0x5D01: "Ann@example.org", 0x0039: sent}
    plain = "Déjà.\r\n\r\nFrom: B\r\nSent: Monday\r\nTo: A\r\n\r\ntheirs"
    for body in ({0x1000: plain}, {0x1013: b"D&eacute;j&agrave;.<blockquote>theirs"}):
        [document] = read(msg(properties | body), "a.msg")
        assert (document.author, document.text) == ("ann@example.org", "Déjà.")
        assert document.columns["date"] == "2024-02-23T09:10:00+00:00"
    with pytest.raises(InputError, match="rich text"):
        read(msg(properties | {0x1009: b"x" * 20}), "a.msg")
    with pytest.raises(InputError, match="damaged"):
        read(
            msg(properties | {0x1000: plain}).replace(b"1\x000\x000\x000", b"1\x000\x000\x001"),
            "a.msg",
        )


@pytest.mark.filterwarnings("ignore:Passed over")
def test_what_was_sent_in_a_chat_is_not_a_text(read, tmp_path):
    stamp = "[23.02.24, 09:10:00] "
    chat = f"{stamp}Ann: Yes.\r\n\u200e{stamp}Bob: \u200e<attached: 00000002-plan.txt>\r\n"
    files = {"_chat.txt": chat, "00000002-plan.txt": "theirs"}
    assert said(read(zipped(files), "chat.zip")) == [("Ann", "Yes.")]
    message = {"type": "message", "date": "2024-02-23", "from": "A", "from_id": 1, "text": "No."}
    files = {"t/result.json": json.dumps({"messages": [message]}), "t/files/plan.txt": "theirs"}
    assert said(load(write(tmp_path, files) / "t")) == [("A", "No.")]


def test_telegrams_web_page_is_not_read_as_one_persons_text(read):
    with pytest.raises(InputError, match="as JSON"):
        read('<html><div class="message default clearfix">Yes.', "messages2.html")


def test_outlooks_data_file_is_named_with_the_remedy(read):
    with pytest.raises(InputError, match="Convert it to mbox"):
        read(b"!BDN" + bytes(60), "a.pst")


def test_a_space_after_the_transfer_encoding(read):
    assert read(raw("WWVzLg==", more="Content-Transfer-Encoding: BASE64 \n"))[0].text == "Yes."


def test_a_slack_export(read):
    def day(*users):
        return json.dumps([{"type": "message", "user": u, "ts": "1.0", "text": u} for u in users])

    members = [{"id": "U1", "real_name": "Ann"}, *({"id": u, "name": "bob"} for u in ("U2", "U3"))]
    files = {"users.json": json.dumps(members), "channels.json": '[{"name": "quay"}]'}
    files |= {"quay/2024-02-23.json": day("U1", "U2"), "wall/2024-02-24.json": day("U3")}
    expected = [("Ann", "U1"), ("bob (U2)", "U2"), ("bob (U3)", "U3")]
    assert said(read(zipped(files), "export.zip")) == expected


def test_enron_mail(corpora, tmp_path):
    paths = sorted(path for path in (corpora / "enron-mail").glob("*/**/*") if path.is_file())
    single, box, maildir = as_three_kinds(tmp_path, [path.read_bytes() for path in paths])
    assert single == box == maildir
    header = re.compile(r"(?im)^\s*(?:To|cc|Sent|Subject):|-Original Message|- Forwarded by")
    assert len(single) > 0.9 * len(paths)
    assert sum(bool(header.search(text)) for *_, text in single) < 0.01 * len(single)
