"""Hybrid search as it is usually built: SQLite FTS5 and a FAISS flat index.

Arguments: a folder with texts.txt and vectors.f32, the dimensions, the threads.
Each line of input is a JSON query, answered by a line with its time and hits.
"""

import json
import re
import sqlite3
import sys
import time
from pathlib import Path

import faiss  # type: ignore[import-untyped, unused-ignore]
import numpy as np

DEPTH = 100
LIMIT = 10
RANK_OFFSET = 60  # reciprocal rank fusion's usual constant
# FTS5 is far slower with these left in, and the memory leaves them out too.
STOP_WORDS = {"a", "about", "and", "did", "does", "i", "the", "what", "where"}


def main() -> None:
    folder, dims, threads = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    faiss.omp_set_num_threads(threads)
    index = faiss.IndexFlatIP(dims)
    index.add(np.memmap(folder / "vectors.f32", "<f4", "r").reshape(-1, dims))
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE turns USING fts5(text, tokenize = porter)")
    with (folder / "texts.txt").open(encoding="utf-8") as texts:
        db.executemany("INSERT INTO turns(rowid, text) VALUES (?, ?)", enumerate(texts))
    db.execute("INSERT INTO turns(turns) VALUES ('optimize')")
    db.commit()
    version = f"SQLite {sqlite3.sqlite_version} FTS5 + FAISS {faiss.__version__} flat"

    for line in sys.stdin:
        query = json.loads(line)
        vector = np.array([query["vector"]], dtype=np.float32)
        start = time.perf_counter()
        words = re.findall(r"\w+", query["text"].lower())
        match = " OR ".join(f'"{word}"' for word in words if word not in STOP_WORDS)
        lexical = db.execute(
            "SELECT rowid FROM turns WHERE turns MATCH ? ORDER BY bm25(turns) LIMIT ?",
            (match, DEPTH),
        )
        scores: dict[int, float] = {}
        for ranking in [row for (row,) in lexical], index.search(vector, DEPTH)[1][0]:
            for rank, row in enumerate(map(int, ranking)):
                scores[row] = scores.get(row, 0.0) + 1 / (RANK_OFFSET + rank)
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:LIMIT]
        for row in best:
            db.execute("SELECT text FROM turns WHERE rowid = ?", (row,)).fetchone()
        seconds = time.perf_counter() - start
        reply = {"version": version, "seconds": seconds, "hits": best}
        print(json.dumps(reply), flush=True)


main()
