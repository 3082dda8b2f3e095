import json

import pytest

from forensics_core import InputError
from forensics_plugins.readers import openings
from forensics_plugins.readers.chats import slack, telegram, whatsapp


def chat(*lines, end="\n"):
    data = (end.join(lines) + end).encode()
    assert openings.is_whatsapp(data)
    return list(whatsapp.read(data, None))


def said(documents):
    return [(document.author, document.text) for document in documents]


@pytest.mark.parametrize(
    "stamp",
    [
        "23/02/2024, 21:10 - ",
        "2/23/24, 9:10\u202fPM - ",
        "23.02.24, 21:10 - ",
        "23.02.24, 9:10 abends - ",
        "23/2/24, 9:10\xa0p.\xa0m. - ",
        "23/02/2024 à 21:10 - ",
        "23-02-2024 21:10 - ",
        "2024-02-23, 21 h 10 - ",
        "23.2.2024 klo 21.10 - ",
        "23.02.24 г., 21:10 ч. - ",
        "2024. 02. 23. 21:10 - ",
        "2024. 2. 23. 오후 9:10 - ",
        "2024/2/23 晚上9:10 - ",
        "23/2/67 21:10 - ",
        "21:10, 23/02/2024 - ",
        "٢٣\u200f/٢\u200f/٢٠٢٤، ٩:١٠ م - ",
        "[23.02.24, 21:10:00] ",
        "[2/23/24, 9:10:00\u202fPM] ",
        "[23/02/24 21.10.00] ",
        "[2024/2/23 下午9:10:00] ",
        "[21:10, 23/2/2024] ",
        "23/02/2024 21:10:00: ",
        "23 Feb 2024, 21:10 - ",
        "Feb 23, 2024, 9:10 PM - ",
        "[23-févr.-24 21:10:00] ",
        "2024年2月23日 21:10 - ",
    ],
)
def test_whatsapp_dates_of_other_locales(stamp):
    documents = chat(f"{stamp}Ann Lee: one: 1\ntwo", f"{stamp}+44 1234: three")
    assert said(documents) == [("Ann Lee", "one: 1\ntwo"), ("+44 1234", "three")]
    assert documents[0].columns == {"date": "2024-02-23T21:10:00"}


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (["03/02/24", "13/02/24"], "2024-02-03"),
        (["03/02/24", "03/13/24"], "2024-03-02"),
        (["03/02/24", "01/03/24"], "2024-02-03"),
        (["03/02/24", "04/01/24"], "2024-03-02"),
        (["03/02/24", "04/02/24", "06/02/24"], "2024-02-03"),
        (["03/02/24", "03/04/24", "03/05/24"], "2024-03-02"),
        (["24/02/13", "24/02/14"], "2024-02-13"),
        (["03.02.24"], "2024-02-03"),
        (["02/02/24"], "2024-02-02"),
    ],
)
def test_the_whole_chat_decides_between_day_and_month(days, first):
    documents = chat(*(f"{day}, 12:10 am - Ann: a" for day in days))
    assert documents[0].columns == {"date": f"{first}T00:10:00"}


def test_an_open_order_is_not_guessed():
    [document] = chat("03/02/2024, 09:10 - Ann: a")
    assert document.columns == {"possible_dates": "2024-02-03T09:10:00 or 2024-03-02T09:10:00"}


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("Bob left", None),
        ("Bob left\nnote: none", None),
        ("Bob hat den Betreff von „a“ zu „b: c“ geändert", None),
        ("Bob added this group to the community: Quay", None),
        ("Bob: <Media omitted>", None),
        ("Bob: <Без медиафайлов>", None),
        ("Bob: <Media omitted>\nthe gate", "the gate"),
        ("Bob: IMG-20240223-WA0001.jpg (tiedosto liitetty)\nthe gate", "the gate"),
        ("Bob: plan.pdf (file attached)\nplan.pdf", None),
        ("Bob: This message was deleted", None),
        ("Bob: Se eliminó este mensaje.", None),
        ("Bob: Missed voice call", None),
        ("Bob: null", None),
        ("Bob: location: https://maps.google.com/?q=1.0,2.0", None),
        ("Bob: POLL:\nWhen?\nOPTION: Now (1 vote)\nOPTION: Never (0 votes)", None),
        ("Bob: soon <This message was edited>", "soon"),
        ("Bob: look\n[22/02, 10:00] Cy: theirs\nmore", "look"),
        ("Bob: > theirs\nmine", "mine"),
        (
            "Bob: this message was deleted by mistake, sorry",
            "this message was deleted by mistake, sorry",
        ),
        ("Bob: see plan.pdf (page two)", "see plan.pdf (page two)"),
        ("Bob: <3 you >", "<3 you >"),
        ("Bob: <sigh>", "<sigh>"),
        ("Bob: @\u2068Ann\u2069 hi", "@Ann hi"),
    ],
)
def test_android_leaves_only_what_was_typed(entry, text):
    documents = chat("23/02/2024, 09:10 - Ann: a", f"23/02/2024, 09:11 - {entry}")
    assert said(documents)[1:] == ([("Bob", text)] if text else [])


