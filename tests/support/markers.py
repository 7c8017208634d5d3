"""Leaves a customer's marker strings wherever the product stores text, and searches everywhere for them."""

import hashlib
import json
import re
import subprocess
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from assistant import audit, gate
from assistant.api.mcp import calls as mcp
from assistant.conversations import handover, teamwork
from assistant.conversations.attachments.from_staff import read_staff_files
from assistant.conversations.messages import post_message
from assistant.conversations.trials import start_trial
from assistant.conversations.withdrawals import mark_handled, state_withdrawal
from assistant.customers.identity.access_tokens import make_token
from assistant.integrations.uploads import actions as uploads
from assistant.knowledge.guided_examples import save_example
from assistant.knowledge.memory.notes import correct_note
from assistant.knowledge.memory.switch import switch_memory
from assistant.models import Code, Conversation, Event, Request, Withdrawal
from assistant.request_kinds.returns import settling
from orders.actions.connections import record_error, record_skip
from orders.actions.orders import LineRecord
from orders.actors import Actor
from orders.models import Connection, Customer, Voucher
from orders.parcels import Parcel
from orders.postal_addresses import Address
from tests.support.customers import Chat
from tests.support.files import attach, pdf, photo
from tests.support.guests import Guest
from tests.support.jobs import run_jobs
from tests.support.outside_tools import ask
from tests.support.scripted import call, say, voucher_arguments
from tests.support.shop import add_order


class Person:
    """Each thing that they leave has a word of its own, which begins with their marker."""

    def __init__(self, marker):
        self.marker, self.words = marker, set()
        self.email = f"{self.word('address')}@example.com"
        self.name = f"{self.word('first').title()} {self.word('last').title()}é"

    def word(self, place):
        self.words.add(word := self.marker + place)
        return word

    def live(self, model, staff, first_number):
        self.numbers = [str(first_number + step) for step in range(4)]
        self._staff, self._actor, self._model = staff, Actor("staff", staff.pk), model
        self._buy()
        self._begin_as_a_guest()
        self._chat()
        self._return_goods()
        self._withdraw()
        self._be_worked_on_by_staff()
        run_jobs()
        self._leave_work_open()
        return self

    def have_withdrawals_handled(self):
        for withdrawal in Withdrawal.objects.waiting().filter(customer=self.customer):
            mark_handled(withdrawal, actor=self._actor)

    def guessable_texts(self):
        """What someone with the database could try, also in the forms in which it is digested."""
        asked = [[each.tool, each.arguments] for each in self.customer.requests.all()]
        texts = {*self.words, self.email, self.name, *(json.dumps(each, sort_keys=True) for each in asked)}
        return texts | {f"0:{each}" for each in texts}

    def _buy(self):
        engraved = [LineRecord(f"Mug for {self.name}", 1, 30_00)]
        tracking = {"name": self.name, "address": Address(self.name, self.word("home"))}
        link = f"https://carrier.example/{self.word('link')}"
        tracking["parcels"] = [
            Parcel(self.word("tracking"), tracking_url=link, last_event=self.word("event"))
        ]
        add_order(self.numbers[0], email=self.email, lines=engraved, **tracking)
        for number, cents in zip(self.numbers[1:], (40_00, 300_00, 400_00), strict=True):
            add_order(number, cents, email=self.email)
        self.customer = Customer.objects.get(email=self.email)

    def _begin_as_a_guest(self):
        self.guest = Guest()
        self.guest.say(self.word("guest"))
        self.guest.post("address", email=self.email)
        self.guest.post("code", code=Code.objects.get(email=self.email).digits)
        Guest().say(f"I am {self.email.upper()}, {self.word('unproved')}")
        asking = Guest()
        asking.say(self.word("askedforcode"))
        asking.post("address", email=self.email)

    def _chat(self):
        self.chat = chat = Chat(self.email)
        chat.post(f"Hello {self.word('message')}", client_id=self.word("clientid"))
        chat.wait()
        fact = f"I prefer {self.word('note')} wrapping"
        self._model.will(call("remember", note=fact), call("search_help", query=self.word("gap")))
        self._model.will(say(self.word("reply")))
        chat.say(fact)
        correct_note(self.customer, self.customer.notes.get().pk, self.word("corrected"), actor=self._actor)
        attach(chat, photo(), name=f"{self.word('photo')}.jpg")
        attach(chat, pdf(self.word("pdf")), name="invoice.pdf")
        chat.wait()
        switch_memory(self.customer, is_on=False, actor=self.customer.actor)

    def _claim(self, number, remedy="refund"):
        arguments = voucher_arguments(number) | {"comment": self.word("comment")}
        self._model.will(call("create_return_voucher", **arguments), say("See the card."))
        card = self.chat.say("It is broken.")["requests"][-1]
        return Request.objects.get(pk=self.chat.confirm(card, remedy).json()["id"])

    def _return_goods(self):
        self.voucher = self._claim(self.numbers[0], "store_credit").voucher
        cancelled = self._claim(self.numbers[1]).voucher
        settling.cancel(cancelled, self.word("cancelled"), seen_state=Voucher.State.ISSUED, actor=self._actor)
        gate.refuse(self._claim(self.numbers[2]), self.word("refused"), staff=self._staff)
        self.waiting = self._claim(self.numbers[3])
        ask(self.chat, self._model, {"address": self.word("street")})

    def _withdraw(self):
        typed = {"name": self.name, "email": self.email, "items": self.word("items")}
        state_withdrawal(uuid.uuid4(), **typed, order_number=self.word("number"), language="fr", address="")

    def _be_worked_on_by_staff(self):
        actor, conversation = self._actor, Conversation.objects.get(pk=self.chat.id)
        handover.leave_note(conversation, self.word("internal"), actor=actor)
        teamwork.change_tags(conversation, add=[self.word("tag")], actor=actor)
        save_example(f"Hello {self.word('message')}", "smalltalk", actor=actor)
        make_token(self.word("token"), self.customer, maker=self._staff)
        token, _secret = make_token(uuid.uuid4().hex, self._staff, maker=self._staff)
        mcp.call(token.pk, "list_waiting_approvals", {})
        mcp.call(token.pk, "lookup_order", {"customer_email": self.email, "order_number": self.word("mcp")})
        for sought in (self.email, self.name.split()[1].upper()):
            audit.record(
                audit.staff_chain(actor), Event.TRANSCRIPT_VIEWED, actor=actor, content={"q": sought}
            )
        trial = Conversation.objects.create(customer=start_trial(self.customer, actor=actor), language="en")
        post_message(trial, self.word("trial"), actor=actor)
        shop = Connection.objects.get()
        record_skip(shop, self.numbers[0], "", f"“{self.email};” is not an address.")
        record_error(shop, f"{shop.last_error} The shop refused {self.email}.")
        rows = (
            f"order_number,email,ordered_at,title,quantity,unit_price\n1,{self.email},2025-03-04,Bowl,1,10\n"
        )
        uploads.receive(SimpleUploadedFile(f"{self.name}.csv", rows.encode()), actor=actor)

    def _leave_work_open(self):
        conversation = Conversation.objects.get(pk=self.chat.id)
        files = read_staff_files([SimpleUploadedFile(f"{self.word('sent')}.pdf", pdf("Invoice"))])
        handover.reply_as_staff(conversation, self.word("staff"), actor=self._actor, files=files)
        self.chat.post(self.word("unanswered"))
        self._withdraw()  # Its receipt is not sent yet.


