"""Texts as they are, for measures that need no dictionary."""

from forensics_core import Builder, Texts


class WordLists(Builder):
    """Each text as a list of its tokens."""

    def build(self, texts: Texts) -> list[list[str]]:
        return [texts.tokens[text] for text in range(len(texts))]


class Strings(Builder):
    """Each text as a string."""

    def build(self, texts: Texts) -> list[str]:
        return texts.strings


class Bytes(Builder):
    """Each text as UTF-8."""

    def build(self, texts: Texts) -> list[bytes]:
        return [text.encode(errors="replace") for text in texts.strings]
