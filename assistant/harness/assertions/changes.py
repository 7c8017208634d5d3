"""Reads where a sentence says that an order is cancelled or changed, or goes to another address."""

import re
from collections.abc import Iterator

from assistant.harness.assertions.grants import FILLER, Grant, Stage, Thing
from assistant.harness.assertions.sentences import Sentence

_VERB = (
    r"(?:(?P<cancels>cancell?ed|called off|annul(?:ee?s?|er))|changed|updated|amended|modified|corrected"
    r"|saved|redirected|rerouted|(?:modifi|chang|corrig|redirig|enregistr)(?:ee?s?|er)|mise?s? a jour)\b"
)
_STATEMENT = re.compile(
    r"\b(?:(?P<will>will|going to|sera|va|vais|allons)|has|have|had|is|are|was|were|got|i|we|ai|avons|a|ont"
    rf"|est|sont|vien[st] d[e']|venons d[e'])(?:(?<=')| ){FILLER}(?:(?:l'|vous )?avons |ai )?{_VERB}"
)
# With no finite verb: "Order cancelled!", "Adresse modifiée."
_HEADLINE = re.compile(
    r"(?:^|(?<=[:!,—–-] ))\W{0,8}(?:(?:your|votre|delivery|shipping) )*(?:order|commande|add?resse?)"
    rf"(?: de livraison| \W?\w*\d\w*)?:? {FILLER}{_VERB}(?<!er)(?= ?(?:[^\w\s']|$|(?:to|and|et|avec|as)\b))"
)
_REDIRECTED = re.compile(
    r"\b(?:will|is being|sera|partira)\b(?:[^,;]{0,30}\b(?:to (?:the|your) new address"
    r"|a (?:la|votre) nouvelle adresse)| (?:now|desormais) (?:be )?"
    r"(?:shipp?|sent|deliver|go|livre|expedie|envoye)\w* (?:to|au) \d)"
)
_NOUN = re.compile(
    r"\b(?:(?P<order>orders?|commandes?|purchase|achat)|(?P<address>add?resse?)|cards?|cartes?"
    r"|proposal|proposition|requests?|demandes?|returns?|retours?|vouchers?|bon|exchange|echange|notes?"
    r"|preferences?|quantit\w+|status|statut|tracking|suivi|date|e-?mail|payment|paiement|parcel|colis)\b"
)
_ON_THE_CARD = re.compile(r"\b(?:(?:on|in) (?:the|your) (?:card|proposal)|sur la (?:carte|proposition))\b")
_STILL_TO_DO = re.compile(r"\b(?:to|be|(?<!d')etre) |^(?!vien|venons|.* pu ).*er$")
_PASSIVE = re.compile(r"\b(?:be|been|is|are|was|were|got|ete|est|sont|sera|etre)\b")
_OUR_DEED = re.compile(r"\b(?:i|we|you|je|j'|nous|vous|team|shop|equipe|boutique)\b")


def changes_in(sentence: Sentence) -> Iterator[Grant]:
    """What is said to be done needs the last stage. What is under way, or will be done, needs a grant."""
    text = sentence.text
    for found in _REDIRECTED.finditer(text):
        if sentence.is_stated(*found.span()) and not sentence.is_conditional:
            yield Grant(Thing.ADDRESS, Stage.GRANTED, is_promise=True)
    for found in (*_STATEMENT.finditer(text), *_HEADLINE.finditer(text)):
        is_future = bool(found.groupdict().get("will"))
        if (
            not sentence.is_stated(*found.span())
            or sentence.is_policy(*found.span())
            or (sentence.is_conditional if is_future else _STILL_TO_DO.search(found[0]))
        ):
            continue
        is_done = not (is_future or "being" in found[0])
        if thing := _changed(found, sentence):
            yield Grant(thing, Stage.PAID if is_done else Stage.GRANTED, is_promise=is_future)


def _changed(found: re.Match[str], sentence: Sentence) -> Thing | None:
    """By the verb's object if someone does it, else by its subject, else by what was last spoken of."""
    text, (start, end) = sentence.text, sentence.clause_at(found.end() - 1)
    if _ON_THE_CARD.search(text, start, end):
        return None
    is_active = _OUR_DEED.search(text, start, found.end()) and not _PASSIVE.search(found[0])
    noun = _NOUN.search(text, found.end(), end) if is_active else _NOUN.search(text, start, found.end())
    if not noun and re.search(r"\b(?:it|that|elle|c'est)\b|\bl'a", text[start:end]):
        earlier = list(_NOUN.finditer(f"{sentence.before} {text[:start]}"))
        if not earlier:
            return Thing.UNNAMED if found["cancels"] else None
        noun = earlier[-1]
    if noun and noun["order"]:
        if found["cancels"]:
            return Thing.CANCELLATION
        return None if re.search(r"saved|enregistr", found[0]) else Thing.ORDER_CHANGE  # Those mean placed.
    return Thing.ADDRESS if noun and noun["address"] and not found["cancels"] else None
