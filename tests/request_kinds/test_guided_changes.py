"""The guided model cancels, readdresses, exchanges and searches, through the real gate and log."""

from datetime import timedelta

import pytest
from django.utils import timezone, translation

from assistant.chat.openers import openers
from assistant.gate.rules import change_rules
from assistant.language.guided.wording import button_pressed
from assistant.models import Conversation, Permission, Request
from assistant.tools import Caller, tool
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.guests import Guest
from tests.support.shop import EMAIL, add_order
from tests.support.wardrobe import add_catalogue, add_purchase


@pytest.fixture
def chat(transactional_db):
    add_catalogue()
    return Chat()


def talk(chat, *texts):
    return [chat.say(text) for text in texts][-1]["messages"][-1]


def cards():
    return [(each.tool, each.arguments) for each in Request.objects.filter(state=Request.State.PROPOSED)]


def wanted():
    return [(item["line"], item["quantity"], item["sku"]) for _, each in cards() for item in each["items"]]


def address():
    [(_, arguments)] = cards()
    parts = ("name", "address_1", "address_2", "postcode", "city", "region", "country")
    return ", ".join(filter(None, map(arguments["address"].get, parts)))


def test_the_unshipped_order_is_cancelled_and_not_said_to_be_before_it_is(chat):
    add_purchase("1001", "pending", "LUNE")
    add_purchase("1002", "delivered", "CEDRE")
    [card] = chat.say("je veux annuler ma commande")["requests"]
    assert cards() == [("cancel_order", {"order_number": "1001"})]
    chat.send("POST", f"/requests/{card['id']}/confirm", {})
    assert "doit encore effectuer l’annulation" in talk(chat, "c'est bien annulé ?")["text"]


def test_a_shipped_order_is_offered_its_return(chat):
    add_purchase("1001", "shipped", "LUNE", "CEDRE")
    assert "too late" in talk(chat, "please cancel my order")["text"] and not cards()
    chat.say("yes please")
    [(name, arguments)] = cards()
    assert (name, arguments["reason"], len(arguments["items"])) == (
        "create_return_voucher",
        "changed_mind",
        2,
    )


def test_one_item_cancels_no_order_and_a_change_of_heart_withdraws_the_card(chat):
    add_purchase("1001", "pending", "LUNE", "CEDRE")
    reply = talk(chat, "can you cancel the candle")
    assert not cards()
    chat.say(reply["choices"][-1])
    assert cards() == [("cancel_order", {"order_number": "1001"})]
    chat.say("actually no, keep my order")
    assert not cards()


def test_a_question_on_the_rule_makes_no_card(chat):
    add_purchase("1001", "pending", "HUGO-40")
    for question in ("peut-on annuler une commande ?", "les échanges sont-ils gratuits ?"):
        assert "dites-le-moi" in talk(chat, question)["text"] and not cards()


def test_an_address_is_completed_and_corrected_in_words(chat):
    add_purchase("1001", "pending", "LUNE")
    talk(chat, "je me suis trompé d'adresse", "8 bd Voltaire", "75011 Paris")
    assert address() == "Ana Roux, 8 bd Voltaire, 75011, Paris, FR"
    talk(chat, "pardon c'est le 18", "appartement 12")
    assert address() == "Ana Roux, 18 bd Voltaire, appartement 12, 75011, Paris, FR"


def test_a_postcode_alone_mends_the_orders_address(chat):
    add_purchase("1001", "pending", "LUNE")
    chat.say("mon adresse a un mauvais code postal, c'est 69002")
    assert address() == "Ana Roux, 4 rue Neuve, Bât. C, 69002, Lyon, FR"


def test_an_exchange_keeps_the_other_options_and_follows_corrections(chat):
    add_purchase("1001", "delivered", "LUNE", "ALMA-GRIS-M")
    chat.say("le gilet est trop grand, je voudrais une taille en dessous")
    assert wanted() == [(2, 1, "ALMA-GRIS-S")]
    chat.say("et en vert finalement")
    assert wanted() == [(2, 1, "ALMA-VERT-S")]
    chat.say("laissez tomber")
    assert not cards()


def test_what_is_out_of_stock_is_answered_with_what_there_is(chat):
    add_purchase("1001", "delivered", ("NORA-38", 2))
    reply = talk(chat, "can I swap the trainers for a 40?")
    assert "out of stock" in reply["text"] and reply["choices"][:3] == ["37", "39", "41"] and not cards()
    talk(chat, "39", "both")
    assert wanted() == [(1, 2, "NORA-39")]


