"""A real row behind every route, and what to post to it. A new route may need a line here."""

import uuid

from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.mail import EmailMessage
from django.db import transaction

from assistant.conversations.saved_replies import save_reply
from assistant.conversations.staff_messages import StaffMessage
from assistant.conversations.teamwork import change_tags
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.identity.links import link_back
from assistant.dashboard.rollups import bring_up_to_date
from assistant.demo import mailbox
from assistant.demo.description import description
from assistant.gate.rules import change_rules
from assistant.integrations.shop.connections import add_connection
from assistant.integrations.tool_servers.actions import add_server
from assistant.integrations.tool_servers.definitions import ListedTool
from assistant.integrations.tool_servers.listings import save_listing
from assistant.integrations.uploads import actions as uploads
from assistant.knowledge.guided_examples import save_example
from assistant.knowledge.skills.actions import add_skill
from assistant.knowledge.skills.library import current_library
from assistant.models import (
    Article,
    Attachment,
    Conversation,
    Event,
    Note,
    SavedReply,
    ServerTool,
    StoredSkill,
    Tag,
    Upload,
)
from orders.actions.labels import attach_label
from orders.actors import SYSTEM, Actor
from orders.models import Voucher
from tests.support.customers import Chat
from tests.support.files import attach, photo
from tests.support.help import add_article
from tests.support.jobs import run_jobs
from tests.support.products import add_product
from tests.support.scripted import call, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order, add_staff
from tests.support.two_factor import enrol

SHOP_SIGNING_SECRET = "s" * 32
_ORDERS = b"order_number,email,ordered_at,title,quantity,unit_price\n1,a@example.com,2025-03-04,Vase,x,20\n"


