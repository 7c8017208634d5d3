"""A connection's form, by platform. Secrets go in and never come out."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.integrations.shop.connections import stored_secrets
from orders.connectors.addresses import checked_url, is_on_this_machine
from orders.connectors.errors import ShopError
from orders.imports.errors import BadValue, excerpt
from orders.imports.importer import DEFAULT_SOURCE
from orders.imports.statuses import MOST_STATUSES, STATUS_CHARACTERS, read_meaning, statuses_of
from orders.imports.text_cells import status_key
from orders.models import Connection

_SIGNING_HELP = _("At least 32 characters. To make one: openssl rand -hex 32")


class SecretField(forms.CharField):
    def __init__(self, label: Any, *validators: RegexValidator, **options: Any) -> None:
        plain = RegexValidator(r"\A[!-~]+\Z", _("Use no spaces and no accented letters."))
        widget = forms.PasswordInput(attrs={"autocomplete": "new-password", "size": 60})
        options.setdefault("max_length", 255)
        super().__init__(
            label=label, required=False, validators=[plain, *validators], widget=widget, **options
        )


class AddressField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=500, widget=forms.URLInput(attrs={"size": 60}), **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        if value:
            try:
                checked_url(value)
            except ShopError as error:
                raise forms.ValidationError(str(error)) from None


class StatusesField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label=_("The shop's own statuses"),
            required=False,
            max_length=MOST_STATUSES * STATUS_CHARACTERS * 2,
            widget=forms.Textarea(attrs={"rows": 4, "cols": 60, "spellcheck": "false"}),
            help_text=_(
                "Optional. One a line, such as at-relay=shipped. On the right, write pending, shipped, "
                "delivered or cancelled. They also apply to this source's files. "
                "After a change, all orders are read again."
            ),
        )

    def clean(self, value: Any) -> dict[str, str]:
        lines = [line.strip() for line in super().clean(value).splitlines() if line.strip()]
        if len(lines) > MOST_STATUSES:
            raise forms.ValidationError(_("Enter at most %(limit)s statuses.") % {"limit": MOST_STATUSES})
        meanings: dict[str, tuple[str, str]] = {}
        for line in lines:
            try:
                word, status = read_meaning(line)
            except BadValue as problem:
                message = _("“%(line)s” %(problem)s.") % {"line": excerpt(line), "problem": problem}
                raise forms.ValidationError(message) from None
            if meanings.setdefault(status_key(word), (word, status))[1] != status:
                raise forms.ValidationError(_("“%(status)s” is given two meanings.") % {"status": word})
        return dict(meanings.values())


class ConnectionForm(forms.Form):
    source = forms.CharField(
        label=_("Source"),
        max_length=64,
        initial=DEFAULT_SOURCE,
        help_text=_("The same as for this shop's imported files, so that no order comes in twice."),
    )
    is_active = forms.BooleanField(label=_("Active"), required=False, initial=True)
    events_url = AddressField(
        label=_("Address for voucher events"),
        required=False,
        help_text=_("Optional. Each change to a voucher is posted there."),
    )
    events_secret = SecretField(_("Secret that signs them"), min_length=32, help_text=_SIGNING_HELP)

    shop_keys: tuple[str, ...] = ()  # The secrets that are sent to the shop.

    def __init__(self, data: Any, connection: Connection | None = None) -> None:
        names = ("source", "is_active", "shop_url", "events_url", "sends_keys_in_url")
        super().__init__(data, initial={name: getattr(connection, name) for name in names if connection})
        self.connection = connection
        self.fields["source"].disabled = connection is not None
        if connection and "statuses" in self.fields:
            statuses = statuses_of(connection.source).items()
            self.initial["statuses"] = "\n".join(f"{word}={status}" for word, status in statuses)
        self._stored = stored_secrets(connection) if connection else {}
        for name in self._stored.keys() & self.fields.keys():
            self.fields[name].widget.attrs["placeholder"] = gettext("Saved. Leave empty to keep it.")

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        events = [field for field in self if field.name.startswith("events_")]
        shop = [field for field in self if field not in events]
        return [(gettext("Shop"), shop), (gettext("Voucher events"), events)]

    def clean_source(self) -> str:
        source: str = self.cleaned_data["source"]
        if not self.connection and Connection.objects.filter(source=source).exists():
            raise forms.ValidationError(_("This source already has a connection."))
        return source

    def clean(self) -> None:
        self.secrets = self._kept_secrets() | self._entered_secrets()
        if self.cleaned_data.get("events_url"):
            self.require("events_secret")

    def new_values(self) -> dict[str, Any]:
        plain = {name: value for name, value in self.cleaned_data.items() if not self._is_secret(name)}
        return plain | {"secrets": self.secrets}

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.secrets and name not in self.errors:
                message = _("Enter this again, since the address has changed.")
                self.add_error(name, message if name in self._stored else _("This secret is needed."))

    def _kept_secrets(self) -> dict[str, str]:
        """Keys never follow a new address: whoever edits it could read them at their own server."""
        dropped = (
            set() if self.cleaned_data.get("events_url") or "events_url" in self.errors else {"events_secret"}
        )
        if self.connection and self.cleaned_data.get("shop_url") not in (None, self.connection.shop_url):
            dropped.update(self.shop_keys)
        return {name: secret for name, secret in self._stored.items() if name not in dropped}

    def _entered_secrets(self) -> dict[str, str]:
        return {name: value for name, value in self.cleaned_data.items() if value and self._is_secret(name)}

    def _is_secret(self, name: str) -> bool:
        return isinstance(self.fields[name], SecretField)


class OtherShopForm(ConnectionForm):
    push_secret = SecretField(_("Secret that signs pushed orders"), min_length=32, help_text=_SIGNING_HELP)

    def clean(self) -> None:
        super().clean()
        if not self.cleaned_data.get("events_url"):
            self.require("push_secret")


class PlatformForm(ConnectionForm):
    def clean_shop_url(self) -> str:
        url = checked_url(self.cleaned_data["shop_url"])
        if url.query or url.fragment:
            raise forms.ValidationError(_("Enter the address of the shop's home page, without ? or #."))
        return str(url).rstrip("/?#").removesuffix("/wp-json/wc/v3")


class WooCommerceForm(PlatformForm):
    shop_url = AddressField(label=_("Address of the shop"), help_text=_("Such as: https://shop.example"))
    consumer_key = SecretField(
        _("Consumer key"),
        help_text=_("From WooCommerce › Settings › Advanced › REST API, with Read/Write permission."),
    )
    consumer_secret = SecretField(_("Consumer secret"))
    sends_keys_in_url = forms.BooleanField(
        label=_("Send the keys in the address"),
        required=False,
        help_text=_(
            "Only if the shop's host drops the Authorization header. "
            "The keys can then be read in the logs of the shop, its proxy and its CDN."
        ),
    )
    webhook_secret = SecretField(
        _("Webhook secret"),
        # WooCommerce decodes HTML entities in it before signing.
        RegexValidator(r"\A[A-Za-z0-9]+\Z", _("Use only letters and digits.")),
        min_length=16,
        help_text=_("Optional. At least 16 letters and digits, the same as in the shop's webhooks."),
    )
    statuses = StatusesField()

    shop_keys = ("consumer_key", "consumer_secret")

    def clean(self) -> None:
        super().clean()
        self.require(*self.shop_keys)
        known, entered = self.connection, self.cleaned_data
        is_undecided = known and known.sends_keys_in_url is None and known.shop_url == entered.get("shop_url")
        if is_undecided and not entered["sends_keys_in_url"]:
            del entered["sends_keys_in_url"]  # The box was shown empty, so leaving it so is no choice.


class ShopifyForm(PlatformForm):
    shop_url = AddressField(
        label=_("Address of the shop"), help_text=_("Such as: https://name.myshopify.com")
    )
    client_id = SecretField(_("Client ID"), help_text=_("From your app's settings in the Dev Dashboard."))
    client_secret = SecretField(_("Client secret"))
    access_token = SecretField(
        _("Access token"), help_text=_("Only for an older custom app, in place of the client ID and secret.")
    )
    webhook_secret = SecretField(
        _("Webhook secret"), help_text=_("Optional. The key shown under Settings › Notifications › Webhooks.")
    )

    shop_keys = ("client_id", "client_secret", "access_token")

    def clean_shop_url(self) -> str:
        url = checked_url(super().clean_shop_url())
        if url.path != "/" or not (url.host.endswith(".myshopify.com") or is_on_this_machine(url)):
            raise forms.ValidationError(_("Enter the address that ends in .myshopify.com."))
        return str(url).rstrip("/")

    def clean(self) -> None:
        super().clean()
        has_token, has_client = (self.cleaned_data.get(name) for name in ("access_token", "client_id"))
        if has_token and has_client:
            self.add_error("access_token", _("Enter either a client ID or an access token, not both."))
        elif has_token or has_client:  # The one just entered replaces the other.
            self.secrets.pop("client_id" if has_token else "access_token", None)
        if "access_token" not in self.secrets and "access_token" not in self.errors:
            self.require("client_id", "client_secret")


FORMS: dict[str, type[ConnectionForm]] = {
    Connection.Platform.WOOCOMMERCE: WooCommerceForm,
    Connection.Platform.SHOPIFY: ShopifyForm,
    Connection.Platform.OTHER: OtherShopForm,
}
