"""The buttons on a card. The card itself is redrawn from the log, like any other change."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from assistant import gate
from assistant.chat.pages import for_customer, problem
from orders.models import Customer


@require_POST
@for_customer
def confirm(request: HttpRequest, customer: Customer, request_id: UUID) -> HttpResponse:
    proposal = get_object_or_404(customer.requests, pk=request_id)
    try:
        gate.confirm(proposal, request.POST.get("remedy", ""), actor=customer.actor)
    except gate.InvalidRemedy as error:
        return problem(error, 422)
    except gate.Conflict as error:
        return problem(error, 409)
    return HttpResponse(status=204)


@require_POST
@for_customer
def cancel(request: HttpRequest, customer: Customer, request_id: UUID) -> HttpResponse:
    try:
        gate.cancel(get_object_or_404(customer.requests, pk=request_id), actor=customer.actor)
    except gate.Conflict as error:
        return problem(error, 409)
    return HttpResponse(status=204)