class Rows:
    """All that a customer can own is the owner's. Nothing here is ever contacted: no job runs after it."""

    def __init__(self, model):
        self.order = add_order("1", 30_00, 40_00)
        add_order("2", 10_00, email=OTHER_EMAIL)
        self.colleague = add_staff("colleague", "Agents")
        enrol(self.colleague)
        add_product("Vase")
        add_article("care", "Care", "Wipe it.")
        self._chat(model)
        attach_label(Voucher.objects.get(), ending="pdf", data=b"%PDF", actor=SYSTEM)
        self._set_the_shop_up(Actor("staff", self.colleague.pk))

    def arguments(self):
        """By a parameter's name, or by "ROUTE PARAMETER", where ROUTE is a pattern for routes' names.

        An `object_id` that is not here is its model's first row.
        """
        return {
            "api-1:read_request_receipt id": self.granted,
            "chat:request_receipt request_id": self.granted,
            "admin:assistant_request_receipt object_id": self.granted,
            "api-1:*_request id": self.proposal,
            "api-1:read_attachment id": Attachment.objects.get().pk,
            "api-1:* id": self.conversation.pk,
            "admin:auth_user_* id": self.colleague.pk,
            "admin:assistant_storedskill_change object_id": StoredSkill.objects.get().name,
            "admin:assistant_conversation_* object_id": self.conversation.pk,
            "admin:assistant_conversation_step position": self.conversation.entries.filter(
                event=Event.MODEL_REPLIED
            )[0].position,
            "admin:assistant_conversation_take_back position": self.staff_message.position,
            "admin:view_on_site object_id": self.draft.pk,
            "shop_webhook connection_id": self.woocommerce.pk,
            "app_label": "assistant",
            "attachment_id": Attachment.objects.get().pk,
            "code": Voucher.objects.get().code,
            "colour": "1f5c4d",
            "connection_id": self.own_site.pk,
            "content_type_id": ContentType.objects.get_for_model(Article).pk,
            "conversation_id": self.conversation.pk,
            "customer_id": self.order.customer_id,
            "key": link_back(self.conversation).partition("#key=")[2],
            "kind": "create_return_voucher",
            "note_id": Note.objects.get().pk,
            "number": self.mail_number,
            "order_id": self.order.pk,
            "position": self.conversation.entries.get(event=Event.NOTE_SHOWN).position,
            "request_id": self.proposal,
            "slug": Article.objects.get(is_published=True).slug,
            "subject_id": self.conversation.pk,
            "tool_id": ServerTool.objects.get().pk,
            "url": "no-such-page/",
            "user_id": self.colleague.pk,
            "withdrawal_id": self.withdrawal.pk,
        }

    def bodies(self):
        """By a pattern for routes' names. Others get an empty POST, which is enough to meet their check."""

        def deleting(row):
            return {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}

        return {
            "home": {"email": description()["customers"][0]["email"]},
            "chat:enter": {"key": link_back(self.conversation).partition("#key=")[2]},
            "chat:seen": {"position": 1},
            "chat:note": {"delete": ""},
            "api-1:create_message": {"text": "Hello", "client_id": "1"},
            "api-1:mark_conversation_seen": {"position": 1},
            "api-1:confirm_request": {"remedy": "refund"},
            "chat:start_request": {"order": self.order.pk},
            "api-1:correct_request": {"items": []},
            "api-1:start_exchange": {"order_number": "1", "items": []},
            "api-1:start_return": {"order_number": "1", "items": []},
            "api-1:*_outcome": {"is_solved": True},
            "/mcp*": {"jsonrpc": "2.0", "id": 1, "method": "ping"},
            "admin:assistant_article_changelist": deleting(self.draft),
            "admin:assistant_savedreply_changelist": deleting(SavedReply.objects.get()),
            "admin:assistant_tag_changelist": deleting(Tag.objects.get()),
            "admin:assistant_toolserver_changelist": {"server": self.server.pk, "action": "delete"},
            "admin:orders_connection_changelist": {"connection": self.own_site.pk, "action": "resend"},
            "admin:orders_voucher_change": {"step": "cancel"},
        }

    def _chat(self, model):
        chat = Chat()
        model.will(call("remember", note="Prefers e-mail."), say("Noted."))
        chat.say("Remember that I prefer e-mail.")
        model.will(call("search_help", query="loyalty programme"), say("I do not know."))
        chat.say("Is there a loyalty programme?")
        attach(chat, photo())
        self.granted = chat.claim(model, "1", {1: 1})["id"]
        self.proposal = chat.propose(model, "1", {2: 1})["id"]
        self.conversation = Conversation.objects.get(pk=chat.id)
        colleague = Actor("staff", self.colleague.pk)
        with transaction.atomic():  # With no takeover, since the assistant must keep this conversation.
            self.staff_message = StaffMessage("Hello.", (), "").add_to(self.conversation, actor=colleague)
        statement = {"name": "Ana", "email": EMAIL, "order_number": "1", "items": ""}
        self.withdrawal = state_withdrawal(uuid.uuid4(), **statement, language="en", address="127.0.0.1")

    def _set_the_shop_up(self, staff):
        uploads.receive(SimpleUploadedFile("orders.csv", _ORDERS), actor=staff)
        run_jobs()
        bring_up_to_date()
        assert Upload.objects.get().findings
        change_rules(actor=staff, allowed_origins=["http://localhost"])
        add_article("draft", "Not announced yet", "A sale.")
        Article.objects.filter(key="draft").update(is_published=False)
        self.draft = Article.objects.get(key="draft")
        save_example("My parcel is lost", "order_status", actor=staff)
        save_reply(SavedReply(title="Hello", text_en="Hello."), actor=staff)
        change_tags(self.conversation, add=["VIP"], actor=staff)
        add_skill(current_library().by_name["damaged-parcel"], actor=staff)
        self.server = add_server("carrier", actor=staff, address="https://carrier.invalid/", is_active=False)
        save_listing(self.server, [ListedTool(**description()["carrier"]["tool"])], actor=SYSTEM)
        names = "push_secret", "webhook_secret", "consumer_key", "consumer_secret"
        secrets = dict.fromkeys(names, SHOP_SIGNING_SECRET)
        self.own_site = add_connection(actor=staff, secrets=secrets, platform="other", source="own-site")
        self.woocommerce = add_connection(
            actor=staff,
            secrets=secrets,
            platform="woocommerce",
            source="woo",
            shop_url="https://shop.invalid",
        )
        mail = EmailMessage("Your voucher", "Attached.", to=[EMAIL], headers={"Content-Language": "en"})
        mail.attach("voucher.pdf", b"%PDF", "application/pdf")
        mailbox.Backend().send_messages([mail])
        self.mail_number = mailbox._numbers()[0]
