"""The usual shortcut: find the nearest hundred, and rank only those by gravity."""

import numpy as np
import scipy
from scipy.spatial import cKDTree
from workload import Array, Call, Workload

VERSION = "SciPy " + scipy.__version__


def prepare(work: Workload, _name: str, _op: str, threads: int) -> Call:
    tree = work.once("tree", lambda: cKDTree(work.arrays["points"][:, :-1]))
    weights = work.columns[-1]
    nearest = min(max(100, work.k), len(weights))

    # All queries go in one call, so that Python's overhead is not counted.
    def search(first: int, count: int) -> Array:
        found = tree.query(work.queries(first, count), nearest, workers=threads)
        distances, ids = (array.reshape(count, nearest) for array in found)
        scores = weights[ids] / (distances**2 + work.eps)
        best = np.argpartition(scores, -work.k)[:, -work.k :]
        return np.take_along_axis(ids, best, 1)

    return search
