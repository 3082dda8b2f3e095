"""How often each way of removing quotations leaves just the sender's words.

    python tests/benchmarks/quoting.py SAMPLES [ENRON]

SAMPLES holds the test mails of mailgun/talon and crisp-oss/email-forward-parser, in `talon/` and
`forward-parser/`. ENRON is a folder of raw Enron mail. Needs quotequail, mail-parser-reply and
email-reply-parser.
"""

import email
import re
import sys
import time
from pathlib import Path

import quotequail
from email_reply_parser import EmailReplyParser
from mailparser_reply import EmailReplyParser as MailParserReply
from mailparser_reply.constants import MAIL_LANGUAGES

from forensics_plugins.readers.html import text_of
from forensics_plugins.readers.mail import bodies
from forensics_plugins.readers.mail.quoting import own_words

HEADER_BLOCK = re.compile(r"(?im)^[ \t>]*(?:To|cc|Sent|Subject):|-----Original Mess|- Forwarded by")
PARSER = MailParserReply(languages=list(MAIL_LANGUAGES))


def by_quotequail(text, html):
    parts = (quotequail.unwrap_html if html else quotequail.unwrap)(text)
    if parts:
        kind = "html" if html else "text"
        text = parts.get(f"{kind}_top", "") + "\n" + parts.get(f"{kind}_bottom", "")
    return text_of(text) if html else text


def by_mail_parser_reply(text, html):
    replies = PARSER.read(text_of(text) if html else text).replies
    return replies[0].body if replies and not replies[0].headers else ""


WAYS = {
    "text-forensics": lambda text, html: own_words(bodies.from_html(text) if html else text),
    "quotequail": by_quotequail,
    "mail-parser-reply": by_mail_parser_reply,
    "email-reply-parser": lambda text, html: EmailReplyParser.parse_reply(
        text_of(text) if html else text
    ),
}


def bodies_of(path):
    for part in email.message_from_bytes(path.read_bytes()).walk():
        if part.get_content_maintype() == "text":
            text = part.get_payload(decode=True).decode(
                part.get_content_charset("utf-8"), "replace"
            )
            yield bodies.with_line_feeds(text), part.get_content_subtype() == "html"


def cases(samples):
    """Each set's bodies with the sender's words, which the sets' own tests fix."""
    for path in sorted((samples / "talon/standard_replies").glob("*.eml")):
        for text, html in bodies_of(path):
            own = "Allo! Follow up MIME!" if html and path.stem == "outlook" else "Hello"
            yield "talon replies", path.name, text, html, own
    for path in sorted((samples / "talon/html_replies").glob("*.html")):
        yield "talon HTML", path.name, path.read_text("utf-8"), True, "Hi. I am fine. Thanks, Alex"
    for path in sorted((samples / "forward-parser").glob("*.txt")):
        text = path.read_text("utf-8-sig")
        own = re.match(
            r"\s*(?:Praesent suscipit[^@]*?dui dui\.|That's true!\s+Regards,\s+e\.)", text
        )
        yield "forward-parser", path.name, text, False, own[0] if own else ""


def main(samples, enron=None):
    every = list(cases(Path(samples)))
    for way, read in WAYS.items():
        print(way)
        for group in dict.fromkeys(case[0] for case in every):
            mine = [case[1:] for case in every if case[0] == group]
            wrong = [name for name, *body, own in mine if read(*body).split() != own.split()]
            print(f"  {group}: {len(mine) - len(wrong)} of {len(mine)}", *wrong[:4])
        if enron:
            paths = [path for path in Path(enron).glob("*/**/*") if path.is_file()]
            mail = [body for path in paths for body in bodies_of(path)]
            start = time.process_time()
            texts = [read(*body) for body in mail]
            seconds = time.process_time() - start
            left = sum(bool(HEADER_BLOCK.search(text)) for text in texts)
            print(f"  Enron: a header line in {left} of {len(texts)}, {seconds:.2f} CPU s")


if __name__ == "__main__":
    main(*sys.argv[1:])
