"""Customers read why their data is kept and for how long, and download it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from assistant.chat.pages import for_customer, menu_context, signed_out
from assistant.customers.identity.visitors import visitor_of
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.purposes import about_the_data
from assistant.plumbing import limits
from orders.models import Customer


@require_GET
@for_customer
def page(request: HttpRequest, customer: Customer) -> HttpResponse:
    return _render(request)


@require_GET
@for_customer
def download(request: HttpRequest, customer: Customer) -> Any:
    try:
        limits.count_download(customer.pk)
    except limits.LimitReached as limit:
        response = _render(request, str(limit), status=429)
        response["Retry-After"] = limit.headers["Retry-After"]
        return response
    return Export(Holdings.of(customer), customer.actor).as_download(is_zip=True)


def _render(request: HttpRequest, error: str = "", status: int = 200) -> HttpResponse:
    if (visitor := visitor_of(request)) is None:
        return signed_out(request)
    context = menu_context(visitor)
    context |= {"about": about_the_data(context["rules"]), "error": error}
    return render(request, "chat/own_data.html", context, status=status)
