"""The shapes that recur in Shopify's answers."""

from collections.abc import Iterable
from typing import Any

from orders.imports.shops.fields import Fields

Node = dict[str, Any]


def nodes_of(connection: Node | None) -> list[Node]:
    return (connection or {}).get("nodes") or []


def is_cut_short(connection: Node | None) -> bool:
    return bool(connection and (connection.get("pageInfo") or {}).get("hasNextPage"))


def next_page(connection: Node) -> Any:
    return connection["pageInfo"]["endCursor"] if is_cut_short(connection) else None


class Amounts:
    """Reads an order's amounts in the shop's currency, within the same limits as a file's."""

    def __init__(self, order: Fields) -> None:
        self._order = order

    def of(self, node: Node, field: str) -> int:
        return self._cell(node, field).cents("total")

    def signed(self, node: Node, field: str) -> int:
        return self._cell(node, field).signed_cents("total")

    def sum(self, nodes: Iterable[Node] | None, field: str) -> int:
        return sum(self.of(node, field) for node in nodes or ())

    def _cell(self, node: Node, field: str) -> Fields:
        return self._order.with_cells(
            {"total": str(node[field]["shopMoney"]["amount"])} if node.get(field) else {}
        )