def test_with_no_catalogue_the_wish_goes_to_staff_in_words(chat):
    add_order("1001", 50_00, titles=["Chemise Paul - Blanc / M"])
    chat.say("la chemise est trop petite, il me faut du L")
    assert wanted() == [(1, 1, "il me faut du L")]


def test_two_changes_in_one_message_get_a_card_each(chat):
    add_purchase("1001", "pending", "HUGO-40")
    chat.say("changez le pantalon en 42 et livrez au 3 rue du Port 44000 Nantes")
    assert sorted(name for name, _ in cards()) == ["change_address", "exchange_items"]


def test_a_search_is_followed_up_and_promises_only_what_is_in_stock(chat):
    assert "(Vert / M) est en stock" in talk(chat, "vous avez le gilet Alma en vert ?", "et en M ?")["text"]
    assert "no date" in talk(chat, "are the Nora trainers available in 40?")["text"]
    assert "would have to confirm" in talk(chat, "and in 41?")["text"]
    ideas = talk(chat, "any gift ideas for my aunt, under 40 euros?")["text"]
    assert "Vase Lune" in ideas and "Lampe" not in ideas


def test_a_guests_wish_is_carried_on_once_they_have_proved_their_address(chat, mailbox):
    add_purchase("1001", "pending", "LUNE")
    guest = Guest()
    guest.say("please send my order to 3 rue du Port, 44000 Nantes instead")
    guest.prove(mailbox, EMAIL)
    assert address() == "Ana Roux, 3 rue du Port, 44000, Nantes, FR"


def test_a_tool_that_is_off_sends_the_wish_to_staff(chat):
    add_purchase("1001", "pending", "HUGO-40")
    change_rules(actor=SYSTEM, tool_permissions={"exchange_items": Permission.OFF})
    assert chat.say("swap my trousers for a 42 please")["state"] == "with_staff" and not cards()


def test_a_shops_own_tool_is_not_taken_for_ours(chat, registries):
    @tool("Cancel it.", permission=Permission.CONFIRM, parameters={"order_number": {"type": "string"}})
    def cancel_order(caller: Caller, order_number: str):
        return {}

    add_purchase("1001", "pending", "LUNE")
    assert chat.say("cancel my order")["state"] == "with_staff" and not cards()


def test_only_the_order_tells_an_exchange_from_a_return(chat):
    add_purchase("1001", "delivered", "HUGO-40")
    chat.say("je renvoie le pantalon, je vais le prendre en 42")
    assert wanted() == [(1, 1, "HUGO-42")]
    chat.say("laissez tomber")
    chat.say("je renvoie le pantalon en 40, il ne me plait pas")
    assert [name for name, _ in cards()] == ["create_return_voucher"]


@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_opening_buttons_are_those_that_apply_and_the_model_knows_each(chat, language):
    add_purchase("1001", "delivered", "LUNE")
    conversation = Conversation.objects.get()
    with translation.override(language):
        before = openers(conversation)
        add_purchase("1002", "pending", "LUNE")
        after = openers(conversation)
    assert {button_pressed(label) for label in set(after) - set(before)} == {
        "button_cancel",
        "button_address",
    }
    assert len(before) == 4 and all(map(button_pressed, after))


def test_a_restock_question_picks_no_size(chat):
    add_purchase("1001", "delivered", "NORA-38")
    reply = talk(chat, "can I swap the trainers for a 40?", "39 won't do. When will the 40 be back?")
    assert "no date" in reply["text"] and not cards()
    chat.say("39")
    assert wanted() == [(1, 1, "NORA-39")]


def test_one_size_and_not_another_changes_an_order(chat):
    add_purchase("1001", "pending", "ALMA-GRIS-M", "LUNE")
    chat.say("dans ma commande, pour le gilet il me faut du S et pas du M")
    assert wanted() == [(1, 1, "ALMA-GRIS-S")]


def test_a_story_that_names_a_product_is_answered_from_the_catalogue(chat):
    story = (
        "Hello! My sister runs a bakery, gets up terribly early, and complains every winter about freezing "
        "mornings behind her counter. Would the Alma cardigan exist in green in XL?"
    )
    assert "(Vert / XL) is in stock" in talk(chat, story)["text"]
    fit = talk(chat, "does it run small?")["text"]
    assert "answer the rest" in fit and "does not come" not in fit


