"""The orders and vouchers that staff mean by a number or a code, however they typed or pasted it."""

import re

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Replace

from orders.characters import letters_and_digits
from orders.models import Order, Remainder, Voucher
from orders.models.vouchers import CODE_ALPHABET, CREDIT_CODE_LETTERS
from orders.numbers import after_lead_in
from orders.search import one_of

SHORTEST_PART = 6  # Of a code. Fewer letters would often be in some code by chance.
_PREFIXES = ("RET", "TRY")
_WHOLE_CODE = re.compile(f"(?=([{CODE_ALPHABET}]{{{CREDIT_CODE_LETTERS}}}))")
_LONGEST_NUMBER = 100
_LONGEST_SERIES = 4  # As in "FR42" or "CMD-42".
_INDEXED_LETTERS = 3
_GAP = "[^a-z0-9]*"


def orders_numbered(typed: str) -> QuerySet[Order]:
    return Order.objects.filter(is_number("number", typed))


def is_number(field: str, typed: str) -> Q:
    """So "42" finds "#42" and "FR-0042", and "fr42" finds "42". Neither finds "142", nor "EN42" "FR42"."""
    typed = after_lead_in(typed)
    letters = letters_and_digits(typed)
    if not 0 < len(letters) <= _LONGEST_NUMBER:
        return Q(pk__in=[])
    series, rest, patterns = "", letters, [f"^{_GAP}{_GAP.join(letters)}{_GAP}$"]
    if parts := re.fullmatch(r"([a-z]*)0*([0-9].*)", letters):
        series, rest = parts.groups()
        number = f"0*{_GAP.join(rest)}"
        start = f"(^|[^a-z]){_GAP.join(series)}{_GAP}" if series else "(^|[^0-9])"
        patterns.append(f"{start}{number}($|[^0-9])")
        # "zoe 42" and "zoemartin42" are names, and must not find order 42.
        is_a_name = len(typed.split()) > 1 or (len(series) > _LONGEST_SERIES and len(rest) < _INDEXED_LETTERS)
        if series and not is_a_name:
            series = ""
            patterns.append(f"^{_GAP}{number}{_GAP}$")
    # The longer part, since the index cannot find one or two characters.
    return Q((f"{field}__may_hold", max(rest, series, key=len)), (f"{field}__iregex", "|".join(patterns)))


def vouchers_coded(typed: str, *, only_whole: bool = False) -> QuerySet[Voucher]:
    """By part of its code or of its credit's, or by a whole code among other words, or in a link."""
    letters = letters_and_digits(typed).upper()
    has_code, part = Q(pk__in=[]), re.sub(f"^({'|'.join(_PREFIXES)})", "", letters)
    if not only_whole and len(part) >= SHORTEST_PART and set(part) <= set(CODE_ALPHABET):
        has_code |= Q(code__may_hold=part, undashed__contains=part)
        has_code |= Q(credit_code__may_hold=part, credit_code__contains=part)
    if whole := _WHOLE_CODE.findall(letters):
        dashed = ["-".join([prefix, *re.findall("....", code)]) for code in whole for prefix in _PREFIXES]
        has_code |= Q(code__in=dashed) | Q(~Q(credit_code=""), credit_code__in=whole)
        has_code |= one_of("pk", Remainder.objects.filter(code__in=whole).values_list("voucher", flat=True))
    return Voucher.objects.alias(undashed=Replace("code", Value("-"))).filter(has_code)


def of_orders_meant(field: str, typed: str) -> Q:
    """Rows whose `field` is an order with that number, or with a voucher that has that code."""
    by_code = vouchers_coded(typed).values_list("order", flat=True)
    return one_of(field, orders_numbered(typed).values_list("pk", flat=True)) | one_of(field, by_code)


def of_customers_meant(field: str, typed: str) -> Q:
    """Rows whose `field` is the customer of such an order or voucher."""
    by_code = vouchers_coded(typed).values_list("customer", flat=True)
    return one_of(field, orders_numbered(typed).values_list("customer", flat=True)) | one_of(field, by_code)


def of_vouchers_meant(field: str, typed: str) -> Q:
    """Rows whose `field` is a voucher with that code, or whose `order` has that number."""
    by_number = orders_numbered(typed).values_list("pk", flat=True)
    return one_of(field, vouchers_coded(typed).values_list("pk", flat=True)) | one_of("order", by_number)
