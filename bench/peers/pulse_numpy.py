"""The steps of a pulse in NumPy and SciPy, for `orrery bench pulse`.

It starts from the actor's own points and hears the same remarks. Embeddings are drawn before the clock starts.
"kdtree" searches as Helix is specified to: a k-d tree, built again after an insertion, and the nearest hundred ranked.
"scan" finds the true strongest by one matrix product, which is the fastest way that we know in NumPy.
"""

import json
import re
import sys
import time
from collections import Counter, deque
from itertools import combinations
from typing import Any

import numpy as np
import scipy
from scipy.spatial import cKDTree

SOFTENING = 0.05
NEIGHBOURS = 16
PACKETS = 256
RATES = np.array([0.016, 0.010, 0.12, 0.16, 0.016, 0.06, 0.10, 0.02])
COMMON = frozenset(["a", "after", "and", "by", "from", "it", "of", "some", "that", "the", "with"])


def keyphrases(text: str) -> list[str]:
    runs: list[list[str]] = [[]]
    words = re.findall(r"\w+|[^\w\s]", text.lower())
    for word in words:
        if word in COMMON or not word.isalnum():
            runs.append([])
        else:
            runs[-1].append(word)
    degree: Counter[str] = Counter()
    count: Counter[str] = Counter()
    for run in runs:
        for word in run:
            degree[word] += len(run)
            count[word] += 1
    runs.sort(key=lambda run: -sum(degree[word] / count[word] for word in run))
    return [" ".join(run) for run in runs[: min(5, -(-sum(word.isalnum() for word in words) // 15))] if run]


class Field:
    def __init__(self, points: list[list[float]], room: int, method: str) -> None:
        self.n, self.method = len(points), method
        rows = np.zeros((self.n + room, 9), np.float32)
        rows[: self.n] = points
        self.x, self.weight = rows[:, :8].copy(), rows[:, 8].copy()
        self.squares = (self.x * self.x).sum(1) + np.float32(SOFTENING)
        self.warm: dict[int, tuple[int, float]] = {}
        self.due: dict[int, list[int]] = {}
        self.tree: Any = None

    def touch(self, i: int, pulse: int, weight: float) -> None:
        self.weight[i], self.warm[i] = weight, (pulse, weight)
        self.due.setdefault(pulse + 12, []).append(i)

    def age(self, pulse: int) -> None:
        for i in self.due.pop(pulse, []):
            since, weight = self.warm[i]
            self.weight[i] = max(0.04, weight / (1 + ((pulse - since) / 75) ** 2))
            if self.weight[i] > 0.04:
                self.due.setdefault(pulse + max(12, (pulse - since) // 2), []).append(i)

    def insert(self, at: Any, pulse: int) -> None:
        self.x[self.n], self.squares[self.n] = at, at @ at + SOFTENING
        self.touch(self.n, pulse, 0.85)
        self.n, self.tree = self.n + 1, None

    def strongest(self, at: Any) -> tuple[Any, Any]:
        if self.method == "kdtree":
            if self.tree is None:
                self.tree = cKDTree(self.x[: self.n], balanced_tree=False, compact_nodes=False)
            distance, ids = self.tree.query(at, min(100, self.n))
            scores = self.weight[ids] / (distance * distance + SOFTENING)
            best = np.argsort(-scores)[:NEIGHBOURS]
            return ids[best], scores[best]
        at = at.astype(np.float32)
        scores = self.x[: self.n] @ (-2 * at)
        scores += self.squares[: self.n]
        scores += at @ at
        np.divide(self.weight[: self.n], scores, out=scores)
        ids = np.argpartition(scores, -NEIGHBOURS)[-NEIGHBOURS:]
        ids = ids[np.argsort(-scores[ids])]
        return ids, scores[ids]


def shares(scores: Any) -> Any:
    squared = scores * scores + 1e-30
    return squared / squared.sum()


class Actor:
    def __init__(self, request: dict[str, Any], method: str) -> None:
        room = len(request["texts"])
        self.fields = [Field(request["beliefs"], 0, method), Field(request["memories"], room, method)]
        random = np.random.default_rng(1)
        self.projection = 5 * np.linalg.qr(random.normal(size=(384, 8)))[0].astype(np.float32)
        self.vectors = iter(random.normal(size=(room, 6, 384)).astype(np.float32) / np.float32(384**0.5))
        self.anchors = 0.72 * random.normal(size=(512, 8)) / 8**0.5
        self.at, self.velocity, self.source = np.zeros(8), np.zeros(8), np.zeros(8)
        self.identity = self.fields[0].x.mean(0)
        self.places, self.emotions = np.zeros((PACKETS, 8)), np.zeros((PACKETS, 8))
        ages = np.arange(PACKETS)
        self.widths, self.fades = 0.25 + np.outer(ages, RATES), np.exp(-np.outer(ages, RATES))
        self.decay, self.phases = 0.1 * 0.5 ** (ages / 75), np.exp(0.06j * ages)
        self.pulse, self.ambient, self.intensity = 0, 1.0, 0.0
        self.barred: dict[tuple[int, int], int] = {}
        self.together: Counter[tuple[int, ...]] = Counter()
        self.history: deque[str] = deque(maxlen=40)

    def pulls(self, at: Any) -> tuple[Any, Any, Any, list[Any]]:
        found = [field.strongest(at) for field in self.fields]
        places = np.concatenate([field.x[ids] for field, (ids, _) in zip(self.fields, found, strict=True)])
        weights = np.concatenate([field.weight[ids] for field, (ids, _) in zip(self.fields, found, strict=True)])
        return places, weights, np.concatenate([scores for _, scores in found]), [ids for ids, _ in found]

    def attend(self, target: Any) -> tuple[float, float, list[Any]]:
        places, _, scores, _ = self.pulls(self.at)
        force = scores / np.sqrt(((places - self.at) ** 2).sum(1) + SOFTENING)
        ends = np.array([target, self.identity, force @ places / force.sum(), self.source])
        stiffness = np.array([1.0, 0.05, min(force.sum(), 0.25), 0.05 * self.intensity])
        self.velocity = (0.85 * self.velocity + stiffness @ (ends - self.at)) / (1 + stiffness.sum())
        self.at = self.at + self.velocity

        places, weights, scores, ids = self.pulls(self.at)
        here = shares(scores)
        home = shares(weights / (((places - self.identity) ** 2).sum(1) + SOFTENING))
        there = shares(self.pulls(self.anchors[self.pulse * 37 % 512])[2])
        self.ambient += (-(there @ np.log(there)) - self.ambient) / 8
        return float(-(here @ np.log(here))), float(here @ np.log(here / home)), ids

    def feel(self, entropy: float, divergence: float) -> Any:
        self.places[1:], self.emotions[1:] = self.places[:-1], self.emotions[:-1]
        self.places[0], self.emotions[0] = self.at, np.clip(0.02 * entropy - RATES * divergence, -0.5, 0.5)
        offsets = (self.at - self.places) / self.widths
        envelope = self.decay * np.exp(-0.5 * (offsets * offsets).sum(1))
        self.intensity = 1 - np.exp(-abs(envelope @ self.phases) / 2)
        self.source = envelope @ self.places / envelope.sum()
        weights = (envelope * (0.5 + 0.5 * self.phases.real))[:, None] * self.fades
        return (weights * self.emotions).sum(0) / (weights.sum(0) + 0.02)

    def hear(self, text: str) -> int:
        self.pulse += 1
        for field in self.fields:
            field.age(self.pulse)
        phrases = keyphrases(text)
        places = next(self.vectors)[: 1 + len(phrases)] @ self.projection
        entropy, divergence, near = self.attend(places[0])

        shown: list[tuple[int, int]] = []
        for centre in [*([field.strongest(place)[0] for field in self.fields] for place in places[1:]), near]:
            for kind, ids in enumerate(centre):
                free = [(kind, i) for i in ids.tolist() if self.barred.get((kind, i), 0) < self.pulse]
                for item in free[: 2 + kind]:
                    self.barred[item] = self.pulse + 3 + 2 * kind
                    self.fields[kind].touch(item[1], self.pulse, 0.4)
                    shown.append(item)
        self.together.update(combinations(sorted(i for kind, i in shown if kind == 0), 2))
        self.history.append(text)
        briefing = "\n".join([*self.history, *(f"{kind} {i}: {text}" for kind, i in shown)])

        self.fields[1].insert(places[0], self.pulse)
        feeling = self.feel(entropy, divergence)
        if not briefing or not np.isfinite(feeling).all():
            sys.exit("the pulse went wrong")
        return len(shown)


def main() -> None:
    request = json.loads(sys.stdin.readline())
    seconds = {}
    for method in ("kdtree", "scan"):
        actor, times = Actor(request, method), []
        for text in request["texts"]:
            began = time.perf_counter()
            shown = actor.hear(text)
            times.append(time.perf_counter() - began)
            if not shown:
                sys.exit("nothing surfaced")
        seconds[method] = float(np.mean(times))
    print(json.dumps({"version": f"NumPy {np.__version__}, SciPy {scipy.__version__}", **seconds}), flush=True)


if __name__ == "__main__":
    main()
