"""The shop's records in the admin. They are read-only there: orders come from the shop."""

import re
from typing import Any, ClassVar

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import smart_split, unescape_string_literal
from django.utils.translation import get_language, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from orders.characters import storable
from orders.dates import date_column, written_moment
from orders.mailboxes import spellings
from orders.models import Availability, Customer, Order, Product, Variant
from orders.money import local_amount
from orders.product_search.finding import ids_holding
from orders.references import of_customers_meant, of_orders_meant
from orders.search import FEW, MOST_WORDS, holding


def _money(cents: int, currency: str) -> str:
    return local_amount(cents, currency, get_language())


class ReadOnly:
    """Read-only even for a superuser: every write goes through an action, which audits it."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class _AtLeast(int):
    def __str__(self) -> str:
        return f"{int(self)}+"


class CountsAFewPages:
    """Counting all the rows would take longer than showing a page of them."""

    PAGES_AHEAD = 5
    show_full_result_count = False
    list_max_show_all = 0

    def get_paginator(self, request: HttpRequest, queryset: Any, per_page: int, *_: Any, **__: Any) -> Any:
        typed = request.GET.get("p", "")
        most = ((int(typed) if re.fullmatch("[0-9]{1,6}", typed) else 1) + self.PAGES_AHEAD) * per_page
        paginator, found = Paginator(queryset, per_page), queryset.order_by()[: most + 1].count()
        paginator.count = _AtLeast(most) if found > most else found
        return paginator


class SearchesByIndex:
    """Finds what Django's search would, whose one condition over joined tables reads every row."""

    search_fields: ClassVar[Any]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        has_words = Q()
        for word in list(smart_split(search_term))[:MOST_WORDS]:
            text = unescape_string_literal(word) if word[0] == word[-1] and word[0] in "\"'" else word
            has_words &= holding(queryset.model, self.search_fields, text)
        return queryset.filter(has_words | self.meant_by(search_term)) if has_words else queryset, False

    def meant_by(self, typed: str) -> Q:
        """The rows to find if what was typed is an order's number or a code."""
        raise NotImplementedError


class SearchesEachSpelling(admin.ModelAdmin):
    """Django's search, for a list that holds e-mail addresses."""

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        if len(emails := spellings(search_term)) > 1:
            for email in emails:
                found |= super().get_search_results(request, queryset, email)[0]
        return found, may_repeat


class ListAdmin(ReadOnly, CountsAFewPages, admin.ModelAdmin):
    list_title: Any

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": self.list_title})


class Part(ReadOnly, admin.TabularInline):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True  # Whoever may see the whole may see its parts.


class DoubtFilter(admin.SimpleListFilter):
    title = _("figures")
    parameter_name = "figures"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("doubtful", pgettext_lazy("orders", "Doubtful"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return queryset.filter(flaws__isnull=False) if self.value() == "doubtful" else queryset


@admin.register(Customer)
class CustomerAdmin(SearchesByIndex, ListAdmin):
    list_title = _("Customers")
    list_display = ["email", "name", "created"]
    search_fields = ["email", "name"]
    fields = ["email", "name", "created_at"]
    created = date_column(Customer, "created_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Customer]:
        return super().get_queryset(request).filter(trial_of=None)

    def meant_by(self, typed: str) -> Q:
        return of_customers_meant("pk", typed)


@admin.register(Order)
class OrderAdmin(SearchesByIndex, ListAdmin):
    list_title = _("Orders")
    list_display = ["number", "customer", "ordered", "status", "total"]
    list_filter = ["status", DoubtFilter]
    list_select_related = ["customer"]
    search_fields = ["number", "customer__email", "customer__name"]
    ordered = date_column(Order, "ordered_on")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Order]:
        return super().get_queryset(request).filter(customer__trial_of=None)

    def meant_by(self, typed: str) -> Q:
        return of_orders_meant("pk", typed)

    @admin.display(description=_("paid"))
    def total(self, order: Order) -> str:
        return _money(order.paid_cents, order.currency)


class Variants(Part):
    model = Variant
    verbose_name_plural = _("Variants")
    fields = readonly_fields = ("variant", "price", "left")

    @admin.display(description=_("variant"))
    def variant(self, variant: Variant) -> str:
        return format_html('{}<br><span class="quiet">{}</span>', variant.options, variant.sku)

    @admin.display(description=_("price"))
    def price(self, variant: Variant) -> str:
        return _money(variant.price_cents, variant.currency)

    @admin.display(description=_("stock"))
    def left(self, variant: Variant) -> str:
        state = variant.availability.label if variant.is_on_sale else _("Not on sale")
        count = f" ({variant.stock})" if variant.stock and variant.has_in_stock() else ""
        as_of = written_moment(variant.checked_at)
        return format_html('{}{}<br><span class="quiet">{}</span>', state, count, as_of)


@admin.register(Product)
class ProductAdmin(ListAdmin):
    list_title = _("Products")
    list_display = ["title", "prices", "in_stock", "source"]
    search_fields = ["title"]
    search_help_text = _("By whole words of the title, the tags or the options, or by SKU.")
    ordering = ["-pk"]
    fields = ["title", "tags", "source"]
    inlines = [Variants]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).prefetch_related("variants")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if not (text := storable(search_term).strip()):
            return queryset, False
        by_sku = Variant.objects.filter(shop_sku=text).values_list("product_id", flat=True)  # Even off sale.
        return queryset.filter(pk__in=[*ids_holding(text, FEW), *by_sku[:FEW]]), False

    @admin.display(description=_("price"))
    def prices(self, product: Product) -> str:
        prices = sorted({(each.price_cents, each.currency) for each in product.variants.all()})
        return " – ".join(_money(*each) for each in dict.fromkeys(prices[:1] + prices[-1:]))

    @admin.display(description=_("variants in stock"))
    def in_stock(self, product: Product) -> str:
        stocks = [each.has_in_stock() for each in product.variants.all() if each.is_on_sale]
        if not stocks:
            return str(_("Not on sale"))
        return (
            str(Availability.UNKNOWN.label)
            if set(stocks) == {None}
            else f"{stocks.count(True)} / {len(stocks)}"
        )