def test_ios_marks_its_own_words_in_any_language():
    stamp = "[23.02.24, 09:10:00] "
    documents = chat(
        f"{stamp}Quay: \u200eViestit on salattu.",
        f"\u200e{stamp}Ann: \u200ekuva puuttuu",
        f"\u200e{stamp}Ann: the gate \u200ekuva puuttuu",
        f"\u200e{stamp}Ann: plan.pdf • \u200e2 sivua \u200e<liite: 00000003-plan.pdf>",
        f"{stamp}~\u202fAnn: he said\n[01.02.24, 08:00:00] Bob: theirs",
        f"{stamp}\u202a+44\xa01234\u202c: soon \u200e<Tätä viestiä on muokattu>",
        end="\r\n",
    )
    assert said(documents) == [("Ann", "the gate"), ("~ Ann", "he said"), ("+44 1234", "soon")]


@pytest.mark.parametrize(
    "text",
    [
        "23/02/2024, 09:10 - Woke late.\n24/02/2024, 09:10 - Rain.\n",
        "2024-02-23 09:10:00 - INFO: started\n",
        "He sent me this:\n23/02/2024, 09:10 - Bob: hello\nI did not answer.\n",
        "From: a friend\nTo: the mayor\nSubject: the gate\n\nOpen it.\n",
        "From the quay we walked home.\nNote: it rained.\n",
        '[{"author": "Ann", "text": "a", "type": "message"}]',
        '{"messages": [{"type": "sms", "date": "2024", "from": "Ann", "text": "a"}]}',
    ],
)
def test_other_texts_are_not_claimed(registry, text):
    claims = [reader.traits["claims"] for reader in registry.components("reader")]
    assert not any(claim(text.encode()) for claim in claims if claim)


def posted(name, account, text, **more):
    fields = {"id": 1, "type": "message", "date": "2024-02-23T09:10:00"}
    return {**fields, "from": name, "from_id": account, "text": text, **more}


@pytest.mark.parametrize("whole_account", [False, True])
def test_telegram(whole_account):
    messages = [
        {
            "id": 0,
            "type": "service",
            "date": "2024-02-23T09:00:00",
            "actor_id": "user1",
            "text": "",
        },
        posted("Annie", "user1", ["a ", {"type": "bold", "text": "b"}]),
        posted("Ann", "user1", [{"type": "blockquote", "text": "theirs"}, "c"]),
        posted("Bob", "user2", "theirs", forwarded_from=None),
        posted("Bob", "user2", "", photo="photos/1.jpg"),
        posted("Bob", "user2", "d"),
        posted("bob\u200b", "user3", "e"),
        posted(None, "user4", "f"),
    ]
    export = {"name": "Quay", "type": "private_group", "id": 7, "messages": messages}
    if whole_account:
        export = {"about": "Your data from Telegram.", "chats": {"list": [export]}}
    data = json.dumps(export).encode()
    assert openings.is_telegram(data)
    documents = telegram.read(data, None)
    assert [document.text for document in documents] == ["a b", "c", "d", "e", "f"]
    assert [document.author for document in documents] == [
        *("Ann", "Ann", "Bob (user2)", "bob\u200b (user3)", "user4")
    ]
    assert documents[0].columns["date"] == "2024-02-23T09:10:00"
    with pytest.raises(InputError, match="cut short"):
        telegram.read(data[:-9], None)


def test_a_day_of_slack():
    def message(text, **more):
        return {"type": "message", "user": "U1", "ts": "1708679400.000100", "text": text, **more}

    messages = [
        message("<@U1> has joined the channel", subtype="channel_join"),
        message("built", bot_id="B1"),
        message("", attachments=[{"text": "theirs"}]),
        message("&gt; theirs\n<@U1> &amp;lt; <https://example.org|this> <#C1|quay> <!here>"),
        message("a\n&gt;&gt;&gt; theirs\nmore", user_profile={"real_name": "Ann"}),
    ]
    data = json.dumps(messages).encode()
    assert openings.is_slack(data)
    documents = slack.read(data, None)
    assert said(documents) == [("Ann", "@Ann &lt; this #quay @here"), ("Ann", "a")]
    assert documents[0].columns == {"date": "2024-02-23T09:10:00+00:00", "account": "U1"}
