"""Saves what a file or a shop says of its products. No variant is ever deleted: it goes off sale."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any

from django.db import transaction
from django.utils import timezone

from orders.actions import bulk
from orders.actions.changes import catalogue_imported
from orders.actors import Actor
from orders.characters import storable
from orders.models import Keyword, Product, Variant
from orders.money import from_cents
from orders.rules import keywords

LONGEST_SKU = 100
MOST_VARIANTS = 5000  # Of one product.
MOST_STOCK = 1_000_000_000
_VARIANT_FIELDS = [field.attname for field in Variant._meta.concrete_fields]
_PRODUCT_FIELDS = [field.attname for field in Product._meta.concrete_fields]
# A batch holds up every writer on SQLite.
_PRODUCTS_AT_ONCE, _VARIANTS_AT_ONCE = 200, 1000
_LONGEST_TAGS, _LONGEST_URL = 1000, 2000

_Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class VariantRecord:
    sku: str  # As the shop has it: it may be blank, or the same as another variant's.
    price_cents: int
    currency: str
    options: str = ""
    stock: int | None = None  # Below zero when the shop owes units.
    is_unlimited: bool = False
    is_on_sale: bool = True
    shop_id: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True)
class ProductRecord:
    key: str
    title: str
    variants: Sequence[VariantRecord]
    tags: str | None = None  # None if the source does not say.


def tags_of(lists: Iterable[str]) -> str:
    """As many as fit, each once. They only help the search, so the others are no loss worth a warning."""
    tags = (tag.strip() for each in lists for tag in storable(each).split(","))
    joined = ", ".join(dict.fromkeys(filter(None, tags)))
    return joined if len(joined) <= _LONGEST_TAGS else joined[:_LONGEST_TAGS].rpartition(",")[0]


def web_address(url: str) -> str:
    """Blank unless a card may link to it."""
    url = url.replace(" ", "%20")
    is_fit = (
        len(url) <= _LONGEST_URL and url.isprintable() and re.match(r"(?i)https?://[^/?#@%]+(?:[/?#]|$)", url)
    )
    return url if is_fit else ""


def in_batches(records: Iterable[ProductRecord]) -> Iterator[list[ProductRecord]]:
    batch: list[ProductRecord] = []
    variants = 0
    for record in records:
        batch.append(record)
        variants += len(record.variants)
        if len(batch) >= _PRODUCTS_AT_ONCE or variants >= _VARIANTS_AT_ONCE:
            yield batch
            batch, variants = [], 0
    if batch:
        yield batch


@transaction.atomic
def save_products(
    records: Sequence[ProductRecord], *, source: str, as_of: datetime | None = None, is_synced: bool = False
) -> None:
    """A file may list only some of a product's variants. A connection (`is_synced`) lists them all.

    `as_of` is when the records were true. What was learnt since then stays.
    """
    as_of, by_key = as_of or timezone.now(), {record.key: record for record in records}
    stored = Product.objects.filter(source=source)
    bulk.create_missing(stored, "key", by_key, lambda key: {"source": source, "key": key})
    products = list(bulk.lock(stored, "key", by_key).values(*_PRODUCT_FIELDS))
    variants = _variants_of(products)
    new: list[_Row] = []
    changed: list[_Row] = []
    confirmed: list[int] = []
    revised = []
    for product in products:
        record, own = by_key[product["key"]], variants[product["id"]]
        before = {row["id"]: dict(row) for row in own}
        _revise(product["id"], own, record, as_of, is_whole=is_synced)
        for row in own:
            if "id" not in row:
                new.append(row)
            elif row | {"checked_at": None} != before[row["id"]] | {"checked_at": None}:
                changed.append(row)
            elif row != before[row["id"]]:
                confirmed.append(row["id"])
        tags = product["tags"] if record.tags is None else record.tags
        revised.append(product | {"title": record.title, "tags": tags, "is_synced": is_synced})
    bulk.insert(Variant, new)
    bulk.update(Variant, changed)
    Variant.objects.filter(bulk.among("id", confirmed)).update(checked_at=as_of)
    _index(products, revised, variants)


@transaction.atomic
def import_products(records: Sequence[ProductRecord], *, source: str, as_of: datetime, actor: Actor) -> None:
    """Someone's file is on record. A connection's passes, which come all day long, are not."""
    save_products(records, source=source, as_of=as_of)
    counts = {"products": len(records), "variants": sum(len(each.variants) for each in records)}
    catalogue_imported.send(Product, actor=actor, source=source, counts=counts)


def take_off_sale(variant_ids: Iterable[int], *, as_of: datetime) -> None:
    """Unless the shop has listed them since then."""
    ids = list(variant_ids)
    for start in range(0, len(ids), _PRODUCTS_AT_ONCE):
        gone = Variant.objects.filter(bulk.among("id", ids[start : start + _PRODUCTS_AT_ONCE]))
        with transaction.atomic():
            theirs = Product.objects.filter(pk__in=gone.values("product_id")).order_by("pk")
            products = list(theirs.select_for_update(no_key=True).values(*_PRODUCT_FIELDS))
            gone.filter(checked_at__lt=as_of).update(is_on_sale=False, checked_at=as_of)
            _index(products, products, _variants_of(products))


def _variants_of(products: Iterable[_Row]) -> dict[int, list[_Row]]:
    variants = defaultdict(list)
    stored = Variant.objects.filter(bulk.among("product_id", (product["id"] for product in products)))
    for row in stored.values(*_VARIANT_FIELDS):
        variants[row["product_id"]].append(row)
    return variants


def _revise(
    product_id: int, rows: list[_Row], record: ProductRecord, as_of: datetime, *, is_whole: bool
) -> None:
    """Change a product's rows in place, and add those that are new."""
    given = [
        {
            "product_id": product_id,
            "shop_id": each.shop_id,
            "shop_sku": each.sku,
            "options": each.options,
            "price_cents": each.price_cents,
            "currency": each.currency,
            "stock": None if each.stock is None else min(max(each.stock, 0), MOST_STOCK),
            "is_unlimited": each.is_unlimited and each.stock is None,
            "is_on_sale": each.is_on_sale,
            "url": each.url,
            "checked_at": as_of,
        }
        for each in record.variants
    ]
    pairs, unlisted = _recognise(given, rows)
    for row in unlisted:
        if is_whole and row["is_on_sale"] and row["checked_at"] <= as_of:
            row.update(is_on_sale=False, checked_at=as_of)
    for place, values in enumerate(given):
        if (known := pairs.get(place)) is None:
            rows.append(values | {"sku": ""})
        elif known["checked_at"] <= as_of:
            sku = known["sku"] if known["shop_sku"] == values["shop_sku"] else ""
            known.update(
                values, sku=sku, **{name: values[name] or known[name] for name in ("shop_id", "url")}
            )
    _give_skus(rows, record.key)


