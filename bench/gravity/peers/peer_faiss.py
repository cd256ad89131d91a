"""FAISS's flat indexes. It has no weights, so for gravity it finds the nearest."""

from typing import Any

import faiss
from workload import Call, Workload

VERSION = f"FAISS {faiss.__version__} ({faiss.get_compile_options().strip()})"


def prepare(work: Workload, _name: str, op: str, threads: int) -> Call:
    def build() -> Any:
        dot = op == "dot"
        rows = work.arrays.pop("vectors") if dot else work.arrays["points"][:, :-1]
        index = (faiss.IndexFlatIP if dot else faiss.IndexFlatL2)(rows.shape[1])
        index.add(rows)
        return index

    index = work.once("inner" if op == "dot" else "flat", build)
    batch = 64 if op == "topk-batch" else 1

    def search(first: int, count: int) -> Any:
        faiss.omp_set_num_threads(threads)
        queries = work.queries(first, count, "probes" if op == "dot" else "queries")
        return [index.search(queries[i : i + batch], work.k)[1] for i in range(0, count, batch)]

    return search
