"""Staff's searches for part of a name, a number or a code, in a way that PostgreSQL's indexes can serve."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import CharField, Lookup, Model, Q, QuerySet

from orders.mailboxes import spellings

FEW = 1000
MOST_WORDS = 12


@CharField.register_lookup
class MayHold(Lookup):
    """True at least where the text is in the column, in any case and with any accents. Add an exact test.

    `comptoir_letters` and its trigram indexes come from a migration. SQLite has neither, and reads each row.
    """

    lookup_name = "may_hold"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "1 = 1", ()

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"comptoir_letters({column}) LIKE '%%' || comptoir_letters(%s) || '%%'", (
            *parameters,
            self.rhs,
        )


def holding(model: type[Model], fields: Iterable[str], text: str) -> Q:
    """As `icontains` on any of the fields, which may be one relation away, such as "customer__name"."""
    by_relation: dict[str, Q] = defaultdict(Q)
    for field in fields:
        relation, _, name = field.rpartition("__")
        for each in _addresses(text) if name == "email" else [text]:
            by_relation[relation] |= Q((f"{name}__icontains", each), (f"{name}__may_hold", each))
    found = by_relation.pop("", Q())
    for relation, condition in by_relation.items():
        related: Any = model._meta.get_field(relation).related_model
        found |= one_of(relation, related.objects.filter(condition).values_list("pk", flat=True))
    return found


def _addresses(text: str) -> list[str]:
    """Both spellings of an address, or of its domain alone."""
    return spellings(text) if "@" in text else [each[1:] for each in spellings(f"@{text}")]


def one_of(relation: str, ids: QuerySet[Any, Any]) -> Q:
    """Reads a few ids first: under an OR, a list of ids can follow an index, and a subquery cannot."""
    first = list(ids[: FEW + 1])
    return Q((f"{relation}__in", first if len(first) <= FEW else ids))
