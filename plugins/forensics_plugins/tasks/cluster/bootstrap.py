"""Support for a tree's branches, from resampled texts. It needs nothing of a method's insides.

Each text is cut into blocks, which are dealt at random into two halves. A random half varies
about as a bootstrap sample does, and repeats no passage, which would mislead a compressor. The
method measures all the halves once; a replicate then takes either half of each text, so one
deal serves many replicates.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from forensics_core import Batch, Document, FittedView, Floats, Method, distance_matrix, sampling
from forensics_plugins.tasks.cluster.trees import Tree

BLOCK, FEWEST_BLOCKS, MOST_BLOCKS = 100, 8, 64
"""Words in a block, within these numbers of blocks for a text."""
PER_DEAL = 10
"""Replicates from one deal."""
WORDS, PAIRED_WORDS = 2_000_000, 10_000_000
"""What default deals may cost together: in words, and in words times texts where pairs are slow."""


def affordable(method: Method, batch: Batch) -> int:
    """The deals that a run makes unasked. This goes by size, as a clock would change the answer."""
    words = int(batch.lengths.sum())
    measures = (FittedView.of(view, batch).measure.worker for view in method.unlabelled_views)
    if all(measure.workers == "own" for measure in measures):
        return max(WORDS // words, 2)
    return max(min(WORDS // words, PAIRED_WORDS // (words * len(batch))), 1)


def resampled(
    methods: Sequence[Method], batch: Batch, replicates: int, deals: int, seed: int
) -> Iterator[tuple[Method, Floats]]:
    """For each method and replicate, the distances among the texts. Methods share the halves."""
    random, blocks = np.random.default_rng(seed), [_blocks(batch, i) for i in range(len(batch))]
    for deal in range(deals):
        halves = batch.fresh([half for own in blocks for half in _halves(own, random)])
        draws = [random.integers(2, size=len(batch)) for _ in range(deal, replicates, deals)]
        for method in methods:
            distances = distance_matrix(method, halves, symmetric=True)
            for chosen in 2 * np.arange(len(batch)) + np.array(draws):
                yield method, distances[np.ix_(chosen, chosen)]


def _blocks(batch: Batch, text: int) -> list[Document]:
    words = int(batch.lengths[text])
    count = min(max(words // BLOCK, FEWEST_BLOCKS), MOST_BLOCKS, words)
    edges = [words * block // count for block in range(count + 1)]
    return list(sampling.excerpts(batch, text, list(pairwise(edges))))


def _halves(blocks: list[Document], random: np.random.Generator) -> Iterator[Document]:
    dealt = random.permutation(len(blocks))
    for half in (dealt[::2], dealt[1::2] if len(blocks) > 1 else dealt):
        yield replace(blocks[0], text="".join(blocks[at].text for at in sorted(half)))


def consensus(tree: Tree, others: Iterable[Tree], *, rooted: bool) -> tuple[Tree, Tree]:
    """The tree with its support, and the tree of the branches that most of the others have."""
    votes, lengths, count = Counter[int](), defaultdict[int, float](float), 0
    for other in others:
        branches = _branches(other, rooted)
        votes.update(set(branches))
        for branch, length in zip(branches, other.lengths.tolist(), strict=True):
            lengths[branch] += length
        count += 1
    leaves, whole = tree.leaves, tree.clades[-1]
    kept = [b for b, n in votes.items() if 2 * n > count and 1 < b.bit_count() < leaves]
    nodes = [*tree.clades[:leaves], *sorted(kept, key=lambda b: (b.bit_count(), b)), whole]
    parents, tops = np.full(len(nodes), -1), {1 << leaf: leaf for leaf in range(leaves)}
    for node, clade in enumerate(nodes[leaves:], leaves):
        for below in [top for top in tops if top & clade]:
            parents[tops.pop(below)] = node
        tops[clade] = node
    means = np.array([lengths[clade] / max(votes[clade], 1) for clade in nodes])

    def shares(branches: list[int]) -> Floats:
        return np.array([votes[b] / count if 1 < b.bit_count() < leaves else 1 for b in branches])

    supported = replace(tree, support=shares(_branches(tree, rooted)))
    return supported, Tree(leaves, parents, means, shares(nodes))


def _branches(tree: Tree, rooted: bool) -> list[int]:
    """Without a root, a branch is known by the smaller of the two sets that it separates."""
    if rooted:
        return tree.clades
    whole = tree.clades[-1]
    return [min(c, whole ^ c, key=lambda side: (side.bit_count(), side)) for c in tree.clades]
