"""Gathers a few candidates from the index, the likeliest kinds first, and ranks them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from orders.models import Product, Variant
from orders.money import from_cents
from orders.product_search.index import Candidate, holding
from orders.product_search.prices import PriceLimit, without_price
from orders.product_search.terms import MOST_TERMS, Term, terms_of
from orders.product_search.variants import asked_for
from orders.rules import keywords
from orders.rules.keywords import ANYWHERE, IN_TITLE

MOST_PRODUCTS = 5
_CANDIDATES, _FINALISTS = 40, 12
# Whether it "runs small" asks for no size.
_ON_FIT = re.compile(
    r"\b(?:runs?|fits?|comes? up|taill(?:e|ent)(?= (?:grand|petit)\b)|chauss(?:e|ent))"
    r" (?:small|big|large|grand|petit)(?: (?:or|ou) (?:small|big|large|grand|petit))?\b",
    re.IGNORECASE,
)
_LIKE_A_SKU = re.compile(r"(?=.*[^\W\d_])(?=.*\d).{4,}|\w{2,}[-_]\w.*|\d{5,}")


@dataclass(frozen=True)
class Match:
    product: Product
    variants: list[Variant]  # Those that were asked for, or else the nearest.
    others: list[Variant]  # The rest of those on sale.
    lacks: list[str]  # The sizes, colours and materials asked for that `variants` are not.
    unmatched: list[str]  # The question's other words that it does not hold.
    is_guessed: bool = False

    @property
    def is_exact(self) -> bool:
        return not (self.lacks or self.unmatched or self.is_guessed)


@dataclass(frozen=True)
class Found:
    matches: list[Match] = field(default_factory=list)
    has_more: bool = False
    is_priced_out: bool = False  # Something matches, but not within the price asked.


def find_products(question: str) -> Found:
    text, price = without_price(_ON_FIT.sub(" ", question))
    if by_sku := _by_sku(question, [each for each in _chunks(text) if _LIKE_A_SKU.fullmatch(each)]):
        return by_sku
    terms = terms_of(text, as_typed=question)
    candidates = _candidates(terms, text, price)
    matches = _matches(_best(candidates, terms), terms, price)
    if not matches:
        if by_sku := _by_sku(question, [question]):
            return by_sku
        return Found(is_priced_out=bool(price and _candidates(terms, text, PriceLimit())))
    # What has less of the question than the best is only noise beside it.
    matches = [each for each in matches if _shortfall(each) == _shortfall(matches[0])]
    if not terms:  # A mere budget is mostly for a gift, and what has no size to guess makes a better one.
        matches.sort(key=lambda each: len(each.variants))
    has_more = len(matches) > MOST_PRODUCTS
    return Found(matches[:MOST_PRODUCTS], has_more)


def ids_holding(text: str, most: int) -> list[int]:
    """For staff's list: the products on sale that have this SKU, or all of these words."""
    by_word = [[ANYWHERE + keywords.stem(word)] for word in keywords.words(text)[:MOST_TERMS]]
    searches = filter(None, ([[keywords.sku_token(text)]], by_word))
    return [each.id for groups in searches for each in holding(groups, PriceLimit(), most)]


def _chunks(text: str) -> list[str]:
    return [chunk.strip(".,;:!?()[]\"'«»“”#") for chunk in text.split()][: MOST_TERMS * 3]


def _by_sku(question: str, codes: Sequence[str]) -> Found | None:
    tokens = {keywords.sku_token(code): code for code in codes}
    if not tokens or not (candidates := holding([list(tokens)], PriceLimit(), MOST_PRODUCTS + 1)):
        return None
    held = {token for each in candidates for token in each.keywords.split()}.intersection(tokens)
    text, _price = without_price(question)
    rest = " ".join(chunk for chunk in text.split() if keywords.sku_token(chunk) not in held)
    terms = [term for term in terms_of(rest, as_typed=question) if term.is_quality and codes != [question]]
    matches = []
    for product, variants in _on_sale(candidates[:MOST_PRODUCTS]):
        exact = [each for each in variants if held & set(map(keywords.sku_token, (each.sku, each.shop_sku)))]
        matches.append(_match(product, variants, exact or variants, terms))
    return Found(matches, has_more=len(candidates) > MOST_PRODUCTS)


