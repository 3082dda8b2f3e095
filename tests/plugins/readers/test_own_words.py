import random

import pytest

from forensics_plugins.readers.mail.bodies import from_html, unflowed
from forensics_plugins.readers.mail.quoting import own_words

MINE = "The tide was out when we left.\nWe walked back along the wall."
NOTICE = (
    "This message is confidential and meant for the intended recipient alone. If it has\n"
    "reached you by accident, tell us at once and destroy every copy that you hold."
)
EARLIER = [
    "On 3 May 2021, B <b@example.org> wrote:\n\n> theirs\n>> older",
    "On Mon, 3 May 2021 at 10:15, B Longname <\nb@example.org> wrote:\n> theirs",
    "On Mon, 3 May 2021 at 10:15 B <b@example.org>\nwrote:\n\n> theirs",
    "Am 03.05.2021 um 10:15 schrieb B:\n> theirs",
    "Am Mo., 3. Mai 2021 um 10:15 Uhr schrieb B <\nb@example.org>:\n\ntheirs",
    "Le lun. 3 mai 2021 à 10:15, B a écrit :\ntheirs",
    "пн, 3 мая 2021 г. в 10:15, B <b@example.org>:\n\ntheirs",
    "2021年5月3日(月) 10:15 B <b@example.org>:\n> theirs",
    "在 2021-05-03 10:15:00，B 写道：\ntheirs",
    "B <b@example.org> 于2021年5月3日周一 上午10:15写道：\n\n> theirs",
    "\u202bفي الاثنين، 3 مايو 2021 في 10:15 ص كتب B <b@example.org>:\u202c\n> theirs",
    "--- B <b@example.org> wrote:\ntheirs",
    "--- On Mon, 5/3/10, B <b@example.org> wrote:\n\nFrom: B\ntheirs",
    "At 10:15 AM 5/3/01 -0600, you wrote:\n>theirs",
    "In a message dated 5/3/01 10:15:00 AM Central Time,\nb@example.org writes:\n\n<< theirs >>",
    '>>> "B" <b@example.org> 05/03/01 10:15AM >>>\ntheirs',
    ">>> B <b@example.org> 5/3/2011 10:15 AM >>>\ntheirs",
    "---- On Mon, 03 May 2021 10:15:00 +0200 B <b@example.org> wrote ----\n\ntheirs",
    "---- B wrote ----\n\ntheirs",
    "On Mon, May 3, 2021 at 10:15 AM, B wrote: theirs\nmore of theirs",
    "2011/5/3 B <b@example.org>\n\n> theirs",
    "______\nFrom: b@example.org\n\ntheirs",
    "> see https://example.org/a\n_long_tail?of=it\n> theirs",
    "Quoting B <b@example.org>:\n\n> theirs",
    "-----Original Message-----\nFrom: B\n\ntheirs",
    "-----Ursprüngliche Nachricht-----\ntheirs",
    "-----Message d'origine-----\ntheirs",
    "------------------ 原始邮件 ------------------\ntheirs",
    "---------- Forwarded message ---------\ntheirs",
    "Begin forwarded message:\n\nFrom: B <b@example.org>\nSubject: s\nDate: 3 May\n\ntheirs",
    "Forwarded message:\n\n> one\ntwo\n> three",
    "________________________________\nFrom: B\nSent: Monday\nTo: A\n\ntheirs",
    "De : B\nEnvoyé : lundi\nÀ : A\n\ntheirs",
    "*From:* B <b@example.org>\n*Sent:* Monday\n*To:* A\n\ntheirs",
    "보낸 사람: B\n보낸 날짜: 월요일\n받는 사람: A\n\ntheirs",
    "From: B\nDate: 2021-05-03 10:15\nTo: A\nSubject: s\ntheirs",
    "Oddi wrth: B <b@example.org>\nAnfonwyd: 3 Mai 2021 10:15\nAt: a@b.org\nPwnc: s\n\ntheirs",
    "\n\nBea Ray\n05/03/2001 10:15 AM\nTo: A/HQ@Port, C\nLong/HQ@Port\ncc:\n\nSubject: s\n\ntheirs",
    "\n\nBea Ray\n\n05/03/2001 10:15 AM\nSent by: C\nTo: A\ncc:\nSubject: s\n\ntheirs",
    "\n\n\tPort Trust\n\t\n\tFrom:  B      05/03/2001 10:15\n\nTo: A\ncc:\nSubject: s\n\ntheirs",
    '"Bea Ray" <b@example.org> on 05/03/2001\n10:15:00 AM\nTo: A\ncc:\nSubject: s\n\ntheirs',
    "Bea Ray/HQ/Port\n03.05.2011 10:15\n\nAn\nA/HQ/Port@Port\nKopie\n\nThema\ns\n\ntheirs",
    "Bea Ray <b@example.org>\n05/03/2011 10:15 AM\n\nTo\na@example.org\ncc\n\nSubject\ns\n\ntheirs",
    "Bea Ray <b@example.org> wrote on 05/03/2011 10:15:00 AM:\n\n> theirs",
    "---------------------- Forwarded by A/HQ on 05/03/2001\n10:15 AM --------\n\ntheirs",
]
ADDED = [
    "-- \nMy firm, which has long been the best of all in the town.",
    "--\nAnn Lee\nPort Trust",
    "Ann Lee\nClerk to the Trust\nTel. 01234 000 000",
    "______\nAnn B. Lee | Clerk\n\nwww.example.org",
    "Sent from my iPhone",
    "Sent from my Samsung Galaxy smartphone.",
    "Von meinem iPad gesendet",
    "Envoyé de mon iPhone",
    "Отправлено с iPhone",
    "iPhoneから送信",
    "发自我的iPhone",
    "iPhone'umdan gönderildi",
    "Sendt fra min iPhone",
    "Outlook für Android<https://example.org/a> herunterladen",
    "Sent from Mail<https://example.org/m> for Windows",
    f"*****\n{NOTICE}\n*****",
    "_______________\nquay mailing list\nquay@example.org",
    "[cid:image001.png@01D0]\n[image: logo.png]\n<<plan.doc>>\n - plan.xls",
]


