"""The demo after a day's work, so that every page has something to show. Run it in the product's shell."""

import uuid

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from assistant.conversations.handover import reply_as_staff
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.identity.access_tokens import make_token
from assistant.integrations.shop.connections import add_connection
from assistant.integrations.tool_servers.actions import add_server
from assistant.integrations.uploads import actions as uploads
from assistant.knowledge.guided_examples import save_example
from assistant.knowledge.skills.actions import add_skill
from assistant.knowledge.skills.library import current_library
from assistant.models import Conversation
from orders.models import Voucher
from tests.support.connections import settling
from tests.support.customers import Chat
from tests.support.files import attach, pdf, photo
from tests.support.jobs import run_jobs

CUSTOMER = "alex@example.com"
ORDERS = b"""order_number,email,ordered_at,title,quantity,unit_price
1,ana@example.com,2025-03-04,Bowl,1,10
2,ben@example.com,2025-03-04,Vase,many,20
"""


def fill(staff):
    _chat_about_changes()
    _chat_about_returns()
    _chat_with_a_person(staff)
    statement = {
        "name": "Camille Exemple",
        "email": "camille@example.com",
        "order_number": "1042",
        "items": "",
    }
    state_withdrawal(uuid.uuid4(), **statement, language="fr", address="127.0.0.1")
    save_example("My parcel is lost", "order_status", actor=staff)
    add_skill(current_library().by_name["damaged-parcel"], actor=staff)
    uploads.receive(SimpleUploadedFile("orders.csv", ORDERS), actor=staff)
    run_jobs()
    admin = User.objects.get(pk=staff.id)
    make_token("Desk assistant", admin, maker=admin)
    add_connection(actor=staff, secrets={"push_secret": "s" * 32}, platform="other", source="own-site")
    add_server("search", actor=staff, address="https://search.example.com/mcp", is_active=False)


def _chat_about_changes():
    chat = Chat(CUSTOMER)
    chat.say("Do you have the striped shirt in red, size M?")
    assert chat.confirm(chat.say("I'd like to cancel order 2061.")["requests"][-1]).status_code == 200
    chat.say("Please change the address of order 2060 to 9 Fable Street, Storyford ZZ2 2ZZ.")
    chat.say("I'd like to exchange the slippers in order 2038 for a size 39.")


def _chat_about_returns():
    chat = Chat(CUSTOMER)
    chat.say("Where is my order 2043?")
    attach(chat, photo(), pdf("Invoice"))
    for text, remedy in [
        ("My order #2042 arrived damaged, the vase is broken.", "store_credit"),
        ("Two of the glasses in order 2042 arrived broken.", "refund"),
        ("The mirror in order 2043 arrived cracked.", "replacement"),
    ]:
        assert chat.confirm(chat.say(text)["requests"][-1], remedy).status_code == 200
    chat.cancel(chat.say("I changed my mind about the lamp in order 2017.")["requests"][-1])
    chat.say("One fig candle in order 2043 arrived broken.")
    settling(Voucher.objects.get(remedy="store_credit"))


def _chat_with_a_person(staff):
    chat = Chat(CUSTOMER)
    for text in (
        "How do I clean the mirror?",
        "Do you have a loyalty programme for architects?",
        "Remember that I prefer to be contacted by e-mail.",
        "I want to talk to a person.",
    ):
        chat.say(text)
    reply_as_staff(Conversation.objects.get(pk=chat.id), "Hello Alex, how can I help?", actor=staff)
    chat.post("When will the mirror be replaced?")
