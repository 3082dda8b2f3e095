"""Figures and lists as a reader with no statistics would say them."""

from collections.abc import Sequence


def how_often(share: float) -> str:
    """A share of occasions, such as "about 1 time in 20"."""
    if share <= 0 or share >= 1:
        return "never" if share <= 0 else "every time"
    rarer = min(share, 1 - share)
    if rarer > 0.29:
        part, whole = min(((1, 3), (2, 5), (1, 2)), key=lambda f: abs(f[0] / f[1] - rarer))
    else:
        unit = 10 ** (len(str(int(1 / rarer))) - 1)
        step = 1 if rarer > 1 / 12.5 else unit // 2 if rarer > 1 / (5 * unit) else unit
        part, whole = 1, step * round(1 / rarer / step)
    part = part if share < 0.5 else whole - part
    return f"about {part:,} time{'s' * (part > 1)} in {whole:,}"


def series(items: Sequence[str], most: int = 4, word: str = "and") -> str:
    """As in a sentence: "a, b and c", or the first few "and 7 more"."""
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
