"""PDF pages drawn by hand, as typesetters, scanners and cheats draw them."""

import codecs
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from forensics_core import InputError
from forensics_plugins.readers.pdf import read
from formats import drawn_pdf

# Model-written.
PROSE = (
    "The ferry left before dawn and nobody on the landing stage waved. We stood by the rail, "
    "counted the lamps along the shore, and wondered whether the letter had reached your sister "
    "in time. By noon the wind had dropped, so the cook brought soup up on deck and told us "
    "about the winter when the whole estuary froze over."
)
PICTURE = "q {} cm BI /W {} /H {} /BPC 8 /CS /G /F /AHx ID {}> EI Q "


def text(words, x=72, y=700, size=11, setting=""):
    return f"q {setting} BT /F {size} Tf {x} {y} Td <{words.encode('cp1252').hex()}> Tj ET Q "


def lines(count, seed=0, words=7):
    chance = random.Random(seed)
    return [" ".join(chance.sample(PROSE.lower().split(), words)) for _ in range(count)]


def block(rows, x=72, y=700, size=11, leading=14, setting=""):
    return "".join(text(row, x, y - leading * n, size, setting) for n, row in enumerate(rows))


def picture(rows, place="595 0 0 842 0 0"):
    return PICTURE.format(place, len(rows[0]), len(rows), b"".join(map(bytes, rows)).hex())


def print_like(count):
    return ([[255] * 300] * 6 + [[0, 255, 255, 255] * 75] * 8) * count + [[255] * 300] * 6


def words(*pages, **options):
    return read(drawn_pdf(pages, **options), None).text.split()


def flat(*groups):
    return " ".join(row for rows in groups for row in rows).split()


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("stagger", [0, 5])
@pytest.mark.parametrize("by_row", [True, False])
def test_columns_are_read_one_after_the_other(columns, stagger, by_row):
    texts = [lines(8, seed, words=4) for seed in range(columns)]
    places = [(column, row) for column in range(columns) for row in range(8)]
    page = text("A title that runs across the whole of the page, from one side to the other", y=740)
    for column, row in sorted(places, key=lambda place: place[by_row]):
        page += text(texts[column][row], 40 + 180 * column, 700 - 14 * row - stagger * (column % 2))
    assert words(page)[16:] == flat(*texts)


def test_a_dialogue_is_not_columns():
    said = lines(6)
    page = "".join(text("ANN", y=700 - 14 * n) + text(said[n], 150, 700 - 14 * n) for n in range(6))
    assert words(page) == flat(f"ANN {line}" for line in said)


@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (540, 1)])
@pytest.mark.parametrize("first", [True, False])
def test_line_numbers_are_left_out(x, step, first):
    body = [*lines(14), "12 boats came in 1999"]
    numbers = "".join(text(str(n), x, 714 - 14 * n) for n in range(step, 16, step))
    assert words(numbers + block(body) if first else block(body) + numbers) == flat(body)


def test_line_numbers_typed_into_the_lines_are_left_out():
    assert words(block(f"{n} {line}" for n, line in enumerate(lines(8), 1))) == flat(lines(8))


@pytest.mark.parametrize("y", [790, 50])
@pytest.mark.parametrize("numbered", [True, False])
def test_heads_that_change_with_the_chapter_are_left_out(y, numbered):
    titles = ["Dawn"] * 2 + ["The Rail"] * 2 + ["Soup"] * 3 + ["Ice"] * 2 + ["Noon"]
    pages = [
        block(lines(6, n)) + text(f"{n + 7} {title}" if numbered else title, y=y)
        for n, title in enumerate(titles)
    ]
    assert words(*pages) == flat(*(lines(6, n) for n in range(10)))


def test_the_head_of_a_short_essay_is_left_out_but_not_a_heading():
    pages = [
        text(f"Smith {n}", 480, 800) + text(f"Part {n}", y=750, size=18) + block(lines(6, n))
        for n in (1, 2)
    ]
    assert words(*pages) == flat(["Part 1"], lines(6, 1), ["Part 2"], lines(6, 2))


