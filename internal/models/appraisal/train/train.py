"""Learn the appraisal's weights.

Usage: train.py DATA VECTORS WEIGHTS

DATA holds the folders xed and goemotions. VECTORS is a file that keeps the
embeddings between runs. Only the train split is learned from. The scores that
this prints are on the tune split; TestHeldOut in package models gives the rest.

A text's input is a row of its vector, its words and a 1. Its outputs are logits:
the eight emotions, and then the kinds of message.
"""

import struct
import sys
from pathlib import Path
from typing import Any

import corpora
import features
import frames
import numpy as np
import targets
import torch
from corpora import Line
from numpy.typing import NDArray
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression
from vectors import embed

Floats = NDArray[np.floating[Any]]

DIM, UNITS, WHEEL = 384, 384, len(targets.EMOTIONS)
EPOCHS, BATCH = 20, 128
VECTOR_SCALE = 15.0  # brings a unit vector's numbers near unit variance
NETWORK_SHARE, LINEAR_SHARE = 0.55, 0.5  # of an emotion's logit
# Scaling a feature loosens or tightens the penalty on its weight.
WORD_SCALE, HINT_SCALE = 1.3, 0.12
FRAMED_WEIGHT, JOINED_WEIGHT = 0.5, 0.3
MUTING = 0.75  # as in learned.go


def inputs(lines: list[Line], keys: list[int], store: Path) -> sparse.csr_array:
    """Return a row for each line."""
    texts = [line.text for line in lines]
    parts = [embed(texts, store), features.matrix(texts, keys), np.ones((len(texts), 1))]
    return sparse.hstack([sparse.csr_array(part) for part in parts]).tocsr()


def regress(x: sparse.csr_array, y: Floats, weight: Floats) -> Floats:
    """Fit a logistic regression to each column of y. A soft target is part yes and part no."""
    twice, answer = sparse.vstack([x, x]).tocsr()[:, :-1], np.repeat([1, 0], len(y))
    columns = []
    for target in y.T:
        share = np.concatenate([weight * target, weight * (1 - target)])
        used = share > 0
        fit = LogisticRegression(C=3, max_iter=300).fit(twice[used], answer[used], share[used])
        columns.append(np.append(fit.coef_[0], fit.intercept_))
    return np.stack(columns, axis=1)


def fit_network(vectors: Floats, y: Floats, weight: Floats) -> tuple[Floats, Floats]:
    """Fit one hidden layer from vectors to emotions. Each layer's last row is its bias."""
    torch.manual_seed(0)
    xs, ys, ws = (torch.tensor(array, dtype=torch.float32) for array in (vectors * VECTOR_SCALE, y, weight[:, None]))
    first, second = torch.nn.Linear(DIM, UNITS), torch.nn.Linear(UNITS, WHEEL)
    net = torch.nn.Sequential(torch.nn.Dropout(0.3), first, torch.nn.ReLU(), torch.nn.Dropout(0.55), second)
    optimizer = torch.optim.AdamW(net.parameters(), weight_decay=0.1)
    steps = len(xs) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, EPOCHS * steps, pct_start=0.1)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(xs))[: steps * BATCH].view(steps, BATCH):
            loss = torch.nn.functional.binary_cross_entropy_with_logits(net(xs[rows]), ys[rows], ws[rows])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
            schedule.step()
    return (
        torch.vstack([first.weight.T * VECTOR_SCALE, first.bias]).detach().numpy(),
        torch.vstack([second.weight.T, second.bias]).detach().numpy(),
    )


def fit_kinds(x: sparse.csr_array, lines: list[Line], weight: Floats, hints: Floats) -> Floats:
    """Fit the kinds of message, given also the hints: logits learned on the public corpora.

    The hints bring the words that the messages lack. They are linear in the
    input, so they fold into its weights.
    """
    scale = np.concatenate([np.ones(DIM), np.full(x.shape[1] - DIM - 1, WORD_SCALE), [0]])
    hints = hints * HINT_SCALE
    hints[-1] -= (x @ hints).mean(axis=0)
    both = sparse.hstack([x.multiply(scale), sparse.csr_array(x @ hints)]).tocsr()
    kinds = [list(targets.KINDS).index(targets.kind_of(line)) for line in lines]
    fit = LogisticRegression(C=30, max_iter=500).fit(both, kinds, weight)
    direct, hinted = np.split(fit.coef_.T, [len(scale)])
    folded: Floats = direct * scale[:, None] + hints @ hinted
    folded[-1] += fit.intercept_
    return folded


