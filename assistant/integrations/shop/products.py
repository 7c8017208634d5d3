"""Keeps the catalogue in step with a connected shop. Its faults are its own, and never stop the orders."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone, translation

from assistant.integrations.shop.refresh import WAIT_SECONDS
from assistant.plumbing import jobs
from orders.actions.products import in_batches, save_products, take_off_sale
from orders.connectors.errors import ShopBusy, ShopError
from orders.connectors.platforms import product_reader_for
from orders.models import Connection, Product, ProductSync, Variant

logger = logging.getLogger(__name__)

PRODUCTS_JOB = "sync.products"
PAGES_PER_RUN = 10  # Then other jobs get a turn.
# Between two passes, a shop rests several times as long as the last one took.
SHORTEST_REST, LONGEST_REST, REST_PER_PASS = timedelta(minutes=15), timedelta(hours=6), 4


def refresh_product(product: Product) -> bool:
    """Whether the stored variants can be relied on. Read them again afterwards: `product` is not updated.

    Call it outside any transaction. A product that no connection read is as good as its `has_in_stock` says.
    """
    try:
        connection = Connection.objects.readable().filter(source=product.source).first()
        if connection is None or not product.is_synced:
            return True
        as_of, deadline = timezone.now(), time.monotonic() + WAIT_SECONDS
        with translation.override(settings.LANGUAGE_CODE):
            record = product_reader_for(connection, deadline=deadline).product(product.key)
        if record:
            save_products([record], source=product.source, as_of=as_of, is_synced=True)
        else:
            take_off_sale(product.variants.values_list("pk", flat=True), as_of=as_of)
    except ShopError:
        return False
    except Exception:
        logger.exception("A product could not be refreshed")
        return False
    return True


def request_products(connection: Connection) -> None:
    jobs.enqueue(PRODUCTS_JOB, connection.pk)


@jobs.job(PRODUCTS_JOB)
def sync_products(connection_id: str) -> timedelta | None:
    """The job repeats for as long as the connection is active, however long the shop is down."""
    if not (connection := Connection.objects.readable().filter(pk=int(connection_id)).first()):
        return None
    sync, _created = ProductSync.objects.get_or_create(connection=connection)
    if not sync.cursor or sync.epoch != connection.epoch:
        _keep(sync, cursor={}, epoch=connection.epoch, started_at=timezone.now())
    try:
        return _read_pages(connection, sync)
    except ShopBusy as busy:
        return min(timedelta(seconds=busy.wait_seconds), timedelta(hours=1))
    except ShopError as error:
        # A page that always fails must not keep those before it from being read again.
        is_stuck = sync.started_at < timezone.now() - LONGEST_REST
        _keep(sync, problem=str(error), cursor={} if is_stuck else sync.cursor)
        return SHORTEST_REST


def _read_pages(connection: Connection, sync: ProductSync) -> timedelta:
    reader = product_reader_for(connection)
    for _page in range(PAGES_PER_RUN):
        as_of, page = timezone.now(), reader.page(sync.cursor)
        if not Connection.objects.filter(pk=connection.pk, epoch=connection.epoch, is_active=True).exists():
            break  # Staff changed the connection during the call.
        for batch in in_batches(page.records):
            save_products(batch, source=connection.source, as_of=as_of, is_synced=True)
        if page.cursor is None:
            _withdraw_unseen(sync)
            _keep(sync, cursor={}, problem="", finished_at=(now := timezone.now()))
            return min(max((now - sync.started_at) * REST_PER_PASS, SHORTEST_REST), LONGEST_REST)
        _keep(sync, cursor=page.cursor, problem="")
    return timedelta()


def _withdraw_unseen(sync: ProductSync) -> None:
    """What the shop no longer lists, and an earlier file's copies of what it does."""
    on_sale = Variant.objects.filter(product__source=sync.connection.source, is_on_sale=True).order_by()
    live = on_sale.filter(product__is_synced=True, checked_at__gte=sync.started_at)
    is_copy = Q(shop_sku__in=live.exclude(shop_sku="").values("shop_sku"))
    is_copy |= Q(shop_sku="", product__title__in=live.values("product__title"))
    unseen = on_sale.filter(Q(product__is_synced=True) | is_copy, checked_at__lt=sync.started_at)
    take_off_sale(unseen.values_list("pk", flat=True), as_of=sync.started_at)


def _keep(sync: ProductSync, **fields: object) -> None:
    """Not `save`, which would bring back the row of a connection that has been deleted."""
    vars(sync).update(fields)
    ProductSync.objects.filter(pk=sync.pk).update(**fields)
