"""A shop's past, made through the real actions with the clock stopped. Times are "DD HH:MM" in June 2026."""

from datetime import date

from assistant import gate
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from assistant.conversations.outcomes import give_outcome
from assistant.dashboard.periods import Period, Report
from assistant.dashboard.rollups import bring_up_to_date
from assistant.models import Dashboard, Request
from orders.actions.customers import ensure_customer
from orders.actors import Actor
from tests.support.clock import at
from tests.support.customers import run_due_turns
from tests.support.scripted import DONE, say, voucher_call
from tests.support.shop import add_order

JUNE = Period(date(2026, 6, 1), date(2026, 6, 30))
_USAGE = b'data: {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 50}}\n\n'


def on(time):
    return at(f"2026-06-{time}")


def stored_days():
    return {day.day: (day.figures, day.waits, day.products) for day in Dashboard.objects.all()}


class History:
    def __init__(self, model, agent):
        self.model, self.agent, self.staff = model, agent, Actor("staff", agent.pk)

    def order(self, name, number, *prices, **fields):
        with on("01 08:00"):
            add_order(number, *prices, email=f"{name}@example.com", **fields)

    def chat(self, who, time, *answers, answered=None, text="Hello"):
        """`who` is a name, a customer or a conversation. Each model call uses 1,000 and 50 tokens."""
        who = ensure_customer(f"{who}@example.com") if isinstance(who, str) else who
        with on(time):
            conversation = who if hasattr(who, "chain_key") else start_conversation(who, "en")
            post_message(conversation, text, actor=conversation.customer.actor)
        self.model.will(*([*each[:-1], _USAGE, DONE] for each in answers or [say("Hello.")]))
        with on(answered or time):
            run_due_turns()
        assert not self.model.answers
        return conversation

    def claim(self, who, time, *voucher, confirmed=None, **options):
        conversation = self.chat(who, time, voucher_call(*voucher, **options), say("See the card."))
        request = Request.objects.get(conversation=conversation, state="proposed")
        with on(confirmed or time):
            return gate.confirm(request, "refund", actor=request.customer.actor)

    def approve(self, request, time):
        with on(time):
            return gate.approve(request, seen_cents=request.amount_cents, staff=self.agent)

    def says(self, conversation, time, *, is_solved):
        with on(time):
            give_outcome(conversation, is_solved=is_solved, actor=conversation.customer.actor)

    def report(self, time, period=JUNE):
        with on(time):
            bring_up_to_date()
        return Report(period)

    def outcomes(self, time):
        return self.report(time).whole.under("outcome")
