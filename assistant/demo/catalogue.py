"""The invented shop's products, and the lines of its orders. Each language has its own titles and SKUs."""

from typing import Any

from django.urls import reverse

from assistant.demo.description import description
from orders.actions.orders import LineRecord
from orders.actions.products import ProductRecord, VariantRecord
from orders.languages import LANGUAGES


def products(site: str) -> list[ProductRecord]:
    return [product(key, language, site) for language in LANGUAGES for key in description()["products"]]


def product(key: str, language: str, site: str = "") -> ProductRecord:
    facts, url = description()["products"][key], site + reverse("demo_shop", fragment=key)
    stocks = facts["stock"] if "options" in facts else {"": facts["stock"]}
    variants = [
        VariantRecord(
            _sku(key, variant, language),
            _cents(facts, variant),
            "EUR",
            options=_options(facts, variant, language),
            stock=stock,
            url=url,
        )
        for variant, stock in stocks.items()
    ]
    return ProductRecord(_sku(key, "", language), facts[language], variants)


def line(language: str, key: str, quantity: int, variant: str = "") -> LineRecord:
    facts = description()["products"][key]
    sku, options = _sku(key, variant, language), _options(facts, variant, language)
    return LineRecord(facts[language], quantity, _cents(facts, variant), sku, options=options)


def _sku(key: str, variant: str, language: str) -> str:
    return "-".join(filter(None, [key, variant.replace(" ", "").upper(), language.upper()]))


def _cents(facts: dict[str, Any], variant: str) -> int:
    return int(facts.get("other_prices", {}).get(variant, facts["cents"]))


def _options(facts: dict[str, Any], variant: str, language: str) -> str:
    pairs = []
    for name, code in zip(facts.get("options", ()), variant.split("-") if variant else (), strict=True):
        option = description()["options"][name]
        value = option["values"][code][language] if "values" in option else code
        pairs.append(f"{option['name'][language]}: {value}")
    return "; ".join(pairs)
