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
from assistant.memory.sensitive import is_sensitive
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


@pytest.mark.parametrize("outside", [[], AN_ORDER])
@pytest.mark.parametrize(
    ("said", "wrong", "right"),
    [
        ("My sister lives in Paris", "Lives in Paris", "Sister lives in Paris"),
        ("My sister lives in Paris", "I live in Paris", "Her sister lives in Paris"),
        ("My sister lives in Paris", "Lives in Paris with her sister", "My sister lives in Paris"),
        ("My son is allergic to nuts", "Allergic to nuts", "Son is allergic to nuts"),
        ("Mon fils est allergique aux noix", "allergique aux noix", "Son is allergic to nuts"),
        ("Ma fille fait du 36", "Taille 36", "Sa fille fait du 36"),
        ("I need size S for my daughter", "size S", "Daughter's size is S"),
        ("I have a son who is allergic to nuts", "Is allergic to nuts", "Son is allergic to nuts"),
        ("I live with my son. He is allergic to nuts", "Allergic to nuts", "Son is allergic to nuts"),
        ("My son is five and is allergic to nuts", "Allergic to nuts", "Son is allergic to nuts"),
        ("My son is allergic to nuts and eggs", "Allergic to eggs", "Son is allergic to eggs"),
        ("My son is allergic to nuts, I am allergic to eggs", "Allergic to nuts", "Allergic to eggs"),
        ("My sister lives in Paris and I live in Lyon", "Sister lives in Lyon", "Lives in Lyon"),
        ("My son loves blue but I hate blue", "Loves blue", "Hates blue"),
        ("She lives in Paris", "Lives in Paris", "She lives in Paris"),
        ("My parents moved. They live in Paris", "They live in Paris", "Parents live in Paris"),
        ("It is for my wife, her size is M", "Size is M", "Wife's size is M"),
        ("My dog is allergic to eggs", "Allergic to eggs", "Dog is allergic to eggs"),
        ("Ma voisine habite à Paris", "Habite à Paris", "Sa voisine habite à Paris"),
        ("Paul lives in Paris", "Lives in Paris", "Paul lives in Paris"),
        ("My twins are allergic to nuts", "Allergic to nuts", "Twins are allergic to nuts"),
        ("My husband is vegan and uses a wheelchair", "Uses a wheelchair", "Husband uses a wheelchair"),
        ("My boss is vegan", "Is vegan", "Boss is vegan"),
        ("My boss prefers lockers", "Prefers lockers", "Boss prefers lockers"),
    ],
)
def test_a_note_is_about_whoever_the_message_was_about(said, wrong, right, outside):
    assert (source_of(wrong, [said], outside), source_of(right, [said], outside)) == (None, 0)


@pytest.mark.parametrize(
    ("said", "note"),
    [
        ("I live in Paris with my sister", "Lives in Paris"),
        ("J'habite chez ma mère à Lyon", "Habite à Lyon"),
        ("My son and I are allergic to nuts", "Allergic to nuts"),
        ("My son and I are allergic to nuts", "Son is allergic to nuts"),
        ("It is a gift for my sister. Always deliver to the locker", "Always deliver to the locker"),
        ("My wife works nights so we prefer morning deliveries", "Prefers morning deliveries"),
        ("My son loves it! My size is M", "Size is M"),
        ("Il vaut mieux livrer le matin", "Livrer le matin"),
        ("My usual size is M", "Size is M"),
        ("I like blue", "She likes blue"),
    ],
)
def test_a_mention_of_someone_else_leaves_the_customer_their_own_facts(said, note):
    assert source_of(note, [said], []) == 0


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
        "4242 4242 4242 4241",
        "42 42 42 42 42 42 42 42",
        "Use 4111111111111111 12/27",
        "30569309025904",
        "My card is 4242 4242 4242 424",
        "SIRET 38012986600014, 4111 1111 1111 1111",
    ],
)
def test_secrets_are_recognised(note):
    assert is_sensitive(note)


@pytest.mark.parametrize(
    "note",
    [
        "I am diabetic and HIV positive",
        "Je suis diabétique",
        "Séropositive",
        "My son has epilepsy",
        "Suit une chimiothérapie",
        "Has chemotherapy on Mondays",
        "Je suis enceinte",
        "Allergic to nuts, and asthmatic",
    ],
)
def test_plain_medical_conditions_are_recognised(note):
    assert is_sensitive(note)


@pytest.mark.parametrize(
    "note",
    [
        "Call +33 6 12 34 56 78",
        "Digicode 45A12",
        "J'aime les meubles en pin",
        "I pay by card",
        "SIRET 732 829 320 00074",
        "Facturer à 73282932000074",
        "Mon SIRET est le 38012986600014",
        "06 12 34 56 78 01 23 45 67 89",
        "0612345678 - 0123456789",
        "+33 6 12 34 56 78 / +33 1 23 45 67 89",
        "Allergic to nuts",
        "Intolérante au gluten",
        "I use a wheelchair and hearing aids",
        "Mon enceinte est une Bose",
        "Je préfère être livré au bureau en hiver",
        "Call me Mrs Parkinson",
    ],
)
def test_other_details_are_no_secrets(note):
    assert not is_sensitive(note)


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
