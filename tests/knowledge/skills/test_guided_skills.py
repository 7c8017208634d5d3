import pytest

from assistant.gate.rules import change_rules
from assistant.knowledge.skills.actions import add_skill, switch_skill
from assistant.knowledge.skills.types import Skill
from assistant.language.guided import turn
from assistant.models import Entry
from orders.actors import SYSTEM
from tests.support.customers import Chat
from tests.support.shop import add_order

BROKEN = "My order 1042 arrived broken."


@pytest.fixture
def chat(transactional_db):
    add_order("1042", 80_00)
    add_order("1043", 30_00, status="shipped", delivered_on=None)
    return Chat()


def answer(chat, text):
    return chat.say(text)["messages"][-1]["text"]


def loaded():
    return [entry.text for entry in Entry.objects.filter(event="skill.loaded")]


def rewrite(body):
    add_skill(Skill("damaged-parcel", "Ours.", body), actor=SYSTEM)


@pytest.mark.parametrize(
    ("message", "skill", "advice", "closing"),
    [
        (BROKEN, "damaged-parcel", "and its packaging", "I’ve prepared your request"),
        ("Ma commande 1042 est arrivée cassée.", "damaged-parcel", "et son emballage", "J’ai préparé"),
        ("My order 1043 is late, I have not received it.", "late-delivery", "your letterbox", "I can pass"),
        ("Je n'ai pas reçu ma commande 1043", "late-delivery", "votre boîte aux lettres", "Je peux vous"),
        ("I changed my mind about order 1042.", "withdrawal", "proof of posting", "I’ve prepared"),
    ],
)
def test_it_passes_on_what_the_fitting_skill_says_to_customers(chat, message, skill, advice, closing):
    _facts, quoted, last = answer(chat, message).split("\n\n")
    assert advice in quoted and "lookup_order" not in quoted
    assert last.startswith(closing)
    assert loaded() == [skill]


def test_it_advises_once_and_only_where_it_fits(chat):
    assert "advice" not in answer(chat, "Where is my order 1043?")
    assert "advice" in answer(chat, "I have not received order 1043.")
    again = answer(chat, "I have still not received order 1043.")
    assert "nothing new" in again and "advice" not in again
    assert loaded() == ["late-delivery"]


def test_a_shops_edit_shows_even_on_a_later_page_and_a_typed_yes_still_confirms(chat):
    steps = "Be kind.\n" * 2000
    rewrite(f"{steps}### for the customer:\n- Keep\n  the box.\n- Stay calm.\n## Staff\nSecret.")
    assert "\n\n- Keep the box.\n- Stay calm.\n\n" in answer(chat, BROKEN)
    assert chat.say("yes")["requests"][0]["state"] == "completed"


@pytest.mark.parametrize(
    "hinder",
    [
        lambda _patch: switch_skill("damaged-parcel", is_on=False, actor=SYSTEM),
        lambda _patch: change_rules(actor=SYSTEM, tool_permissions={"load_skill": "off"}),
        lambda _patch: rewrite("## Pour le client\nGardez le carton."),
        lambda patch: patch.setattr(turn, "MAX_STEPS", 3),
    ],
    ids=["skill off", "tool off", "no English", "no step left"],
)
def test_without_advice_the_answer_is_whole(chat, monkeypatch, hinder):
    hinder(monkeypatch)
    assert answer(chat, BROKEN).startswith("I’m sorry about that. I’ve prepared your request.")
    assert not Entry.objects.filter(data__decision="declined").exists()
