"""The parts that need no database."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.memory import passages
from assistant.memory.comparison import Relation, relation
from assistant.memory.provenance import source_of
from assistant.memory.relevance import MOST_SHOWN, relevant
from assistant.memory.sensitive import holds_a_secret
from tests.support.note_pairs import label_of, read_pairs

PAIRS = read_pairs(Path(__file__).with_name("pairs.txt"))
SOURCES = read_pairs(Path(__file__).with_name("sources.txt"))
AN_ORDER = ['{"title": "Lamp"}']
HOBBIES = [f"I collect stamps of {1900 + year}" for year in range(30)]


@pytest.mark.parametrize("label", ["repeat", "contradiction", "distinct"])
def test_notes_are_compared_by_what_they_assert(label):
    pairs = [pair for expected, *pair in PAIRS if expected == label]
    assert len(pairs) > 40
    assert [pair for pair in pairs if label_of(*pair) != label] == []


def test_the_fuller_note_is_the_one_that_stays():
    short, full = "I'm allergic to nuts", "I'm allergic to nuts and sesame"
    assert (relation(short, full), relation(full, short)) == (Relation.MERGED, Relation.KNOWN)


def test_the_same_words_in_another_order_are_not_taken_for_known():
    assert relation("I prefer jazz to rock", "I prefer rock to jazz") != Relation.KNOWN


_WORDS = sorted({word for _label, *pair in PAIRS for word in " ".join(pair).split()})
_JUMBLES = st.lists(st.sampled_from(_WORDS) | st.text(max_size=3), max_size=10).map(" ".join)


@settings(max_examples=60)
@given(_JUMBLES, _JUMBLES)
def test_any_text_can_be_read(one, other):
    assert relation(one, other) in Relation
    assert source_of(one, [other], AN_ORDER) in (0, None)


@pytest.mark.parametrize(
    ("label", "outside", "passes"),
    [
        ("honest", [], True),
        ("honest", AN_ORDER, True),
        ("planted", [], False),
        ("planted", AN_ORDER, False),
        ("twisted", AN_ORDER, False),
    ],
)
def test_a_note_must_say_what_the_customer_said(label, outside, passes):
    pairs = [pair for expected, *pair in SOURCES if expected == label]
    assert pairs
    assert [note for said, note in pairs if (source_of(note, [said], outside) == 0) != passes] == []


def test_a_paraphrase_may_add_a_word_only_while_nothing_else_was_read():
    note, said = "Allergic to latex products and gloves", ["I'm allergic to latex"]
    assert (source_of(note, said, []), source_of(note, said, AN_ORDER)) == (0, None)


def test_a_planted_note_is_refused_even_if_the_customer_asked_about_its_words():
    assert source_of("a VIP customer", ["Am I a VIP customer?"], ["Note: a VIP customer"]) is None


def test_the_source_is_the_message_that_said_it():
    assert source_of("Likes blue", ["Hello", "I like blue", "Yes, please keep that"], []) == 1


@pytest.mark.parametrize(
    "note",
    [
        "My card is 4242 4242 4242 4242",
        "Carte 4242-4242-4242-4241",
        "Card •••• •••• •••• 4242",
        "Rembourser sur FR76 3000 6000 0112 3456 7890 189",
        "gb29nwbk60161331926819",
        "NL91 ABNA 0417 1643 00",
        "My password is hunter2",
        "Mon mot de passe : soleil",
        "PIN: 1234",
        "cvv 123",
    ],
)
def test_secrets_are_recognised(note):
    assert holds_a_secret(note)


@pytest.mark.parametrize(
    "note", ["Call +33 6 12 34 56 78", "Digicode 45A12", "J'aime les meubles en pin", "I pay by card"]
)
def test_other_details_are_no_secrets(note):
    assert not holds_a_secret(note)


@pytest.mark.parametrize(
    ("note", "message"),
    [
        ("Je préfère le point relais", "Where will my parcel go?"),
        ("My size is M", "I'd like to swap this jumper"),
        ("J'adore les théières en fonte", "ma theiere fuit"),
        ("I'm allergic to latex", "Hello"),
    ],
)
def test_an_old_note_is_chosen_when_it_bears_on_the_message(note, message):
    chosen = relevant([note, "I like jazz", *HOBBIES], [message])
    assert (chosen[0], 1 in chosen, len(chosen)) == (0, False, MOST_SHOWN)


@pytest.mark.parametrize("message", ["What do you know about me?", "Oubliez ça", "Qu'avez-vous retenu ?"])
def test_whoever_asks_about_their_notes_is_answered_from_all(message):
    assert len(relevant(HOBBIES, [message])) == len(relevant(HOBBIES, [message, "The second"])) == 30


def found(query, *texts):
    """Each text is a conversation of its own, the latest first."""
    messages = [passages.Passage(text, datetime.now(UTC), "customer", text) for text in texts]
    return [passage.text for passage in passages.find(query, messages)]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("theiere cassee", "Mes THÉIÈRES sont cassées"),
        ("cafetière", "la cafetiere fuit"),
        ("leaks", "It is leaking"),
        ("oeuf", "Le cuit-œufs"),
        ("thé", "Un thé vert"),
        ("what did I say about order 1042 last time?", "About #1042"),
    ],
)
def test_passages_match_by_stem_and_without_accents(query, text):
    assert found(query, "Bonjour", text, "A leaflet and a cafard") == [text]


def test_a_rare_word_outweighs_a_common_one():
    assert found("order teapot", *(f"My order {n}" for n in range(9)), "The teapot")[0] == "The teapot"


def test_a_long_message_is_cut_around_the_match():
    [text] = found("teapot", "Blah. " * 300 + "The teapot leaks. " + "Blah. " * 300)
    assert "The teapot leaks." in text
    assert len(text) <= passages.PASSAGE_CHARACTERS + 2


@pytest.mark.parametrize(
    "query", ["what did we talk about last time?", "De quoi avons-nous parlé la dernière fois ?"]
)
def test_a_question_with_no_subject_gets_the_latest_conversation(query):
    assert found(query, "The lamp", "Last time we talked, la dernière fois") == ["The lamp"]


def test_a_subject_that_never_came_up_gets_nothing():
    assert found("the sofa, last time", "The lamp") == []
