"""Documents that were once misread give the words that their samples' key expects."""

import json

import pytest

from forensics_core import InputError
from forensics_core.corpus import read_file

REFUSALS = {
    "pdf-garbled-font.pdf": "Its text layer is junk",
    "pdf-half-scanned.pdf": "Page 2 of 2 is a picture",
    "pdf-stamped-scan.pdf": "stamp.* a scan",
}


@pytest.mark.parametrize("kind", ["docx", "epub", "latex", "odt", "pdf", "rtf", "subtitles", "tei"])
def test_every_sample_is_as_expected(samples, registry, kind):
    key = json.loads((samples / "misread/expected.json").read_text(encoding="utf-8"))
    names = [name for name in key if name.startswith(kind)]
    assert names
    for name in names:
        if "refused" in key[name]:
            with pytest.raises(InputError, match=f"{name}: .*{REFUSALS.get(name, '')}"):
                read_file(samples / "misread" / name, registry)
            continue
        document = read_file(samples / "misread" / name, registry)
        if "words" in key[name]:
            assert len(document.text.split()) == key[name]["words"], name
        else:
            assert document.text.split() == key[name]["text"].split(), name
        assert bool(document.hidden) == ("hidden" in name)


@pytest.mark.parametrize("disguise", ["hidden-words", "white-letters"])
def test_a_disguised_copy_reads_as_its_source(samples, registry, disguise):
    essay = read_file(samples / "disguised" / disguise / "essay.docx", registry)
    source = read_file(samples / "disguised" / disguise / "source.txt", registry)
    assert essay.text.split() == source.text.split()
    assert set(essay.hidden) == {"lorem" if disguise == "hidden-words" else "i"}
