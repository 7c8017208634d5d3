"""The log holds only a member of staff's number. This gives the name that a reader knows them by."""

from functools import cached_property

from django.contrib.auth.models import User

from assistant.audit.trail import SHOP_CHAIN
from assistant.models import Entry, Event


class StaffNames:
    """Reads all the accounts once, since a shop has few and its log has millions of entries."""

    def of(self, entry: Entry) -> str | None:
        if entry.actor_kind != "staff" or entry.actor_id is None:
            return None
        return self._present.get(entry.actor_id) or self._deleted.get(entry.actor_id)

    @cached_property
    def _present(self) -> dict[int, str]:
        """With the username, since two colleagues may share a name."""
        return {
            each.pk: f"{name} ({each.username})" if (name := each.get_full_name()) else each.username
            for each in User.objects.all()
        }

    @cached_property
    def _deleted(self) -> dict[int, str | None]:
        deletions = Entry.objects.filter(chain=SHOP_CHAIN, event=Event.ACCESS_CHANGED, data__change="deleted")
        return {
            each.data["user"]: each.content.get("text")
            for each in deletions.filter(data__has_key="user").select_related("payload")
        }
