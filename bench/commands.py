"""Times Orrery's commands, dashboard, MCP server and Go API on a small and a large input.

    python bench/commands.py --texts emobank.csv --orrery orrery [--orrery another-build]

The texts are the column `text` of a CSV file. Each becomes a message, two minutes after the
last. The result is a table in Markdown, with a column for each build and size. The
first build should be that of this source tree.
"""

import argparse
import csv
import json
import math
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain
from pathlib import Path

HASHING = "--set models.embedder=hashing"
QUESTION = "What did Ann say about the money?"
TOKEN = "a-token-for-timing-only"
Row = tuple[str, str]


def write_inputs(folder: Path, texts: list[str], size: int) -> None:
    start, draws = datetime(2030, 1, 1, 8, tzinfo=UTC), random.Random(size)
    with (folder / "chat.csv").open("w", newline="", encoding="utf-8") as chat:
        rows = csv.writer(chat)
        rows.writerow(["time", "from", "text"])
        for n in range(size):
            when = (start + timedelta(minutes=2 * n)).isoformat()
            rows.writerow([when, ["Ann", "Bo", "Cy"][n % 3], texts[n % len(texts)]])
    with (folder / "series.csv").open("w") as series:
        level = 0.0
        print("time,mood", file=series)
        for n in range(5 * size):
            level = 0.8 * level + draws.gauss(0, 0.3)
            when = (start + timedelta(hours=n)).isoformat()
            print(f"{when},{1 / (1 + math.exp(-level)):.5f}", file=series)


def seconds(x: float) -> str:
    return f"{x * 1000:.2g} ms" if x < 0.1 else f"{x:.2f} s" if x < 10 else f"{x:.0f} s"


def median_time(calls: list[Callable[[], object]]) -> str:
    times = []
    for call in calls:
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return seconds(statistics.median(times))


