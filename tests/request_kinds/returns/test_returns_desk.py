"""A voucher after its issue, as staff and its customer meet it."""

from io import BytesIO

import pytest
import segno
from pypdf import PdfReader

from assistant.gate.rules import change_rules
from assistant.harness.runtime.sweeper import upkeep
from assistant.models import Entry
from assistant.request_kinds.returns.voucher_pdf import MARGIN_MM, QR_MM
from orders.actions.orders import LineRecord
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.clock import later
from tests.support.customers import Chat
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff

LIST = "/admin/orders/voucher/"


def voucher_in(chat):
    return chat.read()["requests"][-1]["voucher"]


def test_the_customer_follows_a_refund_in_the_chat_by_mail_and_by_asking(chat, model, desk, mailbox):
    add_order("1", (2, 40_00))
    chat.claim(model, "1", {1: 2})
    run_jobs()
    assert voucher_in(chat)["stage"] == "awaiting_parcel"
    assert "Refund €40.00 in your shop" in desk("receive", line_1=1)
    run_jobs()
    desk("settle", seen_cents=40_00)
    run_jobs()

    received, settled = chat.texts("notice")[-2:]
    assert "part of the goods, worth €40.00" in received and "Your refund is due by" in received
    assert "We refunded €40.00" in settled
    assert [len(list(message.iter_attachments())) for message in mailbox.messages] == [1, 0, 0]
    assert "We refunded €40.00" in mailbox.texts[-1]
    model.will(call("lookup_order", order_number="1"), say("Refunded."))
    chat.say("Where is my refund?")
    assert model.results[-1]["returns"][0]["progress"]["amount"] == "40.00"
    assert model.results[-1]["lines"][0]["returnable_quantity"] == 1
    steps = Entry.objects.filter(chain__key__startswith="order:", actor_kind="staff").order_by("pk")
    assert [entry.event for entry in steps] == ["voucher.received", "settlement.begun", "voucher.settled"]


@pytest.mark.parametrize(
    ("language", "question", "answers"),
    [
        ("en", "Where is my refund for order 1042?", ["be sent by", "reached us on", "refunded €80.00"]),
        ("fr", "Où en est mon retour de la commande 1042 ?", ["à envoyer", "parvenu le", "remboursé 80,00"]),
    ],
)
def test_the_built_in_model_says_where_a_return_stands(
    chat, model, desk, settings, language, question, answers
):
    add_order("1042", 80_00)
    chat.claim(model, "1042")
    settings.MODEL = "guided"
    asking = Chat(lang=language)
    for step, answer in zip([None, "receive", "settle"], answers, strict=True):
        desk(step, line_1=1, seen_cents=80_00)
        for each in (asking, chat):
            each.say(question)
            assert answer in each.texts("assistant")[-1]


def test_the_built_in_model_takes_questions_on_a_parcel_sent_back_for_what_they_are(chat, model, settings):
    add_order("1042", 80_00)
    code = chat.claim(model, "1042")["voucher_code"]
    settings.MODEL = "guided"
    for question in (
        "Vous avez reçu mon colis ?",
        "Did you get my parcel back?",
        f"What's the status of {code}?",
        "À quelle adresse je renvoie le vase ?",
    ):
        asking = Chat()
        asking.say(question)
        assert code in asking.texts("assistant")[-1], question


def test_credit_made_by_hand_reaches_the_customer_only_once_staff_say_it_exists(chat, model, desk):
    add_order("1", 80_00, 5_00)
    chat.confirm(chat.propose(model, "1", reason="missing"), "store_credit")
    page = desk("settle", seen_cents=80_00)
    code = Voucher.objects.get().credit_code
    assert code in page
    assert voucher_in(chat)["credit_code"] is None
    desk("made_by_hand")
    assert voucher_in(chat)["credit_code"] == code
    model.will(call("lookup_order", order_number="1"), say("See the card."))
    chat.say("My credit?")
    assert code not in str(model.requests)


def test_a_refund_made_in_the_shop_since_must_be_explained_before_credit_is_given(chat, model, desk):
    add_order("1", 40_00, 60_00)
    chat.confirm(chat.propose(model, "1", reason="missing"), "store_credit")
    add_order("1", 40_00, 60_00, shop_refunds_cents=40_00)
    page = desk("settle", seen_cents=40_00)
    assert "has refunded €40.00 on this order since" in page
    assert Voucher.objects.get().state == "issued"
    desk("settle", seen_cents=40_00, explained_cents=40_00)

    desk("cancel", reason="From a page that showed no code.", seen_state="issued")
    assert Voucher.objects.get().state == "settling"
    desk("cancel", reason="The shop refuses the code.", seen_state="settling")
    assert Voucher.objects.get().state == "cancelled"


def test_a_backlog_of_news_is_one_mail(chat, model, desk, mailbox):
    add_order("1", 80_00)
    chat.claim(model, "1")
    desk("receive", line_1=1)
    run_jobs()
    assert ["We received the goods" in text for text in mailbox.texts] == [True]