def _candidates(terms: Sequence[Term], text: str, price: PriceLimit) -> list[Candidate]:
    known = [term for term in terms if term.stems]
    if not terms:
        return holding([], price, _CANDIDATES) if price else []
    goods = [term for term in known if not term.is_quality]
    if not goods and any(not (term.is_quality or term.stems) for term in terms):
        return []  # A shop that has red things has no "red bicycle".
    if not known or all(term.is_optional for term in known):
        return []
    in_title = [term.tokens(IN_TITLE if term.is_in_titles and term in goods else ANYWHERE) for term in known]
    anywhere = [term.tokens() for term in known]
    titles = {keywords.title_token(term.word for term in each) for each in (terms, known, goods) if each}
    titles.add(keywords.title_token(keywords.words(text)))
    found = holding([sorted(titles)], price, _FINALISTS) + holding(in_title, price, _CANDIDATES)
    if len(found) < _CANDIDATES and in_title != anywhere:
        found += holding(anywhere, price, _CANDIDATES)
    if goods and not any(len(_held(each, known)) == len(known) for each in found):
        # The goods are named first in French, and last in English.
        named = [term for term in goods if term.is_in_titles] or goods
        for anchor in dict.fromkeys([named[0], named[-1]]):
            found += _nearest(anchor, [*named, *goods, *known], price)
    return [each for each in dict.fromkeys(found) if _held(each, goods or known)]


def _nearest(anchor: Term, terms: Iterable[Term], price: PriceLimit) -> list[Candidate]:
    """Those that hold the anchor, and each further term that still leaves some."""
    groups = [anchor.tokens(IN_TITLE if anchor.is_in_titles else ANYWHERE)]
    found = holding(groups, price, _FINALISTS)
    for term in dict.fromkeys(terms):
        if found and term != anchor and (fewer := holding([*groups, term.tokens()], price, _FINALISTS)):
            groups, found = [*groups, term.tokens()], fewer
    return found


def _held(candidate: Candidate | Product, terms: Iterable[Term], place: str = ANYWHERE) -> list[Term]:
    padded = f" {candidate.keywords} "
    return [term for term in terms if any(f" {token} " in padded for token in term.tokens(place))]


def _best(candidates: Iterable[Candidate], terms: Sequence[Term]) -> list[Candidate]:
    def rank(candidate: Candidate) -> tuple[int, ...]:
        held = _held(candidate, terms)
        goods, in_title = sum(not term.is_quality for term in held), len(_held(candidate, terms, IN_TITLE))
        return -goods, -len(held), -in_title, len(keywords.words(candidate.title)), candidate.id

    return sorted(candidates, key=rank)[:_FINALISTS]


def _on_sale(candidates: Sequence[Candidate]) -> list[tuple[Product, list[Variant]]]:
    variants = defaultdict(list)
    ids = [each.id for each in candidates]
    products = Product.objects.in_bulk(ids)
    for variant in Variant.objects.filter(product__in=ids, is_on_sale=True):
        variant.product = products[variant.product_id]
        variants[variant.product_id].append(variant)
    return [(products[each], variants[each]) for each in ids if each in variants]


def _matches(candidates: Sequence[Candidate], terms: Sequence[Term], price: PriceLimit) -> list[Match]:
    matches = []
    for product, variants in _on_sale(candidates):
        if allowed := [
            each for each in variants if price.allows(from_cents(each.price_cents, each.currency))
        ]:
            matches.append(_match(product, variants, allowed, terms))
    return sorted(matches, key=_shortfall)


def _match(product: Product, on_sale: list[Variant], allowed: list[Variant], terms: Sequence[Term]) -> Match:
    fitting, unmet = asked_for(allowed, terms)
    texts = [product.title, product.tags, *(each.label for each in allowed)]
    own = keywords.stems(product.title).union(*map(keywords.stems, texts))
    missing = [term for term in terms if not term.is_optional and (term in unmet or not term.stems & own)]
    return Match(
        product,
        fitting,
        [each for each in on_sale if each not in fitting],
        lacks=[term.word for term in missing if term.is_quality or term in unmet],
        unmatched=[term.word for term in missing if not (term.is_quality or term in unmet)],
        is_guessed=any(term.is_guessed and term.stems & own for term in terms),
    )


def _shortfall(match: Match) -> tuple[int, int]:
    return len(match.unmatched), len(match.lacks)
