"""One append-only log serves as both the conversation and the audit trail, so they cannot disagree."""

import json
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from assistant.models.log_keys import data_has, data_is, index_by_data
from orders.models import Customer

ERASED = "[erased]"


class Event(models.TextChoices):
    MESSAGE_RECEIVED = "message.received", _("Customer message")
    STAFF_REPLIED = "staff.replied", _("Staff message")
    TURN_STARTED = "turn.started", _("Turn started")
    MODEL_REPLIED = "model.replied", _("Model call")
    MODEL_FAILED = "model.failed", _("Model call failed")
    TURN_DELAYED = "turn.delayed", _("Customer told that the answer is slow")
    GUIDED_STOOD_IN = "guided.stood_in", _("The guided model stood in")
    MODEL_CHECKED = "model.checked", _("Model tried")
    CONTEXT_SUMMARISED = "context.summarised", _("Old turns summarised")
    TOOL_CALLED = "tool.called", _("Tool call")
    PLAN_MADE = "plan.made", _("Plan laid out")
    TASK_STARTED = "task.started", _("Sub-agent started")
    TASK_REPLIED = "task.replied", _("Sub-agent's model call")
    HANDED_OFF = "conversation.handed_off", _("Handed to staff")
    HANDED_BACK = "conversation.handed_back", _("Handed back to the assistant")
    ASSIGNED = "conversation.assigned", _("Taken by a colleague")
    PASSED_ON = "conversation.passed_on", _("Assigned to someone else")
    MATTER_CORRECTED = "conversation.matter_corrected", _("Topic, order or urgency corrected")
    TAGGED = "conversation.tagged", _("Tags changed")
    SNOOZED = "conversation.snoozed", _("Conversation snoozed")
    WOKEN = "conversation.woken", _("Back from snooze")
    REOPENED = "conversation.reopened", _("Conversation reopened")
    SUGGESTION_ASKED = "suggestion.asked", _("Suggested reply asked for")
    SUGGESTION_REPLIED = "suggestion.replied", _("Model call for a suggested reply")
    SUGGESTION_FAILED = "suggestion.failed", _("Model call for a suggested reply failed")
    SUGGESTION_CALLED = "suggestion.tool_called", _("Tool call for a suggested reply")
    FILE_SENT = "staff.file_sent", _("File sent by staff")
    TAKEN_BACK = "staff.taken_back", _("Message or file taken back")
    CLOSED = "conversation.closed", _("Conversation closed")
    OUTCOME_GIVEN = "conversation.outcome_given", _("Customer said whether it is solved")
    STAFF_NOTED = "staff.noted", _("Internal note")
    FILE_ATTACHED = "file.attached", _("File attached")
    ADDRESS_ASKED = "guest.address_asked", _("Guest asked for their address")
    CODE_SENT = "guest.code_sent", _("Code sent")
    CODE_REFUSED = "guest.code_refused", _("Wrong code typed")
    GUEST_VERIFIED = "guest.verified", _("Address proved")
    REQUEST_PROPOSED = "request.proposed", _("Request proposed")
    REQUEST_SHOWN = "request.shown", _("Request shown again")
    CARD_SENT = "card.sent", _("Card sent by an outside application")
    CLICK_ASKED = "request.click_asked", _("Customer asked to choose on the card")
    REQUEST_PHOTO_ADDED = "request.photo_added", _("Photo added to a request")
    REQUEST_CONFIRMED = "request.confirmed", _("Request confirmed")
    REQUEST_ESCALATED = "request.escalated", _("Request confirmed and sent to staff")
    REQUEST_APPROVED = "request.approved", _("Request approved")
    REQUEST_REDUCED = "request.reduced", _("Request reduced")
    REQUEST_REFUSED = "request.refused", _("Request refused")
    REQUEST_SENT = "request.sent", _("Request sent outside")
    REQUEST_NOT_SENT = "request.not_sent", _("Request did not get through")
    REQUEST_CARRIED_OUT = "request.carried_out", _("Request carried out")
    REQUEST_FAILED = "request.failed", _("Request failed")
    REQUEST_LEFT_IN_DOUBT = "request.left_in_doubt", _("Outcome unknown: sent to staff")
    REQUEST_UNANSWERED = "request.unanswered", _("Outcome unknown: looking in the shop")
    REQUEST_LEFT_TO_STAFF = "request.left_to_staff", _("Request left for staff to do in the shop")
    REQUEST_ANSWERED_LATE = "request.answered_late", _("Late answer to a request")
    REQUEST_FOUND_DONE = "request.found_done", _("Staff found that a request was carried out")
    REQUEST_CANCELLED = "request.cancelled", _("Request cancelled")
    REQUEST_EXPIRED = "request.expired", _("Request expired")
    REQUEST_FOLLOWED_UP = "request.followed_up", _("Customer told of their return's progress")
    NOTE_SAVED = "note.saved", _("Note saved")
    NOTE_CORRECTED = "note.corrected", _("Note corrected")
    NOTE_DELETED = "note.deleted", _("Note deleted")
    NOTE_REPLACED = "note.replaced", _("Note replaced by a newer one")
    NOTE_RESTORED = "note.restored", _("Note restored")
    NOTE_SHOWN = "note.shown", _("Customer told of a note")
    NOTE_UNDONE = "note.undone", _("Note undone")
    MEMORY_TURNED_OFF = "memory.turned_off", _("Memory turned off")
    MEMORY_TURNED_ON = "memory.turned_on", _("Memory turned on")
    ORDER_CREATED = "order.created", _("Order created")
    ORDER_UPDATED = "order.updated", _("Order updated")
    PRODUCTS_IMPORTED = "products.imported", _("Products imported")
    IMPORT_STARTED = "import.started", _("Import started")
    IMPORT_FINISHED = "import.finished", _("Import finished")
    IMPORT_FAILED = "import.failed", _("Import failed")
    VOUCHER_ISSUED = "voucher.issued", _("Voucher issued")
    VOUCHER_RECEIVED = "voucher.received", _("Goods received")
    RECEIPT_UNDONE = "voucher.receipt_undone", _("Receipt of the goods taken back")
    SETTLEMENT_UNDONE = "voucher.settlement_undone", _("Settlement taken back")
    SETTLEMENT_BEGUN = "settlement.begun", _("Settlement begun")
    STEP_SENT = "settlement.sent", _("Refund or replacement sent to the shop")
    STEP_NOT_SENT = "settlement.not_sent", _("Refund or replacement did not get through")
    STEP_UNANSWERED = "settlement.unanswered", _("Refund or replacement looked for in the shop")
    STEP_STOPPED = "settlement.stopped", _("Refund or replacement left to staff")
    STEP_TRIED_AGAIN = "settlement.tried_again", _("Refund or replacement tried again")
    STEP_DONE = "settlement.step_done", _("Refund or replacement done")
    VOUCHER_SETTLED = "voucher.settled", _("Voucher settled")
    VOUCHER_CANCELLED = "voucher.cancelled", _("Voucher cancelled")
    VOUCHER_EXPIRED = "voucher.expired", _("Voucher expired")
    VOUCHER_REINSTATED = "voucher.reinstated", _("Voucher reinstated")
    PARCEL_WAIVED = "voucher.parcel_waived", _("Parcel waived")
    PARCEL_ASKED = "voucher.parcel_asked", _("Parcel asked for")
    FEE_WAIVED = "voucher.fee_waived", _("Return fee waived")
    LABEL_ATTACHED = "voucher.label_attached", _("Return label attached")
    LABEL_REMOVED = "voucher.label_removed", _("Return label removed")
    CREDIT_LEFT_OVER = "credit.left_over", _("Store credit spent in part")
    CREDIT_REISSUED = "credit.reissued", _("Rest of a store credit issued again")
    WITHDRAWAL_STATED = "withdrawal.stated", _("Withdrawal stated")
    WITHDRAWAL_LEFT_OPEN = "withdrawal.left_open", _("Possible withdrawal: a card was left open")
    WITHDRAWAL_LINKED = "withdrawal.linked", _("Withdrawal linked to an order")
    WITHDRAWAL_HANDLED = "withdrawal.handled", _("Withdrawal handled")
    WITHDRAWAL_REOPENED = "withdrawal.reopened", _("Withdrawal reopened")
    TRIAL_STARTED = "trial.started", _("Staff tried the chat as this customer")
    MAIL_SENT = "mail.sent", _("Mail sent")
    RULES_CHANGED = "rules.changed", _("Settings changed")
    EXAMPLE_SAVED = "example.saved", _("Example message saved")
    EXAMPLE_DELETED = "example.deleted", _("Example message deleted")
    SKILL_SAVED = "skill.saved", _("Skill saved")
    SKILL_DELETED = "skill.deleted", _("Skill deleted")
    SKILL_TURNED_OFF = "skill.turned_off", _("Skill switched off")
    SKILL_TURNED_ON = "skill.turned_on", _("Skill switched on")
    SKILL_LOADED = "skill.loaded", _("Skill loaded")
    REPLY_SAVED = "reply.saved", _("Saved reply written")
    REPLY_DELETED = "reply.deleted", _("Saved reply deleted")
    TAG_SAVED = "tag.saved", _("Tag saved")
    TAG_DELETED = "tag.deleted", _("Tag deleted")
    ARTICLE_SAVED = "article.saved", _("Help article saved")
    ARTICLE_DELETED = "article.deleted", _("Help article deleted")
    GAPS_CLOSED = "gaps.closed", _("Unanswered questions closed")
    CONNECTION_ADDED = "connection.added", _("Connection added")
    CONNECTION_CHANGED = "connection.changed", _("Connection changed")
    CONNECTION_DELETED = "connection.deleted", _("Connection deleted")
    CONNECTION_CHECKED = "connection.checked", _("Connection tested")
    SYNC_REQUESTED = "connection.sync_requested", _("Sync requested")
    EVENTS_RESENT = "connection.events_resent", _("Events sent again to the shop")
    SERVER_ADDED = "tool_server.added", _("Tool server added")
    SERVER_CHANGED = "tool_server.changed", _("Tool server changed")
    SERVER_DELETED = "tool_server.deleted", _("Tool server deleted")
    TOOLS_LISTED = "tool_server.listed", _("A server's list of tools changed")
    TOOL_PERMITTED = "server_tool.permitted", _("Permission set for a server's tool")
    TOOL_REDEFINED = "server_tool.redefined", _("A server's tool changed, and was turned off")
    ACCESS_CHANGED = "access.changed", _("Staff access changed")
    TWO_FACTOR_TURNED_ON = "two_factor.turned_on", _("Two-factor login turned on")
    TWO_FACTOR_MOVED = "two_factor.moved", _("Two-factor login moved to another app")
    TWO_FACTOR_TURNED_OFF = "two_factor.turned_off", _("Two-factor login turned off")
    TWO_FACTOR_RESET = "two_factor.reset", _("Two-factor login reset")
    RECOVERY_CODE_USED = "two_factor.recovery_code_used", _("Recovery code used")
    RECOVERY_CODES_RENEWED = "two_factor.codes_renewed", _("Recovery codes renewed")
    TOKEN_MADE = "token.made", _("MCP token made")
    TOKEN_REVOKED = "token.revoked", _("MCP token revoked")
    STAFF_SIGNED_IN = "staff.signed_in", _("Staff signed in")
    TRANSCRIPT_VIEWED = "transcript.viewed", _("Conversation read by staff")
    CUSTOMER_EXPORTED = "customer.exported", _("Customer's data exported")
    CUSTOMER_ERASED = "customer.erased", _("Customer erased")
    CONVERSATION_ERASED = "conversation.erased", _("Conversation erased")
    RETENTION_APPLIED = "retention.applied", _("Old data deleted")
    # Nothing writes the next one, but stored logs hold it.
    SCENARIO_DRAFTED = "scenario.drafted", _("Conversation downloaded as a draft scenario")
    FILE_VIEWED = "file.viewed", _("Customer's file opened by staff")
    ENTRY_VIEWED = "entry.viewed", _("Audit entry read")
    LOG_VIEWED = "log.viewed", _("Audit log read")
    LOG_EXPORTED = "log.exported", _("Audit log exported")
    KEY_LOST = "log.key_lost", _("Audit key declared lost")


