"""Numba with fastmath: columns, eight dimensions unrolled, blocks that vectorise."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from workload import Array, Call, Workload

VERSION = "Numba " + numba.__version__
BLOCK = 2048

Number = Any  # a float32, or an index, within compiled code
jit: Callable[[Callable[..., Any]], Callable[..., Any]] = numba.njit(fastmath=True, nogil=True, error_model="numpy")


@jit
def radius(x: Array, i: Number, q: tuple[Number, ...], eps: Number) -> Number:
    near = (x[0, i] - q[0]) ** 2 + (x[1, i] - q[1]) ** 2
    near += (x[2, i] - q[2]) ** 2 + (x[3, i] - q[3]) ** 2
    far = (x[4, i] - q[4]) ** 2 + (x[5, i] - q[5]) ** 2
    far += (x[6, i] - q[6]) ** 2 + (x[7, i] - q[7]) ** 2
    return eps + near + far


@jit
def held(q: Array) -> tuple[Number, ...]:
    return q[0], q[1], q[2], q[3], q[4], q[5], q[6], q[7]


@jit
def topk(x: Array, query: Array, start: int, stop: int, eps: Number, k: int) -> Any:
    q, block = held(query), np.empty(BLOCK // 8, np.float32)
    scores, ids = np.full(k, -1, np.float32), np.zeros(k, np.int64)
    for low in range(start, stop, len(block)):
        size, floor, above = min(len(block), stop - low), scores[k - 1], False
        for j in range(size):
            i = np.uint64(low + j)  # unsigned, or a test for negative indices stays in
            block[j] = x[8, i] / radius(x, i, q, eps)
            above |= block[j] > floor
        for j in range(size if above else 0):
            if block[j] > scores[k - 1]:
                at = k - 1
                while at > 0 and scores[at - 1] < block[j]:
                    scores[at], ids[at] = scores[at - 1], ids[at - 1]
                    at -= 1
                scores[at], ids[at] = block[j], low + j
    return scores, ids


@jit
def force(x: Array, query: Array, start: int, stop: int, eps: Number) -> Array:
    q, total = held(query), np.zeros(8)
    for low in range(start, stop, BLOCK):
        f0 = f1 = f2 = f3 = f4 = f5 = f6 = f7 = np.float32(0)
        for j in range(min(BLOCK, stop - low)):
            i = np.uint64(low + j)
            inverse = np.float32(1) / np.sqrt(radius(x, i, q, eps))
            pull = x[8, i] * inverse * inverse * inverse
            f0 += (x[0, i] - q[0]) * pull
            f1 += (x[1, i] - q[1]) * pull
            f2 += (x[2, i] - q[2]) * pull
            f3 += (x[3, i] - q[3]) * pull
            f4 += (x[4, i] - q[4]) * pull
            f5 += (x[5, i] - q[5]) * pull
            f6 += (x[6, i] - q[6]) * pull
            f7 += (x[7, i] - q[7]) * pull
        for d, f in enumerate((f0, f1, f2, f3, f4, f5, f6, f7)):
            total[d] += f
    return total


@jit
def field(x: Array, anchors: Array, start: int, stop: int, eps: Number) -> Array:
    total = np.zeros(len(anchors))
    for low in range(start, stop, BLOCK):
        for a in range(len(anchors)):
            q, potential = held(anchors[a]), np.float32(0)
            for j in range(min(BLOCK, stop - low)):
                i = np.uint64(low + j)
                potential += x[8, i] / np.sqrt(radius(x, i, q, eps))
            total[a] += potential
    return total


def prepare(work: Workload, _name: str, op: str, threads: int) -> Call:
    kernel = {"topk": topk, "force": force, "field": field}[op]
    more = (work.eps, work.k) if op == "topk" else (work.eps,)
    call = work.shared(op, threads, lambda q, start, stop: kernel(work.columns, q, start, stop, *more))
    call(0, 1)  # compiles
    return call
