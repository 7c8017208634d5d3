"""Answers a question with a passage of the shop's help pages, or with what is built in."""

from dataclasses import replace
from functools import partial

from assistant import Json
from assistant.language.guided.flows import finding, handoffs, status
from assistant.language.guided.gist import gist
from assistant.language.guided.plain_words import sentences
from assistant.language.guided.return_questions import subject_of
from assistant.language.guided.turn import Answer, CallsNeeded, Turn
from assistant.language.guided.utterance import heard
from assistant.language.guided.wording import QUOTATION_BREAK

MAX_QUERY = 500
WHOLE_CHARACTERS = 250


def answer_question(turn: Turn) -> Answer:
    return look_up(turn) or _do_not_know(turn)


def what_if(turn: Turn) -> Answer:
    if found := look_up(turn):
        return found
    said = turn.latest.said
    if said.has("about_time") and said.has("about_returning"):
        return return_window(turn)
    if said.is_hypothetical or said.has("about_returning") or said.has("remedy"):
        return with_closest(turn, Answer(f"{turn.say('how_to_return')} {turn.say('legal_window')}"))
    return _do_not_know(turn)


def return_window(turn: Turn) -> Answer:
    """The dates of the customer's own order say more than any page."""
    said = turn.latest.said
    if said.has("any_purchase") and not (said.order_number or said.has("about_mine")):
        return look_up(turn) or _legal_window(turn)
    if not turn.topic.aside and (order := status.order_meant(turn)):
        return status.deadlines_of(turn, order)
    # In the middle of another flow, a search for the order could raise a second question.
    number = finding.typed_number(turn) or finding.recent_number(turn)
    if turn.topic.aside:
        number = next(
            (each.content.get("order_number") for each in turn.transcript.outcomes("lookup_order")), None
        )
    may_read = "lookup_order" in turn.tools
    is_resumed = not turn.topic.aside and turn.latest.asked in ("ask_order", "ask_order_number")
    if may_read and not turn.topic.aside and (is_resumed or said.order_number or said.has("own_goods")):
        return status.deadlines_of(turn, finding.find_order(turn))
    is_personal = said.has("own_goods") or said.has("own_case")
    if not (number and may_read and is_personal) and (found := look_up(turn)):
        return found
    if number and may_read:
        return status.deadlines_of(turn, finding.look_up(turn, number))
    return _legal_window(turn)


def _legal_window(turn: Turn) -> Answer:
    pages = () if turn.topic.aside else pages_near(turn)
    return Answer(turn.say("legal_window"), pages)


def how_to_reach_us(turn: Turn) -> Answer:
    offer = turn.with_person(turn.say("already_in_touch" if "handoff" in turn.tools else "no_person"))
    is_a_request = not turn.latest.said.has("no_answer")
    return (look_up(turn, closing=offer) if is_a_request else None) or offer


def not_answered(turn: Turn) -> Answer:
    """The harness has listed the question for staff."""
    return turn.with_person(turn.say("not_answered"))


def look_up(turn: Turn, closing: Answer | None = None, *, query: str = "") -> Answer | None:
    """The passage that answers, word for word. The harness adds its link, and "This did not answer"."""
    result = _search(turn, query)
    passages = result.get("passages")
    if not passages or result.get("match", "good") != "good":
        return None
    best, others = passages[0], _titles(passages)[1:]
    quote = partial(turn.quote, turn.say("quote_article", title=best["title"]), best["text"])
    if turn.topic.aside:
        return quote(Answer(turn.say("back_to_it")))
    if closing:
        return quote(closing)
    if not best.get("says_to_contact_us") or "handoff" not in turn.tools or turn.transcript.is_a_task:
        return quote(Answer(turn.say("hope_it_helps"), others))
    if result.get("needs_a_person") and _asks_only_this(turn):
        try:
            return handoffs.as_the_help_says(turn, best["title"])
        except CallsNeeded as needed:
            needed.text = quote(Answer(turn.say("already_in_touch"))).text  # A handoff ends the turn.
            raise
    offer = turn.with_person(turn.say("already_in_touch"))
    return quote(Answer(offer.text, others + offer.choices))