def stored_rows():
    """Every row of every table, Django's and the full-text index's included, as text."""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            yield from ((table, " ".join(map(_as_text, row))) for row in cursor.fetchall())


def stored_files():
    """SQLite's own are among them. Another process reads them: closing one here would drop its locks."""
    with TemporaryDirectory() as copy:
        subprocess.run(["cp", "-R", f"{settings.DATA_DIR}/.", copy], check=True)
        for path in filter(Path.is_file, Path(copy).rglob("*")):
            yield path.suffix, _as_text(path.read_bytes())


def traces_of(person, places):
    """Their words, by where they are found."""
    found = {}
    for place, text in places:
        if words := re.findall(f"{person.marker}[a-z]*", text.lower()):
            found.setdefault(place, set()).update(words)
    return found


def digests_of(texts):
    """Their first 16 digits, since a digest can be stored cut short."""
    kinds = ("md5", "sha1", "sha256", "sha512")
    return {hashlib.new(kind, text.encode()).hexdigest()[:16] for text in texts for kind in kinds}


def digests_stored():
    return {found[:16] for _table, row in stored_rows() for found in re.findall("[0-9a-f]{16,}", row)}


def _as_text(value):
    if isinstance(value, bytes | memoryview):
        with suppress(zlib.error):
            value = zlib.decompress(value)
        return bytes(value).decode("latin-1")
    return value if isinstance(value, str) else json.dumps(value, default=str)
