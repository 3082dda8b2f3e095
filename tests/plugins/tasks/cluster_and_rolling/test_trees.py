from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, cut_tree, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

from forensics_plugins.tasks.cluster import partitions
from forensics_plugins.tasks.cluster import scaling as spacing
from forensics_plugins.tasks.cluster.bootstrap import consensus
from forensics_plugins.tasks.cluster.trees import Tree, grown

KINDS = ("ward", "average", "nj")


def scattered(count, seed=0, dimensions=5):
    return squareform(pdist(np.random.default_rng(seed).normal(size=(count, dimensions))))


def paths(tree):
    """The length of the path between every two leaves."""
    below = np.array([[clade >> leaf & 1 for clade in tree.clades] for leaf in range(tree.leaves)])
    return (below[:, None] != below) @ tree.lengths


def splits(tree):
    whole = tree.clades[-1]
    return {min(c, whole ^ c) for c in tree.clades if 1 < c.bit_count() < tree.leaves - 1}


@pytest.mark.parametrize("kind", ["ward", "average"])
def test_heights_and_cuts_are_scipys(kind):
    distances = scattered(30)
    joins, tree = linkage(squareform(distances), kind), grown(distances, kind)
    np.testing.assert_allclose(paths(tree), squareform(cophenet(joins)))
    for count in range(1, 30):
        assert adjusted_rand_score(tree.tops(count), cut_tree(joins, count).ravel()) == 1


@pytest.mark.parametrize("count", [2, 3, 4, 9, 40])
def test_neighbour_joining_recovers_any_tree_from_its_paths(count):
    shape = grown(scattered(count, count), "average")
    true = Tree(count, shape.parents, np.random.default_rng(1).uniform(0.1, 3, 2 * count - 1))
    found = grown(paths(true), "nj")
    np.testing.assert_allclose(paths(found), paths(true), atol=1e-9)
    depths = [
        sum(found.lengths[[c >> leaf & 1 == 1 for c in found.clades]]) for leaf in range(count)
    ]
    assert max(depths) == pytest.approx(paths(true).max() / 2)


@pytest.mark.parametrize("seed", range(5))
def test_neighbour_joining_follows_its_definition(seed):
    distances = scattered(14, seed)
    apart = {(1 << a, 1 << b): distances[a, b] for a in range(14) for b in range(14)}
    nodes, wanted = [1 << leaf for leaf in range(14)], set()
    while len(nodes) > 3:
        sums = {a: sum(apart[a, b] for b in nodes if b != a) for a in nodes}
        scores = {
            (a, b): (len(nodes) - 2) * apart[a, b] - sums[a] - sums[b]
            for a, b in combinations(nodes, 2)
        }
        a, b = min(scores, key=scores.get)
        nodes = [node for node in nodes if node not in (a, b)]
        for c in nodes:
            apart[a | b, c] = apart[c, a | b] = (apart[a, c] + apart[b, c] - apart[a, b]) / 2
        nodes.append(a | b)
        wanted.add(min(a | b, (a | b) ^ (2**14 - 1)))
    assert splits(grown(distances, "nj")) == wanted


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("distances", [scattered(25), np.zeros((6, 6)), 1 - np.eye(6)])
def test_a_tree_can_be_cut_anywhere_and_drawn(kind, distances):
    tree, count = grown(distances, kind), len(distances)
    assert (tree.parents[:-1] > np.arange(2 * count - 2)).all()
    assert (tree.lengths >= 0).all()
    assert [len(set(tree.tops(k))) for k in range(1, count + 1)] == list(range(1, count + 1))
    for clade in tree.clades:
        places = [at for at, leaf in enumerate(tree.order) if clade >> leaf & 1]
        assert places[-1] - places[0] + 1 == clade.bit_count()


def test_newick_quotes_what_would_be_misread():
    tree = Tree(4, np.array([4, 4, 5, 5, 5, -1]), np.array([1, 2, 3, 4, 0.5, 0]), np.full(6, 0.87))
    names = ["a/b.txt", "it's (1), [x]:;", "two_words", "line\nbreak"]
    wanted = "('two_words':3,'line\\nbreak':4,(a/b.txt:1,'it''s (1), [x]:;':2)87:0.5);"
    assert tree.newick(names) == wanted


def test_a_deep_tree_needs_no_recursion():
    parents = np.append([1200, *range(1200, 2399), *range(1201, 2399)], -1)
    tree = Tree(1200, parents, np.ones(2399))
    assert tree.newick([f"t{n}" for n in range(1200)]).count("(") == 1199
    assert sorted(tree.order) == list(range(1200))


@pytest.mark.parametrize("kind", KINDS)
def test_the_consensus_has_the_branches_of_the_majority(kind):
    random, rooted = np.random.default_rng(3), kind != "nj"
    points = random.normal(size=(12, 3))
    trees = [grown(squareform(pdist(random.normal(points, 0.25))), kind) for _ in range(21)]

    def branches(tree):
        return {c for c in tree.clades if 1 < c.bit_count() < 12} if rooted else splits(tree)

    votes = Counter(branch for tree in trees[1:] for branch in branches(tree))
    supported, majority = consensus(trees[0], trees[1:], rooted=rooted)
    assert branches(majority) == {branch for branch, n in votes.items() if n > 10} != set(votes)
    for tree in (supported, majority):
        for clade, share in zip(tree.clades, tree.support, strict=True):
            if (branch := clade if rooted else min(clade, clade ^ 4095)) in branches(tree):
                assert share == votes[branch] / 20


def test_cuts_match_their_definitions():
    distances = scattered(25)
    tree = grown(distances, "ward")
    cuts = partitions.cuts(tree, distances)
    assert [cut["count"] for cut in cuts] == list(range(2, 25))
    for cut in cuts:
        labels = tree.tops(cut["count"])
        width = silhouette_score(distances, labels, metric="precomputed")
        fit = np.corrcoef(squareform(distances), squareform(labels[:, None] != labels))[0, 1]
        assert (cut["silhouette"], cut["correlation"]) == pytest.approx((width, fit), abs=1e-6)


def test_agreement_is_scikit_learns_and_skips_unlabelled_texts():
    random = np.random.default_rng(0)
    for size in (2, 3, 10, 50):
        for first, second in random.integers(3, size=(20, 2, size)).tolist():
            wanted = adjusted_rand_score(first, second)
            assert partitions.adjusted_rand(first, second) == pytest.approx(wanted)
    assert partitions.agreement([1, 1, 1, 2, 2], ["a", "a", "b", "b", None])["purity"] == 3 / 4
    assert partitions.agreement([1, 2], ["a", None]) is None


@pytest.mark.parametrize("count", [10, 250])
def test_the_map_of_a_plane_is_that_plane(count):
    distances = scattered(count, dimensions=2)
    points, shares = spacing.plane(distances)
    np.testing.assert_allclose(squareform(pdist(points)), distances, atol=1e-6)
    assert shares.sum() == pytest.approx(1)


def test_adjusting_removes_what_makes_a_text_far_from_everything():
    random, labels = np.random.default_rng(0), np.repeat(np.arange(4), 10)
    remoteness = random.exponential(2, 40)
    distances = 1.0 * (labels[:, None] != labels) + remoteness[:, None] + remoteness
    plain = grown(spacing.tidied(distances), "average").tops(4)
    adjusted = grown(spacing.adjusted(distances), "average").tops(4)
    assert adjusted_rand_score(labels, plain) < 0.5 < 0.9 < adjusted_rand_score(labels, adjusted)
