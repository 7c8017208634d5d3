"""A turn, and every list and polled fragment, costs a pinned number of queries at any size."""

import uuid
from dataclasses import replace
from unittest.mock import patch

from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from assistant import gate
from assistant.backoffice import presence
from assistant.conversations import teamwork, triage
from assistant.conversations.handover import hand_off, leave_note, take_over
from assistant.conversations.log import start_conversation
from assistant.conversations.outcomes import give_outcome
from assistant.conversations.saved_replies import save_reply
from assistant.conversations.tags import make_tags
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.identity.access_tokens import make_token
from assistant.dashboard.rollups import bring_up_to_date
from assistant.demo.description import description
from assistant.gate.rules import change_rules
from assistant.harness.runtime.turns import run_due_turn
from assistant.integrations.shop.connections import add_connection
from assistant.integrations.tool_servers.actions import add_server
from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.integrations.tool_servers.listings import save_listing
from assistant.integrations.uploads import actions as uploads
from assistant.knowledge.guided_examples import save_example
from assistant.knowledge.memory.notes import save_note
from assistant.knowledge.skills.actions import add_skill
from assistant.knowledge.skills.library import current_library
from assistant.models import Conversation, Handover, Request, SavedReply, Tag, Upload
from orders.actors import SYSTEM, Actor
from tests.support.customers import Chat
from tests.support.environment import ON_POSTGRESQL
from tests.support.help import add_article
from tests.support.products import add_product
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, add_order, add_staff
from tests.support.staff import shown_version
from tests.support.two_factor import enrol

# A lookup, a proposal and an answer. BEGIN and COMMIT count, and PostgreSQL takes related writes as one.
TURN = 78 if ON_POSTGRESQL else 92
# Each of these shows the rows that `add_rows` makes.
LISTS = {
    "/admin/assistant/accesstoken/": 11,
    "/admin/assistant/article/": 12,
    "/admin/assistant/conversation/": 19,
    "/admin/assistant/conversation/?tab=mine": 19,
    "/admin/assistant/conversation/?tab=all": 19,
    "/admin/assistant/conversation/?tab=snoozed": 19,
    "/admin/assistant/conversation/?assignee=me": 19,
    "/admin/assistant/conversation/?tab=snoozed&assignee=nobody": 19,
    "/admin/assistant/conversation/?tag={tag}": 20,
    "/admin/assistant/conversation/?tab=all&topic={topic}": 19,
    "/admin/assistant/conversation/?tab=mine&topic={topic}&assignee={reader}&tag={tag}": 21,
    "/admin/assistant/conversation/?q=word": 24,
    "/admin/assistant/conversation/{chat}/change/": 46,
    "/admin/assistant/entry/": 23,
    "/admin/assistant/example/": 10,
    "/admin/assistant/gap/": 11,
    "/admin/assistant/mail/": 15,
    "/admin/assistant/request/": 16,
    "/admin/assistant/request/?state=all": 16,
    "/admin/assistant/request/?q=word": 19,
    "/admin/assistant/request/{request}/change/": 54,
    "/admin/assistant/savedreply/": 12,
    "/admin/assistant/tag/": 12,
    "/admin/assistant/storedskill/": 12,
    "/admin/assistant/toolserver/": 15,
    "/admin/assistant/upload/": 10,
    "/admin/assistant/withdrawal/": 11,
    "/admin/auth/group/": 12,
    "/admin/auth/user/": 14,
    "/admin/orders/connection/": 15,
    "/admin/orders/customer/": 11,
    "/admin/orders/product/": 12,
    "/admin/orders/order/": 11,
    "/admin/orders/voucher/": 14,
    "/api/v1/conversations/{chat}": 9,
    "/chat/{chat}/": 24,
    "/chat/{chat}/updates/?after=0": 21,
    "/chat/notes/": 6,
    "/help/": 2,
}
# These show sums or settings.
PAGES = {
    "/admin/": 21,
    "/admin/assistant/dashboard/": 17,
    "/admin/assistant/dashboard/failed/": 27,  # It also counts the entry that its last reading logged.
    "/admin/assistant/hours/": 11,
    "/admin/assistant/retention/": 11,
    "/admin/orders/order/{order}/change/": 22,
    "/admin/assistant/rules/": 11,
    "/admin/assistant/spending/": 15,
    "/admin/assistant/upload/{upload}/progress/": 3,
    "/admin/assistant/wording/": 14,
    "/admin/assistant/yoursite/": 11,
    "/admin/orders/customer/{customer}/change/": 16,
    "/admin/orders/customer/{customer}/erase/": 38,
    "/admin/work/": 4,
}
# An open page asks whether its version is still current.
POLLS = {
    "/admin/": 8,
    "/admin/assistant/conversation/": 8,
    "/admin/assistant/conversation/?tab=snoozed": 8,
    "/admin/assistant/conversation/?tab=mine&topic={topic}&assignee={reader}&tag={tag}": 10,
    "/admin/assistant/conversation/{chat}/change/": 5,
    "/admin/assistant/request/": 6,
    "/admin/assistant/request/{request}/change/": 5,
    "/admin/work/": 4,
}


def test_a_turn_costs_its_pinned_queries_however_many_came_before(chat, model):
    counts = []
    for number in range(5):
        add_order(str(number), 40_00, 10_00)
        chat.post(f"return {number}")
        with CaptureQueriesContext(connection) as queries:
            run_due_turn(chat.id)
        counts.append(len(queries))
        assert chat.confirm(chat.read()["requests"][-1]).json()["voucher"]
    assert counts[1:] == [TURN] * 4  # The first one stores the prompt.


