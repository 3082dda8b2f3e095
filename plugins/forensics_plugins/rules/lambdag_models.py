"""Interpolated Kneser-Ney models of many samples of sentences, all asked about one text.

With discount D, the probability of the token w after the context h is

    P(w | h) = (max(c(hw) - D, 0) + D * types(h) * P(w | h without its first token)) / c(h)

where c(h) is the sum of c(hw) over all w, and types(h) is the number of w that follow h. For the
longest n-grams, c counts occurrences. For shorter ones, it counts the distinct tokens that come
before them. A context that was never seen is passed over. Below single tokens lies an even
choice among the sample's distinct tokens and one unknown token. Each sentence has start marks
before it, and an end mark after it that is predicted like a token.

Only the contexts of the questioned text are ever looked up. So the n-grams are numbered once for
all samples, and each only as far back as it could matter. Fitting a model is then counting.
"""

import numpy as np

from forensics_core import Floats, Ints, inline, kernel

START, END = -1, -2
"""Marks among the tokens, whose ids are never negative."""
EMPTY, UNASKED = 0, 1
"""The n-gram of no tokens, and a stand-in for every context that the questioned text lacks."""
SHORTER, FIRST, CONTEXT = range(3)
"""What is kept of an n-gram: itself less its first token, that token, and itself less its last."""


def probabilities(
    ids: Ints, sentences: Ints, questioned: Ints, samples: list[Ints], order: int, discount: float
) -> Floats:
    """[sample, token]: each questioned token's probability, with an end mark after each sentence.

    Sentence i is `ids[sentences[i] : sentences[i + 1]]`. `questioned` and each sample list the
    numbers of some sentences.
    """
    drawn = np.concatenate(samples)
    used = np.zeros(len(sentences) - 1, np.bool_)
    used[drawn] = True
    listed = np.concatenate([questioned, np.flatnonzero(used)])
    bounds = np.append(0, np.cumsum(sentences[listed + 1] - sentences[listed] + 1))
    grams, longest, asked = _numbered(ids, sentences[listed], bounds, len(questioned), order)
    places = (np.cumsum(used) + len(questioned) - 1)[drawn]
    edges = np.cumsum([0, *map(len, samples)])
    found = np.empty((len(samples), bounds[len(questioned)]))
    _estimate(grams, longest, asked, bounds, places, edges, discount, found)
    return found


@kernel
def _numbered(
    ids: Ints, starts: Ints, bounds: Ints, questioned: int, order: int
) -> tuple[Ints, Ints, int]:
    """The n-grams, the longest of them that ends at each token, and how many are asked about.

    Those of the first `questioned` sentences come first. Any other n-gram whose context is not
    among them is only counted as a predecessor of a shorter one, so it is not followed further.
    """
    grams: Ints = np.zeros((1024, 3), np.int32)
    slots: Ints = np.zeros(2048, np.int32)
    longest = np.empty(bounds[-1], np.int32)
    # The n-grams that end at the token before, and at this one, by length.
    before, here = np.zeros(order + 1, np.int32), np.zeros(order + 1, np.int32)
    size, asked = order + 1, np.iinfo(np.int32).max
    for gram in range(2, size):  # The runs of start marks.
        grams[gram, SHORTER], grams[gram, FIRST] = gram - 1 if gram > 2 else EMPTY, START
        grams[gram, CONTEXT] = UNASKED
    for sentence in range(len(starts)):
        start, length = starts[sentence], bounds[sentence + 1] - bounds[sentence]
        if size + length * order > len(grams):
            grams, slots = _grown(grams, size, size + length * order)
        for n in range(1, order):
            before[n] = n + 1
        reached = order - 1
        for at in range(length):
            gram, n = EMPTY, 0
            while n < order:
                token = END if at - n == length - 1 else ids[start + at - n] if n <= at else START
                context = before[n] if n <= reached and before[n] < asked else UNASKED
                slot = _slot(grams, slots, gram, token)
                if slots[slot] == EMPTY:
                    grams[size, SHORTER], grams[size, FIRST] = gram, token
                    grams[size, CONTEXT], slots[slot] = context, size
                    size += 1
                gram, n = slots[slot], n + 1
                here[n] = gram
                if context == UNASKED:
                    break
            longest[bounds[sentence] + at], reached = gram, n
            before, here = here, before
        if sentence == questioned - 1:
            asked = size
    return grams[:size], longest, asked


@inline
def _slot(grams: Ints, slots: Ints, shorter: int, token: int) -> int:
    """Where an n-gram stands in the hash table, or else the free place for it."""
    mixed = (np.uint64(shorter) << np.uint64(32)) + np.uint64(token - END)
    mask = len(slots) - 1
    slot = np.int64((mixed * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)) & mask
    while True:
        gram = slots[slot]
        if gram == EMPTY or (grams[gram, SHORTER] == shorter and grams[gram, FIRST] == token):
            return int(slot)
        slot = (slot + 1) & mask


@kernel
def _grown(grams: Ints, size: int, needed: int) -> tuple[Ints, Ints]:
    room = 4 * len(grams)
    while room < needed:
        room *= 2
    larger, slots = np.empty((room, 3), np.int32), np.zeros(2 * room, np.int32)
    for gram in range(size):
        for field in range(3):
            larger[gram, field] = grams[gram, field]
        if gram > UNASKED:
            slot = _slot(larger, slots, grams[gram, SHORTER], grams[gram, FIRST])
            slots[slot] = gram
    return larger, slots


@kernel
def _estimate(
    grams: Ints,
    longest: Ints,
    asked: int,
    bounds: Ints,
    sentences: Ints,
    samples: Ints,
    discount: float,
    found: Floats,
) -> None:
    counts = np.empty(len(grams), np.int32)
    totals, types, chance = np.empty(asked, np.int32), np.empty(asked, np.int32), np.empty(asked)
    for sample in range(len(found)):
        counts[:], totals[:], types[:] = 0, 0, 0
        for sentence in sentences[samples[sample] : samples[sample + 1]]:
            for at in range(bounds[sentence], bounds[sentence + 1]):
                gram = longest[at]
                while gram != EMPTY:  # A new n-gram is a new predecessor of the next shorter.
                    counts[gram] += 1
                    totals[grams[gram, CONTEXT]] += 1
                    if counts[gram] > 1:
                        break
                    types[grams[gram, CONTEXT]] += 1
                    gram = grams[gram, SHORTER]
        chance[EMPTY], totals[UNASKED] = 1 / (types[EMPTY] + 1), 0
        for gram in range(UNASKED + 1, asked):  # Each was numbered after its shorter one.
            context, chance[gram] = grams[gram, CONTEXT], chance[grams[gram, SHORTER]]
            if totals[context]:
                spare = discount * types[context] * chance[gram]
                chance[gram] = (max(counts[gram] - discount, 0) + spare) / totals[context]
        for at in range(found.shape[1]):
            found[sample, at] = chance[longest[at]]
