"""Answers "can one cancel?" and its like. Nothing is started: a button is offered for that."""

from assistant.language.guided.flows import articles
from assistant.language.guided.turn import Answer, Turn


def explain(turn: Turn, subject: str, tool: str) -> Answer:
    """What Comptoir does is the rule only where its tool is on. The shop's own page adds to it."""
    if tool not in turn.tools:
        offer = turn.with_person(turn.say("do_not_know"))
        return articles.look_up(turn, closing=turn.with_person("")) or articles.with_closest(turn, offer)
    offer = Answer(turn.say("can_start_it"), (turn.say(f"button_{subject}"),))
    return (articles.look_up(turn, closing=offer) or offer).after(turn.say(f"rule_{subject}"))
