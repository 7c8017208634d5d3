from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Permission
from assistant.tools.declaration import Audience, Caller, Result, text_schema, tool
from orders.catalogue import has_catalogue
from orders.models import Availability, Variant
from orders.money import plain_amount
from orders.product_search.finding import Found, Match, find_products
from orders.rules.keywords import option_pairs

QUERY_CHARACTERS = 1000
MOST_VARIANTS = 24  # In one result, shared between its products.
MOST_ALTERNATIVES = 6
_NOTHING = "No product matches. Say so, and do not guess."
_PRICED_OUT = "Some products match, but none at that price. Say so."
_PARTIAL = "These are only the closest. Say what differs from what was asked."
_UNKNOWN = "Never promise a variant whose availability is unknown: offer a person to check."
_MORE = "More products match: ask what would narrow it down."


@tool(
    "Find products, with sizes, colours, prices and stock. Shows their cards.",
    permission=Permission.READ,
    parameters={
        "query": text_schema("A name or SKU, with any size, colour or price limit.", QUERY_CHARACTERS)
    },
    label=_("Searching the products"),
    audience=Audience.ANYONE | Audience.TOKENS,
    is_available=has_catalogue,
    is_replaceable=True,
)
def search_products(caller: Caller, query: str) -> Result:
    found = find_products(query)
    if not found.matches:
        return Result(
            {"match": "none", "products": [], "message": _PRICED_OUT if found.is_priced_out else _NOTHING}
        )
    shown = _shown_variants(found)
    is_exact = all(match.is_exact for match in found.matches)
    content: Json = {
        "match": "good" if is_exact else "partial",
        "products": [
            _described(match, variants) for match, variants in zip(found.matches, shown, strict=True)
        ],
    }
    variants = [variant for each in shown for variant in each]
    is_unsure = any(variant.availability == Availability.UNKNOWN for variant in variants)
    if advice := [_PARTIAL] * (not is_exact) + [_UNKNOWN] * is_unsure + [_MORE] * found.has_more:
        content["message"] = " ".join(advice)
    return Result(content, variants=variants)


def variant_facts(variant: Variant) -> Json:
    """Never the count, which is the shop's own business."""
    return {
        "sku": variant.sku,
        "options": variant.options,
        "price": plain_amount(variant.price_cents, variant.currency),
        "currency": variant.currency,
        "availability": variant.availability.value,
    }


def _shown_variants(found: Found) -> list[list[Variant]]:
    """The best product has as many as leave two for each of the others. Those in stock go last."""
    shown, room = [], MOST_VARIANTS
    for place, match in enumerate(found.matches, start=1):
        most = room - 2 * (len(found.matches) - place)
        kept = sorted(match.variants, key=lambda variant: not variant.has_in_stock())[:most]
        shown.append(sorted(kept, key=lambda variant: variant.pk))
        room -= len(kept)
    return shown


def _described(match: Match, variants: list[Variant]) -> Json:
    is_to_be_had = any(variant.has_in_stock() for variant in variants)
    instead = [] if is_to_be_had else [each.options for each in match.others if each.has_in_stock()]
    asked = {pair for variant in variants for pair in option_pairs(variant.options)}
    instead.sort(key=lambda options: asked.isdisjoint(option_pairs(options)))  # The nearest first.
    extras = {
        "variants_not_shown": len(match.variants) + len(match.others) - len(variants),
        "does_not_come_in": match.lacks,
        "words_not_matched": match.unmatched,
        "in_stock_instead": instead[:MOST_ALTERNATIVES],
        "more_in_stock": len(instead[MOST_ALTERNATIVES:]),
    }
    return {
        "title": match.product.title,
        "url": next((variant.url for variant in variants if variant.url), None),
        "variants": list(map(variant_facts, variants)),
    } | {name: value for name, value in extras.items() if value}