@pytest.mark.parametrize("rest", EARLIER + ADDED)
def test_what_follows_the_senders_words_is_left_out(rest):
    assert own_words(f"{MINE}\n\n{rest}\n", "Ann Lee") == MINE


def test_any_footer_with_any_quotation():
    rng = random.Random(0)
    for _ in range(300):
        text = f"{MINE}\n\n{rng.choice(ADDED)}\n\n{rng.choice(EARLIER)}\n"
        assert own_words(text, "Ann Lee") == MINE, text


@pytest.mark.parametrize(
    "mine",
    [
        "From: Leeds\nTo: Whitby\nDate: 3 May 2021, 10:15",
        "From: the kitchen\nTo: all staff\nSubject: cups",
        "In 1946 Orwell wrote:\n\nsomething that I forget.",
        "Send it to b@example.org by 10:15:",
        "The plan for 3 May 2021, 10:15:\nwalk, then lunch.",
        "--\nAnd then there is the other matter that we spoke of.",
        "--\nThat is all.",
        "--- my original plan ---\nWalk.",
        "I sent from my phone a picture of it.",
        "Sent from my office the parcel should reach you by mail.",
        "Sent from my phone because the power is out again in the whole street.",
        "Ring the clerk:\nBea Ray\n01234 000 000",
        "Regards,\nAnn Lee",
        "Ann Lee\nis my name, and you can ring me on 01234 000 000 at any time.",
        ">_< oh no",
        "Sent with the rest of the mail, as you asked.",
        "On 3 May 2021 at 10:15 you wrote to me like this:\n\nand I will not have it.",
        "See https://example.org/a and\n<https://example.org/b>.",
        "To unsubscribe from it I had to ring them twice.",
        "You were not the intended recipient of that letter, and you knew that it was confidential"
        " when you opened it at my desk.",
        "Contact: Bea <b@example.org>\nWhen: 3 May 2021, 10:15\nWhere: the hall\nBring: boots",
    ],
)
def test_the_senders_own_lines_stay(mine):
    text = f"{MINE}\n\n{mine}"
    assert own_words(text, "Ann Lee") == text


