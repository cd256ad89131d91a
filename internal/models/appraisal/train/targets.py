"""What each labelled text should read as. These mappings are model-labelled."""

import random
import re
from dataclasses import replace

from corpora import Line

EMOTIONS = ["joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation"]

# GoEmotions' labels that have a place on Plutchik's wheel.
PLUTCHIK = {
    label: emotion
    for emotion, labels in {
        "joy": "joy amusement excitement love pride relief gratitude",
        "trust": "admiration approval caring",
        "fear": "fear nervousness",
        "surprise": "surprise realization confusion",
        "sadness": "sadness grief disappointment remorse",
        "disgust": "disgust disapproval",
        "anger": "anger annoyance",
        "anticipation": "optimism desire curiosity",
    }.items()
    for label in labels.split()
}

# By either corpus's label: said of something else, and said to "you".
STRESS = {
    "anger": (0.6, 0.9),
    "disgust": (0.5, 0.85),
    "annoyance": (0.4, 0.75),
    "fear": (0.45, 0.5),
    "nervousness": (0.3, 0.3),
    "disapproval": (0.2, 0.45),
    "disappointment": (0.25, 0.45),
    "sadness": (0.25, 0.2),
    "grief": (0.3, 0.2),
    "embarrassment": (0.2, 0.3),
}
SUPPORT = {
    "caring": (0.7, 0.9),
    "gratitude": (0.5, 0.65),
    "love": (0.25, 0.75),
    "admiration": (0.25, 0.7),
    "optimism": (0.2, 0.6),
    "remorse": (0.3, 0.6),
    "trust": (0.2, 0.55),
    "approval": (0.15, 0.35),
    "joy": (0.15, 0.4),
}

# By kind of message: stress, support, and the emotions where the kind settles them.
KINDS: dict[str, tuple[float, float, list[str]]] = {
    "insult": (1.0, 0.0, ["anger", "disgust"]),
    "threat": (1.0, 0.0, ["anger", "fear"]),
    "blame": (0.95, 0.0, ["anger"]),
    "rejection": (0.9, 0.0, []),
    "alarm": (0.75, 0.0, ["fear"]),
    "pressure": (0.55, 0.0, []),
    "trouble": (0.25, 0.03, []),
    "neutral": (0.0, 0.0, []),
    "friendly": (0.0, 0.2, []),
    "praise": (0.0, 0.7, ["joy", "trust"]),
    "comfort": (0.0, 1.0, ["trust"]),
}

# GoEmotions' labels reach the wheel only through the mapping above, and count for less.
GOEMOTIONS_WEIGHT = 0.3
MESSAGE_WEIGHT = 2.0
JOINED_MESSAGES = 1500


def on_the_wheel(line: Line) -> Line:
    """Relabel a line of GoEmotions with Plutchik's emotions."""
    emotions = frozenset(PLUTCHIK[label] for label in line.labels if label in PLUTCHIK)
    return replace(line, labels=emotions)


def kind_of(line: Line) -> str:
    """Return a message's one label."""
    kind: str = min(line.labels)
    return kind


def emotions_of_kind(line: Line) -> Line:
    """Relabel a message with the emotions that its kind settles, which may be none."""
    return replace(line, labels=frozenset(KINDS[kind_of(line)][2]))


def wheel(lines: list[Line]) -> list[list[bool]]:
    """Mark each line's emotions."""
    return [[name in line.labels for name in EMOTIONS] for line in lines]


def hints(line: Line) -> list[float]:
    """Guess a public line's stress, its support, and whether it has any emotion."""
    to_you = re.search(r"\b(you|your|yours|yourself|u|ur)\b", line.text.lower()) is not None
    stress = max((STRESS.get(label, (0.0, 0.0))[to_you] for label in line.labels), default=0.0)
    support = max((SUPPORT.get(label, (0.0, 0.0))[to_you] for label in line.labels), default=0.0)
    emotional = bool(line.labels - {"neutral"})
    return [max(0.03, stress * (1 - support)), support * (1 - stress), float(emotional)]


def joined(lines: list[Line]) -> list[Line]:
    """Join messages, since real ones run to several sentences. The strongest part sets the kind."""
    rng = random.Random(1)
    harsh = ["insult", "threat", "blame", "rejection", "pressure", "neutral"]
    company = [
        harsh,
        harsh,
        ["pressure", "alarm", "neutral"],
        ["neutral"],
        ["friendly", "neutral"],
        ["friendly", "neutral", "trouble"],
        ["friendly", "neutral", "praise"],
        ["comfort", "praise", "neutral", "friendly"],
        ["comfort", "neutral"],
    ]
    texts = {kind: [line.text for line in lines if kind in line.labels] for kind in KINDS}
    longer = []
    for _ in range(JOINED_MESSAGES):
        kinds = rng.choices(rng.choice(company), k=rng.choice([2, 2, 3]))
        strongest = max(kinds, key=lambda kind: max(KINDS[kind][:2]))
        text = " ".join(rng.choice(texts[kind]) for kind in kinds)
        longer.append(Line(text, frozenset([strongest]), "train"))
    return longer
