"""The products that hold some tokens: by FTS5 when embedded, and by a GIN index on PostgreSQL.

Neither ranks, so each stops at the first few, however many products match.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import connection

from orders import sql
from orders.product_search.prices import PriceLimit
from orders.rules.keywords import price_tokens


class Candidate(NamedTuple):
    id: int
    title: str
    keywords: str


def holding(groups: Sequence[Sequence[str]], price: PriceLimit, most: int) -> list[Candidate]:
    """Those with a token of each group. Tokens are letters, digits and dots, so none reads as an operator."""
    if price.most is not None:  # Or a price that none has would read every product that has the words.
        groups = [*groups, *([token] for token in price_tokens(price.most)[:1])]
    tables = "orders_product AS product"
    conditions: list[tuple[str, Any]] = []
    if not groups:
        conditions.append(("product.keywords != %s", ""))
    elif connection.vendor == "postgresql":
        # Behind a subquery, the planner cannot see that a word is common, and read the whole table for it.
        conditions += [
            ("string_to_array(keywords, ' ') && (SELECT %s::text[])", list(each)) for each in groups
        ]
    else:
        tables = f"product_keywords CROSS JOIN {tables} ON product.id = product_keywords.rowid"
        any_of = (" OR ".join(f'"{token}"' for token in group) for group in groups)
        conditions.append(("product_keywords MATCH %s", " AND ".join(f"({each})" for each in any_of)))
    if price.most is not None:
        conditions.append(("price_floor <= %s", math.floor(price.most)))
    if price.least is not None:
        conditions.append(("price_ceiling >= %s", math.ceil(price.least)))
    tests, values = zip(*conditions, strict=True)
    statement = f"SELECT product.id, title, product.keywords FROM {tables} WHERE {' AND '.join(tests)}"
    if connection.vendor == "postgresql":
        # Planned as if all were wanted, so by the index. It still runs only until the limit is reached.
        statement = f"WITH found AS MATERIALIZED ({statement}) SELECT * FROM found"
    return [Candidate(*row) for row in sql.rows(f"{statement} LIMIT %s", *values, most)]
