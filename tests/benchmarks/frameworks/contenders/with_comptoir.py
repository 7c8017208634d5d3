"""Stores the message as the chat does, then runs the turn as a worker does."""

from shared import CUSTOMERS, serve

# isort: split
from assistant.conversations.log import start_conversation
from assistant.conversations.messages import post_message
from assistant.harness import reading
from assistant.harness.runtime.turns import run_due_turn
from assistant.plumbing import live

conversations, shown = {}, {}
publish_draft = live.publish_draft


def publish_and_note(conversation_id, draft, **options):
    shown.update(draft)
    publish_draft(conversation_id, draft, **options)


def run_turn(email, questions, is_cold=False):
    if is_cold:  # As when the turn before ran on another worker.
        reading._kept.clear()
    customer = CUSTOMERS[email]
    if email not in conversations:
        conversations[email] = start_conversation(customer, "en")
    post_message(conversations[email], questions[0], actor=customer.actor, client_id=questions[0])
    run_due_turn(conversations[email].pk)
    return shown.pop("text")


if __name__ == "__main__":
    live.publish_draft = publish_and_note
    serve(run_turn)
