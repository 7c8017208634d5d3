"""Reads the JSON that a prompted model writes, and shows only the text of its answer."""

import json
import re
from collections.abc import Iterator

from assistant import Json
from assistant.language.llm.chat_stream import ChatReader
from assistant.language.llm.reply_stream import PartialCall
from assistant.language.llm.types import Failure, ModelError

_ANSWER_START = re.compile(r'\s*+(?:```\w*+\s*+)?\{\s*+"answer"\s*+:\s*+"')
_WHOLE_CHARACTERS = re.compile(r'(?:[^"\\]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')
_SIGN_OF_JSON = re.compile(r"\{|```|^\s*+\[")
_DECODER = json.JSONDecoder(strict=False)  # Small models put real line breaks in strings.


class PromptedReader(ChatReader):
    def __init__(self) -> None:
        super().__init__()
        self._written = ""
        self._answer_position = 0  # How far into `_written` the answer has been shown, if it has begun.

    def add_content(self, piece: str) -> None:
        self._written += piece
        if not self._answer_position and (start := _ANSWER_START.match(self._written)):
            self._answer_position = start.end()
        if self._answer_position and (new := _WHOLE_CHARACTERS.match(self._written, self._answer_position)):
            self._answer_position = new.end()
            text = _DECODER.decode(f'"{new[0]}"')
            if (self.text + text).lstrip().startswith("{"):
                raise ModelError("The model wrote JSON inside its answer.", Failure.UNUSABLE)
            self.add_text(text)

    def conclude(self) -> None:
        super().conclude()
        if not _SIGN_OF_JSON.search(self._written):  # The server ignored the schema; the model simply spoke.
            self.add_text(self._written.strip())
        for written in _objects(self._written):
            if isinstance(written.get("answer"), str) and not self.text:
                self.add_text(written["answer"])
            # "name" is what many models were trained to write. The gate judges the tool and its arguments.
            if tool := written.get("tool") or ("arguments" in written and written.get("name")):
                self.add_call(PartialCall(name=str(tool))).extend(written.get("arguments"))


def _objects(text: str) -> Iterator[Json]:
    """The JSON objects in the text, whatever fences or chatter surround them."""
    end = 0
    while (start := text.find("{", end)) >= 0:
        try:
            written, end = _DECODER.raw_decode(text, start)
        except ValueError:
            raise ModelError("The model did not write valid JSON.", Failure.UNUSABLE) from None
        yield written
