"""Check what steps/senses.sh has recorded against the clip's known visits.

usage: check_senses.py FOLDER FROM LENGTH, the last two being the cut of the clip in seconds
"""

import json
import os
import sys
from pathlib import Path

import duckdb

# Seconds at which someone comes, and at which they go, from the data's SOURCES.md.
VISITS = [(6.1, 19.7), (22.8, 44.7), (50.3, 69.7), (74.6, 86.7), (92.2, 119.7), (123.6, 135.9)]
ARRIVAL, LEAVING = "A person has come into view", "The person has left"
# Lateness on the wall clock measures the machine, so only the long run bounds it.
# The camera's own test holds the two seconds in the clip's time.
LATEST = 2 if os.environ.get("ORRERY_LONG") else float("inf")


def main(work: Path, start: float, length: float) -> None:
    live, replay, ladder = (json.loads((work / f"{name}.json").read_text()) for name in ("live", "replay", "ladder"))
    assert "detr-resnet-50" in live["camera"]["sight"], live
    assert replay["verified"] and replay["world"] == live["world"], replay
    assert ladder["cells"], ladder
    assert not [p for p in (work / "run").rglob("*") if p.suffix in (".jpg", ".wav")], "frames or audio were kept"

    for table in ("events", "ticks"):
        duckdb.read_parquet(str(work / "run" / "trace" / f"{table}.parquet")).create_view(table)
    heard = " ".join(text for (text,) in duckdb.execute("select text from events where kind = 'speech'").fetchall())
    print("heard:", heard)
    assert "what your country can do for you" in heard.lower()

    # Times count from the actor's first tick, and so include every delay up to its World.
    scenes = duckdb.execute("""select tick, (time_ns - (select min(time_ns) from ticks)) / 1e9, text
                           from events where kind = 'scene' order by tick""").fetchall()
    for _, at, text in scenes:
        print(f"{at:6.1f} {text}")
    changes = [(at - start, text) for visit in VISITS for at, text in zip(visit, (ARRIVAL, LEAVING), strict=True)]
    changes = [(at, text) for at, text in changes if 0 < at < length]
    assert len(scenes) == len(changes) + 2 and scenes[-1][2] == "The video has ended.", "a scene was missed or invented"
    for (tick, at, text), (due, opening) in zip(scenes[1:-1], changes, strict=True):
        assert text.startswith(opening) and -2 <= at - due <= LATEST, f"{opening!r} was due at {due:.1f} s"
        before, after = (
            duckdb.execute(f"""select max(topic_draw) filter (tick = {tick - 1}), max(topic_draw) filter (tick >= {tick})
                                       from ticks where tick between {tick - 1} and {tick + 5}""").fetchall()[0]
        )
        print(f"{at - due:+.1f} s late; topic_draw {before:.2f} -> {after:.2f}")
        # A scene closes part of the gap to 1, which is small after many scenes.
        assert after - before > 0.2 * (1 - before), "the actor's state did not respond"


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]))
