"""Recognises what a reply asks the customer for, in French or English, whichever model wrote it."""

import re
from collections.abc import Iterator
from enum import StrEnum

from orders.characters import without_accents


class Topic(StrEnum):
    ORDER = "order"
    ITEM = "item"
    QUANTITY = "quantity"
    REASON = "reason"
    REMEDY = "remedy"
    ADDRESS = "address"
    VARIANT = "variant"
    GO_AHEAD = "go_ahead"  # "Shall I prepare the return?"
    PERSON = "person"  # "Would you like to speak to a colleague?"


_GOODS = "(?:items?|products?|articles?|produits?)"
_WHICH_ONE = "which ones?|which of|lequel|laquelle|lesquel(?:le)?s|duquel"  # An order or an item: give both.
_CUES = {
    Topic.ORDER: (
        r"order (?:number|no|id|reference)|(?:which|what) (?:\w+ )?(?:order|purchase)|number of \w+ order"
        rf"|(?:numero|reference|n°) de (?:\w+ )?commande|quelle (?:\w+ ){{0,2}}commande|{_WHICH_ONE}"
    ),
    Topic.ITEM: (
        rf"(?:which|what|quel(?:le)?s?) (?:\w+ ){{0,2}}{_GOODS}|(?:name of the|nom d[eu](?: l)?) {_GOODS}"
        rf"|{_GOODS} (?:concerned|affected|concernes?|en question)|what (?:\w+ ){{3,4}}(?:return|send back)"
        rf"|que \w+ vous (?:retourner|renvoyer)|{_WHICH_ONE}"
    ),
    Topic.QUANTITY: (
        r"how many|quantit(?:y|ies|es?)|number of (?:units|items)|all of them"
        r"|combien|nombre d (?:articles|unites|exemplaires)"
    ),
    Topic.REASON: (
        r"why|reason|what happened|wrong with|what (?:\w+ ){1,3}(?:problem|issue|matter|wrong)|describe"
        r"|pourquoi|raison|motif|s est (?:il )?passe|quel (?:\w+ ){0,2}(?:probleme|souci)|ne va pas|decri\w+"
        r"|(?:damaged|defective|faulty|abime|endommage|defectueu)\w* .*\b(?:or|ou)"
    ),
    Topic.REMEDY: (
        r"(?:refund|replacement|exchange|remboursement|remplacement|echange)\b.*\b(?:or|ou)"
        r"|remedy|(?:which|what|quelle) (?:solution|option)"
    ),
    Topic.ADDRESS: r"ad+resse?|post ?code|code postal|street",
    Topic.VARIANT: r"sizes?|colou?rs?|variant\w*|tailles?|pointures?|couleurs?|coloris|instead|a la place",
    Topic.GO_AHEAD: (
        r"(?:(?:shall|should|can) i|(?:me|like|want) to) (?:go ahead|proceed|create|prepare|start|open|save)"
        r"|(?:que je|dois je|puis je) (?:\w+ )?(?:cree|prepare|lance|procede|ouvre|enregistre)r?"
    ),
    Topic.PERSON: r"a person|human|colleague|agent|our team|advis[eo]r|conseill\w+|collegue|humain|equipe",
}
_PATTERNS = {topic: re.compile(rf"\b(?:{cues})\b") for topic, cues in _CUES.items()}
_REQUEST = re.compile(
    r"\?|\b(?:please|tell me|give me|send me|let me know|i (?:\w+ )?need|(?:could|can) you"
    r"|merci de|veuillez|(?:dites|donnez|indiquez|precisez|decrivez)|besoin d[eu]?|il me faut|pou\w+ vous)\b"
)
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")


def topics_asked(reply: str) -> list[Topic]:
    """Only what is asked counts: "I found your order number. What happened?" asks for the reason alone."""
    requests = list(_requests(reply))
    return [topic for topic, pattern in _PATTERNS.items() if any(map(pattern.search, requests))]


def _requests(reply: str) -> Iterator[str]:
    """The sentences that ask, and the items of a list that follows "please tell me:"."""
    is_list_of_requests = False
    for line in filter(str.strip, reply.splitlines()):
        if is_list_of_requests and _LIST_ITEM.match(line):
            yield _plain(line)
            continue
        sentences = map(_plain, re.split(r"(?<=[.!?])\s+", line))
        requests = [sentence for sentence in sentences if _REQUEST.search(sentence)]
        is_list_of_requests = bool(requests) and _plain(line).endswith(":")
        yield from requests


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[^\w?:°]|_", " ", without_accents(text).casefold().replace("(s)", "")).split())
