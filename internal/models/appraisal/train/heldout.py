"""Print the held-out texts and their labels as JSON, for TestHeldOut in package models.

Usage: heldout.py DATA
"""

import json
import sys
from pathlib import Path

import corpora
import targets


def main() -> None:
    data = Path(sys.argv[1])
    reddit = corpora.goemotions(data)
    sets = {
        "xed": corpora.xed(data),
        "goemotions": reddit,
        "goemotions-wheel": [line for line in map(targets.on_the_wheel, reddit) if line.labels],
        "messages": corpora.messages("test"),
    }
    held_out = {
        name: [{"text": li.text, "labels": sorted(li.labels)} for li in lines if li.split == "test"]
        for name, lines in sets.items()
    }
    sys.stdout.write(json.dumps(held_out))


if __name__ == "__main__":
    main()