def test_an_open_return_makes_a_label_the_returns(chat):
    add_purchase("1001", "delivered", "LUNE")
    [card] = chat.say("je veux retourner le vase, j'ai changé d'avis")["requests"]
    chat.confirm(card)
    code = Request.objects.get().voucher.code
    assert code in talk(Chat(), "impossible de remettre la main sur cette étiquette")["text"]


def test_this_and_not_that_mends_an_address_and_what_is_not_understood_withdraws_it(chat):
    add_purchase("1001", "pending", "LUNE")
    reply = talk(chat, "livrez plutôt au 3 rue du Port 44000 Nantes", "rha 30 pas 3", "Pont et non Port")
    assert "30 rue du Pont, 44000 Nantes, France." in reply["text"]
    chat.say("merci, pas de problème")
    assert address() == "Ana Roux, 30 rue du Pont, 44000, Nantes, FR"
    assert "J’ai retiré" in talk(chat, "hmm 8 je crois bien")["text"] and not cards()


@pytest.mark.parametrize(
    "correction",
    ["ah c'est le 30 pas le 3, bâtiment B2", "pardon, pour cette commande c'est au 3 ter et pas au 3"],
)
def test_a_number_that_is_called_wrong_does_not_survive_on_a_card(chat, correction):
    add_purchase("1001", "pending", "LUNE")
    talk(chat, "livrez plutôt au 3 rue du Port 44000 Nantes", correction)
    assert "3 rue du Port" not in [each["address"]["address_1"] for _, each in cards()]


def test_asking_for_the_money_takes_back_an_exchange(chat):
    add_purchase("1001", "delivered", "ALMA-GRIS-M")
    chat.say("can I swap the cardigan for a green one")
    assert wanted() == [(1, 1, "ALMA-VERT-M")]
    chat.say("no forget the exchange, I just want my money back")
    assert "exchange_items" not in dict(cards())


def test_a_refund_for_another_item_leaves_the_exchange(chat):
    add_purchase("1001", "delivered", "ALMA-GRIS-M", "LUNE")
    talk(chat, "can I swap the cardigan for a green one", "and I want a refund for the vase")
    assert "exchange_items" in dict(cards())


def test_a_doubt_about_its_goods_withdraws_a_cancellation(chat):
    add_purchase("1001", "pending", "LUNE", "CEDRE")
    talk(chat, "cancel my order", "hm not the candle")
    assert not cards()


def test_an_open_return_is_told_in_place_of_a_new_one_and_its_amount_explained(chat):
    add_purchase("1001", "delivered", "LUNE")
    [card] = chat.say("je veux retourner le vase, j'ai changé d'avis")["requests"]
    chat.confirm(card)
    code = Request.objects.get().voucher.code
    assert code in talk(Chat(), "je dois renvoyer le vase, pouvez-vous me redonner l'étiquette ?")["text"]
    reply = talk(Chat(), "où en est mon remboursement ?", "vous déduisez quelque chose dessus ?")
    assert "sans aucune déduction" in reply["text"]


def test_a_visitor_with_no_order_is_not_asked_for_proof(chat, mailbox):
    guest = Guest()
    guest.say("is the Alma cardigan in stock in green?")
    assert "know that it" not in guest.say("would it arrive before Friday?")
    assert "know that it" in guest.say("and where is my order?")


def test_money_for_a_late_parcel_is_for_staff(chat):
    long_ago = timezone.localdate() - timedelta(days=20)
    add_order("1001", 50_00, status="shipped", delivered_on=None, ordered_on=long_ago)
    assert chat.say("cancel my order, I never received it")["state"] == "with_staff" and not cards()


def test_a_refund_turned_down_leaves_an_exchange(chat):
    add_purchase("1001", "delivered", "ALMA-GRIS-M")
    chat.say("I'm sending back the cardigan. I don't want a refund, I'd like it in green")
    assert wanted() == [(1, 1, "ALMA-VERT-M")]


def test_a_size_that_would_not_fit_is_not_the_fit_of_theirs(chat):
    add_purchase("1001", "delivered", "NORA-38")
    reply = talk(chat, "I changed my mind about the trainers and the 41 would be too big, refund please")
    assert (reply["picker"]["reason"], reply["picker"]["fit"]) == ("changed_mind", None)
