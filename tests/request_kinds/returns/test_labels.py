"""How a voucher tells of its parcel, and the label that the shop or its staff give."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from assistant.customers.rights.erasure import erase_on_request
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.retention import apply_retention
from assistant.gate.rules import change_rules
from assistant.request_kinds.returns.labels import PLACEHOLDERS, checked_link
from orders.actions.labels import attach_label
from orders.actors import SYSTEM
from orders.models import LabelFile, Voucher
from tests.support.customers import Chat
from tests.support.files import photo
from tests.support.forms import open_form, refusal_in
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say
from tests.support.shop import OTHER_EMAIL, add_order


@pytest.fixture
def voucher(chat, model):
    add_order("#1", 30_00)
    chat.claim(model, "#1", {1: 1})
    return Voucher.objects.get()


def label_form(desk, voucher):
    return open_form(desk.client, f"/admin/orders/voucher/{voucher.pk}/change/", "[name=link]")


@pytest.mark.parametrize(
    ("setting", "reason", "words"),
    [
        ("customer", "changed_mind", "You pay"),
        ("shop", "changed_mind", "We pay"),
        ("customer", "defective", "We pay"),
    ],
)
def test_it_says_who_pays_as_was_promised(chat, model, setting, reason, words):
    change_rules(actor=SYSTEM, postage=setting)
    add_order("1", 30_00)
    chat.claim(model, "1", {1: 1}, reason=reason)
    change_rules(actor=SYSTEM, postage="customer")
    assert f"{words} the return postage." in chat.read()["requests"][0]["voucher"]["text"]


@pytest.mark.parametrize(("instructions", "is_said"), [("Returns are free.", False), ("", True)])
def test_an_upgrade_contradicts_no_instructions_on_who_pays(chat, model, instructions, is_said):
    change_rules(actor=SYSTEM, return_instructions_en=instructions)
    import_module("assistant.migrations.0029_postage_in_instructions").leave_to_the_instructions(apps, None)
    add_order("1", 30_00)
    chat.claim(model, "1", {1: 1}, reason="changed_mind")
    assert ("You pay the return postage." in chat.read()["requests"][0]["voucher"]["text"]) is is_said


def test_with_nothing_to_send_nothing_calls_it_a_return(chat, model, admin, mailbox):
    add_order("1", 30_00, 10_00)
    done = chat.claim(model, "1", {1: 1}, reason="missing")
    run_jobs()
    [letter], [body] = mailbox.messages, mailbox.texts
    page = admin.get(f"/vouchers/{done['voucher_code']}/").text.partition("<main")[2]
    said = [
        done["title"],
        done["voucher"]["text"],
        chat.texts("notice")[-1],
        letter["subject"],
        body,
        page,
    ]
    assert [text for text in said if "return" in text.lower() or "print" in text.lower()] == []
    assert (list(letter.iter_attachments()), done["voucher"]["sending"]) == ([], None)


def test_the_shops_link_is_filled_in_and_a_model_may_give_it(mailbox, chat, model, voucher):
    change_rules(actor=SYSTEM, label_link="https://labels.example/new?o={order_number}&v={voucher_code}")
    link = f"https://labels.example/new?o=%231&v={voucher.code}"
    model.will(call("lookup_order", order_number="#1"), say(f"It is at {link}."))
    chat.say("Where is my label?")
    assert chat.texts("assistant")[-1] == f"It is at {link}."
    run_jobs()
    assert link in mailbox.texts[-1]


@pytest.mark.parametrize(
    "typed",
    [
        "javascript:alert(1)",
        "ftp://a.example/",
        "https://{order_number}.example/",
        "https://a.example/{email}",
        "a b",
    ],
)
def test_a_link_that_is_refused(typed):
    with pytest.raises(ValidationError):
        checked_link(typed, most_characters=300, placeholders=PLACEHOLDERS)


def test_staff_attach_replace_and_remove_one(chat, voucher, desk, mailbox):
    address, stale = f"/vouchers/{voucher.code}/label", label_form(desk, voucher)
    assert "Only photos" in stale.send(file=SimpleUploadedFile("label.pdf", b"<html>")).text
    assert "either a file or a link" in stale.send().text
    stale.send(file=SimpleUploadedFile("label.png", photo("PNG")))
    assert "attached a return label" in chat.texts("notice")[-1]
    assert chat.send("GET", address)["Content-Type"] == "image/jpeg"
    assert Chat(OTHER_EMAIL).send("GET", address).status_code == 404
    run_jobs()
    assert "attached a return label" in mailbox.texts[-1]

    assert refusal_in(desk.client.get(stale.send(link="https://a.example/old").url))
    label_form(desk, voucher).send(link="https://a.example/label(2).pdf")
    assert (
        chat.read()["requests"][0]["voucher"]["sending"]["label_link"] == "https://a.example/label%282%29.pdf"
    )
    assert chat.send("GET", address).status_code == 404

    desk("remove_label")
    assert "please do not use it" in chat.texts("notice")[-1]


def test_it_is_exported_then_erased(chat, voucher):
    attach_label(voucher, ending="pdf", data=b"%PDF", actor=SYSTEM)
    assert b'"base64": "JVBERg=="' in b"".join(chat.send("GET", "/export").streaming_content)
    erase_on_request(Holdings.of(voucher.customer), actor=SYSTEM)
    assert not (LabelFile.objects.exists() or Voucher.objects.get().has_label)


@pytest.mark.parametrize(("state", "is_kept"), [("issued", True), ("settled", False)])
def test_it_is_kept_as_long_as_other_files_unless_its_parcel_is_awaited(voucher, state, is_kept):
    attach_label(voucher, ending="pdf", data=b"%PDF", actor=SYSTEM)
    Voucher.objects.update(state=state, labelled_at=timezone.now() - timedelta(days=31))
    change_rules(actor=SYSTEM, keep_files_days=30)
    apply_retention("shop")
    assert LabelFile.objects.exists() == is_kept
