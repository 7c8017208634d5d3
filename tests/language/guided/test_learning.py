"""How the sentence model comes into service, what it costs a turn, and the shop's own examples."""

import threading
import zlib

import numpy as np
import pytest

from assistant.language.embedding import EmbedderUnavailable
from assistant.language.embedding.types import unit_rows
from assistant.language.guided import GuidedModel, gist, reader, training
from assistant.language.guided.resources import all_examples
from assistant.language.guided.vector_files import vectors_of
from tests.language.guided.shop import Chat
from tests.support.waiting import eventually


class FakeEmbedder:
    """Its vectors mean nothing. It records what it is given, and can be kept downloading."""

    def __init__(self, name="fake"):
        self.name, self.texts, self.waits = name, [], 0
        self.downloaded, self.is_offline = threading.Event(), False
        self.downloaded.set()

    def wait(self):
        self.waits += 1
        if self.is_offline:
            raise EmbedderUnavailable("Offline.")
        assert self.downloaded.wait(30)

    def embed(self, texts):
        self.texts += texts
        rows = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=64) for text in texts]
        return unit_rows(np.array(rows, dtype=np.float32))


@pytest.fixture
def few_examples(monkeypatch):
    """One of each label, for the classifier by meaning only."""
    training.by_spelling()
    few = [(text, label) for label, text in {label: text for text, label in all_examples()}.items()]
    monkeypatch.setattr(training, "all_examples", lambda: few)


def test_spelling_answers_during_the_download_and_meaning_then_takes_over(few_examples):
    embedder, chat = FakeEmbedder(), Chat()
    embedder.downloaded.clear()
    chat.model = GuidedModel(embedder)
    chat.say("the vase is broken")
    assert chat.proposals and not embedder.texts and not chat.model.reads_meaning

    embedder.downloaded.set()
    eventually(lambda: chat.model.reads_meaning)
    chat.say("where is my parcel")
    assert embedder.texts[-2:] == ["where is my parcel", "the vase is broken"]


def test_failed_download_is_not_tried_again_at_every_message():
    embedder = FakeEmbedder()
    embedder.is_offline = True
    model = GuidedModel(embedder)
    assert {model.intent_of("where is my order?") for _ in range(50)} == {"order_status"}
    assert eventually(lambda: embedder.waits) == 1
    with pytest.raises(EmbedderUnavailable):
        model.wait()


def test_turn_embeds_little_and_once_even_in_a_process_that_is_new_to_the_conversation(few_examples):
    chat = Chat()
    for number in range(8):
        chat.say(f"I have a problem, as I told you {number} times, and I am not happy about it")
    embedder = FakeEmbedder()
    chat.model = GuidedModel(embedder)
    chat.model.wait()
    embedder.texts.clear()
    chat.say(" ".join(f"I have waited {n} days for a reply." for n in range(100)) + " The mirror is broken.")
    assert len(chat.calls) == 3 and 0 < len(embedder.texts[0]) <= gist.MAX_CHARACTERS
    assert len(" ".join(embedder.texts)) <= reader.EMBEDDED_BYTES


def test_vectors_are_kept_by_embedder_and_text(tmp_path):
    path, first, again, other = (
        tmp_path / "guided" / "v.npz",
        FakeEmbedder(),
        FakeEmbedder(),
        FakeEmbedder("b"),
    )
    vectors = vectors_of(["one", "two"], first, path)
    assert (vectors_of(["three", "two", "one"], again, path)[:0:-1] == vectors).all()
    vectors_of(["one"], other, path)
    assert (again.texts, other.texts) == (["three"], ["one"])


@pytest.mark.parametrize("damage", ["cut", "empty", "pickled", "unwritable"])
def test_useless_file_only_costs_time(tmp_path, damage):
    path = tmp_path / "v.npz"
    expected = vectors_of(["one"], FakeEmbedder(), path)
    if damage == "pickled":
        np.savez(path, keys=np.load(path)["keys"].astype(object), vectors=expected * 0)
    elif damage == "unwritable":
        path = path / "under-a-file" / "v.npz"
    else:
        path.write_bytes(path.read_bytes()[: 200 if damage == "cut" else 0])
    assert (vectors_of(["one"], FakeEmbedder(), path) == expected).all()


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("the porcelain reached me in fragments", "return"),
        ("farewell and best wishes", "smalltalk"),
        ("les volcans d'Auvergne sont-ils éteints", "other"),
    ],
)
def test_meaning_places_words_that_no_example_uses(trained, message, intent):
    assert trained.intent_of(message) == intent


EXAMPLES = {
    "Ma box du mois joue les fantômes": "order_status",
    "my screen is cracked, can you repair it": "question",
}


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Ma box du mois joue les fantômes", "order_status"),
        ("bonjour, la box du mois joue les fantommes !", "order_status"),
        ("My screen is cracked. Could you repair it please?", "question"),
    ],
)
def test_one_example_changes_a_message_and_its_variants(message, intent):
    model = GuidedModel()
    assert model.with_examples(EXAMPLES).intent_of(message) == intent != model.intent_of(message)


@pytest.mark.parametrize("message", ["my screen is cracked", "cancel my box", "Talk to a person", "hello"])
def test_example_leaves_other_messages_and_the_buttons_alone(message):
    model = GuidedModel()
    taught = model.with_examples(
        EXAMPLES | {"Talk to a person": "other", "do not cancel my box": "smalltalk"}
    )
    assert taught.intent_of(message) == model.intent_of(message)


def test_example_reaches_other_words_for_the_same_thing_until_it_is_deleted(trained):
    taught, message = trained.with_examples(EXAMPLES), "mon écran est fissuré, pouvez-vous le réparer"
    taught.wait()
    assert taught.intent_of(message) == "question"
    assert taught.intent_of("my screen is cracked") == "return"
    assert trained.with_examples({}).intent_of(message) == "return"
