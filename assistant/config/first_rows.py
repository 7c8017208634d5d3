"""The rows that every shop starts with: the staff groups, and version 1 of the rules."""

from typing import Any

from django.contrib.auth.models import Group, Permission
from django.db import connections

from assistant.models import Rules

_READING = [
    f"view_{name}"
    for name in (
        "request",
        "conversation",
        "withdrawal",
        "customer",
        "order",
        "product",
        "voucher",
        "article",
    )
]
_ANSWERING = [*_READING, "decide_request", "reply_conversation", "settle_voucher", "view_savedreply"]
_WRITING_REPLIES = [f"{verb}_savedreply" for verb in ("add", "change", "delete")]
_WRITING_HELP = [f"{verb}_article" for verb in ("add", "change", "delete")]
_TIDYING_TAGS = [f"{verb}_tag" for verb in ("view", "change", "delete")]
_OVERSEEING = ["view_entry", "view_rules", "view_savedreply", "view_accesstoken", "view_dashboard"]
GROUPS = {
    "Agents": _ANSWERING,
    "Supervisors": [
        *_ANSWERING,
        *_WRITING_REPLIES,
        *_TIDYING_TAGS,
        *_WRITING_HELP,
        "supervise_request",
        "view_dashboard",
    ],
    "Operators": [*_READING, *_OVERSEEING, "export_customer", "erase_customer", "erase_conversation"],
}


def add_first_rows(using: str, **_: Any) -> None:
    if Rules._meta.db_table not in connections[using].introspection.table_names():
        return  # Only some apps have been migrated.
    for name, codenames in GROUPS.items():
        group, _created = Group.objects.using(using).get_or_create(name=name)
        ours = Permission.objects.using(using).filter(content_type__app_label__in=["assistant", "orders"])
        group.permissions.add(*ours.filter(codename__in=codenames))
    if not Rules.objects.using(using).exists():
        Rules.objects.using(using).create()
