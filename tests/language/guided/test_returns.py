"""Returns, from the first message to the card."""

import pytest

from tests.language.guided.shop import ORDERS, Chat, order

VASE, MIRROR, GLASSES = 1, 2, 3
MUGS, LAMP = 1, 2


def test_complete_message_goes_straight_to_the_card():
    chat = Chat()
    message = "Ma commande 1042 est arrivée abîmée, le vase est cassé"
    reply = chat.say(message)
    assert chat.called == ["lookup_order", "create_return_voucher"]
    assert chat.proposals == [("1042", {VASE: 1}, "damaged")]
    assert chat.calls[1][1]["comment"] == message
    assert "carte ci-dessus" in reply.text
    assert "?" not in reply.text and "80" not in reply.text and not reply.choices


@pytest.mark.parametrize(
    ("message", "number", "items", "reason"),
    [
        ("Commande n° 1042 : deux des verres sont fêlés", "1042", {GLASSES: 2}, "damaged"),
        ("un verre sur les quatre est ébréché", "1042", {GLASSES: 1}, "damaged"),
        ("sur les 4 verres, 3 sont cassés", "1042", {GLASSES: 3}, "damaged"),
        ("J'ai commandé 4 verres et deux sont arrivés cassés", "1042", {GLASSES: 2}, "damaged"),
        ("two of the four glasses are cracked", "1042", {GLASSES: 2}, "damaged"),
        ("both mugs arrived chipped", "1043", {MUGS: 2}, "damaged"),
        ("les deux tasses sont cassées", "1043", {MUGS: 2}, "damaged"),
        ("tout est cassé dans la 1042", "1042", {VASE: 1, MIRROR: 1, GLASSES: 4}, "damaged"),
        ("le vase est intact, c'est le miroir qui est cassé", "1042", {MIRROR: 1}, "damaged"),
        ("le miroir est cassé, pas le vase", "1042", {MIRROR: 1}, "damaged"),
        ("le vase et 2 verres sont cassés", "1042", {VASE: 1, GLASSES: 2}, "damaged"),
        ("bjr cmd 1042 le mirroir é kassé", "1042", {MIRROR: 1}, "damaged"),
        ("la lampe payée 120 € le 15/12/2026 ne marche plus", "1043", {LAMP: 1}, "defective"),
        ("je n'ai reçu que 3 verres sur 4", "1042", {GLASSES: 1}, "missing"),
        ("order #1044 came damaged", "1044", {1: 1}, "damaged"),
        ("The glasses are broken, 2 of them", "1042", {GLASSES: 2}, "damaged"),
    ],
)
def test_free_text_is_enough(message, number, items, reason):
    chat = Chat()
    chat.say(message)
    assert chat.proposals == [(number, items, reason)]


def test_each_missing_part_is_asked_for_with_buttons_that_the_text_names():
    chat = Chat()
    reply = chat.say("Je voudrais faire un retour")
    for pick in ("Commande 1042", "Verre à eau", "3", "J’ai changé d’avis"):
        assert pick in reply.choices and (pick in reply.text or pick.isdigit())
        reply = chat.say(pick)
    assert chat.called == ["create_return_voucher"]
    assert chat.proposals == [("1042", {GLASSES: 3}, "changed_mind")]


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize(
    ("position", "reason"), list(enumerate(["damaged", "defective", "wrong_item", "missing", "changed_mind"]))
)
def test_every_reason_button_is_understood(language, position, reason):
    chat = Chat()
    reply = chat.say({"fr": "un souci avec le vase", "en": "an issue with the vase"}[language])
    chat.say(reply.choices[position])
    assert chat.proposals == [("1042", {VASE: 1}, reason)]


