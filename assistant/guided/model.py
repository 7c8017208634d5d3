"""The guided model behind the interface that every model implements."""

import hashlib
import json
import threading
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count

from assistant.guided import language, options
from assistant.guided.intents import Classifier, classify
from assistant.guided.note_requests import split_note
from assistant.guided.planner import plan
from assistant.guided.resources import LANGUAGES, examples
from assistant.guided.topics import current_topic
from assistant.guided.transcript import Transcript
from assistant.guided.turn import CallsNeeded, Turn
from assistant.guided.utterance import Utterance
from assistant.guided.wording import Wording
from assistant.llm.types import CustomerMessage, Prompt, Reply, ToolCall

_training = threading.Lock()


class GuidedModel:
    name = "guided"
    writes_markdown = False

    def warm_up(self) -> None:
        """Load the data and train the classifier, so that the first customer does not wait for it."""
        _answer(Prompt("", (), (CustomerMessage("Bonjour"),)))

    def intent_of(self, text: str) -> str:
        """The name of a message's intent, out of any conversation."""
        note, rest = split_note(text)
        return "remember" if note and not rest else classify(Utterance(rest), _classifier()).name

    def reply(self, prompt: Prompt, *, on_text: Callable[[str], None], timeout_seconds: float) -> Reply:
        reply = _answer(prompt)
        if reply.text:
            on_text(reply.text)
        return reply


def _answer(prompt: Prompt) -> Reply:
    classifier = _classifier()
    transcript = Transcript(prompt.messages)
    tools = frozenset(tool.name for tool in prompt.tools)
    turn = Turn(transcript, current_topic(transcript, classifier), tools, Wording(_language(transcript)))
    try:
        answer = plan(turn)
    except CallsNeeded as needed:
        calls = zip(_new_call_ids(prompt), needed.arguments, strict=False)
        return Reply(
            calls=tuple(
                ToolCall(key, needed.tool, json.dumps(each, ensure_ascii=False)) for key, each in calls
            )
        )
    return Reply(answer.text, choices=answer.choices)


def _language(transcript: Transcript) -> str:
    """That of the latest text to show one. Quoted titles and options do not count."""
    quoted = transcript.titles() + options.listed_in(transcript.previous.answer)
    for exchange in reversed(transcript.exchanges):
        for text in (exchange.answer.partition("\n")[0], *reversed(exchange.texts)):
            for words in quoted:
                text = text.replace(words, "")
            if found := language.detect(text):
                return found
    preferred = str(transcript.turn.get("language"))[:2]
    return preferred if preferred in LANGUAGES else LANGUAGES[0]


def _new_call_ids(prompt: Prompt) -> Iterator[str]:
    """Nine letters and digits, which every provider accepts if the conversation later moves to one."""
    taken = {call.id for message in prompt.messages if isinstance(message, Reply) for call in message.calls}
    for attempt in count():
        key = hashlib.sha256(f"{len(prompt.messages)}:{attempt}".encode()).hexdigest()[:9]
        if key not in taken:
            yield key


def _classifier() -> Classifier:
    with _training:
        return _train()


@cache
def _train() -> Classifier:
    # Every command imports this package, and scikit-learn takes a second to import.
    from assistant.guided.classifier import NgramClassifier  # noqa: PLC0415

    return NgramClassifier([example for each in LANGUAGES for example in examples(each)])
