"""Reads the approval queue. No tool decides what is in it."""

from django.conf import settings
from django.urls import reverse

from assistant import Json
from assistant.models import Permission, Request
from assistant.models.requests import WAITING_ORDER
from assistant.tools.declaration import Audience, Caller, tool
from assistant.tools.kinds import kind_of

PAGE_SIZE = 50


@tool(
    "List the requests that a customer has confirmed and that wait for a person, the most urgent first. "
    "Only a person can decide them, in the admin.",
    permission=Permission.READ,
    parameters={
        "page": {
            "type": "integer",
            "description": f"From 1, with {PAGE_SIZE} requests a page.",
            "minimum": 1,
            "maximum": 10_000,
        }
    },
    optional=["page"],
    audience=Audience.TOKENS,
)
def list_waiting_approvals(caller: Caller, page: int = 1) -> Json:
    is_staff = caller.actor.kind == "staff"
    visible = Request.objects.filter(customer__trial_of=None) if is_staff else caller.customer.requests.all()
    waiting = visible.filter(state=Request.State.AWAITING_APPROVAL).select_related("customer", "order")
    by_deadline = waiting.order_by(*WAITING_ORDER)
    listed, total = by_deadline[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], waiting.count()
    return {
        "requests": [_summary(each) | (_for_staff(each) if is_staff else {}) for each in listed],
        "total": total,
        "next_page": page + 1 if page * PAGE_SIZE < total else None,
    }


def _summary(request: Request) -> Json:
    return {
        "request_id": str(request.pk),
        "kind": kind_of(request).public_name(request),
        "order_number": request.order.number if request.order else None,
        "amount": request.amount,
        "currency": request.currency or None,
        "remedy": request.remedy or None,
        "confirmed_at": request.confirmed_at and request.confirmed_at.isoformat(timespec="seconds"),
        "decide_by": request.decide_by and request.decide_by.isoformat(timespec="seconds"),
    }


def _for_staff(request: Request) -> Json:
    return {
        "customer_email": request.customer.email,
        "waits_because": request.review_reasons,
        "url": settings.PUBLIC_URL + reverse("admin:assistant_request_change", args=[request.pk]),
    }
