"""Times the peers of `orrery bench gravity`, one request at a time.

A request is a line of JSON on stdin, followed by raw float32 if it brings an
array. Its reply is a line of JSON on stdout.
"""

import importlib
import json
import sys
import time
from typing import Any

import numpy as np
from workload import Call, Workload


def receive(rows: int, columns: int) -> Any:
    array = np.empty((rows, columns), np.float32)
    view = array.data.cast("B")
    stdin: Any = sys.stdin.buffer
    while len(view):
        got = stdin.readinto(view)
        if not got:
            sys.exit("the input ended early")
        view = view[got:]
    return array


class Server:
    def __init__(self) -> None:
        self.work = Workload()
        self.calls: dict[tuple[str, str, int], Call] = {}

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["do"] == "start":
            self.work = Workload(request["k"], np.float32(request["eps"]))
            self.calls = {}
            return {}
        if request["do"] == "load":
            self.work.arrays[request["name"]] = receive(*request["shape"])
            return {}
        try:
            peer = importlib.import_module("peer_" + request["peer"].split("-")[0])
        except ImportError as error:
            return {"missing": str(error)}
        if request["do"] == "find":
            return {"version": peer.VERSION}
        key = (request["peer"], request["op"], request["threads"])
        if key not in self.calls:
            self.calls[key] = peer.prepare(self.work, *key)
        start = time.perf_counter()
        answers = self.calls[key](request["first"], request["count"])
        reply: dict[str, Any] = {"seconds": time.perf_counter() - start}
        if request["do"] == "answer":
            reply["answers"] = np.nan_to_num(np.ravel(answers).astype(float)).tolist()
        return reply


def main() -> None:
    server = Server()
    while line := sys.stdin.buffer.readline():
        print(json.dumps(server.handle(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
