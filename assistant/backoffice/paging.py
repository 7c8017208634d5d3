"""What the inbox and the approval queue share: a search box, and pages that need no count of all rows."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from assistant.backoffice.pages import whole_number
from orders.characters import storable

ROWS = 25
LAST_PAGE = 10_000
MAX_SEARCH_CHARACTERS = 254  # The longest e-mail address.


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool

    @classmethod
    def of(cls, rows: QuerySet, request: HttpRequest) -> "Page":
        number = page_number_in(request)
        found = list(rows[(number - 1) * ROWS : number * ROWS + 1])
        return cls(found[:ROWS], number, has_next=len(found) > ROWS)


def page_number_in(request: HttpRequest) -> int:
    return min(whole_number(request.GET.get("p")) or 1, LAST_PAGE)


def sought_in(request: HttpRequest) -> str:
    return storable(request.GET.get("q", "")).strip()[:MAX_SEARCH_CHARACTERS]
