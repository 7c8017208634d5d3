"""Staff's word on a matter's topic, order and urgency."""

from django.db import transaction
from django.utils.translation import gettext as _

from assistant.conversations.handover import HandoverConflict
from assistant.conversations.log import append, lock_conversation
from assistant.conversations.triage.matters import Correction
from assistant.conversations.triage.updating import bring_up_to_date
from assistant.models import Conversation, Event, Topic
from orders.actors import Actor
from orders.queries import orders_of


def correct_matter(
    conversation: Conversation, correction: Correction, *, actor: Actor, seen_position: int | None = None
) -> None:
    """It replaces any earlier one, and an empty one gives the matter back to triage.

    Call it outside any transaction. It is refused if a colleague has made another since `seen_position`.
    """
    if correction.topic is not None and correction.topic not in Topic.values:
        raise HandoverConflict(_("Choose a topic from the list."))
    with transaction.atomic():
        locked = lock_conversation(conversation)
        if locked.is_erased:
            raise HandoverConflict(_("This conversation was erased, and nobody can write in it."))
        order = orders_of(locked.customer_id or 0).filter(pk=correction.order or 0).first()
        if correction.order and not order:
            raise HandoverConflict(_("Choose one of this customer's own orders."))
        earlier = locked.entries.filter(event=Event.MATTER_CORRECTED).last()
        is_unseen = earlier and seen_position is not None and earlier.position > seen_position
        if earlier and is_unseen and Correction.logged_in(earlier) == correction:
            return  # A double click.
        if earlier and is_unseen and earlier.actor_id != actor.id:
            raise HandoverConflict(_("A colleague has just corrected this. Check it, then save again."))
        content = {"order_number": order.number} if order else None
        append(locked, Event.MATTER_CORRECTED, actor=actor, data=correction.data, content=content)
        locked.save()
    bring_up_to_date([locked])
