"""What happens in a saved shop. Everything in it is invented.

`make_shop.py` runs it in a release's shell, where every import below is that release's own.
"""

import tempfile  # noqa: I001 (These are the modules of the release, which ruff cannot find.)
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client
from django.test.utils import setup_test_environment
from past import SAVED_AT, set_clock

from assistant.actions import handover
from assistant.actions.rules import change_rules
from assistant.actions.withdrawals import state_withdrawal
from assistant.demo.shop import PASSWORD
from assistant.models import Conversation, Request
from assistant.runtime.sweeper import upkeep
from assistant.tools import REGISTRY, Refusal
from assistant.uploads import actions as uploads
from orders.actors import SYSTEM, Actor
from orders.models import Order, Voucher
from tests.support import outside_tools
from tests.support.customers import Chat, run_due_turns
from tests.support.files import attach, photo
from tests.support.guests import Guest
from tests.support.help import add_article
from tests.support.jobs import run_jobs
from tests.support.mock_woocommerce import MockWooCommerce
from tests.support.scripted import ScriptedModel, call, say

SPREADSHEET = """\
order_number,email,name,ordered_at,delivered_at,status,currency,sku,title,quantity,unit_price,discount,shipping
901,old@example.com,Old Exemple,2025-03-25,2025-03-28,delivered,EUR,JUG,Jug,1,25.00,,
902,old@example.com,Old Exemple,2025-03-25,2025-03-28,delivered,EUR,MUG,Mug,1,9.00,,
1001,ana@example.com,Ana Exemple,2025-06-02,2025-06-05,delivered,EUR,VASE,Vase,1,40.00,7.00,5.00
1001,ana@example.com,Ana Exemple,2025-06-02,2025-06-05,delivered,EUR,BOWL,Bowl,3,10.00,,
1002,ben@example.com,Ben Exemple,2025-06-02,2025-06-05,delivered,EUR,MIRROR,Mirror,1,250.00,,
1003,chloe@example.com,Chloé Exemple,2025-06-09,,pending,EUR,LAMP,Lampe,1,60.00,,5.00
1004,dan@example.com,Dan Exemple,2025-06-02,2025-06-05,delivered,EUR,GLASS,Glass,4,12.00,,
1005,eve@example.com,Eve Exemple,2025-06-02,2025-06-05,delivered,EUR,TEAPOT,Teapot,1,45.00,,
1006,eve@example.com,Eve Exemple,2025-06-02,2025-06-05,delivered,EUR,VASE,Vase,1,39.90,,
1007,eve@example.com,Eve Exemple,2025-06-02,2025-06-05,delivered,EUR,TRAY,Tray,1,30.00,,
1008,fay@example.com,Fay Exemple,2025-06-02,2025-06-05,delivered,EUR,RUG,Rug,1,80.00,,
1009,fay@example.com,Fay Exemple,2025-06-02,2025-06-05,delivered,EUR,CHAIR,Chair,1,300.00,,
1010,fay@example.com,Fay Exemple,2025-06-02,2025-06-05,delivered,EUR,TABLE,Table,1,400.00,,
1011,gus@example.com,Gus Exemple,2025-06-02,2025-06-05,delivered,EUR,CLOCK,Clock,1,55.00,,
1012,gus@example.com,Gus Exemple,2025-06-02,,shipped,EUR,CANDLE,Candle,2,8.00,,
1013,anna@bücherwurm.example,Anna Exemple,2025-06-02,2025-06-05,delivered,EUR,BOOK,Book,2,20.00,,
"""
SHOPIFY_EXPORT = """\
Name,Email,Financial Status,Fulfillment Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Amount,\
Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Billing Name,Refunded Amount
#2001,hal@example.com,paid,fulfilled,EUR,96.00,6.00,17.00,102.00,0.00,2025-06-03 12:00:00 +0200,\
1,Lampe,72.00,LAMP,Hal Exemple,0.00
#2001,hal@example.com,,,,,,,,,2025-06-03 12:00:00 +0200,2,Bol,12.00,BOWL,,
#2002,ida@example.com,partially_refunded,fulfilled,EUR,50.00,0.00,0.00,50.00,0.00,2025-06-03 12:00:00 +0200,\
1,Plaid,50.00,PLAID,Ida Exemple,20.00
"""
UPLOAD = b"""\
order_number,email,ordered_at,status,currency,title,quantity,unit_price
1100,lou@example.com,2025-06-06,shipped,EUR,Basket,2,17.50
1101,lou@example.com,2025-06-06,shipped,EUR,Vase,many,20.00
"""


def tell():
    setup_test_environment()
    with closing(ScriptedModel()) as model, closing(MockWooCommerce()) as woocommerce:
        settings.MODEL, settings.MODEL_URL = "compatible:scripted", model.url
        set_clock(SAVED_AT - timedelta(days=70))
        shop = Shop(model)
        shop.open()
        set_clock(SAVED_AT - timedelta(minutes=10))
        run_due_turns()
        upkeep()
        shop.take_returns()
        shop.connect(woocommerce)
        shop.talk()
        shop.leave_work_open()


