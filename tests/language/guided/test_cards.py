"""What is said once there is a request: remedies, cancelling, waiting, refusals and repeated claims."""

import pytest

from assistant.language.guided.wording import recognise
from tests.language.guided.shop import Chat, order


def with_request(state=None, **fields):
    chat = Chat()
    chat.say("the vase is broken")
    if state:
        chat.settle(state, **fields)
    return chat


@pytest.mark.parametrize(
    ("message", "button"),
    [
        ("do not refund me, I want a replacement", "“Replacement”"),
        ("Can I get a new one instead?", "“Replacement”"),
        ("could you send me a new vase rather than a refund", "“Replacement”"),
        ("Remboursement sur ma carte svp", "Remboursement"),
        ("je ne veux pas d'avoir, remboursez-moi", "Remboursement"),
        ("pas de remboursement, je préfère un bon d'achat", "Avoir"),
    ],
)
def test_wish_shows_the_card_again_and_names_its_button(message, button):
    chat = with_request()
    proposal = chat.calls[-1]
    text = chat.say(message).text
    assert chat.calls == [proposal] and button in text and "?" not in text
    assert text.count("“") + text.count("«") == 1


@pytest.mark.parametrize("message", ["ok", "d'accord", "what do I do now?"])
def test_bare_agreement_favours_no_remedy(message):
    text = with_request().say(message).text
    assert text.count("“") + text.count("«") == 3


@pytest.mark.parametrize("message", ["what happens if I pick store credit?", "c'est quoi un avoir ?"])
def test_remedies_are_explained_together(message):
    chat = with_request()
    text = chat.say(message).text
    assert not chat.calls and ("With a refund" in text or "Avec un remboursement" in text)


@pytest.mark.parametrize("wish", ["remplacement", "un remboursement svp"])
def test_early_wish_keeps_the_question_open(wish):
    chat = Chat()
    chat.say("les verres sont cassés")
    assert chat.say(wish).choices == ("1", "2", "3", "4")
    chat.say("2")
    assert chat.proposals == [("1042", {3: 2}, "damaged")]


@pytest.mark.parametrize(
    "message",
    [
        "cancel",
        "annuler",
        "finalement annulez ma demande",
        "never mind, it works now",
        "c'est bon, je le garde",
    ],
)
def test_cancelling_withdraws_a_card_but_not_what_was_confirmed(message):
    chat = with_request()
    assert "left_the_return" in recognise(chat.say(message).text) and not chat.open_cards
    chat = with_request("awaiting_approval")
    assert "cannot_cancel" in recognise(chat.say(message).text) and not chat.calls


def test_order_can_still_be_cancelled_beside_a_card():
    chat = with_request()
    chat.say("please cancel order 1044")
    assert chat.called[-1] == "handoff"


def test_several_cards_need_their_buttons():
    chat = with_request()
    chat.say("le miroir est rayé")
    assert "boutons" in chat.say("remboursement").text and not chat.calls


@pytest.mark.parametrize(
    "message", ["I disagree, that is unfair", "je ne suis pas d'accord", "mais il était cassé !"]
)
def test_disagreement_is_offered_a_person(message):
    chat = with_request("refused")
    chat.say(chat.say(message).choices[0])
    assert chat.called == ["handoff"]


@pytest.mark.parametrize("message", ["why was it refused?", "pourquoi ?"])
def test_why_gives_the_reason_of_staff(message):
    assert "No photo." in with_request("refused", staff_reason="No photo.").say(message).text


@pytest.mark.parametrize("message", ["any news?", "ça va prendre combien de temps ?"])
def test_wait_is_told_without_a_promise(message):
    text = with_request("awaiting_approval").say(message).text
    assert "can’t tell how long" in text or "pas vous donner de délai" in text


def claimed_before(state="completed"):
    earlier = {"state": state, "voucher_code": "RV-7", "items": [{"line": 1, "quantity": 1}]}
    return Chat([order("1042", ("Tasse", 4, 3), ("Vase", 1), returns=[earlier])])


@pytest.mark.parametrize(("state", "cited"), [("completed", "RV-7"), ("awaiting_approval", "attend déjà")])
@pytest.mark.parametrize(
    "answer", ["oui", "Oui, un autre", "une autre", "non", "Non, le même", "c'est la même"]
)
def test_repeated_claim_needs_another_unit(state, cited, answer):
    chat = claimed_before(state)
    assert cited in chat.say("une tasse est cassée").text and not chat.proposals
    chat.say(answer)
    is_new = answer == "oui" or "autre" in answer
    assert chat.proposals == ([("1042", {1: 1}, "damaged")] if is_new else [])


@pytest.mark.parametrize("message", ["le vase est cassé", "une autre tasse est cassée"])
def test_plainly_new_claim_is_not_questioned(message):
    chat = claimed_before()
    assert "RV-7" not in chat.say(message).text


def test_claim_with_a_wish_is_a_claim_that_can_be_amended():
    chat = Chat()
    assert "prepared" in chat.say("two glasses are broken, I want a refund").text
    chat.say_and_approve("actually three")
    assert chat.proposals == [("1042", {3: 3}, "damaged")]


@pytest.mark.parametrize("stage", ["cancelled", "expired"])
def test_a_void_voucher_covers_no_new_claim(stage):
    void = {"state": "completed", "items": [{"line": 1, "quantity": 1}], "progress": {"stage": stage}}
    chat = Chat([order("1042", ("Vase", 1), returns=[void])])
    chat.say("the vase is broken")
    assert chat.proposals == [("1042", {1: 1}, "damaged")]


@pytest.mark.parametrize(
    ("message", "results"),
    [
        ("never mind", {"withdraw_proposal": {"withdrawn": [], "kept": ["1042"]}}),
        ("the mirror too", {"withdraw_proposal": {"withdrawn": [], "kept": ["1042"]}}),
        ("the mirror is too big", {"create_return_voucher": {"error": "staff_card_stands"}}),
    ],
)
def test_a_card_made_by_staff_is_said_to_stand(message, results):
    chat = with_request()
    chat.results = results
    assert recognise(chat.say(message).text) == {"staff_card"}
