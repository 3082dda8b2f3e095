"""Loading: many small files, slow formats on one core and on two, and a million messages."""

import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from forensics_core import Registry, load
from forensics_core.runtime import Runtime, running
from timing import CORPORA, best, process, show

sys.path.append(str(Path(__file__).parents[1]))
import formats

SENDERS = ("Ann Lee", "Bo Roy", "Cy Fox")
LINES = {
    "chat.txt": ("", "{date:%d/%m/%Y, %H:%M} - {sender}: {text}\n"),
    "table.csv": ("author,date,text\n", "{sender},{date:%Y-%m-%d %H:%M},{text}\n"),
    "table.jsonl": ("", '{{"author": "{sender}", "date": "{date}", "text": "{text}"}}\n'),
}


def small_files(name, registry):
    paths = list((CORPORA / name / "known").rglob("*.txt"))
    bare = best(lambda: [path.read_bytes().decode(errors="replace") for path in paths], 7)
    return (
        name,
        len(paths),
        bare,
        best(lambda: load(CORPORA / name / "known", registry=registry), 7),
    )


def slow_files(suffix, make, folder, registry):
    paths = sorted((CORPORA / "federalist").rglob("*.txt"))
    texts = [path.read_bytes().decode("ascii", "ignore").split() for path in paths]
    for number in range(500):
        words = texts[number % len(texts)]
        lines = [" ".join(words[at : at + 12]) for at in range(0, len(words), 12)]
        formats.write(folder, {f"{number}{suffix}": make(lines)})
    seconds = []
    for jobs in (1, 2):
        with running(Runtime(jobs)):
            seconds.append(best(lambda: load(folder, registry=registry), 2))
    return suffix, *seconds


def messages(path, count):
    header, line = LINES[path.name]
    with path.open("w", encoding="utf-8") as file:
        file.write(header)
        for number in range(count):
            date = datetime(2020, 1, 1) + timedelta(minutes=number)
            text = f"message {number} says that we shall meet at the quay by noon or a little later"
            file.write(line.format(date=date, sender=SENDERS[number % 3], text=text))
    loading = f"load({str(path)!r}, since='2020-01-01')"
    code = f"from forensics_core import load; assert len({loading}) == {count}"
    cost = process(sys.executable, "-c", code, repeats=1)
    return path.name, count, cost.seconds, cost.megabytes


def main():
    registry = Registry()
    rows = [small_files(name, registry) for name in ("c50", "italian")]
    show("Plain text (seconds)", ["corpus", "files", "bare reads", "load"], rows)
    makers = {
        ".pdf": lambda lines: formats.pdf([lines[at : at + 50] for at in range(0, len(lines), 50)]),
        ".docx": lambda lines: formats.docx("".join(map(formats.docx_paragraph, lines))),
    }
    with tempfile.TemporaryDirectory() as scratch:
        rows = [slow_files(s, make, Path(scratch, s), registry) for s, make in makers.items()]
        show("500 files (seconds)", ["format", "one core", "two cores"], rows)
        rows = [messages(Path(scratch, name), n) for name in LINES for n in (100_000, 1_000_000)]
        show("Messages, whole process", ["file", "messages", "seconds", "MiB"], rows)


if __name__ == "__main__":
    main()
