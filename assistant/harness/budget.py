"""Keeps the context within its budget: first by summing up old turns, then by cutting long messages."""

from django.conf import settings

from assistant import Json
from assistant.conversations.log import append
from assistant.harness.context import Context
from assistant.harness.history import last_told, request_fact
from assistant.harness.sizes import tokens_of
from assistant.harness.summaries import summarise
from assistant.harness.task import Task
from assistant.harness.turn import MAX_STEPS, Turn
from assistant.language.llm.types import ModelError
from assistant.models import Conversation, Event, Request
from orders.actors import SYSTEM

# Much is dropped at once, so that the prefix then stays the same, and cached, for many turns.
KEPT_SHARE = 0.4
MESSAGE_SHARE = 0.25
LEAST_MESSAGE_TOKENS = 60


def fitted_context(turn: Turn, task: Task | None, budget_tokens: int, *, may_cut: bool) -> Context:
    message_tokens = int(budget_tokens * MESSAGE_SHARE) if may_cut else 0
    if task:
        context = task.context(message_tokens)
    else:
        notes = turn.relevant_notes if may_cut else turn.notes  # The built-in model chooses for itself.
        is_last_step = may_cut and turn.steps == MAX_STEPS - 1
        context = Context(turn.preamble, notes, turn.history, message_tokens, is_last_step)
        if context.tokens > budget_tokens and (count := _turns_to_drop(turn, context, budget_tokens)):
            _summarise_oldest(turn, count)
            context = context.anew(message_tokens)
    context = cut_to_fit(context, budget_tokens)
    # After an overflow the budget is only a guess, and the smallest context is still worth a try.
    if may_cut and context.tokens > settings.CONTEXT_TOKENS:
        raise ModelError(f"This turn alone needs {context.tokens} tokens: more than COMPTOIR_CONTEXT_TOKENS.")
    return context


def cut_to_fit(context: Context, budget_tokens: int) -> Context:
    while context.tokens > budget_tokens and context.message_tokens > LEAST_MESSAGE_TOKENS:
        context = context.anew(context.message_tokens // 2)
    return context


def _turns_to_drop(turn: Turn, context: Context, budget_tokens: int) -> int:
    exchanges = turn.history.exchanges
    sizes = [sum(tokens_of(context.cut(message)) for message in each.messages) for each in exchanges]
    room = (budget_tokens - (context.tokens - sum(sizes))) * KEPT_SHARE
    # An interrupted turn holds the very messages that this one must answer.
    answered = sum(each.covers <= turn.conversation.answered_position for each in exchanges[:-1])
    count, kept = 0, sum(sizes)
    while count < answered and kept > room:
        count, kept = count + 1, kept - sizes[count]
    return count


def _summarise_oldest(turn: Turn, count: int) -> None:
    exchanges = turn.history.exchanges
    summary = summarise(turn.history.summary, exchanges[:count])
    kept = [message for each in exchanges[count:] for message in each.messages]
    told = last_told(turn.history.messages[: -len(kept)])
    summary |= {"shop": told["shop"]} if "shop" in told else {}
    orders = {"orders": told["orders"]} if "orders" in told and "orders" not in last_told(kept) else {}
    with turn.writing() as conversation:
        data = {"keep_from": exchanges[count].position, "turns": count}
        content = {"summary": summary, "open_requests": _open_requests(conversation), **orders}
        append(conversation, Event.CONTEXT_SUMMARISED, actor=SYSTEM, data=data, content=content)
        # A turn's messages are logged before it starts, so reading must begin one turn earlier.
        conversation.context_position = exchanges[count - 1].position
        conversation.save(update_fields=["context_position"])


def _open_requests(conversation: Conversation) -> list[Json]:
    """These always stay in view, however long ago they were made."""
    still_open = Request.objects.filter(customer_id=conversation.customer_id or 0, state__in=Request.OPEN)
    entries = conversation.entries.filter(request_id__in=still_open.values("pk"))
    return list({entry.request_id: request_fact(entry).data for entry in entries}.values())
