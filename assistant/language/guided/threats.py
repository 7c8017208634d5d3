"""Tells a threat of complaint, by the bank, the law, an authority or a public review, from its lookalikes."""

import re
from functools import cache, lru_cache

from assistant.language.guided.plain_words import intended, normalize
from assistant.language.guided.resources import load

CONTEXT_CHARACTERS = 100
# The marker that stands, in a `harmless` pattern, for the recourse that was named.
_THIS = "THIS"
# Long enough for a near miss to be a typo, unlike "plante" for "plainte".
_OFTEN_MISSPELT = (
    "chargeback",
    "solicitor",
    "ombudsman",
    "trustpilot",
    "mediateur",
    "signalconso",
    "opposition",
)


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One of `triage.yaml`, to match against normalized text."""
    return re.compile(r"(?<!\w)(?:{})(?!\w)".format("|".join(load("triage")[name])))


@lru_cache(maxsize=1024)  # A conversation is read again whenever it changes.
def threatens(text: str) -> bool:
    whole = " ".join(map(_respelt, normalize(text).split(" ")))
    has_lost_a_card = pattern("lost_card").search(whole) is not None
    is_aggrieved = pattern("grievance").search(whole) is not None
    sentences = re.split(r"[.!?;]|\n \n", whole)
    return any(_is_a_threat(each, has_lost_a_card, is_aggrieved) for each in sentences)


def without_recourse(normalized: str) -> str:
    for kind in ("recourse", "recourse_if_intended", "recourse_if_conditional", "outsider"):
        normalized = pattern(kind).sub("", normalized)
    return normalized


def _respelt(word: str) -> str:
    return (len(word) >= 8 and intended(word, _OFTEN_MISSPELT)) or word


def _is_a_threat(sentence: str, has_lost_a_card: bool, is_aggrieved: bool) -> bool:
    sentence = pattern("own_trade").sub("", " ".join(sentence.split()))
    if pattern("errand").search(sentence):
        return False
    kinds = ["recourse"]
    if not pattern("praise").search(sentence):
        is_final = pattern("ultimatum").search(sentence)
        if is_final or pattern("conditional").search(sentence):
            kinds += ["recourse_if_intended", "recourse_if_conditional"]
        elif pattern("intends").search(sentence):
            kinds += ["recourse_if_intended"]
        if is_final or (is_aggrieved and "recourse_if_intended" in kinds):
            kinds += ["outsider"]
    for kind in kinds:
        words = pattern("bystander").sub("", sentence) if kind == "outsider" else sentence
        for found in pattern(kind).finditer(words):
            is_a_lost_card = has_lost_a_card and "opposition" in found[0]
            before = words[max(found.start() - CONTEXT_CHARACTERS, 0) : found.start()]
            if not (is_a_lost_card or pattern("harmless").search(before + _THIS)):
                return True
    return False
