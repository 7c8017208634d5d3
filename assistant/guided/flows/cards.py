"""Answers what is said about a request's card. Only its buttons act, so each answer names the one to press.

No answer holds a question: code reads the next message as the answer to the card's own.
"""

from assistant.guided.remedies import REMEDIES
from assistant.guided.turn import Answer, Turn


def point_to_button(turn: Turn) -> Answer:
    proposals = turn.transcript.as_of(turn.transcript.current).open_proposals()
    if len(proposals) > 1:
        return Answer(f"{turn.say('several_cards')} {_which_button(turn)} {_how_to_drop_one(turn)}")
    # The same call brings the same card back to the end of the chat.
    result = turn.call("create_return_voucher", **proposals[0].arguments)
    if "error" in result:
        return turn.failure(result)
    if result.get("state") != "proposed":
        return Answer(turn.say("already_waiting"))
    return Answer(f"{turn.say('card_again')} {_which_button(turn)}")


def explain_remedies(turn: Turn) -> Answer:
    return Answer(turn.say("remedies_explained"))


def with_reminder(turn: Turn, answer: Answer) -> Answer:
    """After a question in passing. With an offer of a person, a "yes" must keep one meaning."""
    if not turn.transcript.open_proposals() or turn.say("button_person") in answer.choices:
        return answer
    return Answer(f"{answer.text} {turn.say('card_still_open')}", answer.choices)


def point_to_cancel(turn: Turn) -> Answer:
    how = turn.say("cannot_cancel", button=turn.say("card_cancel"))
    if turn.transcript.returns("awaiting_approval"):
        return Answer(f"{how} {turn.say('still_waiting')}")
    if turn.transcript.returns("proposed"):
        return Answer(f"{how} {turn.say('still_proposed')}")
    if not (returns := turn.transcript.returns()):
        return turn.with_person(how)  # Its card is in another conversation.
    if returns[-1]["state"] == "completed":
        return turn.with_person(turn.say("too_late_to_cancel"))
    return Answer(turn.say("nothing_to_cancel"))


def _which_button(turn: Turn) -> str:
    wish = turn.topic.intent.label.partition(".")[2]
    if wish in REMEDIES:
        return turn.say("press_button", button=turn.say(f"card_{wish}"))
    return turn.say("press_any", **{remedy: turn.say(f"card_{remedy}") for remedy in REMEDIES})


def _how_to_drop_one(turn: Turn) -> str:
    return turn.say("drop_a_card", button=turn.say("card_cancel"))
