"""The data that every peer gets, and what they share."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Answers `count` queries from `first` on: ids for a search, numbers for a sum.
# The field takes the queries as its anchors.
Call = Callable[[int, int], Any]

# Answers for the points from `start` to `stop` alone. A search returns scores and ids.
Part = Callable[[Array, int, int], Any]


@dataclass
class Workload:
    k: int = 0
    eps: np.float32 = field(default_factory=np.float32)
    arrays: dict[str, Array] = field(default_factory=dict)
    built: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def columns(self) -> Array:
        """A row for each coordinate, and last the weights."""
        return np.ascontiguousarray(self.arrays["points"].T)

    def queries(self, first: int, count: int, name: str = "queries") -> Array:
        return self.arrays[name].take(range(first, first + count), 0, mode="wrap")

    def once(self, name: str, build: Callable[[], Any]) -> Any:
        if name not in self.built:
            self.built[name] = build()
        return self.built[name]

    def best(self, scores: Array, start: int) -> tuple[Array, Array]:
        """The k highest scores, in any order, and their ids."""
        ids = np.argpartition(scores, -min(self.k, len(scores)))[-self.k :]
        return scores[ids], ids + start

    def shared(self, op: str, threads: int, part: Part) -> Call:
        """Gives each thread a stretch of the points, and joins their answers."""
        n = self.columns.shape[1]
        threads = min(threads, max(1, n // 50_000))
        edges = [n * i // threads for i in range(threads + 1)]
        pool = ThreadPoolExecutor(threads)

        def whole(query: Array) -> Any:
            others = [pool.submit(part, query, edges[i], edges[i + 1]) for i in range(1, threads)]
            mine = part(query, 0, edges[1])
            if not others:
                return mine[1] if op == "topk" else mine
            parts = [mine, *(other.result() for other in others)]
            if op != "topk":
                return sum(parts)
            scores, ids = (np.concatenate(column) for column in zip(*parts, strict=True))
            return ids[self.best(scores, 0)[1]]

        if op == "field":
            return lambda first, count: whole(self.queries(first, count))
        return lambda first, count: [whole(q) for q in self.queries(first, count)]
