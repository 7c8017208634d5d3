"""A question as search reads it: respelled, as terms and topics, and as a vector."""

import re
from dataclasses import dataclass

from assistant.knowledge.help import names
from assistant.knowledge.help.vocabulary import Vocabulary
from assistant.language import words
from assistant.language.embedding import Embedder, Encoded
from assistant.language.embedding.types import unit_rows
from assistant.language.guided.language import detect

_SPACED_CODE = re.compile(r"(?<!\w)(?=([^\W\d_]{1,6}) (\d\w*))")


@dataclass(frozen=True)
class Question:
    text: str
    language: str
    terms: dict[str, set[str]]  # For each language of the help, since each has its own stems.
    codes: set[str]
    topics: set[str]

    @classmethod
    def read(cls, text: str, vocabularies: dict[str, Vocabulary], usual_language: str) -> "Question":
        language = detect(text) or _language_by_help(text.lower(), vocabularies, usual_language)
        text = names.in_full(" ".join(text.lower().split()), language)
        if vocabulary := vocabularies.get(language):
            text = vocabulary.respell(text)
        spaced = {words.fold(letters + digits) for letters, digits in _SPACED_CODE.findall(text)}
        codes = {*words.codes(text), *(c for c in spaced if any(v.has(c) for v in vocabularies.values()))}
        kept = " ".join(word for word in words.words(text) if word not in words.STOP_WORDS[language])
        terms = {each: {*words.terms(kept, each), *codes} for each in {language, *vocabularies}}
        return cls(text, language, terms, codes, set(names.topics_in(text, language)))

    def embedded(self, embedder: Embedder) -> Encoded:
        """Embed the question, then its key words alone, or the phrasing would weigh as much as they do."""
        small_words = words.STOP_WORDS[self.language]
        telling = " ".join(
            each for each in re.findall(r"\w+", self.text) if words.fold(each) not in small_words
        )
        whole, gist = embedder.encode([self.text, telling or self.text])
        return Encoded(unit_rows(whole.vector + gist.vector), whole.tokens)


def _language_by_help(text: str, vocabularies: dict[str, Vocabulary], usual_language: str) -> str:
    """The language whose help knows most of the words, for a question that shows none by itself."""

    def known_words(language: str) -> tuple[int, bool]:
        vocabulary = vocabularies[language]
        terms = words.terms(vocabulary.respell(text), language)
        return sum(map(vocabulary.has, terms)), language == usual_language

    return max(vocabularies, key=known_words, default=usual_language)
