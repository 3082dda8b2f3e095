"""Neighbour joining (Saitou and Nei), rooted at the middle of its longest path."""

import numpy as np

from forensics_core import Floats, Ints, kernel


def joined(distances: Floats) -> tuple[Ints, Floats]:
    """Each node's parent and branch length, numbered as a `Tree` needs them."""
    leaves = len(distances)
    above, lengths = np.full(2 * leaves - 2, -1), np.zeros(2 * leaves - 2)
    _join(np.array(distances, np.float64, order="C"), above, lengths)
    parents, branches = _rooted(above, np.maximum(lengths, 0), leaves)
    order = _cutting_order(parents, distances)
    numbers = np.append(np.argsort(order), -1)
    return numbers[parents[order]], branches[order]


@kernel
def _join(distances: Floats, above: Ints, lengths: Floats) -> None:
    """The unjoined nodes stay in the first `left` rows, so each search reads whole runs."""
    leaves = len(distances)
    nodes, sums = np.arange(leaves), np.zeros(leaves)
    for row in range(leaves):
        distances[row, row] = 0
        for column in range(leaves):
            sums[row] += distances[row, column]
    for left in range(leaves, 2, -1):
        least, a, b, weight = np.inf, 0, 1, left - 2.0
        for row in range(1, left):
            bar, better = least + sums[row], 0
            for column in range(row):  # Counting, unlike a minimum, uses vector instructions.
                better += weight * distances[row, column] - sums[column] < bar
            for column in range(row if better else 0):
                score = weight * distances[row, column] - sums[column] - sums[row]
                if score < least:
                    least, a, b = score, column, row
        apart, new, last = distances[a, b], 2 * leaves - left, left - 1
        lengths[nodes[a]] = (apart + (sums[a] - sums[b]) / weight) / 2
        lengths[nodes[b]] = apart - lengths[nodes[a]]
        above[nodes[a]] = above[nodes[b]] = new
        total = 0.0
        for other in range(left):
            distance = (distances[a, other] + distances[b, other] - apart) / 2
            if other != a and other != b:
                sums[other] -= distance + apart
                distances[a, other] = distances[other, a] = distance
                total += distance
        nodes[a], sums[a] = new, total
        nodes[b], sums[b] = nodes[last], sums[last]
        for other in range(last):
            distances[b, other] = distances[other, b] = distances[last, other]
        distances[b, b] = 0
    lower, upper = min(nodes[0], nodes[1]), max(nodes[0], nodes[1])
    above[lower], lengths[lower] = upper, distances[0, 1]


def _rooted(above: Ints, lengths: Floats, leaves: int) -> tuple[Ints, Floats]:
    """The same tree with one more node, its root, midway between the two farthest leaves."""
    parents, lengths, root = np.append(above, -1), np.append(lengths, 0), len(above)
    for _ in range(2):  # The leaf farthest from anywhere is one end of a longest path.
        depths = _depths(parents, lengths)
        depths[parents < 0] = -1
        end = int(depths[:leaves].argmax())
        if _ == 0:
            _hang(parents, lengths, end, -1, 0)
    node, middle = end, depths[end] / 2
    while depths[parents[node]] > middle:
        node = int(parents[node])
    upper, below = int(parents[node]), depths[node] - middle
    _hang(parents, lengths, upper, root, max(lengths[node] - below, 0))
    parents[node], lengths[node] = root, below
    return parents, lengths


def _hang(parents: Ints, lengths: Floats, node: int, parent: int, length: float) -> None:
    """Give a node a new parent, and turn around the path from it to the old top."""
    while node >= 0:
        upper, above = int(parents[node]), float(lengths[node])
        parents[node], lengths[node] = parent, length
        node, parent, length = upper, node, above


def _depths(parents: Ints, lengths: Floats) -> Floats:
    depths = np.zeros(len(parents))
    for node in _downwards(parents):
        depths[node] = depths[parents[node]] + lengths[node] if parents[node] >= 0 else 0
    return depths


def _downwards(parents: Ints) -> list[int]:
    """The nodes, each after its parent."""
    children: dict[int, list[int]] = {}
    for node, parent in enumerate(parents.tolist()):
        children.setdefault(parent, []).append(node)
    found = children[-1]
    for node in found:
        found.extend(children.get(node, ()))
    return found


def _cutting_order(parents: Ints, distances: Floats) -> Ints:
    """Such a tree has no heights, so joins go by Ward's cost, never before a join below them."""
    members = {leaf: [leaf] for leaf in range(len(distances))}
    sums, spreads, costs = (np.zeros(len(parents)) for _ in range(3))
    upwards = _downwards(parents)[::-1]
    for node in upwards[:-1]:
        parent, own = int(parents[node]), members.pop(node)
        if (sibling := members.setdefault(parent, own)) is not own:
            sums[parent] += np.square(distances[np.ix_(own, sibling)]).sum()
            sibling.extend(own)
        sums[parent] += sums[node]
        spreads[parent] += sums[node] / len(own)
        costs[parent] = max(costs[parent], costs[node])
        if sibling is not own:
            costs[parent] = max(costs[parent], sums[parent] / len(sibling) - spreads[parent])
    joins = np.array([node for node in upwards if node >= len(distances)])
    return np.append(np.arange(len(distances)), joins[np.argsort(costs[joins], kind="stable")])