@pytest.mark.parametrize(
    "text",
    [
        "B wrote:\n> one?\nYes.\n> two?\nNo.",
        "Yes. No.On Mon, 3 May 2021 at 10:15, B wrote:\n> theirs",
        "Yes. No.-----Original Message-----\ntheirs",
        "Yes.<https://example.org/\n> No.",
        "Yes.\n-- \nAnn\n> two?\nNo.",
        "On 03/05/2021, 10:15, B wrote:\n\n    one?\nwrapped\n\nYes.\n\n    two?\n\nNo.",
        f"> {'word ' * 13}long\nspilled\n> on.\nYes.\n> two?\nNo.",
        "CAUTION: This email originated from outside the Trust.\nTake care.\n\nYes.\nNo.",
        "Yes.\n\n> -----Original Message-----\n> From: B\n> two?\n\nNo.",
    ],
)
def test_answers_between_quotations_stay(text):
    assert own_words(text).split() == ["Yes.", "No."]


@pytest.mark.parametrize(
    "markup",
    [
        '<p>Yes.</p><div class="gmail_quote"><div class="gmail_attr">B:</div>'
        '<blockquote class="gmail_quote">one?</blockquote><div>No.</div></div>',
        '<p>Yes.</p><blockquote style="margin:0 0 0 40px;border:none">No.</blockquote>',
        "<div>On 3 May 2021, at 10:15, B wrote:</div><blockquote type=cite>?</blockquote>Yes. No.",
        'Yes. No.<div class="gmail_signature">Ann</div><hr><div id="divRplyFwdMsg">B</div>theirs',
        '<div>Yes. No.<div id="x_divRplyFwdMsg">B</div></div><p>theirs',
        'Yes. No.<div class="ydp1a2byahoo_quoted">theirs</div>',
        "Yes. No.<div>From: B</div><div>Sent: Monday</div><div>To: A</div><div>theirs</div>",
        '<p>Yes. No.</p><div class="gmail_quote"><div class="gmail_attr">---------- Forwarded '
        "message ---------<br>From: B &lt;b@example.org&gt;</div><br><div>theirs</div></div>",
        '<p>Yes. No.</p><div class="gmail_quote"><div class="gmail_attr">On Mon, 3 May 2021 at '
        "10:15, B wrote:</div><div>theirs</div></div>",
        '<p>Yes. No.</p><div class="protonmail_quote">B:<blockquote>theirs</blockquote></div>',
        '<div class="moz-cite-prefix">Yes.<br><br>On 03.05.21 10:15, B wrote:<br></div>'
        '<blockquote type="cite">theirs</blockquote>No.<pre class="moz-signature">Ann</pre>',
        '<div id="AppleMailSignature">Yes. No.<br><br>Sent from my iPhone</div>',
    ],
)
def test_html(markup):
    assert own_words(from_html(markup)).split() == ["Yes.", "No."]


@pytest.mark.parametrize("mine", ["Here is what he wrote:", "As I wrote before:"])
def test_the_senders_own_introduction_stays(mine):
    assert own_words(f"{mine}\n> theirs") == mine


def test_a_postscript_below_the_signature_stays():
    assert own_words("Yes.\n-- \nAnn\n\nPS: no.\n\nThe Trust") == "Yes.\nPS: no."


def test_flowed_lines_are_joined_within_one_depth_of_quotation():
    text = "one \ntwo \n> three \n> four\n From me\n-- \nAnn"
    assert unflowed(text, delete_space=False) == "one two \n> three four\nFrom me\n-- \nAnn"
    assert unflowed("港 \nへ", delete_space=True) == "港へ"