def weighted(*groups: tuple[list[Line], float]) -> tuple[list[Line], Floats]:
    """Join groups of lines, giving each line its group's weight. A line needs a label."""
    pairs = [(line, weight) for lines, weight in groups for line in lines if line.labels]
    return [line for line, _ in pairs], np.array([weight for _, weight in pairs])


def pack(matrix: Floats) -> bytes:
    """Encode a matrix for weights.go: its shape, a step for each column, and a byte a number."""
    steps = (np.abs(matrix).max(axis=0) / 127).astype("<f4")
    counts = np.round(matrix / steps).astype(np.int8)
    return bytes(struct.pack("<2I", *matrix.shape) + steps.tobytes() + counts.tobytes())


def report(logits: Floats, lines: list[Line]) -> None:
    """Print macro F1, naming the strongest emotion and any other that passes a threshold."""
    neutral = special.softmax(logits[:, WHEEL:], axis=1)[:, [list(targets.KINDS).index("neutral")]]
    truth = np.array(targets.wheel(lines))
    emotions = special.expit(logits[:, :WHEEL]) * (1 - MUTING * neutral)
    for threshold in 0.15, 0.2, 0.25:
        named = emotions >= np.minimum(threshold, emotions.max(axis=1, keepdims=True))
        score = np.mean(2 * (named & truth).sum(0) / (named.sum(0) + truth.sum(0)))
        print(f"XED tune split, threshold {threshold}: macro F1 {score:.3f}")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    data, store, destination = map(Path, sys.argv[1:])
    torch.set_num_threads(1)  # the same sums on any number of cores
    xed, neutral, reddit = (
        [line for line in read(data) if line.split == "train"]
        for read in (corpora.xed, corpora.xed_neutral, corpora.goemotions)
    )
    public, written = xed + neutral + reddit, corpora.messages("train")
    messages, message_weight = weighted(
        (written, 1.0), (frames.framed(), FRAMED_WEIGHT), (targets.joined(written), JOINED_WEIGHT)
    )
    keys = sorted(
        features.common([line.text for line in public], 3)
        | features.common([line.text for line in written + frames.framed()], 1)
    )

    groups = [(xed, 1.0), (list(map(targets.on_the_wheel, reddit)), targets.GOEMOTIONS_WEIGHT)]
    lines, weight = weighted(*groups)
    emotions = regress(inputs(lines, keys, store), np.array(targets.wheel(lines), float), weight)
    guesses = np.array([targets.hints(line) for line in public])
    hints = regress(inputs(public, keys, store), guesses, np.ones(len(public)))
    kinds = fit_kinds(inputs(messages, keys, store), messages, message_weight, np.hstack([emotions, hints]))
    linear = np.hstack([emotions * LINEAR_SHARE, kinds])

    lines, weight = weighted(*groups, (list(map(targets.emotions_of_kind, written)), targets.MESSAGE_WEIGHT))
    vectors = embed([line.text for line in lines], store)
    hidden, out = fit_network(vectors, np.array(targets.wheel(lines), float), weight)
    out *= NETWORK_SHARE

    bias = linear[-1] + np.pad(out[-1], (0, len(targets.KINDS)))
    meaning = np.array([(*row[:2], kind == "neutral") for kind, row in targets.KINDS.items()])
    matrices = [hidden[:-1], hidden[-1:], out[:-1], linear[:DIM], linear[DIM:-1], bias[None]]
    destination.write_bytes(b"".join(map(pack, [*matrices, meaning])) + np.array(keys, "<u4").tobytes())

    tune = [line for line in corpora.xed(data) if line.split == "tune"]
    x = inputs(tune, keys, store)
    logits = x @ linear
    logits[:, :WHEEL] += np.maximum(x[:, :DIM] @ hidden[:-1] + hidden[-1], 0) @ out[:-1] + out[-1]
    report(logits, tune)


if __name__ == "__main__":
    main()
