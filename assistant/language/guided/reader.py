"""Reads a message with whatever is ready: spelling always, meaning once it is learnt, the shop's examples."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from assistant.language.embedding import EmbedderUnavailable, Vectors
from assistant.language.guided import shop_examples
from assistant.language.guided.gist import gist
from assistant.language.guided.labels import UNSURE, Intent, likeliest
from assistant.language.guided.training import Meanings, by_spelling
from assistant.language.guided.utterance import Utterance
from assistant.language.guided.wording import is_a_button

MEANING_SHARE = 0.58
# A turn embeds no more than this, however long the conversation. Most earlier messages are remembered.
EMBEDDED_BYTES = 220
USUAL_DETAILS = {"question": "question.shop", "smalltalk": "smalltalk.okay", "unsure": "unsure.vague"}


class Reader:
    def __init__(self, meanings: Meanings | None, examples: shop_examples.Examples) -> None:
        self._meanings = meanings
        self._examples = examples

    def prepare(self, messages: Sequence[Utterance]) -> None:
        """Embed the first message, and those of the others that fit. Spelling alone reads the rest."""
        if not self._meanings or not self._meanings.classifier:
            return
        texts: list[str] = []
        for text in (gist(said) for said in messages if _is_worth_embedding(said)):
            if not texts or len(" ".join([*texts, text]).encode()) <= EMBEDDED_BYTES:
                texts.append(text)
        with suppress(EmbedderUnavailable):
            self._meanings.embed_messages(texts)

    def predict(self, said: Utterance) -> Intent:
        vector = self._vector(said)
        intent = _predict(gist(said), None if vector is None else self._meanings)
        # Keys struck at random look like small talk, being short and about nothing.
        is_a_guess = intent.name == "smalltalk" or vector is None
        return UNSURE if is_a_guess and not by_spelling().knows_any(said.words) else intent

    def taught(self, said: Utterance) -> Intent | None:
        """What the shop says that this message means. Our own buttons keep their meaning."""
        if not self._examples or is_a_button(said.text):
            return None
        example = shop_examples.by_words(said.text, tuple(self._examples))
        if not example and self._meanings and (vector := self._vector(said)) is not None:
            alike = shop_examples.by_meaning(gist(said), vector, self._meanings.shop)
            example = next((each for each in alike if each in self._examples), None)  # Not one since deleted.
        if not example:
            return None
        name = self._examples[example]
        if name == "smalltalk" and (found := self.predict(said)).name == name:
            return Intent(found.label)
        return Intent(USUAL_DETAILS.get(name, name))

    def _vector(self, said: Utterance) -> Vectors | None:
        return self._meanings.vector_of(gist(said)) if self._meanings else None


def _is_worth_embedding(said: Utterance) -> bool:
    return any(word.isalpha() for word in said.words) and not is_a_button(said.text)


@lru_cache(maxsize=1024)
def _predict(text: str, meanings: Meanings | None) -> Intent:
    """Remembered, since each step of a turn goes over the earlier messages again."""
    margins = by_spelling().margins([text])[0]
    if meanings and meanings.classifier and (vector := meanings.vector_of(text)) is not None:
        margins = MEANING_SHARE * meanings.classifier.margins(vector) + (1 - MEANING_SHARE) * margins
    return likeliest(margins)
