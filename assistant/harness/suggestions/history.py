"""What the model is shown for a suggestion: the conversation as it stood, then its own calls."""

from collections.abc import Iterable

from assistant.harness.history import History
from assistant.harness.summaries import summarise
from assistant.language.llm.types import Fact
from assistant.models import Entry, Event

_WRITE_IT = "Draft the team's next message to the customer, in this language."


class SuggestionHistory(History):
    def __init__(self, entries: Iterable[Entry], asked_position: int) -> None:
        self._asked_position = asked_position
        super().__init__(entries)

    def add(self, entry: Entry) -> None:
        if entry.position == self._asked_position:
            self._start(entry)
        elif entry.position < self._asked_position or entry.task == self._asked_position:
            super().add(entry)

    def _start(self, asked: Entry) -> None:
        """Its summary is its own: logging one would change what the assistant is shown."""
        self._task = asked.position
        self._start_turn(asked)
        self.exchanges[-1].messages.append(
            Fact("draft_wanted", {"language": asked.data["language"], "next": _WRITE_IT})
        )
        if dropped := [each for each in self.exchanges if each.position < asked.data["keep_from"]]:
            self.summary, self.exchanges = summarise(self.summary, dropped), self.exchanges[len(dropped) :]


def history_for(entry: Entry) -> History:
    """An empty one, of the kind that the model call in this entry was shown."""
    if entry.event in (Event.SUGGESTION_REPLIED, Event.SUGGESTION_FAILED):
        return SuggestionHistory((), entry.data["task"])
    return History(task=entry.task)