_IDENTITIES: list[Callable[[_Row], Hashable]] = [
    lambda row: row["shop_id"],
    lambda row: (row["shop_sku"], keywords.option_values(row["options"])),
    lambda row: row["shop_sku"],
    lambda row: keywords.option_values(row["options"]),
]


def _recognise(given: Sequence[_Row], stored: Sequence[_Row]) -> tuple[dict[int, _Row], list[_Row]]:
    """The stored row of each given one, by its place, and the stored rows that are left."""
    pairs: dict[int, _Row] = {}
    left = {row["id"]: row for row in stored}
    for identity in _IDENTITIES:
        if not left or len(pairs) == len(given):
            break
        times = Counter(map(identity, given)) + Counter(map(identity, stored))
        by_identity = {identity(row): row for row in left.values()}
        for place, values in enumerate(given):
            key = identity(values)
            if place not in pairs and key and times[key] == 2 and key in by_identity:
                pairs[place] = left.pop(by_identity[key]["id"])
    return pairs, list(left.values())


def _give_skus(rows: Sequence[_Row], product_key: str) -> None:
    """Name those that have no name yet. A name is kept, since a request may already hold it."""
    sharing = Counter(row["shop_sku"] for row in rows if row["is_on_sale"])
    unnamed = [row for row in rows if not row["sku"]]
    taken = {row["sku"].casefold() for row in rows}
    for row in sorted(unnamed, key=lambda row: not row["shop_sku"]):
        sku = row["shop_sku"]
        if not sku or sharing[sku] > 1 or sku.casefold() in taken:
            values = (value for _name, value in keywords.option_pairs(row["options"]))
            ending = "-".join(keywords.words(" ".join(values))).upper()[: LONGEST_SKU // 2]
            base = "-".join(filter(None, [(sku or product_key)[: LONGEST_SKU - len(ending) - 8], ending]))
            numbered = (base if number == 1 else f"{base}-{number}" for number in count(1))
            sku = next(each for each in numbered if each.casefold() not in taken)
        row["sku"] = sku
        taken.add(sku.casefold())


def _index(stored: Sequence[_Row], revised: Sequence[_Row], variants: dict[int, list[_Row]]) -> None:
    """Write the revised products that differ, with what the search needs of their variants."""
    changed, vocabulary = [], set[str]()
    for before, product in zip(stored, revised, strict=True):
        on_sale = [row for row in variants[product["id"]] if row["is_on_sale"]]
        skus = (row[name] for row in on_sale for name in ("sku", "shop_sku"))
        options = (row["options"] for row in on_sale)
        tokens, words = keywords.tokens(product["title"], product["tags"], options, skus)
        prices = [from_cents(*each) for each in {(row["price_cents"], row["currency"]) for row in on_sale}]
        tokens.update(keywords.price_tokens(min(prices)) if prices else ())
        after = product | {
            "keywords": " ".join(sorted(tokens)) if on_sale else "",
            "price_floor": math.floor(min(prices, default=0)),
            "price_ceiling": math.ceil(max(prices, default=0)),
        }
        if after != before:
            changed.append(after)
            vocabulary |= words if on_sale else set()
    bulk.update(Product, changed)
    vocabulary -= set(Keyword.objects.filter(bulk.among("token", vocabulary)).values_list("token", flat=True))
    Keyword.objects.bulk_create([Keyword(token) for token in sorted(vocabulary)], ignore_conflicts=True)
