"""The guided model behind the interface that every model implements."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import chain, count
from pathlib import Path

from assistant.language.embedding import Embedder
from assistant.language.guided import language, lexicon, options
from assistant.language.guided.intents import classify
from assistant.language.guided.note_requests import split_note
from assistant.language.guided.planner import plan
from assistant.language.guided.postal import read_address
from assistant.language.guided.reader import Reader
from assistant.language.guided.resources import LANGUAGES
from assistant.language.guided.shop_examples import Examples
from assistant.language.guided.topics import current_topic
from assistant.language.guided.training import Meanings
from assistant.language.guided.transcript import MAKER, MAX_CHARACTERS, Transcript
from assistant.language.guided.turn import ONCE_VERIFIED, VERIFY, CallsNeeded, Turn
from assistant.language.guided.utterance import Utterance, heard
from assistant.language.guided.wording import Wording, language_of_reply
from assistant.language.llm.types import CustomerMessage, Prompt, Reply, ToolCall

SENTENCE_WORDS = 4


class GuidedModel:
    name = MAKER
    writes_markdown = False

    def __init__(self, embedder: Embedder | None = None, folder: Path | None = None) -> None:
        """The examples' vectors are kept in the folder, if there is one and it can be written to."""
        self._meanings = Meanings(embedder, folder) if embedder else None
        self._examples: Examples = {}
        self._foreign_tools: frozenset[str] = frozenset()

    def with_examples(self, examples: Examples) -> "GuidedModel":
        """This model, knowing a shop's examples too. It shares what has been learnt, so it costs nothing."""
        taught = copy(self)
        taught._examples = examples
        return taught

    def without_tools(self, names: Iterable[str]) -> "GuidedModel":
        """A shop's own tool may bear a name that this model knows, and work otherwise."""
        wary = copy(self)
        wary._foreign_tools = frozenset(names)
        return wary

    @property
    def reads_meaning(self) -> bool:
        """False while spelling serves alone."""
        return self._meanings is not None and self._meanings.classifier is not None

    def warm_up(self) -> None:
        """Load the data and start to train, so that the first customer does not wait for it."""
        lexicon.compile_cues()
        lexicon.is_everyday("bonjour")
        _answer(Prompt("", (), (CustomerMessage("Bonjour"),)), Reader(None, {}))
        self._reader()  # Last, or it would compete with the above.

    def wait(self) -> None:
        """Return once the model is at its best. Raises `EmbedderUnavailable`."""
        if self._meanings:
            self._meanings.learn(list(self._examples))

    def intent_of(self, text: str) -> str:
        """The public name of a message's intent, out of any conversation."""
        note, rest = split_note(text[-MAX_CHARACTERS:])
        reader, said = self._reader(), heard(rest)
        if note and not rest:
            return taught.public_name if (taught := reader.taught(heard(text))) else "remember"
        reader.prepare([said])
        return classify(said, reader).public_name

    def reply(
        self,
        prompt: Prompt,
        *,
        on_text: Callable[[str], None],
        timeout_seconds: float,
        patience_seconds: float = 0,
    ) -> Reply:
        reply = _answer(prompt, self._reader(), self._foreign_tools)
        if reply.text:
            on_text(reply.text)
        return reply

    def _reader(self) -> Reader:
        if self._meanings:
            self._meanings.catch_up(list(self._examples))
        return Reader(self._meanings, self._examples)


def _answer(prompt: Prompt, reader: Reader, foreign_tools: frozenset[str] = frozenset()) -> Reply:
    transcript = Transcript(prompt.messages)
    tools = frozenset(tool.name for tool in prompt.tools)
    if VERIFY in tools:
        tools |= ONCE_VERIFIED
    tools -= foreign_tools
    topic, latest = current_topic(transcript, reader)
    turn = Turn(transcript, topic, latest, tools, Wording(_language(transcript)), prompt.system)
    try:
        answer = plan(turn)
    except CallsNeeded as needed:
        calls = zip(_new_call_ids(prompt), needed.arguments, strict=False)
        return Reply(
            needed.text,
            calls=tuple(
                ToolCall(key, needed.tool, json.dumps(each, ensure_ascii=False)) for key, each in calls
            ),
        )
    return Reply(answer.text, choices=answer.choices, picker=answer.picker)


def _language(transcript: Transcript) -> str:
    """That of the conversation, until the customer writes a sentence in the other or asks for it."""
    quoted = transcript.titles() + options.listed_in(transcript.previous.answer)
    quoted += [passage["title"] for passage in transcript.previous.passages]
    text = transcript.current.text
    for words in quoted:  # Titles and options do not count, and nor does an address.
        text = text.replace(words, "")
    text = read_address(text).rest
    said = heard(text)
    if asked := next((each for each in LANGUAGES if said.has(f"asks_for_{each}")), None):
        return asked
    spoken = next(filter(None, (language_of_reply(each.answer) for each in transcript.exchanges[::-1])), None)
    is_settled = any(_is_a_sentence(heard(each.text)) for each in transcript.exchanges[:-1])
    is_a_reflex = any(map(said.is_only, ("agreement", "refusal", "courtesy")))
    if spoken and not _is_a_sentence(said) and (is_settled or is_a_reflex):
        return spoken
    earlier = (language.detect(each.text) for each in transcript.exchanges[-2::-1])
    preferred = str(transcript.turn.get("language"))[:2]
    candidates = chain([language.detect(text), spoken], earlier, [preferred])
    return next((each for each in candidates if each and each in LANGUAGES), LANGUAGES[0])


def _is_a_sentence(said: Utterance) -> bool:
    words = [word for word in said.words if word.isalpha()]
    return len(words) >= SENTENCE_WORDS and not set(words) <= lexicon.word_set("courtesies")


def _new_call_ids(prompt: Prompt) -> Iterator[str]:
    """Nine letters and digits, which every provider accepts if the conversation later moves to one."""
    taken = {call.id for message in prompt.messages if isinstance(message, Reply) for call in message.calls}
    for attempt in count():
        key = hashlib.sha256(f"{len(prompt.messages)}:{attempt}".encode()).hexdigest()[:9]
        if key not in taken:
            yield key