def paragraphs_on(turn: Turn, subject: str) -> Answer | None:
    """Only what a page says on a subject, which has a cue and a `query_*` of that name."""
    for passage in _search(turn, turn.say(f"query_{subject}")).get("passages") or []:
        if found := [each for each in passage["text"].split(QUOTATION_BREAK) if heard(each).has(subject)]:
            lead = turn.say("quote_article", title=passage["title"])
            return turn.quote(lead, QUOTATION_BREAK.join(found), Answer(turn.say("hope_it_helps")))
    return None


def pages_near(turn: Turn) -> tuple[str, ...]:
    return _titles(_search(turn).get("passages") or [])


def with_closest(turn: Turn, answer: Answer) -> Answer:
    """An answer that stands in for the help's, then the closest page: named, and quoted only if picked."""
    if turn.topic.aside or not (titles := pages_near(turn)):
        return answer
    offer = turn.with_person(turn.say("only_close"))
    closing = Answer(offer.text, tuple(dict.fromkeys(titles + answer.choices + offer.choices)))
    said = answer.text.removesuffix(turn.say("offer_person")).strip()
    return turn.quote(turn.say("quote_closest"), titles[0], closing).after(said)


def one_page(turn: Turn, first: Answer, second: Answer) -> tuple[Answer, Answer]:
    """Two answers to join. A closest page that was named beside another page would pass for that one."""
    if QUOTATION_BREAK not in first.text or QUOTATION_BREAK not in second.text:
        return first, second
    page = first.text.split(QUOTATION_BREAK)[1:-1]
    if page == second.text.split(QUOTATION_BREAK)[1:-1] and "only_close" not in second.phrases:
        if "hope_it_helps" in first.phrases | second.phrases:
            return second if "hope_it_helps" in first.phrases else first, Answer("")
        return first, replace(second, text=second.text.rpartition(QUOTATION_BREAK)[2])
    if "only_close" in second.phrases:
        return first, Answer(turn.with_person(turn.say("rest_unanswered")).text, second.choices)
    if "only_close" in first.phrases:
        return second, Answer(turn.with_person(turn.say("rest_unanswered")).text, first.choices)
    return first, second


def closest(turn: Turn) -> Answer | None:
    found = with_closest(turn, Answer(""))
    return found if found.text else None


def _do_not_know(turn: Turn) -> Answer:
    return closest(turn) or turn.with_person(turn.say("do_not_know"))


def _asks_only_this(turn: Turn) -> bool:
    """A handoff cannot be taken back, so a supposition, or a customer busy with more, is only offered one."""
    said = turn.latest.said
    is_supposed = said.is_hypothetical or turn.topic.intent.label == "question.fault" or said.has("what_if")
    is_busy = turn.transcript.open_proposals() or said.words != heard(turn.transcript.current.text).words
    return not (is_supposed or is_busy)


def _titles(passages: list[Json]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each["title"] for each in passages))


def _search(turn: Turn, query: str = "") -> Json:
    query = query or _query(turn)
    # A title that was offered leads to the passage that it was offered for. It is no question to search for.
    if picked := [each for each in turn.transcript.previous.passages if each["title"] == query]:
        return {"passages": picked[:1]}
    if "search_help" not in turn.tools or not any(map(str.isalpha, query)):
        return {}
    return turn.call("search_help", query=query)


def _query(turn: Turn) -> str:
    """What to search the help for. Of a long message, only its last question: the rest would blur it."""
    said = turn.latest.said
    subject = subject_of(said, is_returning=turn.transcript.is_about_a_return)
    if subject and (turn.transcript.is_about_a_return or said.text != turn.transcript.current.text):
        return turn.say(f"query_{subject}")  # Its own words lean on what came before.
    if said.follows_on and (earlier := turn.transcript.previous.query):
        return f"{earlier} {said.text}"[-WHOLE_CHARACTERS:]
    if len(said.text) <= WHOLE_CHARACTERS:
        return said.text
    questions = [each for each in sentences(said.text) if each.endswith("?") and len(each.split()) > 3]
    return questions[-1] if questions and len(questions[-1]) <= MAX_QUERY else gist(said)
