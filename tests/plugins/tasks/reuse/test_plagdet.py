"""The scorer, on cases worked out by hand from its definition."""

from math import log2

import pytest

from benchmarks.plagdet import cases_in, plagdet


def span(start, end, source_start, source_end, source="s"):
    return ("d", start, end, source, source_start, source_end)


CASE = span(0, 100, 0, 100)
WORKED = {
    "exact": ([CASE], [CASE], (1, 1, 1, 1)),
    "half of it": ([CASE], [span(0, 50, 0, 50)], (2 / 3, 1, 1 / 2, 1)),
    "both sides count": ([CASE], [span(0, 100, 0, 300)], (2 / 3, 1 / 2, 1, 1)),
    "in two": ([CASE], [span(0, 50, 0, 50), span(50, 100, 50, 100)], (1 / log2(3), 1, 1, 2)),
    "twice covers once": ([CASE], [span(0, 50, 0, 50)] * 2, (2 / 3 / log2(3), 1, 1 / 2, 2)),
    "a small false alarm": ([CASE], [CASE, span(200, 201, 200, 201)], (2 / 3, 1 / 2, 1, 1)),
    "a small miss": ([CASE, span(200, 201, 200, 201)], [CASE], (2 / 3, 1, 1 / 2, 1)),
    "one over two": (
        [CASE, span(200, 300, 200, 300)],
        [span(0, 300, 0, 300)],
        (4 / 5, 2 / 3, 1, 1),
    ),
    "wrong place in the source": ([CASE], [span(0, 100, 100, 200)], (0, 0, 0, 1)),
    "wrong source": ([CASE], [span(0, 100, 0, 100, "other")], (0, 0, 0, 1)),
    "nothing found": ([CASE], [], (0, 0, 0, 1)),
    "nothing to find": ([], [CASE], (0, 0, 0, 1)),
    "rightly nothing": ([], [], (1, 1, 1, 1)),
}


@pytest.mark.parametrize("name", WORKED)
def test_worked_cases(name):
    cases, detections, expected = WORKED[name]
    assert plagdet(cases, detections) == pytest.approx(expected)


def test_truth_gives_offsets_and_lengths(tmp_path):
    (tmp_path / "a.xml").write_text(
        '<document reference="d"><feature name="about"/><feature name="plagiarism" this_offset="5" '
        'this_length="10" source_reference="s" source_offset="7" source_length="20"/></document>',
        encoding="utf-8",
    )
    assert cases_in(tmp_path) == [span(5, 15, 7, 27)]
