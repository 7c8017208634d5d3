"""What waits for staff, as counted on the first page and in every page's header."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from assistant.backoffice import live
from assistant.models import AWAITS_STAFF, Conversation, Request, Withdrawal
from assistant.models.queue_order import AWAITS_REPLY
from orders.models import Customer, Voucher

# A join would read all customers.
OF_A_TRIAL = Q(customer__in=Customer.objects.filter(trial_of__isnull=False))


def all_counts() -> dict[str, int]:
    return {
        "waiting_requests": Request.objects.filter(AWAITS_STAFF).count(),
        "waiting_conversations": Conversation.objects.filter(AWAITS_REPLY).count(),
        "vouchers_to_settle": Voucher.objects.to_settle().exclude(OF_A_TRIAL).count(),
        "waiting_withdrawals": Withdrawal.objects.waiting().exclude(OF_A_TRIAL).count(),
    }


def bar_context(request: HttpRequest) -> dict[str, Any]:
    counts = {}
    if request.user.has_perm("assistant.view_conversation"):
        counts["conversations"] = Conversation.objects.filter(AWAITS_REPLY).count()
    if request.user.has_perm("assistant.view_request"):
        counts["requests"] = Request.objects.filter(AWAITS_STAFF).count()
    return {**counts, "total": sum(counts.values()), "version": live.version_of(counts)}


def bar(request: HttpRequest) -> HttpResponse:
    context = bar_context(request)
    if live.is_shown(request, context["version"]):
        return live.no_news()
    return render(request, "admin/work_bar.html", {"bar": context})
