import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.template import Context, Template
from django.utils import timezone, translation

from orders.models import Customer
from tests.support.shop import add_order

ROOT = Path(__file__).parents[1]
NEW_YEAR_IN_PARIS = datetime(2026, 12, 31, 23, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("language", "value", "written"),
    [
        ("fr", date(2027, 1, 1), "1er janvier 2027"),
        ("fr", date(2027, 1, 21), "21 janvier 2027"),
        ("en", date(2027, 1, 1), "1 January 2027"),
        ("fr", NEW_YEAR_IN_PARIS, "1er janvier 2027, 00:30"),
        ("en", NEW_YEAR_IN_PARIS, "1 January 2027, 00:30"),
    ],
)
def test_a_day_and_a_moment_each_have_one_format(language, value, written):
    named = '{{ x|date:"DATETIME_FORMAT" }}' if isinstance(value, datetime) else "{{ x|date }}"
    with translation.override(language), timezone.override("Europe/Paris"):
        assert Template(named).render(Context({"x": value})) == written


def test_the_stock_admin_writes_them_alike(admin_client, admin_user):
    add_order("1", 10_00, ordered_on=date(2026, 6, 1))
    Customer.objects.update(created_at=NEW_YEAR_IN_PARIS)
    User.objects.update(date_joined=NEW_YEAR_IN_PARIS)
    moment = "1er janvier 2027, 00:30"
    pages = {
        "orders/order/": "1er juin 2026",
        "orders/customer/": moment,
        f"auth/user/{admin_user.pk}/change/": moment,
    }
    for page, written in pages.items():
        assert written in admin_client.get(f"/admin/{page}", headers={"Accept-Language": "fr"}).text, page


def test_a_french_weekday_is_in_lower_case():
    with translation.override("fr"):
        page = Template('{{ x|date:"WEEKDAY_FORMAT" }}').render(Context({"x": date(2027, 11, 1)}))
    assert page == "lundi 1er novembre"


def test_no_template_or_module_has_a_pattern_of_its_own():
    """`c` and `Y-m-d` are for machines: a `datetime` attribute, a date field, a file's name."""
    in_templates = re.compile(r"""\|day\b|\|(?:date|time):(["'])(?!\w+_FORMAT\1|c\1|Y-m-d(?:\\TH:i)?\1)""")
    in_modules = re.compile(
        r"""["'](?:[lD] )?[jd]S? [FM]\b|["']H:i|%-?d[ /]%[mbB]|%[Bb] %[dY]|import date_format"""
    )
    found = [
        f"{path.relative_to(ROOT)}: {match[0]}"
        for folder in ("assistant", "orders", "templates")
        for suffix, pattern in (("html", in_templates), ("py", in_modules))
        for path in (ROOT / folder).rglob(f"*.{suffix}")
        if not {"formats", "migrations", "dates.py"} & set(path.parts)
        and (match := pattern.search(path.read_text()))
    ]
    assert found == []