@pytest.mark.parametrize("size", [8, 11])
def test_footnotes_and_their_marks_are_left_out(size):
    cited = "BT /F 11 Tf 72 600 Td (it froze.) Tj /F 7 Tf 4 Ts (1) Tj /F 11 Tf 0 Ts ( Ten m) Tj "
    cited += "/F 7 Tf 4 Ts (2) Tj /F 11 Tf 0 Ts ( of the har-) Tj ET "
    note = f"BT /F 6 Tf 3 Ts 72 80 Td (1) Tj /F {size} Tf 0 Ts ( See Ray, who says) Tj ET "
    first = block(lines(6)) + cited + note + text("much more.", y=68, size=size)
    assert words(first, block(["bour", *lines(5)])) == flat(
        lines(6), ["it froze. Ten m2 of the harbour"], lines(5)
    )


def test_a_footnote_may_go_on_overleaf_but_small_quotations_stay():
    pages = [
        block(lines(9)) + text("1 See Ray, who", y=70, size=8),
        block(lines(9, 1)) + text("says much more.", y=72, size=8),
        block(lines(9, 2))
        + block(["A quoted passage of", "3 short lines"], y=570, size=9, leading=11),
    ]
    assert words(*pages) == flat(
        *(lines(9, n) for n in range(3)), ["A quoted passage of 3 short lines"]
    )


def test_a_drop_cap_joins_its_word_and_a_watermark_is_left_out():
    page = block(["obody waved", "from the stage"], x=97) + text("N", y=686, size=32)
    page += block(lines(4), y=672) + text("DRAFT", 0, 0, 60, ".7 .7 -.7 .7 200 200 cm .7 g")
    assert words(page) == flat(["Nobody waved from the stage"], lines(4))


@pytest.mark.parametrize("setting", ["1 g", ".97 .98 1 rg", "3 Tr", "/Clear gs", "/F 1 Tf"])
def test_unseen_words_are_left_out_and_reported(setting):
    plain = "0 g 0 Tr /Opaque gs /F 11 Tf"
    shown = "".join(f"({word} ) Tj {setting} (lorem ) Tj {plain} " for word in ("one", "two"))
    reading = read(drawn_pdf([f"BT /F 11 Tf 72 700 Td {shown} (three) Tj ET"]), None)
    assert (reading.text, reading.hidden) == ("one two three", ("lorem", "lorem"))


def test_white_letters_are_spaces_and_tiny_ones_are_nothing():
    page = "BT /F 11 Tf 72 700 Td (the) Tj 1 g (i) Tj 0 g (har) Tj "
    page += "/F 1 Tf (x) Tj /F 11 Tf (bour) Tj ET"
    reading = read(drawn_pdf([page]), None)
    assert (reading.text, reading.hidden) == ("the harbour", ("i", "x"))


@pytest.mark.parametrize(
    ("page", "seen"),
    [
        ("0 0 .4 rg 60 690 200 30 re f " + text("word", setting="1 g"), True),
        (picture([[20]], "200 0 0 30 60 690") + text("word", setting="1 g"), True),
        (text("word", setting="1 g 1 Tr"), True),
        ("BT /F 1 Tf 11 0 0 11 72 700 Tm (word) Tj ET ", True),
        ("q 60 690 200 30 re f Q " + text("word"), False),
        (text("word") + "q 1 g 60 690 200 30 re f Q ", False),
        ("0 0 .4 rg 60 100 200 30 re f " + text("word", setting="1 g"), False),
    ],
    ids=["on a shape", "on a picture", "outlined", "scaled", "on black", "covered", "far from it"],
)
def test_what_lies_behind_a_word_decides(page, seen):
    reading = read(drawn_pdf([page + "0 g " + block(lines(8), y=600)]), None)
    assert reading.text.split() == ["word"] * seen + flat(lines(8))
    assert reading.hidden == ("word",) * (not seen)


