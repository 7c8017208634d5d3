import pytest
from django.utils import timezone

from assistant.gate.rules import change_rules
from assistant.harness.model_choice import candidates
from assistant.harness.replay import prompt_of
from assistant.models import Entry, Event, Note, Payload, Request
from orders.actors import SYSTEM
from tests.support.clock import later
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order

STRIKE = "Carrier strike: deliveries are delayed."


@pytest.fixture
def strike(transactional_db):
    change_rules(actor=SYSTEM, notice_en=STRIKE, notice_until=timezone.localdate())


@pytest.fixture
def guided(chat, settings):
    settings.MODEL = "guided"
    return lambda text: (chat.say(text), chat.texts("assistant")[-1])[1]


def assert_replayed(model):
    prompts = map(prompt_of, Entry.objects.filter(event=Event.MODEL_REPLIED).order_by("id"))
    assert list(map(candidates()[0].model.request_body, prompts)) == model.requests


def test_customers_see_it_as_text_in_their_language_until_its_last_day(chat, strike, signed_in):
    browser, page = signed_in(EMAIL), f"/chat/{chat.id}/"
    assert f'lang="en">{STRIKE}' in browser.get(page, headers={"Accept-Language": "fr"}).text
    change_rules(actor=SYSTEM, notice_fr="<b>Grève")
    assert "&lt;b&gt;Grève" in browser.get(page, headers={"Accept-Language": "fr"}).text
    with later(hours=25):
        assert STRIKE not in browser.get(page).text


def test_the_model_is_told_once_as_data_and_again_when_it_is_lifted(chat, model, strike):
    chat.say("One")
    chat.say("Two")
    system, *rest = model.last_messages
    assert (str(system).count(STRIKE), str(rest).count(STRIKE)) == (0, 1)
    assert not any(STRIKE in str(entry.data) for entry in Entry.objects.all())

    change_rules(actor=SYSTEM, notice_en="")
    chat.say("Three")
    assert "lifted" in model.last_messages[-2]["content"]
    chat.say("Four")
    assert str(model.last_messages).count("lifted") == 1
    assert_replayed(model)


def test_it_outlives_summaries_and_erasure(chat, model, strike, settings):
    settings.CONTEXT_TOKENS = 4000
    for number in range(8):
        chat.say(f"{number} " + "word " * 250)
        assert str(model.last_messages).count(STRIKE) == 1
    assert Entry.objects.filter(event=Event.CONTEXT_SUMMARISED).count() > 1
    assert_replayed(model)

    Payload.objects.filter(text__contains=STRIKE).delete()
    chat.say("And now?")
    assert STRIKE in str(model.last_messages)


def test_no_note_is_taken_from_a_notice(chat, model):
    change_rules(actor=SYSTEM, notice_en="Prefers delivery to the Lyon depot.")
    model.will(call("remember", note="Prefers delivery to the Lyon depot."), say("Done."))
    chat.say("Is the delivery from the Lyon depot?")
    assert not Note.objects.exists()


def test_the_model_knows_the_hours_and_the_promises(chat, model):
    change_rules(actor=SYSTEM, opening_hours={"mon": [["08:00", "20:00"]], "tue": []})
    add_order("1", 240_00)
    chat.claim(model, "1")
    chat.say("When?")
    shown, deadline = str(model.last_messages), timezone.localtime(Request.objects.get().decide_by)
    assert '"staff_hours":{"mon":"08:00-20:00","tue":"closed"}' in shown
    assert f'"decide_by":"{deadline:%Y-%m-%dT%H:%M}' in shown and "staff_would_reply_by" in shown


def test_the_guided_model_mentions_it_only_where_it_matters(guided, strike):
    add_order("1001", 10_00, status="shipped", delivered_on=None)
    add_order("1002", 10_00)
    answer = guided("Is there a strike at the moment?")
    assert STRIKE in answer and "don’t know" not in answer
    answer = guided("Where is my order 1001?")
    assert STRIKE in answer and "has shipped" in answer
    assert STRIKE not in guided("Where is my order 1002?")
    assert STRIKE not in guided("Do you sell gift cards?")
    change_rules(actor=SYSTEM, notice_en="")
    assert STRIKE not in guided("Where is my order 1001?")


def test_the_guided_model_gives_the_hours_and_the_promise(chat, guided):
    change_rules(
        actor=SYSTEM, opening_hours={day: [["09:00", "12:00"]] for day in ("mon", "tue", "wed", "sat")}
    )
    assert "Monday–Wednesday 09:00-12:00 · Saturday 09:00-12:00" in guided("What are your opening hours?")
    add_order("1001", 240_00)
    guided("My order 1001 arrived broken.")
    chat.confirm(chat.read()["requests"][0])
    today = timezone.localdate().isoformat()
    change_rules(actor=SYSTEM, closed_days=[[today, today]])
    answer = guided("Where is my refund?")
    assert "Our team is away until" in answer and "Our team will decide by" in answer
