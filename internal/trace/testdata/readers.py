"""Check the tables that TestOtherReaders wrote with pyarrow, pandas, Polars and DuckDB."""

import hashlib
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

folder = Path(sys.argv[1])
ticks, events = folder / "ticks.parquet", folder / "events.parquet"
rows = 65536 + 10
times = [1700000000000000001 + i for i in range(3)]
vectors = [[0.5, -1.0, 2.0], None, [0.0, 0.0, 0.0]]

tables = sorted(folder.glob("*.parquet"))
assert len(tables) == 13, tables
for path in tables:
    table = pq.read_table(path)
    table.validate(full=True)
    assert pq.read_metadata(path).metadata[b"orrery.format"] == b"1"
    copy = pa.ipc.open_file(path.with_suffix(".arrow")).read_all()
    copy.validate(full=True)
    assert copy.equals(table), (path, copy.schema, table.schema)
    assert len(pd.read_parquet(path)) == len(pl.read_parquet(path)) == len(table)
    assert duckdb.read_parquet(str(path)).shape == table.shape
    if "time" in table.column_names:
        assert table.schema.field("time").type == pa.timestamp("ns", "UTC")

table = pq.read_table(ticks)
assert [f"{field.name} {field.type}" for field in table.schema] == [
    "tick int64",
    "time timestamp[ns, tz=UTC]",
    "time_ns int64",
    "world string",
    "mode string",
    "phase string",
    "action string",
    "pulse bool",
    "pulse_state string",
    "feeling string",
    "stress double",
    "anxiety double",
]
assert table["stress"].to_pylist() == [i / 3 for i in range(rows)]
assert table["pulse"].to_pylist() == [i % 7 == 0 for i in range(rows)]
assert table["world"][rows - 1].as_py() == hashlib.sha256(b"%d" % (rows - 1)).hexdigest()
assert pq.read_metadata(ticks).num_row_groups == 5
assert pq.read_metadata(ticks).row_group(0).column(8).compression == "ZSTD"
assert pl.DataFrame(table).equals(pl.read_parquet(ticks))
# Filters use the files' statistics, so wrong ones would lose rows.
late = (rows - 2) / 3
assert pl.scan_parquet(ticks).filter(pl.col("stress") > late).collect()["tick"].to_list() == [rows]
assert pq.read_table(ticks, filters=[("stress", ">", late)])["tick"].to_pylist() == [rows]
query = "select tick, mode from read_parquet(?) where stress > ? and world >= '0'"
assert duckdb.execute(query, [str(ticks), late]).fetchall() == [(rows, "SLEEP")]

table = pq.read_table(events)
assert table["vector"].to_pylist() == vectors
assert table.schema.field("vector").type.value_type == pa.float32()
assert table["stress"].to_pylist() == [0.0, None, 0.25]
assert table["text"][0].as_py() == "naïve 猫 🙂"
assert pl.read_parquet(events)["vector"].to_list() == vectors
assert pl.read_parquet(events)["time"].dt.epoch("ns").to_list() == times
assert [t.value for t in pd.read_parquet(events)["time"]] == times
query = "select time_ns, vector from read_parquet(?) order by time_ns"
assert duckdb.execute(query, [str(events)]).fetchall() == list(zip(times, vectors, strict=True))
assert pq.read_table(folder / "points.parquet")["x7"].equals(pa.chunked_array([[1.5]], pa.float32()))

frame = pd.DataFrame(
    {
        "x0": pd.array([1, 1, 0.5], dtype="float32"),
        "n": pd.array([1, None, 3], dtype="Int64"),
    }
)
frame.to_parquet(folder / "from-pandas.parquet")
