"""Sentences and names that Python and the page's script both use."""

import json
from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")
SENTENCES: dict[str, str] = json.loads((TEMPLATES / "wording.json").read_text(encoding="utf-8"))
LEVEL_NAMES = {1: "Recall", 2: "Read", 3: "Apply", 4: "Analyse", 5: "Design"}


def say(sentence: str, /, **values: object) -> str:
    return SENTENCES[sentence].format(**values)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def label(measure: str) -> str:
    """Such as "the Site track" for `track:site`."""
    kind, _, name = measure.partition(":")
    return {
        "overall": "the overall score",
        "track": f"the {name.capitalize()} track",
        "family": name.replace("_", " "),
        "level": f"level {name}",
        "difficulty": f"{name} items",
        "consistency": "consistency on variants",
    }.get(kind, measure)
