"""A voucher, for its customer and for staff. The code alone opens nothing: it travels on a parcel."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from assistant.chat.pages import shop_context, signed_in_customer, signed_out
from assistant.customers.identity.visitors import visitor_of
from assistant.models import Rules
from assistant.request_kinds.returns.sheets import VoucherSheet
from assistant.request_kinds.returns.voucher_receipts import DecisionReceipt
from orders.models import Voucher


@require_GET
@never_cache
def page(request: HttpRequest, code: str) -> HttpResponse:
    sheet = _sheet(request, code)
    if sheet is None:
        return signed_out(request)
    return render(request, "chat/voucher.html", shop_context() | {"sheet": sheet, "voucher": sheet.voucher})


@require_GET
@never_cache
def pdf(request: HttpRequest, code: str) -> HttpResponse:
    sheet = _sheet(request, code)
    if sheet is None:
        return signed_out(request)
    is_own = sheet.voucher.customer == signed_in_customer(request)  # Staff print it for the customer to read.
    with translation.override((not is_own and sheet.voucher.language) or translation.get_language()):
        return sheet.as_download()


@require_GET
@never_cache
def receipt(request: HttpRequest, code: str) -> HttpResponse:
    vouchers = _readable(request)
    if vouchers is None:
        return signed_out(request)
    context = shop_context() | {"receipt": DecisionReceipt.find(vouchers, code)}
    # The link in a mail opens one conversation, and the threshold's sum tells of the others.
    context["hides_other_returns"] = not (
        signed_in_customer(request) or request.user.has_perm("orders.view_voucher")
    )
    return render(request, "chat/decision_receipt.html", context)


def _sheet(request: HttpRequest, code: str) -> VoucherSheet | None:
    vouchers = _readable(request)
    if vouchers is None:
        return None
    vouchers = vouchers.select_related("order", "customer").prefetch_related("lines__line")
    return VoucherSheet(get_object_or_404(vouchers, code=code), Rules.current())


def _readable(request: HttpRequest) -> QuerySet[Voucher] | None:
    """None for someone who is not signed in."""
    if request.user.has_perm("orders.view_voucher"):
        return Voucher.objects.all()
    visitor = visitor_of(request)
    if visitor is None or visitor.customer is None:
        return None
    own = Voucher.objects.filter(customer=visitor.customer)
    return own if visitor.is_proved else own.filter(request__in=visitor.requests)
