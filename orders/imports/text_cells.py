"""Reads the cells that hold words: names, keywords, addresses and references."""

import re
import unicodedata
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from orders.actions.customers import stored_email
from orders.characters import letters_and_digits
from orders.imports import limits
from orders.imports.errors import BadValue
from orders.mailboxes import composed, in_lower_case
from orders.models import Customer, Order

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_FORCED_TEXT = re.compile(r"""^(?:'(.+)|="(.+)")$""")
_FORMATTED_INTEGER = re.compile(r"(\d+|[1-9]\d{0,2}(?:[ ,.]\d{3})+)(?:[.,]00?)?")
_ROUNDED_INTEGER = re.compile(r"(\d)(?:[.,](?=\d))?(\d*)E\+(\d{1,3})", re.IGNORECASE)
_PLAIN_EMAIL = re.compile(r"[a-z0-9_+-]+(?:\.[a-z0-9_+-]+)*@[a-z0-9]{1,63}\.[a-z]{2,63}")  # Surely valid.
_FAILED_FORMULA = re.compile(r"#(?:N/A|[A-ZÉ/0]+[!?]|#+)|NaN")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
_SHOP_ID = re.compile("[0-9]{1,30}")
_PADDED_ID = re.compile(r"\d{6,}0{6}")  # What 5.12346E+12 becomes when a spreadsheet saves it again.
_GIFT_CARD = re.compile(
    r"(?<!porte[- ])\b(?:e-?)?(?:gift[- ]?(?:card|certificate|voucher)|(?:carte|ch[eè]que|bon)s?[- ]cadeau"
    r"|bons? d['’]achat|egift|\w*gutschein|(?:tarjeta|carta) regalo)[sx]?\b(?! (?:holder|box|envelope))",
    re.IGNORECASE,
)

_PARTLY_SHIPPED = ("lpc_partial_exp", "Colissimo partial expedition", "Colissimo expédition partielle")
# The parcel has left and not arrived, or not all of it has. Colissimo's plugin adds the lpc_ ones.
_ON_ITS_WAY = [
    *("in transit", "out for delivery", "en transit", "en cours de livraison", "en cours d'acheminement"),
    *("lpc_transit", "Colissimo in transit", "Colissimo en transit", "Colissimo en cours de livraison"),
    *("lpc_anomaly", "Colissimo anomaly", "Colissimo anomalie", "Colissimo en anomalie"),
    *_PARTLY_SHIPPED,
]
_SPELLINGS = {
    Order.Status.PENDING: [
        *("pending", "processing", "on hold", "unfulfilled", "en attente", "en préparation", "en cours"),
        *("en cours de préparation", "en cours de traitement", "en attente de paiement", "à expédier"),
        *("paiement accepté", "payé", "payée", "pending payment", "awaiting payment", "unshipped"),
        *("lpc_ready_to_ship", "Colissimo ready to ship", "Colissimo prêt à expédier"),
        *("Colissimo prête à expédier", "Colissimo prêt à être expédié", "Colissimo prêt à l'envoi"),
    ],
    Order.Status.SHIPPED: [
        *("shipped", "fulfilled", "completed", "complete", "expédié", "expédiée", "envoyé", "envoyée"),
        *("terminé", "terminée", *_ON_ITS_WAY),
    ],
    Order.Status.DELIVERED: [
        *("delivered", "livré", "livrée"),
        *("lpc_delivered", "Colissimo delivered", "Colissimo livré", "Colissimo livrée"),
    ],
    Order.Status.CANCELLED: [
        *("cancelled", "canceled", "refunded", "failed", "annulé", "annulée", "remboursé", "remboursée"),
        *("échoué", "échouée"),
    ],
}


def tidy(cell: str) -> str:
    """Without the differences that a reader cannot see."""
    if not cell.isascii():
        cell = _INVISIBLE.sub("", cell)
        cell = composed(cell) if "@" in cell else unicodedata.normalize("NFC", cell)
    return " ".join(cell.split())


@lru_cache(maxsize=4096)
def keyword(cell: str) -> str:
    """Cached, since a file repeats the same few statuses on every row."""
    return letters_and_digits(cell)


_STATUSES = {keyword(word): status.value for status, words in _SPELLINGS.items() for word in words}
_IN_TRANSIT = frozenset(map(keyword, _ON_ITS_WAY))


def read_text(cell: str, max_length: int) -> str:
    if len(cell) > max_length:
        raise BadValue(_("is longer than %(limit)s characters") % {"limit": max_length})
    if _CONTROL.search(cell):
        raise BadValue(_("holds a control character"))
    return cell


@lru_cache(maxsize=16384)
def names_a_gift_card(title: str) -> bool:
    return bool(_GIFT_CARD.search(title))


def read_email(cell: str) -> str:
    email = read_text(in_lower_case(cell), limits.max_length(Customer, "email"))
    if _PLAIN_EMAIL.fullmatch(email):
        return email
    try:
        validate_email(email)
    except ValidationError:
        raise BadValue(_("is not an e-mail address")) from None
    return stored_email(email)


def status_key(word: str) -> str:
    """WooCommerce writes one status with or without its prefix."""
    return keyword(word.lower().removeprefix("wc-"))


def means_in_transit(status: str) -> bool:
    return status_key(status) in _IN_TRANSIT


def means_partly_shipped(status: str) -> bool:
    return status_key(status) in map(keyword, _PARTLY_SHIPPED)


def read_status(cell: str) -> str:
    if status := _STATUSES.get(status_key(cell)):
        return status
    raise BadValue(_("is not one of %(statuses)s") % {"statuses": ", ".join(Order.Status.values)})


def plain_order_number(cell: str) -> str:
    """Undo what a spreadsheet does to 1042 ('1042, 1042.0, 1,042), which would make it a second order."""
    if cell.removeprefix("#").isalnum() and cell.isascii():
        return cell
    cell = cell.translate(_WIDE_DIGITS)
    forced = _FORCED_TEXT.fullmatch(cell)
    number = (forced[1] or forced[2]) if forced else cell
    if (exponent := _ROUNDED_INTEGER.fullmatch(number)) and len(exponent[2]) == int(exponent[3]):
        return exponent[1] + exponent[2]  # Every digit is still there.
    formatted = _FORMATTED_INTEGER.fullmatch(number)
    return re.sub(r"\D", "", formatted[1]) if formatted else number


def read_shop_id(cell: str) -> str:
    """Plain digits, or blank: a wrong id would send a connector to another order."""
    digits = plain_order_number(cell)
    return digits if _SHOP_ID.fullmatch(digits) and not _PADDED_ID.fullmatch(digits) else ""


def read_order_number(cell: str) -> str:
    number = plain_order_number(cell)
    if _FAILED_FORMULA.fullmatch(number):
        raise BadValue(_("is a spreadsheet's error, not a value"))
    if _ROUNDED_INTEGER.fullmatch(number):
        raise BadValue(_("has lost digits in a spreadsheet; format the column as text"))
    return read_text(number, limits.max_length(Order, "number"))
