"""The notes that a turn shows to the model."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant import Json
from assistant.knowledge.memory.notes import notes_of
from assistant.knowledge.memory.relevance import relevant
from assistant.knowledge.memory.switch import is_memory_off
from assistant.models import Entry
from orders.models import Customer

_MORE = (
    "Only the notes that seem relevant are shown. Never say that these are all: search_history finds the "
    'others, and the customer sees every one under "What we remember", in the menu.'
)
_OFF = (
    "The customer has turned memory off, so notes and earlier conversations are closed to you. "
    'They can turn it on, and see or delete earlier notes, under "What we remember", in the menu.'
)


@dataclass(frozen=True)
class Recall:
    versions: Sequence[Entry] = ()
    more: int = 0
    is_off: bool = False

    @classmethod
    def of(cls, customer: Customer) -> "Recall":
        if is_memory_off(customer):
            return cls(is_off=True)
        return cls([note.version for note in notes_of(customer.pk) if note.version])

    @staticmethod
    def versions_in(recipes: Sequence[Json]) -> dict[int, Entry]:
        ids = {version_id for recipe in recipes for version_id in recipe["notes"]}
        return Entry.objects.select_related("payload").in_bulk(ids)

    @classmethod
    def stored(cls, recipe: Json, versions: dict[int, Entry]) -> "Recall":
        shown = [versions[version_id] for version_id in recipe["notes"]]
        return cls(shown, recipe.get("more_notes", 0), recipe.get("memory_off", False))

    def narrowed_to(self, messages: Sequence[str]) -> "Recall":
        chosen = relevant([version.text for version in self.versions], messages)
        return Recall(
            [self.versions[index] for index in chosen], len(self.versions) - len(chosen), self.is_off
        )

    @property
    def recipe(self) -> Json:
        rare = {"more_notes": self.more, "memory_off": self.is_off}
        return {"notes": [each.pk for each in self.versions]} | {key: rare[key] for key in rare if rare[key]}

    @property
    def record(self) -> Json:
        """Empty if there is nothing to tell. Rewording it would change how past calls are rebuilt."""
        if self.is_off:
            return {"notes": [], "memory_off": True, "about": _OFF}
        notes = [{"id": version.data["note"], "text": version.text} for version in self.versions]
        if self.more:
            return {"notes": notes, "more": self.more, "about": _MORE}
        return {"notes": notes} if notes else {}
