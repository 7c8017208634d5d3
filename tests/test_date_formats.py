import re
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from django.contrib.admin.utils import display_for_value
from django.template import Context, Template
from django.utils import timezone, translation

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
def test_our_pages_and_the_stock_admin_write_dates_alike(language, value, written):
    named = '{{ x|date:"DATETIME_FORMAT" }}' if isinstance(value, datetime) else "{{ x|date }}"
    with translation.override(language), timezone.override("Europe/Paris"):
        assert Template(named).render(Context({"x": value})) == written
        assert Template("{{ x }}").render(Context({"x": value})) == written
        assert display_for_value(value, "") == written


def test_a_french_weekday_is_in_lower_case():
    with translation.override("fr"):
        page = Template('{{ x|date:"WEEKDAY_FORMAT" }}').render(Context({"x": date(2027, 11, 1)}))
    assert page == "lundi 1er novembre"


def test_no_template_or_module_has_a_pattern_of_its_own():
    """`c` and `Y-m-d` are for machines: a `datetime` attribute, a date field, a file's name."""
    in_templates = re.compile(r"""\|day\b|\|(?:date|time):(["'])(?!\w+_FORMAT\1|c\1|Y-m-d(?:\\TH:i)?\1)""")
    in_modules = re.compile(r"""["'](?:[lD] )?[jd]S? [FM]\b|["']H:i|%-?d[ /]%[mbB]|%[Bb] %[dY]""")
    found = [
        f"{path.relative_to(ROOT)}: {match[0]}"
        for folder in ("assistant", "orders", "templates")
        for suffix, pattern in (("html", in_templates), ("py", in_modules))
        for path in (ROOT / folder).rglob(f"*.{suffix}")
        if not {"formats", "migrations"} & set(path.parts) and (match := pattern.search(path.read_text()))
    ]
    assert found == []