def test_every_admin_list_has_a_pin():
    names = (
        f"admin:{each._meta.app_label}_{each._meta.model_name}_changelist" for each in admin.site._registry
    )
    assert set(map(reverse, names)) - {*LISTS, *PAGES} == set()


def test_pages_cost_their_pinned_queries_however_many_rows_there_are(chat, model, signed_in):
    reader = add_staff("admin")
    client = signed_in(EMAIL)
    client.force_login(reader)
    change_rules(actor=SYSTEM, supervisor_above_cents=250_00)
    for word in ("wordone", "wordtwo"):
        add_rows(word, chat, model, reader)
        ids = {
            "chat": chat.id,
            "customer": Conversation.objects.get(pk=chat.id).customer_id,
            "request": Request.objects.filter(conversation=chat.id, voucher=None).earliest("proposed_at").pk,
            "reader": reader.pk,
            "tag": Tag.objects.get(name="Shared").pk,
            "topic": "return",
            "upload": Upload.objects.earliest("pk").pk,
            "order": Request.objects.filter(conversation=chat.id).earliest("proposed_at").order_id,
        }
        # The clock stands still, or a page might renew its reader's presence.
        with patch("django.utils.timezone.now", return_value=timezone.now()):
            pages, polls = count_all(client, chat, ids, word)
        assert pages == LISTS | PAGES, word
        assert polls == POLLS, word


def count_all(client, chat, ids, word):
    pages, polls = {}, {}
    for address, pinned in (LISTS | PAGES).items():
        path, headers = address.format(**ids), chat.headers if address.startswith("/api/") else {}
        page, pages[address] = counted(client, path, headers, 200)
        if pages[address] != pinned:  # A first reading may fill a cache, or be audited.
            page, pages[address] = counted(client, path, headers, 200)
        assert address in PAGES or word in page.text, address
        if address in POLLS:
            _, polls[address] = counted(client, path, shown_version(page), 204)
    return pages, polls


def counted(client, path, headers, status):
    with CaptureQueriesContext(connection) as queries:
        response = client.get(path, headers=headers)
    assert response.status_code == status, path
    return response, len(queries)


def add_rows(word, chat, model, reader):
    """At least one more row in each list, which shows the word."""
    colleague = add_staff(word, "Agents")
    add_settings(word, colleague, reader)
    add_returns(word, chat, model, colleague, reader)
    add_waiting_customer(word, model, colleague, reader)
    bring_up_to_date()


def add_settings(word, colleague, reader):
    actor = Actor("staff", colleague.pk)
    enrol(colleague)
    Group.objects.create(name=word)
    make_token(word, colleague, maker=reader)
    add_product(f"Vase {word}")
    add_article(word, word, "Wipe it.")
    save_example(f"Where is {word}?", "order_status", actor=actor)
    make_tags([word], actor=actor)
    save_reply(SavedReply(title=word, text_en="Hello."), actor=actor)
    add_skill(replace(current_library().by_name["damaged-parcel"], name=word), actor=actor)
    uploads.receive(SimpleUploadedFile(f"{word}.csv", b"order_number\n1\n"), actor=actor)
    add_connection(actor=actor, secrets={"push_secret": "s" * 32}, platform="other", source=word)
    server = add_server(word, actor=actor, address="https://carrier.invalid/", is_active=False)
    save_listing(server, [ListedTool(**description()["carrier"]["tool"])], actor=SYSTEM)


def add_returns(word, chat, model, colleague, reader):
    """The first customer gains a voucher, a waiting request, a note and a second conversation."""
    order = add_order(word, 300_00, 300_00)
    model.will(call("lookup_order", order_number=word), say("Here it is."))
    chat.say(f"Where is order {word}?")
    granted, _waiting = (chat.claim(model, word, {line: 1}) for line in (1, 2))
    gate.approve(Request.objects.get(pk=granted["id"]), seen_cents=300_00, staff=reader)
    save_note(order.customer, f"Collects {word}.", message_id=None, actor=order.customer.actor)
    leave_note(Conversation.objects.get(pk=chat.id), word, actor=Actor("staff", colleague.pk))
    model.will(call("search_help", query=f"loyalty scheme {word[::-1]} {word}s"), say("I do not know."))
    (asking := Chat()).say(f"Is there a {word} scheme?")
    conversation = Conversation.objects.get(pk=asking.id)
    give_outcome(conversation, is_solved=False, actor=conversation.customer.actor)


def add_waiting_customer(word, model, colleague, reader):
    email = f"{word}@example.com"
    add_order(number := f"{word}-2", 10_00, 300_00, email=email)
    chat = Chat(email)
    *_, waiting = (chat.claim(model, number, {line: 1}) for line in (1, 2))
    conversation = hand_off(Conversation.objects.get(pk=chat.id), Handover.ASKED, actor=SYSTEM)
    take_over(conversation, actor=Actor("staff", reader.pk))
    chat.post("Is anyone there?")
    actor = Actor("staff", reader.pk)
    teamwork.change_tags(conversation, add=["Shared", word], actor=actor)
    triage.correct_matter(conversation, triage.Correction(topic="return"), actor=actor)
    asleep = hand_off(start_conversation(conversation.customer, "en"), Handover.ASKED, actor=SYSTEM)
    teamwork.snooze(asleep, None, actor=actor, seen_position=0)
    for subject in (conversation.pk, uuid.UUID(waiting["id"])):
        presence.attend(subject, colleague)
    statement = {"name": word, "email": email, "order_number": number, "items": ""}
    state_withdrawal(uuid.uuid4(), **statement, language="en", address="127.0.0.1")
