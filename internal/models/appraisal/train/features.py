"""A text's words as features. features.go computes the same."""

import re
import zlib
from collections import Counter
from itertools import pairwise

import numpy as np
from scipy import sparse

NEGATIONS = re.compile(
    "no|not|never|nobody|nothing|none|(do|does|did|is|are|was|were|wo|would|ca|could|have|has|should)nt"
)


def features(text: str) -> set[int]:
    """Hash a text's words and pairs of words, marking those that are negated."""
    words, negated = ["."], False
    for word in re.findall(r"[a-z0-9]+|[!?.,;]", re.sub("['\u2019]", "", text.lower())):
        negated = negated and word.isalnum()
        words.append("~" + word if negated else word)
        negated = negated or NEGATIONS.fullmatch(word) is not None
    pairs = [f"{a} {b}" for a, b in pairwise(words)]
    return {zlib.crc32(feature.encode()) for feature in words[1:] + pairs}


def common(texts: list[str], times: int) -> set[int]:
    """Return the features found in at least so many texts."""
    counts = Counter(key for text in texts for key in features(text))
    return {key for key, count in counts.items() if count >= times}


def matrix(texts: list[str], keys: list[int]) -> sparse.csr_array:
    """Mark each text's known features, in a row of unit length."""
    column = {key: i for i, key in enumerate(keys)}
    rows = [sorted(column[key] for key in features(text) if key in column) for text in texts]
    values = [len(row) ** -0.5 for row in rows for _ in row]
    ends = np.cumsum([0] + [len(row) for row in rows], dtype=np.int32)
    columns = np.array([i for row in rows for i in row], np.int32)
    return sparse.csr_array((values, columns, ends), shape=(len(texts), len(keys)))
