"""One text gives the same words in every form that it is saved in."""

import textwrap
import unicodedata
from html.entities import codepoint2name

import pytest

from forensics_core import distances, inspect
from formats import docx, docx_paragraph, epub, pdf, tei, write

# Model-written.
PARAGRAPHS = [
    "L’été où ma sœur est partie, nous habitions près d’une rivière étroite. Chaque matin, le "
    "garçon du meunier déposait deux œufs et du pain brûlé devant la fenêtre.",
    "« Êtes-vous sûre qu’elle reviendra à Noël ? » demandait-il, naïf. Je répondais "
    "invariablement que personne, hélas, n’en savait rien… Ça l’étonnait toujours.",
]
TEXT = "\n\n".join(PARAGRAPHS)


def test_a_french_text_has_no_distance_between_its_forms(tmp_path):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
    entities = body.translate({c: f"&{name};" for c, name in codepoint2name.items() if c > 127})
    lines = textwrap.wrap(TEXT.replace("invariablement", "invaria-\0blement"), 60)
    lines = "\0".join(lines).replace("-\0\0", "-\0").split("\0")
    forms = {
        "utf8.txt": TEXT,
        "utf16.txt": TEXT.encode("utf-16"),
        "cp1252.txt": TEXT.encode("cp1252"),
        "nfd.txt": unicodedata.normalize("NFD", TEXT),
        "crlf.txt": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        "a.html": f"<html><head><title>Titre</title></head><body>{entities}</body></html>",
        "a.xml": tei(body),
        "a.docx": docx("".join(map(docx_paragraph, PARAGRAPHS))),
        "a.pdf": pdf([lines[:3], lines[3:]]),
        "a.epub": epub({"a": body}, ["a"]),
        "a.md": TEXT.replace("rivière", "*rivière*"),
        "z-other.txt": PARAGRAPHS[0],
    }
    matrix = distances(write(tmp_path, forms), methods="fcd").matrix("fcd")
    assert not matrix[:-1, :-1].any()
    assert matrix[-1, :-1].all()


@pytest.mark.parametrize("ending", [TEXT, "Il a bu un café."])
def test_a_first_accent_after_400_kb(tmp_path, ending):
    text = "Nous avons longtemps suivi la route sans rien dire.\n" * 8000 + ending
    write(tmp_path, {"a.txt": text.encode("cp1252"), "b.txt": text})
    assert not distances(tmp_path, methods="fcd").matrix("fcd").any()


def test_the_tei_samples_have_the_same_words(samples, tmp_path):
    write(tmp_path, {path.name: path.read_bytes() for path in samples.glob("tei-*.xml")})
    assert [(pair.source, pair.exact) for pair in inspect(tmp_path).duplicates] == [
        ("tei-plain.xml", True)
    ]