@pytest.mark.parametrize("count", [2, 12])
def test_an_ocr_layer_is_text(count):
    scan = picture(print_like(40))
    for page in (scan + block(lines(count), setting="3 Tr"), block(lines(12)) + scan):
        reading = read(drawn_pdf([page]), None)
        assert reading.text.split()[:14] == flat(lines(2))
        assert not reading.hidden


@pytest.mark.parametrize(
    "scan",
    [
        picture([[230]]),
        picture([[230]]) + text("Scanned with an app", y=20),
        picture(print_like(1), "300 0 0 20 72 700"),
        picture(print_like(9), "300 0 0 132 72 500") + text("My essay"),
        picture(print_like(14), "0 300 -200 0 400 300"),
    ],
    ids=["whole", "stamped", "one line", "pasted", "sideways"],
)
def test_one_scanned_page_is_refused_by_number(scan):
    with pytest.raises(InputError, match=r"Page 3 of 3 is a picture.*OCR"):
        words(block(lines(9)), block(lines(9, 1)), scan)


def test_blank_pages_covers_and_figures_are_no_scans():
    photograph = picture([list(range(n, n + 100)) for n in range(100)], "300 0 0 200 72 400")
    pages = [picture([[40]]), block(lines(9)), "1 g 0 0 595 842 re f", photograph]
    pages.append(picture(print_like(1) + [[255] * 200 + [0] * 100] * 150, "300 0 0 170 72 400"))
    pages += [photograph + text("The ferry", y=380), block(lines(9, 1)), block(lines(9, 2))]
    assert words(*pages) == flat(lines(9), ["The ferry"], lines(9, 1), lines(9, 2))


def shuffled(seed):
    letters = "abcdefghijklmnopqrstuvwxyz"
    return PROSE.translate(str.maketrans(letters, "".join(random.Random(seed).sample(letters, 26))))


@pytest.mark.parametrize(
    "junk",
    [
        "".join(chr(ord(c) - 29) if c.isalpha() else c for c in PROSE),
        "".join(chr(33 + list(dict.fromkeys(PROSE)).index(c)) for c in PROSE),
        codecs.encode(PROSE, "rot13"),
        shuffled(1),
        ("Вечером мы долго сидели у реки и говорили. " * 7).encode("cp1251").decode("cp1252"),
    ],
    ids=["shifted", "in order of use", "rotated", "shuffled", "cyrillic"],
)
def test_a_junk_page_is_refused_by_number(junk):
    with pytest.raises(InputError, match=r"junk: page 2 of 2 .*OCR"):
        words(block(lines(9)), block(junk[at : at + 60] for at in range(0, len(junk), 60)))


@pytest.mark.parametrize(
    "prose",
    [
        PROSE.upper(),
        "Strc prst skrz krk, rekl vlk a zmrzl. Ctvrty den prsel dest a smrk se trasl ve vetru.",
        "Die Herbststürme schlugen längst durchs Schiffsdeck, nichts schützt vorm Angstschweiß.",
        "Mae'r cwch wrth y bwlch, a'r dwr yn llwyd rhwng y creigiau drwy gydol y bore hwn.",
        "1999 (12.5%) 2000 (13.1%) 2001 (14.7%) 2002 (15.2%) 2003 (16.9%) 2004 (17.3%)",
    ],
)
def test_real_text_is_not_junk(prose):
    assert words(text(prose)) == prose.split()


def test_arabic_is_spelt_in_order_ligatures_included():
    letters = {"A": "ا", "B": "ل", "C": "س", "D": "لا", "E": "م", "F": "ف", "G": "ي"}
    assert words(text("EDCBA GF"), letters=letters) == ["في", "السلام"]


def test_threads_read_at_once():
    files = [drawn_pdf([block(lines(20, n))] * 2) for n in range(8)] * 10
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda data: read(data, None).text.split(), files))
    assert texts == [flat(lines(20, n)) * 2 for n in range(8)] * 10
