"""What the forms of all connections share. Secrets go in and never come out."""

from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from orders.connectors.addresses import checked_url
from orders.connectors.errors import ShopError
from orders.imports.errors import BadValue, excerpt
from orders.imports.importer import DEFAULT_SOURCE
from orders.imports.statuses import MOST_STATUSES, STATUS_CHARACTERS, read_meaning, statuses_of
from orders.imports.text_cells import status_key
from orders.models import Connection, Write

_SIGNING_HELP = _("At least 32 characters. To make one: openssl rand -hex 32")
_WRITE_HELP = {
    Write.CANCEL: _("Cancels an order that has not shipped, restocks it, and pays back what was paid."),
    Write.ADDRESS: _("Replaces the delivery address of an order that has not shipped."),
    Write.SWAP: _("Puts another variant on an order that has not shipped, and pays back any difference."),
    Write.REPLACEMENT: _(
        "Creates a free order for the items that a voucher replaces, and takes their stock."
    ),
    Write.REFUND: _("Lets staff pay a voucher back to the customer's means of payment, with one click."),
}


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
    is_active = forms.BooleanField(label=_("Active"), label_suffix="", required=False, initial=True)
    events_url = AddressField(
        label=_("Address for events"),
        required=False,
        help_text=_("Optional. Each change to a voucher is posted there, and what must be done to an order."),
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
        self._stored = connection.readable_secrets if connection else {}
        for name in self._stored.keys() & self.fields.keys():
            self.fields[name].widget.attrs["placeholder"] = gettext("Saved. Leave empty to keep it.")

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        events = [field for field in self if field.name.startswith("events_")]
        writes = [field for field in self if field.name.startswith("write_")]
        sections = [
            (gettext("Shop"), [field for field in self if field not in events + writes]),
            (gettext("What Comptoir may do in the shop"), writes),
            (gettext("Events for the shop"), events),
        ]
        return [(heading, fields) for heading, fields in sections if fields]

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
    def __init__(self, data: Any, connection: Connection | None = None) -> None:
        super().__init__(data, connection)
        for write in Write:
            self.fields[f"write_{write}"] = forms.BooleanField(
                label=write.label,
                label_suffix="",
                help_text=_WRITE_HELP[write],
                required=False,
                initial=connection is not None and write in connection.writes,
            )

    def new_values(self) -> dict[str, Any]:
        values = super().new_values()
        writes = [write.value for write in Write if values.pop(f"write_{write}")]
        return values | {"writes": writes}

    def clean_shop_url(self) -> str:
        url = checked_url(self.cleaned_data["shop_url"])
        if url.query or url.fragment:
            raise forms.ValidationError(_("Enter the address of the shop's home page, without ? or #."))
        return str(url).rstrip("/?#")
