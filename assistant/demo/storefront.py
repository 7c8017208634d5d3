"""A page of the invented shop's own site, with the widget on it as a real shop would put it."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache

from assistant.customers.identity.tokens import sign_token
from assistant.demo import catalogue
from assistant.demo.description import description
from orders.languages import LANGUAGES
from orders.rules.keywords import option_pairs

ACCOUNT_COOKIE = "comptoir_demo_account"
TOKEN_SECONDS = 3600


@never_cache
def page(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:  # It signs a token for whoever asks.
        raise Http404
    customers = description()["customers"]
    if request.method == "POST":
        response = redirect("demo_shop")
        response.set_cookie(
            ACCOUNT_COOKIE, request.POST.get("account", "")[:254], httponly=True, samesite="Lax"
        )
        return response
    account = next((each for each in customers if each["email"] == request.COOKIES.get(ACCOUNT_COOKIE)), None)
    language = next((each for each in LANGUAGES if each == translation.get_language()), "en")
    context = {
        "shop_name": description()["name"],
        "customers": customers,
        "account": account,
        "token": account
        and sign_token(account["email"], lifetime_seconds=TOKEN_SECONDS, name=account["name"]),
        "products": [_shown(key, language) for key in description()["products"]],
    }
    return render(request, "demo/storefront.html", context)


def _shown(key: str, language: str) -> dict[str, object]:
    product = catalogue.product(key, language)
    options: dict[str, dict[str, None]] = {}
    for variant in product.variants:
        for name, value in option_pairs(variant.options):
            options.setdefault(name, {})[value] = None
    prices = [variant.price_cents for variant in product.variants]
    choices = [", ".join(values) for values in options.values()]
    return {"key": key, "title": product.title, "least": min(prices), "most": max(prices), "choices": choices}
