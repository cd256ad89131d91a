"""NumPy on columns, in place; and by matrix products, which lose some digits."""

import numpy as np
from workload import Array, Call, Workload

VERSION = "NumPy " + np.__version__


def prepare(work: Workload, name: str, op: str, threads: int) -> Call:
    x, w = work.columns[:-1], work.columns[-1]
    norms = work.once("norms", lambda: np.einsum("dn,dn->n", x, x))
    r_room, room = work.once("room", lambda: np.empty((2, len(w)), np.float32))

    def radii(query: Array, start: int, stop: int) -> Array:
        r: Array = r_room[start:stop]
        diff = room[start:stop]
        r.fill(work.eps)
        for column, q in zip(x[:, start:stop], query, strict=True):
            np.subtract(column, q, out=diff)
            diff *= diff
            r += diff
        return r

    def radii_by_product(queries: Array, start: int, stop: int) -> Array:
        r: Array = (-2 * queries) @ x[:, start:stop]
        r += norms[start:stop]
        r += (queries * queries).sum(-1, keepdims=True) + work.eps
        return np.maximum(r, work.eps, out=r)

    def topk(query: Array, start: int, stop: int) -> tuple[Array, Array]:
        r = (radii_by_product if name == "numpy-blas" else radii)(query, start, stop)
        best: tuple[Array, Array] = work.best(np.divide(w[start:stop], r, out=r), start)
        return best

    def force(query: Array, start: int, stop: int) -> Array:
        r = radii(query, start, stop)
        r *= np.sqrt(r, out=room[start:stop])
        pull = np.divide(w[start:stop], r, out=r)
        return np.asarray(x[:, start:stop] @ pull - query * pull.sum())

    def field(anchors: Array, start: int, stop: int) -> Array:
        total = np.zeros(len(anchors))
        for low in range(start, stop, 256):  # blocks that stay in the cache
            high = min(low + 256, stop)
            r = radii_by_product(anchors, low, high)
            total += np.reciprocal(np.sqrt(r, out=r), out=r) @ w[low:high]
        return total

    if op == "topk":
        return work.shared(op, threads, topk)
    return work.shared(op, threads, force if op == "force" else field)
