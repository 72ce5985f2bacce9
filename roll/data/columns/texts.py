"""Free text: telling it from codes and identifiers, and turning it into n-grams."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

# Saved models depend on these four. The n-grams of words come first, and then those of characters.
BUCKETS = 1 << 20
MOST_CHARACTERS = 10_000
# Scripts that put no spaces between words. Each of their characters counts as a word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = rf"[{UNSPACED}]|[^\W{UNSPACED}]+|[^\w\s]"

# Letters that touch a digit are part of a code.
_WORD = re.compile(rf"[{UNSPACED}]|(?<![^\W_])[^\W\d_{UNSPACED}]{{2,}}(?![^\W_])")
_SAMPLED, _FEWEST_DIFFERENT_WORDS = 300, 20


def words_per_text(texts: pd.Index) -> float:
    """The mean number of words in a sample, or 0 if they are only a fixed few, as in ORD-EU-17."""
    sample = texts[:: len(texts) // _SAMPLED + 1]
    words = [word for text in sample for word in _WORD.findall(text[:MOST_CHARACTERS])]
    return len(words) / len(sample) if len(set(words)) > _FEWEST_DIFFERENT_WORDS else 0


class Corpus:
    """A text column's distinct values. All folds share it, so each text is hashed only once."""

    def __init__(self, texts: pd.Index | list[str]) -> None:
        self._texts = texts

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self._texts,)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.array([*map(len, self._texts)])

    @cached_property
    def ngrams(self) -> sparse.csr_array:
        """Which hashed n-grams each text has: (texts, BUCKETS), with both halves of length one.

        They are of one or two words, and of three or four characters.
        """
        from sklearn.feature_extraction.text import HashingVectorizer
        from sklearn.preprocessing import normalize

        settings = {"n_features": BUCKETS // 2, "binary": True, "norm": None, "dtype": np.float32}
        texts = [text[:MOST_CHARACTERS].casefold() for text in self._texts]
        words = HashingVectorizer(token_pattern=_TOKEN, ngram_range=(1, 2), **settings)
        characters = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 4), **settings)
        # Words recur, so cutting up each distinct one is much faster than cutting up each text.
        has_piece, pieces = _pieces(texts)
        by_character = sparse.csr_array(has_piece @ characters.transform(pieces)).sign()
        halves = [normalize(half, copy=False) for half in (words.transform(texts), by_character)]
        return sparse.csr_array(sparse.hstack(halves, format="csr"))


def _pieces(texts: list[str]) -> tuple[sparse.csr_array, list[str]]:
    """The distinct stretches between spaces, and which texts have them: (texts, pieces)."""
    numbers, found, ends = {"": 0}, list[int](), [0]
    for text in texts:
        found += [numbers.setdefault(piece, len(numbers)) for piece in text.split()]
        ends.append(len(found))
    parts = np.ones(len(found), np.float32), np.array(found, np.int32), np.array(ends, np.int32)
    return sparse.csr_array(parts, shape=(len(texts), len(numbers))), list(numbers)