@pytest.mark.parametrize(
    ("answers", "items"),
    [
        (["the second one"], {MIRROR: 1}),
        (["2"], {MIRROR: 1}),
        (["1 et 2"], {VASE: 1, MIRROR: 1}),
        (["les verres", "deux"], {GLASSES: 2}),
        (["les verres", "tous"], {GLASSES: 4}),
        (["les verres", "9", "un seul"], {GLASSES: 1}),
        (["Tout"], {VASE: 1, MIRROR: 1, GLASSES: 4}),
        (["les verres", "non pardon, c'est le miroir"], {MIRROR: 1}),
        (["quel est le délai de retour ?", "le vase"], {VASE: 1}),
        (["le vase", "le miroir aussi"], {VASE: 1, MIRROR: 1}),
        (["deux verres", "en fait trois"], {GLASSES: 3}),
        (["le vase", "non, pas le vase, le miroir"], {MIRROR: 1}),
    ],
)
def test_typed_answers_and_corrections_are_followed(answers, items):
    chat = Chat()
    chat.say("Ma commande 1042 est arrivée abîmée")
    for answer in answers:
        chat.say_and_approve(answer)
    assert chat.proposals == [("1042", items, "damaged")]


def test_order_can_be_corrected_in_mid_flow():
    chat = Chat()
    chat.say("order 1042 arrived damaged")
    assert "Desk lamp" in chat.say("sorry, I meant 1043").choices
    chat.say("Desk lamp")
    assert chat.proposals == [("1043", {LAMP: 1}, "damaged")]


def test_subject_can_change_in_mid_flow():
    chat = Chat()
    chat.say("Ma commande 1042 est arrivée abîmée")
    assert "pas encore été expédiée" in chat.say("au fait, où en est ma commande 1044 ?").text


def test_order_just_discussed_is_assumed():
    chat = Chat()
    chat.say("Where is order 1043?")
    assert "Desk lamp" in chat.say("it came damaged").choices


def test_burst_gets_one_answer():
    chat = Chat()
    chat.say("Bonjour", "le miroir est cassé", "commande 1042")
    assert chat.proposals == [("1042", {MIRROR: 1}, "damaged")]


def test_only_order_needs_no_number():
    chat = Chat(ORDERS[:1])
    chat.say("mon colis est arrivé abîmé")
    assert chat.called == ["list_orders", "lookup_order", "create_return_voucher"]


def test_similar_titles_are_told_apart_or_asked_about():
    orders = [order("7", ("Vase bleu", 1), ("Vase rouge", 1), ("Lot de 6 verres", 2))]
    chat = Chat(orders)
    assert chat.say("the vase is broken").choices[:2] == ("Vase bleu", "Vase rouge")
    chat.say("the red one")
    assert chat.proposals == [("7", {2: 1}, "damaged")]
    assert Chat(orders).say("le lot de 6 verres est cassé").choices == ("1", "2")


def test_different_reasons_make_different_requests():
    chat = Chat()
    chat.say("le vase est cassé et il manque un verre")
    assert chat.proposals == [("1042", {VASE: 1}, "damaged"), ("1042", {GLASSES: 1}, "missing")]


@pytest.mark.parametrize(
    "message", ["What if the vase arrives broken?", "Et si le miroir est cassé, je fais quoi ?"]
)
def test_hypothetical_fault_is_a_question(message):
    chat = Chat()
    assert "14" in chat.say(message).text
    assert chat.called == ["search_help"]


@pytest.mark.parametrize("answer", ["oui", "un remboursement svp", "I'd prefer a replacement"])
def test_accepting_an_open_card_shows_it_again(answer):
    chat = Chat()
    chat.say("le vase est cassé")
    proposal = chat.calls[-1]
    assert "?" not in chat.say(answer).text
    assert chat.calls == [proposal]


def test_yes_after_a_settled_request_proposes_nothing():
    chat = Chat()
    chat.say("le vase est cassé")
    chat.settle("completed")
    chat.say("oui")
    assert not chat.calls


def test_review_by_staff_is_announced():
    chat = Chat(
        results={"create_return_voucher": {"state": "proposed", "request_id": 1, "needs_staff": True}}
    )
    assert "a colleague will review" in chat.say("the vase is broken").text


def test_unknown_order_is_never_swapped_for_another_unasked():
    chat = Chat(ORDERS[2:])
    reply = chat.say("commande 9999, le vase est cassé")
    assert "9999" in reply.text and reply.choices == ("Commande 1042",) and not chat.proposals
    chat.say("oui")
    assert chat.proposals == [("1042", {VASE: 1}, "damaged")]


