import secrets
import uuid
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assistant.models.log import Entry
from assistant.models.queue_order import QUEUE_ORDER, WITH_STAFF
from assistant.models.triage import Tag, Topic, Urgency
from orders.models import Customer, Order
from orders.rules.outlook import Trouble


class Handover(models.TextChoices):
    """Why a conversation went to staff."""

    ASKED = "asked", _("The assistant passed it on")
    WANTED = "wanted", _("The customer asked for a person")
    TAKEOVER = "takeover", _("Staff took it over")
    WRITTEN_FIRST = "written_first", _("Staff wrote first")
    ASSIGNED = "assigned", _("Staff assigned it")
    STEP_LIMIT = "step_limit", _("The assistant took too many steps")
    MODEL_FAILED = "model_failed", _("The model gave no answer")
    PAUSED = "paused", _("The assistant is paused")
    CRASHED = "crashed", _("The turn kept failing")
    UNSOLVED = "unsolved", _("The customer says that it is not solved")


PARCEL_TROUBLES = {
    Trouble.LATE_TO_SHIP.value: _("Late to ship"),
    Trouble.LATE.value: _("Parcel late"),
    Trouble.STUCK.value: _("Parcel stuck"),
    Trouble.SENT_BACK.value: _("Parcel sent back"),
    Trouble.NOT_RECEIVED.value: _("Marked delivered, not received"),
}
UNTRIAGED = models.Q(revision__gt=models.F("triaged_revision"))
BEFORE_SHIPPING = models.Q(urgency=Urgency.BEFORE_SHIPPING.value)


def new_salt() -> str:
    return secrets.token_hex(16)


