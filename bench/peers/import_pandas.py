"""Times pandas reading an event file, with its times parsed: by its default engine, and by pyarrow's."""

import json
import sys
import time
from collections.abc import Callable, Iterable

import pandas as pd

CHUNK = 100_000  # whole, a gigabyte of JSON lines takes pandas many gigabytes, and longer


def measure(name: str, read: Callable[[], Iterable[pd.DataFrame]]) -> dict[str, object]:
    began, rows = time.perf_counter(), 0
    for frame in read():
        rows += len(pd.to_datetime(frame["time"], format="ISO8601", utc=True))
    return {"name": name, "rows": rows, "seconds": time.perf_counter() - began}


def main() -> None:
    request = json.loads(sys.stdin.readline())
    path = request["path"]
    if request["format"] == "csv":
        results = [
            measure("pandas", lambda: pd.read_csv(path, chunksize=CHUNK)),
            measure("pandas, engine=pyarrow", lambda: [pd.read_csv(path, engine="pyarrow")]),
        ]
    else:
        results = [
            measure("pandas", lambda: pd.read_json(path, lines=True, chunksize=CHUNK)),
            measure("pandas, engine=pyarrow", lambda: [pd.read_json(path, lines=True, engine="pyarrow")]),
        ]
    print(json.dumps(results), flush=True)


if __name__ == "__main__":
    main()
