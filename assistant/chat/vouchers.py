from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from assistant.chat.pages import shop_context, signed_in_customer, signed_out
from orders.models import Voucher


@require_GET
@never_cache
def page(request: HttpRequest, code: str) -> HttpResponse:
    """Printable, for its customer and for staff. The code alone opens nothing: it travels on a parcel."""
    vouchers = Voucher.objects.select_related("order", "customer").prefetch_related("lines__line")
    if not request.user.has_perm("orders.view_voucher"):
        customer = signed_in_customer(request)
        if customer is None:
            return signed_out(request)
        vouchers = vouchers.filter(customer=customer)
    return render(
        request, "chat/voucher.html", shop_context() | {"voucher": get_object_or_404(vouchers, code=code)}
    )
