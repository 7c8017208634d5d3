"""Parts a leading <think>…</think> from the answer, for servers that leave it in the content."""

OPENING, CLOSING = "<think>", "</think>"


class ThinkTags:
    def __init__(self) -> None:
        self.held = ""  # What may yet turn out to be a tag.
        self._split = self._at_start

    def split(self, piece: str) -> tuple[str, str]:
        """The reasoning and the text that this piece settles."""
        text, self.held = self.held + piece, ""
        return self._split(text)

    def rest(self) -> tuple[str, str]:
        return (self.held, "") if self._split == self._inside else ("", self.held)

    def _at_start(self, text: str) -> tuple[str, str]:
        start = text.lstrip()
        if start.startswith(OPENING):
            self._split = self._inside
            return self._inside(start.removeprefix(OPENING))
        if OPENING.startswith(start):
            self.held = text
            return "", ""
        self._split = self._in_answer
        return "", text

    def _inside(self, text: str) -> tuple[str, str]:
        reasoning, closing, after = text.partition(CLOSING)
        if closing:
            self._split = self._after
            return reasoning, self._after(after)[1]
        self.held = text[-len(CLOSING) :]
        return text[: -len(CLOSING)], ""

    def _after(self, text: str) -> tuple[str, str]:
        if text.strip():
            self._split = self._in_answer
        return "", text.lstrip()

    def _in_answer(self, text: str) -> tuple[str, str]:
        return "", text
