"""The labelled texts, read into one shape and split the same way every time."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

XED_LABELS = ["anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust"]
NEUTRAL_LINES = 4000
NAMES = ["Anna", "Tom", "Maya", "David", "Sara", "Leo", "Nina", "Omar", "Kate", "Ben"]
PLACES = ["Paris", "Chicago", "Lisbon", "Texas", "Tokyo"]


@dataclass(frozen=True)
class Line:
    """A text with the labels that its corpus gives it."""

    text: str
    labels: frozenset[str]
    split: str  # train, tune or test


def draw(text: str, n: int) -> int:
    """Return a number below n that depends only on the letters of text.

    Lines that differ in case or punctuation alone so fall in the same split.
    """
    letters = re.sub(r"[^a-z]", "", text.lower())
    return int.from_bytes(hashlib.sha256(letters.encode()).digest()[:8]) % n


def split_of(text: str) -> str:
    """Split 80:10:10."""
    return {0: "test", 1: "tune"}.get(draw(text, 10), "train")


def restore(text: str) -> str:
    """Undo the corpora's masks and spacing, which no real message has."""
    name, place = NAMES[draw(text + "n", len(NAMES))], PLACES[draw(text + "p", len(PLACES))]
    text = re.sub(r"\[(PERSON|NAME)\]", name, text).replace("[LOCATION]", place)
    return re.sub(r" +([,.!?;:])", r"\1", text.replace("[RELIGION]", "religion")).strip()


def rows(path: Path) -> list[list[str]]:
    """Read a file of tab-separated fields, which has no quoting."""
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line.strip()]


def xed(data: Path) -> list[Line]:
    """Read XED's English lines that have at least one emotion."""
    return [
        Line(restore(text), frozenset(XED_LABELS[int(n) - 1] for n in ns.split(",")), split_of(text))
        for text, ns in rows(data / "xed" / "en-annotated.tsv")
    ]


def xed_neutral(data: Path) -> list[Line]:
    """Read a fixed sample of XED's neutral lines."""
    texts = {row[1].strip() for row in rows(data / "xed" / "neu_en.txt")} - {""}
    sample = sorted(texts, key=lambda text: (draw(text + "s", 1 << 32), text))[:NEUTRAL_LINES]
    return [Line(restore(text), frozenset(), split_of(text)) for text in sample]


def goemotions(data: Path) -> list[Line]:
    """Read GoEmotions' dev and test files as one corpus, under its own 28 labels."""
    folder = data / "goemotions"
    names = (folder / "labels.txt").read_text("utf-8").split()
    return [
        Line(restore(text), frozenset(names[int(n)] for n in ns.split(",")), split_of(text))
        for text, ns, _ in rows(folder / "dev.tsv") + rows(folder / "test.tsv")
    ]


def messages(name: str) -> list[Line]:
    """Read a file of model-labelled messages, each labelled with its kind.

    The file is the split: the messages to train on, or the ones held out.
    """
    lines, kind = [], ""
    for text in Path(__file__).with_name(f"messages-{name}.txt").read_text("utf-8").splitlines():
        if text.startswith("["):
            kind = text.strip("[]")
        elif text and not text.startswith("#"):
            lines.append(Line(text, frozenset([kind]), name))
    return lines
