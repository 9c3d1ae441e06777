"""A vector for each common English and Portuguese word, so that training reaches words that it never saw.

A linear model over the sum of these vectors is the same as one weight for each word. That is what ships:
neither the vectors nor the model that made them is needed at run time.
"""

import tempfile
from pathlib import Path

import numpy as np

from loam_tui.routing.words import plain

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS = {"en": 14_000, "pt": 12_000}
CACHE = Path(tempfile.gettempdir()) / "loam-word-vectors.npz"


def word_vectors() -> tuple[list[str], np.ndarray]:
    """The words as the classifier spells them, and their centred vectors of length one."""
    if not CACHE.exists():
        from sentence_transformers import SentenceTransformer
        from wordfreq import top_n_list

        spellings: dict[str, str] = {}
        for language, number in WORDS.items():
            for word in top_n_list(language, number):
                if word.isalpha() and len(word) > 2 and plain(word).isascii():
                    spellings.setdefault(plain(word), word)
        vectors = SentenceTransformer(ENCODER).encode(list(spellings.values()), batch_size=256)
        np.savez(CACHE, words=list(spellings), vectors=vectors)
    saved = np.load(CACHE)
    vectors = saved["vectors"] - saved["vectors"].mean(axis=0)
    return saved["words"].tolist(), vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
