from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from orders.connectors.forms import AddressField, PlatformForm, SecretField, StatusesField


class WooCommerceForm(PlatformForm):
    shop_url = AddressField(label=_("Address of the shop"), help_text=_("Such as: https://shop.example"))
    consumer_key = SecretField(
        _("Consumer key"),
        help_text=_("From WooCommerce › Settings › Advanced › REST API, with Read/Write permission."),
    )
    consumer_secret = SecretField(_("Consumer secret"))
    sends_keys_in_url = forms.BooleanField(
        label=_("Send the keys in the address"),
        label_suffix="",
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

    def clean_shop_url(self) -> str:
        return super().clean_shop_url().removesuffix("/wp-json/wc/v3")

    def clean(self) -> None:
        super().clean()
        self.require(*self.shop_keys)
        known, entered = self.connection, self.cleaned_data
        is_undecided = known and known.sends_keys_in_url is None and known.shop_url == entered.get("shop_url")
        if is_undecided and not entered["sends_keys_in_url"]:
            del entered["sends_keys_in_url"]  # The box was shown empty, so leaving it so is no choice.
