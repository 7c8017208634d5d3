"""The demo's first page, which stands in for the shop's own sign-in."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from assistant.conversations.log import blank_conversation
from assistant.conversations.messages import post_message
from assistant.customers.identity import passes
from assistant.customers.identity.tokens import MAX_LIFETIME_SECONDS, read_token, sign_token
from assistant.demo import shop
from assistant.demo.description import description
from assistant.demo.history.progress import Progress
from assistant.models import Rules
from orders.actions.erasure import erased_at_address

_TOPICS = {
    "returns": _("Sending something back"),
    "parcels": _("Following a parcel"),
    "changes": _("Changing an order"),
    "questions": _("Products and questions"),
}


def welcome(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _enter(request, request.POST.get("email"), request.POST.get("text"))
    rules, customers = Rules.current(), description()["customers"]
    context = {
        "shop_name": rules.shop_name,
        "threshold_cents": rules.thresholds[rules.currency],
        "currency": rules.currency,
        "customers": [
            each | {"samples": [(title, each["samples"][topic]) for topic, title in _TOPICS.items()]}
            for each in customers
        ],
        "erased": [each["email"] for each in customers if erased_at_address(each["email"])],
        "password": shop.PASSWORD,
        "model": settings.MODEL,
        "has_history": Progress.read() is not None,
    }
    return render(request, "demo/welcome.html", context)


def _enter(request: HttpRequest, email: str | None, sample: str | None) -> HttpResponse:
    person = next((each for each in description()["customers"] if each["email"] == email), None)
    if person is None:
        raise Http404
    token = sign_token(person["email"], lifetime_seconds=MAX_LIFETIME_SECONDS, lang=person["language"])
    signed_in = read_token(token)
    conversation = blank_conversation(signed_in.customer, signed_in.language)
    if any(sample in samples for samples in person["samples"].values()):
        post_message(conversation, str(sample), actor=signed_in.customer.actor, language=signed_in.language)
    response = redirect("chat:conversation", conversation.pk)
    passes.sign_in(request, response, signed_in)
    return response
