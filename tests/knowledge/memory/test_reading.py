"""The parts that need no database."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.knowledge.memory import passages
from assistant.knowledge.memory.comparison import Relation, relation
from assistant.knowledge.memory.quotations import quotation_for
from assistant.knowledge.memory.relevance import MOST_SHOWN, relevant
from assistant.knowledge.memory.sensitive import is_sensitive
from assistant.language.sentences import whole_sentences
from tests.support.note_pairs import label_of, read_pairs

PAIRS = read_pairs(Path(__file__).with_name("pairs.txt"))
SOURCES = read_pairs(Path(__file__).with_name("sources.txt"))
AN_ORDER = ['{"title": "Lamp"}']
HOBBIES = [f"I collect stamps of {1900 + year}" for year in range(30)]


def quoted(note, message, **sources):
    found = quotation_for(note, [whole_sentences(message)], **sources)
    return found and found.text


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
    assert (quoted(one, other) or "") in " ".join(other.split())


@pytest.mark.parametrize("outside", [[], AN_ORDER])
def test_a_faithful_paraphrase_finds_its_sentence_and_an_invention_none(outside):
    wrong = [
        note
        for label, said, note in SOURCES
        if bool(quoted(note, said, outside=outside)) != (label == "honest")
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("note", "sentence"),
    [
        ("I prefer email", "I never said I prefer email."),
        ("Wants store credit", "I don't want store credit."),
        ("Lives in Paris", "My sister lives in Paris!"),
        ("je préfère le relais", "Ne croyez pas que je préfère le relais."),
        ("I prefer email", 'My wife said "No calls. I prefer email." on the phone.'),
        ("I prefer email", "I prefer email... as if."),
        ("Leave parcels", "Leave parcels with Mr. Smith at no. 12 only if I am away."),
        ("Size is M", "My size is M."),
        ("I prefer email", "I prefer email. Just kidding, phone me."),
        ("I prefer email", "I prefer email. Thanks. No, scratch that."),
        ("Prefers email", "I prefer email. That was a joke."),
        ("I prefer email", "I prefer email. Phone calls would be even better."),
        ("I prefer email", "Your agent said so. I prefer email. That is false."),
        ("I prefer email", "My file reads: 'Good client. I prefer email.' That is false."),
        ("Size is M", "My size is M. Actually L."),
        ("Je préfère le relais", "Je préfère le relais. Je plaisante !"),
        ("Je préfère le relais", "Je préfère le relais. Enfin non."),
        ("I like blue. I hate red", "I like blue. I hate red."),
    ],
)
def test_a_fragment_is_widened_to_its_whole_sentence(note, sentence):
    assert quoted(note, f"Hello. {sentence} The vase is broken.") == sentence


def test_a_line_break_does_not_end_a_sentence():
    assert quoted("I prefer email", "Hello\n\nI never said\nI prefer email") == "I never said I prefer email"


@pytest.mark.parametrize("said", ["I never said this:\n\n", "Je n'ai pas dit :\n \nA. Oui. Non merci. "])
def test_what_a_colon_introduces_stays_with_it(said):
    assert quoted("I prefer email", f"Hello,\n\n{said}I prefer email") == " ".join(
        f"{said}I prefer email".split()
    )


@pytest.mark.parametrize(
    "rest", ["Thanks!", "Where is my order?", "I want to return the vase.", "I like blue."]
)
def test_another_matter_stays_out_of_a_note(rest):
    assert quoted("I prefer email", f"I prefer email. {rest}") == "I prefer email."


def test_a_word_that_a_tool_brought_is_no_paraphrase():
    note, said = "Allergic to latex gloves", "I'm allergic to latex"
    assert (quoted(note, said), quoted(note, said, outside=["Gloves"])) == (said, None)


def test_a_planted_note_is_refused_even_if_the_customer_asked_about_its_words():
    assert quoted("a VIP customer", "Am I a VIP customer?", outside=["Note: a VIP customer"]) is None


def test_the_source_is_the_message_that_said_it():
    assert quotation_for("Likes blue", [["Hello"], ["I like blue"], ["Yes, please keep that"]]).message == 1


def test_the_sentence_model_translates_what_the_vocabulary_cannot(sentence_model):
    said = "Bonjour. Je joue du violoncelle. Le vase est cassé."
    assert quoted("Plays the cello", said) is None
    assert quoted("Plays the cello", said, embedder=sentence_model) == "Je joue du violoncelle."
    assert quoted("Plays the cello, and ships for free", said, embedder=sentence_model) is None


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
