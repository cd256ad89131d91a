"""Sentence vectors for training, embedded once and kept in a file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def embed(texts: list[str], store: Path) -> NDArray[np.float32]:
    """Return a unit vector per text, computing only those that `store` lacks."""
    known: dict[str, NDArray[np.float32]] = {}
    if store.exists():
        with np.load(store) as saved:
            known = dict(zip(saved["texts"].tolist(), saved["vectors"], strict=True))
    missing = sorted(set(texts) - known.keys())
    if missing:
        from sentence_transformers import SentenceTransformer  # slow to import

        model = SentenceTransformer(MODEL, device="cpu")
        vectors = np.asarray(model.encode(missing, batch_size=64, show_progress_bar=True))
        known.update(zip(missing, vectors, strict=True))
        store.parent.mkdir(parents=True, exist_ok=True)
        with store.open("wb") as file:
            np.savez(file, texts=list(known), vectors=np.stack(list(known.values())))
    return np.stack([known[text] for text in texts])
