"""Cuts a long message down to the sentences that say what it is after. This bounds what is embedded."""

import re
import textwrap
from functools import lru_cache

from assistant.language.guided.labels import IDLE, likeliest
from assistant.language.guided.plain_words import sentences
from assistant.language.guided.training import by_spelling
from assistant.language.guided.utterance import Utterance, heard

MAX_CHARACTERS = 140
MAX_PIECES = 12
DENIALS = ("no_return", "keep_request", "no_person", "no_contact", "not_the_subject")
# Where a denial ends, also for those who use no punctuation.
TURN = re.compile(
    r"(?<=[.,;!?\n])|\b(?=(?:but|just|only|i (?:want|need)|tell me|where|when"
    r"|mais|juste|seulement|je (?:veux|voudrais)|dites|o[uù] (?:est|en)|quand)\b)",
    re.IGNORECASE,
)
REQUESTS = ("about_action", "asks_where", "not_received")
ASIDES = ("threat", "another_time")  # They have the words of a request, and make none.
ASIDE_SHARE = 0.15
COMPANION_SHARE = 0.7  # Of the best piece's weight. Below it, a piece would only blur that one.


@lru_cache(maxsize=256)
def gist(said: Utterance) -> str:
    text = _without_denials(said)
    if len(text) <= MAX_CHARACTERS:
        return text
    weights = _weigh(_pieces(text))
    kept: list[str] = []
    for piece in sorted(weights, key=weights.__getitem__, reverse=True):
        fits = len(" ".join([*kept, piece])) <= MAX_CHARACTERS
        if fits and weights[piece] >= COMPANION_SHARE * max(weights.values()):
            kept.append(piece)
    return " ".join(piece for piece in weights if piece in kept)


def _without_denials(said: Utterance) -> str:
    """To a classifier, "I don't want to return anything" is much like its opposite."""
    denials = (*DENIALS, "no_fault") if said.has("wants_to_know") else DENIALS
    if not any(map(said.has, denials)):
        return said.text
    kept = [part for part in TURN.split(said.text) if not any(map(Utterance(part).has, denials))]
    return "".join(kept).strip()


def _pieces(text: str) -> list[str]:
    """People say what they want first or last, or else with the words for it."""
    pieces = list(
        dict.fromkeys(piece for each in sentences(text) for piece in textwrap.wrap(each, MAX_CHARACTERS))
    )
    by_interest = sorted(
        range(len(pieces)),
        key=lambda index: (not _is_explicit(pieces[index]), min(index, len(pieces) - index)),
    )
    return [pieces[index] for index in sorted(by_interest[:MAX_PIECES])]


def _weigh(pieces: list[str]) -> dict[str, float]:
    if not pieces:
        return {}
    weights = {}
    has_come = any(heard(piece).has("has_come") for piece in pieces)
    for piece, margins in zip(pieces, by_spelling().margins(pieces), strict=True):
        intent = likeliest(margins).broader
        is_a_grievance = (intent.name == "question" and "?" not in piece) or intent.label == "human.contact"
        is_a_grievance |= intent.name == "human" and not _is_a_request(heard(piece))
        is_telling = intent.name not in IDLE and not is_a_grievance
        weight = intent.confidence * is_telling + 0.7 * _is_explicit(piece) + 0.3 * _asks(heard(piece))
        weight += 0.3 * heard(piece).has("contrast")
        is_over = has_come and intent.name == "order_status"
        weights[piece] = weight * (ASIDE_SHARE if is_over or any(map(heard(piece).has, ASIDES)) else 1)
    return weights


def _is_explicit(piece: str) -> bool:
    said = heard(piece)
    wants_a_person = said.has("about_person") and _is_a_request(said) and not said.has("no_answer")
    return any(map(said.has, REQUESTS)) or wants_a_person


def _is_a_request(said: Utterance) -> bool:
    """Unlike "your customer service is a joke"."""
    return len(said.words) <= 3 or _asks(said) or said.has("wants") or said.has("about_talking")


def _asks(said: Utterance) -> bool:
    return "?" in said.text or said.has("wants_to_know")