CARD_EVENTS = (Event.REQUEST_PROPOSED, Event.REQUEST_SHOWN)  # Each puts a card in the chat.


class Catch(models.TextChoices):
    """What was done about a reply that asserted something which no record supports."""

    WITHHELD = "withheld", _("The reply was withheld, and the model was asked again.")
    REPLACED = "replaced", _("The reply was replaced with what the records say.")
    TRIMMED = "trimmed", _("These sentences were left out.")
    HANDED_OFF = "handed_off", _("The reply announced a transfer, so the conversation was passed on.")


# Each may cost tokens.
TURNS_MODEL_CALL_EVENTS = (Event.MODEL_REPLIED, Event.TASK_REPLIED, Event.MODEL_FAILED)
MODEL_CALL_EVENTS = (*TURNS_MODEL_CALL_EVENTS, Event.SUGGESTION_REPLIED, Event.SUGGESTION_FAILED)
MODEL_FAILURE_EVENTS = (Event.MODEL_FAILED, Event.SUGGESTION_FAILED)
TOOL_CALL_EVENTS = (Event.TOOL_CALLED, Event.SUGGESTION_CALLED)


class ActorKind(models.TextChoices):
    CUSTOMER = "customer", _("Customer")
    STAFF = "staff", _("Staff")
    ASSISTANT = "assistant", _("Assistant")
    SYSTEM = "system", _("System")


