"""The admin's pages, grouped by the job that they serve, where Django groups them by application."""

from typing import Any

from django.utils.translation import gettext_lazy as _

_GROUPS = [
    (_("Daily work"), ["Conversation", "Request", "Voucher", "Withdrawal", "SavedReply", "Tag"]),
    (_("Shop"), ["Order", "Customer", "Product", "Upload", "Connection"]),
    (_("Knowledge"), ["Article", "Gap", "StoredSkill", "Example"]),
    (_("Oversight"), ["Dashboard", "Entry", "Mail", "Retention"]),
    (_("Set-up"), ["Rules", "Hours", "YourSite", "User"]),
    (_("Advanced"), ["Spending", "Wording", "ToolServer", "AccessToken", "Group"]),
]


def by_job(apps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Regroups Django's list, which holds only what this member of staff may open."""
    pages = {page["object_name"]: page for app in apps for page in app["models"]}
    groups = [(title, [pages[name] for name in names if name in pages]) for title, names in _GROUPS]
    return [{"name": title, "models": listed} for title, listed in groups if listed]