class Shop:
    def __init__(self, model):
        self.model, self.desk = model, Client()

    def open(self):
        """Long ago, so that a voucher and a proposal have expired since."""
        change_rules(actor=SYSTEM, shop_name="An invented shop", return_address="1 rue Imaginaire")
        for login, group in {"operator": "Operators", "agent": "Agents", "admin": None}.items():
            user = User.objects.create_user(login, password=PASSWORD, is_staff=True, is_superuser=not group)
            user.groups.set(Group.objects.filter(name=group))
        self.admin, self.actor = user, Actor("staff", user.pk)
        add_article("delivery", "Delivery", "We deliver to Belgium in four working days.")
        add_article("livraison", "Livraison", "Nous livrons en Belgique en quatre jours ouvrés.", "fr")
        _import("".join(SPREADSHEET.splitlines(keepends=True)[:3]))
        Chat("old@example.com").claim(self.model, "901")
        Chat("old@example.com").propose(self.model, "902")

    def take_returns(self):
        self.desk.force_login(self.admin)
        _import(SPREADSHEET)
        _import(SHOPIFY_EXPORT, "--source=shopify")
        self._claim("1001", reason="changed_mind")
        self._claim("1002")
        self._decide(self._claim("1003", reason="changed_mind"), "approve", seen_cents=65_00)
        self._claim("1004", {1: 3})
        self._step("1004", "receive", line_1=2)
        self._claim("1005")
        self._receive_and_settle("1005", 45_00)
        self._claim("1006", remedy="store_credit")
        self._receive_and_settle("1006", 39_90)
        self._step("1006", "made_by_hand")
        self._claim("1007", remedy="store_credit")
        self._receive_and_settle("1007", 30_00)
        self._claim("1008")
        self._step("1008", "cancel", reason="The customer kept it.", seen_state="issued")
        self._decide(self._claim("1009"), "refuse", reason="The photo shows no damage.")
        self._decide(self._claim("1010"), "reduce", amount="150.00", reason="One leg only.")
        self._claim("1013", remedy="replacement")
        chat = Chat("gus@example.com")
        chat.cancel(chat.propose(self.model, "1012"))
        chat.propose(self.model, "1011")

    def connect(self, woocommerce):
        woocommerce.clock_offset = SAVED_AT - timedelta(minutes=10) - datetime.now(UTC)
        woocommerce.add_order("3001", ("Lamp", 1, "50.00"), ("Shade", 2, "10.00"), email="jo@example.com")
        woocommerce.refund(woocommerce.add_order("3002", email="kim@example.com"), "12.00")
        woocommerce.connect("woocommerce")
        run_jobs()
        self._claim("3001", remedy="store_credit")
        self._receive_and_settle("3001", 60_00)
        run_jobs()

    def talk(self):
        chat, note = Chat("ana@example.com"), "I prefer blue wrapping"
        self.model.will(call("remember", note=note), say("Noted."))
        chat.say(note)
        attach(chat, photo())
        chat.wait()
        conversation = Conversation.objects.get(pk=chat.id)
        handover.reply_as_staff(conversation, "Hello Ana, thank you for the photo.", actor=self.actor)
        handover.leave_note(conversation, "An invented customer.", actor=self.actor)
        self.model.will(call("search_help", query="Belgique"), say("Oui, en quatre jours ouvrés 🙂"))
        Guest().say("Livrez-vous en Belgique ?")

    def leave_work_open(self):
        typed = {"name": "Hal Exemple", "email": "hal@example.com", "order_number": "2001", "items": ""}
        state_withdrawal(uuid.uuid4(), **typed, language="fr", address="192.0.2.1")
        uploads.receive(SimpleUploadedFile("invented-orders.csv", UPLOAD), actor=self.actor)
        carrier, chat = outside_tools.Carrier(), Chat("max@example.com")
        REGISTRY[outside_tools.NAME] = carrier.tool
        change_rules(actor=SYSTEM, tool_permissions={outside_tools.NAME: "confirm"})
        carrier.will(Refusal("too_late", "It is on the van."))
        chat.confirm(outside_tools.ask(chat, self.model))
        run_jobs()
        upkeep()
        run_jobs()
        chat.confirm(outside_tools.ask(chat, self.model, {"address": "4 rue Imaginaire"}))  # Still under way.

    def _claim(self, number, quantities=None, reason="damaged", remedy="refund"):
        chat = Chat(Order.objects.get(number=number).customer.email)
        card = chat.propose(self.model, number, quantities, reason)
        return Request.objects.get(pk=chat.confirm(card, remedy).json()["id"])

    def _decide(self, request, decision, **form):
        self._post(f"/admin/assistant/request/{request.pk}/change/", decision=decision, **form)

    def _receive_and_settle(self, number, cents):
        self._step(number, "receive", line_1=1)
        self._step(number, "settle", seen_cents=cents)

    def _step(self, number, step, **form):
        voucher = Voucher.objects.get(order__number=number)
        self._post(f"/admin/orders/voucher/{voucher.pk}/change/", step=step, **form)

    def _post(self, page, **form):
        assert self.desk.post(page, form).status_code == 302, (page, form)


def _import(text, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "orders.csv"
        path.write_text(text, encoding="utf-8")
        call_command("import_orders", path, *options)
