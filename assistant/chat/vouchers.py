"""A voucher, for its customer and for staff. The code alone opens nothing: it travels on a parcel."""

from collections.abc import Callable

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from assistant.chat.pages import shop_context, signed_in_customer, signed_out
from assistant.customers.identity.visitors import visitor_of
from assistant.models import Rules
from assistant.request_kinds.returns.labels import label_download
from assistant.request_kinds.returns.sheets import VoucherSheet
from assistant.request_kinds.returns.voucher_receipts import DecisionReceipt
from orders.models import Voucher


def _for_reader(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Pass the view the vouchers that this customer, or member of staff, may read."""

    @require_GET
    @never_cache
    def checked(request: HttpRequest, code: str) -> HttpResponse:
        if request.user.has_perm("orders.view_voucher"):
            return view(request, Voucher.objects.all(), code)
        visitor = visitor_of(request)
        if visitor is None or visitor.customer is None:
            return signed_out(request)
        own = Voucher.objects.filter(customer=visitor.customer)
        return view(request, own if visitor.is_proved else own.filter(request__in=visitor.requests), code)

    return checked


@_for_reader
def page(request: HttpRequest, vouchers: QuerySet[Voucher], code: str) -> HttpResponse:
    sheet = _sheet(vouchers, code)
    return render(request, "chat/voucher.html", shop_context() | {"sheet": sheet, "voucher": sheet.voucher})


@_for_reader
def pdf(request: HttpRequest, vouchers: QuerySet[Voucher], code: str) -> HttpResponse:
    sheet = _sheet(vouchers, code)
    is_own = sheet.voucher.customer == signed_in_customer(request)  # Staff print it for the customer to read.
    with translation.override((not is_own and sheet.voucher.language) or translation.get_language()):
        return sheet.as_download()


@_for_reader
def label(request: HttpRequest, vouchers: QuerySet[Voucher], code: str) -> HttpResponse:
    return label_download(get_object_or_404(vouchers, code=code))


@_for_reader
def receipt(request: HttpRequest, vouchers: QuerySet[Voucher], code: str) -> HttpResponse:
    # The link in a mail opens one conversation, and the threshold's sum tells of the others.
    sees_all = signed_in_customer(request) or request.user.has_perm("orders.view_voucher")
    context = {"receipt": DecisionReceipt.find(vouchers, code), "hides_other_returns": not sees_all}
    return render(request, "chat/decision_receipt.html", shop_context() | context)


def _sheet(vouchers: QuerySet[Voucher], code: str) -> VoucherSheet:
    vouchers = vouchers.select_related("order", "customer").prefetch_related("lines__line")
    return VoucherSheet(get_object_or_404(vouchers, code=code), Rules.current())
