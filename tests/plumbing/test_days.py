from datetime import UTC, date, datetime

import pytest
from django.template import Context, Template
from django.utils import timezone, translation


@pytest.mark.parametrize(
    ("language", "day", "written"),
    [
        ("fr", date(2027, 1, 1), "1er janvier 2027"),
        ("fr", date(2027, 1, 21), "21 janvier 2027"),
        ("fr", datetime(2026, 12, 31, 23, 30, tzinfo=UTC), "1er janvier 2027"),
        ("en", date(2027, 1, 1), "1 January 2027"),
        ("fr", None, ""),
    ],
)
def test_a_day_is_written_as_its_language_does(language, day, written):
    with translation.override(language), timezone.override("Europe/Paris"):
        assert Template("{{ day|day }}").render(Context({"day": day})) == written
