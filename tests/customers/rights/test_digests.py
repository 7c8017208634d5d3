"""No digest that outlives a text can confirm a guess at it."""

import json
from importlib import import_module

from django.apps import apps
from django.utils import timezone

from assistant.dashboard.rollups import bring_up_to_date
from assistant.harness.replay import Fidelity, rebuild
from assistant.knowledge.memory.notes import save_note
from assistant.models import Conversation, Dashboard, Request, ReturnedProduct
from orders.actions.orders import LineRecord
from orders.actors import SYSTEM
from orders.models import Customer
from tests.customers.rights.test_erasure import erase
from tests.customers.rights.test_retention import applied
from tests.support.customers import Chat
from tests.support.files import attach, pdf
from tests.support.markers import digests_of, digests_stored
from tests.support.outside_tools import NAME, ask
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order
from tests.support.traces import sent_calls

STREET = "3 rue des Lilas"
ASKED = json.dumps([NAME, {"address": STREET}])


def test_retention_leaves_neither_the_texts_nor_their_digests(chat, model, carrier):
    chat.post("Hello", client_id=STREET)
    chat.wait()
    chat.cancel(ask(chat, model, {"address": STREET}))
    salt = Conversation.objects.get().salt
    assert digests_of([ASKED]) & digests_stored()

    stored = applied(31, conversations=30)

    assert STREET not in stored and salt not in stored
    assert not digests_of([ASKED, STREET]) & digests_stored()


def test_the_migration_blanks_the_fingerprints_that_retention_left(chat, model, carrier):
    for each in (chat, other := Chat(OTHER_EMAIL)):
        each.cancel(ask(each, model, {"address": STREET}))
    Conversation.objects.filter(pk=chat.id).update(erased_at=timezone.now())

    import_module("assistant.migrations.0013_erasure").blank_fingerprints(apps, None)

    assert str(Request.objects.exclude(fingerprint="").get().conversation_id) == other.id


def test_a_calls_digest_is_salted_by_the_notes_and_files_that_can_go_before_it(chat):
    attach(chat, pdf(STREET), name="invoice.pdf")
    chat.wait()
    save_note(Customer.objects.get(), "Likes blue", message_id=None, actor=SYSTEM)
    Chat().say("Hello")

    calls = {each: rebuild(each) for each in sent_calls()}

    assert [each.fidelity for each in calls.values()] == [Fidelity.EXACT] * 2
    assert not {each.context.digest[:16] for each in calls.values()} & digests_stored()


def test_the_dashboard_forgets_the_key_of_a_product_that_bore_their_name(chat, model):
    add_order("1", email=EMAIL, name="Ana Roy", lines=[LineRecord("Mug for Ana Roy", 1, 30_00)])
    chat.claim(model, "1")
    bring_up_to_date()
    key, figures = ReturnedProduct.objects.get().key, Dashboard.objects.get().figures

    erase()

    assert key not in digests_stored()
    bring_up_to_date()
    assert key not in digests_stored() and Dashboard.objects.get().figures == figures
