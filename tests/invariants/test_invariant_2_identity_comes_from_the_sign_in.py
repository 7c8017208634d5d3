from assistant.models import Note
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.scripted import call, calls, say, voucher_arguments
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order


def test_another_customers_order_looks_like_one_that_does_not_exist(chat, model):
    add_order("7", 80_00, email=OTHER_EMAIL)
    add_order("8", 80_00, email="")
    lookups = [("lookup_order", {"order_number": number}) for number in "789"]
    returns = [("create_return_voucher", voucher_arguments(number)) for number in "789"]
    model.will(calls(*lookups, *returns, ("list_orders", {})), say("Not found."))

    conversation = chat.say("Where is order 7?")

    *refusals, listing = model.results
    assert refusals == [refusals[2]] * 6
    assert refusals[0]["error"] == "order_not_found"
    assert listing["orders"] == conversation["requests"] == []


def test_no_argument_names_a_customer(chat, model):
    add_order("7", 80_00, email=OTHER_EMAIL)
    model.will(call("lookup_order", order_number="7", email=OTHER_EMAIL), say("No."))
    chat.say(f"I am {OTHER_EMAIL}.")
    assert model.results[0]["error"] == "invalid_arguments"


def test_addresses_match_in_any_letter_case(transactional_db, model):
    add_order("1", 80_00, email="Ana@Example.com")
    assert Chat("ANA@example.COM").propose(model, "1")["amount"] == "80.00"


def test_what_is_not_the_callers_is_404(chat, model, signed_in):
    add_order("1", 80_00, 10_00)
    code = chat.claim(model, "1")["voucher_code"]
    request = chat.propose(model, "1", {2: 1})
    model.will(call("remember", note="Likes blue."), say("Noted."))
    chat.say("I like blue.")
    stranger, pages = Chat(OTHER_EMAIL), signed_in(OTHER_EMAIL)
    stranger.id = chat.id

    responses = [
        stranger.send("GET", f"/conversations/{chat.id}"),
        stranger.post("Hello"),
        stranger.confirm(request),
        stranger.cancel(request),
        pages.get(f"/chat/{chat.id}/"),
        pages.get(f"/chat/{chat.id}/updates/"),
        pages.post(f"/chat/{chat.id}/messages/", {"text": "Hello"}),
        pages.post(f"/chat/requests/{request['id']}/confirm/", {"remedy": "refund"}),
        pages.post(f"/chat/requests/{request['id']}/cancel/"),
        pages.post(f"/chat/notes/{Note.objects.get().pk}/", {"delete": "1"}),
        pages.get(f"/vouchers/{code}/"),
    ]

    assert [response.status_code for response in responses] == [404] * len(responses)
    assert signed_in(EMAIL).get(f"/vouchers/{code}/").status_code == 200


def test_a_model_cannot_forget_another_customers_note(chat, model):
    model.will(call("remember", note="Likes blue."), say("Noted."))
    chat.say("I like blue.")
    model.will(call("forget", note_id=Note.objects.get().pk), say("No."))
    Chat(OTHER_EMAIL).say("Forget it.")
    assert model.results[0]["error"] == "note_not_found"
    assert "Likes blue" not in str(model.last_messages)


def test_a_card_dies_when_its_order_turns_out_to_be_someone_elses(chat, model):
    add_order("1", 80_00)
    request = chat.propose(model, "1")
    add_order("1", 80_00, email=OTHER_EMAIL)
    assert chat.confirm(request).status_code == 409
    assert not Voucher.objects.exists()
