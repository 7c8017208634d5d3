"""Hears WooCommerce's and Shopify's webhooks.

Only the order's id is taken from one, and a job then reads the order. So the answer is quick, and a
webhook that is late, repeated or replayed can do no harm.
"""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from assistant.integrations.shop.sync import request_order
from orders.actions.connections import record_bad_signature, record_good_signature
from orders.connectors.errors import BadSignature, ShopError
from orders.connectors.platforms import connector_for
from orders.models import Connection


@csrf_exempt
@require_POST
def receive(request: HttpRequest, connection_id: int) -> HttpResponse:
    connection = Connection.objects.filter(pk=connection_id).first()
    if not (connection and connection.has_connector):
        return JsonResponse({"detail": _("No connection takes webhooks at this address.")}, status=404)
    try:
        shop_id = connector_for(connection).notified_order_id(request.headers, request.body)
    except BadSignature as error:
        record_bad_signature(connection)
        return JsonResponse({"detail": str(error)}, status=401)
    except ShopError as error:
        return JsonResponse({"detail": str(error)}, status=503)
    if shop_id:  # WooCommerce's ping names no order, and proves nothing: it is not signed.
        record_good_signature(connection)
        if connection.is_active:  # A 200 even if it is off, or the shop would drop the webhook.
            request_order(connection, shop_id)
    return JsonResponse({"accepted": True})