class Build:
    """One program, at work in a folder that has the inputs."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder = program, folder

    def start(self, line: str, *more: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.program, *line.split(), *more],
            cwd=self.folder,
            env=os.environ | {"ORRERY_TOKEN": TOKEN},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def command(self, line: str, *more: str, cost: bool = False) -> str:
        began = time.perf_counter()
        process = self.start(line, *more)
        assert process.stdin and process.stdout
        process.stdin.close()
        said = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"orrery {line} failed:\n{said[-2000:]}")
        took = seconds(time.perf_counter() - began)
        if not cost:
            return took
        disk = sum(file.stat().st_size for file in (self.folder / "run").rglob("*")) / 1e6
        cpu, memory = seconds(used.ru_utime + used.ru_stime), used.ru_maxrss * 1024 / 1e6
        return f"{took}; {cpu} of CPU, {memory:.0f} MB, {disk:.0f} MB on disk"

    def slider(self, ticks: list[int]) -> str:
        server = self.start("dashboard run --listen 127.0.0.1:0")
        assert server.stdout
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))

            def step(tick: int) -> Callable[[], object]:
                request = urllib.request.Request(f"{address}/api/view?tick={tick}")
                request.add_header("Authorization", f"Bearer {TOKEN}")
                return lambda: urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()

            return median_time([step(tick) for tick in ticks])
        finally:
            server.terminate()
            server.wait()

    def mcp(self) -> Iterator[Row]:
        server = self.start(f"mcp --store mem {HASHING}")

        def ask(method: str, params: dict[str, object]) -> None:
            assert server.stdin and server.stdout
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            reply = json.loads(next(line for line in server.stdout if line.startswith("{")))
            if "error" in reply or reply["result"].get("isError"):
                sys.exit(f"{method} failed: {reply}")

        def call(tool: str, **arguments: str) -> Callable[[], object]:
            return lambda: ask("tools/call", {"name": tool, "arguments": arguments})

        try:
            client = {"name": "timing", "version": "1"}
            ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
            yield "MCP `observe`", median_time([call("observe", text=f"I live at number {n}.") for n in range(21)])
            yield "MCP `recall`", median_time([call("recall", text=f"Who spoke of {n} years?") for n in range(21)])
        finally:
            server.terminate()
            server.wait()

    def rows(self, size: int) -> Iterator[Row]:
        run = self.command
        yield "`import`", run("import chat.csv --out chat.jsonl")
        yield "`run --no-report`", run(f"run chat.jsonl --out run --no-report {HASHING}", cost=True)
        last = json.loads((self.folder / "run/manifest.json").read_text())["ticks"]
        ticks = [last * n // 9 - 1 for n in range(1, 10)]
        yield "`report`", run("report run")
        yield "`replay`", run("replay run")
        yield (
            "`inspect`, the median of nine ticks",
            median_time([partial(run, f"inspect run --at {tick}") for tick in ticks]),
        )
        yield "A step of the dashboard's slider, likewise", self.slider(ticks)
        yield "`fork`, 100 ticks before the end", run(f"fork run --at {last - 100} --seed 7 --out fork --no-report")
        yield "`diff` of those two", run("diff run fork")
        yield "`basin`", run("basin run --out basin")
        yield "`export`", run("export run --out helix")
        yield "`review`", run("review run")
        yield "`kip`, finding the people", run("kip --store run", 'FIND(?p.name) WHERE { ?p {type: "Person"} }')
        yield (
            "`capsule export`, of one observation",
            run("capsule export --store run --unsigned --id R-9 --out capsule.json"),
        )
        yield "`memory recall`", run(f"memory recall --store run {HASHING}", QUESTION)
        yield "`memory forget`", run("memory forget --store fork --receipt R-9 --yes")
        shutil.copytree(self.folder / "run/memory", self.folder / "mem")
        yield from self.mcp()
        yield "`memory observe`", run(f"memory observe --store mem {HASHING}", "I moved to Turin.")
        yield "`memory maintain`", run(f"memory maintain --store mem --time 2031-01-01T00:00:00Z {HASHING}")
        yield "`tipping --series`", run("tipping --series series.csv --column mood --out warnings")
        yield "`fit`", run("fit --series series.csv --column mood --out fit")
        yield "`sweep`", run(f"sweep shock-map --design sobol --samples {size} --vary inner.bias=-5:-2 --out sweep")


def go_api(folder: Path) -> Iterator[Row]:
    said = subprocess.check_output(
        ["go", "test", "-run", "^$", "-bench", "API", "-benchtime", "20x"],
        cwd=Path(__file__).parent,
        env=os.environ | {"ORRERY_BENCH_FOLDER": str(folder)},
        text=True,
    )
    for name, nanoseconds in re.findall(r"BenchmarkAPI/([\w.]+)\S*\s+\d+\s+([\d.]+) ns/op", said):
        yield f"`{name}` in Go", seconds(float(nanoseconds) / 1e9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=Path, required=True)
    parser.add_argument("--orrery", action="append", required=True)
    parser.add_argument(
        "--sizes", default="2000,20000", help="numbers of messages; a series has five times as many rows"
    )
    asked = parser.parse_args()
    with asked.texts.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file) if row["text"].strip()]

    table: dict[str, dict[str, str]] = {}
    heads = []
    for size in map(int, asked.sizes.split(",")):
        for program in asked.orrery:
            heads.append(f"{Path(program).name}, {size:,}")
            with tempfile.TemporaryDirectory() as folder:
                write_inputs(Path(folder), texts, size)
                rows = Build(program, Path(folder)).rows(size)
                for name, cell in chain(rows, go_api(Path(folder)) if program == asked.orrery[0] else []):
                    print(heads[-1], name, cell, file=sys.stderr)
                    table.setdefault(name, {})[heads[-1]] = cell
    print("| What |", " | ".join(heads), "|\n|---|" + "--:|" * len(heads))
    for name, cells in table.items():
        print("|", " | ".join([name, *(cells.get(head, "") for head in heads)]), "|")


if __name__ == "__main__":
    main()