def test_item_already_returned_is_explained_with_a_way_to_a_person():
    chat = Chat([order("1042", ("Vase", 1, 0))])
    reply = chat.say("le vase est cassé")
    assert "déjà" in reply.text and reply.choices == ("Parler à un conseiller",)


def test_number_in_a_title_is_no_order_number():
    chat = Chat([order("1042", ("Cafetière X200", 1))])
    chat.say("ma cafetière X200 est en panne")
    assert chat.proposals == [("1042", {1: 1}, "defective")]


def test_person_can_be_asked_for_in_mid_flow():
    chat = Chat()
    chat.say("Ma commande 1042 est arrivée abîmée")
    chat.say("je veux parler à quelqu'un")
    assert chat.called == ["handoff"]


KITCHEN = (
    order("69104", ("Lamp", 2), status="shipped"),
    order("68102", ("Slim jeans", 1), ("T-shirt", 1), ("Miroir", 1)),
    order("67001", ("Coffee Beans", 3), ("French Press", 1), ("Espresso Cups, set of 4", 2)),
)


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("I don't want to return anything, just tell me where order 69104 is", "has shipped"),
        ("Je ne veux rien retourner, où est la commande 69104 ?", "expédiée"),
        ("Please send the lamps to my office instead", "too late for me to change"),
        ("le carton était écrasé mais tout va bien, merci", "tant mieux"),
        ("the box was crushed but everything inside is fine", "glad"),
        ("J'ai fait tomber la cafetière, elle est cassée, vous vendez le verre seul ?", "accidentel"),
        ("my dog chewed the jeans and now they are torn", "accident"),
        ("the box was dented but the mirror is fine, thanks", "glad"),
        ("I don't need a refund, just tell me where my lamps are", "has shipped"),
        ("I have not received the lamps", "has shipped"),
    ],
)
def test_what_only_looks_like_a_return_opens_none(message, answer):
    chat = Chat(KITCHEN)
    assert answer in chat.say(message).text and not chat.proposals


@pytest.mark.parametrize(
    ("message", "proposal"),
    [
        ("the coffee maker is broken", ("67001", {2: 1}, "damaged")),
        ("le carton était écrasé et la cafetière est cassée", ("67001", {2: 1}, "damaged")),
        ("you sent me a red shirt instead of the blue one", ("68102", {2: 1}, "wrong_item")),
        ("Il manque un paquet de café dans le colis", ("67001", {1: 1}, "missing")),
        ("One set of espresso cups is chipped", ("67001", {3: 1}, "damaged")),
    ],
)
def test_item_and_count_are_read_from_indirect_words(message, proposal):
    chat = Chat(KITCHEN)
    chat.say(message)
    assert chat.proposals == [proposal]


def test_item_that_points_to_an_order_is_not_selected():
    chat = Chat(KITCHEN)
    chat.say("something arrived broken")
    assert "French Press" in chat.say("the one with the coffee").choices


def test_pieces_of_a_set_are_not_counted_as_sets():
    assert Chat(KITCHEN).say("two espresso cups are chipped").choices == ("1", "2")


@pytest.mark.parametrize("card", ["ma carte •••• •••• •••• 1111", "la carte finissant par 4242"])
def test_a_cards_last_digits_are_no_order_number(card):
    chat = Chat()
    chat.say(f"Le vase de la 1042 est cassé, remboursez sur {card}")
    assert chat.proposals == [("1042", {1: 1}, "damaged")]


@pytest.mark.parametrize("message", ["There was no lamp in the box", "Il n'y a pas de lampe dans le colis"])
def test_an_item_that_was_not_in_the_box_is_missing(message):
    chat = Chat()
    chat.say(f"{message} (1043)")
    assert chat.proposals == [("1043", {2: 1}, "missing")]


@pytest.mark.parametrize(
    ("vague", "reason"), [("J'ai un souci avec mon vase", "cassé"), ("An issue with my vase", "broken")]
)
def test_trouble_with_an_item_leads_to_the_question_of_the_reason(vague, reason):
    chat = Chat()
    assert len(chat.say(vague).choices) >= 5
    chat.say(reason)
    assert chat.proposals == [("1042", {1: 1}, "damaged")]
