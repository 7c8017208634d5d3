"""Finds a claim that something is in stock, and tells whether the variants that it may mean all are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.harness.assertions.offers import Offer
from assistant.harness.assertions.sentences import Sentence, plain
from orders.product_search.wording import wording
from orders.rules.keywords import option_pairs, stems

_IN_STOCK = re.compile(
    r"\b(?P<sure>in[- ]stock|en stock|ready to ship|prete?s? a (?:etre expedi\w+|partir))\b"
    r"|\b(?:available|disponibles?|dispos?|we (?:do |still )?have|nous l(?:'|es )avons"
    r"|il (?:nous |en )+reste)\b"
)
_NOT_YET = re.compile(
    r"\b(?:check\w*|confirm\w*|verifi\w+|unknown|inconnu\w*|out of stock|sold out|epuise\w*|rupture)\b"
)
_NOT_GOODS = re.compile(
    r"\b(?:team|staff|agents?|advis[eo]rs?|colleagues?|persons?|equipe|conseill\w+|collegues?|credit|avoir|refunds?"
    r"|rembours\w+|vouchers?|bons?|labels?|etiquettes?|tracking|suivi|parcels?|colis|orders?|commandes?|requests?"
    r"|demandes?|links?|liens?|information\w*|catalog\w*|range|gamme|deliver\w+|livraison|returns?|retours?|exchanges?|echanges?)\b"
)
_SIZE = re.compile(r"\b(?:size|taille|pointure) (\d+(?:[.,]5)?|x*[sml]|\dxl)\b")
_IN = re.compile(r"\b(?:in|en) (?=(\w+)\b(?!'))")
_IS_OF_IT = re.compile(
    r"\b(?:it is|they are|(?:il|elle) est|(?:ils|elles) sont) (?:\w+ )?(?:available|dispo)\w* ?(?:[.!]|$)"
)
SHORTEST_SKU = 4  # A shorter one may be a size or a word.


@dataclass(frozen=True)
class Claim:
    is_sure: bool  # Else its words could be said of other things than goods.
    is_of_some: bool  # "Some sizes are in stock".
    contexts: tuple[str, ...]  # What may name its subject, the closest first.


def claims_in(sentence: Sentence) -> list[Claim]:
    claims = []
    for found in _IN_STOCK.finditer(sentence.text):
        start, end = sentence.clause_at(found.start())
        clause, lead = sentence.text[start:end], sentence.text[start : found.start()]
        is_denied = re.match(r" (?:no|not|none|nothing)\b", sentence.text[found.end() :]) or _NOT_YET.search(
            lead
        )
        is_hedged = not found["sure"] and (_NOT_GOODS.search(clause) or _NOT_YET.search(clause))
        if sentence.is_stated(*found.span()) and not (is_denied or is_hedged):
            is_of_some = bool(re.search(r"\b(?:some|other|several|certain\w*|autres?|plusieurs)\b", clause))
            own = _own_part(sentence.text, start, end)
            claims.append(
                Claim(bool(found["sure"]), is_of_some, (own, sentence.text, sentence.before[-200:]))
            )
    return claims


def _own_part(text: str, start: int, end: int) -> str:
    """The clause, with the bare list that runs on from it or into it: "S, M and L are in stock"."""
    item = r"(?:[\w./]+ ){0,2}[\w./]+"
    before = re.search(rf"(?:(?:^|(?<=, )){item}, )*$", text[: start + 1].rstrip() + " " if start else "")
    after = re.match(rf"(?:, {item}(?=[,.;!]|$))*", text[end:])
    parts = [*(before[0] if before else "").split(","), *(after[0] if after else "").split(",")]
    listed = [
        each
        for each in parts
        if not re.search(r"\b(?:not|pas|sauf|except|non)\b", each) and not _NOT_YET.search(each)
    ]
    return " ".join([text[start:end], *listed])


def is_borne_out(claim: Claim, offers: Sequence[Offer], *, if_unnamed: bool) -> bool:
    """`if_unnamed` is the answer for a plain "in stock" when no search has shown any variant."""
    if not offers:
        return if_unnamed or not claim.is_sure
    if by_sku := [each for each in offers if _names_its_sku(claim.contexts[0], each)]:
        return all(each.is_in_stock for each in by_sku)
    named = next(filter(None, (_titled(stems(text), offers) for text in claim.contexts)), None)
    meant = named or list(offers)
    if (claim.is_sure or named) and _names_what_was_not_shown(claim.contexts[0], meant, is_named=bool(named)):
        return False
    said = _with_synonyms(stems(claim.contexts[0]))
    values = {value for offer in meant for value in _values(offer) if value[1] <= said}
    # Of "navy blue", "blue" is only a part.
    values = {(name, each) for name, each in values if not any(each < other for _name, other in values)}
    if not values:
        is_listed_next = claim.contexts[1].endswith(":")
        if not (claim.is_sure or named or _IS_OF_IT.search(claim.contexts[0])):
            return True
        if claim.is_of_some or is_listed_next:
            return any(each.is_in_stock for each in meant)
        if not (asked := [each for each in meant if not each.is_beside]):
            return if_unnamed
        to_be_had = {each.title for each in asked if each.is_in_stock}
        return all(each.title in to_be_had for each in asked) if named else bool(to_be_had)
    options = {name for name, _each in values}
    fitting = [offer for offer in meant if {name for name, _each in values & _values(offer)} == options]
    return all(
        any(offer.is_in_stock and value in _values(offer) for offer in fitting or meant) for value in values
    )


def _names_its_sku(text: str, offer: Offer) -> bool:
    is_a_code = len(offer.sku) >= SHORTEST_SKU and not offer.sku.isalpha()
    return is_a_code and bool(re.search(rf"(?<![\w-]){re.escape(plain(offer.sku))}(?![\w-])", text))


def _names_what_was_not_shown(text: str, offers: Sequence[Offer], *, is_named: bool) -> bool:
    """A size, a colour or a kind of goods that none of these variants has."""
    lists = wording()
    shown = _with_synonyms(stems(" ".join(f"{each.title} {each.options} {each.found_by}" for each in offers)))
    said = stems(" ".join(_SIZE.findall(text))) | (
        stems(" ".join(_IN.findall(text))) & lists.qualities.keys()
    )
    if not is_named and all(each.title for each in offers):
        said |= stems(text) & lists.goods.keys()
    return bool(said - shown)


def _titled(said: set[str], offers: Sequence[Offer]) -> list[Offer]:
    """Those whose whole title is said, or else the most of it."""
    said = _with_synonyms(said)
    padding = set().union(*map(stems, wording().padding))
    titles = {offer.title: stems(offer.title) - padding for offer in offers}
    whole = [title for title, own in titles.items() if own and own <= said]
    chosen = [title for title in whole if not any(titles[title] < titles[other] for other in whole)]
    if not chosen:
        parts = {title: own & said for title, own in titles.items() if own & said}
        chosen = [title for title, part in parts.items() if not any(part < other for other in parts.values())]
    return [offer for offer in offers if offer.title in chosen]


def _values(offer: Offer) -> set[tuple[str, frozenset[str]]]:
    pairs = enumerate(option_pairs(offer.options))
    return {(name or str(place), frozenset(stems(value))) for place, (name, value) in pairs if stems(value)}


def _with_synonyms(said: set[str]) -> set[str]:
    """A reply in French may speak of a catalogue in English."""
    lists = wording()
    return said.union(
        *(synonyms.get(each, ()) for synonyms in (lists.qualities, lists.goods) for each in said)
    )
