"""Shows a reply as it streams, less whatever the stored one would lack."""

import time

from django.db import connection

from assistant.harness.assertions.check import findings_in
from assistant.harness.assertions.figures import amounts_in
from assistant.harness.assertions.sentences import Sentence, sentences_of
from assistant.harness.context import Context
from assistant.harness.model_choice import Candidate
from assistant.harness.turn import Turn
from assistant.plumbing import live, metrics


class Draft:
    """The page drops it once the log has moved on, or staff have raised the epoch."""

    def __init__(self, turn: Turn, context: Context, candidate: Candidate, *, is_for_customer: bool) -> None:
        self._is_for_customer, self._is_markdown = is_for_customer, candidate.model.writes_markdown
        self._conversation_id = turn.conversation.pk
        self._stamp = {"epoch": turn.conversation.epoch, "position": turn.reading.position}
        self._guard = turn.guard_for(context.prompt)
        self._evidence = None if candidate.is_built_in else turn.evidence_for(context.prompt)
        self._started = time.monotonic()
        self._characters = self._checked = 0
        self._is_showing = self._is_stopped = False

    @property
    def milliseconds(self) -> int:
        return round((time.monotonic() - self._started) * 1000)

    def extend(self, piece: str) -> None:
        is_first_piece, self._characters = not self._characters, self._characters + len(piece)
        if not self._is_for_customer:
            return
        if not self._is_stopped and (text := self._guard.stream(piece)) and self._is_supported(text):
            draft = {"text": text, "markdown": self._is_markdown, "links": [*self._guard.links]}
            live.publish_draft(self._conversation_id, self._stamp | draft, at_once=not self._is_showing)
            self._is_showing = True
        if is_first_piece:
            metrics.add(metrics.timing("first_token", self.milliseconds / 1000))

    def _is_supported(self, text: str) -> bool:
        """It stops short of the word that completes an assertion, and goes on if a condition follows."""
        if self._evidence is None:
            return True
        *finished, last = sentences_of(text, self._checked) or [Sentence(text, 0, 0)]
        finding = next(findings_in(text, self._evidence, after=self._checked), None)
        connection.close()  # The check may have read the requests, and the reply is still coming in.
        if finding:
            self._is_stopped = any(each.written == finding.sentence for each in finished)
            return False
        self._checked = finished[-1].end if finished else self._checked
        # What an amount is said to be may come after it.
        return last.text.endswith((".", "!", "?")) or not any(amounts_in(last.text))
