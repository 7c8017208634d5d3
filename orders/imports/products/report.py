"""What an import of products did, or would do."""

from dataclasses import dataclass, field
from typing import Any

from orders.actions.products import ProductRecord
from orders.imports.report import Column, Skipped


@dataclass
class ProductReport:
    products: int = 0
    variants: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str = ""  # Why the file was refused, if it was.
    format: str = ""
    columns: list[Column] = field(default_factory=list)
    first_products: list[ProductRecord] = field(default_factory=list)
    rows_done: int = 0

    def as_json(self) -> dict[str, Any]:
        return {
            "products": self.products,
            "variants": self.variants,
            "skipped": [{"row": skipped.row, "reason": skipped.reason} for skipped in self.skipped],
            "warnings": self.warnings,
            **({"error": self.error} if self.error else {}),
        }
