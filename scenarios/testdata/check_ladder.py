"""Recomputes a ladder's figures from its tables: intervals with SciPy, and recall from a LoCoMo file."""

import json
import re
import sys

import pandas as pd
from scipy import stats

folder = sys.argv[1]
results = pd.read_parquet(f"{folder}/results.parquet")
comparisons = pd.read_parquet(f"{folder}/comparisons.parquet").query("task == 'all'")
assert len(comparisons) > 0

for c in comparisons.itertuples():
    marks = results[results.metric == c.metric].pivot_table("score", ["replicate", "task", "item"], "rung")
    clusters = (marks[c.rung] - marks[c.against]).groupby("replicate").agg(["sum", "count"])
    assert abs(clusters["sum"].sum() / clusters["count"].sum() - c.difference) < 1e-9, c
    if len(clusters) < 6 or c.low == c.high:
        continue  # so few resamples differ that a percentile falls between two of them
    interval = stats.bootstrap(
        (clusters["sum"], clusters["count"]),
        lambda sums, counts, axis: sums.sum(axis) / counts.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=50_000,
        rng=1,
    ).confidence_interval
    print(f"{c.rung:16} {c.low:+.4f} to {c.high:+.4f}; SciPy {interval.low:+.4f} to {interval.high:+.4f}")
    slack = max(0.04 * (c.high - c.low), 1.01 / clusters["count"].sum())
    assert abs(interval.low - c.low) < slack and abs(interval.high - c.high) < slack, c

if len(sys.argv) > 2:
    with open(sys.argv[2]) as file:
        samples = {sample["sample_id"]: sample for sample in json.load(file)}
    turns = {
        name: {turn["dia_id"] for part in sample["conversation"].values() if isinstance(part, list) for turn in part}
        for name, sample in samples.items()
    }
    recalls = []
    for row in pd.read_parquet(f"{folder}/retrievals.parquet").itertuples():
        assert len(set(row.ids)) == len(row.ids) and set(row.ids) <= turns[row.sample_id]
        qa = samples[row.sample_id]["qa"][row.question]
        named = {f"D{int(a)}:{int(b)}" for a, b in re.findall(r"D:?(\d+):(\d+)", " ".join(qa["evidence"]))}
        evidence = named & turns[row.sample_id]
        if evidence and qa["category"] != 5:
            recalls.append((row.rung, len(evidence & set(row.ids[:10])) / len(evidence)))
    mine = pd.DataFrame(recalls, columns=["rung", "recall"]).groupby("rung").recall.mean()
    summary = pd.read_parquet(f"{folder}/summary.parquet").query("task == 'all' and metric == 'recall@10'")
    table = summary.pivot_table("mean", "rung", "split")
    print(table.round(3))
    assert (mine - table["all"]).abs().max() < 1e-9
    assert table.loc["full"].min() >= 0.75
