"""Reads the terse corrections that follow a card: "this, not that"."""

import re

from assistant.language.guided import lexicon
from assistant.language.guided.labels import IDLE, Intent
from assistant.language.guided.plain_words import fold
from assistant.language.guided.utterance import Utterance

_VALUE = r"\d+ ?(?:bis|ter)\b|[\w-]+"
_ARTICLE = r"(?:(?:le|la|au|du|des|the|number|num[eé]ro) )?"
_NUMBER = r"\d+(?: ?(?:bis|ter)\b)?"
_NOT = r"(?:non pas|pas|non|not|au lieu d[eu]|instead of)"
_FORMS = (
    rf"\b(?:pas|not) {_ARTICLE}(?P<old>{_VALUE}),? (?:mais|but|c.?est|it.?s) {_ARTICLE}(?P<new>{_VALUE})",
    rf"\b(?P<new>{_VALUE}),? (?:et |and )?{_NOT} {_ARTICLE}(?P<old>{_VALUE})",
)
GRUNT_LETTERS = 3  # As in "nn" and "euh".
_FLAT = "address_2"


def mended(address: dict[str, str], said: Utterance) -> dict[str, str] | None:
    """The address with one word in place of another. None if the message may mean anything more."""
    found = next(filter(None, (re.search(form, said.text, re.IGNORECASE) for form in _FORMS)), None)
    if not found or found["new"][0].isdigit() != found["old"][0].isdigit():
        return None
    new, old = found["new"], re.compile(rf"(?<![\w-]){re.escape(found['old'])}(?![\w-])", re.IGNORECASE)
    places = [name for name, value in address.items() for _ in old.findall(value)]
    if len(places) != 1 or places[0] in ("city", "region", "country"):  # Another town has another postcode.
        return None
    if (said.has("a_flat") and places != [_FLAT]) or (new.isalpha() and lexicon.is_everyday(fold(new))):
        return None
    known = re.findall(r"\w+", fold(f"{address[places[0]]} {found[0]}"))
    others = (word for word in re.findall(r"\w+", fold(said.text)) if word not in known)
    if any(
        not word.isalpha() or (len(word) > GRUNT_LETTERS and not lexicon.is_everyday(word)) for word in others
    ):
        return None
    return address | {places[0]: old.sub(new, address[places[0]])}


def keeps_a_denied_number(address: dict[str, str], shown: dict[str, str], said: Utterance) -> bool:
    """Whether a number of the card that the customer calls wrong is still there, whatever else was read."""
    denied = re.findall(rf"\b{_NOT} {_ARTICLE}({_NUMBER})", said.text.lower())
    now, before = (re.findall(_NUMBER, " ".join(each.values()).lower()) for each in (address, shown))
    return any(0 < before.count(number) <= now.count(number) for number in denied)


def may_correct(said: Utterance, guess: Intent, card_words: set[str]) -> bool:
    """Whether a message that asks for nothing known may say that the card is wrong."""
    is_unplaced = guess.name in (*IDLE, "change_order") or not guess.is_confident
    is_unplaced |= guess.name == "return" and not (said.reason or said.has("about_returning"))
    if not is_unplaced or said.is_a_question or guess.label == "unsure.upset":
        return False
    has_a_figure = any(word[0].isdigit() for word in said.words)
    names_a_part = said.names_goods or said.has("a_flat") or not card_words.isdisjoint(said.words)
    is_marked = said.has("negated") or said.has("second_thought")
    return has_a_figure or said.has("a_slip") or (is_marked and names_a_part)
