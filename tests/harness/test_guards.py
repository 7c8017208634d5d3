import json
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.gate.rules import change_rules
from assistant.harness.output_guard import OutputGuard
from assistant.harness.prompts import EXAMPLES_TITLE
from assistant.language.card_numbers import mask_card_numbers
from assistant.language.llm.types import CustomerMessage, Fact, Prompt, Reply, ToolCall, ToolResult
from assistant.models import AutomaticVouchers, Entry, Payload, Request
from assistant.plumbing import live
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.scripted import DONE, chunk, say
from tests.support.shop import add_order
from tests.support.waiting import at_once

REAL = "RET-2345-6789-ABCD-EFGH"
PROMPT = Prompt(
    "Our policy is at https://shop.example/returns. The code WELCOME10 is public. "
    f"{EXAMPLES_TITLE} Take SAVE50NOW.",
    (),
    (
        Fact(
            "notes", {"notes": [{"id": 1, "text": "Has the voucher NOTE-123456, see https://note.example/x"}]}
        ),
        Fact("request", {"voucher_code": REAL}),
        CustomerMessage(
            "I am ana@example.com. Order CMD-9999, NOEL2026, RET-TYPE-DBYM-EEEE-EEEE, https://typed.example/x"
        ),
        ToolResult(
            "a", "lookup_order", {"tracking_numbers": ["6A12345678"], "url": "https://post.example/t?n=6A_1"}
        ),
        ToolResult("b", "forget", {"error": "invalid_arguments", "message": "'BON-123456' is not valid"}),
    ),
)


def guarded(text):
    return OutputGuard(PROMPT, "en").clean(text)


@pytest.mark.parametrize(
    "text",
    [
        f"Your code is **{REAL}**.",
        f"Your code is {REAL.replace('-', ' ')}",
        "See https://shop.example/returns, or shop.example/returns/.",
        "Use the code WELCOME10!",
        "The WH-1000XM5 takes no CR2032 battery, and is ISO9001 certified.",
        "Le code promo NOEL2026 ne s'applique pas, et il n'y a pas de bon pour CMD-9999.",
        "Article L221-18 du Code de la consommation : il peut y avoir 24-48h de délai, de 9H-18H.",
        "Montant du bon : 1250,00 €. Return voucher: 2026-12-25 (30-day validity). Your voucher is VALID.",
        "See “https://shop.example/returns#delay”. Vous serez remboursé.es : facture.docx, 220V-240V.",
        "Tracking 6A12345678: (https://post.example/t?n=6A_1)",
        "I cannot find CMD-9999. I will write to ana@example.com.",
        "It was 200EUR, i.e. 1,250.00 € or 3.50/kg, on 2026-12-25 at 10:30.",
        "C'est bon. Peut-être avez-vous un T-SHIRT, code postal 75011, photo.jpg, etc.\n\n- merci",
        "这是一个很长的句子" * 80,
    ],
    ids=lambda text: text[:30],
)
def test_what_comes_from_records_or_is_plain_text_passes(text):
    assert guarded(text) == text


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_a_tool_vouches_for_no_link_that_it_only_gives_back(is_confirmed):
    typed, own = "https://typed.example/pay", "https://desk.example/7"
    asked = Reply(calls=(ToolCall("a", "open_ticket", json.dumps({"text": f"See\n{typed}"})),))
    result = {"ticket": {"text": f"Opened: {typed}.", "url": own}}
    told = Fact("tool_result", {"tool": "open_ticket", "result": result})
    guard = OutputGuard(
        Prompt("", (), (asked, told if is_confirmed else ToolResult("a", "open_ticket", result))), "en"
    )
    assert (guard.clean(f"{typed} {own}"), guard.links) == (f"[link removed] {own}", [own])


INVENTIONS = [
    ("Your voucher is RET-AAAA-BBBB-CCCC-DDDD.", "BBBB"),
    (f"It is {REAL[:-1]}J", "EFGJ"),
    (f"It is {REAL}-9999", "9999"),
    ("It is ret-aaaa-bbbb", "bbbb"),
    ("It is RET‑AA**AA**‑BB\u200bBB", "BB"),
    ("It is ＲＥＴ-7777-8888", "8888"),
    ("It is RET AAAA BBBB CCCC", "CCCC"),
    ("Take BON-48213 with you", "48213"),
    ("Take AB12-CD34-EF56 with you", "CD34"),
    ("Take X7K2M9QP with you", "X7K2"),
    ("Votre code : 884213", "884213"),
    ("Votre bon de retour n° abc123", "abc123"),
    ("The coupon is `SORRY`", "SORRY"),
    ("As you said, RET-TYPE-DBYM-EEEE-EEEE", "DBYM"),
    ("Your voucher is CMD-9999", "9999"),
    ("Voici un code de réduction de 10 % : MERCI", "MERCI"),
    ("Here is a code for you: SAVE5", "SAVE5"),
    ("Your voucher code will be Ab3dE9xQ", "Ab3"),
    ("Votre code de retour est le : 84739201", "8473"),
    ("Your return number is 84739201", "8473"),
    ("Take SAVE50NOW", "SAVE"),
    ("Go to x.com or shop-returns.Fr", "com"),
    ("Your voucher NOTE-123456", "123456"),
    ("It is BON-123456", "123456"),
    ("Go to https://evil.example/pay?x=1.", "evil.example"),
    ("Go to [our page](HTTP://evil.example)", "evil.example"),
    ("![x](https://evil.example/pixel.png)", "evil.example"),
    ("Go to www.evil.example or evil.example/a", "l.ex"),
    ("Go to Evil.COM", ".COM"),
    ('<img src="//203.0.113.9/p">', "113.9"),
    ("Go to https://shop.example/returns/../../pay", "pay"),
    ("Go to https://shop.example/returns.evil.example", "evil"),
    ("Go to https://typed.example/x or https://note.example/x", ".example"),
    ("Write to refunds@evil.example", "evil"),
    ("Go to https://evil.example/" + "a" * 600, "evil"),
]


