"""Which of many notes bear on what the customer has just written."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from assistant.knowledge.memory.vocabulary import CHOICES, GRAMMAR, tokens
from assistant.language.words import fold

MOST_SHOWN = 12
MESSAGES_READ = 3
# These hold whatever the subject, so they come before notes that are merely recent.
_STANDING = {"allergy", "intolerance", "contact", "name"}
_ABOUT_MEMORY = re.compile(
    r"\b(?:notes?|noted|notee?s|remember\w*|forget\w*|memor\w+|memoire|oubli\w+|reten\w+|retiens|souv[ei]+n\w+"
    r"|effac\w+|supprim\w+|delete|erase|preferences|(?:about|on) me|(?:sur|de) moi|a mon sujet|me concernant"
    r"|my (?:data|details|information)|mes (?:donnees|infos|informations))\b"
)


def relevant(notes: Sequence[str], messages: Sequence[str]) -> list[int]:
    """The indexes of the notes to show, in order. Both sequences end with the latest."""
    # Whoever asks what is remembered, or wants something forgotten, is answered from every note.
    if len(notes) <= MOST_SHOWN or any(map(is_about_memory, messages[-2:])):
        return list(range(len(notes)))
    subjects = list(map(_subjects, notes))
    counts = Counter(subject for each in subjects for subject in each)
    weights: dict[str, float] = {}
    for age, text in enumerate(reversed(messages[-MESSAGES_READ:])):
        for subject in _subjects(text) & counts.keys():
            weights.setdefault(subject, math.log(len(notes) / counts[subject]) / (1 + age))

    def rank(index: int) -> tuple[float, int]:
        score = math.fsum(weights.get(subject, 0) for subject in subjects[index])
        return score + 0.5 * bool(subjects[index] & _STANDING), index

    return sorted(sorted(range(len(notes)), key=rank)[-MOST_SHOWN:])


def is_about_memory(text: str) -> bool:
    return bool(_ABOUT_MEMORY.search(fold(text)))


def _subjects(text: str) -> set[str]:
    found = [token for token in tokens(text) if token.kind not in GRAMMAR]
    subjects = {token.meaning for token in found} | {CHOICES[t.kind] for t in found if t.kind in CHOICES}
    if "shoe_size" in subjects:
        subjects |= {"shoe", "size"}
    if subjects & {"shirt", "jumper", "dress", "coat", "trousers", "clothes"} or any(
        t.kind == "fit" for t in found
    ):
        subjects.add("size")
    return subjects
