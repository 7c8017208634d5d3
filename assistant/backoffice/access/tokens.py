"""The pages on which tokens for `/mcp` are made, shown once, and revoked."""

import json
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_variables

from assistant.backoffice.pages import PageAdmin, actor_of, require, staff_of
from assistant.customers.identity import access_tokens
from assistant.models import AccessToken, Rules
from assistant.plumbing.typed_text import InvalidText, checked_text
from assistant.tools import Audience, offered_tools
from orders.actions.customers import stored_email
from orders.admin import SearchesEachSpelling
from orders.dates import written_moment
from orders.models import Customer

NAME_CHARACTERS = 80
_A_CUSTOMER = "customer"
_LIFETIMES = [
    ("7", _("In a week")),
    ("90", _("In 90 days")),
    ("365", _("In a year")),
    ("", pgettext_lazy("token", "Never")),
]


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=NAME_CHARACTERS,
        help_text=_("The application that will use it. The audit log shows this name beside each call."),
    )
    holder = forms.ChoiceField(
        label=_("Acts for"),
        help_text=_("A member of staff's token has that person's rights, as they are at each call."),
    )
    email = forms.EmailField(
        label=_("Customer's e-mail"),
        required=False,
        help_text=_("Only for a customer's token, which sees that customer's orders and no others."),
    )
    days = forms.ChoiceField(
        label=pgettext_lazy("token", "Expires"), choices=_LIFETIMES, initial="90", required=False
    )

    def __init__(self, data: Any, maker: User) -> None:
        super().__init__(data, initial={"holder": maker.pk}, label_suffix="")
        staff = User.objects.filter(is_staff=True, is_active=True).order_by("username")
        offered = staff if access_tokens.may_make_for_colleagues(maker) else [maker]
        self._staff = {str(each.pk): each for each in offered}
        choices = [(key, each.get_username()) for key, each in self._staff.items()]
        if access_tokens.may_make_for_customers(maker):
            choices.append((_A_CUSTOMER, gettext("One customer")))
        else:
            del self.fields["email"]
        holder: Any = self.fields["holder"]
        holder.choices = choices

    def clean_name(self) -> str:
        try:
            return " ".join(checked_text(self.cleaned_data["name"], NAME_CHARACTERS).split())
        except InvalidText as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        if self.errors:
            return
        chosen, email = self.cleaned_data["holder"], stored_email(self.cleaned_data.get("email", ""))
        if chosen != _A_CUSTOMER:
            self.cleaned_data["holder"] = self._staff[chosen]
            if email:  # Or a customer would be handed a token that sees everyone.
                self.add_error("email", gettext("Choose “One customer” above, or leave this empty."))
        elif customer := Customer.objects.filter(email=email, trial_of=None).first():
            self.cleaned_data["holder"] = customer
        else:
            self.add_error("email", gettext("Enter the address of one of the shop's customers."))

    @property
    def lifetime(self) -> timedelta | None:
        return timedelta(days=int(days)) if (days := self.cleaned_data["days"]) else None


class AccessTokenAdmin(SearchesEachSpelling, PageAdmin):
    list_title = _("MCP tokens")
    list_display = ["name", "holder", "standing", "last_use", "expiry"]
    search_fields = ["name", "staff__username", "customer__email"]
    ordering = ["-id"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("assistant.add_accesstoken")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _sees_all(request) or self.has_add_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[AccessToken]:
        tokens, staff = AccessToken.objects.select_related("staff", "customer", "made_by"), staff_of(request)
        return tokens if _sees_all(request) else tokens.filter(Q(staff=staff) | Q(made_by=staff))

    @admin.display(description=_("Acts for"))
    def holder(self, token: AccessToken) -> str:
        if token.customer:
            return gettext("Customer") + f" · {token.customer.email}"
        return gettext("Staff") + f" · {token.staff}"

    @admin.display(description=_("state"))
    def standing(self, token: AccessToken) -> str:
        return str(token.state.label)

    @admin.display(description=_("last used"), ordering="last_used_at")
    def last_use(self, token: AccessToken) -> str | None:
        return _written(token.last_used_at)

    @admin.display(description=pgettext_lazy("token", "expires"), ordering="expires_at")
    def expiry(self, token: AccessToken) -> str | None:
        return _written(token.expires_at)

    @sensitive_variables()
    def add_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, "assistant.add_accesstoken")
        form = TokenForm(request.POST if request.method == "POST" else None, staff_of(request))
        if form.is_valid():
            name, holder = form.cleaned_data["name"], form.cleaned_data["holder"]
            try:
                made = access_tokens.make_token(name, holder, maker=staff_of(request), lifetime=form.lifetime)
            except access_tokens.TokenRefused as refusal:
                form.add_error(None, str(refusal))
            else:  # No redirect, which would need the secret stored somewhere.
                return self._token_page(request, *made)
        return self.page(request, "backoffice/access/new_token.html", title=_("Make an MCP token"), form=form)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        token = self.viewable(request, object_id)
        if request.method != "POST":
            return self._token_page(request, token)
        if not _may_revoke(request, token):
            raise PermissionDenied
        access_tokens.revoke_token(token, actor=actor_of(request))
        messages.success(request, _("The token is revoked."))
        return redirect(request.path)

    def _token_page(self, request: HttpRequest, token: AccessToken, secret: str = "") -> HttpResponse:
        address = (settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")) + "/mcp"
        server = {"type": "http", "url": address, "headers": {"Authorization": f"Bearer {secret or 'TOKEN'}"}}
        switched_on = {tool.spec.name for tool in offered_tools(Rules.current(), Audience.TOKENS)}
        return self.page(
            request,
            "backoffice/access/token.html",
            title=token.name,
            token=token,
            holder=self.holder(token),
            tools=sorted(access_tokens.tools_of(token) & switched_on),
            secret=secret,
            configuration=json.dumps({"mcpServers": {"comptoir": server}}, indent=2),
            is_public=bool(settings.PUBLIC_URL),
            may_revoke=_may_revoke(request, token) and not token.revoked_at,
        )


def _sees_all(request: HttpRequest) -> bool:
    return any(request.user.has_perm(f"assistant.{verb}_accesstoken") for verb in ("view", "revoke"))


def _may_revoke(request: HttpRequest, token: AccessToken) -> bool:
    is_own = request.user.pk in (token.staff_id, token.made_by_id)
    return is_own or request.user.has_perm("assistant.revoke_accesstoken")


def _written(time: datetime | None) -> str | None:
    return written_moment(time) if time else None
