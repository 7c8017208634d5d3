"""Which of a product's variants a question asks for."""

from collections import defaultdict
from collections.abc import Sequence

from orders.models import Variant
from orders.product_search.terms import Term
from orders.rules.keywords import option_pairs, stems


def asked_for(variants: Sequence[Variant], terms: Sequence[Term]) -> tuple[list[Variant], list[Term]]:
    """Those that fit best, and the terms that they had to go without.

    Two values of one option are a choice ("S or M"), and values of two options are both wanted.
    """
    hits = {variant.pk: _hits(variant, terms) for variant in variants}
    fitting, unmet = list(variants), list[Term]()
    for option in dict.fromkeys(option for each in hits.values() for option in each):
        wanted = set().union(*(each.get(option, ()) for each in hits.values()))
        # "Navy blue" is not "sky blue".
        if best := max(len(hits[variant.pk].get(option, ())) for variant in fitting):
            fitting = [variant for variant in fitting if len(hits[variant.pk].get(option, ())) == best]
        else:
            unmet += wanted
    met = {term for variant in fitting for each in hits[variant.pk].values() for term in each}
    return fitting, [term for term in terms if term in unmet and term not in met]


def _hits(variant: Variant, terms: Sequence[Term]) -> dict[str, set[Term]]:
    """By option, the terms that its value holds."""
    hits = defaultdict(set)
    for place, (name, value) in enumerate(option_pairs(variant.options)):
        own = stems(value)
        for term in terms:
            if term.stems & own:
                hits[name.casefold() or str(place)].add(term)
    return hits
