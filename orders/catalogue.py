"""Finds the variant that an order's line is of."""

from collections.abc import Iterable, Sequence

from django.db.models import Q

from orders.models import Line, Product, Variant
from orders.rules.keywords import option_values, stems


def has_catalogue() -> bool:
    return Product.objects.exclude(keywords="").exists()


def variant_of(line: Line) -> Variant | None:
    """With its product. It may be off sale. None if the catalogue lacks it, or if it could be one of two."""
    return variants_of([line]).get(line.pk)


def variants_of(lines: Iterable[Line]) -> dict[int, Variant]:
    """The same by line id, in one query if the lines have their orders loaded."""
    lines = list(lines)
    ids, skus = {line.variant_shop_id for line in lines} - {""}, {line.sku for line in lines} - {""}
    if not (ids or skus):
        return {}
    stored = list(Variant.objects.filter(Q(shop_id__in=ids) | Q(shop_sku__in=skus)).select_related("product"))
    return {line.pk: variant for line in lines if (variant := _variant_among(stored, line))}


def other_variants(variant: Variant) -> list[Variant]:
    """Those of the same product that are on sale, whatever their stock."""
    return list(variant.product.variants.filter(is_on_sale=True).exclude(pk=variant.pk))


def _variant_among(stored: Sequence[Variant], line: Line) -> Variant | None:
    by_id = [each for each in stored if line.variant_shop_id and each.shop_id == line.variant_shop_id]
    by_sku = [each for each in stored if line.sku and each.shop_sku == line.sku]
    source = line.order.source
    for candidates in (
        [each for each in by_id if each.product.source == source],
        [each for each in by_sku if each.product.source == source],
        by_sku,
        # Two shops can use one id, so in another source the title must bear it out.
        [each for each in by_id if stems(each.product.title) <= stems(line.title)],
    ):
        if candidates:
            return _only_one(candidates, line)
    return None


def _only_one(candidates: Sequence[Variant], line: Line) -> Variant | None:
    """Variants may share a SKU. The line's options then tell, which some shops write in its title."""
    said = option_values(line.options or line.title.rpartition(" - ")[2].replace(", ", " / "))
    candidates = [each for each in candidates if option_values(each.options) == said] or candidates
    # A SKU that moved to another product left a variant off sale behind it.
    selling = {each.product_id for each in candidates if each.is_on_sale}
    candidates = [each for each in candidates if each.product_id in selling] or candidates
    return candidates[0] if len(candidates) == 1 else None
