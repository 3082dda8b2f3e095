"""A dictionary of word n-grams of several lengths at once."""

from dataclasses import dataclass

import numpy as np

from forensics_core import Builder, Dictionaries, Ints, Keys, Places, Texts, Tokens, ngram_keys
from forensics_plugins.dictionaries.ngrams import Length, WordNgrams


@dataclass(frozen=True)
class Phrases(Builder):
    """Counts of every run of 1 to n tokens."""

    n: Length = 2

    def build(self, texts: Texts) -> Dictionaries:
        return Dictionaries.count(texts.tokens, self._keys)

    def locate(self, texts: Texts, keys: Keys) -> Places:
        each = [WordNgrams(n).locate(texts, keys) for n in range(1, self.n + 1)]
        joined = {field: np.concatenate([vars(p)[field] for p in each]) for field in vars(each[0])}
        order = np.lexsort((joined["starts"], joined["texts"]))
        return Places(**{field: values[order] for field, values in joined.items()})

    def _keys(self, tokens: Tokens) -> tuple[Keys, Ints]:
        symbols = tokens.vocabulary.keys[tokens.ids]
        each = [ngram_keys(symbols, tokens.bounds, n) for n in range(1, self.n + 1)]
        rows = [(keys, bounds.tolist()) for keys, bounds in each]
        by_text = [
            keys[at[text] : at[text + 1]] for text in range(len(tokens)) for keys, at in rows
        ]
        return np.concatenate(by_text), np.sum([bounds for _, bounds in each], axis=0)
