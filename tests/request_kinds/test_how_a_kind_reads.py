"""What customers and staff read of a kind that is no return."""

import re

import pytest
from django.utils import translation

from assistant.customers.mail.paper import listing
from assistant.gate.rules import change_rules
from assistant.tools.kinds import register
from orders.actors import SYSTEM
from tests.support.invented_kinds import Cancellation, Match, Move
from tests.support.shop import EMAIL, add_order


@pytest.fixture
def kinds(registries, transactional_db):
    for kind in (Cancellation, Match, Move):
        register(kind)
    add_order("1", 150_00, 20_00, 10_00)


def confirm(chat, card):
    return chat.send("POST", f"/requests/{card['id']}/confirm", {}).json()


@pytest.mark.parametrize(
    ("tool", "arguments", "rows"),
    [
        ("match_offer", {"line": 1, "seen_at": "1"}, ["Line"]),
        ("match_offer", {"line": 1, "seen_at": "Ba\u202ezar"}, ["Line", "Where did you see it?"]),
        ("match_offer", {"line": 1, "seen_at": "x" * 51}, ["Line", "Where did you see it?"]),
        ("move_parcel", {"street": "Rue Haute", "country": "FR"}, ["Old address"]),
    ],
)
def test_a_card_repeats_no_field_that_shows_its_value_well(
    kinds, chat, ask, signed_in, tool, arguments, rows
):
    ask(tool, "1", **arguments)
    page = signed_in(EMAIL).get(f"/chat/{chat.id}/").text
    assert re.findall(r'<dt>([^<]*)</dt><dd class="plain">', page) == rows
    assert "Save my changes" in page and "Update the amount" not in page


@pytest.mark.parametrize(("cap", "state"), [(1_00, "awaiting_approval"), (100_00, "completed")])
def test_a_return_is_told_which_request_is_in_its_way(kinds, chat, ask, cap, state):
    change_rules(actor=SYSTEM, daily_voucher_cents=cap)
    assert confirm(chat, ask("match_offer", "1", line=1, seen_at="Bazar"))["state"] == state
    told = "Your request “Alignement de prix” rules this out. Please ask for a person."

    assert chat.start_return("1", {1: 1}).json()["detail"] == told
    card = chat.start_return("1", {2: 1}).json()
    changed = chat.send("POST", f"/requests/{card['id']}/correct", {"items": [{"line": 1, "quantity": 1}]})
    assert (changed.status_code, changed.json()["detail"]) == (409, told)


def test_staff_read_a_kinds_title(kinds, chat, ask, admin):
    card = confirm(chat, ask("match_offer", "1", line=1, seen_at="Bazar"))
    confirm(chat, ask("move_parcel", "1", street="Rue Haute", country="BE"))

    page = admin.get(f"/admin/assistant/request/{card['id']}/change/").text
    assert "New address · 1" in page.partition("other requests")[2].partition("</section>")[0]
    assert "Alignement de prix (match_offer)" in admin.get("/admin/assistant/rules/").text


def test_a_label_that_ends_in_punctuation_gets_no_colon():
    rows = [("Où ?", "Bazar"), ("Note:", "a\nb"), ("Article (1)", "Vase")]
    with translation.override("fr"):
        assert listing(rows).replace("\xa0", " ") == "Où ? Bazar\nNote: a\n    b\nArticle (1) : Vase"
