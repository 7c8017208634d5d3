from django import forms
from django.utils.translation import gettext_lazy as _

from orders.connectors.addresses import checked_url, is_on_this_machine
from orders.connectors.forms import AddressField, PlatformForm, SecretField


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
