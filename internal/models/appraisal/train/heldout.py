"""Print the held-out texts and their labels as JSON, for the tests of packages models and feeling.

Usage: heldout.py DATA [tune]
"""

import json
import sys
from pathlib import Path

import corpora
import targets


def main() -> None:
    data, split = Path(sys.argv[1]), (*sys.argv[2:], "test")[0]
    reddit = corpora.goemotions(data)
    sets = {
        "xed": corpora.xed(data),
        "xed-neutral": corpora.xed_neutral(data),
        "goemotions": reddit,
        "goemotions-wheel": [line for line in map(targets.on_the_wheel, reddit) if line.labels],
        "messages": corpora.messages("test"),
    }
    held_out = {
        name: [{"text": li.text, "labels": sorted(li.labels)} for li in lines if li.split == split]
        for name, lines in sets.items()
    }
    sys.stdout.write(json.dumps(held_out))


if __name__ == "__main__":
    main()
