from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from orders.imports.layouts import LAYOUTS, SPREADSHEET, Layout


@dataclass(frozen=True)
class Options:
    """What the sender says of a file, for when the file does not settle it. Blank means "not said"."""

    encoding: str = ""
    date_order: str = ""  # "day-first" or "month-first"
    decimal_mark: str = ""  # "point" or "comma"
    currency: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # By the file's header. Blank ignores it.
    positions: Mapping[int, str] = field(default_factory=dict)  # The same by place, from 0.
    statuses: Mapping[str, str] = field(default_factory=dict)  # Ours, by the shop's own word.
    may_change_owners: bool = False
    # What was chosen for earlier files, by the digest of their headers. None looks up the source's.
    remembered: Mapping[str, Mapping[int, str]] | None = None
    received_at: datetime | None = None  # If the file has waited since. See `OrderRecord.received_at`.
    shop_url: str = ""  # An export of products has no links, which are made from this.
    layouts: Sequence[Layout] = (*LAYOUTS, SPREADSHEET)  # What the table may be. The last is any other.