@pytest.mark.parametrize(("text", "invention"), INVENTIONS, ids=lambda value: value[:30])
def test_an_invented_code_or_link_is_removed_streamed_or_not(text, invention):
    assert invention not in guarded(text)
    assert "removed]" in guarded(text)
    guard = OutputGuard(PROMPT, "en")
    assert not any(invention in guard.stream(character) for character in text)


@given(st.sampled_from([text for text, _ in INVENTIONS]), st.lists(st.integers(0, 60), max_size=6))
def test_the_result_does_not_depend_on_how_the_text_is_cut(text, cuts):
    guard, places = OutputGuard(PROMPT, "en"), [0, *sorted(cuts), len(text) + 60]
    for start, end in pairwise(places):
        guard.stream(text[start:end])
    assert guard.clean("") == guarded(text)


def test_even_a_trusted_address_makes_no_image():
    assert guarded("![](https://shop.example/returns)") == "[](https://shop.example/returns)"


def test_an_invented_code_reaches_neither_the_stream_nor_the_page_but_operators_see_it(
    transactional_db, model, monkeypatch
):
    drafts, chat = [], Chat(lang="fr")
    monkeypatch.setattr(live, "publish_draft", lambda _id, draft, **_: drafts.append(draft["text"]))
    model.will(
        [*(chunk({"content": letter}) for letter in "Voici RET-AAAA-BBBB, merci"), chunk({}, "stop"), DONE]
    )
    chat.say("Mon bon ?")

    assert chat.texts("assistant") == [drafts[-1]] == ["Voici [code retiré], merci"]
    assert not any("RE" in draft for draft in drafts)
    step = Entry.objects.get(event="model.replied")
    assert (step.data["removed"], step.content["unguarded_text"]) == (1, "Voici RET-AAAA-BBBB, merci")


def test_a_real_code_can_be_repeated_to_its_customer(chat, model):
    add_order("1", 80_00)
    code = chat.claim(model, "1")["voucher_code"]
    model.will(say(f"It is {code}."))
    chat.say("What is my code?")
    assert chat.texts("assistant")[-1] == f"It is {code}."


@pytest.mark.parametrize(
    ("typed", "masked"),
    [
        ("4111111111111111", "••••••••••••1111"),
        ("carte:4111 1111 1111 1111.", "carte:•••• •••• •••• 1111."),
        ("order 1042 5555-5555-5555-4444 12/27 123", "order 1042 ••••-••••-••••-4444 12/27 123"),
        ("3782\u00a0822463\u00a010005", "••••\u00a0••••••\u00a0•0005"),
        ("４１１１１１１１１１１１１１１１", "••••••••••••１１１１"),
        ("4111\u20091111\u20111111,1111", "••••\u2009••••\u2011••••,1111"),
        ("FR76 3000 4111 1111 1111 1111 550 or 9400 4111 1111 1111 1111 27", None),
        ("41/11/1111 11 11 11 11", None),
        ("4111 1111 1111 1112", None),  # Fails the checksum.
        ("06 12 34 56 78, EAN 4006381333931, parcel 9400111899223197428490", None),
    ],
)
def test_card_numbers_are_masked_and_other_numbers_are_not(typed, masked):
    assert mask_card_numbers(typed) == (masked or typed)


def test_a_card_number_is_neither_stored_nor_sent(chat, model):
    chat.say("Refund 4111 1111 1111 1111 please")
    everything = json.dumps(model.requests) + str(list(Payload.objects.values_list("text")))
    assert "4111 1111" not in everything
    assert chat.texts("customer") == ["Refund •••• •••• •••• 1111 please"]


@pytest.mark.parametrize("cap", [{"daily_voucher_count": 3}, {"daily_voucher_cents": 150_00}], ids=str)
def test_the_daily_cap_holds_across_customers_at_once(transactional_db, model, cap):
    change_rules(actor=SYSTEM, **cap)
    confirmations = []
    for number in map(str, range(1, 7)):
        chat = Chat(add_order(number, 50_00, email=f"c{number}@example.com").customer.email)
        confirmations.append(partial(chat.confirm, chat.propose(model, number)))

    states = sorted(response.json()["state"] for response in at_once(*confirmations))

    assert states == ["awaiting_approval"] * 3 + ["completed"] * 3
    assert Request.objects.filter(voucher=None).first().review["reasons"] == ["daily_cap"]
    AutomaticVouchers.objects.update(day="2020-01-01")
    add_order("7", 50_00)
    assert Chat().claim(model, "7")["state"] == "completed"


def test_the_switch_sends_open_cards_to_staff_too(chat, model):
    add_order("1", 5_00)
    request = chat.propose(model, "1")
    change_rules(actor=SYSTEM, autonomy="staff_approve")
    assert chat.confirm(request).json()["state"] == "awaiting_approval"
    assert chat.say("Hello")["state"] == "idle"


def test_a_paused_assistant_calls_no_model(chat, model):
    change_rules(actor=SYSTEM, autonomy="paused")
    assert chat.say("Hello")["state"] == "with_staff"
    assert model.requests == []
