"""A page of the invented shop's own site, with the widget on it as a real shop would put it."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.cache import never_cache

from assistant.customers.identity.tokens import sign_token
from assistant.demo import shop

ACCOUNT_COOKIE = "comptoir_demo_account"
TOKEN_SECONDS = 3600
SHOWN_PRODUCTS = 6


@never_cache
def page(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:  # It signs a token for whoever asks.
        raise Http404
    customers = shop.description()["customers"]
    if request.method == "POST":
        response = redirect("demo_shop")
        response.set_cookie(
            ACCOUNT_COOKIE, request.POST.get("account", "")[:254], httponly=True, samesite="Lax"
        )
        return response
    account = next((each for each in customers if each["email"] == request.COOKIES.get(ACCOUNT_COOKIE)), None)
    speakers = [each for each in customers if each["language"] == translation.get_language()]
    lines = (line for each in speakers for order in each["orders"] for line in order["lines"])
    context = {
        "shop_name": shop.description()["name"],
        "customers": customers,
        "account": account,
        "token": account
        and sign_token(account["email"], lifetime_seconds=TOKEN_SECONDS, name=account["name"]),
        "products": list({title: cents for _sku, title, _quantity, cents in lines}.items())[:SHOWN_PRODUCTS],
    }
    return render(request, "demo/storefront.html", context)
