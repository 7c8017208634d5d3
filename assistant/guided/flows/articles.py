"""Answers a question with a passage of the shop's help pages, or with what is built in."""

from assistant.guided.flows import finding, status
from assistant.guided.gist import gist
from assistant.guided.text import sentences
from assistant.guided.turn import Answer, Turn
from assistant.llm.types import Json

MAX_QUERY = 500
WHOLE_CHARACTERS = 250


def answer_question(turn: Turn) -> Answer:
    return look_up(turn) or _do_not_know(turn)


def what_if(turn: Turn) -> Answer:
    if found := look_up(turn):
        return found
    said = turn.latest.said
    if said.is_hypothetical or said.has("about_returning") or said.has("remedy"):
        return Answer(f"{turn.say('how_to_return')} {turn.say('legal_window')}")
    return _do_not_know(turn)


def return_window(turn: Turn) -> Answer:
    """The dates of the customer's own order say more than any page."""
    # In the middle of another flow, a search for the order could raise a second question.
    number = finding.typed_number(turn) or finding.recent_number(turn)
    if turn.topic.aside:
        number = next(
            (each.content.get("order_number") for each in turn.transcript.outcomes("lookup_order")), None
        )
    may_read = "lookup_order" in turn.tools
    is_resumed = not turn.topic.aside and turn.latest.asked in ("ask_order", "ask_order_number")
    said = turn.latest.said
    if may_read and not turn.topic.aside and (is_resumed or said.order_number or said.has("own_goods")):
        return status.deadlines_of(turn, finding.find_order(turn))
    is_personal = said.has("own_goods") or said.has("own_case")
    if not (number and may_read and is_personal) and (found := look_up(turn)):
        return found
    if number and may_read:
        return status.deadlines_of(turn, finding.look_up(turn, number))
    return Answer(turn.say("legal_window"))


def how_to_reach_us(turn: Turn) -> Answer:
    offer = turn.with_person("")
    is_a_request = not turn.latest.said.has("no_answer")
    return (look_up(turn, closing=offer) if is_a_request else None) or offer


def look_up(turn: Turn, closing: Answer | None = None) -> Answer | None:
    """The best passage, word for word. The harness adds the link to its article."""
    passages, do_they_answer = _search(turn)
    if not passages or not do_they_answer:
        return None
    best = passages[0]
    others = tuple(dict.fromkeys(each["title"] for each in passages if each["title"] != best["title"]))
    if turn.topic.aside:
        closing = Answer(turn.say("back_to_it"))
    closing = closing or Answer(turn.say("other_articles" if others else "hope_it_helps"), others)
    return turn.quote(turn.say("quote_article", title=best["title"]), best["text"], closing)


def _do_not_know(turn: Turn) -> Answer:
    """Pages that only come close are offered by their titles, and never quoted as the answer."""
    titles = () if turn.topic.aside else tuple(dict.fromkeys(each["title"] for each in _search(turn)[0]))
    offer = turn.with_person(turn.say("only_close" if titles else "do_not_know"))
    return Answer(offer.text, titles + offer.choices)


def _search(turn: Turn) -> tuple[list[Json], bool]:
    """The passages, and whether they answer."""
    query = _query(turn)
    if "search_help" not in turn.tools or not any(map(str.isalpha, query)):
        return [], False
    result = turn.call("search_help", query=query)
    found = result.get("passages") or []
    # A title that was offered leads to the passage that it was offered for.
    if picked := [each for each in turn.transcript.previous.passages if each["title"] == query]:
        return picked[:1], True
    return found, result.get("match", "good") == "good"


def _query(turn: Turn) -> str:
    """Of a long message, its last question: the rest would blur the search, and slow it."""
    said = turn.latest.said
    if said.follows_on and (earlier := turn.transcript.previous.query):
        return f"{earlier} {said.text}"[-WHOLE_CHARACTERS:]
    if len(said.text) <= WHOLE_CHARACTERS:
        return said.text
    questions = [each for each in sentences(said.text) if each.endswith("?") and len(each.split()) > 3]
    return questions[-1] if questions and len(questions[-1]) <= MAX_QUERY else gist(said)