class Conversation(models.Model):
    """Who has the conversation, and what is due. What was said is in its chain of entries."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    customer = models.ForeignKey(
        Customer, models.PROTECT, null=True, related_name="conversations", verbose_name=_("customer")
    )
    guest = models.UUIDField(null=True)  # The visit that began it, if that was a guest's at first.
    language = models.CharField(_("language"), max_length=8)
    written_language = models.CharField(max_length=8, blank=True)  # Once a message has shown one.
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    active_at = models.DateTimeField(_("last message"), default=timezone.now)
    first_message = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+", db_index=False)

    # Positions in the chain. A turn is due while the last message is ahead of the answered one.
    last_message_position = models.PositiveIntegerField(default=0)
    answered_position = models.PositiveIntegerField(default=0)
    context_position = models.PositiveIntegerField(default=0)  # A summary stands for what came before.
    seen_position = models.PositiveIntegerField(default=0)  # As far as the customer has read.
    due_at = models.DateTimeField(null=True)
    # While a turn is due: a keyed digest of the network that its message came from.
    network = models.CharField(max_length=64, blank=True, db_default="", default="")

    handover = models.CharField(_("why with staff"), max_length=16, choices=Handover, blank=True)
    # As of the latest handoff, and for as long as that parcel is the matter in hand.
    parcel_trouble = models.CharField(
        max_length=16, choices=PARCEL_TROUBLES, blank=True, default="", db_default=""
    )
    waiting_since = models.DateTimeField(_("waiting for staff since"), null=True)
    reply_by = models.DateTimeField(_("reply due"), null=True)  # Set and cleared with `waiting_since`.
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", verbose_name=_("agent")
    )
    snoozed_at = models.DateTimeField(null=True)  # Set while it is snoozed, and then it does not wait.
    # The day of a promise of news, so it stands if the customer ends the snooze. With none, only they end it.
    snoozed_until = models.DateTimeField(null=True)
    woken_at = models.DateTimeField(null=True)  # It waits since it came back, which promised nothing.
    tags = models.ManyToManyField(Tag, related_name="conversations")
    closed_at = models.DateTimeField(_("closed"), null=True)
    is_solved = models.BooleanField(null=True)  # The customer's own word. A new message clears both.
    erased_at = models.DateTimeField(null=True)  # Its text is gone, and nobody can write in it.
    # Of its entries' idempotency keys, which are sealed for good. It goes with the text.
    salt = models.CharField(max_length=32, default=new_salt, db_default="")

    # The matter in hand, worked out from the log and the records, and stored so that lists can be filtered.
    topic = models.CharField(_("topic"), max_length=16, choices=Topic, blank=True, default="", db_default="")
    order = models.ForeignKey(Order, models.SET_NULL, null=True, related_name="+", verbose_name=_("order"))
    stating_position = models.PositiveIntegerField(null=True)  # Of the message that stated it.
    urgency = models.CharField(max_length=16, choices=Urgency, blank=True, default="", db_default="")
    urgent_by = models.DateTimeField(null=True)  # Its own deadline. The customer is promised `reply_by`.
    follow_up_position = models.PositiveIntegerField(null=True)  # Of what they last wrote to staff since.
    correction_position = models.PositiveIntegerField(null=True)  # Of staff's, while it holds.
    # It is worked out again while the first of these is ahead.
    revision = models.PositiveIntegerField(default=1, db_default=1)
    triaged_revision = models.PositiveIntegerField(default=0, db_default=0)

    # Staff raise the epoch, and a turn that began under a lower one can write nothing more.
    epoch = models.PositiveIntegerField(default=0)
    open_turn_position = models.PositiveIntegerField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    lease_token = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    deadline = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        default_permissions = ["view"]
        permissions = [
            ("reply_conversation", "Can reply to customers"),
            ("erase_conversation", "Can erase a conversation"),
        ]
        indexes = [
            models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="due_turns"),
            # It holds all that the inbox's counts read, so that they need not visit the table.
            models.Index(
                fields=["waiting_since", "snoozed_at", "assignee", "topic", "handover", "id"],
                condition=WITH_STAFF,
                name="with_staff",
            ),
            models.Index(*QUEUE_ORDER, condition=WITH_STAFF, name="queue_order"),
            models.Index(fields=["topic", "active_at"], name="latest_by_topic"),
            models.Index(fields=["guest"], condition=models.Q(guest__isnull=False), name="by_guest"),
            models.Index(fields=["active_at"], name="latest_conversations"),
            models.Index(fields=["handover"], condition=UNTRIAGED, name="untriaged"),
            models.Index(fields=["order"], condition=BEFORE_SHIPPING, name="urgent_before_shipping"),
            models.Index(
                fields=["snoozed_until"], condition=models.Q(snoozed_at__isnull=False), name="snoozed"
            ),
        ]

    def __str__(self) -> str:
        return str(self.customer or self.pk)

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.revision += 1  # Whatever has changed, its matter may have too.
        super().save(*args, **kwargs)

    @property
    def owner(self) -> int | uuid.UUID | None:
        """Whose limits it counts towards."""
        return self.customer_id or self.guest

    @property
    def chain_key(self) -> str:
        return f"conversation:{self.pk}"

    @property
    def entries(self) -> models.QuerySet[Entry]:
        return Entry.objects.of_chain(self.chain_key)

    @property
    def is_erased(self) -> bool:
        """Also if it was begun just as its customer was erased."""
        return bool(self.erased_at or (self.customer and self.customer.erased_at))

    @property
    def is_with_staff(self) -> bool:
        return bool(self.handover)

    @property
    def is_triaged(self) -> bool:
        return self.revision <= self.triaged_revision

    @property
    def own_order(self) -> Order | None:
        """The matter's order, unless the shop has since given it to another customer."""
        return self.order if self.order and self.order.customer_id == self.customer_id else None

    @property
    def topic_label(self) -> str:
        """For a delivery, what is wrong with the parcel says more."""
        return self.get_parcel_trouble_display() or self.get_topic_display()

    @property
    def due_by(self) -> datetime | None:
        """The deadline that staff work to, while they owe a reply."""
        if not self.waiting_since or self.is_snoozed:
            return None
        return min(filter(None, (self.urgent_by, self.reply_by)), default=None)

    @property
    def is_snoozed(self) -> bool:
        return bool(self.snoozed_at)

    @property
    def promised_by(self) -> datetime | None:
        """The deadline that the customer is told. They know nothing of a snooze."""
        return None if self.woken_at else self.reply_by

    @property
    def state(self) -> str:
        if self.is_with_staff:
            return "with_staff"
        return "working" if self.due_at else "idle"