class Chain(models.Model):
    """The entries of one conversation, order or customer. Writers lock their own chain, and no other."""

    key = models.CharField(primary_key=True, max_length=64)
    length = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default="")  # The seal of the last entry.
    covered_length = models.PositiveIntegerField(default=0)  # As far as a checkpoint has seen.
    erased_at = models.DateTimeField(null=True)  # From then on its entries get no payload.

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["key"], condition=models.Q(length__gt=models.F("covered_length")), name="grown_chains"
            )
        ]

    def __str__(self) -> str:
        return self.key


class EntryQuerySet(models.QuerySet["Entry"]):
    def of_chain(self, key: str) -> "EntryQuerySet":
        return self.filter(chain=key).select_related("payload").order_by("position")


class Entry(models.Model):
    """Holds ids, amounts and digests only. Whatever a person or a model wrote is in its payload."""

    chain = models.ForeignKey(Chain, models.PROTECT, related_name="entries", db_index=False)
    position = models.PositiveIntegerField(_("position"))
    at = models.DateTimeField(_("time"))
    event = models.CharField(_("event"), max_length=40, choices=Event)
    actor_kind = models.CharField(_("actor"), max_length=16, choices=ActorKind)
    actor_id = models.BigIntegerField(null=True)
    customer = models.ForeignKey(
        Customer, models.PROTECT, null=True, related_name="+", verbose_name=_("customer"), db_index=False
    )
    request_id = models.UUIDField(null=True)
    idempotency_key = models.CharField(max_length=64, default="")
    data = models.JSONField(default=dict)
    digest = models.CharField(max_length=64)  # Of the salted payload; empty if there never was one.
    seal = models.CharField(max_length=64)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(fields=["chain", "position"], name="one_entry_per_position"),
            models.UniqueConstraint(
                fields=["chain", "idempotency_key"],
                condition=~models.Q(idempotency_key=""),
                name="one_entry_per_key",
            ),
        ]
        indexes = [
            models.Index(
                fields=["request_id"], condition=models.Q(request_id__isnull=False), name="entries_by_request"
            ),
            # None is on the time alone: PostgreSQL would follow it for a filter too, through the whole log.
            models.Index(fields=["actor_kind", "at", "id"], name="entries_by_actor_kind"),
            models.Index(fields=["event", "at", "id"], name="entries_by_event"),
            models.Index(fields=["customer", "at", "id"], name="entries_by_customer"),
            # Most entries are in none of these.
            models.Index(
                fields=["actor_id", "at", "id"],
                condition=models.Q(actor_kind="staff"),
                name="entries_by_staff",
            ),
            models.Index(fields=["at", "id"], condition=models.Q(chain="shop"), name="entries_of_the_shop"),
            models.Index(fields=["at", "id"], condition=data_has("amount_cents"), name="entries_with_amount"),
            models.Index(
                fields=["at", "id"], condition=data_is("decision", "declined"), name="declined_calls"
            ),
            index_by_data("tool"),
            index_by_data("mcp_token"),
            index_by_data("conversation"),
        ]

    def __str__(self) -> str:
        return f"{self.get_event_display()} #{self.pk}"

    @property
    def task(self) -> int | None:
        """If it is a sub-agent's or a suggestion's, the position at which that one started."""
        is_start = self.event in (Event.TASK_STARTED, Event.SUGGESTION_ASKED)
        return self.position if is_start else self.data.get("task")

    @property
    def is_withheld(self) -> bool:
        return bool(self.data.get("catch") == Catch.WITHHELD)

    @property
    def is_erased(self) -> bool:
        return bool(self.digest) and not hasattr(self, "payload")

    @cached_property
    def content(self) -> dict[str, Any]:
        if self.is_erased:
            return {"text": ERASED}
        return json.loads(self.payload.text) if self.digest else {}

    @property
    def text(self) -> str:
        return str(self.content.get("text", ""))


class Payload(models.Model):
    """The personal part of an entry. Deleting it, salt included, leaves a digest that tells nothing."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True)
    salt = models.CharField(max_length=32)
    text = models.TextField()  # JSON kept as text, so that its bytes, and its digest, never change.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.entry_id)
