"""The time and memory that large mailboxes and chats take to load, at two sizes."""

import json
import random
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

from timing import show

SENTENCE = "the tide was out when we left and walked back along the old café wall to find it"
WORDS = SENTENCE.split()
START = datetime(2020, 1, 1, tzinfo=UTC)
# A child's peak memory starts at its parent's, so this process writes its files piece by piece.
LOAD = """
import resource, sys, time
from forensics_core import load
count = len(load(sys.argv[1]))
unit = 2**20 if sys.platform == "darwin" else 2**10
print(count, time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)
"""


def messages(count):
    rng = random.Random(0)
    for number in range(count):
        words = " ".join(rng.choices(WORDS, k=rng.randint(3, 16)))
        yield number, rng.randrange(20), START + timedelta(seconds=97 * number), words


def mbox(count):
    for number, sender, date, words in messages(count):
        yield (
            f"From s{sender}@example.org {date.ctime()}\nMessage-ID: <{number}@example.org>\n"
            + "Received: from a.example.org by b.example.org with ESMTP;\n\tsome time ago\n" * 5
            + f"Date: {format_datetime(date)}\nFrom: Sender {sender} <s{sender}@example.org>\n"
            + "To: b@example.org\nSubject: Re: gate\nContent-Type: text/plain; charset=utf-8\n\n"
            + f"{words}\n" * 10
            + "\nOn Mon, 3 May 2021 at 10:15, B <b@example.org> wrote:\n"
            + f"> {words}\n" * 20
            + "\n"
        )


def whatsapp(count):
    for _, sender, date, words in messages(count):
        yield f"{date:%d/%m/%Y, %H:%M} - Sender {sender}: {words}\n"


def telegram(count):
    yield '{"name": "Quay", "type": "private_group", "id": 1, "messages": ['
    for number, sender, date, words in messages(count):
        message = {"id": number, "type": "message", "date": date.isoformat()[:19]}
        message |= {"date_unixtime": str(int(date.timestamp())), "from": f"Sender {sender}"}
        message |= {"from_id": f"user{sender}", "text": words}
        message |= {"text_entities": [{"type": "plain", "text": words}]}
        yield "," * (number > 0) + json.dumps(message, indent=1, ensure_ascii=False)
    yield "]}"


def measure(name, pieces, count):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        with path.open("w", encoding="utf-8") as file:
            file.writelines(pieces(count))
        output = subprocess.check_output([sys.executable, "-c", LOAD, path], encoding="utf-8")
        loaded, seconds, megabytes = map(float, output.split())
        assert loaded == count
        return pieces.__name__, f"{count:,}", path.stat().st_size / 1e6, seconds, megabytes


def main():
    jobs = [("a.mbox", mbox, 100_000), ("a.txt", whatsapp, 10**6), ("a.json", telegram, 10**6)]
    show(
        "Loading messages",
        ["format", "messages", "file, MB", "CPU seconds", "peak memory, MiB"],
        (measure(name, pieces, n) for name, pieces, full in jobs for n in (full // 4, full)),
    )


if __name__ == "__main__":
    main()
