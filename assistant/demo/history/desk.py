"""The demo's staff. They act on what the records say, so they can also finish a story that was cut short."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from assistant import gate
from assistant.conversations import handover, snoozes, teamwork
from assistant.conversations.withdrawals import mark_handled
from assistant.demo.history.stories import SOURCE, Story
from assistant.demo.shop import AGENTS
from assistant.harness.runtime.turns import run_due_turn
from assistant.models import Conversation, Request, Withdrawal
from assistant.request_kinds.returns import settling
from orders.actions.settlements import finish_settlement, receive_goods
from orders.actors import Actor
from orders.dues import due_on
from orders.models import Voucher

CARD_LIFETIME = timedelta(hours=24, seconds=2)
SUPERVISED_CENTS = 300_00
NEWS_WITHIN = timedelta(days=4)


@dataclass(frozen=True)
class Pause:
    length: timedelta
    can_be_shortened: bool = True  # To end before the history does. If not, the story stops there.


class Desk:
    def __init__(self, story: Story) -> None:
        self._story, self._dice = story, story.dice("desk")
        self._on_duty = User.objects.get(username=story.dice("agent").choice(AGENTS))
        self._agent = Actor("staff", self._on_duty.pk)

    def attend(self, conversation: Conversation) -> Iterator[Pause]:
        """Whatever the customer now waits for."""
        conversation.refresh_from_db()
        if conversation.due_at:
            run_due_turn(conversation.pk)
            conversation.refresh_from_db()
        if conversation.is_with_staff and self._story.plot.tags:
            teamwork.change_tags(conversation, add=self._story.plot.tags, actor=self._agent)
        if self._story.plot.staff in ("absent", "assign", "snooze"):
            if conversation.is_with_staff and not conversation.assignee_id:
                yield from self._leave_for_later(conversation)
            return
        for request in self._requests(Request.State.AWAITING_APPROVAL):
            yield self._minutes(typical=50, most=900)
            cents, decision = gate.current_terms(request).amount_cents or 0, self._story.plot.staff
            is_large = cents > SUPERVISED_CENTS or gate.needs_supervisor(request)
            staff = User.objects.get(username="supervisor") if is_large else self._on_duty
            if decision == "refuse":
                gate.refuse(request, self._story.line("refuse"), staff=staff)
            elif decision == "reduce":
                gate.reduce(request, cents * 6 // 1000 * 100, self._story.line("reduce"), staff=staff)
            else:
                gate.approve(request, seen_cents=cents, staff=staff)
        for request in self._requests(Request.State.UNDER_WAY).exclude(task_cause=""):
            yield self._minutes(typical=20, most=120)
            gate.finish_task(request, staff=self._on_duty)
        if conversation.is_with_staff:
            yield from self.step_in(conversation)

    def step_in(self, conversation: Conversation) -> Iterator[Pause]:
        yield self._minutes(typical=15, most=300)
        handover.take_over(conversation, actor=self._agent)
        yield self._minutes(typical=2, most=5)
        handover.reply_as_staff(conversation, self._story.line("staff_reply"), actor=self._agent)
        yield self._minutes(typical=4, most=20)
        handover.close(conversation, actor=self._agent, seen_position=conversation.entries.count())

    def finish(self) -> Iterator[Pause]:
        """What is left once the customer has gone."""
        if self._requests(Request.State.PROPOSED).exists():
            yield Pause(CARD_LIFETIME, can_be_shortened=False)
            gate.expire_proposals()
        for withdrawal in Withdrawal.objects.waiting().filter(request__in=self._requests(*Request.State)):
            mark_handled(withdrawal, actor=self._agent)
        for voucher in Voucher.objects.filter(request__in=self._requests(Request.State.COMPLETED)):
            yield from self._follow(voucher)

    def _leave_for_later(self, conversation: Conversation) -> Iterator[Pause]:
        yield self._minutes(typical=5, most=15)
        if self._story.plot.staff == "assign":  # To the one that a visitor signs in as.
            visitor, colleague = (User.objects.get(username=login) for login in AGENTS)
            actor = Actor("staff", colleague.pk)
            handover.leave_note(conversation, self._story.line("staff_note"), actor=actor)
            teamwork.assign(conversation, visitor, actor=actor)
        elif self._story.plot.staff == "snooze":
            handover.reply_as_staff(conversation, self._story.line("staff_promise"), actor=self._agent)
            until = snoozes.moment_on(timezone.localdate() + NEWS_WITHIN)
            seen = conversation.entries.count()
            teamwork.snooze(conversation, until, actor=self._agent, seen_position=seen)

    def _requests(self, *states: str) -> QuerySet[Request]:
        ours = Request.objects.filter(order__source=SOURCE, order__number=self._story.order_number)
        return ours.filter(state__in=states)

    def _follow(self, voucher: Voucher) -> Iterator[Pause]:
        if voucher.awaits_parcel and self._story.plot.parcel != "never_sent":
            yield Pause(timedelta(days=self._dice.randint(3, 8)), can_be_shortened=False)
            if self._story.plot.parcel == "cancelled":
                reason = self._story.line("cancel")
                settling.cancel(voucher, reason, seen_state=voucher.state, actor=self._agent)
                return
            units = {each.line.number: each.quantity for each in voucher.lines.all()}
            voucher = receive_goods(voucher, units, actor=self._agent)
        if voucher.can_be_settled:
            yield self._minutes(typical=90, most=900)
            voucher = settling.record_settlement(
                voucher, seen_cents=due_on(voucher).amount_cents, actor=self._agent
            )
        if voucher.state == Voucher.State.SETTLING:  # With no connection, store credit is made by hand.
            finish_settlement(voucher, actor=self._agent)

    def _minutes(self, *, typical: int, most: int) -> Pause:
        return Pause(timedelta(minutes=min(typical * self._dice.lognormvariate(0, 1), most)))
