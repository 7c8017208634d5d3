"""The invented carrier's site, so that no link sends a visitor to a real one with an invented number."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from assistant.demo.description import description
from assistant.demo.shop import SOURCE
from assistant.models import Rules
from orders.characters import storable
from orders.models import Shipment, Voucher


@require_GET
@never_cache
def parcel(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    number = storable(request.GET.get("number", ""))
    found = Shipment.objects.filter(order__source=SOURCE, tracking_number=number).first()
    return render(request, "demo/parcel.html", {"carrier": description()["carrier"]["name"], "parcel": found})


@require_GET
@never_cache
def label(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    context = {
        "carrier": description()["carrier"]["name"],
        "voucher": Voucher.objects.filter(code=storable(request.GET.get("voucher", ""))).first(),
        "address": Rules.current().return_address,
    }
    return render(request, "demo/label.html", context)
