"""The Federalist papers, from Project Gutenberg's file, as a case."""

import hashlib
import os
import re
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from forensics_core.errors import InputError
from forensics_core.runner import outputs

ADDRESS = (
    "https://raw.githubusercontent.com/GITenberg/The-Federalist-Papers_18/"
    "fc8172eca561443699d3b0fd6c0387e89f0d9f00/18.txt"
)
SHA256 = "ee0484c2e0f03f1b64743db6eb16f66588262d902c119145033e1bc4d24c9ce5"
LARGEST = 1 << 22
SECONDS = 30
# The file credits No. 58 to Madison; it is usually counted among the disputed.
DISPUTED = {*range(49, 59), 62, 63}
TASK = """\
# The Federalist papers, by Hamilton, Madison and Jay, from Project Gutenberg (ebook 18).
task = "attribute"
methods = ["auto", "fcd"]

[corpus]
known = "known"
questioned = "questioned"
"""


def federalist(folder: str | os.PathLike[str], source: str = ADDRESS) -> Path:
    """Lay out the case in a folder and return its task file. `source` is an address or a file."""
    root = Path(folder)
    copy = root / "pg18.txt"
    kept = source == ADDRESS and copy.is_file()
    data = _fetched(str(copy) if kept else source)
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise InputError(
            f"'{copy if kept else source}' is not the expected edition: its SHA-256 should be "
            f"{SHA256}. Supply the file at {ADDRESS}, unchanged, with --source FILE."
        )
    text = data.decode("ascii")
    outputs.write(
        root, {**papers(text), "task.toml": TASK, **({} if kept else {copy.name: text})}, keep=True
    )
    return root / "task.toml"


def papers(text: str) -> dict[str, str]:
    """Each paper's path in the case and its text, from the salutation to the signature."""
    body = text.replace("\r\n", "\n").partition("End of the Project Gutenberg")[0]
    _, *parts = re.split(r"(?m)^ ?FEDERALIST\.? No\. (\d+)\s*$", body)
    found: dict[str, str] = {}
    for number, paper in zip(map(int, parts[::2]), parts[1::2], strict=True):
        head, essay = re.split(r"To the People of the State of New York[:.]", paper, maxsplit=1)
        byline = re.findall(r"(?m)^ *((?:HAMILTON|MADISON|JAY).*)", head)[0].strip().lower()
        place = (
            "questioned" if number in DISPUTED else "joint" if " " in byline else f"known/{byline}"
        )
        # No. 70 is printed twice; the first stays.
        found.setdefault(
            f"{place}/federalist_{number:02}.txt", essay.partition("PUBLIUS")[0].strip()
        )
    return found


def _fetched(source: str) -> bytes:
    remote = source.startswith(("http://", "https://"))
    try:
        with urlopen(source, timeout=SECONDS) if remote else open(source, "rb") as stream:
            return bytes(stream.read(LARGEST))
    except (OSError, HTTPException, ValueError) as error:
        trouble = "download (are you offline?)" if remote else "read"
        raise InputError(
            f"Could not {trouble} '{source}': {getattr(error, 'reason', error)}. Get the file "
            f"18.txt (pg18.txt) from {ADDRESS} another way, and supply it with --source FILE."
        ) from None