def test_what_staff_cancelled_is_free_again_but_goes_back_to_staff(chat, model, desk):
    add_order("1", 80_00)
    chat.claim(model, "1")
    assert "Please write something" in desk("cancel", reason="\x01")
    desk("cancel", reason="The <b>parcel</b> was empty, 100%s.")
    assert chat.texts("notice")[-1].endswith("The <b>parcel</b> was empty, 100%s.")
    assert "<b>parcel" not in desk(None)
    assert chat.claim(model, "1")["state"] == "awaiting_approval"


def test_an_expired_voucher_frees_its_lines_and_its_share_of_the_threshold(chat, model):
    change_rules(actor=SYSTEM, sending_days=14)
    add_order("1", 150_00)
    chat.claim(model, "1")
    with later(days=30):
        upkeep()
    assert "has expired" in chat.texts("notice")[-1]
    assert chat.claim(model, "1")["state"] == "completed"


def test_an_excluded_product_goes_to_staff_for_a_change_of_mind_only(chat, model):
    change_rules(actor=SYSTEM, excluded_products={"perishable": ["sku1"]})
    add_order("1", (2, 10_00), 10_00)
    assert chat.claim(model, "1", {1: 1}, "damaged")["state"] == "completed"
    assert chat.claim(model, "1", {2: 1}, "changed_mind")["state"] == "completed"
    assert chat.claim(model, "1", {1: 1}, "changed_mind")["state"] == "awaiting_approval"


def test_staff_find_a_voucher_however_its_code_is_typed_or_scanned(chat, model, desk):
    add_order("1", 80_00)
    code = chat.claim(model, "1")["voucher_code"]
    for typed in (
        code,
        f" {code.lower()} ",
        code[4:].replace("-", " "),
        f"https://h.example/vouchers/{code}/",
    ):
        assert desk.client.get(LIST, {"q": typed}).url == f"{LIST}{Voucher.objects.get().pk}/change/"
    desk("cancel", reason="No.")
    assert code not in desk.client.get(LIST).text
    assert code in desk.client.get(LIST, {"q": code[-9:]}).text


def test_a_task_past_its_legal_deadline_is_marked(chat, model, desk):
    add_order("1", 80_00, 5_00)
    chat.claim(model, "1", reason="missing")
    Voucher.objects.update(asked_at="2020-01-01T12:00Z")
    assert "Overdue: 15 January 2020" in desk.client.get(LIST, {"stage": "to_settle"}).text


def test_an_operator_reads_a_voucher_and_cannot_act_on_it(chat, model, signed_in):
    add_order("1", 80_00)
    chat.claim(model, "1")
    client, page = signed_in(add_staff("operator", "Operators")), f"{LIST}{Voucher.objects.get().pk}/change/"
    assert 'name="step"' not in client.get(page).text
    assert client.post(page, {"step": "receive", "line_1": 1}).status_code == 403


def dark_squares(page, count):
    """The QR code as it is drawn, as (row, column)."""
    points, side = 72 / 25.4, QR_MM / count
    drawn = [operands for operands, operator in page.get_contents().operations if operator == b"re"]
    left, top = float(page.mediabox.width) / points - MARGIN_MM - QR_MM, float(page.mediabox.height) / points
    places = ((top - MARGIN_MM - y / points, x / points - left) for x, y, *_size in drawn)
    return {(round(down / side), round(across / side)) for down, across in places}


def test_the_pdf_is_in_the_customers_language_with_its_address_and_qr_code(model, desk, signed_in, settings):
    settings.PUBLIC_URL = "https://help.example.com"
    change_rules(
        actor=SYSTEM, return_address="1 rue Imaginaire\r\nŁódź", return_instructions_fr="Par la poste."
    )
    add_order("1", lines=[LineRecord("**Vase** <b>{nb}</b> 花 " + "long " * 90, 1, 80_00)])
    chat = Chat(lang="fr")
    code = chat.claim(model, "1")["voucher_code"]

    page = PdfReader(BytesIO(desk.client.get(f"/vouchers/{code}.pdf").content)).pages[0]
    for text in ("Bon de retour", code, "**Vase** <b>{nb}</b> \ufffd", "80,00", "Łódź", "Par la poste."):
        assert text in page.extract_text()
    matrix = segno.make_qr(f"https://help.example.com/vouchers/{code}/", error="m").matrix
    wanted = {(row, column) for row, line in enumerate(matrix) for column, dark in enumerate(line) if dark}
    assert dark_squares(page, len(matrix)) == wanted

    assert signed_in(EMAIL).get(f"/vouchers/{code}.pdf").content.startswith(b"%PDF")
    assert chat.send("GET", f"/vouchers/{code}.pdf").content.startswith(b"%PDF")
    assert signed_in(OTHER_EMAIL).get(f"/vouchers/{code}.pdf").status_code == 404
    assert Chat(OTHER_EMAIL).send("GET", f"/vouchers/{code}.pdf").status_code == 404
